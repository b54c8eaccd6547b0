export const findLineStart = (text: string, offset: number): number =>
  offset > 0 ? text.lastIndexOf("\n", offset - 1) + 1 : 0;

export function findLineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

/** Returns the 1-based number of the line that contains `offset`. */
export const getLineNumber = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

/** Returns the prefix of `text` that `pattern` matches, or "". `pattern` must be anchored with `^`. */
export const matchPrefix = (pattern: RegExp, text: string): string => pattern.exec(text)?.[0] ?? "";

/** The indentation and quote markers that every line of a block repeats. */
export const MARGIN = /^[ \t>]*/;
/** The margin, including the markers of list items that start on the line. */
export const CONTAINER_MARKERS = /^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*/;
export const LIST_MARKER = /^(?:[-*+]|\d{1,9}[.)])[ \t]+/;
export const HEADING_MARKER = /^#{1,6}[ \t]+/;
export const TASK_BOX = /^\[.\][ \t]+/u;
export const CALLOUT_MARKER = /^\[![^\][\n]+\][+-]?[ \t]*/;
/** The row of dashes under a table's header. */
export const TABLE_DELIMITER_ROW = /^[ \t>]*(?:\| *:?-|:?-+:? *\|)[-:| ]*$/m;
export const FENCE = /^(?:`{3,}|~{3,})/;
/** A property's key or a list item's dash, with the following whitespace. */
export const PROPERTY_PREFIX = /^[ \t]*(?:- +|[^\s:#][^:\n]*: +)/;

/** Whether `line` contains only whitespace and quote markers. */
export const isBlankLine = (line: string): boolean => !/[^\s>]/.test(line);

export const getNonBlankLines = (text: string): string[] => text.split("\n").filter((line) => !isBlankLine(line));

export const getQuoteDepth = (line: string): number => matchPrefix(MARGIN, line).split(">").length - 1;

/** Removes up to `depth` leading quote markers from `line`. */
export const removeQuoteMarkers = (line: string, depth: number): string =>
  depth > 0 ? line.replace(new RegExp(`^(?:[ \\t]*> ?){1,${depth}}`), "") : line;

export const getIndent = (line: string): string => matchPrefix(/^[ \t]*/, line);

export function findCommonPrefix(texts: readonly string[]): string {
  return texts.reduce((prefix, text) => {
    let length = 0;
    while (length < prefix.length && prefix[length] === text[length]) length++;
    return prefix.slice(0, length);
  }, texts[0] ?? "");
}

/** Removes leading blank lines and trailing whitespace. The first line keeps its indentation. */
export const trimLines = (text: string): string =>
  text.slice(findLineStart(text, text.length - text.trimStart().length)).trimEnd();

/** Returns the offsets of the unescaped pipes in `row`. */
export const findCellDelimiters = (row: string): number[] =>
  [...row.matchAll(/\\.|\|/g)].flatMap(({ 0: match, index }) => (match === "|" ? [index] : []));

/** Splits `text` into leading blank lines, content, and trailing whitespace with blank lines. */
export function splitOuterWhitespace(text: string): [head: string, core: string, tail: string] {
  const start = text.search(/[^\s>]/);
  if (start < 0) return text.trim() === "" ? [text, "", ""] : ["", text, ""];
  let end = text.length;
  while (/[\s>]/.test(text.charAt(end - 1))) end--;
  // A `>` at the end of a content line, as in `<br>`, is content.
  end += text.slice(end, findLineEnd(text, end)).trimEnd().length;
  const from = findLineStart(text, start);
  return [text.slice(0, from), text.slice(from, end), text.slice(end)];
}
