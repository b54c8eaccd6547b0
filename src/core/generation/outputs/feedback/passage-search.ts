/** Finds quoted text in a passage by its words, so that case, punctuation, spacing and Markdown syntax may differ. */
import { findPartitionPoint } from "../../../base/binary-search.ts";
import { appendToGroup } from "../../../base/collections.ts";
import type { MarkdownSpan } from "../../../markdown/nodes.ts";
import { findSpans, parseInNote } from "../../../markdown/parser.ts";
import { maskSpans, mergeSpans, moveSpan, type Span } from "../../../markdown/spans.ts";
import type { Passage } from "../../../passage/passage.ts";
import { findPrivateSpans } from "../../comments/hide.ts";

/** Returns the ascending occurrences of `quotedText`, as offsets in the passage's text. */
export type PassageSearch = (quotedText: string) => Span[];

/** Bounds the work for a common word. */
const MAX_OCCURRENCES = 200;
/** The most text that one ellipsis may stand for. */
const MAX_OMITTED_CHARS = 2000;

/** Scripts that have no spaces between words, or that attach particles to them. Each character is a token. */
const UNSPACED_CHAR = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
export const WORD_CHAR = new RegExp(String.raw`(?!${UNSPACED_CHAR}|ʼ)[\p{L}\p{N}\p{M}]`, "u");
/** Invisible characters, emphasis and an editor's brackets, as in "[s]he", do not end a word. */
const INNER_MARKS = /[\p{Cf}*[\]]+/gu;
const WORD = `(?:${WORD_CHAR.source})+`;
const TOKEN = new RegExp(`${UNSPACED_CHAR}\\p{M}*|${WORD}(?:${INNER_MARKS.source}${WORD})*`, "gu");
/** An ellipsis, or an editor's insertion in brackets. */
const OMISSION = /[…⋯]|\.(?: ?\.){2}|\[[^[\]]*\](?!\p{Ll})/u;
const QUOTATION_MARK = /\p{Quotation_Mark}/u;

const SPANS_WITH_TARGET = new Set<MarkdownSpan["kind"]>(["wikilink", "link", "reference-link"]);
const SPANS_WITHOUT_PROSE = new Set<MarkdownSpan["kind"]>([
  "embed",
  "image",
  "footnote",
  "inline-footnote",
  "citation",
  "block-id",
  "task",
  "html",
  "html-comment",
]);

interface WordToken extends Span {
  readonly key: string;
}

export const splitWordTokens = (text: string): WordToken[] =>
  Array.from(text.matchAll(TOKEN), ({ 0: word, index }) => ({
    from: index,
    to: index + word.length,
    key: word.replace(INNER_MARKS, "").normalize("NFKC").toLowerCase(),
  }));

/** Returns a search for consecutive tokens of `text`. It compares only where the rarest of them occurs. */
function createTokenSearch(text: string): PassageSearch {
  const tokens = splitWordTokens(text);
  const indicesByKey = new Map<string, number[]>();
  tokens.forEach(({ key }, index) => appendToGroup(indicesByKey, key, index));
  return (quotedText) => {
    const keys = splitWordTokens(quotedText).map(({ key }) => key);
    const indexLists = keys.map((key) => indicesByKey.get(key) ?? []);
    const rarestIndices = indexLists.reduce((a, b) => (b.length < a.length ? b : a), indexLists[0] ?? []);
    const rarestOffset = indexLists.indexOf(rarestIndices);
    const ranges: Span[] = [];
    for (const index of rarestIndices) {
      const start = index - rarestOffset;
      const [first, last] = [tokens[start], tokens[start + keys.length - 1]];
      if (!first || !last || !keys.every((key, offset) => tokens[start + offset]?.key === key)) continue;
      if (ranges.push({ from: first.from, to: last.to }) === MAX_OCCURRENCES) break;
    }
    return ranges;
  };
}

/** Matches the parts between omissions in order. Of the matches that end at the same offset, it keeps the shortest. */
function searchWithOmissions(search: PassageSearch, quotedText: string): Span[] {
  const parts = quotedText.split(OMISSION).filter((part) => splitWordTokens(part).length > 0);
  return parts.slice(1).reduce(
    (heads, part) => {
      const tails = heads.length > 0 ? search(part) : [];
      return heads.flatMap((head, index) => {
        const tail = tails[findPartitionPoint(tails, ({ from }) => from >= head.to)];
        if (!tail || tail.from - head.to > MAX_OMITTED_CHARS) return [];
        return (heads[index + 1]?.to ?? Infinity) <= tail.from ? [] : { from: head.from, to: tail.to };
      });
    },
    search(parts[0] ?? ""),
  );
}

const isSameMark = (a: string, b: string) =>
  a !== "" && (a.normalize("NFKC") === b.normalize("NFKC") || (QUOTATION_MARK.test(a) && QUOTATION_MARK.test(b)));

/** Extends each of `ranges` over the punctuation that `quotedText` also has before its first word and after its last. */
function includePunctuation(text: string, quotedText: string, ranges: readonly Span[]): Span[] {
  const tokens = splitWordTokens(quotedText);
  const [start, end] = [tokens[0]?.from ?? 0, tokens.at(-1)?.to ?? 0];
  return ranges.map(({ from, to }) => {
    let [headLength, tailLength] = [0, 0];
    while (isSameMark(quotedText.charAt(start - headLength - 1), text.charAt(from - headLength - 1))) headLength++;
    while (isSameMark(quotedText.charAt(end + tailLength), text.charAt(to + tailLength))) tailLength++;
    return { from: from - headLength, to: to + tailLength };
  });
}

/** The ranges of the note that have words in the source and none in the rendered prose, such as a link's target. */
function listUnrenderedRanges(passage: Passage): Span[] {
  const { document, range } = parseInNote(passage);
  const inlineRanges = findSpans(document, range).flatMap(({ kind, from, to, content }) => {
    if (SPANS_WITHOUT_PROSE.has(kind)) return { from, to };
    if (!SPANS_WITH_TARGET.has(kind)) return [];
    return [
      { from, to: content.from },
      { from: content.to, to },
    ];
  });
  return [...inlineRanges, ...document.containers.map(({ marker }) => marker)];
}

function maskNoteRanges({ noteBefore, text }: Passage, ranges: readonly Span[]): string {
  const clippedRanges = ranges
    .map((range) => moveSpan(range, -noteBefore.length))
    .map(({ from, to }) => ({ from: Math.max(0, from), to: Math.min(text.length, to) }));
  return maskSpans(text, mergeSpans(clippedRanges.filter(({ from, to }) => from < to)));
}

/** The search never matches a comment or one of the `gaps`, which the model did not see, and a quotation may continue across one. */
export function createPassageSearch(passage: Passage, gaps: readonly Span[]): PassageSearch {
  const privateSpans = [...findPrivateSpans(passage), ...gaps.map((gap) => moveSpan(gap, passage.noteBefore.length))];
  const sourceText = maskNoteRanges(passage, privateSpans);
  const renderedText = maskNoteRanges(passage, [...privateSpans, ...listUnrenderedRanges(passage)]);
  const searches = [...new Set([renderedText, sourceText])].map(createTokenSearch);
  const searchWords: PassageSearch = (quotedText) =>
    searches.reduce<Span[]>((ranges, search) => (ranges.length > 0 ? ranges : search(quotedText)), []);
  return (untrimmedText) => {
    const quotedText = untrimmedText.trim();
    const wholeRanges = searchWords(quotedText);
    const isWhole = wholeRanges.length > 0 || !OMISSION.test(quotedText);
    const wordRanges = isWhole ? wholeRanges : searchWithOmissions(searchWords, quotedText);
    const ranges = includePunctuation(sourceText, quotedText, wordRanges);
    const exactRanges = ranges.filter(({ from, to }) => passage.text.slice(from, to) === quotedText);
    return exactRanges.length > 0 ? exactRanges : ranges;
  };
}
