import type { Span } from "../markdown/spans.ts";

const CONTEXT_CHARS = 48;

export function findUniqueOffset(doc: string, text: string): number | null {
  const offset = doc.indexOf(text);
  return offset >= 0 && !doc.includes(text, offset + 1) ? offset : null;
}

/**
 * Maps a range of `before` to `after`, for a note that changed while no editor tracked it. The range's text can also
 * occur elsewhere, so it must match together with its context, exactly once in each version. Returns null otherwise.
 */
export function relocateRange(before: string, { from, to }: Span, after: string): Span | null {
  if (before === after) return { from, to };
  const start = Math.max(0, from - CONTEXT_CHARS);
  const end = Math.min(before.length, to + CONTEXT_CHARS);
  for (const [left, right] of [
    [start, end],
    [start, to],
    [from, end],
  ] as const) {
    if (right - left === to - from && before.length > to - from) continue;
    const text = before.slice(left, right);
    const offset = findUniqueOffset(before, text) === null ? null : findUniqueOffset(after, text);
    if (offset !== null) return { from: offset + from - left, to: offset + to - left };
  }
  return null;
}
