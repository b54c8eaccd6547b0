/** A window, or Node's global object. */
export interface Timers {
  setTimeout(callback: () => void, ms: number): unknown;
  clearTimeout(handle: never): void;
}

/** Calls `callback` after `delayMs`, unless the returned function is called first. */
export function scheduleTimeout(timers: Timers, delayMs: number, callback: () => void): () => void {
  // A delay above 2^31 - 1 overflows and fires immediately.
  const handle = timers.setTimeout(callback, Math.min(delayMs, 2 ** 31 - 1));
  return () => timers.clearTimeout(handle as never);
}

/** Settles like `promise`, or resolves to null as soon as `signal` aborts. It does not cancel the underlying work. */
export function awaitUnlessAborted<T>(signal: AbortSignal, promise: Promise<T>): Promise<T | null> {
  return new Promise((resolve, reject) => {
    const handleAbort = () => resolve(null);
    if (signal.aborted) handleAbort();
    signal.addEventListener("abort", handleAbort);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", handleAbort));
  });
}

/** Resolves after `delayMs`, or as soon as `signal` aborts. */
export async function waitForDelay(timers: Timers, delayMs: number, signal: AbortSignal): Promise<void> {
  let cancelTimeout = () => {};
  await awaitUnlessAborted(
    signal,
    new Promise<void>((resolve) => (cancelTimeout = scheduleTimeout(timers, delayMs, resolve))),
  );
  cancelTimeout();
}

/** `trigger` calls `callback` at once, or when `intervalMs` have passed since the last call. `cancel` drops that call. */
export function createThrottle(timers: Timers, intervalMs: number, callback: () => void) {
  let cancelTimeout: (() => void) | null = null;
  let isTriggered = false;
  function trigger(): void {
    isTriggered = cancelTimeout !== null;
    if (isTriggered) return;
    callback();
    if (intervalMs === 0) return;
    cancelTimeout = scheduleTimeout(timers, intervalMs, () => {
      cancelTimeout = null;
      if (isTriggered) trigger();
    });
  }
  return { trigger, cancel: () => cancelTimeout?.() };
}
