/** The syntax that an offset of a note lies inside. */
import type { MarkdownBlock, MarkdownSpan } from "../markdown/nodes.ts";
import { findSpans, type MarkdownDocument } from "../markdown/parser.ts";
import { findSpanAt, findSpanFrom, type Span } from "../markdown/spans.ts";

/** A fenced code block, or maths, a comment or a template of several lines. Its `content` is not Markdown. */
export interface VerbatimRegion extends Span {
  readonly content: Span;
  readonly isClosed: boolean;
}

const MULTILINE_KINDS: readonly MarkdownSpan["kind"][] = ["maths", "comment", "html-comment", "template"];

/** Splitting asks about one block many times. */
const outerSpansByBlock = new WeakMap<MarkdownBlock, readonly MarkdownSpan[]>();

/** Returns the inline spans of `block` that no other span encloses. They are ascending and disjoint. */
export function getOuterSpans(document: MarkdownDocument, block: MarkdownBlock): readonly MarkdownSpan[] {
  const cachedSpans = outerSpansByBlock.get(block);
  if (cachedSpans) return cachedSpans;
  const spans: MarkdownSpan[] = [];
  for (const span of findSpans(document, block)) if (span.from >= (spans.at(-1)?.to ?? 0)) spans.push(span);
  outerSpansByBlock.set(block, spans);
  return spans;
}

/** Returns the outermost inline span that has characters on both sides of `offset`. */
export function findSpanAround(document: MarkdownDocument, offset: number): MarkdownSpan | undefined {
  const block = findSpanAt(document.blocks, offset);
  const span = block && findSpanFrom(getOuterSpans(document, block), offset + 1);
  return span && span.from < offset ? span : undefined;
}

/** Returns the region that opens before `offset` and has not closed there. */
export function findVerbatimRegion(document: MarkdownDocument, offset: number): VerbatimRegion | undefined {
  const block = findSpanAt(document.blocks, offset);
  if (block?.fence) {
    const { from, to, content, fence } = block;
    return from < offset && (offset < to || !fence.isClosed)
      ? { from, to, content, isClosed: fence.isClosed }
      : undefined;
  }
  const span = findSpanAround(document, offset);
  return span && MULTILINE_KINDS.includes(span.kind) && document.text.slice(span.from, span.to).includes("\n")
    ? { ...span, isClosed: span.content.to < span.to }
    : undefined;
}
