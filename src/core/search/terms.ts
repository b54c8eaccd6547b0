export interface SearchTerm {
  /** The unstemmed word, in lower case. */
  readonly word: string;
  /** The same for "tables" and "table", "cite" and "citation". */
  readonly stem: string;
  /** True for words such as "create" and "note", which match any skill and therefore only break ties. */
  readonly isGeneric: boolean;
}

const parseWordSet = (words: string) => new Set(words.trim().split(/\s+/));

const STOP_WORDS = parseWordSet(`a about above after again all also am an and another any anything are around as at be
  because been before behind below between but by can could d did do does each else even every everything everywhere
  few for from had has have her here him his how i if in inside into is it its just let like ll m many me more most much
  my myself no not of off on only onto or other our out over per please re s should so some something such t than that
  the their them then there these they this those through throughout to too two us ve very via was we were what when
  where which while who whole why will with within without would you your obsidian plugin plugins
  一个 这个 那个 我的 帮我 给我 一下 可以`);

/** Scripts that put no spaces between words. */
const UNSPACED_SCRIPTS = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}ー";
const WORD_RUN = new RegExp(`([${UNSPACED_SCRIPTS}]+)|(?:(?![${UNSPACED_SCRIPTS}])[\\p{L}\\p{M}\\p{N}])+`, "gu");

/**
 * Returns lower-case words without Latin accents. Text in `UNSPACED_SCRIPTS` yields character bigrams, because most of
 * its words have two characters.
 */
export function tokenizeText(text: string): string[] {
  // Fast path for ASCII text, which most descriptions are. The result is the same.
  if (/^[\n -~–—‘’“”…→]*$/.test(text)) return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const normalized = text
    .normalize("NFKD")
    .replace(/([a-z])\p{M}+/giu, "$1")
    .normalize("NFC")
    .toLowerCase();
  const words: string[] = [];
  for (const [run, unspaced] of normalized.matchAll(WORD_RUN)) {
    if (!unspaced || run.length < 3) words.push(run);
    else [...run].reduce((previous, letter) => (words.push(previous + letter), letter));
  }
  return words;
}

/** Splits `id` at hyphens, underscores and camelCase boundaries. */
export const tokenizeIdentifier = (id: string): string[] => tokenizeText(id.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"));

export const toSingular = (word: string): string =>
  word.replace(/(..)ies$/, "$1y").replace(/(ss|ch|sh|x)es$|(..[^su])s$/, "$1$2");

function stemWord(word: string): string {
  return toSingular(word)
    .replace(/(.{3})ier$/, "$1y")
    .replace(/^(.{4,}?)ly$/, "$1")
    .replace(/^(.{3,}?)(?:ation|ating|ated|ate|ion|ing|ed|e)$/, "$1")
    .replace(/(..[^aeiou])\1$|(..)([bdglmnprt])\3$/, "$1$2$3")
    .replace(/(...)is$/, "$1iz");
}

const GENERIC_MODIFIERS = parseWordSet("active better current down easy existing new now quick up");

const GENERIC_WORDS = new Set([
  ...GENERIC_MODIFIERS,
  ...parseWordSet(`add app apply begin bring build change convert create display document edit editor file find generate
    get give go help insert keep list look make need note open page paragraph put run see select selection send set show
    start switch take text thing toggle try turn use vault view want way work write`),
]);

const GENERIC_STEMS = new Set([...GENERIC_WORDS].map(stemWord));

/**
 * Only the inflections of a generic word share its stem. A derived noun ("notion", "notation") and the plural of a
 * modifier ("news") are topics, so each gets a stem of its own.
 */
function getDistinctStem(word: string): string {
  const [stem, singular] = [stemWord(word), toSingular(word)];
  if (!GENERIC_STEMS.has(stem) || GENERIC_WORDS.has(word)) return stem;
  if (GENERIC_MODIFIERS.has(singular)) return word;
  return singular.endsWith("ion") && !GENERIC_WORDS.has(singular) ? singular : stem;
}

/** Maps the stem of each synonym to the stem of the first word in its group. */
const SYNONYMS = new Map(
  [
    "create make",
    "task todo",
    "draw drawn sketch doodle",
    "chart plot",
    "image picture photo",
    "delete remove erase",
    "clean tidy lint",
    "done finish complete",
    "spell typo misspell",
    "tighten shorter shorten concise",
    "expand longer lengthen elaborate",
    "simple simpler simplify",
    "summary summarize",
    "critique feedback criticize criticise",
  ].flatMap((group) => {
    const stems = group.split(" ").map(stemWord);
    return stems.map((stem) => [stem, stems[0] ?? stem] as const);
  }),
);

/** A large catalog repeats the same few thousand words, so their terms are cached. */
const termCache = new Map<string, SearchTerm>();
const MAX_CACHED_TERMS = 20_000;

export function getSearchTerm(word: string): SearchTerm {
  const cached = termCache.get(word);
  if (cached) return cached;
  const wordStem = getDistinctStem(word);
  const stem = SYNONYMS.get(wordStem) ?? wordStem;
  const term = { word, stem, isGeneric: GENERIC_STEMS.has(stem) };
  if (termCache.size < MAX_CACHED_TERMS) termCache.set(word, term);
  return term;
}

export const isContentWord = (word: string): boolean => !STOP_WORDS.has(word) && !/^\d+$/.test(word);
