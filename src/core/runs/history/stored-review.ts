/** A `ReviewState` without indices, which a release with another diff would assign to other changes. */
import * as z from "zod/mini";
import { applyChanges, type Change } from "../../diff/changes.ts";
import { createReview, deriveReview, type ReviewBase, type ReviewState } from "../review.ts";

/** The start and the end of a change in the passage, then in the proposed text. */
const changeRangeSchema = z.tuple([z.number(), z.number(), z.number(), z.number()]);

export const storedReviewSchema = z.looseObject({
  proposedText: z.string(),
  isEdited: z.boolean(),
  /** Absent if no change is rejected. */
  rejected: z.optional(z.object({ ranges: z.array(changeRangeSchema), resultText: z.string() })),
});

export type StoredReview = z.infer<typeof storedReviewSchema>;

function listChangeRanges(changes: readonly Change[]): z.infer<typeof changeRangeSchema>[] {
  let shift = 0;
  return changes.map(({ from, to, insert }) => {
    const start = from + shift;
    shift += insert.length - (to - from);
    return [from, to, start, start + insert.length];
  });
}

export function encodeReview(base: ReviewBase, state: ReviewState): StoredReview {
  const { rejectedIndices, ...fields } = state;
  if (rejectedIndices.length === 0) return fields;
  const review = deriveReview(base, state);
  const ranges = listChangeRanges(review.getChanges()).filter((_, index) => review.rejectedIndices.has(index));
  return { ...fields, rejected: { ranges, resultText: review.getResult() } };
}

/**
 * Rejects the changes that lie within a rejected range. The review's result is always the stored one: if the current
 * diff cannot express it, the rejected changes are left out of the proposed text.
 */
export function decodeReview(base: ReviewBase, { rejected, ...fields }: StoredReview): ReviewState {
  if (!rejected) return { ...fields, rejectedIndices: [] };
  const review = createReview(base, fields.proposedText);
  const rejectedIndices = new Set<number>();
  let rangeIndex = 0;
  listChangeRanges(review.getChanges()).forEach(([from, to, start, end], index) => {
    let range = rejected.ranges[rangeIndex];
    while (range && (range[1] < to || range[3] < end)) range = rejected.ranges[++rangeIndex];
    if (range && range[0] <= from && range[2] <= start) rejectedIndices.add(index);
  });
  const acceptedChanges = review.getChanges().filter((_, index) => !rejectedIndices.has(index));
  return applyChanges(review.passage.text, acceptedChanges) === rejected.resultText
    ? { ...fields, rejectedIndices: [...rejectedIndices] }
    : { ...fields, proposedText: rejected.resultText, rejectedIndices: [] };
}
