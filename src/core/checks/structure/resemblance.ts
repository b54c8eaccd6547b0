/** Decides whether one text can be a version of another, given what the skill is expected to change. */
import { detectLanguage, isKnownNonEnglish } from "../../base/language.ts";
import {
  computeSimilarity,
  extractTerms,
  intersectTerms,
  measureLength,
  sumTermWeights,
} from "../../diff/alignment/terms.ts";
import { findNearbyChanges, type BySide, type TextSide } from "../../diff/edited-text.ts";
import { countWords, measureWordOverlap } from "../../diff/words.ts";
import type { Span } from "../../markdown/spans.ts";
import type { CheckInput } from "../check-input.ts";
import { scanNumericTokens } from "../numbers/numeric-tokens.ts";
import { createTokenMatcher } from "../numbers/quantities.ts";

/** Why a text is no version of the original. */
export type Mismatch = "language" | "unrelated" | "longer" | "shorter";

/** Up to about three words can all change in an ordinary correction. */
export const MAX_PHRASE_LENGTH = 24;
const MAX_SENTENCE_CHARS = 160;
/** Texts that share this many whole words are in one language, so the slow detection is skipped. */
const MIN_SAME_LANGUAGE_OVERLAP = 0.4;
const MAX_COPY_EDIT_SHARE = 0.3;
const LANGUAGE_SAMPLE_CHARS = 2000;
/** The share of words that a rewording keeps. It rises with length, as do the words that any two texts share. */
const MIN_OVERLAP = { shortText: 0.16, longText: 0.3 };
/** A result that keeps less than this of a long sentence must consist mostly of its words. */
const MIN_PASSAGE_COVERAGE = 0.12;
const MIN_EXCERPT_COVERAGE = 0.6;
const LONG_TEXT_WEIGHT = 150;
const LONG_SENTENCE_WEIGHT = 35;
/** A correction keeps this share of the words, or, where most are misspelt, of the letter pairs. */
const MIN_CORRECTED_SIMILARITY = 0.5;
const MIN_CORRECTED_SPELLING_SIMILARITY = 0.6;
/** A summary's evidence is at least two long words of the original. */
const MIN_SUMMARY_SHARED_WEIGHT = 9;

/** Returns the text of `spans` without links, code and other syntax. */
export const getProse = ({ syntax }: CheckInput, side: TextSide, spans: readonly Span[]): string =>
  spans.map(({ from, to }) => syntax[side].prose.slice(from, to).replaceAll("\uFFFC", "").trim()).join("\n");

export const isQuestion = (text: string): boolean => /[?？؟]\P{L}{0,4}$/u.test(text.slice(-8));

/** `coverage` is the share of each side's weight that the other side has too. */
export function measureOverlap(texts: BySide<string>) {
  const [a, b] = [extractTerms(texts.passage), extractTerms(texts.result)];
  const weight = { passage: sumTermWeights(a), result: sumTermWeights(b) };
  const sharedWeight = intersectTerms(a, b);
  return {
    weight,
    sharedWeight,
    coverage: { passage: sharedWeight / (weight.passage || 1), result: sharedWeight / (weight.result || 1) },
    similarity: computeSimilarity(sharedWeight, weight.passage + weight.result),
  };
}

type Overlap = ReturnType<typeof measureOverlap>;

/** Only a few words are compared by spelling, since long texts share most letter pairs. A pair may be transposed. */
function measureSpellingSimilarity({ passage, result }: BySide<string>): number {
  if (passage.length > MAX_SENTENCE_CHARS) return 0;
  const listLetterPairs = (text: string) =>
    Array.from(text, (_, index) => [...text.slice(index, index + 2).toLowerCase()].sort().join(""))
      .filter((pair) => /^\p{L}{2}$/u.test(pair))
      .join(" ");
  return measureOverlap({ passage: listLetterPairs(passage), result: listLetterPairs(result) }).similarity;
}

function isOtherLanguage(prose: BySide<string>): boolean {
  const [passage, result] = [
    prose.passage.slice(0, LANGUAGE_SAMPLE_CHARS),
    prose.result.slice(0, LANGUAGE_SAMPLE_CHARS),
  ];
  // Stems would not do: related languages share most of them.
  const { ratio } = measureWordOverlap(result, passage);
  if (ratio >= MIN_SAME_LANGUAGE_OVERLAP) return false;
  const [before, after] = [detectLanguage(passage), detectLanguage(result)];
  if (before && after) return before !== after;
  const isEnglishKnown = before === "en" || after === "en";
  return (
    (isEnglishKnown || ratio < MIN_SAME_LANGUAGE_OVERLAP / 2) &&
    isKnownNonEnglish(passage) !== isKnownNonEnglish(result)
  );
}

function sharesEnoughWords(prose: BySide<string>, overlap: Overlap, expected: CheckInput["expectedChanges"]): boolean {
  const { weight, sharedWeight, coverage, similarity } = overlap;
  if (expected.size === 0)
    return (
      similarity >= MIN_CORRECTED_SIMILARITY || measureSpellingSimilarity(prose) >= MIN_CORRECTED_SPELLING_SIMILARITY
    );
  if (expected.has("shorter") && sharedWeight < Math.min(MIN_SUMMARY_SHARED_WEIGHT, weight.passage / 10)) return false;
  const longTextShare = Math.min(1, Math.min(weight.passage, weight.result) / LONG_TEXT_WEIGHT);
  const minOverlap = MIN_OVERLAP.shortText + longTextShare * (MIN_OVERLAP.longText - MIN_OVERLAP.shortText);
  const minResultCoverage =
    coverage.passage < MIN_PASSAGE_COVERAGE && !expected.has("shorter") && weight.passage > LONG_SENTENCE_WEIGHT
      ? MIN_EXCERPT_COVERAGE
      : minOverlap;
  return (
    (sharedWeight > 1 && (coverage.passage >= minOverlap || coverage.result >= minResultCoverage)) ||
    measureSpellingSimilarity(prose) >= MIN_CORRECTED_SPELLING_SIMILARITY
  );
}

/** A number is a shared word of two sentences however it is spelled. "A", "one" and "no" are too common to count. */
function sharesQuantity({ passage, result }: BySide<string>): boolean {
  if (Math.max(passage.length, result.length) > MAX_SENTENCE_CHARS) return false;
  const tokens = scanNumericTokens(passage).filter(
    ({ values, unit }) => values[0] !== "0" && values[0] !== "1" && unit !== "month-name",
  );
  return tokens.length > 0 && tokens.some(createTokenMatcher(scanNumericTokens(result)));
}

/** A word or a short phrase has too few words to share. A whole sentence in its place is a reply to it. */
function isPhraseEdit(prose: BySide<string>, expected: CheckInput["expectedChanges"]): boolean {
  if (Math.max(measureLength(prose.passage), measureLength(prose.result)) > MAX_PHRASE_LENGTH) return false;
  if (measureOverlap(prose).sharedWeight > 0) return true;
  const isSentence = (text: string) => /[.!?。！？]$/.test(text);
  const resultWordCount = countWords(prose.result);
  if (resultWordCount > 3 || (resultWordCount > 1 && isSentence(prose.result) && !isSentence(prose.passage)))
    return false;
  return expected.size > 0 || countWords(prose.passage) <= 1;
}

function findLengthMismatch(length: BySide<number>, expected: CheckInput["expectedChanges"]): Mismatch | null {
  const [maxGrowth, maxShrinkage, slack] =
    expected.size === 0 ? [1.4, 1.4, 25] : expected.has("language") ? [1.9, 1.9, 25] : [2, 4, 80];
  if (!expected.has("longer") && length.result > length.passage * maxGrowth + slack) return "longer";
  return !expected.has("shorter") && length.passage > length.result * maxShrinkage + slack ? "shorter" : null;
}

/** Asks the diff, which is already there, so that a long copy-edit needs no comparison of words. */
export const isMostlyUnchanged = ({ edited }: CheckInput, spans: BySide<readonly Span[]>) =>
  (["passage", "result"] as const).every((side) => {
    let [length, changedLength] = [0, 0];
    for (const span of spans[side]) {
      length += span.to - span.from;
      for (const { [side]: change } of findNearbyChanges(edited, side, span))
        changedLength += Math.min(change.to, span.to) - Math.max(change.from, span.from);
    }
    return changedLength < MAX_COPY_EDIT_SHARE * length;
  });

/** Returns null if the result's `spans` can be a version of the passage's. */
export function findMismatch(input: CheckInput, spans: BySide<readonly Span[]>): Mismatch | null {
  const { edited, expectedChanges } = input;
  if (isMostlyUnchanged(input, spans)) return null;
  const getSource = (side: TextSide) => spans[side].map(({ from, to }) => edited[side].slice(from, to)).join("\n");
  const source = { passage: getSource("passage"), result: getSource("result") };
  if (source.passage === source.result) return null;
  const prose = { passage: getProse(input, "passage", spans.passage), result: getProse(input, "result", spans.result) };
  const length = { passage: measureLength(prose.passage), result: measureLength(prose.result) };
  if (isPhraseEdit(prose, expectedChanges)) return null;
  if (expectedChanges.has("language")) {
    // Without shared words, only a question in place of a statement gives away a reply that is no translation.
    if (isQuestion(prose.result) && !/[?？؟;]|か。/.test(prose.passage)) return "unrelated";
  } else {
    const overlap = measureOverlap(prose);
    if (isOtherLanguage(prose)) return "language";
    const isRelated =
      sharesEnoughWords(prose, overlap, expectedChanges) ||
      sharesEnoughWords(source, measureOverlap(source), expectedChanges);
    if (overlap.weight.passage > 0 && !isRelated && !(expectedChanges.size > 0 && sharesQuantity(prose)))
      return "unrelated";
  }
  return findLengthMismatch(length, expectedChanges);
}
