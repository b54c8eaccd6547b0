import { findPartitionPoint } from "../../base/binary-search.ts";
import { appendToGroup } from "../../base/collections.ts";
import { alignTokens, type IndexPair } from "../align.ts";
import type { Segment } from "./segments.ts";
import {
  computeSimilarity,
  extractTerms,
  getTermKey,
  getTermWeight,
  intersectTerms,
  sumTermWeights,
  type Terms,
} from "./terms.ts";

interface PendingSentence {
  readonly index: number;
  /** The terms that no link accounts for yet have a weight above 0. */
  readonly terms: Terms;
  readonly weight: number;
  isLinked: boolean;
}

/** Sentences this similar, and in sequence, are linked without a search. */
const MIN_SEQUENTIAL_SIMILARITY = 0.7;
/** The share of a sentence that another must account for: as its only link, and as part of a split or a merge. */
const MIN_COVERAGE = 0.3;
const MIN_ADDITIONAL_COVERAGE = 0.35;
/** More than one long word, which two sentences on one subject share by chance. */
const MIN_DISTINCTIVE_WEIGHT = 6;
/** These bound the search for each sentence, which keeps the total time linear. */
const POSTINGS_PER_TERM = 6;
const CANDIDATES_PER_SENTENCE = 6;

const measureSimilarity = (a?: PendingSentence, b?: PendingSentence) =>
  a && b ? computeSimilarity(intersectTerms(a.terms, b.terms), a.weight + b.weight) : 0;

function findIdenticalPairs(passage: readonly Segment[], result: readonly Segment[]): IndexPair[] {
  const ids = new Map<string, number>();
  const getId = ({ text }: Segment) => ids.get(text) ?? ids.set(text, ids.size).size - 1;
  const [passageIds, resultIds] = [passage.map(getId), result.map(getId)];
  // Sentences that occur on one side only are left out, because the time of `alignTokens` grows with their number.
  const findShared = (own: number[], other: Set<number>) => own.flatMap((id, index) => (other.has(id) ? [index] : []));
  const [left, right] = [findShared(passageIds, new Set(resultIds)), findShared(resultIds, new Set(passageIds))];
  return alignTokens(
    left.map((index) => passageIds[index] ?? 0),
    right.map((index) => resultIds[index] ?? 0),
  ).map(([i, j]) => [left[i] ?? 0, right[j] ?? 0]);
}

/** Returns, for each of `sources`, the `targets` that share the most rare terms with it near `getExpectedIndex(source)`. */
function findCandidates(
  sources: readonly PendingSentence[],
  targets: readonly PendingSentence[],
  getExpectedIndex: (source: PendingSentence) => number,
) {
  if (sources.length === 0) return [];
  const postings = new Map<number, PendingSentence[]>();
  for (const target of targets) {
    let previousKey = -1;
    for (const term of target.terms) {
      if (getTermWeight(term) === 0 || getTermKey(term) === previousKey) continue;
      appendToGroup(postings, (previousKey = getTermKey(term)), target);
    }
  }
  // By the index of a target. Every entry is 0 again after each source.
  const votes = new Float64Array((targets.at(-1)?.index ?? 0) + 1);
  const getVotes = (target?: PendingSentence) => (target ? (votes[target.index] ?? 0) : 0);
  return sources.flatMap((source) => {
    const expectedIndex = getExpectedIndex(source);
    const isAfterExpected = ({ index }: PendingSentence) => index >= expectedIndex;
    const votedTargets: PendingSentence[] = [];
    for (const term of source.terms) {
      const list = postings.get(getTermKey(term));
      if (!list) continue;
      const nearest = findPartitionPoint(list, isAfterExpected);
      const start = Math.max(0, Math.min(nearest - POSTINGS_PER_TERM / 2, list.length - POSTINGS_PER_TERM));
      for (const target of list.slice(start, start + POSTINGS_PER_TERM)) {
        if (getVotes(target) === 0) votedTargets.push(target);
        votes[target.index] = getVotes(target) + getTermWeight(term) / list.length;
      }
    }
    const best: PendingSentence[] = [];
    for (const target of votedTargets) {
      let rank = best.length;
      while (rank > 0 && getVotes(best[rank - 1]) < getVotes(target)) rank--;
      if (rank < CANDIDATES_PER_SENTENCE) best.splice(rank, 0, target);
      if (best.length > CANDIDATES_PER_SENTENCE) best.pop();
    }
    for (const { index } of votedTargets) votes[index] = 0;
    return best.map((target) => ({ source, target, distance: Math.abs(target.index - expectedIndex) }));
  });
}

/** Returns a function that estimates the counterpart of an index from the nearest of `pairs` before it. */
function createIndexEstimator(pairs: readonly IndexPair[], sourceCount: number, targetCount: number) {
  const anchors = [...pairs].sort((a, b) => a[0] - b[0]);
  return ({ index }: PendingSentence) => {
    const position = findPartitionPoint(anchors, ([anchor]) => anchor > index);
    const [from, to] = [anchors[position - 1] ?? [-1, -1], anchors[position] ?? [sourceCount, targetCount]];
    return from[1] + ((index - from[0]) * (to[1] - from[1])) / (to[0] - from[0]);
  };
}

function isLinkable(a: PendingSentence, b: PendingSentence, distance: number): boolean {
  const sharedWeight = intersectTerms(a.terms, b.terms);
  const weight = a.isLinked === b.isLinked ? Math.min(a.weight, b.weight) : a.isLinked ? b.weight : a.weight;
  const coverage = sharedWeight / weight;
  if (sharedWeight < MIN_DISTINCTIVE_WEIGHT && (coverage < 0.5 || (a.isLinked && b.isLinked))) return false;
  // A sentence that has moved far is recognised only by most of its words.
  if (distance > 8) return !(a.isLinked && b.isLinked) && coverage >= 0.6;
  return coverage >= (a.isLinked || b.isLinked ? MIN_ADDITIONAL_COVERAGE : MIN_COVERAGE);
}

/**
 * Links the sentences that share words, in any order. Each occurrence of a word supports one link, so a sentence may be
 * split or merged, but one sentence never accounts for two similar ones.
 */
export function linkByContent(passage: readonly Segment[], result: readonly Segment[]): IndexPair[] {
  const identicalPairs = findIdenticalPairs(passage, result);
  const pairs = [...identicalPairs];
  const getPending = (sentences: readonly Segment[], side: 0 | 1) => {
    const linkedIndices = new Set(identicalPairs.map((pair) => pair[side]));
    return sentences.flatMap(({ text }, index): PendingSentence[] => {
      if (linkedIndices.has(index)) return [];
      const terms = extractTerms(text);
      return [{ index, terms, weight: sumTermWeights(terms), isLinked: false }];
    });
  };
  const [left, right] = [getPending(passage, 0), getPending(result, 1)];
  const addLink = (a: PendingSentence, b: PendingSentence) => {
    pairs.push([a.index, b.index]);
    intersectTerms(a.terms, b.terms, true);
    a.isLinked = b.isLinked = true;
  };

  for (let i = 0, j = 0, a = left[0], b = right[0]; a && b; a = left[i], b = right[j]) {
    const similarity = measureSimilarity(a, b);
    const [withoutA, withoutB] = [measureSimilarity(left[i + 1], b), measureSimilarity(a, right[j + 1])];
    const isBest = similarity >= Math.max(withoutA, withoutB);
    // A tie is left to the search: among many similar sentences, the counterpart may be further on.
    if (similarity > Math.max(withoutA, withoutB, MIN_SEQUENTIAL_SIMILARITY)) addLink(a, b);
    if (isBest || withoutA >= withoutB) i++;
    if (isBest || withoutA < withoutB) j++;
  }

  const isOpen = ({ terms, weight }: PendingSentence) => sumTermWeights(terms) >= Math.min(3, weight);
  const isUnlinked = ({ isLinked }: PendingSentence) => !isLinked;
  const estimateResultIndex = createIndexEstimator(pairs, passage.length, result.length);
  const estimatePassageIndex = createIndexEstimator(
    pairs.map(([a, b]) => [b, a]),
    result.length,
    passage.length,
  );
  const candidates = [
    ...findCandidates(left.filter(isUnlinked), right.filter(isOpen), estimateResultIndex).map(
      ({ source, target, distance }) => ({ a: source, b: target, distance }),
    ),
    ...findCandidates(right.filter(isUnlinked), left.filter(isOpen), estimatePassageIndex).map(
      ({ source, target, distance }) => ({ a: target, b: source, distance }),
    ),
  ]
    .map(({ a, b, distance }) => ({ a, b, distance, similarity: measureSimilarity(a, b) }))
    .sort((x, y) => y.similarity - x.similarity || x.distance - y.distance);
  for (const { a, b, distance } of candidates) if (isLinkable(a, b, distance)) addLink(a, b);
  return pairs;
}
