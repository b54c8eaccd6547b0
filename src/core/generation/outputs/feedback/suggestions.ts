import { isAnchored, type Quotation } from "./quotations.ts";

/** The text between two items of an enumeration: quotation marks, a comma and a conjunction. */
const ENUMERATION_GAP =
  /^[^\p{L}\p{N}\p{Sm}\p{Pd}:.\n]*(?:(?:and|or|und|oder|et|ou|[yoeи]|или|和|と)[^\p{L}\p{N}\n]*)?$/u;

/**
 * Marks the quotations of one point that propose new wording: those that the passage lacks, after one that it has. One
 * that is enumerated with a quotation of the passage is a misquotation instead.
 */
export function markSuggestions(replyText: string, quotations: readonly Quotation[]): Quotation[] {
  let hasAnchor = false;
  let previous: Quotation | undefined;
  return quotations.map((quotation) => {
    const isEnumerated =
      previous && !previous.isSuggestion && ENUMERATION_GAP.test(replyText.slice(previous.to, quotation.from));
    const isSuggestion = hasAnchor && !isAnchored(quotation) && !isEnumerated;
    hasAnchor ||= isAnchored(quotation);
    return (previous = isSuggestion ? { ...quotation, isSuggestion } : quotation);
  });
}
