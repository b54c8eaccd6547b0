import { isUncertain } from "../../generation/result.ts";
import { estimateTokens } from "../../providers/tokens.ts";
import { getQuestions } from "../output/conversation.ts";
import type { RunSession } from "../session.ts";
import { getSelectedAttempt, getUsableReview } from "../state.ts";

/** Why a result must not be written without a review. */
export type ReviewReason = "unfinished" | "uncertain" | "questions" | "shorter" | "findings" | "unchecked";

/**
 * A summary raises no finding, and replacing a file with it is rarely meant. Without `allowShorter`, a result is not clean
 * below `MIN_LENGTH_RATIO` of the passage's tokens, if the passage has at least `MIN_LENGTH_CHECK_CHARS` characters.
 */
const MIN_LENGTH_RATIO = 0.4;
const MIN_LENGTH_CHECK_CHARS = 300;

/**
 * Returns null if the selected attempt of `session` is clean: `--write` and "Apply all clean" may write it unseen.
 * Waits for the model's check of the meaning, if that is on.
 */
export async function findReviewReason(session: RunSession, allowShorter = false): Promise<ReviewReason | null> {
  await session.meaningCheck?.waitUntilIdle();
  const state = session.getState();
  const generation = getSelectedAttempt(state)?.result?.generation;
  const review = getUsableReview(state);
  if (!review || generation?.status !== "ready") return "unfinished";
  if (isUncertain(generation)) return "uncertain";
  const { text } = review.passage;
  const isTooShort =
    text.length >= MIN_LENGTH_CHECK_CHARS &&
    estimateTokens(review.getResult()) < MIN_LENGTH_RATIO * estimateTokens(text);
  if (isTooShort && !allowShorter) return "shorter";
  if (review.getFindings().length > 0) return "findings";
  const meaning = state.meaningStatus;
  if (meaning?.phase === "running" || (meaning?.phase === "failed" && meaning.isRequired)) return "unchecked";
  return getQuestions(state) === null ? null : "questions";
}
