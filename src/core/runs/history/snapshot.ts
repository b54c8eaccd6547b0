import { getSelectedAttempt, type RunState } from "../state.ts";
import { HISTORY_VERSION, type StoredSummary } from "./record-format.ts";
import { encodeRunState } from "./record.ts";
import { listWrittenRegions, type RunLocation } from "./run-location.ts";
import { serializeWithTextTable } from "./text-table.ts";

const MAX_EXCERPT_CHARS = 200;

/** A run, ready for `RunHistory.save`. */
export interface RunSnapshot {
  readonly recordJson: string;
  readonly summary: Pick<
    StoredSummary,
    "skillName" | "instruction" | "excerpt" | "model" | "attemptCount" | "startedAt" | "appliedCount" | "isRestorable"
  >;
}

/** `state` must have an attempt. */
export function createRunSnapshot(state: RunState, location: RunLocation, presenterId: string): RunSnapshot {
  const { input, attempts, writes = [] } = state;
  const attempt = getSelectedAttempt(state);
  const acceptedCount = state.noteReview?.edits.filter(({ isAccepted }) => isAccepted).length ?? 0;
  const record = { presenterId, location, state: encodeRunState(state) };
  return {
    recordJson: serializeWithTextTable(HISTORY_VERSION, record),
    summary: {
      skillName: input.skill?.name ?? null,
      instruction: input.instruction.slice(0, MAX_EXCERPT_CHARS),
      excerpt: (input.passage.text.trim() || (attempt?.result?.generation.text ?? "")).slice(0, MAX_EXCERPT_CHARS),
      model: attempt?.destination?.model ?? "",
      attemptCount: attempts.length,
      startedAt: attempts.at(-1)?.startedAt ?? 0,
      appliedCount: writes.length + acceptedCount,
      isRestorable: listWrittenRegions(state, location).length > 0,
    },
  };
}
