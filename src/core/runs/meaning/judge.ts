/** Asks a model whether edits changed their sentences' meaning, after testing it once on known edits. */
import { createFailure, createSuccess, createWarning, type Result } from "../../base/problem.ts";
import { createTaskQueue } from "../../base/task-queue.ts";
import {
  CALIBRATION_EDITS,
  computeLogOdds,
  createTokenRequest,
  createVerdictRequest,
  parseVerdict,
} from "../../checks/meaning/question.ts";
import type { BySide } from "../../diff/edited-text.ts";
import { completeChat } from "../../providers/complete.ts";
import type { Endpoint } from "../../providers/connection.ts";
import type { RequestScheduler } from "../scheduler.ts";
import { computeThreshold } from "./calibration.ts";

export const CANNOT_JUDGE_CODE = "cannot-judge-meaning";

/** A longer pair is no sentence, and would make a local server reload its model with a larger context. */
const MAX_EDIT_CHARS = 6000;
/** The failures that a request for one token and its log probabilities can cause by itself. */
const TOKEN_REQUEST_FAILURES = ["rejected", "server-error", "empty"];

type AnswerFormat = "logprobs" | "json";

export interface Calibration {
  readonly format: AnswerFormat;
  readonly threshold: number;
}

/** `endpoint.connection.model` must be the resolved model. A failure has the request's problem, or `CANNOT_JUDGE_CODE`. */
export interface MeaningJudge {
  /** Sends its requests once for each server and model, and again only after a failed request. */
  calibrate(endpoint: Endpoint, signal: AbortSignal): Promise<Result<Calibration>>;
  /** Whether `edit` changed the meaning. Null if the model gave no readable answer. */
  judgeEdit(endpoint: Endpoint, edit: BySide<string>, signal: AbortSignal): Promise<Result<boolean | null>>;
}

export function createMeaningJudge({ queueCheck }: Pick<RequestScheduler, "queueCheck">): MeaningJudge {
  const calibrations = new Map<string, Result<Calibration>>();
  /** The scores of known edits, so that a calibration that was stopped continues where it was. */
  const knownScores = new Map<string, number>();
  const calibrationQueue = createTaskQueue();
  const getModelKey = ({ connection }: Endpoint) => `${connection.kind} ${connection.baseUrl} ${connection.model}`;

  async function scoreEdit(
    endpoint: Endpoint,
    format: AnswerFormat,
    edit: BySide<string>,
    signal: AbortSignal,
  ): Promise<Result<number | null>> {
    const connection = {
      ...endpoint.connection,
      temperature: 0,
      thinking: false,
      outputLimit: null,
      minOutputLimit: 0,
    };
    const request = format === "logprobs" ? createTokenRequest(edit) : createVerdictRequest(edit);
    const reply = await queueCheck(endpoint, { signal }, (options) =>
      completeChat({ ...endpoint, connection }, request, options),
    );
    if (!reply || reply.status === "stopped") return createFailure("stopped", "It was stopped.");
    if (reply.status === "failed" && reply.problem) return { ok: false, problem: reply.problem };
    return createSuccess(format === "logprobs" ? computeLogOdds(reply.topLogprobs ?? []) : parseVerdict(reply.text));
  }

  /** Null if an answer is unreadable, or if the server refuses `format`. */
  async function scoreKnownEdits(
    endpoint: Endpoint,
    format: AnswerFormat,
    signal: AbortSignal,
  ): Promise<Result<number[] | null>> {
    const scores: number[] = [];
    for (const [index, edit] of CALIBRATION_EDITS.entries()) {
      const key = `${getModelKey(endpoint)} ${format} ${index}`;
      const known = knownScores.get(key);
      const score = known === undefined ? await scoreEdit(endpoint, format, edit, signal) : createSuccess(known);
      if (!score.ok) {
        const isUnsupported =
          format === "logprobs" && index === 0 && TOKEN_REQUEST_FAILURES.includes(score.problem.code);
        return isUnsupported || score.problem.code === "empty" ? createSuccess(null) : score;
      }
      if (score.value === null) return createSuccess(null);
      knownScores.set(key, score.value);
      scores.push(score.value);
    }
    return createSuccess(scores);
  }

  async function measureModel(endpoint: Endpoint, signal: AbortSignal): Promise<Result<Calibration>> {
    for (const format of ["logprobs", "json"] as const) {
      const scored = await scoreKnownEdits(endpoint, format, signal);
      if (!scored.ok) return scored;
      const scores = scored.value;
      if (!scores) continue;
      const threshold = computeThreshold({
        same: scores.filter((_, index) => !CALIBRATION_EDITS[index]?.difference),
        changed: scores.filter((_, index) => CALIBRATION_EDITS[index]?.difference),
      });
      if (threshold === null) break;
      return createSuccess({ format, threshold });
    }
    const message = `${endpoint.connection.model} cannot judge meaning: it failed a test on known edits.`;
    return { ok: false, problem: createWarning(CANNOT_JUDGE_CODE, message) };
  }

  async function calibrate(endpoint: Endpoint, signal: AbortSignal): Promise<Result<Calibration>> {
    const key = getModelKey(endpoint);
    const measureOnce = async () => {
      const calibration = calibrations.get(key) ?? (await measureModel(endpoint, signal));
      if (calibration.ok || calibration.problem.code === CANNOT_JUDGE_CODE) calibrations.set(key, calibration);
      return calibration;
    };
    return calibrations.get(key) ?? calibrationQueue.enqueue(measureOnce);
  }

  return {
    calibrate,
    async judgeEdit(endpoint, edit, signal) {
      const calibration = await calibrate(endpoint, signal);
      if (!calibration.ok) return calibration;
      if (edit.passage.length + edit.result.length > MAX_EDIT_CHARS) return createSuccess(null);
      const { format, threshold } = calibration.value;
      const score = await scoreEdit(endpoint, format, edit, signal);
      return score.ok ? createSuccess(score.value === null ? null : score.value > threshold) : score;
    },
  };
}
