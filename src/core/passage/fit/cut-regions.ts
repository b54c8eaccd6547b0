/** Fits a reply to a passage that contains only one delimiter of a code block, maths or a comment. */
import { findLineStart, MARGIN, matchPrefix } from "../../markdown/lines.ts";
import { parseInNote, type TextInNote } from "../../markdown/parser.ts";
import { findVerbatimRegion } from "../enclosures.ts";
import { getFirstLine, getLastLine, parseLineMarkers } from "../line-markers.ts";
import type { Passage } from "../passage.ts";

/** Returns the regions that are open at the start and at the end of `passage`. */
export function findCutRegions(passage: TextInNote) {
  const { document, range } = parseInNote(passage);
  const [atStart, atEnd] = [range.from, range.to].map((offset) => findVerbatimRegion(document, offset));
  return { atStart, atEnd, range };
}

const isDelimiterLine = (line: string) => parseLineMarkers(line).isFence || line.trim() === "$$";

/**
 * Returns `result` such that the text on both sides of `passage` stays inside or outside its region. A delimiter with
 * which the model completed the region is removed. If it omitted the region, the selected part of it is restored.
 */
export function fitCutRegions(passage: Passage, result: string): string {
  const { text: original, margin } = passage;
  const { atStart, atEnd, range } = findCutRegions(passage);
  const isValid = (text: string) => {
    const changed = findCutRegions({ ...passage, text });
    const closesInside = changed.atStart?.isClosed && changed.atStart.to <= changed.range.to;
    const remainingLength = changed.atEnd && changed.atEnd.to - changed.range.to;
    return (!atStart || closesInside) && remainingLength === (atEnd && atEnd.to - range.to);
  };
  const hasAddedDelimiter = (getLine: (text: string) => string) =>
    isDelimiterLine(getLine(result)) && !isDelimiterLine(getLine(original));
  const starts = atStart
    ? [
        ...(hasAddedDelimiter(getFirstLine) ? [result.slice(getFirstLine(result).length + 1)] : []),
        result,
        `${original.slice(0, atStart.to - range.from)}\n${margin}${result.slice(matchPrefix(MARGIN, result).length)}`,
      ]
    : [result];
  const listEnds = (text: string) =>
    atEnd
      ? [
          ...(hasAddedDelimiter(getLastLine) ? [text.slice(0, -getLastLine(text).length - 1)] : []),
          text,
          `${text}\n${margin.trimEnd()}\n${original.slice(findLineStart(original, Math.max(0, atEnd.from - range.from)))}`,
        ]
      : [text];
  return starts.flatMap(listEnds).find(isValid) ?? result;
}
