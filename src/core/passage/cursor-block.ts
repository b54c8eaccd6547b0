import { findLineEnd, findLineStart, isBlankLine, MARGIN, matchPrefix } from "../markdown/lines.ts";
import type { MarkdownBlock, MarkdownTable } from "../markdown/nodes.ts";
import { findBlocks, type MarkdownDocument } from "../markdown/parser.ts";
import { findSpanFrom, trimSpan, type Span } from "../markdown/spans.ts";
import { findVerbatimRegion, getOuterSpans } from "./enclosures.ts";
import { parseProperties, type ParsedProperties } from "./properties.ts";

/** Returns the part of a value that is on `line`, else the value of the key on `line`. A fence selects all the YAML. */
function findPropertyText(doc: string, properties: ParsedProperties, line: Span, cursor: number): Span {
  if (line.from < properties.from || line.from >= properties.to) return trimSpan(doc, properties);
  const valuesOnLine = properties.values.filter(({ from, to }) => from <= line.to && to >= line.from);
  const value = findSpanFrom(valuesOnLine, cursor) ?? valuesOnLine.at(-1);
  if (value?.style === "missing") return { from: value.to, to: value.to };
  if (value)
    return trimSpan(doc, { from: Math.max(line.from, value.content.from), to: Math.min(line.to, value.content.to) });
  const { from, to } =
    properties.pairValues.find(({ keyOffset }) => line.from <= keyOffset && keyOffset <= line.to) ?? line;
  return trimSpan(doc, { from, to });
}

function findTableCell({ rows, delimiterRow }: MarkdownTable, line: Span, cursor: number): Span {
  const row = [...rows, delimiterRow].find(({ from }) => line.from <= from && from <= line.to);
  return (row && (findSpanFrom(row.cells, cursor) ?? row.cells.at(-1))) ?? { from: cursor, to: cursor };
}

/**
 * Returns the text of `block` without its heading marker, task box, callout marker, footnote label or block id, so no
 * reply can lose them.
 */
function findBlockText(document: MarkdownDocument, block: MarkdownBlock, cursor: number): Span {
  const { text } = document;
  const spans = getOuterSpans(document, block);
  const [firstSpan, lastSpan] = [spans[0], spans.at(-1)];
  let { from, to } = block.content;
  if (firstSpan?.from === from && ["task", "callout", "footnote-definition"].includes(firstSpan.kind))
    from = firstSpan.to;
  if (firstSpan?.kind === "callout") {
    const titleEnd = Math.min(to, findLineEnd(text, from));
    const isInBody = titleEnd < to && (cursor > titleEnd || text.slice(from, titleEnd).trim() === "");
    if (isInBody) from = titleEnd + 1 + matchPrefix(MARGIN, text.slice(titleEnd + 1, to)).length;
    else to = titleEnd;
  }
  if (
    lastSpan?.kind === "block-id" &&
    lastSpan.from >= from &&
    lastSpan.to >= trimSpan(text, { from, to }).to &&
    lastSpan.to <= to
  ) {
    const lineStart = findLineStart(text, lastSpan.from);
    to = lineStart > from && isBlankLine(text.slice(lineStart, lastSpan.from)) ? lineStart : lastSpan.from;
  }
  return trimSpan(text, { from, to });
}

/**
 * Returns the implicit selection at `cursor`: a paragraph, a list item's text, a heading, a cell or a property value.
 */
export function findBlockAtCursor(document: MarkdownDocument, cursor: number): Span {
  const { text, bodyStart } = document;
  const line = { from: findLineStart(text, cursor), to: findLineEnd(text, cursor) };
  const properties = line.from < bodyStart ? parseProperties(text) : null;
  if (properties) return findPropertyText(text, properties, line, cursor);
  const [block] = findBlocks(document, line);
  if (!block) return { from: line.to, to: line.to };
  if (block.fence) return block.content.from < block.to ? block.content : block;
  if (block.table) return findTableCell(block.table, line, cursor);
  const isVerbatimBlock = block.kind === "maths" || block.kind === "comment";
  const region = isVerbatimBlock ? getOuterSpans(document, block)[0] : findVerbatimRegion(document, cursor);
  return region ? trimSpan(text, region.content) : findBlockText(document, block, cursor);
}
