import type { TrackedPassage } from "./tracked-passage.ts";

/** The offset in the passage of the first line that its editor shows. 0 if the passage starts below it, or is not open. */
export function getFirstVisibleOffset(trackedPassage: TrackedPassage): number {
  const { range } = trackedPassage.locate();
  if (!range) return 0;
  const { view } = range;
  const line = view.lineBlockAtHeight(view.scrollDOM.getBoundingClientRect().top - view.documentTop);
  return Math.max(0, line.from - range.from);
}
