// Turns the tokens that occur on only one side of an edit into findings. Shared by the checks that compare tokens.
import { appendToGroup } from "../base/collections.ts";
import { findNearbyChanges, getOppositeSide, mapOffset, type BySide, type TextSide } from "../diff/edited-text.ts";
import { findCommonPrefix, findLineStart } from "../markdown/lines.ts";
import { findSpanAt, type Span } from "../markdown/spans.ts";
import type { CheckInput } from "./check-input.ts";
import type { Finding } from "./check.ts";

/** A token of the passage or the result that has no counterpart on the other side. */
export interface UnmatchedToken extends Span {
  /** The prefix of the finding's code. */
  readonly kind: string;
  /** The name of the kind in the finding's message. */
  readonly label: string;
}

const MAX_EXCERPT_CHARS = 60;
const MAX_EXCERPT_SOURCE_CHARS = 200;
const MAX_CAUSE_DISTANCE = 200;
const MAX_FALLBACK_CHANGES = 50;

const sortUniqueIndices = (indices: readonly number[]) => [...new Set(indices)].sort((a, b) => a - b);

/** The changes that touch `span`, or that enclose it in a token of the other side, such as a new code block. */
function findAdjacentChanges({ edited, syntax }: CheckInput, side: TextSide, span: Span) {
  const nearby = findNearbyChanges(edited, side, span, 1);
  if (nearby.some((change) => change[side].to > span.from && change[side].from < span.to)) {
    return findNearbyChanges(edited, side, span);
  }
  const oppositeSide = getOppositeSide(side);
  const enclosing = findSpanAt(syntax[oppositeSide].tokens, mapOffset(edited, side, span.from));
  const boundaries = enclosing ? [enclosing.from, enclosing.to] : [];
  return [
    ...nearby,
    ...boundaries.flatMap((offset) => findNearbyChanges(edited, oppositeSide, { from: offset, to: offset })),
  ];
}

/** For a token that depends on its line (a task box, a block id) or on an earlier opening delimiter. */
function findDistantChanges({ edited }: CheckInput, side: TextSide, span: Span) {
  const from = Math.max(findLineStart(edited[side], span.from), span.from - MAX_CAUSE_DISTANCE);
  const nearby = findNearbyChanges(edited, side, { from, to: span.to }, MAX_CAUSE_DISTANCE);
  return nearby.length > 0 ? nearby : edited.appliedChanges.slice(0, MAX_FALLBACK_CHANGES);
}

/** Returns the ascending indices of the changes that removed `span` from the passage or added it to the result. */
export function findCausingChanges(input: CheckInput, side: TextSide, span: Span): number[] {
  const adjacent = findAdjacentChanges(input, side, span);
  const causes = adjacent.length > 0 ? adjacent : findDistantChanges(input, side, span);
  return sortUniqueIndices(causes.map((change) => change.index));
}

/** Quotes `span` on one line, truncated to `MAX_EXCERPT_CHARS`. A link destination is quoted without `](` and `)`. */
export function quoteExcerpt(text: string, { from, to }: Span): string {
  const source = text.slice(from, Math.min(to, from + MAX_EXCERPT_SOURCE_CHARS));
  const excerpt = source.startsWith("]") ? source.replace(/^\]\(|\)$/g, "") : source;
  const chars = [...excerpt.replace(/\s+/g, " ")];
  return `“${chars.length > MAX_EXCERPT_CHARS ? `${chars.slice(0, MAX_EXCERPT_CHARS - 1).join("")}…` : chars.join("")}”`;
}

/** Skips the start that both spans share, if their excerpts would otherwise end before they differ. */
function quoteDifference({ edited }: CheckInput, { passage, result }: BySide<Span>): BySide<string> {
  const before = edited.passage.slice(passage.from, passage.to);
  const shared = findCommonPrefix([before, edited.result.slice(result.from, result.to)]);
  const lineStart = findLineStart(shared, shared.length);
  const contextStart = shared.length - MAX_EXCERPT_CHARS / 2;
  const start = lineStart >= contextStart ? lineStart : shared.indexOf(" ", contextStart) + 1 || contextStart;
  const skippedCount = shared.length > MAX_EXCERPT_CHARS / 2 ? start : 0;
  const quote = (text: string, { from, to }: Span) =>
    quoteExcerpt(text, { from: from + skippedCount, to }).replace("“", skippedCount > 0 ? "“…" : "“");
  return { passage: quote(edited.passage, passage), result: quote(edited.result, result) };
}

/** Reports that the result has `spans.result` in place of `spans.passage`. */
export function reportChangedSpan(input: CheckInput, spans: BySide<Span>, kind: string, label: string): Finding {
  const excerpts = quoteDifference(input, spans);
  return {
    code: `${kind}-changed`,
    message: `The ${label} ${excerpts.passage} became ${excerpts.result}.`,
    changes: sortUniqueIndices([
      ...findCausingChanges(input, "passage", spans.passage),
      ...findCausingChanges(input, "result", spans.result),
    ]),
  };
}

export const reportLostToken = (input: CheckInput, token: UnmatchedToken): Finding => ({
  code: `${token.kind}-lost`,
  message: `The ${token.label} ${quoteExcerpt(input.edited.passage, token)} is gone.`,
  changes: findCausingChanges(input, "passage", token),
});

export const reportAddedToken = (input: CheckInput, token: UnmatchedToken): Finding => ({
  code: `${token.kind}-added`,
  message: `The ${token.label} ${quoteExcerpt(input.edited.result, token)} was not in the passage.`,
  changes: findCausingChanges(input, "result", token),
});

/**
 * Pairs each lost token with an added one that has the same kind and the same first change. An added token of
 * `wrapperKind` can replace one of any kind, as inline code does by wrapping a link. `tokens` ascend on each side.
 */
export function pairTokens<Token extends UnmatchedToken>(
  input: CheckInput,
  tokens: BySide<readonly Token[]>,
  wrapperKind?: string,
): { lost: { token: Token; replacement: Token | undefined }[]; added: Token[] } {
  // Each group is a stack with its first token on top.
  const candidates = new Map<string, Token[]>();
  for (const token of [...tokens.result].reverse()) {
    const [firstChange] = findCausingChanges(input, "result", token);
    appendToGroup(candidates, `${token.kind} ${firstChange}`, token);
    if (token.kind === wrapperKind) appendToGroup(candidates, `* ${firstChange}`, token);
  }
  const unpaired = new Set(tokens.result);
  const takeCandidate = (key: string) => {
    const token = candidates.get(key)?.pop();
    return token && unpaired.delete(token) ? token : undefined;
  };
  const lost = tokens.passage.map((token) => {
    const [firstChange] = findCausingChanges(input, "passage", token);
    return { token, replacement: takeCandidate(`${token.kind} ${firstChange}`) ?? takeCandidate(`* ${firstChange}`) };
  });
  return { lost, added: [...unpaired] };
}
