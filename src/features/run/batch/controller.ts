import type { Modal } from "obsidian";
import { formatCount } from "../../../core/base/format.ts";
import { createListenerSet } from "../../../core/base/listeners.ts";
import { createError, type Problem, type Result } from "../../../core/base/problem.ts";
import { createTaskQueue } from "../../../core/base/task-queue.ts";
import { openBatchRecords } from "../../../core/runs/batch/batch-records.ts";
import type { BatchDefinition } from "../../../core/runs/batch/formats.ts";
import { loadStoredBatch, saveNewBatch, type StoredBatch } from "../../../core/runs/batch/stored-batch.ts";
import type { UndoReport } from "../../../core/runs/batch/undo-journal.ts";
import { hasPendingAttempt } from "../../../core/runs/state.ts";
import { acquireConnection, createIndexedDbStore } from "../../../hosts/obsidian/indexed-db-store.ts";
import { createVaultNoteStore } from "../../../hosts/obsidian/vault-note-store.ts";
import { notifyProblems, showNotice } from "../../components/notices.ts";
import type { ActiveRun } from "../active-run.ts";
import { openNoteEditor } from "../history/open-note.ts";
import { openConfirmation } from "./confirmation.ts";
import { prepareJob, type JobEnvironment } from "./job.ts";
import { countNotes, describeLoss } from "./labels.ts";
import { launchReview } from "./review.ts";
import { ScopePicker, type NoteScope } from "./scopes.ts";
import { openStartModal } from "./start-modal.ts";

/** Owns the vault's one batch: loads it, replaces it, and connects its notes to reviews. */
export function createBatchController(environment: JobEnvironment, showView: () => Promise<void>) {
  const { host } = environment;
  const { app } = host;
  const notes = createVaultNoteStore(app);
  // A batch makes several transactions for each note.
  const connection = acquireConnection(app);
  const records = openBatchRecords(createIndexedDbStore(app), notes);
  const dependencies = { records, notes, timers: window, prepareJob: prepareJob.bind(null, environment) };
  const listeners = createListenerSet();
  /** Loading, replacing and opening a review never overlap. */
  const tasks = createTaskQueue();
  /** By the index of the note. */
  const reviews = new Map<number, { run: ActiveRun; stopFollowing(): void }>();
  let batch: StoredBatch | null = null;
  let loadProblem: Problem | null = null;
  let modal: Modal | null = null;
  let isDisposed = false;

  function setBatch(result: Result<StoredBatch | null>): void {
    const current = (batch = result.ok && !isDisposed ? result.value : null);
    loadProblem = result.ok ? null : result.problem;
    let phase = current?.getPhase();
    current?.subscribe(() => {
      const wasRunning = phase === "running";
      phase = current.getPhase();
      if (isDisposed || batch !== current) return;
      const outcome = phase === "finished" ? "has finished" : current.getProblem() && "has paused after an error";
      if (wasRunning && outcome) showNotice(`The batch ${outcome}.`, { label: "Show", onClick: () => void showView() });
      listeners.notify();
    });
    listeners.notify();
  }

  function closeReviews(shouldClose: (index: number, run: ActiveRun) => boolean): void {
    for (const [index, review] of reviews) {
      if (!shouldClose(index, review.run)) continue;
      reviews.delete(index);
      review.stopFollowing();
      review.run.dispose();
    }
  }

  async function closeBatch(): Promise<void> {
    closeReviews(() => true);
    const closed = batch;
    batch = null;
    await closed?.dispose();
  }

  async function startBatch(definition: BatchDefinition): Promise<void> {
    await closeBatch();
    setBatch(await saveNewBatch(definition, dependencies));
    void batch?.resume();
    await showView();
  }

  async function confirmBatch(scope: NoteScope): Promise<void> {
    const files = scope.listNotes();
    if (files.length === 0) return showNotice(`${scope.label}: there is no note to run on.`);
    const [skills] = await Promise.all([environment.listSkills(), tasks.waitUntilIdle()]);
    if (isDisposed) return;
    const loss = batch ? describeLoss(countNotes(batch)) : loadProblem?.message;
    modal = openStartModal({
      environment,
      scopeLabel: scope.label,
      files,
      skills,
      replacementWarning: loss ? `This replaces the current batch. ${loss}` : "",
      onStart: (definition) => void tasks.enqueue(() => startBatch(definition)),
    });
  }

  async function reviewNote(current: StoredBatch, index: number): Promise<void> {
    const isPending = (run: ActiveRun) => hasPendingAttempt(run.session.getState());
    closeReviews((_, run) => !isPending(run));
    const pendingReview = reviews.get(index);
    if (pendingReview) return pendingReview.run.present();
    const path = current.definition.entries[index]?.path ?? "";
    if (!app.vault.getFileByPath(path))
      return notifyProblems([createError("missing", `${path} was renamed or deleted.`)]);
    const status = current.getSummary(index)?.status ?? "skipped";
    if (status === "applied" || status === "skipped") return void (await openNoteEditor(app, path));
    const result = await current.results.runTask(() => records.readResult(index));
    if (!result.ok)
      return status === "failed" ? void (await openNoteEditor(app, path)) : notifyProblems([result.problem]);
    const launched = await launchReview(host, current, index, result.value);
    if (!launched.ok) return notifyProblems([launched.problem]);
    const run = launched.value;
    if (run)
      reviews.set(index, {
        run,
        stopFollowing: current.results.followReview(index, result.value.noteFile, run.session),
      });
  }

  function notifyUndo(report: UndoReport | undefined): void {
    const title = `Restored ${formatCount(report?.restoredPaths.length ?? 0, "note")}.`;
    if (report?.problems.length) notifyProblems(report.problems, title);
    else showNotice(report?.restoredPaths.length ? title : "No batch has changed a note.");
    listeners.notify();
  }

  /** Undoes the current batch. If that has nothing left to restore, offers to undo the one before it. */
  async function undoBatch(): Promise<void> {
    await tasks.waitUntilIdle();
    const report = await batch?.results.undo();
    if (report && report.restoredPaths.length + report.problems.length > 0 && !report.isExhausted)
      return notifyUndo(report);
    const journalIds = await records.undoHistory.listJournalIds();
    if (!journalIds.ok) return notifyProblems([journalIds.problem]);
    const earlierIds = journalIds.value.filter((id) => id !== batch?.definition.journalId);
    if (earlierIds.length === 0 || isDisposed) return notifyUndo(report);
    const undoEarlier = async () => notifyUndo(await records.undoHistory.undoFirst(earlierIds));
    modal = openConfirmation(app, {
      title: "Undo an earlier batch?",
      text: "The current batch has nothing to restore. This restores the notes of the latest batch before it that has not been undone.",
      actionLabel: "Undo",
      onConfirm: () => void tasks.enqueue(() => batch?.results.runTask(undoEarlier) ?? undoEarlier()),
    });
  }

  const clearBatch = () =>
    tasks.enqueue(async () => {
      await closeBatch();
      const cleared = await records.undoHistory.clear();
      setBatch(cleared.ok ? await records.clear() : cleared);
    });

  async function hasUndoRecords(): Promise<boolean> {
    const journalIds = await records.undoHistory.listJournalIds();
    return journalIds.ok && journalIds.value.length > 0;
  }

  async function confirmClear(): Promise<void> {
    const undoLoss = (await hasUndoRecords()) ? "The notes that batches have written can no longer be restored." : "";
    const text = [batch && describeLoss(countNotes(batch)), undoLoss].filter(Boolean).join(" ");
    if (isDisposed) return;
    if (!text) return clearBatch();
    const onConfirm = () => void clearBatch();
    modal = openConfirmation(app, { title: "Clear the batch?", text, actionLabel: "Clear", onConfirm });
  }

  const loaded = tasks.enqueue(async () => setBatch(await loadStoredBatch(dependencies)));

  return {
    loaded,
    subscribe: listeners.subscribe,
    getBatch: () => batch,
    getLoadProblem: () => loadProblem,
    hasUndoRecords,
    undoBatch,
    confirmClear,
    confirmBatch,
    reviewNote: (index: number) => tasks.enqueue(async () => batch && reviewNote(batch, index)),

    pickScope(): void {
      modal = new ScopePicker(app, (scope) => void confirmBatch(scope));
      modal.open();
    },

    async runAgain(indices: readonly number[]): Promise<void> {
      closeReviews((index) => indices.includes(index));
      await batch?.runAgain(indices);
    },

    async applyAllClean(actionId?: string): Promise<void> {
      const report = await batch?.results.applyAllClean(actionId);
      if (!report) return;
      const conflicts =
        report.conflictCount > 0 ? ` ${formatCount(report.conflictCount, "note")} could not be written.` : "";
      showNotice(`Applied ${formatCount(report.appliedCount, "note")}.${conflicts}`);
    },

    dispose(): void {
      isDisposed = true;
      modal?.close();
      void closeBatch().finally(() => connection.release());
    },
  };
}

export type BatchController = ReturnType<typeof createBatchController>;
