/** The transitions that change the text of a finished attempt. Each keeps the user's earlier choices and edits. */
import { getOutputHandler } from "../generation/outputs/registry.ts";
import type { GenerationResult } from "../generation/result.ts";
import { applyDefaultRejections } from "./default-rejections.ts";
import { mergeTexts } from "./merge-texts.ts";
import { createReview, deriveReview, replaceResult, type ReviewBase, type ReviewState } from "./review.ts";
import type { AttemptResult, ReplyVariant } from "./state.ts";

export function applyTypedText(base: ReviewBase, result: AttemptResult, typedText: string): AttemptResult {
  const { passage, outputKind } = base;
  const { uneditedReview = result.review, ...otherFields } = result;
  const text = getOutputHandler(outputKind).parseEdit(passage, result.generation.text, typedText);
  const unedited = deriveReview(base, uneditedReview);
  if (text === unedited.getResult()) return { ...otherFields, review: uneditedReview };
  return { ...otherFields, uneditedReview, review: createReview(base, text, true).state };
}

/** Returns to the review as it was before the first keystroke, or from there to the discarded edits. */
export function toggleEdits({ uneditedReview, discardedReview, ...result }: AttemptResult): AttemptResult {
  if (uneditedReview) return { ...result, review: uneditedReview, discardedReview: result.review };
  return discardedReview ? { ...result, review: discardedReview, uneditedReview: result.review } : result;
}

/** Merges the difference between two versions of the model's text into every review that `result` stores. */
function rebaseReviews(base: ReviewBase, result: AttemptResult, oldText: string, newText: string): AttemptResult {
  function rebaseReview(reviewState: ReviewState): ReviewState {
    // The state is copied because its memoised review may have the base of another attempt.
    const review = deriveReview(base, { ...reviewState });
    return applyDefaultRejections(replaceResult(review, mergeTexts(oldText, review.getResult(), newText)), review)
      .state;
  }
  const { review, uneditedReview, discardedReview } = result;
  return {
    ...result,
    review: rebaseReview(review),
    ...(uneditedReview && { uneditedReview: rebaseReview(uneditedReview) }),
    ...(discardedReview && { discardedReview: rebaseReview(discardedReview) }),
  };
}

export function toggleVariant(base: ReviewBase, result: AttemptResult, variant: ReplyVariant): AttemptResult {
  const { text, [variant]: variantText } = result.generation;
  if (variantText === null) return result;
  const otherVariants = result.usedVariants.filter((usedVariant) => usedVariant !== variant);
  return result.usedVariants.includes(variant)
    ? rebaseReviews(base, { ...result, usedVariants: otherVariants }, variantText, text)
    : rebaseReviews(base, { ...result, usedVariants: [...otherVariants, variant] }, text, variantText);
}

/** Applies the default rejections to a new `result`. The changes that `acceptedText` has were accepted by the user. */
export function initializeReview(base: ReviewBase, result: AttemptResult, acceptedText?: string): AttemptResult {
  const previous = acceptedText === undefined ? null : createReview(base, acceptedText);
  const { state } = applyDefaultRejections(deriveReview(base, result.review), previous);
  return state === result.review ? result : { ...result, review: state };
}

/** Carries the user's work on `previous`, a result of some parts, over to `next`, which has further parts. */
export function carryOverReviews(base: ReviewBase, previous: AttemptResult, next: AttemptResult): AttemptResult {
  const { generation, durationMs } = next;
  const { isInterim: _, ...work } = previous;
  const { review, usedVariants, discardedReview } = previous;
  const hasChoices = review.rejectedIndices.length + usedVariants.length > 0 || discardedReview !== undefined;
  if (generation.text === "" || (!hasChoices && review.proposedText === previous.generation.text))
    return initializeReview(base, next, review.proposedText);
  const getChosenText = ({ text, uncutText }: GenerationResult) =>
    previous.usedVariants.includes("uncutText") ? (uncutText ?? text) : text;
  const result = { ...work, generation, durationMs };
  return rebaseReviews(base, result, getChosenText(previous.generation), getChosenText(generation));
}
