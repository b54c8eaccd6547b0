import { createFailure, createSuccess, type Result } from "../base/problem.ts";

/**
 * What a skill is expected to change. It decides what the prompt demands and what the checks report.
 * - `wording`: sentences are reworded.
 * - `structure`: blocks change their kind, as from prose to a list.
 * - `shorter`: paragraphs, links and figures may be omitted.
 * - `longer`: sentences and paragraphs are added.
 * - `tone`: the register changes, which can add a greeting, a sign-off or a sentence of courtesy.
 * - `language`: the text is translated.
 * - `typography`: quotes, dashes and spaces are replaced.
 */
export const EXPECTED_CHANGES = [
  "wording",
  "tone",
  "structure",
  "shorter",
  "longer",
  "language",
  "typography",
] as const;

export type ExpectedChange = (typeof EXPECTED_CHANGES)[number];

/** Applies to a skill that declares nothing, and to an instruction without a skill. */
export const DEFAULT_EXPECTED_CHANGES: readonly ExpectedChange[] = ["wording"];

/** The name of the empty list in a string, since the Agent Skills format allows only strings in `metadata`. */
const NO_CHANGES = "none";

/**
 * Parses a list, or a string of names that commas or whitespace separate. `label` names the field or the flag in the
 * failure's message.
 */
export function parseExpectedChanges(value: unknown, label: string): Result<readonly ExpectedChange[]> {
  const names = [value]
    .flat()
    .flatMap((item) => (typeof item === "string" ? item : JSON.stringify(item)).toLowerCase().split(/[\s,]+/))
    .filter((name) => name !== "" && name !== NO_CHANGES);
  const unknownName = names.find((name) => !EXPECTED_CHANGES.some((change) => change === name));
  if (unknownName === undefined) return createSuccess(EXPECTED_CHANGES.filter((change) => names.includes(change)));
  const message = `Invalid value "${unknownName}" in ${label}: expected ${EXPECTED_CHANGES.join(", ")} or ${NO_CHANGES}.`;
  return createFailure("invalid-changes", message);
}
