import { createError, type Problem } from "../../base/problem.ts";
import type { ExportPlan } from "./exporter.ts";

/** Called with a newly computed `plan` before the first write. Returns the problems that block the export. */
export type ExportPolicy = (plan: ExportPlan) => readonly Problem[];

export const rejectAllConflicts: ExportPolicy = ({ conflicts }) => conflicts;

/** Accepts only an export with the same effect as `reviewedPlan`, whose conflicts the user has confirmed. */
export const requireReviewedPlan =
  (reviewedPlan: ExportPlan): ExportPolicy =>
  ({ fingerprint }) =>
    fingerprint === reviewedPlan.fingerprint
      ? []
      : [
          createError(
            "plan-changed",
            "The notes or the output folder changed after the plan was shown. Review it again.",
          ),
        ];

export const REMOVAL_UNCONFIRMED_CODE = "removal-unconfirmed";

const MAX_NAMED_REMOVALS = 3;

/** An automatic export is not reviewed, so it is never the first, overrides no conflict and removes nothing. */
export const rejectUnreviewedExport: ExportPolicy = ({ conflicts, hasPreviousExport, files, removedInclusions }) => {
  if (conflicts.length > 0) return conflicts;
  if (!hasPreviousExport)
    return [createError("first-export", 'Run "Export authored notes" once by hand, to see what it writes.')];
  const removals = [
    ...files.filter(({ status }) => status === "removed").map(({ path }) => path),
    ...new Set(removedInclusions.map(({ kind, source }) => `the ${kind} ${source}`)),
  ];
  if (removals.length === 0) return [];
  const remainingCount = removals.length - MAX_NAMED_REMOVALS;
  const list =
    removals.slice(0, MAX_NAMED_REMOVALS).join(", ") + (remainingCount > 0 ? ` and ${remainingCount} more` : "");
  return [createError(REMOVAL_UNCONFIRMED_CODE, `It would remove ${list}.`)];
};
