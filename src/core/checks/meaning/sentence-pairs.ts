/** The unit that the meaning check compares: a changed sentence and its counterpart. */
import type { Segment } from "../../diff/alignment/segments.ts";
import {
  findNearbyChanges,
  type AppliedChange,
  type BySide,
  type EditedText,
  type TextSide,
} from "../../diff/edited-text.ts";
import type { Span } from "../../markdown/spans.ts";
import type { CheckInput } from "../check-input.ts";

/** A split or a merge has several sentences on one side. Each side ascends, and is not empty. */
export interface SentencePair extends BySide<readonly Segment[]> {
  /** The accepted changes in these sentences. Ascending, and never empty. */
  readonly changes: readonly AppliedChange[];
}

export const SIDES = ["passage", "result"] as const;
const PROSE_KINDS = new Set<Segment["kind"]>(["paragraph", "heading", "item", "row"]);

/** The ascending changes that overlap or adjoin one of `spans`. */
export function listTouchingChanges(edited: EditedText, spans: BySide<readonly Span[]>): AppliedChange[] {
  const changes = new Set<AppliedChange>();
  for (const side of SIDES)
    for (const span of spans[side]) for (const change of findNearbyChanges(edited, side, span)) changes.add(change);
  return [...changes].sort((a, b) => a.index - b.index);
}

/** The sides that may have content of their own, because the skill is meant to drop or to add some. */
export const listFreeSides = ({ expectedChanges }: CheckInput): TextSide[] =>
  SIDES.filter((side) => expectedChanges.has(side === "passage" ? "shorter" : "longer"));

/**
 * Returns the aligned sentences that differ. A sentence without a counterpart joins the pair beside it in its block,
 * since it is either a clause that moved or a claim that came or went, unless the skill may drop or add it.
 */
export function listSentencePairs(input: CheckInput): SentencePair[] {
  const { alignment, edited, expectedChanges } = input;
  const joinedSides: readonly TextSide[] =
    listFreeSides(input).length > 0 ? [] : expectedChanges.has("tone") ? ["passage"] : SIDES;
  const pairs = alignment.sentences.map(() => ({ passage: [] as Segment[], result: [] as Segment[] }));
  for (const side of SIDES) {
    const sentences = alignment.sentences
      .flatMap((group, index) => {
        const pair = group.passage.length > 0 && group.result.length > 0 ? pairs[index] : undefined;
        return group[side].map((segment) => ({ segment, pair }));
      })
      .filter(({ segment }) => PROSE_KINDS.has(segment.kind))
      .sort((a, b) => a.segment.from - b.segment.from);
    for (const order of joinedSides.includes(side) ? [sentences, [...sentences].reverse()] : []) {
      order.forEach((sentence, index) => {
        const neighbor = order[index - 1];
        if (neighbor?.segment.blockIndex === sentence.segment.blockIndex) sentence.pair ??= neighbor.pair;
      });
    }
    for (const { segment, pair } of sentences) pair?.[side].push(segment);
  }
  const joinText = (segments: readonly Segment[]) => segments.map(({ text }) => text).join(" ");
  return pairs.flatMap((pair) => {
    if (pair.passage.length === 0 || pair.result.length === 0 || joinText(pair.passage) === joinText(pair.result))
      return [];
    const changes = listTouchingChanges(edited, pair);
    return changes.length > 0 ? { ...pair, changes } : [];
  });
}

/** Equal in any two results of one passage exactly if they have the same version of the pair's sentences. */
export const getPairKey = ({ range }: CheckInput, { passage, result }: SentencePair): string =>
  [...passage.map(({ from }) => from - range.passage.from), ...result.map(({ text }) => text)].join(" ");
