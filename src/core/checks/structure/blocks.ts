import type { AlignedGroup } from "../../diff/alignment/alignment.ts";
import type { Segment } from "../../diff/alignment/segments.ts";
import { extractTerms, getTermKey, getTermWeight, measureLength } from "../../diff/alignment/terms.ts";
import type { TextSide } from "../../diff/edited-text.ts";
import { findLineStart } from "../../markdown/lines.ts";
import { hasConvertedTables, type CheckInput } from "../check-input.ts";
import { getExtent } from "../counterparts.ts";
import { findCausingChanges, quoteExcerpt } from "../unmatched-tokens.ts";
import { listEdgeRemarks } from "./discussion.ts";
import { findMismatch, getProse, isQuestion, MAX_PHRASE_LENGTH } from "./resemblance.ts";
import {
  reportAddedRun,
  reportChangedGroup,
  reportLostRun,
  SEGMENT_NAMES,
  splitIntoRuns,
  type SegmentFinding,
} from "./segment-findings.ts";

/** The share of a new block's content words that must occur elsewhere for it to be on the passage's subject. */
const MIN_TOPIC_COVERAGE = 0.2;
const MIN_CONTENT_WEIGHT = 2;

/** The syntax check reports these by their content. */
const isSyntaxOnly = (input: CheckInput, side: TextSide, block: Segment) =>
  block.kind !== "rule" && getProse(input, side, [block]) === "";

/** A summary has no block for each of the passage's, so a position that happens to correspond means nothing. */
const isAligned = ({ expectedChanges }: CheckInput, group: AlignedGroup) =>
  group.isLinkedByContent || (!expectedChanges.has("shorter") && group.passage.length > 0 && group.result.length > 0);

const listUnaligned = (input: CheckInput, side: TextSide) =>
  input.alignment.blocks
    .flatMap((group) => (isAligned(input, group) ? [] : group[side]))
    .filter((block) => !isSyntaxOnly(input, side, block));

const isNextBlock = (previous: Segment, block: Segment) => block.blockIndex === previous.blockIndex + 1;

/** A table that becomes a list or prose loses its header, and prose that becomes a table gains one. */
const isHeaderRow = (blocks: readonly Segment[], { kind, blockIndex }: Segment) =>
  kind === "row" && blocks[blockIndex - 1]?.kind !== "row";

function reportLostBlocks(input: CheckInput): SegmentFinding[] {
  const { expectedChanges, blocks } = input;
  if (expectedChanges.has("shorter")) return [];
  const lost = listUnaligned(input, "passage").filter(
    (block) => !(isHeaderRow(blocks.passage, block) && hasConvertedTables(input)),
  );
  return splitIntoRuns(lost, isNextBlock).map((run) => reportLostRun(input, run, run[0]?.kind ?? "paragraph"));
}

function isOnTopic({ edited, range }: CheckInput, block: Segment): boolean {
  const otherText = `${edited.passage} ${edited.result.slice(range.result.from, block.from)} ${edited.result.slice(block.to)}`;
  const knownKeys = new Set(extractTerms(otherText).map(getTermKey));
  let [knownWeight, totalWeight] = [0, 0];
  for (const term of extractTerms(block.text)) {
    if (getTermWeight(term) < MIN_CONTENT_WEIGHT) continue;
    totalWeight += getTermWeight(term);
    if (knownKeys.has(getTermKey(term))) knownWeight += getTermWeight(term);
  }
  return knownWeight >= MIN_TOPIC_COVERAGE * totalWeight;
}

/** Whether the skill's expected changes account for a `block` of the result that has no counterpart. */
function isExpectedAddition(input: CheckInput, block: Segment): boolean {
  const { expectedChanges, blocks } = input;
  if (expectedChanges.has("structure") && (block.kind === "heading" || isHeaderRow(blocks.result, block))) return true;
  if (!expectedChanges.has("longer") && !expectedChanges.has("shorter")) return false;
  // A model's remarks stand first or last, and outside any section.
  const isAtEdge =
    blocks.result.length > 1 && (block.blockIndex === 0 || block.blockIndex === blocks.result.length - 1);
  if (!isAtEdge || block.kind !== "paragraph" || blocks.result[block.blockIndex - 1]?.kind === "heading") return true;
  return !isQuestion(block.text) && isOnTopic(input, block);
}

function reportAddedBlocks(input: CheckInput): SegmentFinding[] {
  const countsByText = new Map<string, number>();
  for (const { text } of input.blocks.result) countsByText.set(text, (countsByText.get(text) ?? 0) + 1);
  const isRepeated = ({ kind, text }: Segment) => kind !== "rule" && (countsByText.get(text) ?? 0) > 1;
  const added = [...listUnaligned(input, "result"), ...listEdgeRemarks(input)]
    .filter((block) => isRepeated(block) || !isExpectedAddition(input, block))
    .sort((a, b) => a.from - b.from);
  return splitIntoRuns(added, isNextBlock).map((run) =>
    reportAddedRun(input, run, run[0]?.kind ?? "paragraph", run.every(isRepeated)),
  );
}

/** Reports blocks that stand where others stood, but are no version of them. */
function reportReplacedBlocks(input: CheckInput, groups: readonly AlignedGroup[]): SegmentFinding[] {
  const { expectedChanges, blocks } = input;
  if (blocks.passage.length + blocks.result.length <= 2) return [];
  return groups.flatMap((group) => {
    const [first] = group.passage;
    if (!first || isSyntaxOnly(input, "passage", first)) return [];
    if (expectedChanges.has("longer") && group.result.every((block) => isExpectedAddition(input, block))) return [];
    const mismatch = findMismatch(input, group);
    // A heading is reworded freely, and the sentence check knows which sentences explain a length.
    const isAccepted =
      mismatch === null ||
      (mismatch === "unrelated" &&
        expectedChanges.size > 0 &&
        [first, ...group.result].every(({ kind }) => kind === "heading")) ||
      (group.isLinkedByContent && mismatch !== "language");
    return isAccepted ? [] : [reportChangedGroup(input, group, first.kind)];
  });
}

/** A translation is aligned by length, so a repeated block can stand in for the one that it displaced. */
function reportDisplacedBlocks(input: CheckInput, groups: readonly AlignedGroup[]): SegmentFinding[] {
  if (!input.expectedChanges.has("language")) return [];
  const originalsByResult = new Map<string, string>();
  return groups.flatMap((group) => {
    const [passage, result] = [getProse(input, "passage", group.passage), getProse(input, "result", group.result)];
    const original = originalsByResult.get(result) ?? passage;
    originalsByResult.set(result, original);
    const isDisplaced = original !== passage && measureLength(result) > MAX_PHRASE_LENGTH;
    return isDisplaced ? [reportAddedRun(input, group.result, group.result[0]?.kind ?? "paragraph", true)] : [];
  });
}

/** Reports consecutive rows whose cell count differs, and for a skill that only corrects, blocks of another kind. */
function reportReshapedBlocks(input: CheckInput, groups: readonly AlignedGroup[]): SegmentFinding[] {
  const { expectedChanges, edited } = input;
  if (expectedChanges.has("structure") || expectedChanges.has("shorter")) return [];
  const pairs = groups.flatMap(({ passage: [before], result: [after] }) =>
    before && after ? [{ before, after }] : [],
  );
  const resizedRows = pairs.filter(
    ({ before, after }) => before.cellCount && after.cellCount && before.cellCount !== after.cellCount,
  );
  const columnFindings = splitIntoRuns(resizedRows, (a, b) => isNextBlock(a.before, b.before)).map(
    (run): SegmentFinding => {
      const span = getExtent(run.map(({ before }) => before));
      const [before = 0, after = 0] = [run[0]?.before.cellCount, run[0]?.after.cellCount];
      const message = `The table has ${after} cells in place of ${before}, from the row ${quoteExcerpt(edited.passage, run[0]?.before ?? span)}.`;
      const changes = findCausingChanges(input, "passage", span);
      return {
        side: "passage",
        span,
        finding: { code: after < before ? "column-lost" : "column-added", message, changes },
      };
    },
  );
  const converted = pairs.filter(({ before, after }) => expectedChanges.size === 0 && before.kind !== after.kind);
  const kindFindings = converted.map(({ before, after }): SegmentFinding => {
    const message = `The ${SEGMENT_NAMES[before.kind]} ${quoteExcerpt(edited.passage, before)} became a ${SEGMENT_NAMES[after.kind]}.`;
    const lineRange = { from: findLineStart(edited.passage, before.from), to: before.from + 1 };
    const changes = findCausingChanges(input, "passage", lineRange);
    return { side: "passage", span: before, finding: { code: `${before.kind}-changed`, message, changes } };
  });
  return [...columnFindings, ...kindFindings];
}

/** Reports paragraphs, headings, list items and table rows that are lost, repeated, invented or replaced. */
export function findBlockDifferences(input: CheckInput): SegmentFinding[] {
  const groups = input.alignment.blocks.filter((group) => isAligned(input, group));
  return [
    ...reportLostBlocks(input),
    ...reportAddedBlocks(input),
    ...reportReplacedBlocks(input, groups),
    ...reportDisplacedBlocks(input, groups),
    ...reportReshapedBlocks(input, groups),
  ];
}
