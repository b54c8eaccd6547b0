/** Selects the changed sentences that a model is asked about, and the text that it is sent. */
import { type BySide, type TextSide } from "../../diff/edited-text.ts";
import { splitWords } from "../../diff/words.ts";
import { maskSpans, type Span } from "../../markdown/spans.ts";
import type { CheckInput } from "../check-input.ts";
import { measureOverlap } from "../structure/resemblance.ts";
import { getPairKey, listFreeSides, listSentencePairs } from "./sentence-pairs.ts";

export interface SentenceEdit extends BySide<string> {
  /** Identifies the edit in `CheckRequest.changedMeaningKeys`. */
  readonly key: string;
}

/** The unchanged words that are sent on each side of an edit. A local model's time is proportional to the text. */
const CONTEXT_WORDS = 10;
/** In a skill that adds or drops content, a sentence that shares less than this with its source is no rewording. */
const MIN_REWORDED_COVERAGE = 0.8;

function trimContext(words: BySide<readonly string[]>): BySide<string> {
  const { passage, result } = words;
  const maxCount = Math.min(passage.length, result.length);
  let [prefixCount, suffixCount] = [0, 0];
  while (prefixCount < maxCount && passage[prefixCount] === result[prefixCount]) prefixCount++;
  while (prefixCount + suffixCount < maxCount && passage.at(-1 - suffixCount) === result.at(-1 - suffixCount))
    suffixCount++;
  const [start, endCount] = [Math.max(0, prefixCount - CONTEXT_WORDS), Math.max(0, suffixCount - CONTEXT_WORDS)];
  const trim = (side: readonly string[]) =>
    `${start > 0 ? "…" : ""}${side.slice(start, side.length - endCount).join(" ")}${endCount > 0 ? "…" : ""}`;
  return { passage: trim(passage), result: trim(result) };
}

const getWordKey = (text: string) => splitWords(text.toLowerCase()).join("");

/**
 * Leaves out a translation, and edits of case, spacing and punctuation alone. `privateSpans` are ascending, disjoint
 * ranges of the texts of `input.edited` that must not be sent.
 */
export function listSentenceEdits(input: CheckInput, privateSpans: BySide<readonly Span[]>): SentenceEdit[] {
  const { expectedChanges, edited } = input;
  if (expectedChanges.has("language")) return [];
  const isFreeForm = listFreeSides(input).length > 0;
  const visible = {
    passage: maskSpans(edited.passage, privateSpans.passage),
    result: maskSpans(edited.result, privateSpans.result),
  };
  return listSentencePairs(input).flatMap((pair) => {
    const getWords = (side: TextSide) =>
      pair[side].flatMap(({ from, to }) => visible[side].slice(from, to).match(/[^\s\uFFFC]+/g) ?? []);
    const texts = trimContext({ passage: getWords("passage"), result: getWords("result") });
    if (getWordKey(texts.passage) === getWordKey(texts.result)) return [];
    const { coverage } = measureOverlap(texts);
    if (isFreeForm && Math.min(coverage.passage, coverage.result) < MIN_REWORDED_COVERAGE) return [];
    return { ...texts, key: getPairKey(input, pair) };
  });
}
