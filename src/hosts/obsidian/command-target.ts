import { MarkdownView, type App } from "obsidian";
import { createFailure, createSuccess, type Result } from "../../core/base/problem.ts";
import { startCommand } from "./private-api.ts";

export interface CommandRunResult {
  readonly state: "started" | "unavailable";
  /** Whether the note's text changed. Null if no note was open, or if it was closed during the command. */
  readonly changed: boolean | null;
  /** Restores the text from before the command. Fails if the text has changed again. */
  readonly restoreText: (() => Result<null>) | null;
}

/** The note and selection, captured at request time, on which a card's command runs. */
export interface CommandTarget {
  readonly path: string | null;
  runCommand(commandId: string): Promise<Result<CommandRunResult>>;
}

/** Most commands edit synchronously or after one vault read. A later edit, such as after a dialog, is not detected. */
const EDIT_DELAY_MS = 250;

export function captureCommandTarget(app: App): CommandTarget {
  const { workspace } = app;
  const activeEditor = workspace.activeEditor;
  const editor = activeEditor?.editor;
  const getCurrentFile = () => (activeEditor ? activeEditor.file : workspace.getActiveFile());
  const file = getCurrentFile();
  let expectedText = editor?.getValue();
  let selections = editor?.listSelections();

  function isNoteOpen(): boolean {
    let isEditorOpen = workspace.activeEditor === activeEditor;
    workspace.iterateAllLeaves((leaf) => {
      if (activeEditor instanceof MarkdownView && leaf.view === activeEditor) isEditorOpen = true;
    });
    // A tab reuses its editor when it opens another note, so the file is compared too.
    return isEditorOpen && getCurrentFile() === file;
  }

  const createStaleNoteFailure = (reason: string) =>
    createFailure("note-changed", `${file?.path ?? "The note"} ${reason}, so nothing was done.`);

  function restoreText(textBefore: string, textAfter: string): Result<null> {
    if (!editor || !isNoteOpen()) return createStaleNoteFailure("is no longer open");
    if (editor.getValue() !== textAfter) return createStaleNoteFailure("has changed again");
    editor.replaceRange(textBefore, { line: 0, ch: 0 }, editor.offsetToPos(textAfter.length));
    expectedText = textBefore;
    selections = editor.listSelections();
    return createSuccess(null);
  }

  return {
    path: file?.path ?? null,
    async runCommand(commandId) {
      if (!isNoteOpen())
        return file
          ? createStaleNoteFailure("is no longer open")
          : createStaleNoteFailure("that is open now was not when you asked");
      if (editor?.getValue() !== expectedText) return createStaleNoteFailure("has changed since you asked");
      if (activeEditor instanceof MarkdownView && workspace.activeEditor !== activeEditor)
        workspace.setActiveLeaf(activeEditor.leaf);
      if (workspace.activeEditor !== activeEditor) return createStaleNoteFailure("could not be made the active note");
      if (selections) editor?.setSelections(selections);

      const textBefore = expectedText;
      const started = startCommand(app, commandId);
      if (!started.ok) return started;
      if (started.value === "started") await new Promise((resolve) => window.setTimeout(resolve, EDIT_DELAY_MS));
      if (!editor || textBefore === undefined || !isNoteOpen())
        return createSuccess({ state: started.value, changed: null, restoreText: null });
      // The next card of the same request expects the text and selection that this command left.
      const textAfter = (expectedText = editor.getValue());
      selections = editor.listSelections();
      const changed = textAfter !== textBefore;
      return createSuccess({
        state: started.value,
        changed,
        restoreText: changed ? () => restoreText(textBefore, textAfter) : null,
      });
    },
  };
}
