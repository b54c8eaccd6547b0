/** Shows a mark above the block widget that hides it, such as a table or a callout in Live Preview. */
import type { EditorState } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import type { Span } from "../../../core/markdown/spans.ts";

/** For each of `ranges`, the start of the block decoration that replaces it, or null. */
export function findHidingBlocks(state: EditorState, ranges: readonly Span[]): (number | null)[] {
  // CodeMirror allows no block decoration from a function.
  const sets = state.facet(EditorView.decorations).flatMap((source) => (typeof source === "function" ? [] : [source]));
  return ranges.map((range) => {
    let blockStart: number | null = null;
    for (const set of sets)
      set.between(range.from, range.to, (from, to, { spec }) => {
        if ((spec as { block?: boolean }).block && from < to && from < range.to && range.from < to) blockStart = from;
      });
    return blockStart;
  });
}

class HiddenMarkWidget extends WidgetType {
  readonly text: string;
  readonly className: string;

  constructor(text: string, className: string) {
    super();
    this.text = text;
    this.className = className;
  }

  override eq({ text, className }: HiddenMarkWidget): boolean {
    return text === this.text && className === this.className;
  }

  toDOM(): HTMLElement {
    const el = createDiv({ cls: "skill-runner-hidden-mark", text: "Feedback on " });
    el.createSpan({ cls: this.className, text: this.text, attr: { dir: "auto" } });
    return el;
  }
}

export const createHiddenMark = (text: string, className: string): Decoration =>
  Decoration.widget({ widget: new HiddenMarkWidget(text, className), block: true, side: -1 });
