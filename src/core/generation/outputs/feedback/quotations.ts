/** Finds what a reply quotes, and where the passage has it. */
import type { MarkdownBlock, MarkdownSpan } from "../../../markdown/nodes.ts";
import { removeQuoteMarkers } from "../../../markdown/lines.ts";
import { findSpans, type MarkdownDocument } from "../../../markdown/parser.ts";
import { findSpanFrom, mergeSpans, moveSpan, type Span } from "../../../markdown/spans.ts";
import type { Passage } from "../../../passage/passage.ts";
import { createPassageSearch, splitWordTokens } from "./passage-search.ts";
import { findQuotedRanges, hasQuotationMark } from "./quotation-marks.ts";

/** `from` and `to` are offsets in the reply. */
export interface Quotation extends Span {
  readonly text: string;
  /** The occurrences, as offsets in the passage's text. Empty if the quotation is not found. */
  readonly ranges: readonly Span[];
  /** The text is wording that the model proposes, so the passage is not expected to have it. */
  readonly isSuggestion?: boolean;
}

/** Text that is a quotation only if the passage has it, or if the reply quotes other text with the same `style`. */
interface StyledText extends Quotation {
  /** The kind of an inline span or a block, or the column of a table. */
  readonly style: string;
}

const QUOTING_SPAN_KINDS = new Set<MarkdownSpan["kind"]>(["emphasis", "strong", "code", "highlight", "strikethrough"]);
/** Styled text with fewer words may match by chance, or be a term. */
const MIN_PHRASE_WORDS = 3;

export const isAnchored = ({ ranges }: Quotation): boolean => ranges.length > 0;

const countWordTokens = ({ text }: Quotation) => splitWordTokens(text).length;

/** Removes the `candidates` that overlap one of the ascending `quotations`, or an earlier candidate. */
function removeOverlaps<T extends Span>(candidates: readonly T[], quotations: readonly Span[]): T[] {
  let end = 0;
  return candidates.filter(({ from, to }) => {
    if (from < end || (findSpanFrom(quotations, from + 1)?.from ?? Infinity) < to) return false;
    end = to;
    return true;
  });
}

/** Keeps the styled texts that the passage has, and the phrases in a style that the reply uses for quotations. */
function selectStyledQuotations(candidates: readonly StyledText[]): Quotation[] {
  const isPhrase = (candidate: StyledText) => countWordTokens(candidate) >= MIN_PHRASE_WORDS;
  const quotingStyles = new Set(
    candidates.filter((each) => isAnchored(each) && isPhrase(each)).map(({ style }) => style),
  );
  // Positive if the passage has most texts of a style, as it has the cells of a column of misspelled words.
  const anchorBalances = new Map<string, number>();
  for (const each of candidates)
    anchorBalances.set(each.style, (anchorBalances.get(each.style) ?? 0) + (isAnchored(each) ? 1 : -1));
  const selected = candidates.filter((candidate) => {
    const { style, text } = candidate;
    // Bold text is usually the title of a point.
    if (style === "strong") return isAnchored(candidate) && countWordTokens(candidate) > 1;
    if (isPhrase(candidate)) return isAnchored(candidate) || quotingStyles.has(style);
    const isPlausible = !style.startsWith("column") || quotingStyles.has(style) || (anchorBalances.get(style) ?? 0) > 0;
    return isAnchored(candidate) && isPlausible && /\p{L}/u.test(text);
  });
  return removeOverlaps(selected, []).map(({ from, to, text, ranges }) => ({ from, to, text, ranges }));
}

/** Returns the quotations of `reply`, ascending and disjoint. */
export function findQuotations(reply: MarkdownDocument, passage: Passage, gaps: readonly Span[]): Quotation[] {
  const search = createPassageSearch(passage, gaps);

  function createQuotation({ from, to }: Span): Quotation {
    const lines = reply.text.slice(from, to).split("\n");
    const text = lines.map((line) => removeQuoteMarkers(line, lines.length > 1 ? 1 : 0).trim()).join(" ");
    return { from, to, text, ranges: search(text) };
  }

  /** The search ignores punctuation, so it would also match two quotations of adjacent text as one. */
  const isInPassage = (text: string) =>
    search(text).some(({ from, to }) => !hasQuotationMark(text) || hasQuotationMark(passage.text.slice(from, to)));

  const findMarkedQuotations = ({ from, to }: Span) =>
    findQuotedRanges(reply.text.slice(from, to), isInPassage)
      .map((range) => createQuotation(moveSpan(range, from)))
      .filter((quotation) => countWordTokens(quotation) > 0);

  /** A block quote may also hold a label, several excerpts, or the comment on an excerpt. */
  function findBlockQuotations({ content }: MarkdownBlock, spans: readonly MarkdownSpan[]): Quotation[] {
    const marked = findMarkedQuotations(content);
    const whole = createQuotation(content);
    const isOneMarkedText =
      marked.length === 1 && marked.every((each) => countWordTokens(each) === countWordTokens(whole));
    if (isOneMarkedText) return marked;
    if (isAnchored(whole)) return [whole];
    const labelEnds = new Map(spans.filter(({ kind }) => kind === "strong").map(({ from, to }) => [from, to]));
    const lines = Array.from(reply.text.slice(content.from, content.to).matchAll(/[^\s>].*/g), ({ 0: line, index }) => {
      const { from, to } = moveSpan({ from: index, to: index + line.length }, content.from);
      return createQuotation({ from: Math.min(to, labelEnds.get(from) ?? from), to });
    });
    const anchoredLines = lines.filter(isAnchored);
    const parts = [...anchoredLines, ...removeOverlaps(marked, anchoredLines)];
    return parts.length > 0 ? parts.sort((a, b) => a.from - b.from) : [whole];
  }

  const quotations: Quotation[] = [];
  const styledTexts: StyledText[] = [];
  const callouts = new Set<Span>();
  for (const block of reply.blocks) {
    const spans = findSpans(reply, block.content).filter(({ from, to }) => from >= block.from && to <= block.to);
    const quote = block.containers.filter(({ kind }) => kind === "quote").at(-1);
    if (quote && spans[0]?.kind === "callout") callouts.add(quote);
    const rows = block.table?.rows.slice(1);
    const explicit =
      quote && !callouts.has(quote) && block.kind === "paragraph"
        ? findBlockQuotations(block, spans)
        : (rows?.flatMap(({ cells }) => cells) ?? [block.content]).flatMap(findMarkedQuotations);
    const styledRanges = [
      ...(block.kind === "code" ? [{ ...block.content, style: "fence" }] : []),
      ...(rows ?? []).flatMap(({ cells }) =>
        cells.map((cell, index) => ({ ...cell, style: `column ${block.from} ${index}` })),
      ),
      ...spans
        .filter(({ kind }) => QUOTING_SPAN_KINDS.has(kind))
        .map(({ kind, content }) => ({ ...content, style: kind })),
    ].sort((a, b) => a.from - b.from);
    const explicitRanges = mergeSpans(explicit);
    for (const quotation of explicit) quotations.push(quotation);
    for (const range of styledRanges)
      if (removeOverlaps([range], explicitRanges).length > 0)
        styledTexts.push({ ...createQuotation(range), style: range.style });
  }
  return [...quotations, ...selectStyledQuotations(styledTexts)].sort((a, b) => a.from - b.from);
}
