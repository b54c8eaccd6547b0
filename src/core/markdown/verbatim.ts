import { findPartitionPoint } from "../base/binary-search.ts";
import { createSpan, type MarkdownSpan, type VerbatimKind } from "./nodes.ts";
import type { Span } from "./spans.ts";

// Finds the spans whose content is not Markdown. The span that opens first wins, and its content is literal: a backtick
// or a backslash in a comment means nothing. The exception is a comment in maths, HTML or a template, which is private.

export interface VerbatimScanner {
  /** Ascending. Only comments are nested in other spans. */
  readonly spans: readonly MarkdownSpan[];
  /** Finds the spans that open in `block`. Calls must ascend. With a `limit`, every span must close by that offset. */
  scanBlock(block: Span, limit?: number): void;
  /** Returns the end of the last span, which can be after the last scanned block. */
  getEnd(): number;
}

const OPENING_DELIMITER = /\\[^]|`+|%%|\$\$?|<!--|<%(?!%)/g;
/** As in Pandoc, but `$5 each, or 6$` is prose too. */
const INLINE_MATHS = /\$(?![\s\d]*\s\p{L}{2}|\s)[^$\n]*[^$\s\\]\$(?!\d)/uy;
const MIN_FENCE_LENGTH = 3;

export const followsDigit = (text: string, offset: number): boolean => /\d/.test(text.charAt(offset - 1));

const findOffsetIndex = (offsets: readonly number[], from: number) =>
  findPartitionPoint(offsets, (offset) => offset >= from);

/** Indexes each delimiter of `text` on first use, so that an unclosed one costs a binary search and not a scan. */
function createDelimiterIndex(text: string) {
  const offsetsByDelimiter = new Map<string, number[]>();
  let hasBacktickRuns = false;

  function getOffsets(delimiter: string): readonly number[] {
    if (delimiter.startsWith("`")) {
      for (const { 0: run, index } of hasBacktickRuns ? [] : text.matchAll(/`+/g)) {
        if (!offsetsByDelimiter.get(run)?.push(index)) offsetsByDelimiter.set(run, [index]);
      }
      hasBacktickRuns = true;
    } else if (!offsetsByDelimiter.has(delimiter)) {
      const offsets = [];
      for (let index = text.indexOf(delimiter); index >= 0; index = text.indexOf(delimiter, index + delimiter.length))
        offsets.push(index);
      offsetsByDelimiter.set(delimiter, offsets);
    }
    return offsetsByDelimiter.get(delimiter) ?? [];
  }

  /** Returns the first offset of `delimiter` at or after `from`, or Infinity. */
  function findNext(delimiter: string, from: number): number {
    const offsets = getOffsets(delimiter);
    return offsets[findOffsetIndex(offsets, from)] ?? Infinity;
  }

  function countBetween(delimiter: string, from: number, to: number): number {
    const offsets = getOffsets(delimiter);
    return findOffsetIndex(offsets, to) - findOffsetIndex(offsets, from);
  }

  return { findNext, countBetween };
}

export function createVerbatimScanner(text: string): VerbatimScanner {
  const spans: MarkdownSpan[] = [];
  const { findNext, countBetween } = createDelimiterIndex(text);
  let end = 0;

  /** Whether only characters of `margin` are between the start of the line and `offset`. */
  function isAtLineStart(offset: number, margin = " \t>\uFEFF"): boolean {
    while (offset > 0 && margin.includes(text.charAt(offset - 1))) offset--;
    return offset === 0 || text[offset - 1] === "\n";
  }

  const isAloneOnLine = (mark: number) => isAtLineStart(mark) && /^[\r\n]?$/.test(text.charAt(mark + 2));

  /**
   * Whether the `%%` at `from`, in the middle of a line and unclosed in its block, is text. Pairing it with a
   * `next` that opens a comment would expose that comment. After a digit it is a percent sign, unless nothing else
   * accounts for `next`.
   */
  function isLiteralMark(from: number, next: number, limit: number): boolean {
    const isNextUnpaired = countBetween("%%", next, limit) % 2 === 1;
    if (followsDigit(text, from))
      return !isNextUnpaired || followsDigit(text, next) || isAtLineStart(next) || findNext("`", from) < next;
    if (isNextUnpaired) return false;
    if (isAloneOnLine(next) && isAloneOnLine(findNext("%%", next + 2))) return true;
    const lineEnd = Math.min(findNext("\n", next), findNext("`", next), limit);
    return countBetween("%%", next, lineEnd) % 2 === 0;
  }

  function parseComment(from: number, block: Span, limit: number, mustClose: boolean): MarkdownSpan {
    const close = text.indexOf("%%", from + 2);
    const isClosed = close >= 0 && close + 2 <= limit;
    const startsLine = from === block.from || isAtLineStart(from);
    if (isClosed && (close < block.to || startsLine || !isLiteralMark(from, close, limit)))
      return createSpan("comment", from, close + 2, 2);
    if (isClosed || mustClose || !startsLine) return createSpan("unclosed-comment", from, from + 2);
    // An unclosed comment that starts a line hides the rest of the note, or of its block in a list or quote.
    return createSpan("comment", from, isAtLineStart(from, " \t\uFEFF") ? text.trimEnd().length : block.to, 2, 0);
  }

  function parseCode(from: number, run: string, block: Span): MarkdownSpan | null {
    const close = findNext(run, from + run.length);
    if (close >= block.to) return null;
    // Unrelated backticks on two lines must not enclose a comment or join table rows.
    const isMultiline = run.length < MIN_FENCE_LENGTH && findNext("\n", from) < close;
    if (isMultiline && Math.min(findNext("%%", from), findNext("\n|", from)) < close) return null;
    return createSpan("code", from, close + run.length, run.length);
  }

  function parseEnclosed(kind: VerbatimKind, from: number, open: string, close: string, limit: number) {
    const to = findNext(close, from + open.length) + close.length;
    if (to > limit) return null;
    // An odd `%%` is the start of a comment that hides `close`, unless the span is a block, as in LaTeX's `%% remark`.
    const hidesClose = countBetween("%%", from, to) % 2 === 1 && findNext("%%", to) < limit && !isAtLineStart(from);
    return hidesClose ? null : createSpan(kind, from, to, open.length, close.length);
  }

  function parseSpan(open: string, from: number, block: Span, closeLimit?: number): MarkdownSpan | null {
    const limit = closeLimit ?? text.length;
    if (open.startsWith("\\")) return null;
    if (open.startsWith("`")) return parseCode(from, open, block);
    if (open === "%%") return parseComment(from, block, limit, closeLimit !== undefined);
    if (open === "<%") return parseEnclosed("template", from, open, "%>", limit);
    if (open === "$") {
      INLINE_MATHS.lastIndex = from;
      const to = INLINE_MATHS.test(text) ? INLINE_MATHS.lastIndex : Infinity;
      return to <= block.to && countBetween("%%", from, to) % 2 === 0 ? createSpan("maths", from, to, 1) : null;
    }
    const isBlock = from === block.from || isAtLineStart(from) || /[\r\n]/.test(text.charAt(from + open.length));
    const spanLimit = isBlock ? limit : block.to;
    if (open === "$$") return parseEnclosed("maths", from, open, "$$", spanLimit);
    return (
      parseEnclosed("html-comment", from, open, "-->", spanLimit) ?? createSpan("unclosed-comment", from, from + 4)
    );
  }

  function addNestedComments({ from, to }: Span): void {
    for (let open = findNext("%%", from); open < to;) {
      const close = findNext("%%", open + 2);
      if (close + 2 > to) return;
      spans.push(createSpan("comment", open, close + 2, 2));
      open = findNext("%%", close + 2);
    }
  }

  function scanBlock(block: Span, limit?: number): void {
    const source = text.slice(block.from, block.to);
    for (let offset = Math.max(end, block.from); offset < block.to;) {
      OPENING_DELIMITER.lastIndex = offset - block.from;
      const match = OPENING_DELIMITER.exec(source);
      if (!match) return;
      const from = block.from + match.index;
      const span = parseSpan(match[0], from, block, limit);
      offset = span?.to ?? from + match[0].length;
      if (!span) continue;
      spans.push(span);
      end = span.to;
      if (span.kind !== "code" && span.kind !== "comment") addNestedComments(span.content);
    }
  }

  return { spans, scanBlock, getEnd: () => end };
}
