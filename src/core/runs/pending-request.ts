import type { AttemptProgress, AttemptResult } from "./state.ts";

export interface ExecutionContext {
  readonly signal: AbortSignal;
  readonly onProgress: (progress: AttemptProgress) => void;
}

/** A request that has started. A prefetch is one that belongs to no attempt yet, so its progress is buffered. */
export interface PendingRequest {
  readonly result: Promise<AttemptResult>;
  /** Null until `result` has resolved. */
  getResult(): AttemptResult | null;
  /** Replays the buffered progress to `listener`, then forwards new progress. Replaces any previous listener. */
  subscribe(listener: (progress: AttemptProgress) => void): void;
  abort(): void;
}

export function startPendingRequest(execute: (context: ExecutionContext) => Promise<AttemptResult>): PendingRequest {
  const controller = new AbortController();
  const bufferedProgress: AttemptProgress[] = [];
  let onProgress = (progress: AttemptProgress): void => void bufferedProgress.push(progress);
  let resolvedResult: AttemptResult | null = null;
  const execution = execute({ signal: controller.signal, onProgress: (progress) => onProgress(progress) });
  return {
    result: execution.then((result) => (resolvedResult = result)),
    getResult: () => resolvedResult,
    subscribe(listener) {
      onProgress = listener;
      for (const progress of bufferedProgress.splice(0)) listener(progress);
    },
    abort: () => controller.abort(),
  };
}
