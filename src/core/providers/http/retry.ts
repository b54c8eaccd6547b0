import type { ProviderResult } from "./execute-request.ts";

const MAX_RETRIES = 3;
/** A longer `retry-after` fails the request, with the delay in the message. */
const MAX_RETRY_DELAY_SECONDS = 60;

/**
 * The delay before a retry, or null for no retry. Only a rate limit or an overload is retried: after a timeout or a
 * dropped connection, the first request may still be running and may be billed.
 */
export function getRetryDelaySeconds(result: ProviderResult<unknown>, retryCount: number): number | null {
  if (result.ok || retryCount >= MAX_RETRIES) return null;
  if (result.problem.code !== "rate-limited" && result.problem.code !== "overloaded") return null;
  const seconds = result.providerError?.http?.retryAfter ?? 2 ** retryCount;
  return seconds <= MAX_RETRY_DELAY_SECONDS ? seconds : null;
}
