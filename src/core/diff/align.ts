import { diffArrays } from "diff";
import { findPartitionPoint } from "../base/binary-search.ts";

/** An index into each of two sequences. */
export type IndexPair = readonly [a: number, b: number];

/** The maximum tokens per side for one `diffArrays` call, whose time is quadratic in the number of edits. */
const WINDOW_TOKENS = 160;
const MAX_ANCHOR_DEPTH = 3;

function alignExactly(a: readonly number[], b: readonly number[]): IndexPair[] {
  const pairs: IndexPair[] = [];
  // Most gaps between anchors are a few replaced words, which is the worst case of `diffArrays`.
  if (!a.some((token) => b.includes(token))) return pairs;
  let i = 0;
  let j = 0;
  for (const { added, removed, count } of diffArrays([...a], [...b])) {
    if (!added && !removed) for (let k = 0; k < count; k++) pairs.push([i + k, j + k]);
    if (!added) i += count;
    if (!removed) j += count;
  }
  return pairs;
}

const [ABSENT, REPEATED] = [-1, -2];

/** Sets `matchInB[i]` to `j` for each n-gram of `length` tokens whose hash occurs only at `a[i]` and `b[j]`. */
function matchUniqueNgrams(a: readonly number[], b: readonly number[], length: number, matchInB: Int32Array): void {
  // A table with linear probing, at most half full. It is several times faster than a `Map`.
  const slotBits = 33 - Math.clz32(a.length + b.length);
  const slotCount = 1 << slotBits;
  const hashes = new Int32Array(slotCount).fill(ABSENT);
  const indexNgrams = (tokens: readonly number[]) => {
    const starts = new Int32Array(slotCount).fill(ABSENT);
    for (let index = 0; index + length <= tokens.length; index++) {
      let hash = 0;
      for (let k = 0; k < length; k++) hash = (Math.imul(hash, 0x9e3779b1) + (tokens[index + k] ?? 0)) & 0x3fffffff;
      let slot = Math.imul(hash, 0x85ebca6b) >>> (32 - slotBits);
      while (hashes[slot] !== hash && hashes[slot] !== ABSENT) slot = (slot + 1) & (slotCount - 1);
      hashes[slot] = hash;
      starts[slot] = starts[slot] === ABSENT ? index : REPEATED;
    }
    return starts;
  };
  const [startsInA, startsInB] = [indexNgrams(a), indexNgrams(b)];
  for (let slot = 0; slot < slotCount; slot++) {
    const i = startsInA[slot] ?? ABSENT;
    const j = startsInB[slot] ?? ABSENT;
    if (i >= 0 && j >= 0 && a[i] === b[j]) matchInB[i] = j;
  }
}

/** Returns the longest increasing subsequence of the 1-grams and 4-grams that occur exactly once on each side. */
function findAnchors(a: readonly number[], b: readonly number[]): IndexPair[] {
  const matchInB = new Int32Array(a.length).fill(ABSENT);
  for (const length of [1, 4]) matchUniqueNgrams(a, b, length, matchInB);
  // Both hold indices of `a`: the end of the best chain of each length, and the predecessor of each in its chain.
  const chainTails: number[] = [];
  const predecessors = new Int32Array(a.length);
  for (let i = 0; i < a.length; i++) {
    const j = matchInB[i] ?? ABSENT;
    if (j === ABSENT) continue;
    const extendsLongest = j > (matchInB[chainTails.at(-1) ?? i] ?? 0);
    const chainLength = extendsLongest
      ? chainTails.length
      : findPartitionPoint(chainTails, (tail) => (matchInB[tail] ?? 0) >= j);
    predecessors[i] = chainLength > 0 ? (chainTails[chainLength - 1] ?? ABSENT) : ABSENT;
    chainTails[chainLength] = i;
  }
  const chain: IndexPair[] = [];
  for (let i = chainTails.at(-1) ?? ABSENT; i !== ABSENT; i = predecessors[i] ?? ABSENT)
    chain.push([i, matchInB[i] ?? 0]);
  return chain.reverse();
}

/** The fallback for input without anchors. Aligns a sliding window, and keeps the pairs in its first half. */
function alignInWindows(a: readonly number[], b: readonly number[]): IndexPair[] {
  const pairs: IndexPair[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const windowPairs = alignExactly(a.slice(i, i + WINDOW_TOKENS), b.slice(j, j + WINDOW_TOKENS));
    let step: IndexPair = [WINDOW_TOKENS - 1, WINDOW_TOKENS - 1];
    for (const pair of windowPairs) {
      pairs.push([i + pair[0], j + pair[1]]);
      step = pair;
      if (Math.max(...pair) >= WINDOW_TOKENS / 2) break;
    }
    const extraStep = Math.max(0, WINDOW_TOKENS / 2 - Math.max(...step));
    i += step[0] + 1 + extraStep;
    j += step[1] + 1 + extraStep;
  }
  return pairs;
}

/**
 * Pairs equal tokens of `a` and `b`, ascending on both sides. Short input gets a longest common subsequence. Long input
 * is split at anchors, at most `MAX_ANCHOR_DEPTH` times, so the time is near linear and the result is valid but may
 * have fewer pairs.
 */
export function alignTokens(a: readonly number[], b: readonly number[]): IndexPair[] {
  const pairs: IndexPair[] = [];
  const alignRange = (i: number, aEnd: number, j: number, bEnd: number, remainingDepth: number) => {
    while (i < aEnd && j < bEnd && a[i] === b[j]) pairs.push([i++, j++]);
    let suffixLength = 0;
    while (
      i < aEnd - suffixLength &&
      j < bEnd - suffixLength &&
      a[aEnd - suffixLength - 1] === b[bEnd - suffixLength - 1]
    )
      suffixLength++;
    if (i < aEnd - suffixLength && j < bEnd - suffixLength) {
      const left = a.slice(i, aEnd - suffixLength);
      const right = b.slice(j, bEnd - suffixLength);
      const fitsWindow = left.length + right.length <= 2 * WINDOW_TOKENS;
      const chain = fitsWindow || remainingDepth === 0 ? [] : findAnchors(left, right);
      if (chain.length === 0) {
        for (const [x, y] of (fitsWindow ? alignExactly : alignInWindows)(left, right)) pairs.push([i + x, j + y]);
      } else {
        let x = i;
        let y = j;
        for (const anchor of chain) {
          if (x < i + anchor[0]) alignRange(x, i + anchor[0], y, j + anchor[1], remainingDepth - 1);
          x = i + anchor[0];
          y = j + anchor[1];
          pairs.push([x++, y++]);
        }
        alignRange(x, aEnd - suffixLength, y, bEnd - suffixLength, remainingDepth - 1);
      }
    }
    for (; suffixLength > 0; suffixLength--) pairs.push([aEnd - suffixLength, bEnd - suffixLength]);
  };
  alignRange(0, a.length, 0, b.length, MAX_ANCHOR_DEPTH);
  return pairs;
}
