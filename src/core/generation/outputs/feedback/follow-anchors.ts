/** Follows the ranges of quotations through changes that an editor's transactions do not describe in detail. */
import { diffWords } from "../../../diff/diff.ts";
import { createEditedText, findNearbyChanges, mapOffset, type EditedText } from "../../../diff/edited-text.ts";
import type { Span } from "../../../markdown/spans.ts";
import { findUniqueOffset } from "../../../passage/relocate.ts";

/** Ranges in one version of a note. All versions have the same count and order. An empty range was deleted. */
export interface AnchorSnapshot {
  readonly noteText: string;
  readonly ranges: readonly Span[];
}

export type AnchorStatus = "intact" | "edited" | "deleted";

const getAnchorText = ({ noteText, ranges }: AnchorSnapshot, index: number) =>
  noteText.slice(ranges[index]?.from ?? 0, ranges[index]?.to ?? 0);

export function getAnchorStatus(original: AnchorSnapshot, current: AnchorSnapshot, index: number): AnchorStatus {
  const text = getAnchorText(current, index);
  return text === getAnchorText(original, index) ? "intact" : text.trim() === "" ? "deleted" : "edited";
}

/** A range that starts or ends in a change includes that change's new text. */
function mapRange(edit: EditedText, range: Span): Span {
  const changes = findNearbyChanges(edit, "passage", range);
  const first = changes.find(({ passage }) => passage.from <= range.from && range.from < passage.to);
  const last = changes.find(({ passage }) => passage.from < range.to && range.to <= passage.to);
  const from = first?.result.from ?? mapOffset(edit, "passage", range.from);
  if (range.from === range.to) return { from, to: from };
  return { from, to: last?.result.to ?? mapOffset(edit, "passage", range.to - 1) + 1 };
}

/**
 * Returns the anchors in `noteText`. `editorRanges` are those of `previous` as an editor mapped them, or null if no
 * editor did. The word diff maps a range that a larger change replaced, such as an applied result or a sync. An anchor
 * whose text is unique in the note also follows an undo, and a cut and paste.
 */
export function followAnchors(
  original: AnchorSnapshot,
  previous: AnchorSnapshot,
  noteText: string,
  editorRanges: readonly Span[] | null,
): AnchorSnapshot {
  let edit: EditedText | undefined;
  const ranges = previous.ranges.map((previousRange, index) => {
    let range = editorRanges?.[index];
    if (!range || (range.from === range.to && previousRange.from < previousRange.to)) {
      edit ??= createEditedText(previous.noteText, diffWords(previous.noteText, noteText));
      range = mapRange(edit, previousRange);
    }
    const originalText = getAnchorText(original, index);
    if (noteText.slice(range.from, range.to) === originalText) return range;
    const from = findUniqueOffset(noteText, originalText);
    const isUnique = from !== null && findUniqueOffset(original.noteText, originalText) !== null;
    return isUnique ? { from, to: from + originalText.length } : range;
  });
  return { noteText, ranges };
}
