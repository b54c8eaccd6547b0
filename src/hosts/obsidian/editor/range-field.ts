import { StateEffect, StateField, type Extension, type Text, type Transaction } from "@codemirror/state";
import { BlockType, Decoration, EditorView, WidgetType } from "@codemirror/view";
import type { Span } from "../../../core/markdown/spans.ts";

/** Identifies one passage across editors, and holds its last known range and document. */
export interface RangeTracker {
  lastSnapshot: Span & { readonly doc: Text };
}

interface TrackedRange extends Span {
  readonly isHighlighted: boolean;
  /** The start of the block widget that hides the range, such as a table or a callout in Live Preview. */
  readonly widgetFrom?: number;
}

/** Starts tracking a range or moves it. A null `range` stops tracking. Positions are those after the transaction. */
export const setTrackedRange = StateEffect.define<{ tracker: RangeTracker; range: TrackedRange | null }>();

/** Whether a change that the user did not make covers `range`. A sync or a formatter may replace unchanged text too. */
function isOverwritten(range: Span, transaction: Transaction): boolean {
  if (["input", "delete", "undo", "redo"].some((event) => transaction.isUserEvent(event))) return false;
  let overwritten = false;
  transaction.changes.iterChangedRanges((from, to) => {
    const isLarger = to - from > range.to - range.from || to - from === transaction.startState.doc.length;
    overwritten ||= isLarger && from <= range.from && range.to <= to;
  });
  return overwritten;
}

function mapRange(range: TrackedRange, { changes }: Transaction): TrackedRange {
  // Text typed at a boundary stays outside the range. An empty range includes it, so that it counts as a change.
  const association = range.from < range.to ? 1 : -1;
  const [a, b] = [changes.mapPos(range.from, association), changes.mapPos(range.to, -association)];
  const widgetFrom = range.widgetFrom === undefined ? undefined : changes.mapPos(range.widgetFrom, 1);
  return { ...range, from: Math.min(a, b), to: Math.max(a, b), widgetFrom };
}

const PENDING_MARK = Decoration.mark({ class: "skill-runner-pending" });

const MAX_LABEL_CHARS = 80;

/** Stands in for `PENDING_MARK`, which a block widget would hide. */
class PendingLabel extends WidgetType {
  private readonly excerpt: string;

  constructor(doc: Text, { from, to }: Span) {
    super();
    this.excerpt =
      doc.sliceString(from, Math.min(to, from + MAX_LABEL_CHARS), " ") + (to - from > MAX_LABEL_CHARS ? "…" : "");
  }

  override eq(other: PendingLabel): boolean {
    return other.excerpt === this.excerpt;
  }

  override toDOM(): HTMLElement {
    const el = createDiv({ cls: "skill-runner-pending-label", text: "Skill Runner has a run on " });
    el.createSpan({ cls: "skill-runner-pending", text: this.excerpt });
    return el;
  }
}

function createDecoration(doc: Text, range: TrackedRange) {
  if (range.widgetFrom === undefined) return PENDING_MARK.range(range.from, range.to);
  return Decoration.widget({ widget: new PendingLabel(doc, range), block: true, side: -1 }).range(range.widgetFrom);
}

const trackedRangesField = StateField.define<ReadonlyMap<RangeTracker, TrackedRange>>({
  create: () => new Map(),
  update(current, transaction) {
    const needsMapping = transaction.docChanged && current.size > 0;
    if (!needsMapping && !transaction.effects.some((effect) => effect.is(setTrackedRange))) return current;
    const next = new Map<RangeTracker, TrackedRange>();
    for (const [key, range] of current)
      if (!isOverwritten(range, transaction)) next.set(key, mapRange(range, transaction));
    for (const effect of transaction.effects) {
      if (!effect.is(setTrackedRange)) continue;
      if (effect.value.range) next.set(effect.value.tracker, effect.value.range);
      else next.delete(effect.value.tracker);
    }
    return next;
  },
  provide: (field) =>
    EditorView.decorations.compute([field], (state) => {
      const highlightedRanges = [...state.field(field).values()].filter(
        (range) => range.isHighlighted && range.from < range.to,
      );
      return Decoration.set(
        highlightedRanges.map((range) => createDecoration(state.doc, range)),
        true,
      );
    }),
});

/** Obsidian discards an editor's state when its tab opens another note, so the last range is copied to the tracker. */
const snapshotListener = EditorView.updateListener.of(({ state }) => {
  for (const [tracker, { from, to }] of state.field(trackedRangesField, false) ?? [])
    tracker.lastSnapshot = { from, to, doc: state.doc };
});

function findHidingWidget(view: EditorView, { from, to }: Span): number | undefined {
  const line = view.lineBlockAt(from);
  const blocks = typeof line.type === "number" ? [line] : line.type;
  return blocks.find((block) => block.type === BlockType.WidgetRange && block.from <= from && to <= block.to)?.from;
}

/** Asks the view's layout, so it covers every block that the app or another plugin draws as a widget. */
const widgetListener = EditorView.updateListener.of(({ view }) => {
  const effects = [...(view.state.field(trackedRangesField, false) ?? [])].flatMap(([tracker, range]) => {
    const widgetFrom = range.isHighlighted ? findHidingWidget(view, range) : undefined;
    return widgetFrom === range.widgetFrom ? [] : setTrackedRange.of({ tracker, range: { ...range, widgetFrom } });
  });
  if (effects.length > 0) view.dispatch({ effects });
});

export const passageTrackingExtension: Extension = [trackedRangesField, snapshotListener, widgetListener];

export const getTrackedRange = (view: EditorView, tracker: RangeTracker): TrackedRange | null =>
  view.state.field(trackedRangesField, false)?.get(tracker) ?? null;
