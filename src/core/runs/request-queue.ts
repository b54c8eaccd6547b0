import { awaitUnlessAborted } from "../base/timers.ts";
import { createInfo } from "../base/problem.ts";
import { isLocalModel } from "../providers/base-url.ts";
import { getConcurrency } from "../providers/concurrency.ts";
import type { Endpoint } from "../providers/connection.ts";
import type { CompletionOptions } from "../providers/types.ts";

/** In descending order. `user` is a single request of the writer, and `user-parts` one part of a long one. */
const PRIORITIES = ["user", "user-parts", "batch", "check"] as const;

export type RequestPriority = (typeof PRIORITIES)[number];

export interface QueuePosition {
  readonly priority: RequestPriority;
  /** Orders requests of equal priority, ascending. Requests with equal `order` keep the order of their arrival. */
  readonly order: number;
}

interface QueueEntry extends QueuePosition {
  readonly concurrency: number;
  /** Whether aborting it frees the model, and sending it again costs nothing. */
  readonly isPreemptible: boolean;
  readonly controller: AbortController;
  start(): void;
}

const PREEMPTED_NOTICE = createInfo("preempted", "Paused for a more urgent request.");

const getRank = ({ priority }: QueuePosition) => PRIORITIES.indexOf(priority);

/**
 * Admits the requests for one server by priority, up to the connection's concurrency. A `user` request never waits,
 * and the writer's requests preempt a local one of lower priority, which is then sent again. After a rate limit no
 * other request starts or retries until its delay has passed, and the concurrency is halved and regained gradually.
 */
export function createRequestQueue() {
  const waiting: QueueEntry[] = [];
  const running = new Set<QueueEntry>();
  let backOffCount = 0;
  let backOff = Promise.resolve();
  let congestionLimit = Infinity;

  function preemptEntry(entry: QueueEntry): void {
    if (getRank(entry) > PRIORITIES.indexOf("user-parts")) return;
    const candidates = [...running].filter((other) => other.isPreemptible && getRank(other) > getRank(entry));
    const lowest = candidates.sort((a, b) => getRank(a) - getRank(b)).at(-1);
    if (!lowest) return;
    running.delete(lowest);
    lowest.controller.abort();
  }

  function startEntries(): void {
    for (let entry = waiting[0]; entry; entry = waiting[0]) {
      const limit = Math.min(entry.concurrency, Math.floor(congestionLimit));
      const mayWait = entry.priority !== "user";
      if (mayWait && backOffCount > 0) return;
      if (running.size >= limit) preemptEntry(entry);
      if (mayWait && running.size >= limit) return;
      waiting.shift();
      running.add(entry);
      entry.start();
    }
    if (running.size === 0) congestionLimit = Infinity;
  }

  /** A preempted entry goes ahead of its equals, since it arrived before them. */
  function enqueueEntry(entry: QueueEntry, wasPreempted: boolean): void {
    const index = waiting.findIndex((other) => {
      const comparison = getRank(other) - getRank(entry) || other.order - entry.order;
      return comparison > 0 || (comparison === 0 && wasPreempted);
    });
    waiting.splice(index < 0 ? waiting.length : index, 0, entry);
    startEntries();
  }

  function startBackOff(delay: Promise<void>): void {
    if (backOffCount++ === 0) congestionLimit = Math.max(1, Math.min(congestionLimit, running.size) / 2);
    const ending = delay.then(() => {
      backOffCount--;
      startEntries();
    });
    backOff = Promise.all([backOff, ending]).then(() => {});
  }

  /** Calls `send` when it is admitted, and again if it was preempted. Null if `signal` aborts while it waits. */
  async function run<T>(
    endpoint: Endpoint,
    position: QueuePosition,
    { signal, onProgress }: CompletionOptions,
    send: (options: CompletionOptions) => Promise<T>,
  ): Promise<T | null> {
    const { connection, cancellable } = endpoint;
    const concurrency = getConcurrency(connection);
    const isPreemptible = cancellable && isLocalModel(connection, connection.model);
    for (let wasPreempted = false; !signal.aborted; wasPreempted = true) {
      const controller = new AbortController();
      const abortRequest = () => controller.abort();
      signal.addEventListener("abort", abortRequest);
      const entry = { ...position, concurrency, isPreemptible, controller, start() {} };
      try {
        const admission = new Promise<void>((resolve) => (entry.start = resolve));
        enqueueEntry(entry, wasPreempted);
        await awaitUnlessAborted(controller.signal, admission);
        if (controller.signal.aborted) continue;
        const result = await send({
          signal: controller.signal,
          onProgress,
          shareBackOff(delay) {
            startBackOff(delay);
            return position.priority === "user" ? delay : backOff;
          },
        });
        congestionLimit += 1 / congestionLimit;
        if (signal.aborted || !controller.signal.aborted) return result;
        onProgress?.({ type: "retry", seconds: 0, problem: PREEMPTED_NOTICE });
      } finally {
        signal.removeEventListener("abort", abortRequest);
        running.delete(entry);
        if (waiting.includes(entry)) waiting.splice(waiting.indexOf(entry), 1);
        // A preempted entry starts the others when it is queued again, so that none of them overtakes it.
        if (signal.aborted || !controller.signal.aborted) startEntries();
      }
    }
    return null;
  }

  return { run, isIdle: () => running.size + waiting.length === 0 };
}

export type RequestQueue = ReturnType<typeof createRequestQueue>;
