import { getOppositeSide, mapOffset, type TextSide } from "../../diff/edited-text.ts";
import { findSpanAt, type Span } from "../../markdown/spans.ts";
import { getSyntaxTokenId, SYNTAX_NAMES, type SyntaxToken } from "../../markdown/syntax.ts";
import { hasConvertedTables, type CheckInput } from "../check-input.ts";
import type { Check, Finding } from "../check.ts";
import {
  findCausingChanges,
  pairTokens,
  quoteExcerpt,
  reportAddedToken,
  reportChangedSpan,
  reportLostToken,
} from "../unmatched-tokens.ts";
import { createSyntaxFixer } from "./syntax-fix.ts";

/** The number of characters beside a task box or block id that identify its line. */
const LINE_KEY_CHARS = 5;

const getLineKey = (text: string, { kind, from, to }: SyntaxToken) =>
  kind === "task" ? text.slice(to, to + LINE_KEY_CHARS) : text.slice(Math.max(0, from - LINE_KEY_CHARS), from);

/** A task box or block id belongs to its line, so an equal token on another line does not replace it. */
function isChangedOnItsLine({ edited, syntax }: CheckInput, side: TextSide, token: SyntaxToken): boolean {
  if (token.kind !== "task" && token.kind !== "block-id") return false;
  const oppositeSide = getOppositeSide(side);
  const counterpart = findSpanAt(syntax[oppositeSide].tokens, mapOffset(edited, side, token.from));
  return (
    counterpart?.kind === token.kind &&
    counterpart.key !== token.key &&
    getLineKey(edited[side], token) === getLineKey(edited[oppositeSide], counterpart)
  );
}

/**
 * Returns the multiset difference of the tokens of `side` and those of the opposite side, ascending. Tokens at an
 * unchanged position are matched first, so of several equal tokens the one that a change touches is returned.
 */
function findSurplusTokens(input: CheckInput, side: TextSide) {
  const { edited, syntax } = input;
  const oppositeTokens = syntax[getOppositeSide(side)].tokens;
  const remainingCounts = new Map<string, number>();
  for (const id of oppositeTokens.map(getSyntaxTokenId)) remainingCounts.set(id, (remainingCounts.get(id) ?? 0) + 1);
  const consumeMatch = (id: string) => {
    const remainingCount = remainingCounts.get(id) ?? 0;
    remainingCounts.set(id, remainingCount - 1);
    return remainingCount > 0;
  };
  const oppositePositions = new Set(oppositeTokens.map((token) => `${token.from} ${getSyntaxTokenId(token)}`));
  const [unmoved, moved]: [SyntaxToken[], SyntaxToken[]] = [[], []];
  for (const token of syntax[side].tokens) {
    const position = `${mapOffset(edited, side, token.from)} ${getSyntaxTokenId(token)}`;
    (oppositePositions.has(position) ? unmoved : moved).push(token);
  }
  return [...unmoved, ...moved]
    .filter((token) => isChangedOnItsLine(input, side, token) || !consumeMatch(getSyntaxTokenId(token)))
    .sort((a, b) => a.from - b.from)
    .map((token) => ({ ...token, label: SYNTAX_NAMES[token.kind] }));
}

export const isClosingTag = ({ kind, key }: SyntaxToken): boolean => kind === "html" && key.startsWith("</");

/** `token` has active content, and offsets in `text`. */
export const describeActiveContent = (text: string, token: SyntaxToken): string =>
  `New active content (${token.activeContent}), which can run or load when the note is shown: ${quoteExcerpt(text, token)}.`;

function reportActiveContent(input: CheckInput, token: SyntaxToken): Finding | undefined {
  if (!token.activeContent) return undefined;
  return {
    code: "active-content",
    message: describeActiveContent(input.edited.result, token),
    changes: findCausingChanges(input, "result", token),
  };
}

/** A summary may leave out everything else. Other notes point to a block id, and the model never saw a comment. */
const KINDS_KEPT_IN_SUMMARY: readonly SyntaxToken["kind"][] = ["properties", "comment", "block-id"];

function isExpectedLoss(input: CheckInput, { kind }: SyntaxToken): boolean {
  if (input.expectedChanges.has("shorter")) return !KINDS_KEPT_IN_SUMMARY.includes(kind);
  return kind === "table" && hasConvertedTables(input);
}

const isExpectedAddition = ({ expectedChanges }: CheckInput, { kind, key }: SyntaxToken) =>
  expectedChanges.has("structure") && (kind === "table" || (kind === "task" && !/[^\s[\]]/.test(key)));

/** Whether the passage is a part of `token`, such as a link's target. The writer then asked for that part to change. */
const enclosesRange = (token: Span, range: Span) =>
  token.from <= range.from && token.to >= range.to && token.to - token.from > range.to - range.from;

/**
 * Reports protected Markdown syntax that is lost, changed or added, and new active content. A blank passage has no
 * syntax to preserve, so only active content is reported for it.
 */
export const syntaxCheck: Check = {
  run(input) {
    // An added closing tag would duplicate the finding of its opening tag.
    const surplus = findSurplusTokens(input, "result").filter((token) => !isClosingTag(token));
    const activeFindings = surplus.flatMap((token) => reportActiveContent(input, token) ?? []);
    if (input.passage.text.trim() === "") return activeFindings;
    const tokens = {
      passage: findSurplusTokens(input, "passage"),
      result: surplus.filter((token) => !token.activeContent),
    };
    const { lost, added } = pairTokens(input, tokens, "code");
    const findFix = createSyntaxFixer(input);
    const lostFindings = lost.flatMap(({ token, replacement }): Finding[] => {
      if (!replacement)
        return isExpectedLoss(input, token) ? [] : [{ ...reportLostToken(input, token), fix: findFix(token) }];
      if (enclosesRange(token, input.range.passage) && enclosesRange(replacement, input.range.result)) return [];
      const finding = reportChangedSpan(input, { passage: token, result: replacement }, token.kind, token.label);
      const insert = input.edited.passage.slice(token.from, token.to);
      return [{ ...finding, fix: { from: replacement.from, to: replacement.to, insert } }];
    });
    const addedFindings = added
      .filter((token) => !isExpectedAddition(input, token))
      .map((token) => reportAddedToken(input, token));
    return [...lostFindings, ...activeFindings, ...addedFindings];
  },
};
