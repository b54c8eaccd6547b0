/** Finds the `%%` marks that lack a certain partner. The text after one may be private, or may be meant to be read. */
import { findLineEnd } from "./lines.ts";
import { parseMarkdown, type MarkdownDocument, type MarkdownOptions } from "./parser.ts";
import { findSpanFrom, maskSpans, mergeSpans, removeSpans, type Span } from "./spans.ts";
import { followsDigit } from "./verbatim.ts";

const MARK = "%%";

const listComments = ({ verbatimSpans }: MarkdownDocument) => verbatimSpans.filter(({ kind }) => kind === "comment");

/** Returns the marks that open no comment. One after a digit is a percent sign, as in a format string. */
const listStrayMarks = ({ text, verbatimSpans }: MarkdownDocument): Span[] =>
  verbatimSpans.filter(
    ({ kind, from }) => kind === "unclosed-comment" && text.startsWith(MARK, from) && !followsDigit(text, from),
  );

/** Returns the comments that open inside a line, and whose closing mark is in code on a later line. */
function listCommentsClosedByCode(document: MarkdownDocument, options?: MarkdownOptions): Span[] {
  const { text } = document;
  const candidates = listComments(document).filter(
    ({ from, to }) => text.slice(from, to).includes("\n") && from > 0 && text[from - 1] !== "\n",
  );
  if (candidates.length === 0) return [];
  const openingMarks = candidates.map(({ from }) => ({ from, to: from + MARK.length }));
  const { blocks, verbatimSpans } = parseMarkdown(maskSpans(text, openingMarks), options);
  const codeSpans = mergeSpans([
    ...blocks.filter(({ kind, isIndented }) => kind === "code" && !isIndented),
    ...verbatimSpans.filter(({ kind }) => kind === "code"),
  ]);
  return candidates.filter(({ to }) => (findSpanFrom(codeSpans, to - 1)?.from ?? Infinity) < to);
}

/** Returns the ascending offsets of the marks that are never closed, or are closed only by a mark in code. */
export function findUnpairedMarks(text: string, options?: MarkdownOptions): number[] {
  if (!text.includes(MARK)) return [];
  const document = parseMarkdown(text, options);
  const unclosedComments = listComments(document).filter(({ to, content }) => content.to === to);
  return [...listStrayMarks(document), ...unclosedComments, ...listCommentsClosedByCode(document, options)]
    .map(({ from }) => from)
    .sort((a, b) => a - b);
}

/**
 * Returns the ranges that no model may receive, ascending and disjoint: the comments, and the text from a mark that
 * opens no comment to the end of its block, table cell or line of front matter.
 */
export function findPrivateRanges(text: string, options?: MarkdownOptions): Span[] {
  if (!text.includes(MARK)) return [];
  const document = parseMarkdown(text, options);
  const ranges: Span[] = [];
  for (const { from, to } of listStrayMarks(document)) {
    const block = findSpanFrom(document.blocks, from);
    if (!block || from < (ranges.at(-1)?.to ?? 0)) continue;
    const cell = block.table && findSpanFrom(findSpanFrom(block.table.rows, from)?.cells ?? [], from);
    const end = block.kind === "front-matter" ? findLineEnd(text, from) : (cell ?? block.content).to;
    ranges.push({ from, to: Math.max(to, end) });
  }
  return mergeSpans([...listComments(document), ...ranges]).map(({ from, to }) => ({ from, to }));
}

export const removePrivateText = (text: string, options?: MarkdownOptions): string =>
  removeSpans(text, findPrivateRanges(text, options));
