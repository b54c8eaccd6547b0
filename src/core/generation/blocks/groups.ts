/** Decides which blocks are sent together. */
import type { Span } from "../../markdown/spans.ts";
import { estimateTokens } from "../../providers/tokens.ts";
import type { RunRequest } from "../request.ts";
import { MAX_GROUP_TOKENS, type BlockSegment } from "./segments.ts";

/** About 400 English words. A passage up to this size is one request. */
const MAX_SHORT_PASSAGE_TOKENS = 700;
/** The limit of the first group, which decides how soon there is something to review. */
const MIN_GROUP_TOKENS = 170;

/** Whether a skill that works block by block divides the passage of `request`. */
export const isDivisible = ({
  passage,
  outputKind,
  followUps,
  gaps,
}: Pick<RunRequest, "passage" | "outputKind" | "followUps" | "gaps">): boolean =>
  outputKind === "rewrite" &&
  !gaps &&
  !followUps.at(-1)?.isAnswer &&
  passage.blockContext === "blocks" &&
  estimateTokens(passage.text) > MAX_SHORT_PASSAGE_TOKENS;

interface SizedSpan extends Span {
  readonly tokenCount: number;
}

const joinSpans = (first: SizedSpan, second: SizedSpan): SizedSpan => ({
  from: first.from,
  to: second.to,
  tokenCount: first.tokenCount + second.tokenCount,
});

/** Keeps a heading with the block below it, and a list or a quote whole while it fits one group. */
function joinRelatedSegments(text: string, segments: readonly BlockSegment[]): SizedSpan[] {
  const spans: SizedSpan[] = [];
  segments.forEach(({ from, to, block }, index) => {
    const span = { from, to, tokenCount: estimateTokens(text.slice(from, to)) };
    const [last, previousBlock] = [spans.at(-1), segments[index - 1]?.block];
    const sharesContainer = block.containers.length > 0 && block.containers[0] === previousBlock?.containers[0];
    const isRelated =
      last?.to === from &&
      (previousBlock?.kind === "heading" || (sharesContainer && last.tokenCount + span.tokenCount <= MAX_GROUP_TOKENS));
    if (isRelated) spans[spans.length - 1] = joinSpans(last, span);
    else spans.push(span);
  });
  return spans;
}

/** Rotates the ascending `spans` so that they start with the one at or after `focusOffset`. */
export function rotateSpans<T extends Span>(spans: readonly T[], focusOffset: number): T[] {
  const index = spans.findIndex(({ to }) => to > focusOffset);
  return index <= 0 ? [...spans] : [...spans.slice(index), ...spans.slice(0, index)];
}

/**
 * Joins adjacent `segments` into groups, ascending. The group at `focusOffset` is small. With a `concurrency` above 1
 * the last groups to be sent shrink, so that all streams end at about the same time.
 */
export function groupSegments(
  text: string,
  segments: readonly BlockSegment[],
  focusOffset: number,
  concurrency: number,
): Span[] {
  const spans = rotateSpans(joinRelatedSegments(text, segments), focusOffset);
  let remainingTokens = spans.reduce((sum, { tokenCount }) => sum + tokenCount, 0);
  let maxTokens = 0;
  const groups: SizedSpan[] = [];
  for (const span of spans) {
    const last = groups.at(-1);
    if (last?.to === span.from && last.tokenCount + span.tokenCount <= maxTokens) {
      groups[groups.length - 1] = joinSpans(last, span);
    } else {
      const streamShare = Math.min(MAX_GROUP_TOKENS, remainingTokens / concurrency);
      maxTokens = Math.max(MIN_GROUP_TOKENS, last ? streamShare : 0);
      groups.push(span);
    }
    remainingTokens -= span.tokenCount;
  }
  return groups.sort((a, b) => a.from - b.from);
}
