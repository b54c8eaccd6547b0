import { findPartitionPoint } from "../base/binary-search.ts";
import { parseMarkdown, type MarkdownDocument } from "./parser.ts";
import type { Span } from "./spans.ts";

export interface SectionHeading {
  readonly from: number;
  /** From 1 to 6. */
  readonly level: number;
}

export interface Section extends SectionHeading, Span {
  readonly title: string;
}

const MAX_HEADING_LEVEL = 6;
const MAX_TITLE_CHARS = 200;

/**
 * Returns the section that contains `target`. It starts at the last heading at or before `target.from`, and ends at
 * the next heading from `target.to` on whose level is not greater. Text before the first heading is a section that any
 * heading ends. `headings` must ascend. Where no heading limits the section, `bounds` does.
 */
export function findSection(headings: readonly SectionHeading[], target: Span, bounds: Span): Span {
  const nextIndex = findPartitionPoint(headings, ({ from }) => from > target.from);
  const opening = headings[nextIndex - 1];
  const level = opening?.level ?? MAX_HEADING_LEVEL;
  let closingIndex = Math.max(
    nextIndex,
    findPartitionPoint(headings, ({ from }) => from >= target.to),
  );
  while ((headings[closingIndex]?.level ?? 0) > level) closingIndex++;
  return { from: Math.min(target.from, opening?.from ?? bounds.from), to: headings[closingIndex]?.from ?? bounds.to };
}

/** Headings in lists, quotes, code and comments open no section. */
const listHeadings = ({ text, blocks }: MarkdownDocument) =>
  blocks.flatMap(({ from, level, content, containers }) => {
    if (!level || containers.length > 0) return [];
    const [title = ""] = text.slice(content.from, content.to).slice(0, MAX_TITLE_CHARS).split("\n", 1);
    return [{ title: title.trim(), level, from }];
  });

/** Returns the section of `document` that contains `target`. */
export const findDocumentSection = (document: MarkdownDocument, target: Span): Span =>
  findSection(listHeadings(document), target, { from: document.bodyStart, to: document.text.length });

/** Returns one section for each top-level heading of `text`, ascending. */
export function parseSections(text: string): Section[] {
  const document = parseMarkdown(text);
  const headings = listHeadings(document);
  const bounds = { from: document.bodyStart, to: text.length };
  return headings.map((heading) => ({
    ...heading,
    ...findSection(headings, { from: heading.from, to: heading.from }, bounds),
  }));
}
