import { findLineStart, getLineNumber } from "./lines.ts";
import type { MarkdownBlock, MarkdownSpan } from "./nodes.ts";
import { findComments, findSpans, parseMarkdown, type MarkdownDocument } from "./parser.ts";
import { findSection, type SectionHeading } from "./sections.ts";
import { removeSpans, type Span } from "./spans.ts";
import { findUnpairedMarks } from "./unpaired-marks.ts";

interface EmbedHeading extends SectionHeading, Span {
  /** The normalized heading text. */
  readonly key: string;
}

/** The body of a note, with its embeds and the headings and blocks that an embed can reference. */
export interface EmbedOutline {
  /** The text without `%%` comments, which Obsidian does not render. */
  readonly body: string;
  readonly hadComments: boolean;
  /** Each unpaired `%%`: its offset in `body`, and its 1-based line in the text with comments. */
  readonly unpairedMarks: readonly { readonly offset: number; readonly line: number }[];
  /** The embeds that Obsidian renders: not those in code, in a comment or after a backslash. */
  readonly embeds: readonly (Span & { readonly link: string })[];
  readonly headings: readonly EmbedHeading[];
  readonly blocks: ReadonlyMap<string, Span>;
}

export const BLOCK_ID = /(^|\s)\^([a-z0-9-]+)[ \t]*$/im;

/** A subpath matches a heading regardless of punctuation and letter case. */
const normalizeHeading = (text: string) =>
  text
    .replace(/[!-/:-@[-^`{-~\s]+/g, " ")
    .trim()
    .toLowerCase();

/** An embed, or the image that Obsidian writes for a note when wikilinks are disabled. */
const isNoteEmbed = (text: string, { kind, content, to }: MarkdownSpan) =>
  kind === "embed" || (kind === "image" && /^\]\([^:#]+\.md(?:#.*|>)?\)$/.test(text.slice(content.to, to)));

/** Returns what the block id `id`, which ends `block`, identifies. `previous` is the block before `block`. */
function findIdentifiedSpan({ text }: MarkdownDocument, id: Span, block: MarkdownBlock, previous?: MarkdownBlock) {
  const depth = block.containers.length;
  if (id.from > block.from) return block.containers.at(-1) ?? block;
  // A block id on its own line identifies the preceding list, quote or table.
  const sibling = previous?.containers[depth] ?? previous;
  return sibling && { from: depth > 0 ? sibling.from : findLineStart(text, sibling.from), to: sibling.to };
}

function locateUnpairedMarks(text: string, comments: readonly Span[]): EmbedOutline["unpairedMarks"] {
  let [commentIndex, removedLength, line, previousMark] = [0, 0, 1, 0];
  return findUnpairedMarks(text, { isBody: true }).map((mark) => {
    for (let comment; (comment = comments[commentIndex]) && comment.to <= mark; commentIndex++)
      removedLength += comment.to - comment.from;
    line += getLineNumber(text.slice(previousMark), mark - previousMark) - 1;
    previousMark = mark;
    return { offset: mark - removedLength, line };
  });
}

/** `text` is the body of a note. */
export function parseEmbedOutline(text: string): EmbedOutline {
  const comments = findComments(text, { isBody: true });
  const body = removeSpans(text, comments);
  const document = parseMarkdown(body, { isBody: true });
  const embeds: EmbedOutline["embeds"][number][] = [];
  const headings: EmbedHeading[] = [];
  const blocks = new Map<string, Span>();
  for (const [index, block] of document.blocks.entries()) {
    if (block.isIndented) continue;
    const { from, to, level } = block;
    if (level) headings.push({ from, to, level, key: normalizeHeading(body.slice(from, to)) });
    for (const span of findSpans(document, block)) {
      if (isNoteEmbed(body, span) && span.from >= (embeds.at(-1)?.to ?? 0))
        embeds.push({ from: span.from, to: span.to, link: body.slice(span.from + 1, span.to) });
      if (span.kind !== "block-id" || level || body.slice(span.to, to).trim() !== "") continue;
      const target = findIdentifiedSpan(document, span, block, document.blocks[index - 1]);
      if (target)
        blocks.set(body.slice(span.content.from, span.to).toLowerCase(), { from: target.from, to: target.to });
    }
  }
  return {
    body,
    hadComments: body !== text,
    unpairedMarks: locateUnpairedMarks(text, comments),
    embeds,
    headings,
    blocks,
  };
}

/** Returns the span that `subpath` (`Heading#Subheading` or `^id`) references, or null if it does not exist. */
export function resolveSubpath({ body, headings, blocks }: EmbedOutline, subpath: string): Span | null {
  if (subpath.startsWith("^")) return blocks.get(subpath.slice(1).toLowerCase()) ?? null;
  let section: Span = { from: 0, to: body.length };
  let level = 0;
  for (const key of subpath.split("#").filter(Boolean).map(normalizeHeading)) {
    const { from, to } = section;
    const start = headings.find(
      (heading) => heading.key === key && heading.level > level && heading.from >= from && heading.to <= to,
    );
    if (!start) return null;
    level = start.level;
    section = findSection(headings, start, section);
  }
  return section;
}
