import type { App } from "obsidian";
import { applyChanges } from "../../../core/diff/changes.ts";
import { diffWords } from "../../../core/diff/diff.ts";
import { copyText } from "../../components/clipboard.ts";
import { createButton } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";
import { CONFIRM_KEY, createDiffDialog } from "../compare/diff-dialog.ts";
import { renderDiff } from "../preview/diff-view.ts";

interface RestoreOffer {
  readonly message: string;
  readonly currentText: string;
  readonly originalText: string;
  /** Receives `currentText` with the accepted changes. Absent if there is no range to write to. */
  readonly onRestore?: (text: string) => void;
}

/** Shows the diff from `currentText` to `originalText`. */
export function openRestoreDialog(app: App, { message, currentText, originalText, onRestore }: RestoreOffer): void {
  const changes = diffWords(currentText, originalText);
  let rejectedIndices = new Set<number>();
  const modal = createDiffDialog(app, "Restore original", () => diffView);
  renderMessage(modal.contentEl, "warning", message);
  const body = modal.contentEl
    .createDiv({ cls: "skill-runner-scroller" })
    .createDiv({ cls: "skill-runner-body", attr: { tabindex: 0 } });
  const actions = modal.contentEl.createDiv({ cls: "skill-runner-actions" });
  createButton(actions, "Cancel", () => modal.close());
  if (originalText !== "") createButton(actions, "Copy original", () => void copyText(originalText));

  function restoreText(): void {
    modal.close();
    const acceptedChanges = changes.filter((_, index) => !rejectedIndices.has(index));
    onRestore?.(applyChanges(currentText, acceptedChanges));
  }
  const restoreButton = onRestore && createButton(actions, "Restore", restoreText, CONFIRM_KEY);
  restoreButton?.addClass("mod-cta");
  modal.registerKey(CONFIRM_KEY, () => restoreButton?.click());

  const diffView = renderDiff(body, { passage: currentText, changes, sideBySide: false }, (index, isAccepted) => {
    if (!restoreButton) return;
    rejectedIndices = new Set(rejectedIndices);
    if (isAccepted) rejectedIndices.delete(index);
    else rejectedIndices.add(index);
    diffView.setRejectedChanges(rejectedIndices);
    restoreButton.disabled = rejectedIndices.size === changes.length;
  });
  modal.open();
  body.focus();
}
