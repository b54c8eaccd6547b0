import { createListenerSet } from "../base/listeners.ts";
import { createError, createFailure, getErrorMessage, type Problem, type Result } from "../base/problem.ts";
import { scheduleTimeout, type Timers } from "../base/timers.ts";
import { createRunRequest, extractRunInput, type RunParameters } from "../generation/create-request.ts";
import type { WriteAction } from "../generation/outputs/output-handler.ts";
import { buildChatRequest } from "../generation/prompt/chat-request.ts";
import type { OutputKind, PropertyDefinition, RunRequest } from "../generation/request.ts";
import { createEmptyResult, type GenerationResult } from "../generation/result.ts";
import type { NoteSource } from "../generation/sources/load-sources.ts";
import type { SourceLink } from "../generation/sources/source-links.ts";
import { describeDestination, type ModelTarget } from "../generation/target.ts";
import { canSendSpeculativeRequest } from "../providers/models.ts";
import type { ChatRequest } from "../providers/types.ts";
import type { ReferenceResolution } from "../skills/references/resolver.ts";
import type { Skill } from "../skills/skill.ts";
import { createRetryOptions } from "./attempt-options.ts";
import { createMeaningMonitor, type MeaningControls, type MeaningDependencies } from "./meaning/monitor.ts";
import { writeOutput, type NoteWriter } from "./note-writer.ts";
import { convertResult } from "./output/switch-kind.ts";
import { sendAttempt, type BlockDependencies } from "./parts/send-attempt.ts";
import { startPendingRequest, type PendingRequest } from "./pending-request.ts";
import { reduceRun, type RunEvent } from "./reducer.ts";
import { LONG_PASSAGE_CHARS, type Review } from "./review.ts";
import type { AttemptExecutor, RequestScheduler, ScheduledContext } from "./scheduler.ts";
import {
  createAttemptResult,
  createRunState,
  DEFAULT_ATTEMPT_OPTIONS,
  getActionInput,
  getReview,
  getSelectedAttempt,
  getUsableReview,
  type AttemptOptions,
  type AttemptProgress,
  type AttemptResult,
  type ModelOverrides,
  type ReviewEvent,
  type RunState,
} from "./state.ts";

/** The parameters that all attempts of a session share. Only `reloadSkill` changes them. */
export type SessionParameters = Omit<RunParameters, "resolution" | "filesOnDemand" | "followUps"> & {
  /** The sources for `loadSources` to read. By default those of `sources`. */
  readonly sourceLinks?: readonly SourceLink[];
};

/** What a host provides. The functions are called for each use, so that they reflect the current settings. */
export interface SessionDependencies extends BlockDependencies {
  readonly scheduler: RequestScheduler;
  /** Null if the passage comes from no note, such as standard input. */
  readonly writer: NoteWriter | null;
  readonly timers: Timers;
  /** Reads the skill again. Called before every attempt but the first. Omit it if the skill cannot change. */
  reloadSkill?(): Promise<Result<Partial<SessionParameters>>>;
  resolveReferences(skill: Skill | null): Promise<ReferenceResolution>;
  /** Reads the sources whenever the skill's files are read. Without it, the parameter `sources` is sent as it is. */
  loadSources?(links: readonly SourceLink[]): Promise<readonly NoteSource[]>;
  /** Called when the output kind becomes `properties`, unless the parameter `vaultProperties` is set. */
  listVaultProperties?(): readonly PropertyDefinition[];
  resolveTarget(overrides: ModelOverrides, signal?: AbortSignal): Promise<Result<ModelTarget>>;
  isFilesOnDemandEnabled(): boolean;
  isPrefetchEnabled(): boolean;
  /** Whether to restore the server's cache of the skill after the meaning check has replaced it. */
  isWarmUpEnabled?(): boolean;
  /** Without it, no model is asked about meaning. */
  readonly meaning?: MeaningDependencies;
}

type ProgressListener = (progress: AttemptProgress) => void;

/** One run on one passage. It has no user interface: any number of presenters may subscribe to it. */
export interface RunSession {
  getState(): RunState;
  /** Calls `listener` after each event has been applied. Returns a function that unsubscribes. */
  subscribe(listener: () => void): () => void;
  dispatch(event: ReviewEvent): void;
  /** The request that an attempt with `options` would send now. */
  createRequest(options?: AttemptOptions): Promise<RunRequest>;
  /** Stops the pending attempt and starts another. Resolves once the state has its result, and never rejects. */
  startAttempt(options?: AttemptOptions, onProgress?: ProgressListener): Promise<AttemptResult>;
  stopAttempt(): void;
  /** Stops the pending attempt and writes the selected attempt's reviewed text through the `NoteWriter`. */
  writeResult(action: WriteAction): Promise<Result<null>>;
  /** Parses every reply again as `outputKind`, with no request. Later attempts use its prompt. */
  setOutputKind(outputKind: OutputKind): void;
  /** Reads the skill's files again, for later attempts. */
  reloadReferences(): void;
  /** Replaces the sources of later attempts. The session never looks for links in an instruction or a follow-up. */
  setSourceLinks(links: readonly SourceLink[]): void;
  /** Absent without the dependency `meaning`. */
  readonly meaningCheck?: MeaningControls;
  /** Aborts an unfinished prefetch. */
  cancelPrefetch(): void;
  /** Drops a finished prefetch too. Call it when the settings change. */
  discardPrefetch(): void;
  dispose(): void;
}

type TargetResolver = (signal: AbortSignal) => Promise<Result<ModelTarget>>;

/** Computes the diff and the findings of a long text in separate tasks, so that no single task blocks the window. */
async function precomputeReview(review: Review, timers: Timers): Promise<void> {
  if (review.proposedText.length < LONG_PASSAGE_CHARS) return;
  const waitForNextTask = () => new Promise<void>((resolve) => scheduleTimeout(timers, 0, resolve));
  for (const compute of [review.getChanges, review.getChangeGroups, review.getFindings]) {
    await waitForNextTask();
    compute();
  }
  await waitForNextTask();
}

/** Only a bug throws, but the attempt must not stay pending. */
const createInternalError = (cause: unknown): Problem =>
  createError("internal", `Skill Runner failed unexpectedly: ${getErrorMessage(cause)}`);

/** Continues `initialState` if it is given. It must have no pending attempt, and keeps its skill's summary. */
export function createRunSession(
  initialParameters: SessionParameters,
  dependencies: SessionDependencies,
  initialState?: RunState,
): RunSession {
  const { scheduler, writer, timers } = dependencies;
  const listeners = createListenerSet();
  let parameters = initialParameters;
  const createInput = () => ({
    ...extractRunInput(createRunRequest(parameters)),
    ...(!parameters.skill && initialState && { skill: initialState.input.skill }),
  });
  let state = initialState ?? createRunState(createInput());
  const meaningCheck =
    dependencies.meaning &&
    createMeaningMonitor({
      ...dependencies.meaning,
      timers,
      getState: () => state,
      dispatch,
      resolveTarget: (overrides, signal) => dependencies.resolveTarget(overrides, signal),
      onFinish({ endpoint }) {
        const request = getSelectedAttempt(state)?.request;
        if (request && !canPrefetchAfter(state.selectedIndex) && dependencies.isWarmUpEnabled?.())
          void scheduler.warmUp(endpoint, request);
      },
    });
  state = meaningCheck?.synchronize(state) ?? state;
  setKindParameters(state.input.outputKind);
  let pendingRequest: PendingRequest | null = null;
  let sourceLinks: readonly SourceLink[] = parameters.sourceLinks ?? parameters.sources ?? [];
  let sources: Promise<readonly NoteSource[]>;
  let resolution = loadReferences();

  function setKindParameters(outputKind: OutputKind): void {
    const vaultProperties =
      parameters.vaultProperties ?? (outputKind === "properties" ? dependencies.listVaultProperties?.() : undefined);
    parameters = { ...parameters, outputKind, vaultProperties };
  }

  function dispatch(event: RunEvent): void {
    state = reduceRun(state, event);
    state = meaningCheck?.synchronize(state) ?? state;
    listeners.notify();
  }

  function loadReferences(): Promise<ReferenceResolution> {
    sources = dependencies.loadSources?.(sourceLinks) ?? Promise.resolve(parameters.sources ?? []);
    const references = dependencies.resolveReferences(parameters.skill);
    const promise = Promise.all([references, sources]).then(([resolved, loadedSources]) => {
      if (promise !== resolution) return resolved;
      parameters = { ...parameters, sources: loadedSources };
      dispatch({ type: "resolved", input: createInput(), resolution: resolved });
      return resolved;
    });
    return promise;
  }

  const createRequest = async ({ followUps } = DEFAULT_ATTEMPT_OPTIONS) =>
    createRunRequest({
      ...parameters,
      followUps,
      sources: await sources,
      resolution: await resolution,
      filesOnDemand: dependencies.isFilesOnDemandEnabled(),
    });

  async function sendRequest(
    options: AttemptOptions,
    resolveTarget: TargetResolver,
    context: ScheduledContext,
  ): Promise<GenerationResult> {
    const request = await createRequest(options);
    const target = await resolveTarget(context.signal);
    if (context.signal.aborted) return createEmptyResult(null);
    if (!target.ok) return createEmptyResult(target.problem);
    context.reserveModel(buildChatRequest(request), target.value.endpoint);
    context.onProgress({ type: "destination", destination: describeDestination(target.value) });
    return sendAttempt(request, target.value, context, options, dependencies);
  }

  function createExecutor(options: AttemptOptions, resolveTarget: TargetResolver): AttemptExecutor {
    return async (context) => {
      const startedAt = Date.now();
      let request: ChatRequest | null = null;
      const onProgress = (progress: AttemptProgress) => {
        if (progress.type === "request") request = progress.request;
        context.onProgress(progress);
      };
      try {
        const generation = await sendRequest(options, resolveTarget, { ...context, onProgress });
        const result = createAttemptResult(generation, Date.now() - startedAt);
        await precomputeReview(getReview(state, { request, result }), timers);
        return result;
      } catch (cause) {
        return createAttemptResult(createEmptyResult(createInternalError(cause)), Date.now() - startedAt);
      }
    };
  }

  /** True if the attempt is a local model's, and `attemptIndex > 0` or it has findings. */
  function canPrefetchAfter(attemptIndex: number): boolean {
    const attempt = state.attempts[attemptIndex] ?? null;
    const review = getUsableReview(state, attempt);
    if (!review || !attempt?.destination?.local || review.base.parts?.length || !dependencies.isPrefetchEnabled())
      return false;
    return attemptIndex > 0 || review.getFindings().length > 0;
  }

  /** Waits for the meaning check, whose requests would cancel the prefetch. Requires a cancellable transport. */
  async function prefetchNextAttempt(attemptIndex: number): Promise<void> {
    if (meaningCheck) await meaningCheck.waitUntilIdle();
    if (attemptIndex < state.attempts.length - 1 || !canPrefetchAfter(attemptIndex)) return;
    const options = createRetryOptions(state.attempts[attemptIndex] ?? null);
    void scheduler.prefetch(session, options, async () => {
      const target = await dependencies.resolveTarget(options.overrides);
      if (!target.ok || !canSendSpeculativeRequest(target.value.endpoint, target.value.model)) return null;
      return dependencies.isPrefetchEnabled() ? createExecutor(options, () => Promise.resolve(target)) : null;
    });
  }

  /** Drops the prefetched attempt if the skill or its files have changed. Returns the problem if the skill is gone. */
  async function reloadSkill(): Promise<Problem | null> {
    const serializeRequest = async () => JSON.stringify(buildChatRequest(await createRequest()));
    const previousRequest = await serializeRequest();
    const reloaded = await dependencies.reloadSkill?.();
    if (reloaded?.ok) parameters = { ...parameters, ...reloaded.value, outputKind: parameters.outputKind };
    resolution = loadReferences();
    if (!reloaded?.ok || (await serializeRequest()) !== previousRequest) scheduler.discardPrefetch(session);
    return reloaded?.ok === false ? reloaded.problem : null;
  }

  function startRequest(options: AttemptOptions): PendingRequest {
    const execute = createExecutor(options, (signal) => dependencies.resolveTarget(options.overrides, signal));
    if (state.attempts.length === 0 || !dependencies.reloadSkill)
      return scheduler.startRequest(session, options, execute);
    return startPendingRequest(async ({ signal, onProgress }) => {
      const problem = await reloadSkill().catch(createInternalError);
      if (problem || signal.aborted) return createAttemptResult(createEmptyResult(problem), 0);
      const request = scheduler.startRequest(session, options, execute);
      signal.addEventListener("abort", () => request.abort());
      request.subscribe(onProgress);
      return request.result;
    });
  }

  async function startAttempt(
    options = DEFAULT_ATTEMPT_OPTIONS,
    onProgress?: ProgressListener,
  ): Promise<AttemptResult> {
    pendingRequest?.abort();
    const request = (pendingRequest = startRequest(options));
    const attempt = state.attempts.length;
    const { outputKind } = state.input;
    dispatch({ type: "start", options, startedAt: Date.now() });
    request.subscribe((progress) => {
      dispatch({ type: "progress", attempt, progress });
      onProgress?.(progress);
    });
    const requestResult = await request.result;
    const isSwitched = outputKind !== state.input.outputKind;
    const result = isSwitched ? convertResult(state, parameters.skill, options, requestResult) : requestResult;
    dispatch({ type: "finish", attempt, result });
    if (pendingRequest === request) {
      pendingRequest = null;
      void prefetchNextAttempt(attempt);
    }
    return result;
  }

  const session: RunSession = {
    getState: () => state,
    subscribe: listeners.subscribe,
    dispatch,
    createRequest,
    startAttempt,
    stopAttempt: () => pendingRequest?.abort(),
    async writeResult(action) {
      const output = getActionInput(state, action);
      if (!output)
        return createFailure("not-written", "Nothing was written: the selected attempt has no finished text.");
      if (!writer) return createFailure("not-written", "Nothing was written: the passage belongs to no note.");
      const problem = action.findProblem?.(output);
      if (problem) return createFailure(problem.code, `Nothing was written. ${problem.message}`);
      pendingRequest?.abort();
      return writeOutput(writer, action, output);
    },
    setOutputKind(outputKind) {
      // The remaining parts would be rewrites, so the attempt ends with those that it has.
      const { result } = state.attempts.at(-1) ?? {};
      if (result?.isInterim) {
        pendingRequest?.abort();
        dispatch({ type: "finish", attempt: state.attempts.length - 1, result: { ...result, isInterim: false } });
      }
      setKindParameters(outputKind);
      scheduler.discardPrefetch(session);
      const { skill, vaultProperties } = parameters;
      dispatch({ type: "switch-kind", outputKind, skill, vaultProperties });
    },
    reloadReferences() {
      scheduler.discardPrefetch(session);
      resolution = loadReferences();
    },
    setSourceLinks(links) {
      sourceLinks = links;
      session.reloadReferences();
    },
    meaningCheck,
    cancelPrefetch: () => scheduler.cancelPrefetch(session),
    discardPrefetch: () => scheduler.discardPrefetch(session),
    dispose() {
      meaningCheck?.dispose();
      pendingRequest?.abort();
      pendingRequest = null;
      scheduler.discardPrefetch(session);
    },
  };
  return session;
}
