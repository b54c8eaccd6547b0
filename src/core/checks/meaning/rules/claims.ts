/** Finds a clause or a sentence that was dropped or added with nothing in its place, and that is more than filler. */
import { getOppositeSide, type TextSide } from "../../../diff/edited-text.ts";
import { getExtent } from "../../counterparts.ts";
import { SIDES } from "../sentence-pairs.ts";
import { CLAUSE_OPENERS, DISCOURSE_WORDS, FILLER_WORDS } from "./english.ts";
import {
  isContentWord,
  mapSides,
  parseTable,
  type ComparedWords,
  type MeaningDifference,
  type ProseWord,
} from "./words.ts";

const MIN_CLAUSE_WORDS = 2;
const MIN_SENTENCE_WORDS = 3;
/** All words of the shortest claim, with a clause's opener. */
export const MIN_CLAIM_WORDS = Math.min(MIN_CLAUSE_WORDS + 1, MIN_SENTENCE_WORDS);
const fillerWords = parseTable(FILLER_WORDS);
const clauseOpeners = parseTable(CLAUSE_OPENERS);
const discourseWords = parseTable(DISCOURSE_WORDS);

const LABELS = {
  passage: { code: "claim-lost", summary: "A statement is gone" },
  result: { code: "claim-added", summary: "A statement was not in the passage" },
};

/** The content words that `run` needs to be a claim. Infinite for a mere phrase, and for a remark about the text. */
function getMinClaimWords(run: readonly ProseWord[], words: readonly ProseWord[]): number {
  const [first, second] = run;
  if (!first || !second || run.some(({ text }) => discourseWords.has(text))) return Infinity;
  if (clauseOpeners.has(first.text)) return first.text === "and" ? MIN_SENTENCE_WORDS : MIN_CLAUSE_WORDS;
  // The diff may match the first word of a dropped sentence with that of the next.
  const startsSentence = (index: number) => words[index]?.startsSentence ?? true;
  const isSentence = [0, 1].some(
    (shift) => startsSentence(first.index - shift) && startsSentence(first.index + run.length - shift),
  );
  return isSentence ? MIN_SENTENCE_WORDS : Infinity;
}

export function findClaimDifferences(
  { words, edits, exclusiveWords }: ComparedWords,
  freeSides: readonly TextSide[],
): MeaningDifference[] {
  const claimWords = mapSides(
    (side) => new Set(exclusiveWords[side].filter((word) => isContentWord(word) && !fillerWords.has(word.text))),
  );
  return SIDES.flatMap((side) => {
    const otherSide = getOppositeSide(side);
    if (freeSides.includes(side) || claimWords[otherSide].size > 0) return [];
    return edits
      .filter((edit) => edit[otherSide].length === 0)
      .map((edit) => edit[side])
      .filter((run) => run.filter((word) => claimWords[side].has(word)).length >= getMinClaimWords(run, words[side]))
      .map((run) => ({ ...LABELS[side], [side]: getExtent(run) }));
  });
}
