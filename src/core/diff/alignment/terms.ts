/**
 * The words of a text as an ascending multiset. Each entry is the hash of a word's stem, with the word's weight in its
 * low bits. A longer word weighs more, which discounts function words in any language without a list of them.
 */
export type Terms = Int32Array;

const WEIGHT_BITS = 3;
const MAX_WEIGHT = 5;
/** Words with the same first letters are one term, so that an inflected word still matches. */
const STEM_CHARS = 4;
const UNSPACED_PAIR_WEIGHT = 2;
const LAST_DIGIT = 0x39;

export const getTermKey = (term: number): number => term >> WEIGHT_BITS;
export const getTermWeight = (term: number): number => term & ((1 << WEIGHT_BITS) - 1);

const [SEPARATOR, IGNORED, UNSPACED] = [-1, -2, -3];

function classifyChar(char: string): number {
  if (/[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u.test(char))
    return /\p{P}/u.test(char) ? SEPARATOR : UNSPACED;
  if (/[\p{M}\p{Cf}'’]/u.test(char)) return IGNORED;
  if (/\p{sc=Hangul}/u.test(char)) return UNSPACED;
  return /[\p{L}\p{N}]/u.test(char) ? char.toLowerCase().normalize("NFD").charCodeAt(0) : SEPARATOR;
}

/** Memoises `classifyChar`: the class of each UTF-16 code unit, or its letter in lower case without accents. */
let charClasses: Int32Array | undefined;

const createTerm = (hash: number, weight: number) => ((Math.imul(hash, 0x9e3779b1) >>> 5) << WEIGHT_BITS) | weight;

/** A script without spaces contributes each pair of adjacent characters as a term. */
export function extractTerms(text: string): Terms {
  const classes = (charClasses ??= new Int32Array(0x10000));
  const terms: number[] = [];
  let hash = 0;
  let wordLength = 0;
  let letterCount = 0;
  let previousUnspaced = 0;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 32;
    const letter = (classes[code] ||= classifyChar(String.fromCharCode(code)));
    if (letter === IGNORED) continue;
    if (letter > 0) {
      // A number weighs little, or two rows that exchange their numbers would be aligned crosswise.
      if (letter > LAST_DIGIT) letterCount++;
      if (wordLength++ < STEM_CHARS) hash = (Math.imul(hash, 65599) + letter) | 0;
    } else if (wordLength > 0) {
      terms.push(createTerm(hash, Math.max(1, Math.min(letterCount - 2, MAX_WEIGHT))));
      hash = wordLength = letterCount = 0;
    }
    if (letter === UNSPACED) terms.push(createTerm(Math.imul(previousUnspaced, 65599) + code, UNSPACED_PAIR_WEIGHT));
    previousUnspaced = letter === UNSPACED ? code : 0;
  }
  return new Int32Array(terms).sort();
}

export function sumTermWeights(terms: Terms): number {
  let weight = 0;
  for (let index = 0; index < terms.length; index++) weight += getTermWeight(terms[index] ?? 0);
  return weight;
}

/** Returns the weight of the intersection of `a` and `b`. With `shouldConsume`, the matched terms get a weight of 0. */
export function intersectTerms(a: Terms, b: Terms, shouldConsume = false): number {
  let sharedWeight = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const left = a[i] ?? 0;
    const right = b[j] ?? 0;
    const difference = getTermKey(left) - getTermKey(right);
    if (difference < 0 || getTermWeight(left) === 0) i++;
    else if (difference > 0 || getTermWeight(right) === 0) j++;
    else {
      sharedWeight += Math.min(getTermWeight(left), getTermWeight(right));
      if (shouldConsume) {
        a[i] = left - getTermWeight(left);
        b[j] = right - getTermWeight(right);
      }
      i++;
      j++;
    }
  }
  return sharedWeight;
}

/** The Dice coefficient of two weighted multisets, from 0 to 1. */
export const computeSimilarity = (sharedWeight: number, totalWeight: number): number =>
  totalWeight === 0 ? 0 : (2 * sharedWeight) / totalWeight;

/** Estimates the length of `text` in Latin letters, so that a text and its translation are comparable. */
export function measureLength(text: string): number {
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const isKana = code >= 0x3040 && code < 0x3100;
    length += isKana ? 1.5 : code >= 0x3400 && code < 0xd7b0 ? 2.8 : 1;
  }
  return length;
}
