/** Finds a word that was replaced by another level of its scale or by its opposite, and a qualifier that came or went. */
import { getOppositeSide, type BySide, type TextSide } from "../../../diff/edited-text.ts";
import { SIDES } from "../sentence-pairs.ts";
import { OPPOSITES, SCALES } from "./english.ts";
import { listNegators } from "./negation.ts";
import {
  createPhraseFinder,
  getStem,
  isContentWord,
  mapSides,
  parsePhraseWords,
  parseTable,
  type ComparedWords,
  type MeaningDifference,
  type PhraseMatch,
  type ProseWord,
  type WordEdit,
} from "./words.ts";

/** In a longer replacement, two words of a scale need not refer to the same thing. */
const MAX_EDIT_WORDS = 5;

const scales = SCALES.map(({ code, label, levels, qualifiers = "", ambiguousQualifiers = "", paraphrases = "" }) => ({
  difference: { code: `${code}-changed`, summary: `The ${label} changed` },
  isModal: code === "certainty" || code === "obligation",
  vocabulary: parsePhraseWords(`${levels.join(" ")} ${qualifiers} ${ambiguousQualifiers}`),
  levels: levels.map(parseTable),
  qualifiers: parseTable(`${qualifiers} ${ambiguousQualifiers}`),
  ambiguousQualifiers: parseTable(ambiguousQualifiers),
  findLevels: createPhraseFinder(levels.join(" ")),
  findQualifiers: createPhraseFinder(`${qualifiers.replaceAll("^", "")} ${ambiguousQualifiers} ${paraphrases}`),
}));

const opposites = OPPOSITES.map((line) => line.split("/").map((table) => new Set([...parseTable(table)].map(getStem))));
const oppositeStems = new Set(opposites.flat().flatMap((stems) => [...stems]));

const scaleWords = new Set(scales.flatMap(({ vocabulary }) => [...vocabulary]));

export const isScaleWord = ({ text, stem }: ProseWord): boolean => scaleWords.has(text) || oppositeStems.has(stem);

function listEditedScales(editedWords: ReadonlySet<ProseWord>) {
  const candidates = [...editedWords].filter(({ text }) => scaleWords.has(text));
  return scales.filter(({ vocabulary }) => candidates.some(({ text }) => vocabulary.has(text)));
}

const hasSameNegatorCount = ({ passage, result }: ComparedWords["words"]) =>
  listNegators(passage).length === listNegators(result).length;

const isShortReplacement = (edit: WordEdit) => SIDES.every((side) => edit[side].length <= MAX_EDIT_WORDS);

/** Lists every pair of items that one short edit has on its two sides. */
function listReplacements<T>(edits: readonly WordEdit[], getItem: (word: ProseWord) => T | undefined): BySide<T>[] {
  return edits.filter(isShortReplacement).flatMap((edit) => {
    const items = mapSides((side) => edit[side].flatMap((word) => getItem(word) ?? []));
    return items.passage.flatMap((passage) => items.result.map((result) => ({ passage, result })));
  });
}

export interface ScaleOptions {
  /** The skill drops or adds content, so a qualifier counts only if nothing around it changed. */
  readonly isFreeForm: boolean;
  /** Politeness is expressed with modal verbs, so a change of tone may add a hedge and move a modal by one level. */
  readonly changesTone: boolean;
}

/** A modal in a question is a request, and "May" is a month. */
const isStatement = ({ words: [word] }: PhraseMatch) => !word?.isInQuestion && word?.source !== "May";

function findLevelChanges(
  { words, edits, editedWords }: ComparedWords,
  { changesTone }: ScaleOptions,
): MeaningDifference[] {
  const isEdited = (match: PhraseMatch) => match.words.some((word) => editedWords.has(word));
  const findVerb = (side: TextSide, match: PhraseMatch) =>
    words[side].slice((match.words.at(-1)?.index ?? 0) + 1).find(isContentWord)?.stem;
  return listEditedScales(editedWords).flatMap(({ difference, isModal, levels, findLevels }) => {
    const matches = mapSides((side) => findLevels(words[side]).filter((match) => !isModal || isStatement(match)));
    if (matches.passage.length === 0 || matches.result.length === 0) return [];
    const getLevel = ({ phrase }: PhraseMatch) => levels.findIndex((level) => level.has(phrase));
    const counts = mapSides((side) =>
      levels.map((level) => matches[side].filter(({ phrase }) => level.has(phrase)).length),
    );
    const surplus = mapSides((side, otherSide) =>
      matches[side].filter(
        (match) => isEdited(match) && (counts[side][getLevel(match)] ?? 0) > (counts[otherSide][getLevel(match)] ?? 0),
      ),
    );
    const matchesByWord = new Map(
      [...surplus.passage, ...surplus.result].flatMap((match) => match.words.map((word) => [word, match] as const)),
    );
    const replacements = listReplacements(edits, (word) => matchesByWord.get(word));
    const [[passage], [result]] = [surplus.passage, surplus.result];
    // A modal may move within its clause, and still applies to the same verb.
    if (
      replacements.length === 0 &&
      isModal &&
      passage &&
      result &&
      findVerb("passage", passage) === findVerb("result", result)
    )
      replacements.push({ passage, result });
    // "Not all" is "some", and "not before" is "after".
    const keepsNegators = replacements.length > 0 && hasSameNegatorCount(words);
    return replacements
      .filter((pair) => keepsNegators || SIDES.some((side) => listNegators(pair[side].words).length > 0))
      .filter((pair) => !(changesTone && isModal) || Math.abs(getLevel(pair.passage) - getLevel(pair.result)) > 1)
      .map((pair) => ({ ...difference, ...pair }));
  });
}

function findQualifierChanges(
  { words, edits, editedWords }: ComparedWords,
  { isFreeForm, changesTone }: ScaleOptions,
): MeaningDifference[] {
  const loneWords = new Set(
    edits.map((edit) => [...edit.passage, ...edit.result]).flatMap((run) => (run.length === 1 ? run : [])),
  );
  return listEditedScales(editedWords).flatMap(
    ({ difference, isModal, qualifiers, ambiguousQualifiers, findQualifiers }) => {
      if (qualifiers.size === 0 || (changesTone && isModal)) return [];
      const matches = mapSides((side) => findQualifiers(words[side]));
      const isEdited = (match: PhraseMatch) => match.words.some((word) => editedWords.has(word));
      const isQualifier = ({ phrase, words: [word] }: PhraseMatch) =>
        qualifiers.has(phrase) || (word?.startsSentence === true && qualifiers.has(`^${phrase}`));
      return SIDES.flatMap((side) => {
        const qualifier = matches[side]
          .filter((match) => isQualifier(match) && isEdited(match) && isStatement(match))
          .find(
            (match) =>
              !(isFreeForm || ambiguousQualifiers.has(match.phrase)) || match.words.some((word) => loneWords.has(word)),
          );
        const isKept = matches[getOppositeSide(side)].some((match) => isEdited(match) || isQualifier(match));
        return qualifier && !isKept ? { ...difference, [side]: qualifier } : [];
      });
    },
  );
}

export function findScaleDifferences(compared: ComparedWords, options: ScaleOptions): MeaningDifference[] {
  const levelChanges = findLevelChanges(compared, options);
  return levelChanges.length > 0 ? levelChanges : findQualifierChanges(compared, options);
}

export function findOpposites({ words, edits, exclusiveWords }: ComparedWords): MeaningDifference[] {
  const candidates = new Set(
    [...exclusiveWords.passage, ...exclusiveWords.result].filter(({ stem }) => oppositeStems.has(stem)),
  );
  // "Not easy" is "hard".
  if (candidates.size < 2 || !hasSameNegatorCount(words)) return [];
  const areOpposite = ({ passage, result }: BySide<ProseWord>) =>
    opposites.some((poles) =>
      poles.some((pole, index) => pole.has(passage.stem) && poles[1 - index]?.has(result.stem)),
    );
  return listReplacements(edits, (word) => (candidates.has(word) ? word : undefined))
    .filter(areOpposite)
    .map((pair) => ({ code: "meaning-reversed", summary: "A word turned into its opposite", ...pair }));
}
