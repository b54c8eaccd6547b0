/** Compares the numbers of two sentences that correspond. */
import { appendToGroup } from "../../base/collections.ts";
import { getOppositeSide, type BySide, type TextSide } from "../../diff/edited-text.ts";
import { getWordSet, splitWords } from "../../diff/words.ts";
import type { NumericToken } from "./numeric-tokens.ts";

type TokensBySide = BySide<readonly NumericToken[]>;

export interface QuantityComparison {
  readonly substitutions: readonly BySide<NumericToken>[];
  /** The definite numbers that the other sentence lacks, and that nothing replaces. */
  readonly unmatched: TokensBySide;
}

const UNIT_SYMBOL = /^[$€£¥₹₽%]$/;
/** Common words that are spelled like a number or a date in some language. */
const NUMBER_HOMOGRAPH = /^(?:an?|no|none|may|mar|march|sat|sun|due|sei|once|eine?[mnr]?|une?|una|uma?)$/i;
const CONTEXT_CHARS = 24;
/** Bounds the search for a replacement, which keeps a sentence with very many numbers linear. */
const MAX_REPLACEMENT_CANDIDATES = 8;

/** Returns a predicate: whether some token of `others` is the same quantity. The number of occurrences is ignored. */
export function createTokenMatcher(others: readonly NumericToken[]): (token: NumericToken) => boolean {
  if (others.length === 0) return () => false;
  const unitsByValue = new Map<string, Set<string>>();
  for (const { values, unit } of others) {
    for (const value of values) unitsByValue.set(value, (unitsByValue.get(value) ?? new Set<string>()).add(unit));
  }
  const usedUnits = new Set(others.map((token) => token.unit));
  const ambiguousValues = new Set(others.filter((token) => !token.isDefinite).flatMap((token) => token.values));
  return ({ values, unit }) =>
    values.some((value) => {
      const units = unitsByValue.get(value);
      if (!units || unit === "" || units.has(unit)) return units !== undefined;
      // "From 5% to 9%" may become "from 5 to 9%", but a currency or percent sign may not vanish altogether.
      return units.has("") && (!UNIT_SYMBOL.test(unit) || usedUnits.has(unit) || ambiguousValues.has(value));
    });
}

const isSameQuantity = (a: NumericToken, b: NumericToken) =>
  a.values.some((value) => b.values.includes(value)) && (a.unit === b.unit || a.unit === "" || b.unit === "");

/** Returns the tokens of `side` that are left when each token of the other side has matched at most one. */
function findSurplusTokens(tokens: TokensBySide, side: TextSide): NumericToken[] {
  const others = tokens[getOppositeSide(side)];
  if (others.length === 0 || tokens[side].length === 0) return [...tokens[side]];
  const stacksByValue = new Map<string, NumericToken[]>();
  for (const other of [...others].reverse())
    for (const value of other.values) appendToGroup(stacksByValue, value, other);
  const consumed = new Set<NumericToken>();
  const isPresent = createTokenMatcher(others);
  const consumeMatch = (token: NumericToken) =>
    token.values.some((value) => {
      const stack = stacksByValue.get(value) ?? [];
      for (let other = stack.pop(); other; other = stack.pop()) if (!consumed.has(other)) return consumed.add(other);
      return false;
    });
  // Tokens at the same index match first, so that of two equal numbers the changed one is left.
  const displaced = tokens[side].filter((token, index) => {
    const other = others[index];
    return !(other && isPresent(token) && isSameQuantity(token, other) && consumed.add(other));
  });
  const matchingOrder = [...displaced].sort((a, b) => Number(b.isDefinite) - Number(a.isDefinite));
  const surplus = new Set(matchingOrder.filter((token) => !isPresent(token) || !consumeMatch(token)));
  return displaced.filter((token) => surplus.has(token));
}

function describeContext(text: string, { from, to }: NumericToken) {
  const getStem = (word = "") => word.toLowerCase().replace(/s$/, "");
  return {
    previousWord: getStem(splitWords(text.slice(Math.max(0, from - CONTEXT_CHARS), from)).at(-1)),
    nextWord: getStem(splitWords(text.slice(to, to + CONTEXT_CHARS))[0]),
    isHomograph: NUMBER_HOMOGRAPH.test(text.slice(from, to)),
  };
}

/** Whether `pair.result` counts the same thing as `pair.passage`. A word such as "one" needs that to be a number. */
function isReplacement(prose: BySide<string>, pair: BySide<NumericToken>): boolean {
  if (isSameQuantity(pair.passage, pair.result)) return false;
  if (pair.passage.isDefinite && pair.result.isDefinite) return true;
  const [before, after] = [describeContext(prose.passage, pair.passage), describeContext(prose.result, pair.result)];
  if (before.isHomograph && after.isHomograph) return false;
  const [counted, recounted] = [pair.passage.unit || before.nextWord, pair.result.unit || after.nextWord];
  if (counted !== "" && counted === recounted) return true;
  const isAfterSameWord = before.previousWord === after.previousWord;
  return (
    !before.isHomograph && !after.isHomograph && (isAfterSameWord || pair.passage.isDefinite || pair.result.isDefinite)
  );
}

/**
 * Returns the numbers that changed positions while the words around them did not, as when "from 3 to 5" becomes "from 5
 * to 3". Numbers that move with their words belong to a reordered sentence.
 */
function findSwaps(prose: BySide<string>, tokens: TokensBySide): BySide<NumericToken>[] {
  const [before, after] = [tokens.passage, tokens.result].map((list) => list.filter(({ isDefinite }) => isDefinite));
  if (!before || before.length !== after?.length) return [];
  const pairs = before.map((passage, index) => ({ passage, result: after[index] ?? passage }));
  const first = pairs.findIndex(({ passage, result }) => !isSameQuantity(passage, result));
  if (first < 0) return [];
  const swapped = pairs.filter(({ passage, result }) => !isSameQuantity(passage, result));
  if (swapped.length < 2 || swapped.some(({ passage, result }) => passage.unit !== result.unit)) return [];
  const affected = pairs.slice(first, pairs.lastIndexOf(swapped.at(-1) as BySide<NumericToken>) + 1);
  // The text before the first of the numbers, between each two, and after the last.
  const listSlots = (side: TextSide) => {
    const edges = affected.flatMap((pair) => [pair[side].from, pair[side].to]);
    const bounds = [Math.max(0, (edges[0] ?? 0) - CONTEXT_CHARS), ...edges, (edges.at(-1) ?? 0) + CONTEXT_CHARS];
    return Array.from({ length: affected.length + 1 }, (_, index) =>
      prose[side].slice(bounds[2 * index], bounds[2 * index + 1]),
    );
  };
  const [oldSlots, newSlots] = [listSlots("passage"), listSlots("result")];
  const [oldWords, newWords] = [oldSlots.map(getWordSet), newSlots.map(getWordSet)];
  const [allOldWords, allNewWords] = [getWordSet(oldSlots.join(" ")), getWordSet(newSlots.join(" "))];
  const stationaryWords = oldWords.map((words, index) => [...words].filter((word) => newWords[index]?.has(word)));
  const stationary = new Set(stationaryWords.flat());
  const hasMovedWord = [...allOldWords].some((word) => allNewWords.has(word) && !stationary.has(word));
  const areSeparatorsKept = oldSlots.every(
    (slot, index) =>
      index === 0 || index === affected.length || slot === newSlots[index] || stationaryWords[index]?.length,
  );
  return !hasMovedWord && areSeparatorsKept ? swapped : [];
}

export function compareQuantities(prose: BySide<string>, tokens: TokensBySide): QuantityComparison {
  const isKept = (token: NumericToken, index: number) => {
    const other = tokens.result[index];
    return other?.unit === token.unit && other.isDefinite === token.isDefinite && isSameQuantity(token, other);
  };
  if (tokens.passage.length === tokens.result.length && tokens.passage.every(isKept))
    return { substitutions: [], unmatched: { passage: [], result: [] } };
  const surplus = { passage: findSurplusTokens(tokens, "passage"), result: findSurplusTokens(tokens, "result") };
  if (surplus.passage.length + surplus.result.length === 0)
    return { substitutions: findSwaps(prose, tokens), unmatched: surplus };
  const substitutions: BySide<NumericToken>[] = [];
  const candidates = new Set(surplus.result);
  // One word can stand for several numbers, as "half" does for 1/2.
  const isInCompoundWord = createTokenMatcher(
    tokens.result.filter(({ values, isDefinite }) => !isDefinite && values.length > 2),
  );
  for (const passage of surplus.passage.filter((token) => !isInCompoundWord(token))) {
    const nearest: NumericToken[] = [];
    for (const candidate of candidates) if (nearest.push(candidate) === MAX_REPLACEMENT_CANDIDATES) break;
    const replacements = nearest.filter((result) => isReplacement(prose, { passage, result }));
    const result = replacements.find(({ unit, isDefinite }) => unit === passage.unit && isDefinite) ?? replacements[0];
    if (result && candidates.delete(result)) substitutions.push({ passage, result });
  }
  const substituted = new Set(substitutions.flatMap(({ passage, result }) => [passage, result]));
  const listUnmatched = (side: TextSide) => {
    const isPresent = createTokenMatcher(tokens[getOppositeSide(side)]);
    return surplus[side].filter((token) => token.isDefinite && !substituted.has(token) && !isPresent(token));
  };
  return {
    substitutions: substitutions.length > 0 ? substitutions : findSwaps(prose, tokens),
    unmatched: { passage: listUnmatched("passage"), result: listUnmatched("result") },
  };
}
