/** The results of a stored batch, and their way into the notes and back. Nothing here sends a request. */
import { createFailure, createSuccess, type Result } from "../../base/problem.ts";
import { createTaskQueue } from "../../base/task-queue.ts";
import { scheduleTimeout, type Timers } from "../../base/timers.ts";
import { applyNoteEdit, parseNoteFile, type NoteFile } from "../note-file.ts";
import { writeOutput, type NoteWriter } from "../note-writer.ts";
import type { RunSession } from "../session.ts";
import { getActionInput, hasPendingAttempt } from "../state.ts";
import type { BatchRecords } from "./batch-records.ts";
import type { BatchEntry } from "./batch.ts";
import type { NoteSummary } from "./formats.ts";
import { NOTE_CHANGED_CODE, type ReadableNoteStore } from "./note-store.ts";
import { summarizeProblem, summarizeSession } from "./note-summary.ts";
import { listWriteActions } from "./run-note.ts";
import type { UndoJournal, UndoReport } from "./undo-journal.ts";

/** Typing in a review changes its state with each key, and a summary needs a diff. */
const REVIEW_SAVE_DELAY_MS = 400;

export interface BatchResultsOptions {
  readonly entries: readonly BatchEntry[];
  /** By the index of the note. Updated in place. */
  readonly summaries: Map<number, NoteSummary>;
  readonly records: BatchRecords;
  readonly journal: UndoJournal;
  readonly notes: ReadableNoteStore;
  readonly timers: Timers;
  onChange(): void;
}

export interface ApplyReport {
  readonly appliedCount: number;
  readonly conflictCount: number;
}

export const isCleanToApply = (summary: NoteSummary | undefined): boolean =>
  summary?.status === "ready" && summary.canApply && summary.isClean;

export function createBatchResults(options: BatchResultsOptions) {
  const { entries, summaries, records, journal, notes, timers } = options;
  /** Applying, undoing and saving a review never overlap. */
  const tasks = createTaskQueue();
  const unsavedReviews = new Set<() => Promise<void>>();
  let isDisposed = false;

  const getPath = (index: number) => entries[index]?.path ?? "";

  async function setSummary(index: number, summary: NoteSummary): Promise<Result<null>> {
    const stored = await records.writeSummary(index, summary);
    summaries.set(index, summary);
    options.onChange();
    return stored;
  }

  async function setStatus(index: number, status: NoteSummary["status"], writeProblem?: string): Promise<void> {
    const summary = summaries.get(index);
    if (summary) await setSummary(index, { ...summary, status, writeProblem });
  }

  /** The result is stored before its summary, so a note that has a summary can be reviewed. */
  async function saveSession(index: number, noteFile: NoteFile, session: RunSession): Promise<Result<null>> {
    const { attempts, selectedIndex } = session.getState();
    const summary = await summarizeSession(session);
    const state = session.getState();
    if (isDisposed || hasPendingAttempt(state)) return createSuccess(null);
    // The verdict must be that of the stored state, and a review can change it while a check is pending.
    if (state.attempts !== attempts || state.selectedIndex !== selectedIndex)
      return saveSession(index, noteFile, session);
    const stored = await records.writeResult(index, { noteFile, state });
    const storedSummary = await setSummary(index, stored.ok ? summary : summarizeProblem(stored.problem));
    return stored.ok ? storedSummary : stored;
  }

  /** Runs `task` after the choices of open reviews have been stored. */
  const runTask = <T>(task: () => Promise<T>): Promise<T> =>
    tasks.enqueue(async () => {
      for (const saveReview of unsavedReviews) await saveReview();
      return task();
    });

  async function writeStoredResult(index: number, actionId?: string): Promise<Result<null>> {
    const result = await records.readResult(index);
    if (!result.ok) return result;
    const { noteFile, state } = result.value;
    const actions = listWriteActions(state.input.outputKind);
    const action = actions.find(({ id }) => id === actionId) ?? actions.at(-1);
    const output = action && getActionInput(state, action);
    if (!action || !output) return createFailure("not-written", "The result has no text to write.");
    const problem = action.findProblem?.(output);
    if (problem) return { ok: false, problem };
    const path = getPath(index);
    const write: NoteWriter["write"] = async (edit) => {
      const text = applyNoteEdit(noteFile, edit);
      // The note has the result already if the app was killed between a write and its summary.
      return (await notes.compare(path, text)).ok ? createSuccess(null) : journal.write(path, noteFile.source, text);
    };
    return writeOutput({ write }, action, output);
  }

  async function applyNotes(indices: readonly number[], actionId?: string): Promise<ApplyReport> {
    const report = { appliedCount: 0, conflictCount: 0 };
    for (const index of indices) {
      if (isDisposed) break;
      const written = await writeStoredResult(index, actionId);
      report[written.ok ? "appliedCount" : "conflictCount"]++;
      await setStatus(index, written.ok ? "applied" : "conflict", written.ok ? undefined : written.problem.message);
    }
    return report;
  }

  return {
    setSummary,
    saveSession,
    runTask,

    /** Writes one note, whatever its findings. `actionId` selects among the write actions of the output kind. */
    applyNote: (index: number, actionId?: string) =>
      runTask(() => {
        const { status, canApply } = summaries.get(index) ?? {};
        return applyNotes(canApply && status !== "applied" ? [index] : [], actionId);
      }),

    applyAllClean: (actionId?: string) =>
      runTask(() =>
        applyNotes(
          [...entries.keys()].filter((index) => isCleanToApply(summaries.get(index))),
          actionId,
        ),
      ),

    undo: () =>
      runTask(async (): Promise<UndoReport> => {
        const indicesByPath = new Map(entries.map(({ path }, index) => [path, index]));
        const report = await journal.undo((path) => setStatus(indicesByPath.get(path) ?? -1, "ready"));
        for (const { path = "", message } of report.problems)
          await setStatus(indicesByPath.get(path) ?? -1, "applied", message);
        return report;
      }),

    /** The writer of a note's review. Unlike `applyNote`, it can insert into a note that has been edited. */
    createReviewWriter: (index: number, noteFile: NoteFile): NoteWriter => ({
      write: (edit) =>
        runTask(async () => {
          const path = getPath(index);
          const current = await notes.read(path);
          if (!current.ok) return current;
          const currentFile = parseNoteFile(current.value);
          if (edit.effect === "replace" && currentFile.passage.text !== noteFile.passage.text)
            return createFailure(NOTE_CHANGED_CODE, `Nothing was written: ${path} has been edited since the run.`);
          const text = applyNoteEdit(currentFile, edit);
          const written = await journal.write(path, current.value, text);
          if (written.ok && (text !== current.value || edit.effect === "replace")) await setStatus(index, "applied");
          return written;
        }),
    }),

    /** Stores the choices and attempts of `session` as the note's result, until the returned function is called. */
    followReview(index: number, noteFile: NoteFile, session: RunSession): () => void {
      let savedState = session.getState();
      let cancelTimeout = () => {};
      async function saveReview(): Promise<void> {
        unsavedReviews.delete(saveReview);
        cancelTimeout();
        const status = summaries.get(index)?.status;
        if (status && status !== "applied") await saveSession(index, noteFile, session);
      }
      const unsubscribe = session.subscribe(() => {
        const state = session.getState();
        const isSame = state.attempts === savedState.attempts && state.selectedIndex === savedState.selectedIndex;
        if (isSame || hasPendingAttempt(state)) return;
        savedState = state;
        unsavedReviews.add(saveReview);
        cancelTimeout();
        cancelTimeout = scheduleTimeout(timers, REVIEW_SAVE_DELAY_MS, () => void runTask(() => Promise.resolve()));
      });
      return () => {
        unsubscribe();
        cancelTimeout();
        void runTask(() => Promise.resolve());
      };
    },

    /** Stops applying, and resolves when the write in progress has ended. */
    dispose(): Promise<void> {
      isDisposed = true;
      return tasks.waitUntilIdle();
    },
  };
}
