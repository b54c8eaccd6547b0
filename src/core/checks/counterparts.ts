import type { AlignedGroup } from "../diff/alignment/alignment.ts";
import type { BySide } from "../diff/edited-text.ts";
import { findSpanFrom, type Span } from "../markdown/spans.ts";

export const getExtent = (spans: readonly Span[]): Span => ({ from: spans[0]?.from ?? 0, to: spans.at(-1)?.to ?? 0 });

/** Returns a function that finds the extent, on both sides, of the group that contains a span of the passage. */
export function createCounterpartFinder(groups: readonly AlignedGroup[]): (span: Span) => BySide<Span> | undefined {
  const segments = groups
    .flatMap((group) => group.passage.map(({ from, to }) => ({ from, to, group })))
    .sort((a, b) => a.from - b.from);
  return (span) => {
    const segment = findSpanFrom(segments, span.from + 1);
    if (!segment || segment.from >= span.to || segment.group.result.length === 0) return undefined;
    return { passage: getExtent(segment.group.passage), result: getExtent(segment.group.result) };
  };
}
