import type { FeedbackEntry } from "./points.ts";

const OPENING = "Revise the text to act on this feedback:";
const CLOSING = "Leave everything else as it is.";

/** The instruction of the rewrite that applies `points`. It has no word of the points that were not chosen. */
export function formatApplyInstruction(points: readonly FeedbackEntry[]): string {
  const paragraphs = points.flatMap(({ category, markdown }, index) =>
    category && category !== points[index - 1]?.category ? [category, markdown] : [markdown],
  );
  return [OPENING, ...paragraphs, CLOSING].join("\n\n");
}
