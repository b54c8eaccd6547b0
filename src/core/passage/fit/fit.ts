import { applyChanges, type Change } from "../../diff/changes.ts";
import {
  findCellDelimiters,
  getIndent,
  getNonBlankLines,
  isBlankLine,
  MARGIN,
  matchPrefix,
  splitOuterWhitespace,
} from "../../markdown/lines.ts";
import { findSpans, parseMarkdown } from "../../markdown/parser.ts";
import { parseLineMarkers } from "../line-markers.ts";
import { getPassageSpan, joinNote, type Passage } from "../passage.ts";
import { findEnclosingValue, parseProperties } from "../properties.ts";
import { fitBlocks } from "./blocks.ts";
import { applyMargin } from "./margin.ts";
import { splitListItems } from "./property-value.ts";
import { hasSameStructure } from "./structure.ts";
import { findCutRegions, fitCutRegions } from "./cut-regions.ts";
import { restoreFrontMatter } from "./front-matter.ts";

/** Returns the non-blank lines of `result` without their margin, for a context that allows only one line. */
function getLinesWithoutMargin({ margin, before, text }: Passage, result: string): string[] {
  // In the middle of a line, as at the end of an HTML tag, `>` is text.
  const startsWithAngleBracket = !isBlankLine(before) && text.trimStart().startsWith(">");
  const hasQuoteMarkers = (index: number) => margin.includes(">") && !(index === 0 && startsWithAngleBracket);
  return getNonBlankLines(result).map((line, index) =>
    line.slice(hasQuoteMarkers(index) ? matchPrefix(MARGIN, line).length : 0).trim(),
  );
}

/** Escapes every pipe after the first `delimiterCount`, so that the row keeps its number of cells. */
function escapePipes(text: string, delimiterCount: number): string {
  let pipeCount = 0;
  return text.replace(/\\.|\\$|\|/g, (match) => {
    if (match === "\\") return "\\\\";
    return match === "|" && ++pipeCount > delimiterCount ? "\\|" : match;
  });
}

function fitCell(passage: Passage, original: string, result: string): string {
  const delimiterCount = findCellDelimiters(original).length;
  const text = getLinesWithoutMargin(passage, result).join("<br>");
  const isEchoedRow = delimiterCount === 0 && /^\|[^|]*\|$/.test(text);
  const escaped = escapePipes(isEchoedRow ? text.slice(1, -1).trim() : text, delimiterCount);
  return escaped + " |".repeat(delimiterCount - findCellDelimiters(escaped).length);
}

/** Escapes the pipe of each new aliased wikilink in a table row, where it would start a new cell. */
function escapeLinks(original: string, result: string, isRow: (line: string) => boolean): string {
  const escapeRow = (row: string) => {
    const links = findSpans(parseMarkdown(row)).filter(({ kind }) => kind === "wikilink" || kind === "embed");
    const changes = links.map(({ from, to }) => ({ from, to, insert: escapePipes(row.slice(from, to), 0) }));
    const isNew = ({ from, to, insert }: Change) =>
      insert.length > to - from && !original.includes(row.slice(from, to));
    return applyChanges(row, changes.filter(isNew));
  };
  return result
    .split("\n")
    .map((line) => (isRow(line) ? escapeRow(line) : line))
    .join("\n");
}

const startsWithPipe = (line: string) => /^[\s>]*\|/.test(line);

function fitRows(passage: Passage, original: string, result: string): string {
  const hasOuterPipes = original.split("\n").every(startsWithPipe);
  const formatRow = (row: string) =>
    hasOuterPipes && findCellDelimiters(row).length === 0 ? `| ${getLinesWithoutMargin(passage, row).join("")} |` : row;
  // A blank line would end the table.
  const rows = getNonBlankLines(escapeLinks(original, result, () => true));
  return applyMargin(passage, original, rows.map(formatRow).join("\n"));
}

function fitLine(passage: Passage, result: string): string {
  const text = getLinesWithoutMargin(passage, result).join(" ");
  const { containers, heading } = parseLineMarkers(text);
  const repeatsHeadingMarker = containers === "" && parseLineMarkers(passage.before).heading !== "";
  return repeatsHeadingMarker ? text.slice(heading.length) : text;
}

/** Adds `prefix` to each line that would close the enclosing block, unless `original` contains the same line. */
function escapeClosingLines(
  original: string,
  result: string,
  isClosingLine: (line: string) => boolean,
  prefix: string,
): string {
  const removeMargin = (line: string) => line.replace(/^[\s>]+/, "");
  const originalLines = new Set(original.split("\n").map(removeMargin));
  const lines = result.split("\n").map((line) => {
    const content = removeMargin(line);
    return isClosingLine(content) && !originalLines.has(content)
      ? line.slice(0, line.length - content.length) + prefix + content
      : line;
  });
  return lines.join("\n");
}

function fitVerbatim(passage: Passage, original: string, result: string): string {
  const unwrapped = original.includes("$$") ? result : result.replace(/^\s*\$\$\s?([^$]*)\$\$$/, "$1");
  const text = applyMargin(passage, original, splitOuterWhitespace(unwrapped)[1] || result);
  return escapeClosingLines(original, text, (line) => parseLineMarkers(line).isFence, "    ");
}

/** Line breaks are kept in a block scalar, in a selection of several lines, and in a list for a missing value. */
function fitValue(passage: Passage, original: string, result: string): string {
  const doc = joinNote(passage);
  const properties = parseProperties(doc);
  const value = properties && findEnclosingValue(doc, properties, getPassageSpan(passage));
  if (value?.style === "block") return applyMargin(passage, original, result).trimStart();
  const keepsLines = original.includes("\n") || (value?.style === "missing" && splitListItems(result) !== null);
  return keepsLines ? result.trimStart() : getLinesWithoutMargin(passage, result).join(" ");
}

function fitUnrestricted(passage: Passage, original: string, result: string): string {
  const text = restoreFrontMatter(passage, escapeLinks(original, result, startsWithPipe));
  const { atStart, atEnd } = findCutRegions(passage);
  return atStart || atEnd
    ? fitCutRegions(passage, applyMargin(passage, original, text))
    : fitBlocks(passage, original, text);
}

function fitContent(passage: Passage, original: string, result: string): string {
  const leadingWhitespace = original.slice(0, original.length - original.trimStart().length);
  const prefix = isBlankLine(passage.before) ? matchPrefix(/^[ \t>]*/, original) : leadingWhitespace;
  switch (passage.blockContext) {
    case "blocks":
      return fitUnrestricted(passage, original, result);
    case "line":
      return prefix + fitLine(passage, result);
    case "cell":
      return prefix + fitCell(passage, original, result);
    case "rows":
      return fitRows(passage, original, result);
    case "verbatim":
      return fitVerbatim(passage, original, result);
    case "value":
      return leadingWhitespace + fitValue(passage, original, result);
    case "properties":
      return escapeClosingLines(
        original,
        applyMargin(passage, original, result),
        (line) => /^---\s*$/.test(line),
        "# ",
      );
  }
}

/**
 * Returns the replacement for `passage`: `result` with the passage's outer whitespace, formatted so that the enclosing
 * list, quote, table, code block or front matter stays valid.
 */
export function fitReply(passage: Passage, result: string): string {
  const [head, original, tail] = splitOuterWhitespace(passage.text);
  const core = splitOuterWhitespace(result)[1];
  if (core.trim() === original.trim()) return passage.text;
  if (core === "") return head + original.slice(0, original.length - original.trimStart().length) + tail;
  const inner: Passage = {
    ...passage,
    text: original,
    noteBefore: passage.noteBefore + head,
    noteAfter: tail + passage.noteAfter,
    before: (passage.before + head).split("\n").at(-1) ?? "",
    after: (tail + passage.after).split("\n")[0] ?? "",
  };
  // A model that keeps the margins still trims the first line's.
  const unfitted = getIndent(original) + core.trimStart();
  const isFitted = original.includes("\n") && hasSameStructure(inner, unfitted);
  if (isFitted) return head + unfitted + tail;
  if (original !== "") return head + fitContent(inner, original, core) + tail;
  // The passage is only whitespace, so the result is inserted on its first empty line.
  const offset = isBlankLine(passage.before) ? 0 : head.indexOf("\n") + 1 || head.length;
  return head.slice(0, offset) + fitContent(offset > 0 ? inner : passage, "", core) + head.slice(offset);
}
