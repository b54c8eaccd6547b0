import { alignTokens } from "../../../diff/align.ts";
import type { ComparedWords, MeaningDifference } from "./words.ts";

/** Limits the comparisons of spelling within a sentence, which are quadratic. */
export const MAX_COMPARED_WORDS = 60;
const MAX_WORD_CHARS = 40;
const MIN_SIMILARITY = 0.6;
/** Shorter words, such as "not" and "now", are similar by chance. */
const MIN_TYPO_CHARS = 4;

const encodeLetters = (text: string) =>
  [...text.slice(0, MAX_WORD_CHARS).toLowerCase().normalize("NFD").replace(/\P{L}/gu, "")].map((char) =>
    char.charCodeAt(0),
  );

/** Whether `a` and `b` have the same first letter and most of the others. */
export function isSimilarSpelling(a: string, b: string): boolean {
  const [left, right] = [encodeLetters(a), encodeLetters(b)];
  return left[0] === right[0] && alignTokens(left, right).length > MIN_SIMILARITY * Math.max(left.length, right.length);
}

/** Whether a word that only the result has is the correction of a misspelt one, as "cannot" is of "cannto". */
export function isCorrectedTypo(
  { passage, result }: MeaningDifference,
  resultText: string,
  { exclusiveWords }: ComparedWords,
): boolean {
  if (passage || !result) return false;
  const word = resultText.slice(result.from, result.to);
  const candidates = exclusiveWords.passage.slice(0, MAX_COMPARED_WORDS);
  return candidates.some(({ text }) => text.length >= MIN_TYPO_CHARS && isSimilarSpelling(text, word));
}
