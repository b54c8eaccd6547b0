import { createSpan, type EmphasisKind, type MarkdownSpan } from "./nodes.ts";

/** A run of `*`, `_`, `~` or `=`. `from` and `to` shrink as its characters are paired. */
export interface DelimiterRun {
  readonly char: string;
  readonly length: number;
  readonly canOpen: boolean;
  readonly canClose: boolean;
  from: number;
  to: number;
}

const DOUBLED_KINDS: Readonly<Record<string, EmphasisKind>> = { "~": "strikethrough", "=": "highlight" };
const PUNCTUATION = /[\p{P}\p{S}]/u;

/** Classifies the run from `from` to `to` in `text`. Returns null if it can neither open nor close a span. */
export function parseDelimiterRun(text: string, from: number, to: number): DelimiterRun | null {
  const [char, before, after] = [text.charAt(from), text.charAt(from - 1), text.charAt(to)];
  if (char in DOUBLED_KINDS && to - from !== 2) return null;
  // Obsidian renders `**Note:**text`, so unlike in CommonMark only whitespace disqualifies a side, except for `_`.
  const isBoundary = (neighbor: string) => char !== "_" || neighbor.trim() === "" || PUNCTUATION.test(neighbor);
  const isInner = (inner: string, outer: string) =>
    inner.trim() !== "" && isBoundary(outer) && (to - from > 1 || !PUNCTUATION.test(inner) || !/[a-z\d]/i.test(outer));
  const [canOpen, canClose] = [isInner(after, before), isInner(before, after)];
  return canOpen || canClose ? { char, length: to - from, canOpen, canClose, from, to } : null;
}

/** CommonMark's rule of three, which makes the `**` of `*a**b**c*` a pair. */
const canPair = (open: DelimiterRun, close: DelimiterRun) =>
  open.char === close.char &&
  !((open.canClose || close.canOpen) && (open.length + close.length) % 3 === 0 && open.length % 3 !== 0);

/** Pairs `runs` with CommonMark's algorithm, and appends the resulting spans to `spans`. */
export function pairDelimiterRuns(runs: readonly DelimiterRun[], spans: MarkdownSpan[]): void {
  const openers: DelimiterRun[] = [];
  /** For each class of closing run, the offset before which it has no opener. This keeps the search linear. */
  const searchedOffsets = new Map<string, number>();
  for (const close of runs) {
    const runClass = `${close.char}${close.length % 3}${close.canOpen}`;
    const searchedOffset = searchedOffsets.get(runClass) ?? 0;
    for (let index = openers.length - 1; close.canClose && close.from < close.to; index--) {
      const open = openers[index];
      if (!open || open.from < searchedOffset) {
        searchedOffsets.set(runClass, close.from);
        break;
      }
      if (!canPair(open, close)) continue;
      const length = Math.min(2, open.to - open.from, close.to - close.from);
      open.to -= length;
      close.from += length;
      const kind = DOUBLED_KINDS[close.char] ?? (length === 2 ? "strong" : "emphasis");
      spans.push(createSpan(kind, open.to, close.from, length));
      index = openers.length = open.from < open.to ? index + 1 : index;
    }
    if (close.canOpen && close.from < close.to) openers.push(close);
  }
}
