/** Finds a word that is negated on one side only. A negation that is reworded with its word leaves nothing to find. */
import { appendToGroup } from "../../../base/collections.ts";
import { getOppositeSide, type TextSide } from "../../../diff/edited-text.ts";
import type { Span } from "../../../markdown/spans.ts";
import { getExtent } from "../../counterparts.ts";
import { SIDES } from "../sentence-pairs.ts";
import {
  FALSE_PREFIXES,
  IMPLICIT_NEGATORS,
  NEGATING_PHRASES,
  NEGATIVE_PREFIXES,
  NEGATOR_IDIOMS,
  NEGATORS,
} from "./english.ts";
import { OTHER_NEGATORS } from "./other-languages.ts";
import {
  createPhraseFinder,
  getStem,
  isContentWord,
  mapSides,
  parsePhraseWords,
  parseTable,
  type ComparedWords,
  type MeaningDifference,
  type ProseWord,
} from "./words.ts";

/** The most words between a negator and the content word that it negates. */
const MAX_SCOPE_WORDS = 4;
const MIN_BASE_CHARS = 3;

const findPhrases = createPhraseFinder(`${NEGATORS} ${NEGATING_PHRASES} ${NEGATOR_IDIOMS}`);
const NEGATIVE_AFFIX = new RegExp(`^(?:${NEGATIVE_PREFIXES.join("|")})|less$`);
const phraseWords = parsePhraseWords(`${NEGATORS} ${NEGATING_PHRASES} ${OTHER_NEGATORS}`);
const idioms = parseTable(NEGATOR_IDIOMS);
const implicitStems = new Set([...parseTable(IMPLICIT_NEGATORS)].map(getStem));
const falsePrefixes = [...parseTable(FALSE_PREFIXES)];
const otherNegators = parseTable(OTHER_NEGATORS);

const NEGATION = { code: "negation-changed", summary: "A negation changed" };

/** The stems that `word` would negate by its affix: "safe" for "unsafe", "harm" and "harmful" for "harmless". */
function listBaseStems({ text }: ProseWord): string[] {
  if (!NEGATIVE_AFFIX.test(text) || falsePrefixes.some((prefix) => text.startsWith(prefix))) return [];
  const bases = text.endsWith("less")
    ? [`${text.slice(0, -4)}ful`, text.slice(0, -4)]
    : NEGATIVE_PREFIXES.flatMap((prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : []));
  return bases.filter((base) => base.length >= MIN_BASE_CHARS).map(getStem);
}

export const isNegationWord = (word: ProseWord): boolean =>
  phraseWords.has(word.text) || listBaseStems(word).length > 0;

export const listNegators = (words: readonly ProseWord[]) =>
  findPhrases(words).filter(({ phrase }) => !idioms.has(phrase));

interface WordPolarity {
  readonly word: ProseWord;
  /** The negators and the affix that apply to the word. An even number of them cancel out. */
  readonly negations: readonly Span[];
}

/** Keyed by stem. A word with a negative affix has the key of its base, if the other side has that base. */
function mapPolarities(words: readonly ProseWord[], otherStems: ReadonlySet<string>): Map<string, WordPolarity[]> {
  const negators = listNegators(words);
  const negatorWords = new Set(negators.flatMap((negator) => negator.words));
  const negatorsByWord = new Map<ProseWord, Span>();
  for (const negator of negators) {
    const { index = 0, clauseIndex } = negator.words.at(-1) ?? {};
    const scope = words
      .slice(index + 1, index + 2 + MAX_SCOPE_WORDS)
      .filter((word) => word.clauseIndex === clauseIndex);
    const negated = scope.find((word) => isContentWord(word) && !negatorWords.has(word));
    if (negated) negatorsByWord.set(negated, negator);
  }
  const polarities = new Map<string, WordPolarity[]>();
  for (const word of words) {
    if (negatorWords.has(word)) continue;
    const base = listBaseStems(word).find((stem) => otherStems.has(stem));
    const negations = [negatorsByWord.get(word), base ? word : undefined].filter((span) => span !== undefined);
    appendToGroup(polarities, base ?? word.stem, { word, negations });
  }
  return polarities;
}

const isNegated = ({ negations }: WordPolarity) => negations.length % 2 === 1;

const isNegativeWord = (word: ProseWord) => implicitStems.has(word.stem) || listBaseStems(word).length > 0;

/** What one side of a pair negates, and how. */
function analyzeSide({ words, exclusiveWords }: ComparedWords, side: TextSide) {
  const otherStems = new Set(words[getOppositeSide(side)].map(({ stem }) => stem));
  const negators = listNegators(words[side]);
  const negatorWords = new Set(negators.flatMap((negator) => negator.words));
  const isParaphrase = (word: ProseWord) =>
    isNegativeWord(word) && !listBaseStems(word).some((stem) => otherStems.has(stem));
  return {
    words: words[side],
    negatorCount: negators.length,
    negatorWords,
    negatedClauses: new Set(negators.map((negator) => negator.words[0]?.clauseIndex)),
    polarities: mapPolarities(words[side], otherStems),
    /** The new words that may stand for a negation of the other side. */
    paraphrases: new Set(exclusiveWords[side].filter(isParaphrase)),
    hasNewContent: exclusiveWords[side].some((word) => isContentWord(word) && !negatorWords.has(word)),
  };
}

type SideAnalysis = ReturnType<typeof analyzeSide>;

const listPrecedingWords = (words: readonly ProseWord[], { index }: ProseWord, count: number) =>
  words.slice(Math.max(0, index - count), index);

/** Whether `other` expresses in another way the negation that `own` has on the counterpart of `word`. */
function isNegationKept(own: SideAnalysis, other: SideAnalysis, word: ProseWord, isAffix: boolean): boolean {
  const preceding = listPrecedingWords(other.words, word, 2 * MAX_SCOPE_WORDS);
  const followsNegator = preceding.some((each) => other.negatorWords.has(each));
  const surplusCount = own.negatorCount - other.negatorCount;
  if (isAffix) return preceding.some((each) => other.paraphrases.has(each)) || (surplusCount < 0 && followsNegator);
  if (other.paraphrases.size > 0) return true;
  // The negation may only have moved, as in "I do not think it works" and "I think it does not work".
  if (surplusCount <= 0) return other.hasNewContent || other.negatedClauses.has(word.clauseIndex);
  const sharesNegator = followsNegator && preceding.some(({ text }) => text === "or");
  const cancelsOut =
    surplusCount === 2 && own.negatedClauses.size === 1 && !own.words.some(({ text }) => text === "and");
  return sharesNegator || cancelsOut;
}

/** Returns the negator or the affixed word, and the same word on the other side, for each word that only `own` negates. */
function listFlips(own: SideAnalysis, other: SideAnalysis, editedWords: ReadonlySet<ProseWord>, isFree: boolean) {
  const isNearEdit = ({ word }: WordPolarity) =>
    [word, ...listPrecedingWords(own.words, word, MAX_SCOPE_WORDS + 1)].some((each) => editedWords.has(each));
  return [...own.polarities].flatMap(([stem, occurrences]) => {
    const counterparts = other.polarities.get(stem) ?? [];
    const negated = occurrences.filter(isNegated);
    const affirmed = counterparts.filter((each) => !isNegated(each));
    const isFlipped =
      negated.length > counterparts.length - affirmed.length && affirmed.length > occurrences.length - negated.length;
    // A skill may drop or add a negated clause that repeats a word of another.
    if (!isFlipped || (isFree && occurrences.length > counterparts.length)) return [];
    const flipped = negated.find(isNearEdit);
    const [negation, counterpart] = [flipped?.negations[0], affirmed[0]?.word];
    const isAffix = negation === flipped?.word;
    if (!negation || !counterpart || isNegationKept(own, other, counterpart, isAffix)) return [];
    return { negation, counterpart: isAffix ? counterpart : undefined };
  });
}

export function findNegationDifferences(compared: ComparedWords, freeSides: readonly TextSide[]): MeaningDifference[] {
  if (![...compared.editedWords].some(isNegationWord)) return [];
  const analyses = mapSides((side) => analyzeSide(compared, side));
  return SIDES.flatMap((side) => {
    const otherSide = getOppositeSide(side);
    const [own, other] = [analyses[side], analyses[otherSide]];
    const flips = listFlips(own, other, compared.editedWords, freeSides.includes(side));
    if (flips.length > 0)
      return flips.map(({ negation, counterpart }) => ({ ...NEGATION, [side]: negation, [otherSide]: counterpart }));

    // A negator that negates no shared word counts if nothing was written in its place.
    const isDoubleNegation = own.negatorCount === own.negatedClauses.size + 1;
    if (own.negatorCount <= other.negatorCount || other.paraphrases.size > 0 || other.hasNewContent || isDoubleNegation)
      return [];
    const bareEdit = compared.edits.find(
      (edit) =>
        edit[side].some((word) => own.negatorWords.has(word)) &&
        [...edit[side], ...edit[otherSide]].every((word) => own.negatorWords.has(word) || !isContentWord(word)),
    );
    return bareEdit ? { ...NEGATION, [side]: getExtent(bareEdit[side]) } : [];
  });
}

/** In any language: an edit that only adds or removes a negator, in a sentence that has no other new or lost word. */
export function findBareNegators({ words, edits, exclusiveWords }: ComparedWords): MeaningDifference[] {
  const isNegator = ({ text }: ProseWord) => otherNegators.has(text);
  return SIDES.flatMap((side) => {
    const otherSide = getOppositeSide(side);
    if (words[side].filter(isNegator).length <= words[otherSide].filter(isNegator).length) return [];
    const edit = edits.find(
      (each) => each[side].length === 1 && each[side].every(isNegator) && each[otherSide].length === 0,
    );
    return edit && exclusiveWords[otherSide].length === 0 ? { ...NEGATION, [side]: getExtent(edit[side]) } : [];
  });
}
