/** Words a finding about meaning: it quotes both sides of the changes that caused it. */
import type { BySide, TextSide } from "../../diff/edited-text.ts";
import { trimSpan, type Span } from "../../markdown/spans.ts";
import type { CheckInput } from "../check-input.ts";
import type { Finding } from "../check.ts";
import { getExtent } from "../counterparts.ts";
import { quoteExcerpt } from "../unmatched-tokens.ts";
import { listTouchingChanges, type SentencePair } from "./sentence-pairs.ts";

const CONTEXT_CHARS = 16;

/** Widens `span` by the whole words within `CONTEXT_CHARS` on each side, inside `bounds`. */
function addContext(text: string, span: Span, bounds: Span): Span {
  const [start, end] = [Math.max(bounds.from, span.from - CONTEXT_CHARS), Math.min(bounds.to, span.to + CONTEXT_CHARS)];
  const [before, after] = [text.slice(start, Math.max(start, span.from)), text.slice(Math.min(end, span.to), end)];
  const from = start === bounds.from ? start : start + before.indexOf(" ") + 1;
  const to = end === bounds.to || !after.includes(" ") ? end : span.to + after.lastIndexOf(" ");
  return { from: Math.min(from, span.from), to: Math.max(to, span.to) };
}

/** The finding's changes are those at `evidence`, or all of `pair` if there are none. */
export function reportMeaning(
  { edited }: CheckInput,
  pair: SentencePair,
  { code, summary, ...evidence }: { readonly code: string; readonly summary: string } & Partial<BySide<Span>>,
): Finding {
  const touching = listTouchingChanges(edited, {
    passage: [evidence.passage ?? []].flat(),
    result: [evidence.result ?? []].flat(),
  });
  const changes = touching.length > 0 ? touching : pair.changes;
  const quote = (side: TextSide) => {
    const extent = getExtent(changes.map((change) => change[side]));
    const span = addContext(edited[side], extent, getExtent(pair[side]));
    const start =
      evidence[side] && evidence[side].from - extent.from > 2 * CONTEXT_CHARS
        ? addContext(edited[side], evidence[side], span).from
        : span.from;
    return quoteExcerpt(edited[side], trimSpan(edited[side], { from: start, to: span.to }));
  };
  return {
    code,
    message: `${summary}: ${quote("passage")} became ${quote("result")}.`,
    changes: changes.map(({ index }) => index),
  };
}
