import { findPartitionPoint } from "../../base/binary-search.ts";
import type { AlignedGroup } from "../../diff/alignment/alignment.ts";
import { mapOffset, type BySide } from "../../diff/edited-text.ts";
import type { Span } from "../../markdown/spans.ts";
import type { CheckInput } from "../check-input.ts";
import type { Finding } from "../check.ts";
import { findCausingChanges, quoteExcerpt } from "../unmatched-tokens.ts";
import { isDiscussion } from "./discussion.ts";
import { findMismatch, getProse, MAX_PHRASE_LENGTH } from "./resemblance.ts";

const MAX_SAMPLED_BLOCKS = 20;

/** A finding about the whole of one part. It makes findings about that part's blocks redundant. */
export interface PartFinding extends BySide<Span> {
  readonly finding: Finding;
}

/** Returns the range of each part on both sides. A change that crosses a boundary belongs to the earlier part. */
function listParts({ edited, range, partSpans }: CheckInput): BySide<Span>[] {
  function mapBoundary(offset: number): number {
    if (offset === range.passage.to) return range.result.to;
    const { appliedChanges } = edited;
    const change = appliedChanges[findPartitionPoint(appliedChanges, ({ passage }) => passage.to >= offset)];
    return change && change.passage.from < offset ? change.result.to : mapOffset(edited, "passage", offset - 1) + 1;
  }
  return partSpans.map((passage) => ({
    passage,
    result: {
      from: passage.from === range.passage.from ? range.result.from : mapBoundary(passage.from),
      to: mapBoundary(passage.to),
    },
  }));
}

const listGroupsInPart = (groups: readonly AlignedGroup[], { passage: { from, to } }: BySide<Span>) => {
  const findIndex = (offset: number) =>
    findPartitionPoint(groups, ({ passage }) => (passage[0]?.from ?? Infinity) >= offset);
  return groups.slice(findIndex(from), findIndex(to));
};

/** Whether some block of `part` has a proper version in the result. A phrase proves nothing, unless it is all there is. */
function hasMatchingBlock(input: CheckInput, part: BySide<Span>): boolean {
  if (input.expectedChanges.has("shorter")) {
    const blocks = input.blocks.result.filter(({ from }) => from >= part.result.from && from < part.result.to);
    const isSummary = (block: Span) => findMismatch(input, { passage: [part.passage], result: [block] }) === null;
    return blocks.slice(0, MAX_SAMPLED_BLOCKS).some(isSummary);
  }
  const groups = listGroupsInPart(input.alignment.blocks, part);
  return groups
    .slice(0, MAX_SAMPLED_BLOCKS)
    .some(
      (group) =>
        group.result.length > 0 &&
        (groups.length === 1 || getProse(input, "passage", group.passage).length > MAX_PHRASE_LENGTH) &&
        findMismatch(input, group) === null,
    );
}

/**
 * Reports each part whose result is in another language or is no version of it. Where `hasBlockFinding(part)` is true
 * and the rest of the part is in order, that finding explains the difference better, and the part is not reported.
 */
export function judgeParts(input: CheckInput, hasBlockFinding: (part: BySide<Span>) => boolean): PartFinding[] {
  const parts = listParts(input);
  return parts.flatMap((part, index) => {
    const mismatch =
      findMismatch(input, { passage: [part.passage], result: [part.result] }) ??
      (isDiscussion(input, part, listGroupsInPart(input.alignment.sentences, part)) ? "unrelated" : null);
    if (!mismatch) return [];
    const isEmpty = input.edited.result.slice(part.result.from, part.result.to).trim() === "";
    const isLengthMismatch = mismatch === "longer" || mismatch === "shorter" || isEmpty;
    if (hasBlockFinding(part) && (isLengthMismatch || hasMatchingBlock(input, part))) return [];
    const subject = parts.length > 1 ? `The result of part ${index + 1} of ${parts.length}` : "The result";
    const [code, predicate] = {
      language: ["language-changed", "is in another language than the passage"],
      unrelated: ["unrelated", "does not look like a version of the passage"],
      longer: ["text-added", "is much longer than the passage"],
      shorter: ["text-lost", "is much shorter than the passage"],
    }[mismatch] as [string, string];
    const message = `${subject} ${predicate}: ${quoteExcerpt(input.edited.result, part.result)}.`;
    return [{ ...part, finding: { code, message, changes: findCausingChanges(input, "passage", part.passage) } }];
  });
}
