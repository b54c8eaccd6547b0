import type { Change } from "./changes.ts";

/** Unchanged text, or the index of a change. */
export type DiffSegment = string | number;

/** A line of the diff with every change that touches it, or a folded range of unchanged text. */
export type DiffRow = { readonly segments: readonly DiffSegment[] } | { readonly folded: string };

/** The context that stays visible on each side of a fold, and the minimum size of a fold. */
const CONTEXT_CHARS = 160;
const CONTEXT_LINES = 2;
const MIN_FOLDED_CHARS = 400;
const MIN_FOLDED_LINES = 6;

const graphemeSegmenter = new Intl.Segmenter();

/** Returns a boundary near `offset`: after a space, or between two graphemes if there is no space. */
function findBoundaryNear(text: string, offset: number): number {
  const from = Math.max(0, offset - CONTEXT_CHARS / 2);
  const nearby = text.slice(from, offset + CONTEXT_CHARS / 2);
  const space = nearby.indexOf(" ", offset - from);
  return (
    from +
    (space >= 0 ? space + 1 : (graphemeSegmenter.segment(nearby).containing(offset - from)?.index ?? nearby.length))
  );
}

/** Returns the foldable range of the unchanged `text`. `keep` names the ends that stay visible as context. */
function findFoldRange(text: string, keep: { start: boolean; end: boolean }): [from: number, to: number] | null {
  const lineStarts = Array.from(text.matchAll(/\n+/g), (match) => match.index + match[0].length);
  const leadingLineStarts = lineStarts.slice(0, CONTEXT_LINES).filter((offset) => offset <= CONTEXT_CHARS * 1.5);
  const trailingLineStarts = lineStarts
    .slice(-CONTEXT_LINES)
    .filter((offset) => text.length - offset <= CONTEXT_CHARS * 1.5);
  if (text.length < MIN_FOLDED_CHARS && lineStarts.length < MIN_FOLDED_LINES) return null;
  const from = keep.start ? (leadingLineStarts.at(-1) ?? findBoundaryNear(text, CONTEXT_CHARS)) : 0;
  const to = keep.end
    ? (trailingLineStarts[0] ?? findBoundaryNear(text, Math.max(0, text.length - CONTEXT_CHARS)))
    : text.length;
  const lineCount = lineStarts.filter((offset) => from < offset && offset <= to).length;
  return to - from >= MIN_FOLDED_CHARS || lineCount >= MIN_FOLDED_LINES ? [from, to] : null;
}

/** Splits a diff into rows, so that a long diff can be rendered incrementally and side by side. */
export function buildDiffRows(passage: string, changes: readonly Change[]): DiffRow[] {
  const rows: DiffRow[] = [];
  let segments: DiffSegment[] = [];
  const endRow = () => {
    rows.push({ segments });
    segments = [];
  };
  const appendText = (text: string) =>
    text.split("\n").forEach((line, index) => {
      if (index > 0) endRow();
      if (line) segments.push(line);
    });
  const appendUnchangedRange = (from: number, to: number) => {
    const text = passage.slice(from, to);
    const fold = findFoldRange(text, { start: from > 0 || changes.length === 0, end: to < passage.length });
    if (!fold) return appendText(text);
    const [start, end] = fold;
    appendText(text.slice(0, start));
    if (segments.length > 0) endRow();
    rows.push({ folded: text.slice(start, end) });
    appendText(text.slice(end));
  };

  let offset = 0;
  changes.forEach((change, index) => {
    appendUnchangedRange(offset, change.from);
    segments.push(index);
    offset = change.to;
  });
  appendUnchangedRange(offset, passage.length);
  if (segments.length > 0) endRow();
  return rows;
}
