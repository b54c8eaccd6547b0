import { findLineEnd, findLineStart, MARGIN, matchPrefix } from "../markdown/lines.ts";
import { findSpans, parseMarkdown } from "../markdown/parser.ts";

/** The markers that start a line. Each includes the whitespace after it, and is "" if absent. */
export interface LineMarkers {
  /** The indentation, the quote markers, and the markers of all list items that start on the line. */
  readonly containers: string;
  /** The first list marker. */
  readonly listItem: string;
  /** These two follow `containers`. */
  readonly heading: string;
  readonly task: string;
  /** Whether the text after `containers` opens or closes a code block. */
  readonly isFence: boolean;
}

export const getFirstLine = (text: string): string => text.slice(0, findLineEnd(text, 0));
export const getLastLine = (text: string): string => text.slice(findLineStart(text, text.length));

/** Markers are at the start, so the rest of a long line is not parsed. */
const MAX_PARSED_CHARS = 200;

/** Parses one line, or the start of one, by itself: a line of a reply has no position in the note yet. */
export function parseLineMarkers(line: string): LineMarkers {
  const margin = matchPrefix(MARGIN, line);
  const start = line.slice(margin.length, margin.length + MAX_PARSED_CHARS);
  // The word stands for the text that follows a line's start, and keeps a lone `-` or `#` from being a marker.
  const document = parseMarkdown(`${start}x`);
  const [block] = document.blocks;
  const [firstItem, nextContainer] = document.containers.filter(({ kind }) => kind !== "list");
  const contentStart = block?.from ?? 0;
  const task = firstItem && findSpans(document).find(({ kind }) => kind === "task");
  return {
    containers: margin + start.slice(0, contentStart),
    listItem: firstItem ? start.slice(0, nextContainer?.marker.from ?? contentStart) : "",
    heading: block?.kind === "heading" ? start.slice(contentStart, block.content.from) : "",
    task: task ? start.slice(contentStart, start.length - start.slice(task.to).trimStart().length) : "",
    isFence: block?.kind === "code",
  };
}
