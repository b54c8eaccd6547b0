import { createFailure, type Failure } from "../base/problem.ts";
import { findLineEnd, findLineStart, splitOuterWhitespace } from "../markdown/lines.ts";
import { parseMarkdown, type MarkdownDocument } from "../markdown/parser.ts";
import type { Span } from "../markdown/spans.ts";
import { computeMargin, detectBlockContext, type BlockContext } from "./block-context.ts";
import { findBlockAtCursor } from "./cursor-block.ts";

/** About 80,000 words. */
export const MAX_PASSAGE_CHARS = 500_000;

export interface Passage {
  readonly text: string;
  readonly blockContext: BlockContext;
  /** The indentation and quote markers that keep a line inside the enclosing block. */
  readonly margin: string;
  /** The text before the passage on its first line, and after it on its last line. */
  readonly before: string;
  readonly after: string;
  /** The line above the passage's first line, and the line below its last. */
  readonly above: string;
  readonly below: string;
  /** The whole note on either side of the passage, for parsing it in context. Never sent to a model. */
  readonly noteBefore: string;
  readonly noteAfter: string;
}

export const joinNote = ({ noteBefore, text, noteAfter }: Passage): string => noteBefore + text + noteAfter;

/** The range of `passage` in `joinNote(passage)`. */
export const getPassageSpan = ({ noteBefore, text }: Passage): Span => ({
  from: noteBefore.length,
  to: noteBefore.length + text.length,
});

export function createPassage(note: MarkdownDocument, from: number, to: number): Passage {
  const { text: doc } = note;
  const text = doc.slice(from, to);
  const [head, core] = splitOuterWhitespace(text);
  const content = core ? { from: from + head.length, to: from + head.length + core.length } : { from, to: from };
  const blockContext = detectBlockContext(note, content);
  const [start, end] = [findLineStart(doc, from), findLineEnd(doc, to)];
  return {
    text,
    blockContext,
    margin: computeMargin(note, content, blockContext),
    before: doc.slice(start, from),
    after: doc.slice(to, end),
    above: start > 0 ? doc.slice(findLineStart(doc, start - 1), start - 1) : "",
    below: doc.slice(end + 1, findLineEnd(doc, end + 1)),
    noteBefore: doc.slice(0, from),
    noteAfter: doc.slice(to),
  };
}

/** If `anchor === head`, the passage is the text of the block at the cursor, which is empty on a blank line. */
export function selectPassage(
  doc: string,
  anchor: number,
  head: number,
): { from: number; to: number; passage: Passage } {
  const note = parseMarkdown(doc);
  const { from, to } =
    anchor === head ? findBlockAtCursor(note, head) : { from: Math.min(anchor, head), to: Math.max(anchor, head) };
  return { from, to, passage: createPassage(note, from, to) };
}

export const createTooLargeFailure = (): Failure =>
  createFailure(
    "too-large",
    `The passage is over ${MAX_PASSAGE_CHARS.toLocaleString("en")} characters, the most for one run.`,
  );
