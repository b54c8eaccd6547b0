/** Notices when the user rejects a change to the same words for the second time. */
import type { Problem } from "../../base/problem.ts";
import { normalizeTerm } from "../../checks/rejections/term-search.ts";
import { getChangeKey, type Change } from "../../diff/changes.ts";
import { countWords } from "../../diff/words.ts";
import type { Review } from "../review.ts";
import type { RunSession } from "../session.ts";
import { getUsableReview } from "../state.ts";
import type { RejectionLog } from "./rejection-log.ts";

const MAX_TERM_WORDS = 4;
const MAX_TERM_CHARS = 60;
const OFFER_REJECTION_COUNT = 2;

const trimPunctuation = (text: string) => normalizeTerm(text).replace(/^[\s.,;:!?]+|[\s.,;:!?]+$/g, "");

/** The words that `change` replaces. Null if they are too long for a term, or if it alters none of them. */
function getCandidateTerm(text: string, { from, to, insert }: Change): string | null {
  const removed = text.slice(from, to);
  if (removed.length > MAX_TERM_CHARS || removed.includes("\n")) return null;
  const term = trimPunctuation(removed);
  const wordCount = countWords(term);
  return wordCount > 0 && wordCount <= MAX_TERM_WORDS && term !== trimPunctuation(insert) ? term : null;
}

/** The changes that are rejected in `review` and not in `other`, which has the same changes. */
const listExtraRejections = (review: Review, other: Review): Change[] =>
  [...review.rejectedIndices].flatMap((index) =>
    other.rejectedIndices.has(index) ? [] : (review.getChanges()[index] ?? []),
  );

/**
 * Counts each change that the user rejects by itself: rejecting many at once says nothing about one of them. Accepting
 * it again takes the count back. Returns a function that unsubscribes.
 */
export function observeRepeatedRejections(
  session: Pick<RunSession, "getState" | "subscribe">,
  log: RejectionLog,
  listener: { onRepeat(term: string): void; onProblem(problem: Problem): void },
): () => void {
  const countedKeys = new Set<string>();
  let current = getUsableReview(session.getState());

  async function recordChoice(text: string, change: Change, isRejected: boolean): Promise<void> {
    const term = getCandidateTerm(text, change);
    const key = `${session.getState().selectedIndex} ${getChangeKey(change)}`;
    if (term === null || countedKeys.has(key) === isRejected) return;
    if (isRejected) countedKeys.add(key);
    else countedKeys.delete(key);
    const count = await log.record(`${term}\n${trimPunctuation(change.insert)}`, isRejected);
    if (!count.ok) listener.onProblem(count.problem);
    else if (isRejected && count.value === OFFER_REJECTION_COUNT) listener.onRepeat(term);
  }

  return session.subscribe(() => {
    const previous = current;
    current = getUsableReview(session.getState());
    if (!previous || !current || previous === current) return;
    if (previous.getChanges !== current.getChanges || current.base.outputKind !== "rewrite") return;
    const { text } = current.passage;
    const [rejected, ...others] = listExtraRejections(current, previous);
    if (rejected && others.length === 0) void recordChoice(text, rejected, true);
    for (const change of listExtraRejections(previous, current)) void recordChoice(text, change, false);
  });
}
