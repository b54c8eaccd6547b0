import type { Segment } from "../../diff/alignment/segments.ts";
import { extractTerms, getTermKey, measureLength } from "../../diff/alignment/terms.ts";
import { getOppositeSide, mapOffset, type TextSide } from "../../diff/edited-text.ts";
import { splitWords } from "../../diff/words.ts";
import type { CheckInput } from "../check-input.ts";
import { getExtent } from "../counterparts.ts";
import { findMismatch, getProse, isQuestion, measureOverlap } from "./resemblance.ts";
import {
  reportAddedRun,
  reportChangedGroup,
  reportLostRun,
  splitIntoRuns,
  type SegmentFinding,
} from "./segment-findings.ts";

/** Lengths in Latin letters. A rewording may drop or add a sentence of filler or courtesy, but not more than this. */
const MAX_DROPPED_FILLER_LENGTH = 110;
export const MAX_ADDED_COURTESY_LENGTH = 60;
/** Two lost sentences in a row are filler only up to this length. */
const MAX_DROPPED_PAIR_LENGTH = 60;
/** The share of a new sentence that must occur within `NEARBY_CHARS` in the passage for it to be a rewording. */
const MIN_REWORDED_COVERAGE = 0.2;
const NEARBY_CHARS = 100;
/** An interjection or an abbreviation that was taken for a sentence. */
const MAX_FRAGMENT_LENGTH = 6;

/** Returns the runs of unaligned sentences within the blocks that have a counterpart. */
function listUnalignedRuns(input: CheckInput, side: TextSide): Segment[][] {
  const { alignment, edited } = input;
  const oppositeSide = getOppositeSide(side);
  const alignedBlocks = new Set(
    alignment.blocks.flatMap((group) =>
      group[oppositeSide].length > 0 ? group[side].map((block) => block.blockIndex) : [],
    ),
  );
  const sentences = alignment.sentences
    .flatMap((group) => (group[oppositeSide].length === 0 ? group[side] : []))
    .filter(({ blockIndex }) => alignedBlocks.has(blockIndex))
    .sort((a, b) => a.from - b.from);
  return splitIntoRuns(
    sentences,
    (a, b) => a.blockIndex === b.blockIndex && !/[^\s>]/.test(edited[side].slice(a.to, b.from)),
  );
}

/** Obsidian displays a line like a paragraph, so a whole line counts as one. */
function isWholeLine({ blocks }: CheckInput, side: TextSide, run: readonly Segment[]): boolean {
  const block = blocks[side][run[0]?.blockIndex ?? 0];
  if (!block) return false;
  const { from, to } = getExtent(run);
  const [before, after] = [block.text.slice(0, from - block.from), block.text.slice(to - block.from)];
  const lineStart = before.lastIndexOf("\n");
  return (
    (before === "" || (lineStart >= 0 && !/[^\s>]/.test(before.slice(lineStart)))) && /^[ \r]*(?:\n|$)/.test(after)
  );
}

function reportLostSentences(input: CheckInput): SegmentFinding[] {
  const { expectedChanges } = input;
  if (expectedChanges.has("shorter")) return [];
  const isReworded = expectedChanges.size > 0 && !expectedChanges.has("language");
  return listUnalignedRuns(input, "passage").flatMap((run) => {
    const length = measureLength(getProse(input, "passage", run));
    const maxLength = run.length > 1 ? MAX_DROPPED_PAIR_LENGTH : MAX_DROPPED_FILLER_LENGTH;
    const isLoss =
      !isReworded ||
      expectedChanges.has("structure") ||
      isWholeLine(input, "passage", run) ||
      run.length > 2 ||
      length > maxLength;
    return isLoss && length > MAX_FRAGMENT_LENGTH ? [reportLostRun(input, run, "sentence")] : [];
  });
}

/** Whether `run` precedes the passage's first word or follows its last, so that it rewords no part of the passage. */
function isOutsidePassage(input: CheckInput, run: readonly Segment[]): boolean {
  const { from, to } = getExtent(run);
  const { range, blocks } = input;
  const edge = to === blocks.result.at(-1)?.to ? -1 : from === blocks.result[0]?.from ? 0 : null;
  if (edge === null) return false;
  const rest = edge === 0 ? { from: to, to: range.result.to } : { from: range.result.from, to: from };
  const getEdgeKey = (prose: string) =>
    [...extractTerms(splitWords(edge === 0 ? prose.slice(0, NEARBY_CHARS) : prose.slice(-NEARBY_CHARS)).at(edge) ?? "")]
      .map(getTermKey)
      .join();
  return getEdgeKey(getProse(input, "passage", [range.passage])) === getEdgeKey(getProse(input, "result", [rest]));
}

/** Reports a last paragraph that stops within a sentence of the passage, after sentences that are complete. */
function reportTruncation(input: CheckInput): SegmentFinding[] {
  const group = input.alignment.sentences.filter(({ result }) => result.length > 0).at(-1);
  const [before, after, block] = [group?.passage.at(-1), group?.result.at(-1), input.blocks.result.at(-1)];
  if (!group || !before || !after || block?.kind !== "paragraph" || after.from === block.from) return [];
  const isTruncated =
    /\p{L}$/u.test(after.text) &&
    before.text.startsWith(after.text) &&
    measureLength(before.text.slice(after.text.length)) > MAX_FRAGMENT_LENGTH;
  return isTruncated ? [reportChangedGroup(input, group, "sentence")] : [];
}

function reportAddedSentences(input: CheckInput): SegmentFinding[] {
  const { expectedChanges, alignment, blocks } = input;
  const runs = listUnalignedRuns(input, "result");
  if (runs.length === 0) return [];
  const countsByText = new Map<string, number>();
  for (const { result } of alignment.sentences)
    for (const { text } of result) countsByText.set(text, (countsByText.get(text) ?? 0) + 1);
  const isFreeForm = expectedChanges.has("longer") || expectedChanges.has("shorter");
  const isReworded = expectedChanges.size > 0 && !expectedChanges.has("language");
  return runs.flatMap((run) => {
    const prose = getProse(input, "result", run);
    const length = measureLength(prose);
    const isRepeated = run.some(({ text }) => text.length > MAX_FRAGMENT_LENGTH && (countsByText.get(text) ?? 0) > 1);
    const isFinalQuestion = getExtent(run).to === blocks.result.at(-1)?.to && isQuestion(prose);
    // A rewording can turn a clause into a sentence that keeps only one of its words.
    const offset = mapOffset(input.edited, "result", getExtent(run).from);
    const original = input.edited.passage.slice(Math.max(0, offset - NEARBY_CHARS), offset + NEARBY_CHARS);
    const isEdgeRemark = !expectedChanges.has("tone") && /\p{L}/u.test(prose) && isOutsidePassage(input, run);
    const isNewContent =
      (isFinalQuestion || isEdgeRemark || length > MAX_ADDED_COURTESY_LENGTH) &&
      measureOverlap({ passage: original, result: prose }).coverage.result < MIN_REWORDED_COVERAGE;
    const isInvented = !isFreeForm && (!isReworded || isNewContent || isWholeLine(input, "result", run));
    return (isRepeated || isInvented) && (length > MAX_FRAGMENT_LENGTH || isEdgeRemark)
      ? [reportAddedRun(input, run, "sentence", isRepeated)]
      : [];
  });
}

/** A skill that only corrects replaces no sentence, and no skill puts one in another language unasked. */
function reportReplacedSentences(input: CheckInput): SegmentFinding[] {
  const { expectedChanges, alignment } = input;
  if (expectedChanges.has("language") || expectedChanges.has("shorter") || alignment.sentences.length === 1) return [];
  return alignment.sentences.flatMap((group) => {
    if (group.passage.length === 0 || group.result.length === 0) return [];
    if (expectedChanges.size > 0 && group.isLinkedByContent) return [];
    const mismatch = findMismatch(input, group);
    return mismatch === "language" || (mismatch && expectedChanges.size === 0)
      ? [reportChangedGroup(input, group, "sentence")]
      : [];
  });
}

/** Reports sentences that are lost, repeated, invented or replaced within blocks that correspond. */
export const findSentenceDifferences = (input: CheckInput): SegmentFinding[] => [
  ...reportLostSentences(input),
  ...reportTruncation(input),
  ...reportAddedSentences(input),
  ...reportReplacedSentences(input),
];
