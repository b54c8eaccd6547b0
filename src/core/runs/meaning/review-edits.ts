import { createCheckInput } from "../../checks/check-input.ts";
import { listSentenceEdits, type SentenceEdit } from "../../checks/meaning/sentence-edits.ts";
import { findPrivateSpans } from "../../generation/comments/hide.ts";
import { mergeSpans, moveSpan, type Span } from "../../markdown/spans.ts";
import { mapGaps } from "../../passage/gaps.ts";
import { isPassageVersion } from "../output/passage-version.ts";
import type { Review } from "../review.ts";

/** The edits of `review` to ask a model about, without comments and without the `gaps` between selections. */
export function listReviewEdits(review: Review, gaps: readonly Span[] = []): SentenceEdit[] {
  const { passage, rejectedIndices, base } = review;
  const result = review.getResult();
  if (result === passage.text || !isPassageVersion(review)) return [];
  const input = createCheckInput({
    passage,
    changes: review.getChanges(),
    rejectedIndices,
    expectedChanges: base.expectedChanges,
  });
  const listPrivateSpans = (text: string, textGaps: readonly Span[]) => {
    const comments = findPrivateSpans({ ...passage, text }).map((span) => moveSpan(span, -passage.noteBefore.length));
    const clipped = [...comments, ...textGaps].map(({ from, to }) => ({
      from: Math.max(0, from),
      to: Math.min(text.length, to),
    }));
    return mergeSpans(clipped.filter(({ from, to }) => from < to)).map((span) =>
      moveSpan(span, input.range.passage.from),
    );
  };
  return listSentenceEdits(input, {
    passage: listPrivateSpans(passage.text, gaps),
    result: listPrivateSpans(result, gaps.length > 0 ? mapGaps(passage.text, gaps, result) : []),
  });
}
