import { findPartitionPoint } from "../../base/binary-search.ts";
import type { Change } from "../../diff/changes.ts";
import {
  findCommonPrefix,
  findLineEnd,
  getIndent,
  getQuoteDepth,
  isBlankLine,
  MARGIN,
  matchPrefix,
  removeQuoteMarkers,
  splitOuterWhitespace,
  trimLines,
} from "../../markdown/lines.ts";
import { findSpans, listTopLevelBlocks, parseMarkdown } from "../../markdown/parser.ts";
import { trimSpan } from "../../markdown/spans.ts";
import { parseLineMarkers } from "../line-markers.ts";
import { createPassage, type Passage } from "../passage.ts";

/** The inverse of `fitReply`, for text that is used outside the block that it was fitted to. */
export function toStandaloneText(
  { blockContext, margin, before }: Passage,
  fitted: string,
  keepQuotes: boolean,
): string {
  const [head, core] = splitOuterWhitespace(fitted);
  if (blockContext === "cell") return core.trim().replaceAll("<br>", "\n").replaceAll("\\|", "|");
  const depth = keepQuotes ? 0 : getQuoteDepth(margin);
  const startsMidLine = head === "" && before !== "";
  // The first item's marker precedes the passage, whereas its siblings' markers are in `fitted`.
  const { containers, task } = parseLineMarkers(before);
  const isSibling = (line: string) =>
    matchPrefix(MARGIN, line).length < containers.length && parseLineMarkers(line).listItem !== "";
  const hasSiblingItems = before === containers + task && core.split("\n").slice(1).some(isSibling);
  const completed = startsMidLine
    ? isBlankLine(before) || hasSiblingItems
      ? before + core
      : margin + core.trimStart()
    : core;
  const lines = completed.split("\n").map((line) => removeQuoteMarkers(line, depth));
  const commonIndent = findCommonPrefix(lines.filter((line) => line.trim() !== "").map(getIndent));
  return trimLines(lines.map((line) => line.slice(commonIndent.length)).join("\n")).trimStart();
}

/** Returns the change that inserts `fitted` between blank lines, after the top-level block in which the range ends. */
export function createInsertBelowChange(doc: string, from: number, to: number, fitted: string): Change {
  const note = parseMarkdown(doc);
  const blocks = listTopLevelBlocks(note).filter((block) => block.from >= note.bodyStart);
  const [head, core] = splitOuterWhitespace(doc.slice(from, to));
  const end = core ? from + head.length + core.length : findLineEnd(doc, from);
  let index = findPartitionPoint(blocks, (block) => block.from >= end) - 1;
  const block = blocks[index];
  const isWholeBlock = block !== undefined && from <= block.from && end >= doc.slice(0, block.to).trimEnd().length;
  const text = toStandaloneText(createPassage(note, from, to), fitted, isWholeBlock);

  // A block id on its own line belongs to the preceding block.
  const nextBlock = blocks[index + 1];
  const [nextSpan] = block && nextBlock ? findSpans(note, nextBlock) : [];
  if (nextBlock && nextSpan?.kind === "block-id" && nextSpan.from <= trimSpan(doc, nextBlock).from) index++;
  const contentEnd = doc.slice(0, blocks[index]?.to ?? note.bodyStart).trimEnd().length;
  const offset = contentEnd > 0 ? findLineEnd(doc, contentEnd) : doc.startsWith("\uFEFF") ? 1 : 0;

  const lastBlock = note.blocks[findPartitionPoint(note.blocks, (leaf) => leaf.from >= offset) - 1];
  const isOpenCode = lastBlock?.fence?.isClosed === false && lastBlock.containers.length === 0;
  const closingFence = isOpenCode ? `\n${lastBlock.fence?.marker}` : "";
  const rest = doc.slice(offset);
  const separator = /^\n[ \t]*\n/.test(rest) || rest.trim() === "" ? "" : rest.startsWith("\n") ? "\n" : "\n\n";
  return { from: offset, to: offset, insert: (contentEnd > 0 ? `${closingFence}\n\n` : "") + text + separator };
}
