import { findPartitionPoint } from "../base/binary-search.ts";
import { createFailure, createSuccess, type Result } from "../base/problem.ts";
import { findLineEnd, findLineStart } from "../markdown/lines.ts";
import type { MarkdownSpan } from "../markdown/nodes.ts";
import { findBlocks, findSpans, parseInNote, type MarkdownDocument } from "../markdown/parser.ts";
import { findSpanAt, mergeSpans, type Span } from "../markdown/spans.ts";
import { createPassage, getPassageSpan, type Passage } from "./passage.ts";

/** Emphasis can cover a whole paragraph, so it is split if nothing else fits. */
const EMPHASIS_KINDS: readonly MarkdownSpan["kind"][] = ["emphasis", "strong", "strikethrough", "highlight"];

/**
 * Returns split offsets by descending priority: between blocks, between leaf blocks, between lines, between sentences,
 * and between sentences inside emphasis.
 */
function findSplitOffsets(document: MarkdownDocument, range: Span): number[][] {
  const { text } = document;
  const blocks = findBlocks(document, range);
  const spans = findSpans(document, range);
  const getLineStarts = (nodes: readonly Span[]) => nodes.map(({ from }) => findLineStart(text, from));
  const findOffsetsAfter = (ending: RegExp, unsplitSpans: readonly Span[]) => {
    const mergedSpans = mergeSpans(unsplitSpans);
    return blocks
      .filter(({ kind }) => kind === "paragraph")
      .flatMap(({ from, to }) =>
        [...text.slice(from, to).matchAll(ending)].map((end) => from + end.index + end[0].length),
      )
      .filter((offset) => (findSpanAt(mergedSpans, offset + 1)?.from ?? offset) >= offset);
  };
  const isAfterHeading = (offset: number) =>
    blocks[findPartitionPoint(blocks, ({ from }) => from >= offset) - 1]?.kind === "heading";
  const sentenceEnd = /[.!?] (?=\P{Ll})|[。！？]/gu;
  return [
    getLineStarts(blocks.map((block) => block.containers[0] ?? block)).filter((offset) => !isAfterHeading(offset)),
    getLineStarts(blocks),
    findOffsetsAfter(/\n/g, spans),
    findOffsetsAfter(sentenceEnd, spans),
    findOffsetsAfter(
      new RegExp(`\\n|${sentenceEnd.source}`, "gu"),
      spans.filter(({ kind }) => !EMPHASIS_KINDS.includes(kind)),
    ),
  ].map((offsets) => [...offsets.filter((offset) => offset > range.from && offset < range.to), range.to]);
}

/**
 * Returns the last of `offsets` after `from` that satisfies `fitsLimit`. Exponential search keeps each measured text
 * near the size of one part.
 */
function findLastFittingOffset(
  offsets: readonly number[],
  from: number,
  fitsLimit: (to: number) => boolean,
): number | undefined {
  const firstIndex = findPartitionPoint(offsets, (offset) => offset > from);
  let candidateCount = 1;
  while (firstIndex + candidateCount <= offsets.length && fitsLimit(offsets[firstIndex + candidateCount - 1] ?? from))
    candidateCount *= 2;
  const candidates = offsets.slice(firstIndex, firstIndex + candidateCount);
  return candidates[findPartitionPoint(candidates, (to) => !fitsLimit(to)) - 1];
}

/**
 * Splits `passage` into parts that satisfy `fitsLimit` and concatenate to it. Code, tables, maths and comments are
 * never split. `parsedNote` is the passage's note, for a caller that has parsed it.
 */
export function splitPassage(
  passage: Passage,
  fitsLimit: (part: Passage) => boolean,
  parsedNote?: MarkdownDocument,
): Result<Passage[]> {
  if (fitsLimit(passage)) return createSuccess([passage]);
  const note = parsedNote ?? parseInNote(passage).document;
  const range = getPassageSpan(passage);
  const offsetsByPriority = passage.blockContext === "blocks" ? findSplitOffsets(note, range) : [];
  const parts: Passage[] = [];
  let from = range.from;
  do {
    let to: number | undefined;
    for (const offsets of offsetsByPriority)
      to ??= findLastFittingOffset(offsets, from, (end) => fitsLimit(createPassage(note, from, end)));
    if (to === undefined) {
      const excerpt = note.text.slice(from, Math.min(from + 40, findLineEnd(note.text, from + 1))).trim();
      return createFailure(
        "too-long",
        `The block that starts "${excerpt}" does not fit the model together with the skill, and cannot be split. ` +
          "Select less, send fewer of the skill's files, or choose a model with a larger context.",
      );
    }
    parts.push(createPassage(note, from, to));
    from = to;
  } while (from < range.to);
  return createSuccess(parts);
}
