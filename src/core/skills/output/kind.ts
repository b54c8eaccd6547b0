import { createFailure, createSuccess, type Result } from "../../base/problem.ts";

/**
 * What a skill's reply is. It selects the `OutputHandler` of a run.
 * - `rewrite`: a new version of the passage.
 * - `feedback`: points about the passage.
 * - `document`: new text, a canvas or a base.
 * - `properties`: values for the note's front matter.
 */
export const OUTPUT_KINDS = ["rewrite", "feedback", "document", "properties"] as const;

export type OutputKind = (typeof OUTPUT_KINDS)[number];

/** `label` names the field or the flag in the failure's message. */
export function parseOutputKind(value: unknown, label: string): Result<OutputKind> {
  const name = typeof value === "string" ? value.trim().toLowerCase() : JSON.stringify(value);
  const kind = OUTPUT_KINDS.find((each) => each === name);
  const message = `Invalid value "${name}" in ${label}: expected one of ${OUTPUT_KINDS.join(", ")}.`;
  return kind ? createSuccess(kind) : createFailure("invalid-output", message);
}
