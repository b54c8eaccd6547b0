/** Several selections form one passage, from the first to the last. A gap is the unselected text between two of them. */
import { diffWords } from "../diff/diff.ts";
import { createEditedText, mapOffset } from "../diff/edited-text.ts";
import { parseMarkdown } from "../markdown/parser.ts";
import { mergeSpans, moveSpan, type Span } from "../markdown/spans.ts";
import { findBlockAtCursor } from "./cursor-block.ts";

/** A cursor stands for its block. `gaps` are offsets in the passage. Null if no selection has any text. */
export function joinSelections(noteText: string, selections: readonly Span[]): (Span & { gaps: Span[] }) | null {
  const note = parseMarkdown(noteText);
  const blocks = selections.map((span) => (span.from < span.to ? span : findBlockAtCursor(note, span.from)));
  const spans = mergeSpans(blocks.filter(({ from, to }) => noteText.slice(from, to).trim() !== ""));
  const [first, last] = [spans[0], spans.at(-1)];
  if (!first || !last) return null;
  const gaps = spans
    .slice(1)
    .map(({ from }, index) => moveSpan({ from: spans[index]?.to ?? 0, to: from }, -first.from));
  return { from: first.from, to: last.to, gaps };
}

/** The ranges of `gaps` in `revisedText`, a later version of `text`. */
export function mapGaps(text: string, gaps: readonly Span[], revisedText: string): Span[] {
  const edited = createEditedText(text, diffWords(text, revisedText));
  const estimateOffset = (offset: number) => Math.min(revisedText.length, mapOffset(edited, "passage", offset));
  return mergeSpans(
    gaps.map(({ from, to }) => {
      // A change of the word diff may include a gap's first or last characters, so the gap's own text decides.
      const [gapText, estimate] = [text.slice(from, to), estimateOffset(from)];
      const [offset] = [revisedText.lastIndexOf(gapText, estimate), revisedText.indexOf(gapText, estimate)]
        .filter((candidate) => candidate >= 0)
        .sort((a, b) => Math.abs(a - estimate) - Math.abs(b - estimate));
      if (offset === undefined) return { from: estimate, to: Math.max(estimate, estimateOffset(to)) };
      return { from: offset, to: offset + gapText.length };
    }),
  );
}

/** The selections and the gaps of `text`, in order. They concatenate to `text`. */
export const splitAtGaps = (text: string, gaps: readonly Span[]): { text: string; isGap: boolean }[] =>
  [0, ...gaps.flatMap(({ from, to }) => [from, to])]
    .map((offset, index, offsets) => ({ text: text.slice(offset, offsets[index + 1]), isGap: index % 2 === 1 }))
    .filter((piece) => piece.text !== "");
