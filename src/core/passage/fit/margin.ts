import { findCommonPrefix, getIndent, getQuoteDepth, isBlankLine, removeQuoteMarkers } from "../../markdown/lines.ts";
import type { Passage } from "../passage.ts";

const getIndents = (lines: readonly string[]) => lines.filter((line) => line.trim() !== "").map(getIndent);

/** Gives `line` the prefix of `original`, because part of the first line's margin can precede the selection. */
function fitFirstLine({ before, margin }: Passage, original: string, line: string): string {
  const depth = getQuoteDepth(margin);
  const startsLine = isBlankLine(before);
  const rest = startsLine ? removeQuoteMarkers(original, depth - getQuoteDepth(before)) : original;
  const prefix = original.slice(0, original.length - rest.trimStart().length);
  const duplicateDepth = Math.min(depth, getQuoteDepth(line) - getQuoteDepth(rest));
  return prefix + removeQuoteMarkers(line, duplicateDepth).trimStart();
}

/**
 * Applies the margin of `original`, the passage's content, to `result`. Models keep the margin, omit it, or omit it on
 * the first line only. Nesting within `result` is preserved in each case.
 */
export function applyMargin(passage: Passage, original: string, result: string): string {
  const { margin } = passage;
  const depth = getQuoteDepth(margin);
  const indent = removeQuoteMarkers(margin, depth);
  const quotePrefix = margin.slice(0, margin.length - indent.length);
  const [first = "", ...laterLines] = result.split("\n");
  const contents = laterLines.map((line) => removeQuoteMarkers(line, depth));

  const resultIndent = findCommonPrefix(getIndents(contents));
  const firstIndent = getIndent(removeQuoteMarkers(first, depth));
  const originalIndents = getIndents(
    original
      .split("\n")
      .slice(1)
      .map((line) => removeQuoteMarkers(line, depth)),
  );
  const expectedWidth = findCommonPrefix(originalIndents).length;
  const matchesOriginalIndent =
    originalIndents.length > 0 &&
    Math.abs(resultIndent.length - expectedWidth) <= Math.abs(indent.length + resultIndent.length - expectedWidth);
  const isShiftedRight =
    depth === 0 &&
    findCommonPrefix([firstIndent, resultIndent]).length > Math.max(indent.length, getIndent(original).length);
  const hasMargin =
    !isShiftedRight &&
    resultIndent.startsWith(indent) &&
    (firstIndent.startsWith(indent) || matchesOriginalIndent || !isBlankLine(passage.before));
  const baseWidth = findCommonPrefix([firstIndent, resultIndent]).length;

  const hasEmptyLines = original.includes("\n\n");

  const lines = laterLines.map((line, index) => {
    const content = contents[index] ?? "";
    if (hasMargin && getQuoteDepth(line) >= depth && (depth === 0 || line.startsWith(quotePrefix.trimEnd())))
      return line;
    if (content.trim() === "") return line === "" && hasEmptyLines ? line : quotePrefix.trimEnd();
    return quotePrefix + (hasMargin ? content : indent + content.slice(baseWidth));
  });
  return [fitFirstLine(passage, original, first), ...lines].join("\n");
}
