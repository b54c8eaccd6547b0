import type { ChangeDesc, Text } from "@codemirror/state";
import { Decoration, type ViewUpdate } from "@codemirror/view";
import type { Span } from "../../../core/markdown/spans.ts";
import type { EditorOverlay } from "../../../hosts/obsidian/editor/overlay-field.ts";
import { createHiddenMark } from "./hidden-marks.ts";

export interface MarksInput {
  readonly ranges: readonly Span[];
  /** The indices in `ranges` of the current point. */
  readonly activeIndices: readonly number[];
  /** The value of `findHidingBlocks` for `ranges`. */
  readonly blockStarts: readonly (number | null)[];
}

export interface MarksOverlay extends EditorOverlay, MarksInput {}

const MARK_CLASS = "skill-runner-feedback-mark";

/** Text typed at a boundary stays outside the mark. A mark becomes empty if a larger change covers it. */
function mapMark(range: Span, changes: ChangeDesc): Span {
  let isReplaced = range.from === range.to;
  changes.iterChangedRanges((from, to) => {
    isReplaced ||= from <= range.from && range.to <= to && to - from > range.to - range.from;
  });
  const from = changes.mapPos(range.from, 1);
  return { from, to: isReplaced ? from : Math.max(from, changes.mapPos(range.to, -1)) };
}

/** Marks the `ranges` that are not empty. */
export function createMarksOverlay(
  doc: Text,
  { ranges, activeIndices, blockStarts }: MarksInput,
  onViewUpdate: (update: ViewUpdate) => void,
): MarksOverlay {
  const marks = ranges.flatMap(({ from, to }, index) => {
    if (from >= to) return [];
    const className = activeIndices.includes(index) ? `${MARK_CLASS} is-active` : MARK_CLASS;
    const blockStart = blockStarts[index] ?? null;
    return blockStart === null
      ? Decoration.mark({ class: className }).range(from, to)
      : createHiddenMark(doc.sliceString(from, to), className).range(blockStart);
  });
  const overlay: MarksOverlay = {
    ranges,
    activeIndices,
    blockStarts,
    decorations: Decoration.set(marks, true),
    panel: null,
    applyTransaction({ docChanged, changes, newDoc }) {
      if (!docChanged) return overlay;
      const mappedRanges = ranges.map((range) => mapMark(range, changes));
      const mappedStarts = blockStarts.map((start) => start && changes.mapPos(start));
      return createMarksOverlay(
        newDoc,
        { ranges: mappedRanges, activeIndices, blockStarts: mappedStarts },
        onViewUpdate,
      );
    },
    onViewUpdate,
    // Only an overlay with a panel receives the review's commands.
    hasContentAt: () => false,
    executeCommand() {},
  };
  return overlay;
}
