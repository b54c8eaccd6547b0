/** Markup whose text may be reworded, so that it is compared by its presence and not by its content. */
import type { Change } from "../../diff/changes.ts";
import { findNearbyChanges, getOppositeSide, type TextSide } from "../../diff/edited-text.ts";
import type { MarkdownSpan } from "../../markdown/nodes.ts";
import { findSpanAt, type Span } from "../../markdown/spans.ts";
import type { CheckInput } from "../check-input.ts";
import type { Check, Finding } from "../check.ts";
import { createCounterpartFinder } from "../counterparts.ts";
import { reportAddedToken, reportLostToken } from "../unmatched-tokens.ts";

const MARKUP_LABELS: Partial<Record<MarkdownSpan["kind"], string>> = {
  emphasis: "emphasis",
  strong: "emphasis",
  highlight: "highlight",
  strikethrough: "strikethrough",
};

const SYMBOL = /\p{Extended_Pictographic}/gu;

interface Markup extends Span {
  readonly kind: string;
  readonly label: string;
  readonly content: Span;
}

function listMarkup({ syntax }: CheckInput, side: TextSide): Markup[] {
  return syntax[side].spans.flatMap(({ kind, from, to, content }) => {
    const label = MARKUP_LABELS[kind];
    return label ? [{ kind: label, label, from, to, content }] : [];
  });
}

/** Returns as many of `own` as `other` has fewer, preferring those whose delimiters a change touches. */
function findSurplus<T extends Span>(
  { edited }: CheckInput,
  side: TextSide,
  own: readonly T[],
  other: readonly T[],
  getKey: (item: T, side: TextSide) => string,
): T[] {
  const counts = new Map<string, number>();
  const oppositeSide = getOppositeSide(side);
  for (const key of other.map((item) => getKey(item, oppositeSide))) counts.set(key, (counts.get(key) ?? 0) + 1);
  const isTouched = ({ from, to }: Span) =>
    [from, to - 1].some((offset) =>
      findNearbyChanges(edited, side, { from: offset, to: offset + 1 }).some(
        (change) => change[side].from <= offset && change[side].to > offset,
      ),
    );
  return [...own.filter((item) => !isTouched(item)), ...own.filter(isTouched)].filter((item) => {
    const key = getKey(item, side);
    const count = counts.get(key) ?? 0;
    counts.set(key, count - 1);
    return count <= 0;
  });
}

/** Returns the change that puts the delimiters of `markup` back, if its words are once in `block` of the result. */
function findMarkupFix({ edited, syntax }: CheckInput, markup: Markup, block: Span): Change | undefined {
  const words = edited.passage.slice(markup.content.from, markup.content.to);
  const text = syntax.result.prose.slice(block.from, block.to);
  const offsets: number[] = [];
  for (
    let index = text.indexOf(words);
    index >= 0 && offsets.length < 2;
    index = text.indexOf(words, index + words.length)
  )
    if (!/[\p{Ll}\p{Lu}\d]/u.test(text.charAt(index - 1) + text.charAt(index + words.length)))
      offsets.push(block.from + index);
  const [from] = offsets;
  if (from === undefined || offsets.length > 1) return undefined;
  return { from, to: from + words.length, insert: edited.passage.slice(markup.from, markup.to) };
}

function reportMarkup(input: CheckInput): Finding[] {
  const { expectedChanges, alignment } = input;
  const [before, after] = [listMarkup(input, "passage"), listMarkup(input, "result")];
  const getKind = ({ kind }: Markup) => kind;
  const findCounterpart = createCounterpartFinder(alignment.sentences);
  const lost = findSurplus(input, "passage", before, after, getKind).flatMap((markup): Finding[] => {
    const sentences = findCounterpart(markup);
    const fix = sentences && findMarkupFix(input, markup, sentences.result);
    // Emphasis may go with its words in a rewording. Struck-out words must not become live text even in a summary.
    const isLoss = expectedChanges.has("shorter")
      ? markup.kind === "strikethrough" && fix !== undefined
      : markup.kind !== "emphasis" ||
        fix !== undefined ||
        !expectedChanges.has("wording") ||
        expectedChanges.has("language");
    return isLoss ? [{ ...reportLostToken(input, markup), fix }] : [];
  });
  const added = findSurplus(input, "result", after, before, getKind).filter(
    ({ kind }) => kind === "strikethrough" || expectedChanges.size === 0,
  );
  return [...lost, ...added.map((markup) => reportAddedToken(input, markup))];
}

/** In a task, plugins read a symbol as a field. Elsewhere it is tone, which a rewording may change. */
function reportSymbols(input: CheckInput): Finding[] {
  const { expectedChanges, syntax, blocks, edited } = input;
  if (expectedChanges.has("shorter")) return [];
  const listSymbols = (side: TextSide) =>
    Array.from(syntax[side].prose.matchAll(SYMBOL), ({ 0: symbol, index }) => ({
      from: index,
      to: index + symbol.length,
    }));
  const isInTask = ({ from }: Span) =>
    findSpanAt(syntax.passage.tokens, findSpanAt(blocks.passage, from)?.from ?? -1)?.kind === "task";
  const getSymbol = ({ from, to }: Span, side: TextSide) => edited[side].slice(from, to);
  const symbols = listSymbols("passage");
  return findSurplus(input, "passage", symbols, symbols.length > 0 ? listSymbols("result") : [], getSymbol)
    .filter((symbol) => !expectedChanges.has("wording") || isInTask(symbol))
    .map((symbol) => reportLostToken(input, { ...symbol, kind: "symbol", label: "symbol" }));
}

/** Reports lost emphasis, highlights, strikethrough and symbols. */
export const markupCheck: Check = {
  run: (input) => (input.passage.text.trim() === "" ? [] : [...reportMarkup(input), ...reportSymbols(input)]),
};
