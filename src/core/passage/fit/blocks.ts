import { getQuoteDepth, isBlankLine, MARGIN, matchPrefix } from "../../markdown/lines.ts";
import { findSpans, parseMarkdown } from "../../markdown/parser.ts";
import { getFirstLine, getLastLine, parseLineMarkers } from "../line-markers.ts";
import type { Passage } from "../passage.ts";
import { applyMargin } from "./margin.ts";

const removeMargin = (line: string) => line.slice(matchPrefix(MARGIN, line).length);
const isListItem = (line: string) => parseLineMarkers(line).listItem !== "";
/** Fences, table rows and `$$` are not recognized if they share a line with other text. */
const needsOwnLine = (line: string) =>
  (parseLineMarkers(line).isFence && !isListItem(line)) || /^(?:\||\$\$$)/.test(removeMargin(line));
const startsBlock = (line: string) => needsOwnLine(line) || isListItem(line) || parseLineMarkers(line).heading !== "";
const isBlockId = (text: string) =>
  findSpans(parseMarkdown(text.trim()))[0]?.kind === "block-id" && !/\s/.test(text.trim());

/** Closes a code block that `result` leaves open, which would otherwise extend to the end of the note. */
function closeFence(original: string, result: string): string {
  const findOpenCode = (text: string) =>
    parseMarkdown(text)
      .blocks.slice(-1)
      .find(({ fence }) => fence?.isClosed === false);
  const block = findOpenCode(result);
  if (!block?.fence || findOpenCode(original)) return result;
  const margin = getLastLine(result.slice(0, block.from)).replace(/[^\s>]/g, " ");
  return `${result}\n${margin}${block.fence.marker}`;
}

/** Restores the marker of a single list item or heading if `original` includes it and `result` does not. */
function restoreMarker(original: string, result: string): string {
  if (original.includes("\n")) return result;
  const { listItem: listMarker, heading } = parseLineMarkers(original);
  const [first = "", ...laterLines] = result.split("\n");
  const marker = listMarker || (laterLines.length === 0 ? heading : "");
  if (!marker || (startsBlock(first) && !isListItem(first))) return result;
  const insertPrefix = (line: string, prefix: string) => matchPrefix(MARGIN, line) + prefix + removeMargin(line);
  const isUnindentedText = (line: string) =>
    !isBlankLine(line) && !isListItem(line) && matchPrefix(MARGIN, line).length <= matchPrefix(MARGIN, first).length;
  const indented = laterLines.some(isListItem)
    ? laterLines
    : laterLines.map((line) => (isUnindentedText(line) ? insertPrefix(line, " ".repeat(listMarker.length)) : line));
  return [isListItem(first) ? first : insertPrefix(first, marker), ...indented].join("\n");
}

/** Models number items from 1, even if `original` starts in the middle of a numbered list. */
function renumberList(original: string, result: string): string {
  const parseItemNumber = (text: string) => Number.parseInt(parseLineMarkers(getFirstLine(text)).listItem, 10);
  const numberOffset = parseItemNumber(original) - 1;
  if (!(numberOffset > 0) || parseItemNumber(result) !== 1) return result;
  const margin = matchPrefix(MARGIN, result);
  const renumberLine = (line: string) =>
    margin + (parseItemNumber(line) + numberOffset) + removeMargin(line).replace(/^\d+/, "");
  return result
    .split("\n")
    .map((line) => (matchPrefix(MARGIN, line) === margin && parseItemNumber(line) > 0 ? renumberLine(line) : line))
    .join("\n");
}

/**
 * Removes a list marker or task box that repeats the one before the passage. Later items become siblings of that item.
 */
function removeRepeatedMarker(passage: Passage, original: string, result: string): [Passage, string] {
  const { containers: containerMarkers, listItem, task } = parseLineMarkers(passage.before);
  const isAtItemStart = listItem !== "" && passage.before === containerMarkers + task;
  if (!isAtItemStart || isListItem(getFirstLine(original))) return [passage, result];
  const marker = parseLineMarkers(getFirstLine(result)).listItem;
  const text = removeMargin(result).slice(marker.length);
  const repeatedTask = task && parseLineMarkers(`- ${getFirstLine(text)}`).task;
  const outerMargin = containerMarkers.slice(0, containerMarkers.search(/[^\s>]+\s*$/)).replace(/[^\s>]/g, " ");
  const margin = marker && passage.margin.startsWith(outerMargin) ? outerMargin : passage.margin;
  return [{ ...passage, margin }, matchPrefix(MARGIN, result) + text.slice(repeatedTask.length)];
}

/**
 * Separates text inserted on an empty line from the block above, which it would continue, and from a setext underline
 * or block below.
 */
function addBlockSeparators({ before, above, below }: Passage, text: string, separator: string): string {
  if (!isBlankLine(before)) return text;
  const continuesBlockAbove =
    /^\s*\|/.test(above) ||
    getQuoteDepth(above) > getQuoteDepth(before) ||
    (isListItem(above) && !isListItem(getFirstLine(text)) && before === "");
  const joinsBlockBelow =
    /^[\s>]*(?:\||(?:-+|=+)$)/.test(below) ||
    (!isBlankLine(below) && startsBlock(getLastLine(text)) && !isListItem(below));
  return (continuesBlockAbove ? separator : "") + text + (joinsBlockBelow ? separator.trimEnd() || "\n" : "");
}

/** Fits `result` as the replacement for `original`, the content of a passage whose `blockContext` is `blocks`. */
export function fitBlocks(selection: Passage, original: string, result: string): string {
  const closed = renumberList(original, closeFence(original, result));
  const [passage, content] = removeRepeatedMarker(
    selection,
    original,
    isBlankLine(selection.before) ? restoreMarker(original, closed) : closed,
  );
  const { before, after, margin } = passage;
  const newLine = `\n${margin}`;
  const newBlock = `\n${margin.trimEnd()}${newLine}`;
  const first = getFirstLine(content);
  const isMultiline = first !== content;

  let text = applyMargin(passage, original, content);
  const startsMidLine = before !== parseLineMarkers(before).containers;
  if (
    startsMidLine &&
    isMultiline &&
    (startsBlock(first) || getQuoteDepth(first) > getQuoteDepth(margin)) &&
    !startsBlock(getFirstLine(original)) &&
    getQuoteDepth(original) === 0
  ) {
    text = newBlock + applyMargin({ ...passage, before: margin }, "", content);
  }
  const [last, originalLast] = [getLastLine(content), getLastLine(original)];
  if (isMultiline && after.trim() !== "") {
    const isBeforeBlockId = isBlockId(after);
    if (
      needsOwnLine(last)
        ? !needsOwnLine(originalLast)
        : startsBlock(last) && !isBeforeBlockId && !original.includes("\n")
    )
      text += newBlock;
  }
  return original === "" ? addBlockSeparators(passage, text, newLine) : text;
}
