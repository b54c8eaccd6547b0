import type { BlockContext, BlockParser, Line } from "@lezer/markdown";
import { findCellDelimiters } from "./lines.ts";
import type { MarkdownRow } from "./nodes.ts";
import { trimSpan, type Span } from "./spans.ts";

// Lezer's own table extension rejects a delimiter row that ends in a space or a carriage return, reads a table above a
// horizontal rule as a heading, and has no node for an empty cell.

const OTHER_BLOCK_START = /^(?:>|#{1,6}\s|[-*+]\s|\d{1,9}[.)]\s|```|~~~)/;

export function parseRow(text: string, row: Span): MarkdownRow {
  const { from, to } = trimSpan(text, row);
  const pipes = findCellDelimiters(text.slice(from, to)).map((offset) => from + offset);
  const bounds = [...(pipes[0] === from ? [] : [from - 1]), ...pipes, ...(pipes.at(-1) === to - 1 ? [] : [to])];
  const cells = bounds.slice(1).map((end, index) => trimSpan(text, { from: (bounds[index] ?? 0) + 1, to: end }));
  return { from, to, cells };
}

function isDelimiterRow(line: string): boolean {
  if (!line.includes("|") || /[^-:|>\s]/.test(line)) return false;
  const from = line.search(/[^\s>]/);
  const { cells } = parseRow(line, { from, to: line.length });
  return cells.length > 0 && cells.every((cell) => /^:?-+:?$/.test(line.slice(cell.from, cell.to)));
}

const isRow = ({ text, pos }: Line) => text.includes("|", pos) && !OTHER_BLOCK_START.test(text.slice(pos));
const startsTable = (context: BlockContext, line: Line) => isRow(line) && isDelimiterRow(context.peekLine());

export const TABLE_PARSER: BlockParser = {
  name: "Table",
  before: "SetextHeading",
  endLeaf: startsTable,
  parse(context, line) {
    if (!startsTable(context, line)) return false;
    const from = context.lineStart + line.pos;
    const rows = [];
    do rows.push(context.elt("TableRow", context.lineStart + line.pos, context.lineStart + line.text.length));
    while (context.nextLine() && (rows.length === 1 || isRow(line)));
    context.addElement(context.elt("Table", from, context.prevLineEnd(), rows));
    return true;
  },
};
