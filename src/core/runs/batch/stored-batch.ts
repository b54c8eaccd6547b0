/** A `Batch` whose queue and results are stored, so that it survives a restart and is applied later. */
import { createListenerSet } from "../../base/listeners.ts";
import { createSuccess, type Problem, type Result } from "../../base/problem.ts";
import type { Timers } from "../../base/timers.ts";
import { isContextExceeded } from "../../generation/result.ts";
import type { NoteFile } from "../note-file.ts";
import type { RunSession } from "../session.ts";
import { DEFAULT_ATTEMPT_OPTIONS } from "../state.ts";
import type { BatchRecords } from "./batch-records.ts";
import { createBatchResults } from "./batch-results.ts";
import { createBatch } from "./batch.ts";
import type { BatchDefinition, BatchJob, NoteSummary } from "./formats.ts";
import type { ReadableNoteStore } from "./note-store.ts";
import { summarizeProblem } from "./note-summary.ts";
import { isWithoutText, parseRunnableNote, runNoteAttempt, type FinishedNote } from "./run-note.ts";

/** After this many requests in a row have failed in the same way, the cause is the server, so the batch pauses. */
const MAX_REPEATED_FAILURES = 3;

export interface PreparedJob {
  readonly concurrency: number;
  createSession(noteFile: NoteFile): RunSession;
}

export interface StoredBatchDependencies {
  readonly records: BatchRecords;
  readonly notes: ReadableNoteStore;
  readonly timers: Timers;
  /** Reads the skill and resolves the model. Called whenever the queue starts or resumes. */
  prepareJob(job: BatchJob): Promise<Result<PreparedJob>>;
}

export type BatchPhase = "running" | "paused" | "cancelled" | "finished";

function createStoredBatch(
  definition: BatchDefinition,
  summaries: Map<number, NoteSummary>,
  dependencies: StoredBatchDependencies,
) {
  const { records, notes, timers } = dependencies;
  const { job, entries } = definition;
  const listeners = createListenerSet();
  const journal = records.undoHistory.openJournal(definition.journalId);
  const onChange = listeners.notify;
  const results = createBatchResults({ entries, summaries, records, journal, notes, timers, onChange });
  let { isCancelled } = definition;
  let isDisposed = false;
  /** Identifies the call of `resume` that waits for `prepareJob`. */
  let pendingResume: object | null = null;
  let prepared: PreparedJob | null = null;
  let problem: Problem | null = null;
  let repeatedFailure = { code: "", count: 0 };

  const listPendingIndices = () => [...entries.keys()].filter((index) => !summaries.has(index));

  async function runNote(path: string, signal: AbortSignal): Promise<Result<FinishedNote>> {
    const source = await notes.read(path);
    const noteFile = source.ok ? parseRunnableNote(source.value) : source;
    if (!noteFile.ok) return noteFile;
    if (!prepared) throw new Error("The queue started before its job was prepared.");
    const attempt = { ...DEFAULT_ATTEMPT_OPTIONS, overrides: job.overrides };
    const session = prepared.createSession(noteFile.value);
    return createSuccess(await runNoteAttempt(noteFile.value, session, { signals: [signal], attempt }));
  }

  function pause(cause: Problem | null = null): void {
    problem = cause;
    pendingResume = null;
    queue.pause();
  }

  function countFailure({ generation }: FinishedNote): void {
    const failure = generation.status === "failed" && generation.rawText === "" ? generation.problem : null;
    // These depend on the note, and say nothing about the server.
    if (isContextExceeded(generation) || isWithoutText(failure)) return;
    const code = failure?.code ?? "";
    repeatedFailure = { code, count: code === repeatedFailure.code ? repeatedFailure.count + 1 : 1 };
    if (failure && repeatedFailure.count >= MAX_REPEATED_FAILURES) pause(failure);
  }

  async function storeOutcome(index: number, outcome: Result<FinishedNote>): Promise<void> {
    // A stopped note stays pending, and runs again when the batch resumes.
    if (isDisposed || (outcome.ok && outcome.value.generation.status === "stopped")) return;
    const stored = outcome.ok
      ? await results.saveSession(index, outcome.value.noteFile, outcome.value.session)
      : await results.setSummary(index, summarizeProblem(outcome.problem));
    if (!stored.ok) pause(stored.problem);
    else if (outcome.ok) countFailure(outcome.value);
  }

  const queue = createBatch(entries, {
    timers,
    getConcurrency: () => prepared?.concurrency ?? 0,
    runNote,
    onNoteFinished: storeOutcome,
  });
  queue.subscribe(listeners.notify);

  async function setCancelled(value: boolean): Promise<void> {
    if (value === isCancelled) return;
    isCancelled = value;
    await records.writeDefinition({ ...definition, isCancelled });
  }

  async function startNotes(listIndices: () => readonly number[]): Promise<void> {
    const token = (pendingResume = {});
    problem = null;
    repeatedFailure = { code: "", count: 0 };
    listeners.notify();
    const preparation = await dependencies.prepareJob(job);
    if (pendingResume !== token) return;
    if (!preparation.ok) return pause(preparation.problem);
    [prepared, pendingResume] = [preparation.value, null];
    queue.enqueue(listIndices());
    queue.resume();
  }

  function stop(): void {
    pendingResume = null;
    queue.cancel();
  }

  return {
    definition,
    results,
    subscribe: listeners.subscribe,
    getSummary: (index: number) => summaries.get(index),
    isRunning: (index: number) => queue.isRunning(index),
    estimateRemainingMs: () => queue.estimateRemainingMs(),
    waitUntilIdle: () => queue.waitUntilIdle(),
    /** Why the batch paused itself. */
    getProblem: () => problem,
    pause: () => pause(),

    getPhase(): BatchPhase {
      if (summaries.size === entries.length) return "finished";
      if (pendingResume) return "running";
      const { queued, running } = queue.getCounts();
      return queued + running > 0 && !queue.isPaused() ? "running" : isCancelled ? "cancelled" : "paused";
    },

    /** Runs every note that has no result. */
    async resume(): Promise<void> {
      await Promise.all([setCancelled(false), startNotes(listPendingIndices)]);
    },

    /** Stops the running notes. The finished ones keep their results. */
    async cancel(): Promise<void> {
      const stored = setCancelled(true);
      stop();
      pause();
      await stored;
    },

    /** Discards the results of `indices` and runs them. The other pending notes run too, unless they were cancelled. */
    async runAgain(indices: readonly number[]): Promise<void> {
      await results.runTask(async () => {
        await records.deleteNotes(indices);
        for (const index of indices) summaries.delete(index);
      });
      await startNotes(isCancelled ? () => indices : listPendingIndices);
    },

    /** Stops all work and keeps the records. Resolves once nothing more will be stored. */
    async dispose(): Promise<void> {
      isDisposed = true;
      stop();
      await Promise.all([results.dispose(), queue.waitUntilIdle()]);
    },
  };
}

export type StoredBatch = ReturnType<typeof createStoredBatch>;

/** Resolves to null if no batch is stored. The batch is paused, and reads no note. */
export async function loadStoredBatch(dependencies: StoredBatchDependencies): Promise<Result<StoredBatch | null>> {
  const definition = await dependencies.records.readDefinition();
  if (!definition.ok) return definition;
  if (!definition.value) return createSuccess(null);
  const summaries = await dependencies.records.readSummaries();
  return summaries.ok ? createSuccess(createStoredBatch(definition.value, summaries.value, dependencies)) : summaries;
}

/** Replaces the stored batch, which can still be undone. The new batch is paused. */
export async function saveNewBatch(
  definition: BatchDefinition,
  dependencies: StoredBatchDependencies,
): Promise<Result<StoredBatch>> {
  const cleared = await dependencies.records.clear();
  const stored = cleared.ok ? await dependencies.records.writeDefinition(definition) : cleared;
  return stored.ok ? createSuccess(createStoredBatch(definition, new Map(), dependencies)) : stored;
}
