import { MarkdownView, type App } from "obsidian";
import type { EditorPassageRange } from "../../../hosts/obsidian/editor/tracked-passage.ts";
import { getEditorView } from "../../../hosts/obsidian/private-api.ts";

export type NoteEditor = Pick<EditorPassageRange, "view" | "info">;

/** Shows the note at `path` in editing mode, in its tab if it has one. Null if the vault has no such note. */
export async function openNoteEditor({ vault, workspace }: App, path: string): Promise<NoteEditor | null> {
  const file = vault.getFileByPath(path);
  if (file?.extension !== "md") return null;
  const leaf =
    workspace.getLeavesOfType("markdown").find(({ view }) => view instanceof MarkdownView && view.file === file) ??
    workspace.getLeaf(false);
  if (leaf.view instanceof MarkdownView && leaf.view.file === file && leaf.view.getMode() === "source")
    workspace.setActiveLeaf(leaf, { focus: true });
  else await leaf.openFile(file, { active: true, state: { mode: "source" } });
  // On a phone, the sidebar with the history covers the note.
  await workspace.revealLeaf(leaf);
  const info = leaf.view;
  const view = info instanceof MarkdownView && info.file === file ? getEditorView(info.editor) : null;
  return view && info instanceof MarkdownView ? { view, info } : null;
}
