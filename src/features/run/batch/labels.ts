import { formatCount } from "../../../core/base/format.ts";
import { isCleanToApply } from "../../../core/runs/batch/batch-results.ts";
import { formatRemainingTime } from "../../../core/runs/batch/batch.ts";
import type { StoredBatch } from "../../../core/runs/batch/stored-batch.ts";

/** In the order of the filter's options. */
export const NOTE_STATES = {
  review: { label: "Needs review", icon: "triangle-alert" },
  clean: { label: "Clean", icon: "check" },
  readable: { label: "Ready", icon: "message-square" },
  applied: { label: "Applied", icon: "check-check" },
  conflict: { label: "Not written", icon: "circle-alert" },
  failed: { label: "Failed", icon: "x" },
  unchanged: { label: "No changes", icon: "equal" },
  skipped: { label: "Skipped", icon: "minus" },
  running: { label: "Running", icon: "ellipsis" },
  pending: { label: "Not run yet", icon: "clock" },
};

export type NoteState = keyof typeof NOTE_STATES;

export function getNoteState(batch: StoredBatch, index: number): NoteState {
  const summary = batch.getSummary(index);
  if (!summary) return batch.isRunning(index) ? "running" : "pending";
  if (summary.status !== "ready") return summary.status;
  return isCleanToApply(summary) ? "clean" : summary.isClean ? "readable" : "review";
}

export type NoteStateCounts = Record<NoteState, number>;

export function countNotes(batch: StoredBatch): NoteStateCounts {
  const counts = Object.fromEntries(Object.keys(NOTE_STATES).map((state) => [state, 0])) as NoteStateCounts;
  for (const index of batch.definition.entries.keys()) counts[getNoteState(batch, index)]++;
  return counts;
}

/** What is lost if the batch is cleared or replaced, or "". */
export function describeLoss({ review, clean, readable, conflict, running, pending }: NoteStateCounts): string {
  const resultCount = review + clean + readable + conflict;
  const sentences = [
    resultCount > 0 && `${formatCount(resultCount, "result")} will be discarded.`,
    running + pending > 0 && `${formatCount(running + pending, "note")} will not run.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function formatBatchProgress(batch: StoredBatch, { running, pending }: NoteStateCounts): string {
  const total = batch.definition.entries.length;
  const progress = `${(total - running - pending).toLocaleString("en")} of ${formatCount(total, "note")}`;
  const remainingMs = batch.estimateRemainingMs();
  const suffixes = {
    running: remainingMs === null ? "running…" : formatRemainingTime(remainingMs),
    paused: running > 0 ? `pausing after ${formatCount(running, "note")}` : "paused",
    cancelled: "cancelled",
    finished: "finished",
  };
  return `${progress} · ${suffixes[batch.getPhase()]}`;
}
