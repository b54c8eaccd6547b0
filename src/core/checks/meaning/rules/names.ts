/** Finds a name that was swapped, dropped or invented. A name is a word whose capital its position does not explain. */
import { getOppositeSide, type BySide, type TextSide } from "../../../diff/edited-text.ts";
import { SIDES } from "../sentence-pairs.ts";
import { COMMON_NAMES, NON_NAMES } from "./english.ts";
import { isSimilarSpelling, MAX_COMPARED_WORDS } from "./spelling.ts";
import {
  isContentWord,
  mapSides,
  parseTable,
  type ComparedWords,
  type MeaningDifference,
  type ProseWord,
} from "./words.ts";

export interface NameContext {
  /** Whether the whole text of `side` has the stem of `word`. The passage's side includes its note and the prompt. */
  hasWord(side: TextSide, word: ProseWord): boolean;
  /** The sides on which a name may occur alone, because the skill drops or adds content. */
  readonly freeSides: readonly TextSide[];
}

const CONJUNCTIONS = parseTable("and or");
const commonNames = parseTable(COMMON_NAMES);
const nonNames = parseTable(NON_NAMES);
/** Two first words of a sentence are taken for names if neither ends like a common word, and a finite verb follows. */
const COMMON_ENDING = /(?:ly|ing|ed|s|ion|ment|ity|[ae]nce|ness|ure|ship|ism|age|ple|ff|work)$/;
const FINITE_VERB =
  /^(?:\p{L}{3,}ed|will|said|says|told|wrote|sent|paid|met|made|took|gave|went|came|left|led|ran|won|owns|wants|thinks|leads)$/u;

export const isCapitalized = (word: ProseWord) =>
  /^\p{Lu}\p{L}/u.test(word.source) && !nonNames.has(word.text) && (isContentWord(word) || word.source === "US");

function listNames(words: readonly ProseWord[]): Set<ProseWord> {
  const capitalized = words.filter(isCapitalized);
  const isTitleCase =
    capitalized.length > 2 &&
    capitalized.length === words.filter(isContentWord).length &&
    capitalized.length > words.length / 2;
  const isName = (word: ProseWord) =>
    !word.startsSentence || commonNames.has(word.text) || /^.+\p{Lu}/u.test(word.source) || /['’]s$/.test(word.source);
  return new Set(isTitleCase ? [] : capitalized.filter(isName));
}

const isLikelySubjectName = (words: readonly ProseWord[], { text, index }: ProseWord) =>
  !COMMON_ENDING.test(text) && FINITE_VERB.test(words[index + 1]?.text ?? "");

/** "Jon" for "Jonathan", or "Canadian" for "Canada". */
const isNameVariant = (a: string, b: string) =>
  (Math.min(a.length, b.length) > 2 && (a.includes(b) || b.includes(a))) ||
  (isSimilarSpelling(a, b) && !(commonNames.has(a) && commonNames.has(b)));

const getInitials = (words: readonly ProseWord[]) =>
  words
    .filter(isContentWord)
    .map(({ text }) => text[0])
    .join("");

export function findNameDifferences(
  { words, edits, exclusiveWords }: ComparedWords,
  context: NameContext,
): MeaningDifference[] {
  if (!SIDES.some((side) => exclusiveWords[side].some(isCapitalized))) return findExchangedNames(words);
  const names = mapSides((side) => listNames(words[side]));
  const unmatched = mapSides((side, otherSide) => {
    const others = exclusiveWords[otherSide].slice(0, MAX_COMPARED_WORDS);
    const otherInitials = getInitials(others);
    const isRespelled = (word: ProseWord) => others.some(({ text }) => isNameVariant(word.text, text));
    const isAbbreviation = ({ source, text }: ProseWord) =>
      source === source.toUpperCase() && otherInitials.includes(text.replaceAll(".", ""));
    const ownInitials = getInitials(exclusiveWords[side].filter(isCapitalized));
    const isAbbreviated = words[otherSide].some(
      ({ source, text }) =>
        source.length > 1 && source === source.toUpperCase() && ownInitials.includes(text.replaceAll(".", "")),
    );
    const candidates = isAbbreviated ? [] : exclusiveWords[side].filter(isCapitalized).slice(0, MAX_COMPARED_WORDS);
    return new Set(candidates.filter((word) => !isRespelled(word) && !isAbbreviation(word)));
  });
  const swaps = edits.flatMap((edit): MeaningDifference[] => {
    const { passage, result } = mapSides((side) => edit[side].find((word) => unmatched[side].has(word)));
    if (!passage || !result) return [];
    const pair = { passage, result };
    const isSwap =
      SIDES.every((side) => names[side].has(pair[side]) || isLikelySubjectName(words[side], pair[side])) ||
      SIDES.some((side) => names[side].has(pair[side]) && edit[getOppositeSide(side)].length === 1);
    return isSwap ? [{ code: "name-changed", summary: "A name changed", passage, result }] : [];
  });
  const labels: BySide<MeaningDifference> = {
    passage: { code: "name-lost", summary: "A name is gone" },
    result: { code: "name-added", summary: "A name was not in the passage" },
  };
  const strays = SIDES.flatMap((side) => {
    if (context.freeSides.includes(side)) return [];
    const otherSide = getOppositeSide(side);
    return [...unmatched[side]]
      .filter((word) => names[side].has(word) && !context.hasWord(otherSide, word))
      .map((word) => ({ ...labels[side], [side]: word }));
  });
  return [...swaps, ...strays];
}

/** "Ana pays Ben" and "Ben pays Ana" have the same words. In "Ana and Ben", the order means nothing. */
function findExchangedNames(words: ComparedWords["words"]): MeaningDifference[] {
  if (words.passage.length !== words.result.length) return [];
  const [first, second, ...rest] = words.passage.filter(({ text, index }) => text !== words.result[index]?.text);
  if (!first || !second || ![first, second].every(isCapitalized) || rest.length > 0) return [];
  const isExchange = words.result[first.index]?.text === second.text && words.result[second.index]?.text === first.text;
  const isList = words.passage
    .slice(first.index, second.index)
    .every((word) => isCapitalized(word) || CONJUNCTIONS.has(word.text));
  const span = { from: first.from, to: second.to };
  return isExchange && !isList ? [{ code: "name-changed", summary: "Two names changed places", passage: span }] : [];
}
