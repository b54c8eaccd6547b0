import { findTerm } from "../checks/rejections/term-search.ts";
import { selectPassage } from "../passage/passage.ts";
import type { ReferenceResolution } from "../skills/references/resolver.ts";
import { getExpectedChanges, getOutputKind } from "../skills/settings.ts";
import { findUnsentSpans } from "./comments/hide.ts";
import { getOutputHandler } from "./outputs/registry.ts";
import type { RunInput, RunRequest } from "./request.ts";

/** The arguments of `createRunRequest`. Only `skill` and `passage` are required. */
export type RunParameters = Pick<RunRequest, "skill" | "passage"> & Partial<Omit<RunRequest, "promptRules">>;

export const NO_REFERENCES: ReferenceResolution = { references: [], omitted: [], problems: [] };

const PLACEHOLDER_TEXT = "(your passage)";

/** "Translate" as the first word, in the languages that most instructions are written in. */
const TRANSLATION_ORDER =
  /^(?:(?:please|bitte)\s+)?(?:translat|tradu|übersetz|vertaal|перев[ео]д|翻译|翻譯|翻訳|번역)/i;

/** Whether the user asked for a translation: by the instruction, or by choosing an undeclared skill of that name. */
const asksForTranslation = (skill: RunRequest["skill"], instruction: string): boolean =>
  [instruction.trim(), ...(skill && !skill.declaredChanges ? skill.name.split(/[-:_\s]/) : [])].some((text) =>
    TRANSLATION_ORDER.test(text),
  );

/** The only constructor of a `RunRequest`. By default it sends the skill's body and the passage, and nothing else. */
export function createRunRequest({
  skill,
  passage,
  gaps,
  instruction = "",
  noteContext = "",
  sources = [],
  outputKind = getOutputKind(skill),
  vaultProperties,
  expectedChanges = getExpectedChanges(skill),
  protectedTerms,
  privateSpans = findUnsentSpans(passage, gaps),
  resolution = NO_REFERENCES,
  filesOnDemand = false,
  followUps = [],
  headingTitle,
}: RunParameters): RunRequest {
  const { promptRules } = getOutputHandler(outputKind);
  const addsLanguage = !expectedChanges.includes("language") && asksForTranslation(skill, instruction);
  const changes = addsLanguage ? ([...expectedChanges, "language"] as const) : expectedChanges;
  const input = { passage, instruction, noteContext, sources, outputKind, expectedChanges: changes };
  return {
    ...input,
    gaps,
    vaultProperties,
    protectedTerms,
    skill,
    privateSpans,
    resolution,
    filesOnDemand,
    followUps,
    headingTitle,
    promptRules,
  };
}

/** A request with a placeholder passage, to show what a skill sends when nothing is selected. */
export const createPlaceholderRequest = (parameters: Omit<RunParameters, "passage">): RunRequest =>
  createRunRequest({ ...parameters, passage: selectPassage(PLACEHOLDER_TEXT, 0, PLACEHOLDER_TEXT.length).passage });

/** The serialisable part of `request` that all attempts of a run share. */
export function extractRunInput(request: RunRequest): RunInput {
  const { skill, passage, instruction, noteContext, sources, outputKind, expectedChanges, vaultProperties } = request;
  const protectedTerms = request.protectedTerms?.filter((term) => findTerm(passage.text, term).length > 0) ?? [];
  const input = {
    skill: null,
    passage,
    instruction,
    noteContext,
    sources,
    outputKind,
    expectedChanges,
    ...(vaultProperties && { vaultProperties }),
    ...(protectedTerms.length > 0 && { protectedTerms }),
    ...(request.gaps && { gaps: request.gaps }),
  };
  if (!skill) return input;
  const { name, source, path, embedded, unsupportedFeatures } = skill;
  return { ...input, skill: { name, source, path, embedded, unsupportedFeatures } };
}
