import { ConfirmationModal, type App } from "obsidian";
import type { RunHistory } from "../../../core/runs/history/run-history.ts";
import { notifyProblems, showNotice } from "../../components/notices.ts";

export function confirmClearHistory(app: App, history: RunHistory): void {
  async function clearHistory(): Promise<void> {
    const result = await history.clear();
    if (result.ok) showNotice("The history is cleared.");
    else notifyProblems([result.problem], "The history was not cleared");
  }
  new ConfirmationModal(app)
    .setTitle("Clear the history?")
    .setContent(
      "This deletes this vault's stored runs from this device, with the originals that they can restore. No note changes.",
    )
    .addButton((button) =>
      button
        .setButtonText("Clear")
        .setDestructive()
        .onClick(() => void clearHistory()),
    )
    .addCancelButton()
    .open();
}
