/** Rules out most edits by their changed words alone, before their sentences are split into words. */
import { memoizeByObject } from "../../../base/memoize.ts";
import type { AppliedChange } from "../../../diff/edited-text.ts";
import type { CheckInput } from "../../check-input.ts";
import type { SentencePair } from "../sentence-pairs.ts";
import { MIN_CLAIM_WORDS } from "./claims.ts";
import { isCapitalized } from "./names.ts";
import { isNegationWord } from "./negation.ts";
import { isScaleWord } from "./scales.ts";
import { listWords, mapSides } from "./words.ts";

/** The predicate is false if a pair's changes have no word that a rule looks for, and too few words for a claim. */
export function createPairFilter({ syntax }: CheckInput): (pair: SentencePair) => boolean {
  // One long change can span many pairs, so scanning it for each would take quadratic time.
  const mayChangeMeaning = memoizeByObject((change: AppliedChange) => {
    const { passage, result } = mapSides((side) => listWords(syntax[side].prose, [change[side]]));
    // The diff may join a dropped clause and the replacement of one word into one change.
    if (
      Math.abs(passage.length - result.length) >= MIN_CLAIM_WORDS - 1 &&
      Math.max(passage.length, result.length) >= MIN_CLAIM_WORDS
    )
      return true;
    return [...passage, ...result].some((word) => isCapitalized(word) || isNegationWord(word) || isScaleWord(word));
  });
  return ({ changes }) => changes.some(mayChangeMeaning);
}
