import { createRunRequest, extractRunInput } from "../../src/core/generation/create-request.ts";
import { createEmptyResult } from "../../src/core/generation/result.ts";
import { selectPassage } from "../../src/core/passage/passage.ts";
import { createRunLocation } from "../../src/core/runs/history/run-location.ts";
import { createRunSnapshot } from "../../src/core/runs/history/snapshot.ts";
import { reduceRun, type RunEvent } from "../../src/core/runs/reducer.ts";
import {
  createAttemptResult,
  createRunState,
  DEFAULT_ATTEMPT_OPTIONS,
  type RunState,
} from "../../src/core/runs/state.ts";

/** A run on `passageText` with one finished attempt for each of `replies`. */
export function createFinishedRun(passageText: string, replies: readonly string[], parameters = {}): RunState {
  const { passage } = selectPassage(passageText, 0, passageText.length);
  const input = extractRunInput(createRunRequest({ skill: null, passage, instruction: "shorter", ...parameters }));
  const events = replies.flatMap((text, attempt): RunEvent[] => [
    { type: "start", options: DEFAULT_ATTEMPT_OPTIONS, startedAt: Date.now() },
    {
      type: "finish",
      attempt,
      result: createAttemptResult({ ...createEmptyResult(null), status: "ready", text, rawText: text }, 1),
    },
  ]);
  return events.reduce(reduceRun, createRunState(input));
}

export const createTestSnapshot = (state: RunState) =>
  createRunSnapshot(state, createRunLocation(state.input), "dialog");
