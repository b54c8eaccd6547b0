import { setTimeout } from "node:timers/promises";

const TIMEOUT_MS = 20_000;
const POLL_INTERVAL_MS = 10;

/**
 * Polls `condition` until it returns a truthy value. A condition that throws counts as false, and its last error is the
 * `cause` of the timeout. To poll assertions, return `true` after them.
 */
export async function waitUntil(condition: () => unknown, description = condition.toString()): Promise<void> {
  const deadline = AbortSignal.timeout(TIMEOUT_MS);
  let cause: unknown;
  while (!deadline.aborted) {
    try {
      if (await condition()) return;
    } catch (error) {
      cause = error;
    }
    await setTimeout(POLL_INTERVAL_MS);
  }
  throw new Error(`Timed out after ${TIMEOUT_MS} ms waiting for ${description}`, { cause });
}
