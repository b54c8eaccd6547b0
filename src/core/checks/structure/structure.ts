import { findLetterFrame } from "../../base/letter.ts";
import { findSpanFrom, mergeSpans, type Span } from "../../markdown/spans.ts";
import type { BySide, TextSide } from "../../diff/edited-text.ts";
import type { CheckInput } from "../check-input.ts";
import type { Check } from "../check.ts";
import { findBlockDifferences } from "./blocks.ts";
import { findCellDifferences } from "./cells.ts";
import type { SegmentFinding } from "./segment-findings.ts";
import { findSentenceDifferences, MAX_ADDED_COURTESY_LENGTH } from "./sentences.ts";
import { judgeParts } from "./whole-reply.ts";

const isInside = ({ from }: Span, outer: Span | undefined) =>
  outer !== undefined && outer.from <= from && from < outer.to;

/** Removes the findings for a salutation, a sign-off and a short closing sentence, which a change of tone may add. */
function excludeLetterFrame(
  { expectedChanges, edited, range }: CheckInput,
  findings: SegmentFinding[],
): SegmentFinding[] {
  if (!expectedChanges.has("tone")) return findings;
  const { from, to } = range.result;
  const { bodyFrom, bodyTo } = findLetterFrame(edited.result.slice(from, to));
  const closingStart = bodyFrom > 0 && from + bodyTo < to ? bodyTo - MAX_ADDED_COURTESY_LENGTH : bodyTo;
  const isInFrame = (span: Span) =>
    span.to <= from + bodyFrom || (span.from >= from + closingStart && span.to > from + bodyTo);
  return findings.filter(({ side, span }) => side === "passage" || !isInFrame(span));
}

/**
 * Reports a result that is no version of the passage, and otherwise its blocks and sentences that have no counterpart.
 * Each difference is reported once, at the largest unit that it affects.
 */
export const structureCheck: Check = {
  run(input) {
    if (input.passage.text.trim() === "") return [];
    const blockFindings = [...findBlockDifferences(input), ...findCellDifferences(input)];
    const listReportedBlocks = (reportedSide: TextSide) =>
      mergeSpans(blockFindings.flatMap(({ side, span }) => (side === reportedSide ? [span] : [])));
    const reportedBlocks = { passage: listReportedBlocks("passage"), result: listReportedBlocks("result") };
    const sentenceFindings = findSentenceDifferences(input).filter(
      ({ side, span }) => !isInside(span, findSpanFrom(reportedBlocks[side], span.from + 1)),
    );
    const segmentFindings = [...blockFindings, ...sentenceFindings];
    const isInPart = ({ side, span }: SegmentFinding, part: BySide<Span>) => isInside(span, part[side]);
    const parts = judgeParts(input, (part) => segmentFindings.some((finding) => isInPart(finding, part)));
    return [
      ...parts,
      ...excludeLetterFrame(input, segmentFindings).filter((finding) => !parts.some((part) => isInPart(finding, part))),
    ].map(({ finding }) => finding);
  },
};
