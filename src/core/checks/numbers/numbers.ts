import { appendToGroup } from "../../base/collections.ts";
import { memoizeByObject } from "../../base/memoize.ts";
import type { AlignedGroup } from "../../diff/alignment/alignment.ts";
import { getOppositeSide, type BySide, type TextSide } from "../../diff/edited-text.ts";
import { findSpanFrom } from "../../markdown/spans.ts";
import type { SyntaxScan } from "../../markdown/syntax.ts";
import type { CheckInput } from "../check-input.ts";
import type { Check } from "../check.ts";
import { reportAddedToken, reportChangedSpan, reportLostToken } from "../unmatched-tokens.ts";
import { scanNumericTokens, type NumericToken } from "./numeric-tokens.ts";
import { compareQuantities, createTokenMatcher } from "./quantities.ts";

/** The passage's side is the same for every choice of accepted changes. */
const scanPassage = memoizeByObject(({ prose }: SyntaxScan) => scanNumericTokens(prose));

const SCRIPT_SAMPLE_CHARS = 2000;

/** Whether most letters of `prose` are in a script whose number words, months and weekdays can be read. */
function hasKnownNumberWords(prose: string): boolean {
  const letters = prose.slice(0, SCRIPT_SAMPLE_CHARS).replace(/\P{L}/gu, "");
  const otherLetters = letters.replace(/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}]/gu, "");
  return otherLetters.length <= letters.length / 2;
}

/** Returns the `tokens` in the segments of `side`, for each of `groups`. */
function groupTokens(tokens: readonly NumericToken[], groups: readonly AlignedGroup[], side: TextSide) {
  const segments = groups
    .flatMap((group, groupIndex) => group[side].map(({ from, to }) => ({ from, to, groupIndex })))
    .sort((a, b) => a.from - b.from);
  const tokensByGroup = new Map<number, NumericToken[]>();
  for (const token of tokens) {
    const segment = findSpanFrom(segments, token.from + 1);
    if (segment && segment.from < token.to) appendToGroup(tokensByGroup, segment.groupIndex, token);
  }
  return groups.map((_, index) => tokensByGroup.get(index) ?? []);
}

function partitionTokens(tokens: BySide<readonly NumericToken[]>, groups: readonly AlignedGroup[]) {
  const [passage, result] = [
    groupTokens(tokens.passage, groups, "passage"),
    groupTokens(tokens.result, groups, "result"),
  ];
  return groups.map((_, index) => ({ passage: passage[index] ?? [], result: result[index] ?? [] }));
}

/** Returns the tokens that were substituted within their sentence, and those that their sentence lost or gained. */
function compareSentences(input: CheckInput, tokens: BySide<readonly NumericToken[]>) {
  const prose = { passage: input.syntax.passage.prose, result: input.syntax.result.prose };
  const comparisons = partitionTokens(tokens, input.alignment.sentences)
    .filter(({ passage, result }) => passage.length + result.length > 0)
    .map((sentenceTokens) => compareQuantities(prose, sentenceTokens));
  const collectUnmatched = (side: TextSide) =>
    comparisons.flatMap(({ unmatched }) => unmatched[side]).sort((a, b) => a.from - b.from);
  return {
    substitutions: comparisons.flatMap(({ substitutions }) => substitutions),
    unmatched: { passage: collectUnmatched("passage"), result: collectUnmatched("result") },
  };
}

/**
 * Reports numbers, amounts and dates that are lost, changed or added, under the kind `figure`. Each is compared within
 * its sentence. A blank passage has no numbers to preserve, so nothing is reported for it.
 */
export const numbersCheck: Check = {
  run(input) {
    const { passage, syntax, alignment, expectedChanges } = input;
    if (passage.text.trim() === "") return [];
    const tokens = { passage: scanPassage(syntax.passage), result: scanNumericTokens(syntax.result.prose) };
    const { substitutions, unmatched } = compareSentences(input, tokens);

    // A rewording may move or repeat a figure within its block, or within the whole text if the blocks change too.
    const isRestructured = (["shorter", "longer", "structure"] as const).some((change) => expectedChanges.has(change));
    const scopes = isRestructured
      ? [tokens]
      : expectedChanges.size > 0
        ? partitionTokens(tokens, alignment.blocks)
        : [];
    const listReportable = (side: TextSide) => {
      const remaining = new Set(unmatched[side]);
      for (const scope of scopes) {
        const candidates = scope[side].filter((token) => remaining.has(token));
        if (candidates.length === 0) continue;
        for (const token of candidates.filter(createTokenMatcher(scope[getOppositeSide(side)])))
          remaining.delete(token);
      }
      // A figure that moves to another block is unmatched on both sides.
      const hasMoved = createTokenMatcher(unmatched[getOppositeSide(side)]);
      const comparesWords =
        !expectedChanges.has("language") || hasKnownNumberWords(syntax[getOppositeSide(side)].prose);
      return [...remaining]
        .filter(({ from, to }) => comparesWords || /\p{N}/u.test(syntax[side].prose.slice(from, to)))
        .filter((token) => !hasMoved(token))
        .map(({ from, to }) => ({ kind: "figure", label: "figure", from, to }));
    };
    // A summary's sentence draws on several of the passage, so only a figure in the same unit replaces another.
    const isSummary = expectedChanges.has("shorter");
    const isInPassage = createTokenMatcher(tokens.passage);
    const changed = substitutions.filter(
      (pair) =>
        !isSummary || !isInPassage(pair.result) || (pair.passage.unit !== "" && pair.passage.unit === pair.result.unit),
    );
    return [
      ...changed.map((pair) => reportChangedSpan(input, pair, "figure", "figure")),
      ...(isSummary ? [] : listReportable("passage")).map((token) => reportLostToken(input, token)),
      ...listReportable("result").map((token) => reportAddedToken(input, token)),
    ];
  },
};
