/** Derives the options of the next attempt from a previous one. */
import { RUN_ON_CODE } from "../generation/blocks/run-on.ts";
import { isContextExceeded } from "../generation/result.ts";
import { mapGaps } from "../passage/gaps.ts";
import {
  DEFAULT_ATTEMPT_OPTIONS,
  getSelectedAttempt,
  getUsableReview,
  type Attempt,
  type AttemptOptions,
  type ModelOverrides,
  type RunState,
} from "./state.ts";

/** Repeats the request of `attempt`, with `overrides` in place of its own if given. A run in parts starts over, and skips no block. */
export function createRetryOptions(attempt: Attempt | null, overrides?: ModelOverrides): AttemptOptions {
  const options = attempt?.options ?? DEFAULT_ATTEMPT_OPTIONS;
  return {
    followUps: options.followUps,
    overrides: overrides ?? options.overrides,
    parts: options.parts && [],
    sendsAllBlocks: attempt !== null,
  };
}

/** Asks for a revision of the reviewed text, with the user's edits and rejections. Null without text or `instruction`. */
export function createFollowUpOptions(state: RunState, instruction: string): AttemptOptions | null {
  const review = getUsableReview(state);
  if (!review || instruction.trim() === "") return null;
  const options = createRetryOptions(getSelectedAttempt(state));
  const { passage, gaps, outputKind } = state.input;
  const previousText = review.getResult();
  const gapField = gaps && outputKind === "rewrite" && { gaps: mapGaps(passage.text, gaps, previousText) };
  return { ...options, followUps: [...options.followUps, { previousText, instruction, ...gapField }] };
}

/**
 * Options that address the reason why the selected attempt did not finish, with `modelOverrides` in place of its own if
 * given. Null if only a plain retry is possible.
 */
export function getRecoveryAction(
  state: RunState,
  modelOverrides?: ModelOverrides,
): { label: string; options: AttemptOptions } | null {
  const attempt = getSelectedAttempt(state);
  if (!attempt?.result || attempt.result.isInterim) return null;
  const { generation } = attempt.result;
  const { status, problem, partProblemCode, parts, outputLimit } = generation;
  const options = createRetryOptions(attempt, modelOverrides);
  const isLimitReached = ["cut-off", "reasoning-used-limit", RUN_ON_CODE].includes(
    partProblemCode ?? problem?.code ?? "",
  );
  const overrides = isLimitReached ? { ...options.overrides, minOutputLimit: outputLimit * 2 } : options.overrides;
  if (status === "partial") {
    return { label: "Continue", options: { ...options, overrides, parts, resumedIndex: state.selectedIndex } };
  }
  if (isContextExceeded(generation) && !options.parts && state.input.outputKind === "rewrite") {
    return { label: "Run in parts", options: { ...options, parts: [] } };
  }
  return isLimitReached ? { label: "Retry with a larger limit", options: { ...options, overrides } } : null;
}

/** Whether both produce the same single request. Compares by identity, which `createRetryOptions` preserves. */
export const isSameRequest = (first: AttemptOptions, second: AttemptOptions): boolean =>
  first.overrides === second.overrides && first.followUps === second.followUps && !first.parts && !second.parts;
