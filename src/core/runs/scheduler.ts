import type { Timers } from "../base/timers.ts";
import type { Endpoint } from "../providers/connection.ts";
import type { ChatRequest, CompletionOptions } from "../providers/types.ts";
import { isSameRequest } from "./attempt-options.ts";
import { startPendingRequest, type ExecutionContext, type PendingRequest } from "./pending-request.ts";
import { createRequestQueue, type QueuePosition, type RequestQueue } from "./request-queue.ts";
import type { AttemptOptions, AttemptResult } from "./state.ts";
import { createCacheWarmer } from "./warm-up.ts";

/** Calls `send` when the server has capacity, and again if it was preempted. Null if `options.signal` aborts first. */
export type QueuedSender = <T>(
  endpoint: Endpoint,
  options: CompletionOptions,
  send: (options: CompletionOptions) => Promise<T>,
) => Promise<T | null>;

export interface ScheduledContext extends ExecutionContext {
  /** For an attempt that is one request. */
  readonly queueRequest: QueuedSender;
  /** For each request of a run in parts. */
  readonly queuePart: QueuedSender;
  /** Must be called as soon as the request and its endpoint are known, so that a running warm-up yields to it. */
  reserveModel(request: ChatRequest, endpoint: Endpoint): void;
}

/** Performs one attempt. Never rejects. */
export type AttemptExecutor = (context: ScheduledContext) => Promise<AttemptResult>;

/**
 * Owns all that occupies a model, across sessions. In descending priority: a user request, the parts of the user's
 * long runs (the latest run first), batch work, checks, prefetch and warm-up. The last two are cancelled by the others,
 * and do not start while one is pending. `owner` is any object that identifies a session, and has at most one prefetch.
 */
export interface RequestScheduler {
  /** Starts a user request, or adopts the owner's prefetch if that has the same `options` and has not failed. */
  startRequest(owner: object, options: AttemptOptions, execute: AttemptExecutor): PendingRequest;
  /** Starts the executor that `prepare` returns, unless it is null or the prefetch was cancelled in the meantime. */
  prefetch(owner: object, options: AttemptOptions, prepare: () => Promise<AttemptExecutor | null>): Promise<void>;
  /** Aborts the owner's prefetch if it is unfinished. A finished one is kept. */
  cancelPrefetch(owner: object): void;
  /** Drops the owner's prefetch, finished or not. */
  discardPrefetch(owner: object): void;
  /** Fills a local server's prompt cache for `request`. See `CacheWarmer.warmUp`. */
  warmUp(endpoint: Endpoint, request: ChatRequest, options?: { isConfirmed?: boolean }): Promise<void>;
  cancelWarmUp(): void;
  hasUserRequest(): boolean;
  /** The same scheduler for the sessions of a batch: their requests yield to the user's. */
  forBatch(): RequestScheduler;
  /** Sends a check's request once no other request waits for the server. */
  readonly queueCheck: QueuedSender;
}

/** Tells the warmer that the server's cache holds no skill any more. */
const CHECK_REQUEST: ChatRequest = { system: "", messages: [], expectedTokens: 0 };

interface Prefetch {
  readonly options: AttemptOptions;
  /** Null until `prepare` has returned. */
  request: PendingRequest | null;
}

export function createRequestScheduler(timers: Timers): RequestScheduler {
  const warmer = createCacheWarmer(timers);
  const userRequests = new Set<PendingRequest>();
  const prefetches = new Map<object, Prefetch>();

  const queues = new Map<string, RequestQueue>();
  let attemptCount = 0;

  const hasUserRequest = () => userRequests.size > 0;
  const isBusy = () => hasUserRequest() || [...queues.values()].some((queue) => !queue.isIdle());

  const createSender =
    (position: QueuePosition): QueuedSender =>
    (endpoint, options, send) => {
      const { baseUrl } = endpoint.connection;
      const queue = queues.get(baseUrl) ?? createRequestQueue();
      queues.set(baseUrl, queue);
      cancelPrefetches();
      return queue.run(endpoint, position, options, send);
    };
  const sendUnqueued: QueuedSender = (_, options, send) => send(options);
  const reserveModel = (request: ChatRequest, endpoint: Endpoint) => warmer.finishWarmUp(request, endpoint);

  function discardPrefetch(owner: object): void {
    prefetches.get(owner)?.request?.abort();
    prefetches.delete(owner);
  }

  function cancelPrefetch(owner: object): void {
    if (!prefetches.get(owner)?.request?.getResult()) discardPrefetch(owner);
  }

  function cancelPrefetches(): void {
    for (const owner of prefetches.keys()) cancelPrefetch(owner);
  }

  function startBatchRequest(execute: AttemptExecutor): PendingRequest {
    const queueRequest = createSender({ priority: "batch", order: ++attemptCount });
    return startPendingRequest((context) =>
      execute({ ...context, reserveModel, queueRequest, queuePart: queueRequest }),
    );
  }

  function adoptPrefetch(owner: object, options: AttemptOptions): PendingRequest | null {
    const prefetch = prefetches.get(owner);
    if (!prefetch?.request || !isSameRequest(prefetch.options, options)) return null;
    const result = prefetch.request.getResult();
    if (result && result.generation.status !== "ready") return null;
    prefetches.delete(owner);
    return prefetch.request;
  }

  const scheduler: RequestScheduler = {
    startRequest(owner, options, execute) {
      const adoptedRequest = adoptPrefetch(owner, options);
      discardPrefetch(owner);
      cancelPrefetches();
      const queueRequest = createSender({ priority: "user", order: 0 });
      const queuePart = createSender({ priority: "user-parts", order: -++attemptCount });
      const request =
        adoptedRequest ??
        startPendingRequest((context) => execute({ ...context, reserveModel, queueRequest, queuePart }));
      userRequests.add(request);
      // Registered before the caller's handler, which may ask for a prefetch.
      void request.result.then(() => userRequests.delete(request));
      return request;
    },
    async prefetch(owner, options, prepare) {
      if (isBusy()) return;
      discardPrefetch(owner);
      const prefetch: Prefetch = { options, request: null };
      prefetches.set(owner, prefetch);
      const execute = await prepare();
      if (prefetches.get(owner) !== prefetch) return;
      const unscheduled = { reserveModel() {}, queueRequest: sendUnqueued, queuePart: sendUnqueued };
      if (execute) prefetch.request = startPendingRequest((context) => execute({ ...context, ...unscheduled }));
      else prefetches.delete(owner);
    },
    cancelPrefetch,
    discardPrefetch,
    warmUp: (endpoint, request, options) => (isBusy() ? Promise.resolve() : warmer.warmUp(endpoint, request, options)),
    cancelWarmUp: () => warmer.finishWarmUp(null),
    hasUserRequest,
    forBatch: () => ({ ...scheduler, startRequest: (_owner, _options, execute) => startBatchRequest(execute) }),
    queueCheck(endpoint, options, send) {
      warmer.finishWarmUp(CHECK_REQUEST, endpoint);
      return createSender({ priority: "check", order: 0 })(endpoint, options, send);
    },
  };
  return scheduler;
}
