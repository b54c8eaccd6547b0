import { MarkdownView, type App } from "obsidian";
import { createFailure, createSuccess, type Result } from "../../../core/base/problem.ts";
import type { NoteEdit, NoteWriter } from "../../../core/runs/note-writer.ts";
import { getEditorView } from "../private-api.ts";
import { isTableCellView, readEditorPassage } from "./capture.ts";
import type { TrackedPassage } from "./tracked-passage.ts";
import { dispatchChanges } from "./write-changes.ts";

const NOTE_CHANGED = createFailure("not-written", "Nothing was written: the note is not as it was.");
const CELL_NOT_SAVED = createFailure(
  "not-written",
  "The cell's new text did not reach the note. Use Copy, and paste it into the cell.",
);

/** How long the app may take to copy a cell's text into the note. */
const CELL_WRITE_BACK_MS = 250;

/** Compares and writes synchronously, so that no other edit can come between, and then reads the text back. */
async function applyEdit(app: App, trackedPassage: TrackedPassage, edit: NoteEdit): Promise<Result<null>> {
  const { isPartialEditor } = trackedPassage;
  const { status, range } = trackedPassage.locate();
  const isReplacement = edit.effect === "replace";
  if (!range || (isReplacement ? status !== "intact" : isPartialEditor)) return NOTE_CHANGED;

  const { view, info, from, to } = range;
  const { state } = view;
  const { passage } = readEditorPassage(range);
  const isCell = isTableCellView(view);
  const noteView = isCell && info.editor ? getEditorView(info.editor) : null;
  const noteBefore = noteView?.state.doc;
  const noteChange = edit.createChange({ noteText: state.doc.toString(), from, to, passage });
  // A cell's passage has `<br>` where its document has line breaks, so only the range of the document applies.
  const change = isCell ? { from, to, insert: noteChange.insert.replaceAll("<br>", "\n") } : noteChange;
  const changes = state.changes(change);
  const replacedRange = { from: change.from, to: change.from + state.toText(change.insert).length };
  // An insertion above the passage moves its range. One before blank lines at its end extends it.
  const keptRange = change.from < to ? { from: changes.mapPos(from, 1), to: changes.mapPos(to, 1) } : { from, to };
  const isOutsidePassage = !edit.editsFrontMatter && (change.from !== from || change.to !== to);
  // A selection that remained on the passage would be overwritten by the next keystroke.
  const isOnPassage = state.selection.main.from <= to && state.selection.main.to >= from;
  const movesCursor = isOutsidePassage || (isOnPassage && !edit.editsFrontMatter);
  const result = dispatchChanges(view, {
    changes,
    selection: movesCursor ? { anchor: change.from + state.toText(change.insert.trimEnd()).length } : undefined,
    scrollIntoView: isOutsidePassage,
    effects: trackedPassage.createMoveEffect(isReplacement ? replacedRange : keptRange),
  });
  if (!result.ok) return result;
  const isNoOp = view.state.doc.eq(state.doc);
  // In a background tab the user could neither see nor undo the edit.
  if (!isPartialEditor && info instanceof MarkdownView) app.workspace.setActiveLeaf(info.leaf);
  view.focus();
  if (isReplacement) trackedPassage.recordReplacement(replacedRange, view.state.doc);
  const isWriteBackPending = () => !isNoOp && noteView !== null && noteView.state.doc === noteBefore;
  if (isWriteBackPending()) await new Promise((resolve) => window.setTimeout(resolve, CELL_WRITE_BACK_MS));
  return isWriteBackPending() ? CELL_NOT_SAVED : createSuccess(null);
}

/** Writes through the editor that shows the passage, as one undo step. */
export const createEditorNoteWriter = (app: App, trackedPassage: TrackedPassage): NoteWriter => ({
  write: (edit) => applyEdit(app, trackedPassage, edit),
});
