/** Divides a passage into the blocks that a block-by-block run sends, skips or leaves out. */
import { findLineStart } from "../../markdown/lines.ts";
import type { MarkdownBlock, MarkdownSpan } from "../../markdown/nodes.ts";
import { findBlocks, findSpans, type MarkdownDocument } from "../../markdown/parser.ts";
import { findSpanAt, maskSpans, mergeSpans, moveSpan, type Span } from "../../markdown/spans.ts";
import { estimateTokens } from "../../providers/tokens.ts";

/** A leaf block with its markers and the blank lines after it, or some lines of a paragraph. */
export interface BlockSegment extends Span {
  /** False for code, maths, embeds, comments, front matter and anything else without words. */
  readonly isProse: boolean;
  readonly block: MarkdownBlock;
}

/** About 250 English words. The prompt around a group then costs under a tenth of the time. */
export const MAX_GROUP_TOKENS = 450;

const PROSE_KINDS: readonly MarkdownBlock["kind"][] = ["paragraph", "heading", "table"];
/** Alone on its line, such a span is a block of its own, even inside a paragraph. */
const DISPLAY_KINDS: readonly MarkdownSpan["kind"][] = ["embed", "image", "maths", "html-comment"];
const WORDLESS_KINDS: readonly MarkdownSpan["kind"][] = [
  ...DISPLAY_KINDS,
  ...(["code", "comment", "template", "block-id", "link-definition", "url", "html", "task", "callout", "tag"] as const),
];
const SENTENCE_END = /\p{STerm}[\p{Pe}\p{Pf}"'*_\s]{0,8}$/u;

const hasWords = (text: string) => /\p{L}/u.test(text);

/** Returns the start of each segment of `block`. A paragraph above `MAX_GROUP_TOKENS` is divided between its lines. */
function findSegmentStarts(document: MarkdownDocument, block: MarkdownBlock): Omit<BlockSegment, "to">[] {
  const { text } = document;
  const from = findLineStart(text, block.from);
  if (block.isIndented || !PROSE_KINDS.includes(block.kind)) return [{ from, isProse: false, block }];
  const spans = findSpans(document, block);
  const selectSpans = (kinds?: readonly MarkdownSpan["kind"][]) =>
    mergeSpans(spans.filter(({ kind }) => kinds?.includes(kind) ?? true)).map((span) => moveSpan(span, -from));
  const masked = maskSpans(text.slice(from, block.to), selectSpans(WORDLESS_KINDS));
  const isProse = hasWords(masked);
  if (!isProse || block.kind !== "paragraph") return [{ from, isProse, block }];

  const [allSpans, displaySpans] = [selectSpans(), selectSpans(DISPLAY_KINDS)];
  const isLong = estimateTokens(masked) > MAX_GROUP_TOKENS;
  const starts: Omit<BlockSegment, "to">[] = [];
  let [offset, previousLine] = [0, ""];
  for (const line of masked.split("\n")) {
    const maskIndex = line.indexOf("\uFFFC");
    const isDisplay = maskIndex >= 0 && !hasWords(line) && findSpanAt(displaySpans, offset + maskIndex) !== undefined;
    const isInSpan = (findSpanAt(allSpans, offset + 1)?.from ?? offset) < offset;
    const isBoundary = starts.at(-1)?.isProse !== !isDisplay || (isLong && SENTENCE_END.test(previousLine));
    if (isBoundary && !isInSpan) starts.push({ from: from + offset, isProse: !isDisplay, block });
    offset += line.length + 1;
    previousLine = line;
  }
  return starts;
}

/** Returns ascending segments that cover `range` exactly, or none if it holds no block. */
export function listSegments(document: MarkdownDocument, range: Span): BlockSegment[] {
  const starts = findBlocks(document, range)
    .filter((block) => block.to > range.from)
    .flatMap((block) => findSegmentStarts(document, block))
    .filter(({ from }, index, all) => from < range.to && (all[index + 1]?.from ?? Infinity) > range.from);
  return starts.map((start, index) => {
    const span = { from: index === 0 ? range.from : start.from, to: starts[index + 1]?.from ?? range.to };
    return { ...start, ...span, isProse: start.isProse && hasWords(document.text.slice(span.from, span.to)) };
  });
}
