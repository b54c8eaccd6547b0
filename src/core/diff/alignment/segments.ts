import { findBlocks, type MarkdownDocument } from "../../markdown/parser.ts";
import { trimSpan, type Span } from "../../markdown/spans.ts";

/** A block, or a sentence with the kind of its block. `item` is a paragraph in a list, and `row` is a table's. */
export interface Segment extends Span {
  readonly kind: "paragraph" | "heading" | "item" | "row" | "code" | "maths" | "rule" | "front-matter";
  /** The index of the block that is, or contains, this segment. */
  readonly blockIndex: number;
  readonly text: string;
  /** The number of cells of a row. */
  readonly cellCount?: number;
}

const SENTENCE_BOUNDARY = /[.!?…؟।]["'”’»)\]*_]{0,3} +(?=[^\p{Ll} ])|[。！？][」』”）]?|\n[\s>]*/gu;

/** Returns the blocks of `document`, clipped to `range`. Comments and a table's delimiter row are left out. */
export function splitBlocks(
  document: MarkdownDocument,
  range: Span = { from: 0, to: document.text.length },
): Segment[] {
  const blocks: Segment[] = [];
  const addBlock = (kind: Segment["kind"], span: Span, cellCount?: number) => {
    const clipped = { from: Math.max(span.from, range.from), to: Math.min(span.to, range.to) };
    if (clipped.from >= clipped.to) return;
    const { from, to } = trimSpan(document.text, clipped);
    if (from < to)
      blocks.push({ kind, from, to, blockIndex: blocks.length, text: document.text.slice(from, to), cellCount });
  };
  for (const block of findBlocks(document, range)) {
    if (block.kind === "table") for (const row of block.table?.rows ?? []) addBlock("row", row, row.cells.length);
    else if (block.kind === "paragraph" && block.containers.at(-1)?.kind === "item") addBlock("item", block);
    else if (block.kind !== "comment") addBlock(block.kind, block);
  }
  return blocks;
}

/** Returns at least one segment. A line break ends a sentence too, since Obsidian displays it. */
export function splitSentences(block: Segment): Segment[] {
  if (block.kind !== "paragraph" && block.kind !== "item") return [block];
  const sentences: Segment[] = [];
  let start = 0;
  const addSentence = (end: number) => {
    const text = block.text.slice(start, end).trimEnd();
    if (text) sentences.push({ ...block, from: block.from + start, to: block.from + start + text.length, text });
  };
  for (const { 0: boundary, index } of block.text.matchAll(SENTENCE_BOUNDARY)) {
    const isLineBreak = boundary.startsWith("\n");
    // A title or an initial, as in "Dr. Ana B. Silva", ends no sentence.
    if (boundary.startsWith(". ") && /(?:^|[\s.])\p{Lu}\p{Ll}?$/u.test(block.text.slice(Math.max(0, index - 3), index)))
      continue;
    addSentence(isLineBreak ? index : index + boundary.length);
    start = index + boundary.length;
  }
  addSentence(block.text.length);
  return sentences.length > 0 ? sentences : [block];
}
