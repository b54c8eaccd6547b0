/** Pairs the quotation marks of any language. */
import { appendToGroup } from "../../../base/collections.ts";
import type { Span } from "../../../markdown/spans.ts";
import { WORD_CHAR } from "./passage-search.ts";

/** Languages disagree on which mark of a family opens, as in “a”, „a“, ”a”, «a» and »a«, so its position decides. */
const SINGLE_MARKS = "'‘’‚‛";
const GUILLEMETS = ["«»", "‹›"];
const MARK_FAMILIES = ['"“”„‟＂״', SINGLE_MARKS, ...GUILLEMETS, "「」｢｣", "『』", "《》", "〈〉", "〝〞〟"];
const ANY_MARK = new RegExp(`[${MARK_FAMILIES.join("")}]`, "g");
/** How many marks after an opening mark may close it. Quoted dialogue has marks of its own. */
const MAX_CLOSING_CANDIDATES = 12;

interface QuotationMark {
  readonly offset: number;
  readonly family: string;
  readonly canOpen: boolean;
  readonly canClose: boolean;
  /** It may be an inch sign, a part of an abbreviation, or the apostrophe of a year. */
  readonly isAmbiguous: boolean;
}

export const hasQuotationMark = (text: string): boolean => text.search(ANY_MARK) >= 0;

function classifyMark(text: string, offset: number): QuotationMark {
  const [previous, mark, next] = [text.charAt(offset - 1), text.charAt(offset), text.charAt(offset + 1)];
  const family = MARK_FAMILIES.find((marks) => marks.includes(mark)) ?? "";
  const allowsSpace = GUILLEMETS.includes(family) || /[\p{Ps}\p{Pe}]/u.test(mark);
  const followsWord = WORD_CHAR.test(previous);
  const isSingle = family === SINGLE_MARKS;
  return {
    offset,
    family,
    isAmbiguous: followsWord || (isSingle && /\d/.test(next)),
    canOpen: !/\p{Pe}/u.test(mark) && (allowsSpace || next.trim() !== "") && !(isSingle && followsWord),
    canClose: !/\p{Ps}/u.test(mark) && (allowsSpace || previous.trim() !== "") && !(isSingle && WORD_CHAR.test(next)),
  };
}

/**
 * Returns the ascending, disjoint ranges of `text` that are between quotation marks. Where several marks could close a
 * range, it takes the longest range for which `isInPassage` holds, or else the shortest.
 */
export function findQuotedRanges(text: string, isInPassage: (quotedText: string) => boolean): Span[] {
  const marks = Array.from(text.matchAll(ANY_MARK), ({ index }) => classifyMark(text, index));
  const closingOffsets = new Map<string, number[]>();
  const candidateStarts = marks.map(({ family, offset, canClose }) => {
    if (canClose) appendToGroup(closingOffsets, family, offset);
    return closingOffsets.get(family)?.length ?? 0;
  });
  const ranges: Span[] = [];
  marks.forEach(({ offset, family, canOpen, isAmbiguous }, index) => {
    if (!canOpen || offset <= (ranges.at(-1)?.to ?? -1)) return;
    const [from, start] = [offset + 1, candidateStarts[index] ?? 0];
    const candidates = (closingOffsets.get(family) ?? []).slice(start, start + MAX_CLOSING_CANDIDATES);
    const ends = candidates.filter((to) => to > from);
    const to = [...ends].reverse().find((end) => isInPassage(text.slice(from, end))) ?? (isAmbiguous ? null : ends[0]);
    if (to) ranges.push({ from, to });
  });
  return ranges;
}
