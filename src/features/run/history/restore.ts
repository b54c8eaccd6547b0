/** Restore original: reverts what a stored run wrote to its note. */
import type { App } from "obsidian";
import { createFailure, type Result } from "../../../core/base/problem.ts";
import { applyChanges } from "../../../core/diff/changes.ts";
import { diffWords } from "../../../core/diff/diff.ts";
import type { RunRecord } from "../../../core/runs/history/record-format.ts";
import type { RunSummary } from "../../../core/runs/history/run-history.ts";
import { listWrittenRegions } from "../../../core/runs/history/run-location.ts";
import { findAnchoredRange, findEnclosedRange } from "../../../core/runs/history/text-anchor.ts";
import { revertRegions } from "../../../core/runs/history/written-edit.ts";
import { mergeTexts } from "../../../core/runs/merge-texts.ts";
import { createEditorNoteWriter } from "../../../hosts/obsidian/editor/editor-note-writer.ts";
import { trackPassage } from "../../../hosts/obsidian/editor/tracked-passage.ts";
import { notifyProblems, showNotice } from "../../components/notices.ts";
import { openNoteEditor, type NoteEditor } from "./open-note.ts";
import { openRestoreDialog } from "./restore-dialog.ts";

/** Changes `editor`'s note from `oldNote` to `newNote` in one undo step. Fails if the note is no longer `oldNote`. */
async function writeNote(app: App, editor: NoteEditor, oldNote: string, newNote: string): Promise<Result<null>> {
  if (editor.view.state.doc.toString() !== oldNote)
    return createFailure("not-written", "Nothing was written: the note has changed. Choose Restore original again.");
  const changes = diffWords(oldNote, newNote);
  const [from, to] = [changes[0]?.from ?? 0, changes.at(-1)?.to ?? 0];
  const insert = newNote.slice(from, to + newNote.length - oldNote.length);
  const trackedPassage = trackPassage(app, { ...editor, from, to });
  editor.view.dispatch({ selection: { anchor: from }, scrollIntoView: true });
  return createEditorNoteWriter(app, trackedPassage)
    .write({ effect: "replace", createChange: () => ({ from, to, insert }) })
    .finally(() => trackedPassage.release());
}

/** Calls `onRestored` once the note has the original. Where the result has been edited, the user decides in a diff. */
export async function restoreOriginal(
  app: App,
  { notePath }: RunSummary,
  { state, location }: RunRecord,
  onRestored: () => void,
): Promise<void> {
  const regions = listWrittenRegions(state, location);
  if (regions.length === 0) return showNotice("This run changed no text.");
  const editor = await openNoteEditor(app, notePath);
  const note = editor?.view.state.doc.toString() ?? "";

  async function writeRestoredNote(target: NoteEditor, newNote: string, isComplete = true): Promise<void> {
    const result = newNote === note ? null : await writeNote(app, target, note, newNote);
    if (result?.ok === false) return notifyProblems([result.problem]);
    showNotice(
      result ? `Restored ${isComplete ? "the" : "part of the"} original.` : "The note already has the original.",
    );
    if (isComplete) onRestored();
  }

  const { text: restoredNote, editedRegions } = revertRegions(note, regions);
  const { replacements = [], isInsertion } = editedRegions[0] ?? {};
  const [first, last] = [replacements[0], replacements.at(-1)];
  if (!first || !last) return editor ? writeRestoredNote(editor, restoredNote) : undefined;

  const originalText = first.original.text;
  const range =
    editor && (findEnclosedRange(restoredNote, last.result) ?? findAnchoredRange(restoredNote, [last.result]));
  if (!range) {
    if (editor && restoredNote !== note) await writeRestoredNote(editor, restoredNote, false);
    const cause = editor
      ? "The result can no longer be found in the note."
      : `The note "${notePath}" no longer exists.`;
    if (originalText === "") return showNotice(`${cause} It had replaced no text.`);
    const message = `${cause} This diff leads from the result to the original, which you can copy.`;
    return openRestoreDialog(app, { message, currentText: last.result.text, originalText });
  }
  const currentText = restoredNote.slice(range.from, range.to);
  // The front matter is recorded whole, and other properties may have changed since the merge.
  const isPropertyMerge = isInsertion && originalText !== "";
  const mergedText = isPropertyMerge ? mergeTexts(last.result.text, currentText, originalText) : currentText;
  const targetText = mergedText === currentText ? originalText : mergedText;
  const cause = currentText === last.result.text ? "The text beside the result" : "The result";
  openRestoreDialog(app, {
    message: `${cause} has been edited since. Restoring makes the changes below. Reject those that you want to skip.`,
    currentText,
    originalText: targetText,
    onRestore(text) {
      const isComplete = text === targetText && editedRegions.length === 1;
      void writeRestoredNote(editor, applyChanges(restoredNote, [{ ...range, insert: text }]), isComplete);
    },
  });
}
