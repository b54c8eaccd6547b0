import type { IndexPair } from "../align.ts";
import { splitSentences, type Segment } from "./segments.ts";
import { computeSimilarity, extractTerms, intersectTerms, measureLength, sumTermWeights } from "./terms.ts";

/** How many segments of each side one step of the alignment takes. */
const STEPS: readonly IndexPair[] = [
  [1, 1],
  [1, 0],
  [0, 1],
  [2, 1],
  [1, 2],
  [3, 1],
  [1, 3],
];
/** Two skips cost as much as a pair whose lengths differ by a factor of about three. */
const SKIP_COST = 1.2;
const MERGE_COST = 0.6;
const KIND_MISMATCH_COST = 1.5;
/** Added to both lengths, since the ratio of two short texts means little. */
const LENGTH_SMOOTHING = 12;
/** The search stays within this many segments of the diagonal, which keeps its time linear. */
const BAND_RADIUS = 12;

function describeSegment(segment: Segment) {
  const terms = extractTerms(segment.text);
  const sentenceCount = splitSentences(segment).length;
  return {
    kind: segment.kind,
    terms,
    weight: sumTermWeights(terms),
    length: measureLength(segment.text),
    sentenceCount,
  };
}

type SegmentProfile = ReturnType<typeof describeSegment>;

function computePairCost(left: readonly SegmentProfile[], right: readonly SegmentProfile[], isBlockLevel: boolean) {
  const sum = (profiles: readonly SegmentProfile[], key: "weight" | "length" | "sentenceCount") =>
    profiles.reduce((total, profile) => total + profile[key], 0);
  const mergeCount = left.length + right.length - 2;
  const isSameKind = [...left, ...right].every(({ kind }) => kind === left[0]?.kind);
  const hasSameSentenceCount = sum(left, "sentenceCount") === sum(right, "sentenceCount");
  // By length alone, a merge of blocks looks like the loss of one. Its evidence is that every sentence is still there.
  if (mergeCount > 0 && isBlockLevel && !(isSameKind && left[0]?.kind === "paragraph" && hasSameSentenceCount))
    return Infinity;
  let sharedWeight = 0;
  for (const a of left) for (const b of right) sharedWeight += intersectTerms(a.terms, b.terms);
  const similarity = Math.min(1, computeSimilarity(sharedWeight, sum(left, "weight") + sum(right, "weight")));
  const lengthRatio = (sum(left, "length") + LENGTH_SMOOTHING) / (sum(right, "length") + LENGTH_SMOOTHING);
  return (
    2 * Math.abs(Math.log(lengthRatio)) -
    2 * similarity +
    mergeCount * MERGE_COST +
    (isSameKind ? 0 : KIND_MISMATCH_COST) +
    (isBlockLevel && !hasSameSentenceCount ? 0.2 : 0)
  );
}

/**
 * Pairs segments in order by their lengths, kinds and whatever terms they share, after Gale and Church (1993). It needs
 * no common words, so it aligns a translation or a complete rewording.
 */
export function linkByLength(
  passage: readonly Segment[],
  result: readonly Segment[],
  isBlockLevel: boolean,
): IndexPair[] {
  if (passage.length === 0 || result.length === 0) return [];
  const [left, right] = [passage.map(describeSegment), result.map(describeSegment)];
  const slope = right.length / left.length;
  interface Cell {
    readonly cost: number;
    readonly end: IndexPair;
    readonly previous?: Cell;
  }
  const rows: Map<number, Cell>[] = [];
  for (let i = 0; i <= left.length; i++) {
    const row = new Map<number, Cell>(i === 0 ? [[0, { cost: 0, end: [0, 0] }]] : []);
    rows.push(row);
    const lastColumn = Math.min(right.length, Math.ceil((i + 1) * slope) + BAND_RADIUS);
    for (let j = Math.max(0, Math.floor(i * slope) - BAND_RADIUS); j <= lastColumn; j++) {
      for (const [leftCount, rightCount] of STEPS) {
        const previous = rows[i - leftCount]?.get(j - rightCount);
        if (!previous) continue;
        const cost =
          previous.cost +
          (leftCount === 0 || rightCount === 0
            ? SKIP_COST
            : computePairCost(left.slice(i - leftCount, i), right.slice(j - rightCount, j), isBlockLevel));
        if (cost < (row.get(j)?.cost ?? Infinity)) row.set(j, { cost, end: [i, j], previous });
      }
    }
  }
  const pairs: IndexPair[] = [];
  for (let cell = rows.at(-1)?.get(right.length); cell?.previous; cell = cell.previous) {
    for (let i = cell.previous.end[0]; i < cell.end[0]; i++)
      for (let j = cell.previous.end[1]; j < cell.end[1]; j++) pairs.push([i, j]);
  }
  return pairs;
}
