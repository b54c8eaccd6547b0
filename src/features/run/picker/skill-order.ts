import { waitForDelay } from "../../../core/base/timers.ts";
import { listMenuSkills } from "../../../core/skills/catalog.ts";
import { needsAgent } from "../../../core/skills/output/needs-agent.ts";
import type { OutputKind } from "../../../core/skills/output/kind.ts";
import { getOutputKind, getSkillPreference, type SkillSettings } from "../../../core/skills/settings.ts";
import type { Skill } from "../../../core/skills/skill.ts";

/** A skill as the picker lists it. */
export interface OfferedSkill {
  readonly skill: Skill;
  /** Null for a skill that sends no passage, or is not classified yet. */
  readonly outputKind: OutputKind | null;
  readonly needsAgent: boolean;
  /** Whether it is in the group of skills that need an agent. A pinned or recent one is not. */
  readonly isFolded: boolean;
}

export interface SkillOrderOptions {
  readonly settings: SkillSettings;
  /** Most recent first. */
  readonly recentNames: readonly string[];
  sendsPassage(skill: Skill): boolean;
}

/** A source with more skills is an installed collection, which is sorted by kind and follows the smaller sources. */
const MAX_SMALL_SOURCE_SKILLS = 20;
/** The kinds that work on the writer's own text come first. */
const KIND_ORDER: readonly (OutputKind | null)[] = ["rewrite", "feedback", "properties", "document", null];
const MAX_TASK_MS = 20;

/** A classification takes about 0.9 ms. With more skills than this to classify, the picker opens without waiting. */
const MAX_EAGER_CLASSIFICATIONS = 120;

const classifications = new WeakMap<Skill, { readonly kind: OutputKind; readonly needsAgent: boolean }>();

function classifySkill(skill: Skill) {
  const classification = classifications.get(skill) ?? { kind: getOutputKind(skill), needsAgent: needsAgent(skill) };
  classifications.set(skill, classification);
  return classification;
}

const listUnclassified = (skills: readonly Skill[]) => skills.filter((skill) => !classifications.has(skill));

/** Classifies what `orderSkills` has skipped, in tasks of `MAX_TASK_MS`. Resolves to whether there was any. */
export async function classifySkills(skills: readonly Skill[], signal: AbortSignal): Promise<boolean> {
  const remainingSkills = listUnclassified(skills);
  let deadline = 0;
  for (const skill of remainingSkills) {
    if (performance.now() > deadline) {
      await waitForDelay(window, 0, signal);
      deadline = performance.now() + MAX_TASK_MS;
    }
    if (signal.aborted) return false;
    classifySkill(skill);
  }
  return remainingSkills.length > 0;
}

/**
 * Pinned skills, recent ones, those of small sources, then collections by kind. Ties keep the order of `skills`. The
 * skills of a very large collection have no kind, and come last, until `classifySkills` has run.
 */
export function orderSkills(skills: readonly Skill[], options: SkillOrderOptions): OfferedSkill[] {
  const { settings, recentNames } = options;
  const recentIndices = new Map(recentNames.map((name, index) => [name, index]));
  const sourceSizes = new Map<string, number>();
  for (const { source } of skills) sourceSizes.set(source, (sourceSizes.get(source) ?? 0) + 1);
  const classifiesAll = listUnclassified(skills).length <= MAX_EAGER_CLASSIFICATIONS;

  const entries = listMenuSkills(skills, settings).map((skill) => {
    const { pinned, output } = getSkillPreference(settings, skill.name);
    const userRank = pinned ? -1 : recentIndices.get(skill.name);
    const isInSmallSource = (sourceSizes.get(skill.source) ?? 0) <= MAX_SMALL_SOURCE_SKILLS;
    const isEager = classifiesAll || isInSmallSource || userRank !== undefined;
    const classification = classifications.get(skill) ?? (isEager ? classifySkill(skill) : null);
    const outputKind = classification && options.sendsPassage(skill) ? (output ?? classification.kind) : null;
    const rank =
      userRank ?? recentNames.length + (isInSmallSource && outputKind ? 0 : 1 + KIND_ORDER.indexOf(outputKind));
    const isAgentSkill = outputKind !== null && classification?.needsAgent === true;
    return { skill, outputKind, needsAgent: isAgentSkill, isFolded: isAgentSkill && userRank === undefined, rank };
  });
  return entries.sort((a, b) => Number(a.isFolded) - Number(b.isFolded) || a.rank - b.rank);
}
