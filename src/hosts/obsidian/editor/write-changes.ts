/** Dispatches changes to an editor as one undo step, and reads the text back. */
import { isolateHistory } from "@codemirror/commands";
import type { Text, TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { createFailure, createSuccess, type Result } from "../../../core/base/problem.ts";
import { applyChanges, type Change } from "../../../core/diff/changes.ts";

const EDIT_REJECTED = createFailure(
  "not-written",
  "Nothing was written: the editor did not accept the change. Leave any open table cell and try again, or use Copy.",
);
const EDIT_ALTERED = createFailure(
  "write-altered",
  "The note differs from the result: something else changed it during the write. Check the note, or undo there.",
);

/** Live Preview pads a table's cells and its delimiter row again after an edit, which alters no text. */
const isSameContent = (a: Text, b: Text): boolean =>
  a.eq(b) || a.toString().replace(/[ -]/g, "") === b.toString().replace(/[ -]/g, "");

export function dispatchChanges(view: EditorView, spec: TransactionSpec): Result<null> {
  const { state } = view;
  const transaction = state.update({
    ...spec,
    annotations: isolateHistory.of("full"),
    userEvent: "input.skill-runner",
  });
  const expectedDoc = state.changes(spec.changes).apply(state.doc);
  const isNoOp = expectedDoc.eq(state.doc);
  // A transaction filter may have dropped the change. The transaction's selection and effects assume it.
  if (!isNoOp && !transaction.docChanged) return EDIT_REJECTED;
  view.dispatch(transaction);
  if (!isNoOp && view.state.doc.eq(state.doc)) return EDIT_REJECTED;
  return isSameContent(view.state.doc, expectedDoc) ? createSuccess(null) : EDIT_ALTERED;
}

/** The offset of the table cell with the Markdown `cellSource` at the note's cursor, which is in an open cell. */
export function findCellOffset({ state }: EditorView, cellSource: string): number | null {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  const index = line.text.lastIndexOf(cellSource, head - line.from);
  return index >= 0 && head <= line.from + index + cellSource.length ? line.from + index : null;
}

/** The note's editor ignores a change within an open table cell, so such changes go through `cellView`. */
export function writeNoteChanges(
  noteView: EditorView,
  cellView: EditorView | null,
  changes: readonly Change[],
): Result<null> {
  const cellSource = cellView?.state.doc.toString().replaceAll("\n", "<br>") ?? "";
  const offset = cellView && findCellOffset(noteView, cellSource);
  if (!cellView || offset === null) return dispatchChanges(noteView, { changes });
  const isInCell = ({ from, to }: Change) => offset <= from && to <= offset + cellSource.length;
  const result = dispatchChanges(noteView, { changes: changes.filter((change) => !isInCell(change)) });
  if (!result.ok || !changes.some(isInCell)) return result;
  const cellChanges = changes
    .filter(isInCell)
    .map(({ from, to, insert }) => ({ from: from - offset, to: to - offset, insert }));
  const insert = applyChanges(cellSource, cellChanges).replaceAll("<br>", "\n");
  return dispatchChanges(cellView, { changes: { from: 0, to: cellView.state.doc.length, insert } });
}
