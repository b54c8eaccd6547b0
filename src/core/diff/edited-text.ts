import { findPartitionPoint } from "../base/binary-search.ts";
import type { Span } from "../markdown/spans.ts";
import { applyChanges, type Change } from "./changes.ts";

/** An accepted change: its index among all changes, and its span in each text. */
export interface AppliedChange {
  readonly index: number;
  readonly passage: Span;
  readonly result: Span;
}

export type TextSide = "passage" | "result";

export type BySide<T> = Readonly<Record<TextSide, T>>;

export const getOppositeSide = (side: TextSide): TextSide => (side === "passage" ? "result" : "passage");

/** A passage, the result of applying its accepted changes, and those changes in ascending order. */
export interface EditedText extends BySide<string> {
  readonly appliedChanges: readonly AppliedChange[];
}

export function createEditedText(
  passage: string,
  changes: readonly Change[],
  rejectedIndices?: ReadonlySet<number>,
): EditedText {
  const appliedChanges: AppliedChange[] = [];
  let shift = 0;
  changes.forEach(({ from, to, insert }, index) => {
    if (rejectedIndices?.has(index)) return;
    appliedChanges.push({
      index,
      passage: { from, to },
      result: { from: from + shift, to: from + shift + insert.length },
    });
    shift += insert.length - (to - from);
  });
  return {
    passage,
    result: applyChanges(
      passage,
      changes.filter((_, index) => !rejectedIndices?.has(index)),
    ),
    appliedChanges,
  };
}

/**
 * Returns the changes that overlap `span` or are within `maxDistance` characters of it. 0 includes adjacent changes.
 */
export function findNearbyChanges(
  { appliedChanges }: EditedText,
  side: TextSide,
  span: Span,
  maxDistance = 0,
): readonly AppliedChange[] {
  const firstIndex = findPartitionPoint(appliedChanges, (change) => change[side].to >= span.from - maxDistance);
  return appliedChanges.slice(
    firstIndex,
    findPartitionPoint(appliedChanges, (change) => change[side].from > span.to + maxDistance),
  );
}

/** Maps `offset`, which is in unchanged text of `side`, to the opposite side. */
export function mapOffset({ appliedChanges }: EditedText, side: TextSide, offset: number): number {
  const previous = appliedChanges[findPartitionPoint(appliedChanges, (change) => change[side].to > offset) - 1];
  return previous ? offset - previous[side].to + previous[getOppositeSide(side)].to : offset;
}
