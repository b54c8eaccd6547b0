/** Turns the sentences of a pair into the words that the meaning rules compare. */
import { createInterner } from "../../../base/interner.ts";
import { alignTokens } from "../../../diff/align.ts";
import { getOppositeSide, type BySide, type TextSide } from "../../../diff/edited-text.ts";
import { isWord, tokenizeText } from "../../../diff/words.ts";
import type { Span } from "../../../markdown/spans.ts";
import { AUXILIARIES, CONTRACTIONS, FUNCTION_WORDS } from "./english.ts";

export interface ProseWord extends Span {
  readonly source: string;
  /** In lower case. A contraction is two words with the same span. */
  readonly text: string;
  readonly stem: string;
  readonly index: number;
  /** Words between the same two punctuation marks have the same index. */
  readonly clauseIndex: number;
  readonly startsSentence: boolean;
  readonly isInQuestion: boolean;
}

/** What a rule found: the finding's code, the start of its message, and the words that show it. */
export interface MeaningDifference extends Partial<BySide<Span>> {
  readonly code: string;
  readonly summary: string;
}

export const mapSides = <T>(getValue: (side: TextSide, oppositeSide: TextSide) => T): BySide<T> => ({
  passage: getValue("passage", "result"),
  result: getValue("result", "passage"),
});

export const parseTable = (table: string): Set<string> => new Set(table.match(/\S+/g));

/** The words of the phrases in `table`. */
export const parsePhraseWords = (table: string): Set<string> => new Set(table.match(/[^\s_^]+/g));

const functionWords = parseTable(FUNCTION_WORDS);
const auxiliaries = parseTable(AUXILIARIES);
const contractions = new Map(Object.entries(CONTRACTIONS));
const MAX_PHRASE_WORDS = 4;
const MIN_STEM_CHARS = 3;

export const isContentWord = ({ text }: ProseWord): boolean => !functionWords.has(text);

/** Removes a regular inflection. */
export function getStem(text: string): string {
  const stem = text.replace(/(?:ing|ed|es|ly|(ss)|s)$/, "$1").replace(/e$|([bgmnprt])\1$/, "$1");
  return stem.length < MIN_STEM_CHARS ? text : stem;
}

function expandWord(source: string): string[] {
  const lowerCase = source.toLowerCase();
  if (!/['‘’]|nt$/.test(lowerCase) && !contractions.has(lowerCase)) return [lowerCase];
  const text = lowerCase.replace(/[‘’]/g, "'");
  const verb = text.replace(/n'?t$/, "");
  if (verb !== text && auxiliaries.has(verb)) return [verb, "not"];
  return (contractions.get(text) ?? text.replace(/'ll$/, " will").replace(/'(?:s|re|ve|d|m)$/, "")).split(" ");
}

export function listWords(prose: string, sentences: readonly Span[]): ProseWord[] {
  const words: ProseWord[] = [];
  let clauseIndex = 0;
  for (const sentence of sentences) {
    // The mask of syntax would send the tokenizer down its slow path.
    const sentenceText = prose.slice(sentence.from, sentence.to).replaceAll("\uFFFC", " ");
    const isInQuestion = sentenceText.slice(-3).includes("?");
    let [to, startsSentence] = [sentence.from, true];
    clauseIndex++;
    for (const source of tokenizeText(sentenceText)) {
      const from = to;
      to += source.length;
      if (source === " ") continue;
      if (!isWord(source)) {
        if (",;:()—–|.!?".includes(source)) clauseIndex++;
        startsSentence ||= ':|"“(.!?—'.includes(source);
        continue;
      }
      for (const text of expandWord(source)) {
        const [stem, index] = [getStem(text), words.length];
        words.push({ from, to, source, text, stem, index, clauseIndex, startsSentence, isInQuestion });
      }
      startsSentence = false;
    }
  }
  return words;
}

export interface PhraseMatch extends Span {
  readonly phrase: string;
  readonly words: readonly ProseWord[];
}

/** Returns a function that finds the entries of `table` in a list of words: the longest first, without overlaps. */
export function createPhraseFinder(table: string): (words: readonly ProseWord[]) => PhraseMatch[] {
  const phrases = parseTable(table);
  const firstWords = new Set([...phrases].map((phrase) => phrase.split("_")[0]));
  return (words) => {
    const matches: PhraseMatch[] = [];
    let nextIndex = 0;
    words.forEach(({ text, from }, index) => {
      if (index < nextIndex || !firstWords.has(text)) return;
      for (let count = MAX_PHRASE_WORDS; count > 0; count--) {
        const candidate = words.slice(index, index + count);
        const phrase = candidate.map((word) => word.text).join("_");
        if (!phrases.has(phrase)) continue;
        matches.push({ phrase, words: candidate, from, to: candidate.at(-1)?.to ?? from });
        nextIndex = index + candidate.length;
        return;
      }
    });
    return matches;
  };
}

/** A maximal run of words that differ in more than their spaces and hyphens. One side may be empty. */
export type WordEdit = BySide<readonly ProseWord[]>;

export interface ComparedWords {
  readonly words: BySide<readonly ProseWord[]>;
  readonly edits: readonly WordEdit[];
  /** The words of all `edits`. */
  readonly editedWords: ReadonlySet<ProseWord>;
  /** The words whose stem the other side does not have at all. */
  readonly exclusiveWords: BySide<readonly ProseWord[]>;
}

const joinWords = (words: readonly ProseWord[]) => words.map(({ text }) => text).join("");

export function compareWords(words: BySide<readonly ProseWord[]>): ComparedWords {
  const getId = createInterner();
  const ids = mapSides((side) => words[side].map(({ stem }) => getId(stem)));
  const edits: WordEdit[] = [];
  let [a, b] = [0, 0];
  for (const [aMatch, bMatch] of [
    ...alignTokens(ids.passage, ids.result),
    [ids.passage.length, ids.result.length] as const,
  ]) {
    const edit = { passage: words.passage.slice(a, aMatch), result: words.result.slice(b, bMatch) };
    if (joinWords(edit.passage) !== joinWords(edit.result)) edits.push(edit);
    [a, b] = [aMatch + 1, bMatch + 1];
  }
  const exclusiveWords = mapSides((side) => {
    const otherIds = new Set(ids[getOppositeSide(side)]);
    return words[side].filter(({ index }) => !otherIds.has(ids[side][index] ?? -1));
  });
  const editedWords = new Set(edits.flatMap((edit) => [...edit.passage, ...edit.result]));
  return { words, edits, editedWords, exclusiveWords };
}
