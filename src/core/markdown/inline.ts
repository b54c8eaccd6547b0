import { pairDelimiterRuns, parseDelimiterRun, type DelimiterRun } from "./emphasis.ts";
import { createSpan, type MarkdownSpan } from "./nodes.ts";

// One pass from left to right. No repeated character class matches its own opening delimiter, and every look backwards
// is bounded, which keeps the pass linear on unclosed input.

export interface InlineSource {
  readonly text: string;
  /** `text` with its verbatim spans masked. */
  readonly masked: string;
  /** The kind of container whose first text this is, which allows a task box or a callout marker. */
  readonly opens: "item" | "quote" | null;
}

const SPAN_START = /[\\\]<#@\n]|[!^]?\[|\^|\*+|_+|~+|=+|::|\{\{|\b(?:[a-z]{2,12}:\/\/|www\.)/gi;

const ESCAPE = /\\[!-/:-@[-`{-~]/y;
const WIKILINK = /!?\[\[[^[\]\n]+\]\]/y;
const FOOTNOTE = /\[\^[^[\]\s]+\]/y;
const CITATION = /\[-?@[^[\]\n]+\](?!\()/y;
const TASK = /\[[^[\]\n]\](?=\s|$)/uy;
const CALLOUT = /\[![^[\]\n]+\][+-]?/y;
const LINK_DEFINITION = /\[([^[\]\n]+)\]:[ \t]*(<[^<>\n]+>|\S+)(?=[ \t]*(?:\r?\n|$)|[ \t]+["'(])/y;
const DESTINATION = String.raw`\(\s*(?=\S)(<[^<>\n]*>|[^()\s]*(?:\([^()\s]*\)[^()\s]*)*)`;
const LINK_TAIL = new RegExp(String.raw`${DESTINATION}(?:\s+(?:"[^"]*"|'[^']*'|\([^()]*\)))?\s*\)`, "y");
/** Obsidian also embeds a destination with spaces, and a size after it. */
const IMAGE_TAIL = new RegExp(String.raw`${DESTINATION}\s[^()]*\)`, "y");
/** A number is an index, as in `a[i][0]`, or a citation. */
const REFERENCE_TAIL = /\[(?![\d^]\d*\]|\^)([^[\]\n]+)\]/y;
const AUTOLINK = /<(?:[a-z][a-z\d+.-]{1,30}:[^\s<>]+|[^\s<>@]+@[^\s<>@]+)>/iy;
/** A browser also loads an element whose tag is not closed. */
const HTML_TAG = /<\/?[a-z][a-z\d-]*(?:[\s/][^<>]*)?>|<(?:script|iframe|img|svg|object|embed|style|link)\b/iy;
const BARE_URL = /(?:[^\s<>()[\]"“”«»`|\u3000-\u303f\uff00-\uffff]+|\([^\s()]*\))+/y;
const EMAIL_DOMAIN = /@[\w-]+(?:\.[\w-]+)+/y;
const TAG = /#(?!\d+(?![\p{L}\p{N}_/-]))[\p{L}\p{N}\p{M}\p{Extended_Pictographic}_/-]+/uy;
const BLOCK_ID = /\^[a-z\d-]+(?=[ \t]*(?:\r?\n|$))/iy;
const PLACEHOLDER = /\{\{[^{}\n]+\}\}/y;
const MAX_LOOKBACK_CHARS = 100;

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Returns the start of the run of `charPattern` that ends at `offset`. */
function findRunStart(text: string, offset: number, charPattern: RegExp): number {
  let from = offset;
  while (offset - from < MAX_LOOKBACK_CHARS && charPattern.test(text.charAt(from - 1))) from--;
  return from;
}

const removeAngleBrackets = (target: string) => (/^<.*>$/.test(target) ? target.slice(1, -1) : target);

/** Returns the length of the bare URL `source` without the sentence's text or punctuation after it. */
function measureBareUrl(source: string): number {
  // Chinese and Japanese text follows a URL without a space.
  let end = source.search(/[a-z\d][\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/iu) + 1 || source.length;
  while (/[.,;:!?'’*_~]/.test(source.charAt(end - 1))) end--;
  return source.endsWith("==", end) && !source.includes("?") ? end - 2 : end;
}

function createWikilink(text: string, from: number, to: number): MarkdownSpan {
  const isEmbed = text[from] === "!";
  const span = createSpan(isEmbed ? "embed" : "wikilink", from, to, isEmbed ? 3 : 2, 2);
  const inner = text.slice(span.content.from, span.content.to);
  const pipeIndex = inner.indexOf("|");
  // In a table, the pipe before an alias is escaped.
  const target = (pipeIndex < 0 ? inner : inner.slice(0, pipeIndex).replace(/\\$/, "")).trim();
  return { ...span, target, content: { from: span.content.from + pipeIndex + 1, to: span.content.to } };
}

/** Returns the span without nested spans that `start`, found at `from`, belongs to. */
function parseAtom({ text, masked, opens }: InlineSource, start: string, from: number): MarkdownSpan | null {
  const parseWith = (pattern: RegExp, kind: MarkdownSpan["kind"], openLength = 0, closeLength = openLength) =>
    matchAt(pattern, masked, from) && createSpan(kind, from, pattern.lastIndex, openLength, closeLength);
  const addTarget = (span: MarkdownSpan | null) =>
    span && { ...span, target: text.slice(span.content.from, span.content.to) };
  const previousChar = masked.charAt(from - 1);

  switch (start) {
    case "\\":
      return parseWith(ESCAPE, "escape", 1, 0) ?? parseWith(/\\(?=\r?\n)/y, "hard-break");
    case "\n": {
      const to = previousChar === "\r" ? from - 1 : from;
      return masked.endsWith("  ", to) ? createSpan("hard-break", findRunStart(masked, to, / /), to) : null;
    }
    case "![":
    case "[": {
      if (matchAt(WIKILINK, masked, from)) return createWikilink(text, from, WIKILINK.lastIndex);
      if (start === "![") return null;
      if (from === 0 && opens === "item" && matchAt(TASK, masked, 0)) return parseWith(TASK, "task", 1);
      const callout = from === 0 && opens === "quote" ? matchAt(CALLOUT, masked, 0)?.[0] : undefined;
      if (callout) return createSpan("callout", 0, callout.length, 2, callout.endsWith("]") ? 1 : 2);
      const startsLine = /^\n?$/.test(masked.charAt(findRunStart(masked, from, /[ \t>]/) - 1));
      const footnote = parseWith(FOOTNOTE, "footnote", 2, 1);
      if (footnote && startsLine && masked[footnote.to] === ":")
        return createSpan("footnote-definition", from, footnote.to + 1, 2);
      const definition = startsLine && !footnote ? matchAt(LINK_DEFINITION, masked, from) : null;
      if (!definition) return footnote ?? parseWith(CITATION, "citation", 1);
      const { 0: source, 1: label = "", 2: target = "" } = definition;
      const span = createSpan("link-definition", from, from + source.length, 1, source.length - label.length - 1);
      return { ...span, target: removeAngleBrackets(text.slice(span.to - target.length, span.to)) };
    }
    case "<":
      return addTarget(parseWith(AUTOLINK, "url", 1)) ?? parseWith(HTML_TAG, "html");
    case "#":
      return /^[\s(*_,，。、]?$/.test(previousChar) ? parseWith(TAG, "tag", 1, 0) : null;
    case "^":
      return /^[\s\uFFFC]?$/.test(previousChar) || masked.endsWith("]]", from)
        ? parseWith(BLOCK_ID, "block-id", 1, 0)
        : null;
    case "{{":
      return parseWith(PLACEHOLDER, "placeholder", 2);
    case "::": {
      const keyFrom = findRunStart(masked, from, /[\p{L}\d_-]/u);
      const isField = /^[\s[(*]?$/.test(masked.charAt(keyFrom - 1)) && /[\s\uFFFC[]/.test(masked.charAt(from + 2));
      return isField && keyFrom < from ? createSpan("field", keyFrom, from + 2, 0, 2) : null;
    }
    case "@": {
      const nameFrom = findRunStart(masked, from, /[\w.+-]/);
      const isAddress = nameFrom < from && matchAt(EMAIL_DOMAIN, masked, from);
      return isAddress ? addTarget(createSpan("url", nameFrom, EMAIL_DOMAIN.lastIndex)) : null;
    }
    default: {
      const length = /^[a-z]/i.test(start) ? measureBareUrl(matchAt(BARE_URL, masked, from)?.[0] ?? "") : 0;
      return length > start.length ? addTarget(createSpan("url", from, from + length)) : null;
    }
  }
}

/** Returns the link, image or footnote that starts at `from` and whose text ends with the bracket at `close`. */
function parseBrackets({ text, masked }: InlineSource, from: number, close: number): MarkdownSpan | null {
  if (masked[from] === "^") return createSpan("inline-footnote", from, close + 1, 2, 1);
  const isImage = masked[from] === "!";
  const content = { from: from + (isImage ? 2 : 1), to: close };
  const tail = matchAt(LINK_TAIL, masked, close + 1) ?? (isImage ? matchAt(IMAGE_TAIL, masked, close + 1) : null);
  const { 0: source = "", 1: target = "" } = tail ?? matchAt(REFERENCE_TAIL, masked, close + 1) ?? [];
  if (source === "" && !isImage) return null;
  const targetFrom = close + 1 + source.indexOf(target, 1);
  const kind = isImage ? "image" : "link";
  return {
    kind: tail ? kind : `reference-${kind}`,
    from,
    to: close + 1 + source.length,
    content,
    target: removeAngleBrackets(text.slice(targetFrom, targetFrom + target.length)),
  };
}

/** Returns the spans of `source` that are not verbatim, in no order. Two spans are either disjoint or nested. */
export function parseInline(source: InlineSource): MarkdownSpan[] {
  const { masked } = source;
  const spans: MarkdownSpan[] = [];
  const runs: DelimiterRun[] = [];
  const openBrackets: { from: number; runCount: number }[] = [];
  /** The end of the last span or delimiter run. A span that is found by looking backwards must not start before it. */
  let consumedEnd = 0;
  let offset = 0;
  for (let match = matchAt(SPAN_START, masked, 0); match; match = matchAt(SPAN_START, masked, offset)) {
    const { 0: start, index: from } = match;
    offset = from + start.length;
    let span: MarkdownSpan | null = null;
    if (start === "]") {
      const open = openBrackets.pop();
      span = open ? parseBrackets(source, open.from, from) : null;
      if (open && span) pairDelimiterRuns(runs.splice(open.runCount), spans);
    } else if ("*_~=".includes(start.charAt(0))) {
      const run = parseDelimiterRun(masked, from, offset);
      if (run) runs.push(run);
      if (run) consumedEnd = offset;
    } else if (start === "^[" && masked[offset] === "[") {
      offset--;
    } else {
      span = parseAtom(source, start, from);
      if (span && span.from < consumedEnd) span = null;
      if (!span && start.endsWith("[")) openBrackets.push({ from, runCount: runs.length });
    }
    if (!span) continue;
    spans.push(span);
    consumedEnd = span.to;
    offset = Math.max(offset, span.to);
  }
  pairDelimiterRuns(runs, spans);
  return spans;
}
