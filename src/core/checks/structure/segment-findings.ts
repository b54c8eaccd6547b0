/** Words the findings about blocks and sentences, for the checks that find them. */
import { formatCount } from "../../base/format.ts";
import type { Segment } from "../../diff/alignment/segments.ts";
import { measureLength } from "../../diff/alignment/terms.ts";
import type { Change } from "../../diff/changes.ts";
import type { BySide, TextSide } from "../../diff/edited-text.ts";
import { findLineStart } from "../../markdown/lines.ts";
import type { Span } from "../../markdown/spans.ts";
import type { CheckInput } from "../check-input.ts";
import type { Finding } from "../check.ts";
import { getExtent } from "../counterparts.ts";
import { findCausingChanges, quoteExcerpt, reportChangedSpan } from "../unmatched-tokens.ts";

export interface SegmentFinding {
  readonly side: TextSide;
  readonly span: Span;
  readonly finding: Finding;
}

export type SegmentKind = Segment["kind"] | "sentence";

export const SEGMENT_NAMES: Readonly<Record<SegmentKind, string>> = {
  paragraph: "paragraph",
  heading: "heading",
  item: "list item",
  row: "table row",
  code: "code block",
  maths: "formula",
  rule: "horizontal rule",
  "front-matter": "front matter",
  sentence: "sentence",
};

/** Splits `items` wherever `isContinued(previous, item)` is false. */
export function splitIntoRuns<T>(items: readonly T[], isContinued: (previous: T, item: T) => boolean): T[][] {
  const runs: T[][] = [];
  items.forEach((item, index) => {
    if (index > 0 && isContinued(items[index - 1] as T, item)) runs.at(-1)?.push(item);
    else runs.push([item]);
  });
  return runs;
}

function describeRun(text: string, run: readonly Segment[], kind: SegmentKind): string {
  const excerpt = quoteExcerpt(text, getExtent(run));
  if (run.length === 1) return `The ${SEGMENT_NAMES[kind]} ${excerpt}`;
  const name = kind === "sentence" || run.every((segment) => segment.kind === kind) ? SEGMENT_NAMES[kind] : "block";
  return `The ${formatCount(run.length, name)} from ${excerpt}`;
}

export function reportLostRun(input: CheckInput, run: readonly Segment[], kind: SegmentKind): SegmentFinding {
  const span = getExtent(run);
  const message = `${describeRun(input.edited.passage, run, kind)} ${run.length === 1 ? "is" : "are"} gone.`;
  const changes = findCausingChanges(input, "passage", span);
  return { side: "passage", span, finding: { code: `${kind}-lost`, message, changes } };
}

/** Deletes consecutive blocks of the result with the separator before them, or after them if they come first. */
function createBlockDeletion({ edited, blocks }: CheckInput, run: readonly Segment[]): Change | undefined {
  const previous = blocks.result[(run[0]?.blockIndex ?? 0) - 1];
  const next = blocks.result[(run.at(-1)?.blockIndex ?? 0) + 1];
  const { from, to } = getExtent(run);
  // A table has a delimiter row between its blocks, and a gap in the middle can hold a comment.
  if (previous && !next && run[0]?.kind !== "row") return { from: previous.to, to, insert: "" };
  if (previous || !next || run.at(-1)?.kind === "row") return undefined;
  return { from: findLineStart(edited.result, from), to: findLineStart(edited.result, next.from), insert: "" };
}

/** The least difference in summed log ratios of length that decides between two alignments of a translation. */
const MIN_ALIGNMENT_MARGIN = 0.4;

/** Whether the blocks at the other end of a translation could be the added ones, as well as `run`. */
function isAmbiguousAddition({ expectedChanges, blocks }: CheckInput, run: readonly Segment[]): boolean {
  const isFirst = run[0] === blocks.result[0];
  if (!expectedChanges.has("language") || blocks.result.length !== blocks.passage.length + run.length) return false;
  // An introduction ends with a colon, and an offer with a question mark.
  const mark = isFirst ? /[:：]$/ : /[?？؟]$/;
  if (mark.test(run.at(-1)?.text ?? "") && !mark.test(blocks.passage.at(isFirst ? 0 : -1)?.text ?? "")) return false;
  const measureMisfit = (shift: number) =>
    blocks.passage.reduce((sum, { text }, index) => {
      const ratio = (measureLength(blocks.result[index + shift]?.text ?? "") + 1) / (measureLength(text) + 1);
      return sum + Math.abs(Math.log(ratio));
    }, 0);
  const [ownShift, otherShift] = isFirst ? [run.length, 0] : [0, run.length];
  return measureMisfit(otherShift) - measureMisfit(ownShift) < MIN_ALIGNMENT_MARGIN;
}

export function reportAddedRun(
  input: CheckInput,
  run: readonly Segment[],
  kind: SegmentKind,
  isRepeated: boolean,
): SegmentFinding {
  const span = getExtent(run);
  const [singular, plural] = isRepeated
    ? ["is repeated", "are repeated"]
    : ["was not in the passage", "were not in the passage"];
  const message = `${describeRun(input.edited.result, run, kind)} ${run.length === 1 ? singular : plural}.`;
  const changes = findCausingChanges(input, "result", span);
  const deletion = kind === "sentence" ? undefined : createBlockDeletion(input, run);
  const fix = deletion && !isAmbiguousAddition(input, run) ? deletion : undefined;
  return { side: "result", span, finding: { code: `${kind}-added`, message, changes, fix } };
}

export function reportChangedGroup(
  input: CheckInput,
  group: BySide<readonly Segment[]>,
  kind: SegmentKind,
): SegmentFinding {
  const spans = { passage: getExtent(group.passage), result: getExtent(group.result) };
  return { side: "passage", span: spans.passage, finding: reportChangedSpan(input, spans, kind, SEGMENT_NAMES[kind]) };
}
