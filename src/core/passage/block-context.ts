import { findPartitionPoint } from "../base/binary-search.ts";
import {
  findCommonPrefix,
  findLineEnd,
  findLineStart,
  isBlankLine,
  MARGIN,
  matchPrefix,
  removeQuoteMarkers,
} from "../markdown/lines.ts";
import type { MarkdownBlock, MarkdownSpan } from "../markdown/nodes.ts";
import type { MarkdownDocument } from "../markdown/parser.ts";
import { findSpanAt, findSpanFrom, trimSpan, type Span } from "../markdown/spans.ts";
import { findSpanAround, findVerbatimRegion, getOuterSpans } from "./enclosures.ts";
import { findEnclosingValue, parseProperties } from "./properties.ts";

/**
 * The kind of block that encloses a passage, which restricts its replacement.
 * - `blocks`: no restriction.
 * - `line`: no new line break. Part of a heading, a callout's title, a link or emphasis.
 * - `cell`: part of one table row. `rows`: several rows of a larger table.
 * - `verbatim`: inside a code block, maths or a comment.
 * - `value`: within one scalar of the front matter. `properties`: other parts of its YAML.
 */
export type BlockContext = "blocks" | "line" | "cell" | "rows" | "verbatim" | "value" | "properties";

const FOOTNOTE_MARGIN = "    ";

/** Whether the line of `offset` starts `block`, and has a span of `kind` that starts before `offset`. */
function isAfterOpeningSpan(
  document: MarkdownDocument,
  block: MarkdownBlock,
  offset: number,
  kind: MarkdownSpan["kind"],
): boolean {
  const span = findSpanFrom(getOuterSpans(document, block), findLineStart(document.text, offset) + 1);
  return span?.kind === kind && span.from < offset;
}

function detectTableContext({ table }: MarkdownBlock, { from, to }: Span): BlockContext {
  const row =
    table &&
    [findSpanFrom(table.rows, from), table.delimiterRow].find((each) => each && each.from <= from && to <= each.to);
  return row && (from > row.from || to < row.to) ? "cell" : "rows";
}

/** `range` has no outer blank lines. */
export function detectBlockContext(document: MarkdownDocument, range: Span): BlockContext {
  const { text } = document;
  const { from, to } = range;
  const properties = from < document.bodyStart ? parseProperties(text) : null;
  if (properties && from >= properties.from && to <= properties.to)
    return findEnclosingValue(text, properties, range) ? "value" : "properties";
  const region = findVerbatimRegion(document, from);
  if (region && region.content.from <= from && to <= region.content.to) return "verbatim";

  const block = findSpanFrom(document.blocks, from);
  const lineEnd = findLineEnd(text, from);
  if (!block || region || block.from > lineEnd || to > findLineEnd(text, block.to)) return "blocks";
  const isPartial = from > block.from || to < trimSpan(text, block).to;
  if (block.table && isPartial) return detectTableContext(block, range);
  const startSpan = findSpanAround(document, from);
  if (to > lineEnd) return startSpan && to < startSpan.to ? "line" : "blocks";
  const isInline =
    (block.kind === "heading" && isPartial) ||
    (startSpan ?? findSpanAround(document, to)) !== undefined ||
    isAfterOpeningSpan(document, block, from, "callout");
  return isInline ? "line" : "blocks";
}

/** Returns the start of the line of `offset` up to its content, with spaces for the list markers before `offset`. */
function getFirstMargin({ text, containers }: MarkdownDocument, offset: number): string {
  const lineStart = findLineStart(text, offset);
  const lastItem = containers
    .slice(
      findPartitionPoint(containers, ({ from }) => from >= lineStart),
      findPartitionPoint(containers, ({ from }) => from >= offset),
    )
    .filter(({ kind, marker }) => kind === "item" && marker.to < offset)
    .at(-1);
  const markersEnd = lastItem?.marker.to ?? lineStart;
  const rest = text.slice(markersEnd, findLineEnd(text, offset));
  return text.slice(lineStart, markersEnd).replace(/[^\s>]/g, " ") + matchPrefix(MARGIN, rest);
}

/** Returns the indentation and quote markers that keep a line inside the block that encloses `range`. */
export function computeMargin(document: MarkdownDocument, { from, to }: Span, blockContext: BlockContext): string {
  const { text } = document;
  const lines = text.slice(findLineStart(text, from), Math.max(to, findLineEnd(text, from))).split("\n");
  const laterLines = lines.slice(1).filter((line) => !isBlankLine(line));
  const block = findSpanAt(document.blocks, from);
  if (blockContext === "verbatim") {
    // In verbatim text, `>` and `- ` are content, except for the markers of the enclosing quotes.
    const depth = block?.containers.filter(({ kind }) => kind === "quote").length ?? 0;
    const getLineMargin = (line: string) =>
      line.slice(0, line.length - removeQuoteMarkers(line, depth).trimStart().length);
    return findCommonPrefix([lines[0] ?? "", ...laterLines].map(getLineMargin));
  }
  if (block && laterLines.length === 0 && isAfterOpeningSpan(document, block, from, "footnote-definition"))
    return FOOTNOTE_MARGIN;
  return findCommonPrefix([getFirstMargin(document, from), ...laterLines.map((line) => matchPrefix(MARGIN, line))]);
}
