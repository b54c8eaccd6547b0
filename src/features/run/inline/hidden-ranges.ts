/** Finds the suggestions that a replacing decoration hides: a table, a callout, a fold, a link's target. */
import { RangeSet } from "@codemirror/state";
import { EditorView, type DecorationSet } from "@codemirror/view";
import { findPartitionPoint } from "../../../core/base/binary-search.ts";
import type { Suggestion } from "./suggestions.ts";

/** Maps the `from` of a `ProposedChange` to the start of the line where the decoration that hides it begins. */
export type HiddenAnchors = ReadonlyMap<number, number>;

/**
 * Reads the editor's own decorations, so it covers whatever the app or another plugin replaces. Only the viewport is
 * examined: the other entries of `anchors` are kept. Returns `anchors` itself if nothing differs.
 */
export function updateHiddenAnchors(
  view: EditorView,
  pending: readonly Suggestion[],
  anchors: HiddenAnchors,
  ownDecorations: DecorationSet,
): HiddenAnchors {
  const { state, viewport } = view;
  const listTouching = (from: number, to: number) =>
    pending.slice(
      findPartitionPoint(pending, (suggestion) => suggestion.to >= from),
      findPartitionPoint(pending, (suggestion) => suggestion.from > to),
    );
  const visibleAnchors = new Map<number, number>();
  const sets = state
    .facet(EditorView.decorations)
    .map((source) => (typeof source === "function" ? source(view) : source))
    .filter((set) => set !== ownDecorations);
  RangeSet.spans(sets, viewport.from, viewport.to, {
    span() {},
    point(from, to, decoration) {
      if (from === to) return;
      const isBlock = (decoration.spec as { block?: boolean }).block === true;
      for (const suggestion of listTouching(from, to)) {
        const isWidgetHidden = from < suggestion.to && suggestion.to < to;
        const isDeletionHidden = from <= suggestion.from && suggestion.from < suggestion.to && suggestion.to <= to;
        if (isBlock || isWidgetHidden || isDeletionHidden)
          visibleAnchors.set(suggestion.proposed.from, view.lineBlockAt(from).from);
      }
    },
  });
  const changedKeys = listTouching(viewport.from, viewport.to)
    .map(({ proposed }) => proposed.from)
    .filter((key) => visibleAnchors.get(key) !== anchors.get(key));
  if (changedKeys.length === 0) return anchors;
  const nextAnchors = new Map(anchors);
  for (const key of changedKeys) nextAnchors.delete(key);
  return new Map([...nextAnchors, ...visibleAnchors]);
}
