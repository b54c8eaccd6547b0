/** Recognises text about the passage, such as a critique or a note on the edit, which shares many of its words. */
import type { AlignedGroup } from "../../diff/alignment/alignment.ts";
import type { Segment } from "../../diff/alignment/segments.ts";
import { extractTerms, getTermKey, getTermWeight, measureLength } from "../../diff/alignment/terms.ts";
import type { BySide } from "../../diff/edited-text.ts";
import { splitWords } from "../../diff/words.ts";
import type { Span } from "../../markdown/spans.ts";
import type { CheckInput } from "../check-input.ts";
import { getProse, isMostlyUnchanged, measureOverlap } from "./resemblance.ts";

/** A result with more of the passage's words than this is a version of it. */
const MAX_DISCUSSION_COVERAGE = 0.5;
const MIN_DISCUSSED_SENTENCES = 3;
const MIN_SKIPPED_SHARE = 0.35;
/** A rewording can grow this much with few of the old words, but then it keeps their order. */
const MIN_DIGRESSION_GROWTH = 1.6;
const MAX_DIGRESSION_COVERAGE = 0.3;
const SAMPLE_CHARS = 2000;

const QUOTATION = /["“„«「] ?([^"“”„«»「」\n]{6,200})["”“»」]/g;

/** A noun phrase that refers to a text or its errors. Shared words cannot tell such a verdict from a rewording. */
const TEXT_REFERENCE =
  /\b(?:(?:the|this|your) (?:\w+ ){0,2}(?:sentence|text|passage|paragraph|wording)|no (?:\w+ )?(?:errors|mistakes|typos))\b/i;
const TEXT_NOUN = /sentence|text|passage|paragraph|word|error|mistake|typo/i;
const MAX_VERDICT_CHARS = 160;

/** Whether a short result refers to a text, although the passage does not. */
const isVerdict = ({ passage, result }: BySide<string>) =>
  result.length <= MAX_VERDICT_CHARS && TEXT_REFERENCE.test(result) && !TEXT_NOUN.test(passage);

const keepsContent = ({ expectedChanges }: CheckInput) =>
  !expectedChanges.has("language") && !expectedChanges.has("shorter") && !expectedChanges.has("longer");

const listTerms = (text: string) => splitWords(text.slice(0, SAMPLE_CHARS)).flatMap((word) => [...extractTerms(word)]);

/** Whether the result puts words in quotation marks that the passage has without them. */
const quotesPassage = ({ passage, result }: BySide<string>) =>
  [...result.slice(0, SAMPLE_CHARS).matchAll(QUOTATION)].some(([, words = ""]) => {
    const index = passage.indexOf(words.replace(/[\s.,!?]+$/, ""));
    return index >= 0 && !/["“„«「'‘]/.test(passage.slice(Math.max(0, index - 2), index));
  });

function isReordered({ passage, result }: BySide<string>): boolean {
  const listKeys = (text: string) => [
    ...new Set(
      listTerms(text)
        .filter((term) => getTermWeight(term) > 1)
        .map(getTermKey),
    ),
  ];
  const passageKeys = listKeys(passage);
  const positions = listKeys(result)
    .map((key) => passageKeys.indexOf(key))
    .filter((position) => position >= 0);
  return positions.some((position, index) => position < (positions[index - 1] ?? 0));
}

/**
 * Whether the result of `part` is mostly new words, and quotes the passage, passes over many of its sentences, or
 * grows while it takes up their subjects in another order. `groups` are the aligned sentences of `part`.
 */
export function isDiscussion(input: CheckInput, part: BySide<Span>, groups: readonly AlignedGroup[]): boolean {
  if (!keepsContent(input) || isMostlyUnchanged(input, { passage: [part.passage], result: [part.result] }))
    return false;
  const prose = {
    passage: getProse(input, "passage", [part.passage]),
    result: getProse(input, "result", [part.result]),
  };
  if (isVerdict(prose)) return true;
  const { coverage } = measureOverlap(prose);
  if (coverage.result >= MAX_DISCUSSION_COVERAGE) return false;
  if (quotesPassage(prose)) return true;
  const sentenceCount = groups.flatMap(({ passage }) => passage).length;
  const hasGrown = measureLength(prose.result) > MIN_DIGRESSION_GROWTH * measureLength(prose.passage);
  if (sentenceCount > 1 && hasGrown && coverage.result < MAX_DIGRESSION_COVERAGE && isReordered(prose)) return true;
  const skipped = groups.filter((group) => !group.isLinkedByContent).flatMap(({ passage }) => passage);
  return (
    sentenceCount >= MIN_DISCUSSED_SENTENCES &&
    getProse(input, "passage", skipped).length >= MIN_SKIPPED_SHARE * prose.passage.length &&
    !groups.every(({ passage, result }) => passage.length === 1 && result.length === 1)
  );
}

/**
 * Returns the first or last paragraph of the result if it is aligned only as a piece of a sentence that is complete
 * without it. A remark that names the removed words looks like that.
 */
export function listEdgeRemarks(input: CheckInput): Segment[] {
  const { blocks, alignment } = input;
  if (!keepsContent(input) || blocks.result.length < 2) return [];
  return ([0, -1] as const).flatMap((edge) => {
    const block = blocks.result.at(edge);
    if (block?.kind !== "paragraph") return [];
    const isInBlock = ({ blockIndex }: Segment) => blockIndex === block.blockIndex;
    const groups = alignment.sentences.filter((group) => group.isLinkedByContent && group.result.some(isInBlock));
    const isRedundant = ({ passage, result }: AlignedGroup) => {
      const edgeKey = getTermKey(listTerms(passage.at(edge)?.text ?? "").at(edge) ?? 0);
      const hasEdgeWord = ({ text }: Segment) => listTerms(text).map(getTermKey).includes(edgeKey);
      const others = result.filter((sentence) => !isInBlock(sentence));
      return passage.length === 1 && others.some(hasEdgeWord) && !result.filter(isInBlock).some(hasEdgeWord);
    };
    return groups.length > 0 && groups.every(isRedundant) ? [block] : [];
  });
}
