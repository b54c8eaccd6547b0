import type { App } from "obsidian";
import type { KeyBinding } from "../../components/controls.ts";
import { KeyboardModal } from "../../components/dialog.ts";
import type { DiffView } from "../preview/diff-view.ts";

export const CONFIRM_KEY: KeyBinding = { modifiers: ["Mod"], key: "Enter" };

/** A dialog with the preview's layout and its keys for a diff. `getDiffView` returns the diff that the keys act on. */
export function createDiffDialog(
  app: App,
  title: string,
  getDiffView: () => DiffView | null,
  onClosing = () => {},
): KeyboardModal {
  const modal = new KeyboardModal(app, onClosing);
  modal.modalEl.addClass("skill-runner-diff-dialog");
  modal.setTitle(title);
  const bindDiffKey = (key: string, handle: (diffView: DiffView) => boolean | void) =>
    modal.registerKey(
      { modifiers: [], key },
      () => {
        const diffView = modal.contentEl.doc.activeElement?.matches("select") ? null : getDiffView();
        return diffView !== null && handle(diffView);
      },
      { repeats: true },
    );
  bindDiffKey("ArrowDown", (diffView) => diffView.focusAdjacentChange(1));
  bindDiffKey("ArrowUp", (diffView) => diffView.focusAdjacentChange(-1));
  bindDiffKey(" ", (diffView) => diffView.toggleFocusedChange());
  modal.registerKey({ modifiers: [], key: "Escape" }, () => modal.close());
  return modal;
}
