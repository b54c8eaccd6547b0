import { findPartitionPoint } from "../base/binary-search.ts";

export interface Span {
  readonly from: number;
  readonly to: number;
}

/** Overwrites `spans`, which must ascend, with U+FFFC so that no pattern matches in them. Offsets are preserved. */
export function maskSpans(text: string, spans: readonly Span[]): string {
  let masked = "";
  for (const { from, to } of spans) masked += text.slice(masked.length, from) + "\uFFFC".repeat(to - from);
  return masked + text.slice(masked.length);
}

/** Deletes `spans`, which must be ascending and disjoint. */
export const removeSpans = (text: string, spans: readonly Span[]): string =>
  spans.map(({ from }, index) => text.slice(spans[index - 1]?.to ?? 0, from)).join("") +
  text.slice(spans.at(-1)?.to ?? 0);

/** Sorts `spans` and merges those that overlap. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const span of [...spans].sort((a, b) => a.from - b.from)) {
    const last = (result.at(-1)?.to ?? 0) > span.from ? result.pop() : undefined;
    result.push(last ? { from: last.from, to: Math.max(last.to, span.to) } : span);
  }
  return result;
}

/** Returns the first of the ascending `spans` that ends at or after `offset`. */
export const findSpanFrom = <T extends Span>(spans: readonly T[], offset: number): T | undefined =>
  spans[findPartitionPoint(spans, (span) => span.to >= offset)];

export function findSpanAt<T extends Span>(spans: readonly T[], offset: number): T | undefined {
  const span = findSpanFrom(spans, offset);
  return span && span.from <= offset ? span : undefined;
}

/** Returns `span` without the whitespace that `text` has at its ends. */
export function trimSpan(text: string, span: Span): Span {
  const source = text.slice(span.from, span.to);
  const to = span.from + source.trimEnd().length;
  return { from: to - source.trim().length, to };
}

export const moveSpan = ({ from, to }: Span, distance: number): Span => ({ from: from + distance, to: to + distance });
