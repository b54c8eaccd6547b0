import { getNameKey } from "../base/paths.ts";
import type { Problem } from "../base/problem.ts";
import type { SkillListing } from "./catalog.ts";
import { getSkillPreference, type SkillPreference, type SkillSettings } from "./settings.ts";
import type { Skill } from "./skill.ts";
import { getSourceLabel } from "./source-labels.ts";

export interface SkillRow {
  readonly skill: Skill;
  readonly preference: SkillPreference;
  /** The lower-precedence skills that have the same name. */
  readonly shadows: readonly Skill[];
  readonly problems: readonly Problem[];
}

export interface SkillOverview {
  readonly rows: readonly SkillRow[];
  /** The problems that belong to no listed skill, such as a broken link. */
  readonly problems: readonly Problem[];
  /** The names that have a command and no row. Such a skill was deleted or renamed, or is on another device. */
  readonly orphanedCommands: readonly string[];
}

/** Builds a row for each skill that contains every word of `query`, pinned skills first and hidden skills last. */
export function buildSkillOverview(listing: SkillListing, settings: SkillSettings, query: string): SkillOverview {
  const rows = new Map(
    listing.skills.map((skill) => [
      skill.path,
      {
        skill,
        preference: getSkillPreference(settings, skill.name),
        shadows: [] as Skill[],
        problems: [] as Problem[],
      },
    ]),
  );
  for (const { skill, by } of listing.shadowed) rows.get(by.path)?.shadows.push(skill);
  const problems: Problem[] = [];
  for (const problem of listing.problems) {
    if (problem.code !== "shadowed") (rows.get(problem.path ?? "")?.problems ?? problems).push(problem);
  }

  const words = getNameKey(query).match(/\S+/g) ?? [];
  const matchesQuery = ({ skill }: SkillRow) => {
    const text = getNameKey(`${skill.name} ${skill.description} ${getSourceLabel(skill.source)}`);
    return words.every((word) => text.includes(word));
  };
  const getSortOrder = ({ preference }: SkillRow) => (preference.hidden ? 1 : preference.pinned ? -1 : 0);
  const matchingRows = words.length === 0 ? [...rows.values()] : [...rows.values()].filter(matchesQuery);
  const orphanedCommands = settings.preferences.flatMap(({ name, command }) =>
    command && !listing.skills.some((skill) => skill.name === name) ? name : [],
  );
  return { rows: matchingRows.sort((a, b) => getSortOrder(a) - getSortOrder(b)), problems, orphanedCommands };
}
