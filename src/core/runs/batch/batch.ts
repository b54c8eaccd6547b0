/** The queue that runs one skill on many notes. It holds a note's text only while that note runs. */
import { createListenerSet } from "../../base/listeners.ts";
import { createFailure, getErrorMessage, type Result } from "../../base/problem.ts";
import { scheduleTimeout, type Timers } from "../../base/timers.ts";
import type { FinishedNote } from "./run-note.ts";

export interface BatchEntry {
  readonly path: string;
  /** The time that a note takes is estimated from its size. */
  readonly sizeBytes: number;
}

export interface BatchDependencies {
  readonly timers: Timers;
  /** The number of notes that run at once. */
  getConcurrency(): number;
  runNote(path: string, signal: AbortSignal): Promise<Result<FinishedNote>>;
  /** Awaited before another note takes the slot. The note's session is disposed afterwards. Must not reject. */
  onNoteFinished(index: number, outcome: Result<FinishedNote>): Promise<void>;
}

/** Indices refer to the `entries` of `createBatch`. A new batch is paused, and its queue is empty. */
export interface Batch {
  readonly subscribe: (listener: () => void) => () => void;
  enqueue(indices: Iterable<number>): void;
  resume(): void;
  /** Starts no further note. The running ones finish. */
  pause(): void;
  /** Empties the queue and stops the running notes. */
  cancel(): void;
  isPaused(): boolean;
  isQueued(index: number): boolean;
  isRunning(index: number): boolean;
  getCounts(): { readonly queued: number; readonly running: number };
  /** Null until a note has had a reply. */
  estimateRemainingMs(): number | null;
  /** Resolves when no note is running. */
  waitUntilIdle(): Promise<void>;
}

/** A request's fixed cost, such as reading the skill, as the size of a note that takes as long. */
const REQUEST_OVERHEAD_BYTES = 200;

export function createBatch(entries: readonly BatchEntry[], dependencies: BatchDependencies): Batch {
  const listeners = createListenerSet();
  const queue = new Set<number>();
  const running = new Map<number, { controller: AbortController; finished: Promise<void> }>();
  let isPaused = true;
  let remainingWeight = 0;
  const measured = { weight: 0, durationMs: 0 };

  const getWeight = (index: number) => (entries[index]?.sizeBytes ?? 0) + REQUEST_OVERHEAD_BYTES;

  async function processNote(index: number, signal: AbortSignal): Promise<void> {
    // A note that needs no request would otherwise follow the previous one within the same task.
    await new Promise<void>((resolve) => scheduleTimeout(dependencies.timers, 0, resolve));
    const startedAt = Date.now();
    const outcome = await dependencies
      .runNote(entries[index]?.path ?? "", signal)
      .catch((error) => createFailure("internal", `Skill Runner failed unexpectedly: ${getErrorMessage(error)}`));
    await dependencies.onNoteFinished(index, outcome);
    if (outcome.ok) outcome.value.session.dispose();
    if (outcome.ok && outcome.value.generation.status === "ready") {
      measured.weight += getWeight(index);
      measured.durationMs += Date.now() - startedAt;
    }
    remainingWeight -= getWeight(index);
    running.delete(index);
    startNotes();
  }

  function startNotes(): void {
    for (const index of queue) {
      if (isPaused || running.size >= dependencies.getConcurrency()) break;
      queue.delete(index);
      const controller = new AbortController();
      running.set(index, { controller, finished: processNote(index, controller.signal) });
    }
    listeners.notify();
  }

  return {
    subscribe: listeners.subscribe,
    enqueue(indices) {
      for (const index of indices) {
        if (queue.has(index) || running.has(index)) continue;
        queue.add(index);
        remainingWeight += getWeight(index);
      }
      startNotes();
    },
    resume() {
      isPaused = false;
      startNotes();
    },
    pause() {
      isPaused = true;
      listeners.notify();
    },
    cancel() {
      for (const index of queue) remainingWeight -= getWeight(index);
      queue.clear();
      for (const { controller } of running.values()) controller.abort();
      listeners.notify();
    },
    isPaused: () => isPaused,
    isQueued: (index) => queue.has(index),
    isRunning: (index) => running.has(index),
    getCounts: () => ({ queued: queue.size, running: running.size }),
    estimateRemainingMs() {
      if (measured.weight === 0) return null;
      const slotCount = Math.max(1, Math.min(dependencies.getConcurrency(), queue.size + running.size));
      return (remainingWeight * measured.durationMs) / measured.weight / slotCount;
    },
    async waitUntilIdle() {
      // A map's iterator also visits the notes that start in the meantime.
      for (const { finished } of running.values()) await finished;
    },
  };
}

/** "about 3 min left". */
export function formatRemainingTime(remainingMs: number): string {
  const minutes = Math.round(remainingMs / 60_000);
  if (remainingMs < 55_000) return `about ${Math.max(1, Math.ceil(remainingMs / 5000)) * 5} s left`;
  return `about ${minutes < 60 ? "" : `${Math.floor(minutes / 60)} h `}${minutes % 60} min left`;
}
