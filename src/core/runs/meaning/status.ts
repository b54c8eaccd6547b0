import type { Problem } from "../../base/problem.ts";

/** When the model is asked without a click: if that costs nothing, with any model, or never. */
export const MEANING_CHECK_MODES = ["local", "always", "manual"] as const;

export type MeaningCheckMode = (typeof MEANING_CHECK_MODES)[number];

/** How far the model's check of the selected attempt's current text is. */
export type MeaningStatus =
  | { readonly phase: "available" }
  /** `totalCount` is null until the sentences have been counted. */
  | { readonly phase: "running"; readonly doneCount: number; readonly totalCount: number | null }
  | { readonly phase: "done"; readonly totalCount: number }
  /** `isRequired` is false if the check was merely on by default, and the model cannot judge. */
  | { readonly phase: "failed"; readonly problem: Problem; readonly isRequired: boolean };

export const listMeaningProblems = (status?: MeaningStatus): Problem[] =>
  status?.phase === "failed" ? [status.problem] : [];
