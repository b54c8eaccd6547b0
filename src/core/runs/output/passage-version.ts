import { memoizeByObject } from "../../base/memoize.ts";
import { measureLength } from "../../diff/alignment/terms.ts";
import { setChangesAccepted, type Review } from "../review.ts";

/** A critique that quotes the passage shares its words, and gives itself away only by its length. */
const MAX_GROWTH = 2.5;
const GROWTH_SLACK = 80;

/** Keyed by `Review.getChanges`, which all choices on one proposed text share. */
const getProposalVerdict = memoizeByObject<Review["getChanges"], { isVersion?: boolean }>(() => ({}));

/** One bad part among several is only a finding. */
function judgeResult(review: Review): boolean {
  const { passage, expectedChanges, parts = [] } = review.base;
  if (passage.text.trim() === "") return true;
  const maxLength = MAX_GROWTH * measureLength(passage.text) + GROWTH_SLACK;
  if (!expectedChanges.includes("longer") && measureLength(review.getResult()) > maxLength) return false;
  const mismatches = review.getFindings().filter(({ code }) => code === "unrelated" || code === "language-changed");
  return mismatches.length < Math.max(1, parts.length);
}

/**
 * Whether the result of a rewrite can stand in place of its passage. If the whole proposed text can, so can any choice
 * of its changes, and a rejection runs no check.
 */
export function isPassageVersion(review: Review): boolean {
  const rejectedIndices = [...review.rejectedIndices];
  const verdict = getProposalVerdict(review.getChanges);
  verdict.isVersion ??= judgeResult(
    rejectedIndices.length > 0 ? setChangesAccepted(review, rejectedIndices, true) : review,
  );
  return verdict.isVersion || judgeResult(review);
}
