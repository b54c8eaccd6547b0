import type { Modal, TFile } from "obsidian";
import type { WriteAction } from "../../../core/generation/outputs/output-handler.ts";
import { createInsertBelowChange } from "../../../core/passage/fit/insert-below.ts";
import { getUsableReview } from "../../../core/runs/state.ts";
import { notifyProblems } from "../../components/notices.ts";
import type { ActiveRun, RunHost } from "../active-run.ts";
import { getDocumentFile } from "./document-view.ts";
import { openNewNoteModal } from "./new-note-modal.ts";

const createLinkAction = (link: string): WriteAction => ({
  id: "insertBelow",
  label: "Insert link",
  effect: "insert",
  createChange: (_output, { noteText, from, to }) => createInsertBelowChange(noteText, from, to, link),
});

/**
 * Offers to save the selected attempt of `run` as a new file, which then opens in a tab. `onSave` is called before that.
 * Returns null if the attempt has no valid document.
 */
export function openNewNoteForm(run: ActiveRun, { app }: RunHost, onSave: () => void): Modal | null {
  const { session, capture } = run;
  const review = getUsableReview(session.getState());
  const document = review && getDocumentFile(review);
  if (!document || document.problem) return null;
  const { trackedPassage } = capture;
  const sourceFile = capture.file && app.vault.getFileByPath(capture.file.path);

  async function showFile(file: TFile, shouldInsertLink: boolean): Promise<void> {
    onSave();
    session.dispatch({ type: "written", edit: { replacement: null } });
    if (shouldInsertLink) {
      const link = app.fileManager.generateMarkdownLink(file, sourceFile?.path ?? "");
      const result = await session.writeResult(createLinkAction(link));
      if (!result.ok) notifyProblems([result.problem], `${file.path} was created, but not linked`);
    }
    await app.workspace.getLeaf("tab").openFile(file);
  }

  return openNewNoteModal(app, {
    ...document,
    title: document.title || `${capture.noteName} ${run.title}`,
    sourceFile,
    canInsertLink: trackedPassage.locate().range !== null && !trackedPassage.isPartialEditor,
    onCreate: (file, shouldInsertLink) => void showFile(file, shouldInsertLink),
  });
}
