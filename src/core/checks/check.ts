import type { Change } from "../diff/changes.ts";
import { createCheckInput, type CheckInput, type CheckRequest } from "./check-input.ts";

/** Printed as JSON by the command line, so the property names are public. */
export interface Finding {
  /** A kind (`link`, `figure`, …) with the suffix `-lost`, `-changed` or `-added`, or another code in docs/checks.md. */
  readonly code: string;
  readonly message: string;
  /** Ascending indices of accepted changes, never empty. Rejecting all of them resolves the finding. */
  readonly changes: readonly number[];
  /** A change against the result that resolves the finding and keeps the rest of the edit. */
  readonly fix?: Change;
}

/**
 * Compares a passage with its result. `run` is pure, and is called again whenever the accepted changes differ. The
 * offsets of a `fix` that it returns refer to `input.edited.result`.
 */
export interface Check {
  readonly run: (input: CheckInput, earlierFindings: readonly Finding[]) => readonly Finding[];
}

/** Returns the `findings` that have a change which neither `reported` nor an earlier one of them has. */
export function excludeReported(findings: readonly Finding[], reported: readonly Finding[]): Finding[] {
  const reportedIndices = new Set(reported.flatMap(({ changes }) => changes));
  return findings.filter(({ changes }) => {
    const isNew = changes.some((index) => !reportedIndices.has(index));
    for (const index of changes) reportedIndices.add(index);
    return isNew;
  });
}

const isAboutPassageText = ({ code }: Finding) => !code.endsWith("-added") && code !== "active-content";

/**
 * Returns the findings of all `checks`, ordered by their first change. Within one change, lost or changed text precedes
 * added text, and remaining ties keep the order of `checks`.
 */
export function runChecks(checks: readonly Check[], request: CheckRequest): Finding[] {
  if (checks.length === 0 || request.changes.every((_, index) => request.rejectedIndices?.has(index))) return [];
  const input = createCheckInput(request);
  const { from: start, to: end } = input.range.result;
  const mapFixToResult = ({ fix, ...finding }: Finding): Finding =>
    fix && fix.from >= start && fix.to <= end
      ? { ...finding, fix: { ...fix, from: fix.from - start, to: fix.to - start } }
      : finding;
  return checks
    .reduce<Finding[]>((findings, check) => findings.concat(check.run(input, findings)), [])
    .map(mapFixToResult)
    .sort(
      (a, b) =>
        (a.changes[0] ?? 0) - (b.changes[0] ?? 0) || Number(isAboutPassageText(b)) - Number(isAboutPassageText(a)),
    );
}
