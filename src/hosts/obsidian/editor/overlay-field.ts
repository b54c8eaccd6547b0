/** Lets code that is loaded on demand draw in an editor. With no overlay, a transaction costs one look at its effects. */
import { StateEffect, StateField, type EditorState, type Extension, type Transaction } from "@codemirror/state";
import { EditorView, showPanel, type DecorationSet, type PanelConstructor, type ViewUpdate } from "@codemirror/view";

/** Immutable. It adds nothing to the document. */
export interface EditorOverlay {
  readonly decorations: DecorationSet;
  /** The panel is kept for as long as this is the same function. */
  readonly panel: PanelConstructor | null;
  applyTransaction(transaction: Transaction): EditorOverlay;
  /** May dispatch. */
  onViewUpdate(update: ViewUpdate): void;
  hasContentAt(offset: number): boolean;
  executeCommand(view: EditorView, commandId: string): void;
}

/** Sets the overlay of `owner`, for the document after the transaction. A null `overlay` removes it. */
export const setOverlay = StateEffect.define<{ owner: object; overlay: EditorOverlay | null }>();

const overlayField = StateField.define<ReadonlyMap<object, EditorOverlay>>({
  create: () => new Map(),
  update(current, transaction) {
    if (current.size === 0 && !transaction.effects.some((effect) => effect.is(setOverlay))) return current;
    const next = new Map([...current].map(([owner, overlay]) => [owner, overlay.applyTransaction(transaction)]));
    for (const effect of transaction.effects) {
      if (!effect.is(setOverlay)) continue;
      if (effect.value.overlay) next.set(effect.value.owner, effect.value.overlay);
      else next.delete(effect.value.owner);
    }
    return next;
  },
  provide: (field) => [
    EditorView.decorations.computeN([field], (state) => listOverlays(state).map(({ decorations }) => decorations)),
    showPanel.computeN([field], (state) => listOverlays(state).map(({ panel }) => panel)),
  ],
});

/** Oldest first. */
export const listOverlays = (state: EditorState): EditorOverlay[] => [
  ...(state.field(overlayField, false)?.values() ?? []),
];

export const getOverlay = (state: EditorState, owner: object): EditorOverlay | undefined =>
  state.field(overlayField, false)?.get(owner);

export const overlayExtension: Extension = [
  overlayField,
  EditorView.updateListener.of((update) => {
    for (const overlay of listOverlays(update.state)) overlay.onViewUpdate(update);
  }),
];
