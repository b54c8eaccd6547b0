/** Derives the options of an attempt that continues the selected attempt's parts. */
import { diffWords } from "../../diff/diff.ts";
import { createEditedText, mapOffset } from "../../diff/edited-text.ts";
import { mapGaps } from "../../passage/gaps.ts";
import { getPartResult, locateParts } from "../../generation/blocks/join-parts.ts";
import { createRetryOptions } from "../attempt-options.ts";
import {
  getSelectedAttempt,
  getUsableReview,
  isPending,
  type AttemptOptions,
  type ModelOverrides,
  type RunState,
} from "../state.ts";

/**
 * Sends the part at `partIndex` again, and keeps the other parts and the user's choices in them. If the attempt is
 * pending, its unfinished parts follow.
 */
export function createPartRetryOptions(
  state: RunState,
  partIndex: number,
  overrides?: ModelOverrides,
): AttemptOptions | null {
  const attempt = getSelectedAttempt(state);
  const parts = attempt?.result?.generation.parts ?? [];
  const located = locateParts(parts)[partIndex];
  if (!attempt || !located || located.part.unsent) return null;
  return {
    ...createRetryOptions(attempt, overrides),
    parts: parts.map((part, index) => (index === partIndex ? { text: part.text, result: null } : part)),
    resumedIndex: state.selectedIndex,
    focusOffset: located.from,
    ...(!isPending(attempt) && { onlyPartIndex: partIndex }),
  };
}

/**
 * For a new run on the reviewed text of a pending attempt, once that has replaced the passage: sends the parts that had
 * not finished. Null if the selected attempt is not pending, or has no text yet.
 */
export function createRemainderOptions(state: RunState): AttemptOptions | null {
  const attempt = getSelectedAttempt(state);
  const writtenText = getUsableReview(state)?.getResult();
  if (!attempt?.result?.isInterim || writtenText === undefined) return null;
  const { text: modelText, parts } = attempt.result.generation;
  const edited = createEditedText(modelText, diffWords(modelText, writtenText));
  let end = 0;
  const writtenParts = locateParts(parts, 0, getPartResult).map(({ part, to }, index) => {
    const start = end;
    end = index === parts.length - 1 ? writtenText.length : Math.max(start, mapOffset(edited, "passage", to));
    const text = writtenText.slice(start, end);
    return part.result === null ? { text, result: null } : { text, result: text, unsent: true };
  });
  const { overrides, followUps } = attempt.options;
  const { passage, gaps } = state.input;
  const lastFollowUp = followUps.slice(-1).map((followUp) => ({
    ...followUp,
    previousText: writtenText,
    gaps: gaps && mapGaps(passage.text, gaps, writtenText),
  }));
  return { overrides, followUps: lastFollowUp, parts: writtenParts };
}
