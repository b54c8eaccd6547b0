/** The loop that the command line and a session share: ask about each edit that has no verdict yet. */
import { formatCount } from "../../base/format.ts";
import { createWarning, type Problem } from "../../base/problem.ts";
import type { SentenceEdit } from "../../checks/meaning/sentence-edits.ts";
import { getConcurrency } from "../../providers/concurrency.ts";
import type { Endpoint } from "../../providers/connection.ts";
import { setChangedMeaningKeys, type Review } from "../review.ts";
import { CANNOT_JUDGE_CODE, type MeaningJudge } from "./judge.ts";
import { listReviewEdits } from "./review-edits.ts";

export const UNCHECKED_CODE = "meaning-unchecked";

export interface MeaningModel {
  readonly judge: MeaningJudge;
  readonly endpoint: Endpoint;
  readonly signal: AbortSignal;
}

/** By `SentenceEdit.key`: whether the meaning changed, or null if the model gave no readable answer. */
export type MeaningVerdicts = Map<string, boolean | null>;

export const listChangedKeys = (edits: readonly SentenceEdit[], verdicts: MeaningVerdicts): string[] =>
  edits.flatMap(({ key }) => (verdicts.get(key) ? key : []));

export const createUncheckedProblem = (cause: Problem): Problem =>
  cause.code === CANNOT_JUDGE_CODE
    ? cause
    : createWarning(UNCHECKED_CODE, `The model's check of the meaning did not finish. ${cause.message}`);

/**
 * Fills `verdicts` for the edits that `listEdits` returns. It is called again after each answer, so the edits may change
 * meanwhile. Returns null if every edit has a verdict, and otherwise why not.
 */
export async function judgeEdits(
  { judge, endpoint, signal }: MeaningModel,
  listEdits: () => readonly SentenceEdit[],
  verdicts: MeaningVerdicts,
): Promise<Problem | null> {
  for (;;) {
    const edits = listEdits();
    const nextEdits = edits.filter(({ key }) => !verdicts.has(key)).slice(0, getConcurrency(endpoint.connection));
    if (nextEdits.length === 0) {
      const count = edits.filter(({ key }) => verdicts.get(key) === null).length;
      const message = `${endpoint.connection.model} gave no answer for ${formatCount(count, "sentence")}.`;
      return count > 0 ? createUncheckedProblem(createWarning("no-answer", message)) : null;
    }
    const problems = await Promise.all(
      nextEdits.map(async (edit) => {
        const verdict = await judge.judgeEdit(endpoint, edit, signal);
        if (verdict.ok) verdicts.set(edit.key, verdict.value);
        return verdict.ok ? [] : [verdict.problem];
      }),
    );
    const [problem] = problems.flat();
    if (problem) return createUncheckedProblem(problem);
  }
}

/** Returns `review` with the model's findings, and why not every sentence was judged, if so. */
export async function judgeReview(
  model: MeaningModel,
  review: Review,
): Promise<{ review: Review; problem: Problem | null }> {
  const edits = listReviewEdits(review);
  const verdicts: MeaningVerdicts = new Map();
  const problem = await judgeEdits(model, () => edits, verdicts);
  return { review: setChangedMeaningKeys(review, listChangedKeys(edits, verdicts)), problem };
}
