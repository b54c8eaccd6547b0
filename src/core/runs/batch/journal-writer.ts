import { applyNoteEdit, type NoteFile } from "../note-file.ts";
import type { NoteWriter } from "../note-writer.ts";
import type { UndoJournal } from "./undo-journal.ts";

/** Writes the note at `path` through `journal`, if it still equals `noteFile.source`. The note need not be open. */
export const createJournalWriter = (journal: UndoJournal, path: string, noteFile: NoteFile): NoteWriter => ({
  write: (edit) => journal.write(path, noteFile.source, applyNoteEdit(noteFile, edit)),
});
