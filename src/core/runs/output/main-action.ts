import type { OutputAction } from "../../generation/outputs/output-handler.ts";
import { getOutputHandler } from "../../generation/outputs/registry.ts";
import { deriveReview } from "../review.ts";
import { getReviewBase, getSelectedAttempt, isFinished, type RunState } from "../state.ts";
import { getQuestions } from "./conversation.ts";
import { isPassageVersion } from "./passage-version.ts";

/** Judges the text as it was before the user typed, so that a keystroke runs no diff. */
function isReplyPassageVersion(state: RunState): boolean {
  const attempt = getSelectedAttempt(state);
  if (!isFinished(attempt) || attempt.result.generation.status !== "ready") return true;
  const { review, uneditedReview = review } = attempt.result;
  return isPassageVersion(deriveReview(getReviewBase(state, attempt), uneditedReview));
}

/**
 * The action that Mod+Enter applies. It is never Replace for a reply that is no version of the passage, and null while
 * the model is asking.
 */
export function getMainAction(state: RunState): OutputAction | null {
  if (getQuestions(state) !== null) return null;
  const { outputKind } = state.input;
  const canReplace = outputKind === "rewrite" && isReplyPassageVersion(state);
  const { actions } = getOutputHandler(outputKind);
  return actions.filter(({ effect }) => canReplace || effect !== "replace").at(-1) ?? null;
}
