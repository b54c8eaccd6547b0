import { findPartitionPoint } from "../base/binary-search.ts";
import { parseBlocks } from "./blocks.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { parseInline, type InlineSource } from "./inline.ts";
import { findLineEnd, findLineStart } from "./lines.ts";
import { compareSpans, type BlockContainer, type MarkdownBlock, type MarkdownSpan } from "./nodes.ts";
import { maskSpans, mergeSpans, moveSpan, removeSpans, trimSpan, type Span } from "./spans.ts";
import { createVerbatimScanner } from "./verbatim.ts";

/** Every array is ascending, with an enclosing node before those inside it. Offsets refer to `text`. */
export interface MarkdownDocument {
  readonly text: string;
  /** The offset after the byte order mark, the front matter and its line break. */
  readonly bodyStart: number;
  /** Disjoint. Front matter is the first block. */
  readonly blocks: readonly MarkdownBlock[];
  readonly containers: readonly BlockContainer[];
  /** Inline code, maths, comments and templates, also in front matter. Only comments are nested in the others. */
  readonly verbatimSpans: readonly MarkdownSpan[];
}

/** A passage with the whole note on either side. */
export interface TextInNote {
  readonly noteBefore: string;
  readonly text: string;
  readonly noteAfter: string;
}

export interface MarkdownOptions {
  /** The text follows front matter, so a `---` at its start is a horizontal rule. */
  readonly isBody?: boolean;
}

/** Parses Obsidian's Markdown, with any line endings, in time linear in the length of `text`. */
export function parseMarkdown(text: string, { isBody = false }: MarkdownOptions = {}): MarkdownDocument {
  const bodyStart = isBody ? 0 : splitFrontMatter(text).head.length;
  const scanner = createVerbatimScanner(text);
  const head = trimSpan(text, { from: 0, to: bodyStart });
  const frontMatter: MarkdownBlock[] = [];
  if (head.from < head.to) {
    const content = { from: findLineEnd(text, head.from) + 1, to: findLineStart(text, head.to) };
    frontMatter.push({ kind: "front-matter", ...head, content, containers: [], isIndented: false });
    const limit = trimSpan(text, content).to;
    for (let from = content.from; from < limit; from = findLineEnd(text, from) + 1)
      scanner.scanBlock({ from, to: Math.min(limit, findLineEnd(text, from)) }, limit);
  }
  const { blocks, containers } = parseBlocks(text, bodyStart, scanner);
  return { text, bodyStart, blocks: [...frontMatter, ...blocks], containers, verbatimSpans: scanner.spans };
}

/** Returns the blocks that overlap or touch `range`. */
export const findBlocks = ({ blocks }: MarkdownDocument, range: Span): MarkdownBlock[] =>
  blocks.slice(
    findPartitionPoint(blocks, (block) => block.to >= range.from),
    findPartitionPoint(blocks, (block) => block.from > range.to),
  );

const moveInlineSpan = (span: MarkdownSpan, distance: number): MarkdownSpan => ({
  ...span,
  ...moveSpan(span, distance),
  content: moveSpan(span.content, distance),
});

/** Returns the kind of the container whose marker directly precedes the paragraph `block`. */
function getOpenedContainer(text: string, block: MarkdownBlock): InlineSource["opens"] {
  const parent = block.containers.at(-1);
  if (block.kind === "table" || !parent || parent.kind === "list") return null;
  return findLineEnd(text, parent.marker.to) > block.from ? parent.kind : null;
}

function parseBlockSpans({ text, verbatimSpans }: MarkdownDocument, block: MarkdownBlock): MarkdownSpan[] {
  const spans = verbatimSpans.slice(
    findPartitionPoint(verbatimSpans, (span) => span.from >= block.from),
    findPartitionPoint(verbatimSpans, (span) => span.from >= block.to),
  );
  if (block.kind !== "paragraph" && block.kind !== "heading" && block.kind !== "table") return spans;
  const verbatimRanges = mergeSpans(spans).map((span) => moveSpan(span, -block.from));
  const maskedBlock = maskSpans(text.slice(block.from, block.to), verbatimRanges);
  const opens = getOpenedContainer(text, block);
  for (const { from, to } of block.table?.rows.flatMap((row) => row.cells) ?? [block.content]) {
    const masked = maskedBlock.slice(from - block.from, to - block.from);
    for (const span of parseInline({ text: text.slice(from, to), masked, opens: from === block.from ? opens : null }))
      spans.push(moveInlineSpan(span, from));
  }
  return spans.sort(compareSpans);
}

/**
 * Returns all inline spans of the blocks that overlap or touch `range`, which is the whole text by default. Only those
 * blocks are parsed. The spans are ascending, with an enclosing span before those inside it.
 */
export const findSpans = (
  document: MarkdownDocument,
  range: Span = { from: 0, to: document.text.length },
): MarkdownSpan[] => findBlocks(document, range).flatMap((block) => parseBlockSpans(document, block));

/** Returns the inline spans of `range` in `text` as if it were a paragraph by itself, such as a sample in code. */
export function parseLineSpans(text: string, range: Span = { from: 0, to: text.length }): MarkdownSpan[] {
  const line = text.slice(range.from, range.to);
  const scanner = createVerbatimScanner(line);
  scanner.scanBlock({ from: 0, to: line.length }, line.length);
  const inlineSpans = parseInline({ text: line, masked: maskSpans(line, mergeSpans(scanner.spans)), opens: null });
  return [...scanner.spans, ...inlineSpans].map((span) => moveInlineSpan(span, range.from)).sort(compareSpans);
}

/** Parses a passage in its note. `range` is the passage's position in `document`. */
export function parseInNote({ noteBefore, text, noteAfter }: TextInNote): { document: MarkdownDocument; range: Span } {
  const range = { from: noteBefore.length, to: noteBefore.length + text.length };
  return { document: parseMarkdown(noteBefore + text + noteAfter), range };
}

/** Returns the top-level blocks, such as a whole list or callout. */
export const listTopLevelBlocks = ({ blocks, containers }: MarkdownDocument): Span[] =>
  mergeSpans([...containers, ...blocks]).map(({ from, to }) => ({ from, to }));

/** Widens `range` to its top-level blocks and one more on each side. `blocks` is `listTopLevelBlocks(document)`. */
export function findNarrowRange({ text }: MarkdownDocument, range: Span, blocks: readonly Span[]): Span {
  const previous = blocks[findPartitionPoint(blocks, (block) => block.to >= range.from) - 1];
  const next = blocks[findPartitionPoint(blocks, (block) => block.from > range.to)];
  // The line break before `previous` is kept, so that a horizontal rule does not become front matter.
  return { from: Math.max(0, findLineStart(text, previous?.from ?? 0) - 1), to: next?.to ?? text.length };
}

/**
 * Shortens the note to the top-level blocks of the passage and one more on each side. It parses the whole note, so call
 * it once, and then pass its result to `parseInNote` with each replacement of `text`.
 */
export function narrowNote(passage: TextInNote): TextInNote {
  const { document, range } = parseInNote(passage);
  const { from, to } = findNarrowRange(document, range, listTopLevelBlocks(document));
  return {
    noteBefore: passage.noteBefore.slice(from),
    text: passage.text,
    noteAfter: document.text.slice(range.to, to),
  };
}

/**
 * Returns the `%%` comments of `text`, ascending and disjoint, those in front matter included. To find the comments of
 * a passage, pass its whole note.
 */
export const findComments = (text: string, options?: MarkdownOptions): MarkdownSpan[] =>
  text.includes("%%") ? parseMarkdown(text, options).verbatimSpans.filter((span) => span.kind === "comment") : [];

export const removeComments = (text: string, options?: MarkdownOptions): string =>
  removeSpans(text, findComments(text, options));
