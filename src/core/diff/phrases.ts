import type { Change } from "./changes.ts";
import { isWord } from "./words.ts";

const SENTENCE_END = /[.!?؟]\s|[。！？\n]/;
/** The maximum unchanged text between two joined changes: in general, and between paired delimiters. */
const MAX_GAP_CHARS = 5;
const MAX_ENCLOSED_CHARS = 120;
const PAIRED_DELIMITER = /[[\]`$]|\*\*|==|~~|%%/g;

const getChangeSize = ({ from, to, insert }: Change) => Math.max(to - from, insert.length);

const joinChanges = (passage: string, first: Change, second: Change): Change => ({
  from: first.from,
  to: second.to,
  insert: first.insert + passage.slice(first.to, second.from) + second.insert,
});

/** Whether the unchanged text between `first` and `second` is too short to be displayed by itself. */
function shouldJoinChanges(passage: string, first: Change, second: Change): boolean {
  if (second.from - first.to > MAX_GAP_CHARS) return false;
  const gap = passage.slice(first.to, second.from);
  if (SENTENCE_END.test(gap)) return false;
  return gap.length <= (isWord(gap) ? Math.min(getChangeSize(first), getChangeSize(second)) : 3) || gap.trim() === "";
}

/**
 * Returns the index of the last change that must be accepted or rejected together with `changes[start]`. Accepting only
 * one delimiter of a link, code span or emphasis would break it.
 */
function findClosingChangeIndex(passage: string, changes: readonly Change[], start: number): number {
  const balances = new Map<string, number>();
  const countDelimiters = (text: string, sign: number) => {
    for (const delimiter of text.match(PAIRED_DELIMITER) ?? []) {
      if (delimiter === "[" || delimiter === "]")
        balances.set("[", (balances.get("[") ?? 0) + (delimiter === "[" ? sign : -sign));
      else balances.set(delimiter, (balances.get(delimiter) ?? 0) ^ 1);
    }
  };
  const openingOffset = changes[start]?.to ?? 0;
  for (let index = start, change = changes[index]; change; change = changes[++index]) {
    if (change.from - openingOffset > MAX_ENCLOSED_CHARS || passage.slice(openingOffset, change.from).includes("\n"))
      break;
    countDelimiters(passage.slice(change.from, change.to), -1);
    countDelimiters(change.insert, 1);
    if ([...balances.values()].every((balance) => balance === 0)) return index;
  }
  return start;
}

/** Merges minimal edits into phrase-sized changes, each of which the user accepts or rejects as a unit. */
export function mergeIntoPhrases(passage: string, edits: readonly Change[]): Change[] {
  const phrases: Change[] = [];
  for (let index = 0; index < edits.length;) {
    const end = findClosingChangeIndex(passage, edits, index) + 1;
    let change = edits.slice(index, end).reduce((first, second) => joinChanges(passage, first, second));
    for (let last = phrases.at(-1); last && shouldJoinChanges(passage, last, change); last = phrases.at(-1)) {
      change = joinChanges(passage, last, change);
      phrases.pop();
    }
    phrases.push(change);
    index = end;
  }
  return phrases;
}
