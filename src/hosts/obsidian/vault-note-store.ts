import { isolateHistory } from "@codemirror/commands";
import type { App, TFile } from "obsidian";
import { createFailure, createSuccess, getErrorMessage, type Result } from "../../core/base/problem.ts";
import { diffWords } from "../../core/diff/diff.ts";
import { decodeFileText, normalizeFileText } from "../../core/filesystem/file-system.ts";
import { createTooLargeFailure, MAX_PASSAGE_CHARS } from "../../core/passage/passage.ts";
import { NOTE_CHANGED_CODE, NOTE_MISSING_CODE, type ReadableNoteStore } from "../../core/runs/batch/note-store.ts";
import { listNoteEditors } from "./editor/tracked-passage.ts";

const createChangedFailure = (path: string) =>
  createFailure(NOTE_CHANGED_CODE, `${path} has been edited since the run, so it was not written.`, path);

/**
 * A note that is open for editing is read from and written to its editor, which may hold unsaved text. An editor has no
 * byte order mark and LF line ends, so notes are compared in that form.
 */
export function createVaultNoteStore(app: App): ReadableNoteStore {
  const { vault } = app;

  /** In Reading view the editor is hidden, and changes to it are not saved. */
  const findEditor = (file: TFile) =>
    listNoteEditors(app).find(({ info }) => info.file === file && info.getMode() === "source");

  async function accessNote<T>(path: string, access: (file: TFile) => Promise<Result<T>>): Promise<Result<T>> {
    const file = vault.getFileByPath(path);
    if (!file) return createFailure(NOTE_MISSING_CODE, `${path} was renamed or deleted.`, path);
    return access(file).catch((error) =>
      createFailure("inaccessible", `${path} could not be accessed: ${getErrorMessage(error)}`, path),
    );
  }

  async function readNote(file: TFile): Promise<Result<string>> {
    // `Vault.read` would replace invalid bytes, and a write would then store the replacements.
    const saved = decodeFileText(new Uint8Array(await vault.readBinary(file)), file.path);
    const editorText = findEditor(file)?.view.state.doc.toString();
    const isUnsaved = saved.ok && editorText !== undefined && editorText !== normalizeFileText(saved.value);
    return isUnsaved ? createSuccess(editorText) : saved;
  }

  async function compareNote(file: TFile, expectedText: string): Promise<Result<null>> {
    const text = await readNote(file);
    if (!text.ok) return text;
    return normalizeFileText(text.value) === normalizeFileText(expectedText)
      ? createSuccess(null)
      : createChangedFailure(file.path);
  }

  async function replaceNote(file: TFile, expectedText: string, text: string): Promise<Result<null>> {
    const [before, after] = [normalizeFileText(expectedText), normalizeFileText(text)];
    if (before === after) return compareNote(file, expectedText);
    const editor = findEditor(file);
    if (!editor) {
      let isSame = false;
      await vault.process(file, (data) => {
        isSame = normalizeFileText(data) === before;
        return isSame ? text : data;
      });
      return isSame ? createSuccess(null) : createChangedFailure(file.path);
    }
    const { view, info } = editor;
    if (view.state.doc.toString() !== before) return createChangedFailure(file.path);
    // Small changes keep the cursor, the folds and the scroll position.
    const changes = diffWords(before, after);
    view.dispatch({ changes, annotations: isolateHistory.of("full"), userEvent: "input.skill-runner" });
    const writtenText = view.state.doc.toString();
    await info.save();
    if (writtenText === after) return createSuccess(null);
    const reason =
      writtenText === before
        ? "did not accept the change. Leave any open table cell and try again"
        : "altered the change. Check the note, or undo there";
    return createFailure("not-written", `The editor of ${file.path} ${reason}.`, file.path);
  }

  return {
    read: (path) =>
      accessNote(path, async (file) =>
        // No text of `MAX_PASSAGE_CHARS` characters has more bytes.
        file.stat.size > 4 * MAX_PASSAGE_CHARS ? createTooLargeFailure() : readNote(file),
      ),
    compare: (path, expectedText) => accessNote(path, (file) => compareNote(file, expectedText)),
    replace: (path, expectedText, text) => accessNote(path, (file) => replaceNote(file, expectedText, text)),
    resolvePath: (path) => Promise.resolve(path),
    getRenameScope: () => "/",
    listNotes: () =>
      Promise.resolve(
        vault.getMarkdownFiles().map(({ path, stat }) => ({ path, sizeBytes: stat.size, modifiedAtMs: stat.mtime })),
      ),
  };
}
