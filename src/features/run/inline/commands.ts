/** The commands of a review in the note. This module is evaluated when the plugin loads, so it imports no logic. */
import type { EditorView } from "@codemirror/view";
import type { Plugin } from "obsidian";
import { listOverlays, type EditorOverlay } from "../../../hosts/obsidian/editor/overlay-field.ts";
import { getEditorView } from "../../../hosts/obsidian/private-api.ts";

const EDITOR_COMMANDS = {
  "accept-change": { name: "Accept change", icon: "check" },
  "reject-change": { name: "Reject change", icon: "x" },
  "next-change": { name: "Go to next change", icon: "chevron-down" },
  "previous-change": { name: "Go to previous change", icon: "chevron-up" },
  "accept-all": { name: "Accept all changes", icon: "check-check" },
  "reject-all": { name: "Reject all changes", icon: "list-x" },
  "focus-review-bar": { name: "Focus the review bar", icon: "panel-top" },
  "close-review": { name: "Close the review", icon: "panel-top-close" },
} as const;

export type ReviewCommandId = keyof typeof EDITOR_COMMANDS | "review-in-note";

/** The review with a suggestion at the cursor, or else the newest that is shown. */
function findActiveOverlay(view: EditorView | null): EditorOverlay | undefined {
  const overlays = view ? listOverlays(view.state).filter(({ panel }) => panel !== null) : [];
  const cursorOffset = view?.state.selection.main.head ?? 0;
  return overlays.find((overlay) => overlay.hasContentAt(cursorOffset)) ?? overlays.at(-1);
}

export function registerReviewCommands(plugin: Plugin, toggleNoteReview: () => void): void {
  for (const [id, command] of Object.entries(EDITOR_COMMANDS)) {
    plugin.addCommand({
      id,
      ...command,
      editorCheckCallback(isChecking, editor) {
        const view = getEditorView(editor);
        const overlay = findActiveOverlay(view);
        if (view && !isChecking) overlay?.executeCommand(view, id);
        return overlay !== undefined;
      },
    });
  }
  plugin.addCommand({ id: "review-in-note", name: "Review in note", icon: "file-diff", callback: toggleNoteReview });
}
