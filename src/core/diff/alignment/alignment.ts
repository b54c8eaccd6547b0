/** Finds which blocks and sentences of a result correspond to which of the passage. */
import { parseMarkdown } from "../../markdown/parser.ts";
import type { IndexPair } from "../align.ts";
import type { BySide } from "../edited-text.ts";
import { linkByContent } from "./link-by-content.ts";
import { linkByLength } from "./link-by-length.ts";
import { splitBlocks, splitSentences, type Segment } from "./segments.ts";

/**
 * Segments that correspond, ascending on each side. Several on one side are a split or a merge. If one side is empty,
 * the other has one segment, which is unaligned.
 */
export interface AlignedGroup extends BySide<readonly Segment[]> {
  /** Whether shared words link the sides. If false, they only have the same position and a similar length. */
  readonly isLinkedByContent: boolean;
}

/** Every segment is in exactly one group. Groups ascend in the passage, followed by those that only the result has. */
export interface Alignment {
  readonly blocks: readonly AlignedGroup[];
  readonly sentences: readonly AlignedGroup[];
}

export interface AlignmentOptions {
  /** The texts are expected to share no words. */
  readonly isTranslation?: boolean;
}

type SegmentsBySide = BySide<readonly Segment[]>;

/** Returns the connected components of the graph whose edges are `contentPairs` and `positionPairs`. */
function groupSegments(
  { passage, result }: SegmentsBySide,
  contentPairs: readonly IndexPair[],
  positionPairs: readonly IndexPair[],
): AlignedGroup[] {
  const parents = Int32Array.from({ length: passage.length + result.length }, (_, node) => node);
  const findRoot = (start: number) => {
    let node = start;
    while (parents[node] !== node) node = parents[node] = parents[parents[node] ?? 0] ?? 0;
    return node;
  };
  for (const [a, b] of [...contentPairs, ...positionPairs]) parents[findRoot(passage.length + b)] = findRoot(a);
  const contentRoots = new Set(contentPairs.map(([a]) => findRoot(a)));
  const groups = new Map<number, { passage: Segment[]; result: Segment[]; isLinkedByContent: boolean }>();
  [...passage, ...result].forEach((segment, node) => {
    const root = findRoot(node);
    const group = groups.get(root) ?? { passage: [], result: [], isLinkedByContent: contentRoots.has(root) };
    groups.set(root, group);
    group[node < passage.length ? "passage" : "result"].push(segment);
  });
  return [...groups.values()];
}

/** Pairs each run of segments that `pairs` leaves out with the run at the same position on the other side. */
function linkGaps(
  { passage, result }: SegmentsBySide,
  pairs: readonly IndexPair[],
  isBlockLevel: boolean,
): IndexPair[] {
  const [firstLinks, lastLinks] = [new Map([[passage.length, result.length]]), new Map([[-1, -1]])];
  for (const [a, b] of pairs) {
    firstLinks.set(a, Math.min(b, firstLinks.get(a) ?? b));
    lastLinks.set(a, Math.max(b, lastLinks.get(a) ?? b));
  }
  const takenIndices = new Set([-1, result.length, ...pairs.map(([, b]) => b)]);
  const takeRun = (start: number, step: number) => {
    const run: number[] = [];
    for (let index = start; !takenIndices.has(index); index += step) run.push(index);
    for (const index of run) takenIndices.add(index);
    return run;
  };
  const gapPairs: IndexPair[] = [];
  for (let from = 0, to = 0; from < passage.length; from = ++to) {
    while (!firstLinks.has(to)) to++;
    if (from === to) continue;
    const following = takeRun((lastLinks.get(from - 1) ?? -1) + 1, 1);
    const run = following.length > 0 ? following : takeRun((firstLinks.get(to) ?? 0) - 1, -1).reverse();
    const start = run[0] ?? 0;
    for (const [a, b] of linkByLength(passage.slice(from, to), result.slice(start, start + run.length), isBlockLevel))
      gapPairs.push([from + a, start + b]);
  }
  return gapPairs;
}

/** Aligns by shared words first, in any order, and what remains by position and length. The time is near linear. */
export function alignSegments(blocks: SegmentsBySide, { isTranslation = false }: AlignmentOptions = {}): Alignment {
  const sentences = { passage: blocks.passage.flatMap(splitSentences), result: blocks.result.flatMap(splitSentences) };
  const sentencePairs = isTranslation ? [] : linkByContent(sentences.passage, sentences.result);
  const blockPairs = sentencePairs.map(([a, b]): IndexPair => [
    sentences.passage[a]?.blockIndex ?? 0,
    sentences.result[b]?.blockIndex ?? 0,
  ]);
  const blockGroups = groupSegments(blocks, blockPairs, linkGaps(blocks, blockPairs, true));

  // Sentences are paired by position only within blocks that correspond.
  const groupIndices = { passage: new Map<number, number>(), result: new Map<number, number>() };
  blockGroups.forEach((group, groupIndex) => {
    for (const side of ["passage", "result"] as const)
      for (const { blockIndex } of group[side]) groupIndices[side].set(blockIndex, groupIndex);
  });
  const members = blockGroups.map(() => ({
    passage: [] as Segment[],
    result: [] as Segment[],
    pairs: [] as IndexPair[],
  }));
  const getMembers = (side: "passage" | "result", sentence?: Segment) =>
    members[groupIndices[side].get(sentence?.blockIndex ?? 0) ?? 0];
  const addMembers = (side: "passage" | "result") =>
    sentences[side].map((sentence) => (getMembers(side, sentence)?.[side].push(sentence) ?? 0) - 1);
  const [passagePositions, resultPositions] = [addMembers("passage"), addMembers("result")];
  for (const [a, b] of sentencePairs)
    getMembers("passage", sentences.passage[a])?.pairs.push([passagePositions[a] ?? 0, resultPositions[b] ?? 0]);
  const sentenceGroups = members
    .flatMap((member) => groupSegments(member, member.pairs, linkGaps(member, member.pairs, false)))
    .sort((a, b) => (a.passage[0]?.from ?? Number.MAX_VALUE) - (b.passage[0]?.from ?? Number.MAX_VALUE));
  return { blocks: blockGroups, sentences: sentenceGroups };
}

export const alignSentences = (passage: string, result: string, options?: AlignmentOptions): Alignment["sentences"] =>
  alignSegments({ passage: splitBlocks(parseMarkdown(passage)), result: splitBlocks(parseMarkdown(result)) }, options)
    .sentences;
