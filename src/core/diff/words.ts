import { findLineEnd } from "../markdown/lines.ts";

export const countWords = (text: string): number => splitWords(text).length;

/** Splits at spaces and line breaks. A combining mark stays with the space before it. */
const CHUNK = / *[\p{M}\p{Cf}][^ \r\n]*| +|\r\n?|\n|[^ \r\n]+/gu;
/** These scripts need no dictionary, and a regular expression splits them many times faster than `Intl.Segmenter`. */
const SIMPLE_SCRIPT_TEXT = /^[\t-~À-ÖØ-öø-ɏΑ-ώЀ-ҁء-ي‘’“”«»–—…]+$/;
/** `[[` and `]]` are single tokens, so that they are not aligned with the bracket of a Markdown link. */
const SIMPLE_SCRIPT_TOKEN = / +|[\p{L}\d_]+(?:(?:[.:'‘’](?=\p{L})|[.,;'‘’](?=\d))[\p{L}\d_]+)*|\r\n|\[\[|\]\]|./gsu;
/** A chunk of these is one token, which `SIMPLE_SCRIPT_TOKEN` would split. */
const TAB_RUN = /[\t\v\f]{2}/;
const WINDOW_CHARS = 200;

let segmenter: Intl.Segmenter | undefined;

/** Segments `chunk` in windows, because some engines copy the whole input for every segment. */
function segmentChunk(chunk: string): string[] {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  const tokens: string[] = [];
  for (let offset = 0, windowChars = WINDOW_CHARS; offset < chunk.length;) {
    const windowTokens: string[] = [];
    const isLastWindow = offset + windowChars >= chunk.length;
    let stableCount = 0;
    for (const { segment: token, index, isWordLike } of segmenter.segment(chunk.slice(offset, offset + windowChars))) {
      windowTokens.push(token);
      if (!isWordLike && index + token.length < windowChars - 8) stableCount = windowTokens.length;
      if (windowTokens.length > WINDOW_CHARS) break;
    }
    // The window may end inside a word, so the tokens after its last punctuation are segmented again.
    const stableTokens = isLastWindow ? windowTokens : windowTokens.slice(0, stableCount || -3);
    for (const token of stableTokens) {
      tokens.push(token);
      offset += token.length;
    }
    windowChars = stableTokens.length > 0 ? WINDOW_CHARS : windowChars * 2;
  }
  return tokens;
}

const matchSimpleTokens = (text: string) => (SIMPLE_SCRIPT_TEXT.test(text) ? text.match(SIMPLE_SCRIPT_TOKEN) : null);

function tokenizeChunks(line: string, cache: Map<string, readonly string[]>): string[] {
  const tokens: string[] = [];
  for (const chunk of line.match(CHUNK) ?? []) {
    let parts = cache.get(chunk);
    if (!parts)
      cache.set(chunk, (parts = chunk.trim() === "" ? [chunk] : (matchSimpleTokens(chunk) ?? segmentChunk(chunk))));
    for (const part of parts) {
      if ((part === "[" || part === "]") && tokens.at(-1) === part) tokens[tokens.length - 1] = part + part;
      else tokens.push(part);
    }
  }
  return tokens;
}

/**
 * Splits `text` into words, emoji, punctuation characters, runs of spaces and line breaks, which concatenate to `text`.
 */
export function tokenizeText(text: string, cache = new Map<string, readonly string[]>()): string[] {
  const tokens: string[] = [];
  for (let from = 0; from < text.length;) {
    const line = text.slice(from, (from = findLineEnd(text, from) + 1));
    const lineTokens = (TAB_RUN.test(line) ? null : matchSimpleTokens(line)) ?? tokenizeChunks(line, cache);
    for (const token of lineTokens) tokens.push(token);
  }
  return tokens;
}

export const isWord = (token: string): boolean => token !== " " && /[\p{L}\p{N}]/u.test(token);

export const splitWords = (text: string): string[] => tokenizeText(text).filter(isWord);

/** Returns the distinct words of `text`, in lower case. */
export const getWordSet = (text: string): Set<string> => new Set(splitWords(text.toLowerCase()));

export interface WordOverlap {
  /** The number of distinct words of `source` that also occur in `reference`. */
  readonly sharedCount: number;
  /** `sharedCount` divided by the number of distinct words of `source`, or 0 if `source` has no words. */
  readonly ratio: number;
}

/** Each argument is a text, or distinct lower-case words from `getWordSet`, which the caller can filter or reuse. */
export function measureWordOverlap(
  source: string | readonly string[],
  reference: string | ReadonlySet<string>,
): WordOverlap {
  const sourceWords = typeof source === "string" ? [...getWordSet(source)] : source;
  const referenceWords = typeof reference === "string" ? getWordSet(reference) : reference;
  const sharedCount = sourceWords.filter((word) => referenceWords.has(word)).length;
  return { sharedCount, ratio: sharedCount / (sourceWords.length || 1) };
}
