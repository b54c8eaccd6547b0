/** Identifies the natural language of prose. Either detector alone mistakes about one short English text in ten. */
import { francAll } from "franc-min";
import { detect } from "tinyld/light";

const SAMPLE_CHARS = 2000;

/** Below this, text in the Latin script has too few trigrams to identify. */
const MIN_LATIN_LETTERS = 20;

/** The highest score of English, relative to the best language's 1, at which both detectors' language is accepted. */
const MAX_ENGLISH_SCORE_IF_AGREED = 0.8;
/** The same limit for excluding English when the detectors name different languages. */
const MAX_ENGLISH_SCORE = 0.6;

interface LanguageGuesses {
  readonly trigramLanguage: string;
  readonly ngramLanguage: string;
  /** 0 if the text is not in the Latin script. */
  readonly englishScore: number;
}

/** Returns null if `prose` is too short, or close to English. With `acceptsEnglish`, English itself has guesses. */
function guessLanguages(prose: string, { acceptsEnglish }: { acceptsEnglish: boolean }): LanguageGuesses | null {
  // U+FFFC masks syntax, and would count as unknown n-grams.
  const sample = prose.slice(0, SAMPLE_CHARS).replace(/\uFFFC+/g, " ");
  const scores = francAll(sample, { minLength: 2 });
  const [code = "und"] = scores[0] ?? [];
  const englishScore = scores.find(([language]) => language === "eng")?.[1];
  const letterCount = sample.match(/\p{L}/gu)?.length ?? 0;
  if (code === "und" || letterCount < (englishScore === undefined ? 2 : MIN_LATIN_LETTERS)) return null;
  if ((englishScore ?? 0) > MAX_ENGLISH_SCORE_IF_AGREED && !(acceptsEnglish && code === "eng")) return null;
  const [trigramLanguage = code] = Intl.getCanonicalLocales(code);
  return { trigramLanguage, ngramLanguage: detect(sample), englishScore: englishScore ?? 0 };
}

/** Returns the ISO 639-1 code of `prose`, or null unless two detectors agree. `prose` must hold no code or addresses. */
export function detectLanguage(prose: string): string | null {
  const guesses = guessLanguages(prose, { acceptsEnglish: true });
  return guesses && guesses.trigramLanguage === guesses.ngramLanguage ? guesses.trigramLanguage : null;
}

/** Also true for many texts whose language `detectLanguage` cannot name. False means English or unknown. */
export function isKnownNonEnglish(prose: string): boolean {
  const guesses = guessLanguages(prose, { acceptsEnglish: false });
  if (!guesses || guesses.ngramLanguage === "en") return false;
  return guesses.englishScore <= MAX_ENGLISH_SCORE || guesses.trigramLanguage === guesses.ngramLanguage;
}
