/** Keeps the model's meaning check in step with the text of a run's selected attempt. */
import { createError, createWarning, getErrorMessage, type Problem, type Result } from "../../base/problem.ts";
import { awaitUnlessAborted, waitForDelay, type Timers } from "../../base/timers.ts";
import type { SentenceEdit } from "../../checks/meaning/sentence-edits.ts";
import type { ModelTarget } from "../../generation/target.ts";
import { canSendSpeculativeRequest } from "../../providers/models.ts";
import type { RunEvent } from "../reducer.ts";
import type { Review } from "../review.ts";
import {
  getSelectedAttempt,
  getUsableReview,
  hasPendingAttempt,
  type ModelOverrides,
  type RunState,
} from "../state.ts";
import { createUncheckedProblem, judgeEdits, listChangedKeys, type MeaningVerdicts } from "./judge-edits.ts";
import { CANNOT_JUDGE_CODE, type MeaningJudge } from "./judge.ts";
import { listReviewEdits } from "./review-edits.ts";
import type { MeaningCheckMode, MeaningStatus } from "./status.ts";

export interface MeaningDependencies {
  readonly judge: MeaningJudge;
  getMode(): MeaningCheckMode;
}

interface MonitorDependencies extends MeaningDependencies {
  readonly timers: Timers;
  readonly getState: () => RunState;
  readonly dispatch: (event: RunEvent) => void;
  resolveTarget(overrides: ModelOverrides, signal?: AbortSignal): Promise<Result<ModelTarget>>;
  /** Called after a check has sent requests to `target` and has ended by itself. */
  onFinish(target: ModelTarget): void;
}

export interface MeaningControls {
  /** Asks the model about the selected text, whatever the mode. */
  start(): void;
  /** Ends a running check, which leaves the text unchecked. */
  stop(): void;
  /** Frees the model while nobody looks at the result. `resume` continues with the sentences that are left. */
  pause(): void;
  resume(): void;
  /** Resolves when no check is running. */
  waitUntilIdle(): Promise<void>;
}

interface MeaningMonitor extends MeaningControls {
  /** Returns `state` with the status that its selected text calls for, and starts or stops the requests to match. */
  synchronize(state: RunState): RunState;
  dispose(): void;
}

/** The diff is painted before the check does any work. */
const START_DELAY_MS = 50;
/** A keystroke in the Edit view must not run a diff. */
const TYPING_DELAY_MS = 1000;

const AVAILABLE: MeaningStatus = { phase: "available" };
const STARTING: MeaningStatus = { phase: "running", doneCount: 0, totalCount: null };

const getCheckedReview = (state: RunState): Review | null =>
  state.input.outputKind === "rewrite" && !hasPendingAttempt(state) ? getUsableReview(state) : null;

const hasSameText = (a: Review | null, b: Review | null) =>
  a?.getChanges === b?.getChanges && a?.state.rejectedIndices === b?.state.rejectedIndices;

export function createMeaningMonitor(dependencies: MonitorDependencies): MeaningMonitor {
  const { judge, timers, getState, dispatch } = dependencies;
  const verdicts: MeaningVerdicts = new Map();
  let review: Review | null = null;
  let edits: readonly SentenceEdit[] | null = null;
  let job: { readonly controller: AbortController; readonly done: Promise<void> } | null = null;
  /** After Stop, a failed request or disposal, only a click or a new attempt starts another check. */
  let isSuspended = false;
  let attemptCount = getState().attempts.length;
  /** Whether this session has started an attempt or a check. A run that is reopened sends nothing unasked. */
  let isActive = false;
  let wasRequested = false;

  function abortJob(): void {
    job?.controller.abort();
    job = null;
  }

  function listEdits(): readonly SentenceEdit[] {
    return (edits ??= review ? listReviewEdits(review, getState().input.gaps) : []);
  }

  const publishStatus = (status: MeaningStatus) =>
    dispatch({ type: "meaning", status, changedKeys: listChangedKeys(listEdits(), verdicts) });

  function publishProgress(): readonly SentenceEdit[] {
    const doneCount = listEdits().filter(({ key }) => verdicts.has(key)).length;
    if (doneCount < listEdits().length) publishStatus({ phase: "running", doneCount, totalCount: listEdits().length });
    return listEdits();
  }

  function finishJob(status: MeaningStatus): void {
    abortJob();
    isSuspended ||= status.phase === "failed" && status.problem.code !== CANNOT_JUDGE_CODE;
    publishStatus(status);
  }

  function createFailedStatus(problem: Problem, isRequested: boolean): MeaningStatus {
    const isRequired = isRequested || dependencies.getMode() === "always" || problem.code !== CANNOT_JUDGE_CODE;
    return { phase: "failed", problem, isRequired };
  }

  const createDoneStatus = (): MeaningStatus => ({ phase: "done", totalCount: listEdits().length });

  async function runJob(isRequested: boolean, delayMs: number, signal: AbortSignal): Promise<void> {
    await waitForDelay(timers, delayMs, signal);
    if (signal.aborted) return;
    if (listEdits().every(({ key }) => typeof verdicts.get(key) === "boolean")) return finishJob(createDoneStatus());
    // The sentences go to the model that wrote them, even if the settings have changed since.
    const { destination, options } = getSelectedAttempt(getState()) ?? {};
    const overrides = destination
      ? { connection: destination.connectionId, model: destination.model }
      : (options?.overrides ?? {});
    const target = await dependencies.resolveTarget(overrides, signal);
    if (signal.aborted) return;
    if (!target.ok) return finishJob(createFailedStatus(createUncheckedProblem(target.problem), isRequested));
    const { endpoint, model } = target.value;
    const mode = dependencies.getMode();
    const maySend =
      isRequested || mode === "always" || (mode === "local" && canSendSpeculativeRequest(endpoint, model));
    if (!maySend) return finishJob(AVAILABLE);
    const listCurrentEdits = () => (signal.aborted ? [] : publishProgress());
    const problem = await judgeEdits({ judge, endpoint, signal }, listCurrentEdits, verdicts);
    if (signal.aborted) return;
    finishJob(problem ? createFailedStatus(problem, isRequested) : createDoneStatus());
    if (!problem) dependencies.onFinish(target.value);
  }

  function startJob(isRequested: boolean, delayMs: number): void {
    abortJob();
    wasRequested = isRequested;
    const controller = new AbortController();
    const { signal } = controller;
    const running = runJob(isRequested, delayMs, signal).catch((cause) => {
      const problem = createUncheckedProblem(createError("internal", getErrorMessage(cause)));
      edits = [];
      if (!signal.aborted) finishJob(createFailedStatus(problem, true));
    });
    job = { controller, done: awaitUnlessAborted(signal, running).then(() => {}) };
  }

  function selectStatus(state: RunState, previous: Review | null): MeaningStatus | undefined {
    const isSameProposal = review?.getChanges === previous?.getChanges;
    // A running check reads the new choice of changes after its next answer.
    if (job && review && isSameProposal) return state.meaningStatus;
    abortJob();
    if (!review) return undefined;
    const mode = dependencies.getMode();
    const isAutomatic = mode === "always" || (mode === "local" && getSelectedAttempt(state)?.destination?.local);
    // With verdicts from a click, the job only looks them up.
    if (isSuspended || !isActive || !(isAutomatic || verdicts.size > 0)) return AVAILABLE;
    startJob(false, review.isEdited ? TYPING_DELAY_MS : START_DELAY_MS);
    return STARTING;
  }

  return {
    synchronize(state) {
      if (state.attempts.length > attemptCount)
        [attemptCount, isActive, isSuspended] = [state.attempts.length, true, false];
      const previous = review;
      review = getCheckedReview(state);
      if (hasSameText(previous, review)) return state;
      edits = null;
      return { ...state, meaningStatus: selectStatus(state, previous) };
    },
    start() {
      if (!review) return;
      [isActive, isSuspended] = [true, false];
      for (const [key, verdict] of verdicts) if (verdict === null) verdicts.delete(key);
      startJob(true, 0);
      dispatch({ type: "meaning", status: STARTING });
    },
    stop() {
      if (job) finishJob(createFailedStatus(createUncheckedProblem(createWarning("stopped", "It was stopped.")), true));
    },
    pause: abortJob,
    resume() {
      if (!job && !isSuspended && getState().meaningStatus?.phase === "running") startJob(wasRequested, START_DELAY_MS);
    },
    async waitUntilIdle() {
      while (job) await job.done;
    },
    dispose() {
      [isSuspended, isActive] = [true, false];
      abortJob();
    },
  };
}
