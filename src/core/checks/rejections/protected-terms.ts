/** Rejects the changes that alter or remove one of the user's protected terms. */
import { appendToGroup } from "../../base/collections.ts";
import { isRewrite } from "../../diff/changes.ts";
import {
  createEditedText,
  findNearbyChanges,
  type AppliedChange,
  type EditedText,
  type TextSide,
} from "../../diff/edited-text.ts";
import { splitWords } from "../../diff/words.ts";
import type { Span } from "../../markdown/spans.ts";
import { LINE_BOUNDARY, listRunIndices, SENTENCE_BOUNDARY } from "./change-runs.ts";
import type { RejectionRule } from "./rule.ts";
import { findTerm, normalizeTerm } from "./term-search.ts";

const CONTEXT_CHARS = 40;

/** An occurrence of a term that a change overlaps or abuts. */
interface TouchedOccurrence extends Span {
  readonly spelling: string;
  readonly changes: readonly AppliedChange[];
  /** From the most to the least specific. Two occurrences with an equal key are one occurrence, kept or moved. */
  readonly keys: readonly string[];
}

function listTouchedOccurrences(edited: EditedText, side: TextSide, term: string, runIndices: readonly number[]) {
  const text = edited[side];
  return findTerm(text, term).flatMap(({ from, to }): TouchedOccurrence[] => {
    const changes = findNearbyChanges(edited, side, { from, to });
    const [first] = changes;
    if (!first) return [];
    const previousWord = splitWords(text.slice(Math.max(0, from - CONTEXT_CHARS), from)).at(-1);
    const [nextWord] = splitWords(text.slice(to, to + CONTEXT_CHARS));
    const keys = [
      `change ${first.index}`,
      `sentence ${runIndices[first.index]}`,
      `after ${previousWord ?? side}`,
      `before ${nextWord ?? side}`,
    ];
    return [{ from, to, changes, keys, spelling: normalizeTerm(text.slice(from, to)) }];
  });
}

/** The occurrences of `term` in the passage without a counterpart that has their spelling or that of `term`. */
function findLostOccurrences(edited: EditedText, term: string, runIndices: readonly number[]): TouchedOccurrence[] {
  let lost = listTouchedOccurrences(edited, "passage", term, runIndices);
  const [first] = lost;
  if (!first) return [];
  const unpaired = new Set(listTouchedOccurrences(edited, "result", term, runIndices));
  for (const keyIndex of first.keys.keys()) {
    const candidatesByKey = new Map<string, TouchedOccurrence[]>();
    for (const candidate of unpaired)
      appendToGroup(candidatesByKey, `${candidate.keys[keyIndex]} ${candidate.spelling}`, candidate);
    lost = lost.filter(({ keys, spelling }) => {
      const takeCandidate = (text: string) => candidatesByKey.get(`${keys[keyIndex]} ${text}`)?.pop();
      const counterpart = takeCandidate(spelling) ?? takeCandidate(normalizeTerm(term));
      return !(counterpart && unpaired.delete(counterpart));
    });
  }
  return lost;
}

export const PROTECTED_TERM_RULE: RejectionRule = {
  isEnabled: ({ protectedTerms = [] }) => protectedTerms.length > 0,
  findRejections({ passage: { text }, protectedTerms = [], expectedChanges }, changes, rejectedIndices) {
    const isComparable = isRewrite(text, changes);
    // A summary omits most of the passage, and its diff does not tell what became of a word.
    if (!isComparable && expectedChanges.includes("shorter")) return [];
    const edited = createEditedText(text, changes, rejectedIndices);
    const runIndices = listRunIndices(text, changes, isComparable ? SENTENCE_BOUNDARY : LINE_BOUNDARY);
    return protectedTerms.flatMap((term) =>
      findLostOccurrences(edited, term, runIndices).map(({ from, to, changes: nearby }) => {
        const overlapping = nearby.filter(({ passage }) => passage.from < to && passage.to > from);
        return {
          code: "protected-term",
          message: `“${term}” is a protected term.`,
          changes: (overlapping.length > 0 ? overlapping : nearby).map(({ index }) => index),
        };
      }),
    );
  },
};
