import { getNameKey } from "../base/paths.ts";
import { createError, createInfo, getErrorMessage, type Problem } from "../base/problem.ts";
import { getSkillPreference, type SkillSettings } from "./settings.ts";
import type { Skill } from "./skill.ts";

export interface LoadedSkills {
  readonly skills: readonly Skill[];
  readonly problems: readonly Problem[];
}

export interface SkillSource {
  readonly id: string;
  readonly label: string;
  load(): Promise<LoadedSkills>;
}

export interface SkillListing {
  /** In source order. Includes hidden and non-invocable skills, which `listMenuSkills` filters out. */
  readonly skills: readonly Skill[];
  readonly shadowed: readonly { readonly skill: Skill; readonly by: Skill }[];
  readonly problems: readonly Problem[];
}

const loadSource = (source: SkillSource): Promise<LoadedSkills> =>
  source.load().catch((error) => ({
    skills: [],
    problems: [
      createError("source-failed", `The skills of "${source.label}" could not be listed: ${getErrorMessage(error)}`),
    ],
  }));

/** If names collide, the earlier of `sources` takes precedence. Skills with the same `realPath` are listed once. */
export async function listSkills(sources: readonly SkillSource[]): Promise<SkillListing> {
  const loaded = await Promise.all(sources.map(loadSource));
  const problems = loaded.flatMap((each) => each.problems);
  const skillsByName = new Map<string, Skill>();
  const seenRealPaths = new Set<string>();
  const shadowed: { skill: Skill; by: Skill }[] = [];
  for (const skill of loaded.flatMap((each) => each.skills)) {
    if (skill.realPath !== undefined) {
      if (seenRealPaths.has(skill.realPath)) continue;
      seenRealPaths.add(skill.realPath);
    }
    const key = getNameKey(skill.name);
    const by = skillsByName.get(key);
    if (!by) {
      skillsByName.set(key, skill);
      continue;
    }
    shadowed.push({ skill, by });
    problems.push(
      createInfo("shadowed", `Not used: ${by.path} is also called "${by.name}", and comes first.`, skill.path),
    );
  }
  return { skills: [...skillsByName.values()], shadowed, problems };
}

/** Matches `name` against skill names, then against directory names, which Claude Code uses. */
export function findSkill(skills: readonly Skill[], name: string): Skill | undefined {
  const key = getNameKey(name);
  return (
    skills.find((each) => getNameKey(each.name) === key) ?? skills.find((each) => getNameKey(each.alias ?? "") === key)
  );
}

/** Returns the invocable skills that the user has not hidden, pinned ones first. */
export function listMenuSkills(skills: readonly Skill[], settings: SkillSettings): Skill[] {
  const visibleSkills = skills.filter((skill) => skill.invocable && !getSkillPreference(settings, skill.name).hidden);
  const isPinned = (skill: Skill) => getSkillPreference(settings, skill.name).pinned;
  return [...visibleSkills.filter(isPinned), ...visibleSkills.filter((skill) => !isPinned(skill))];
}
