import { waitForDelay, type Timers } from "../base/timers.ts";
import { isLoopbackHost } from "../providers/base-url.ts";
import { completeChat } from "../providers/complete.ts";
import type { Endpoint } from "../providers/connection.ts";
import { canSendSpeculativeRequest, resolveModel } from "../providers/models.ts";
import type { ChatRequest } from "../providers/types.ts";

/** Fills a local server's prompt cache before the user submits a request. Used only by the `RequestScheduler`. */
export interface CacheWarmer {
  /**
   * Sends the known prefix of `request`. `isConfirmed` means that the user has confirmed the skill, and not only
   * highlighted it. Resolves when the warm-up has finished, failed or been cancelled.
   */
  warmUp(endpoint: Endpoint, request: ChatRequest, options?: { isConfirmed?: boolean }): Promise<void>;
  /**
   * Ends the warm-up, because `request` is sent now or, if it is null, no request follows. `endpoint` defaults to that
   * of the last warm-up.
   */
  finishWarmUp(request: ChatRequest | null, endpoint?: Endpoint): void;
}

interface WarmUpJob {
  readonly cacheKey: string;
  readonly request: ChatRequest;
  /** Prevents further steps. */
  readonly loopController: AbortController;
  /** Aborts the step that is in progress. */
  readonly stepController: AbortController;
}

/** The assumed content of the server's single prompt cache. */
interface CacheEntry {
  readonly cacheKey: string;
  readonly text: string;
  /** The system prompt if a user request cached it, otherwise empty. */
  readonly usedSystemPrompt: string;
  readonly updatedAt: number;
}

const DEBOUNCE_MS = 150;
/**
 * Closing a connection does not stop a server from evaluating its prompt, so the prompt is sent as growing prefixes.
 * With the cache, each step costs only its new text, and a different request waits for at most one step.
 */
const TARGET_STEP_MS = 250;
const MIN_STEP_CHARS = 256;
/** If a step of `MIN_STEP_CHARS` takes longer, the server is busy or does not cache, and the warm-up ends. */
const SLOW_STEP_MS = 5000;
/** Ollama's default `keep_alive`. The cache is lost when the model is unloaded. */
const CACHE_TTL_MS = 5 * 60_000;
/** A longer system prompt is slow to evaluate again, so an unconfirmed warm-up does not evict it. */
const MIN_PROTECTED_PROMPT_CHARS = 4000;

const getPromptText = ({ system, messages }: ChatRequest) => system + (messages[0]?.content ?? "");
const getCacheKey = ({ connection }: Endpoint) => `${connection.baseUrl} ${connection.model}`;

function getCommonPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function createPrefixRequest(request: ChatRequest, chars: number): ChatRequest {
  const truncateText = (text: string, end: number) => text.slice(0, Math.max(0, end)).replace(/[\ud800-\udbff]$/, "");
  // Some chat templates render the system prompt only inside a user turn, so that turn is never empty.
  const content = truncateText(request.messages[0]?.content ?? "", chars - request.system.length) || ".";
  return {
    ...request,
    system: truncateText(request.system, chars),
    messages: [{ role: "user", content }],
    warmUpTarget: request,
  };
}

/** Unless `mayLoad`, aborts if the model must be loaded: the cache is then empty, and the whole prefix would be slow. */
async function sendStep(endpoint: Endpoint, step: ChatRequest, signal: AbortSignal, mayLoad: boolean) {
  const controller = new AbortController();
  const abortStep = () => controller.abort();
  signal.addEventListener("abort", abortStep);
  const { status, usage } = await completeChat(endpoint, step, {
    signal: controller.signal,
    onProgress: (event) => event.type === "phase" && event.phase === "loading" && !mayLoad && abortStep(),
  });
  signal.removeEventListener("abort", abortStep);
  if (status === "stopped") return signal.aborted ? "failed" : "unloaded";
  return status === "failed" && !usage ? "failed" : "read";
}

export function createCacheWarmer(timers: Timers): CacheWarmer {
  let job: WarmUpJob | null = null;
  let running = Promise.resolve();
  let lastCacheKey = "";
  let cache: CacheEntry = { cacheKey: "", text: "", usedSystemPrompt: "", updatedAt: 0 };
  const getCacheEntry = (cacheKey: string) =>
    cache.cacheKey === cacheKey && Date.now() - cache.updatedAt < CACHE_TTL_MS ? cache : null;

  async function sendPrefixes(
    endpoint: Endpoint,
    isConfirmed: boolean,
    { cacheKey, request, loopController, stepController }: WarmUpJob,
  ) {
    if (loopController.signal.aborted) return;
    const cacheEntry = getCacheEntry(cacheKey);
    const usedSystemPrompt = cacheEntry?.usedSystemPrompt ?? "";
    const evictsUsedPrompt = usedSystemPrompt !== request.system;
    // The highlight may only be passing this skill on its way to the one that was used last.
    if (!isConfirmed && evictsUsedPrompt && usedSystemPrompt.length > MIN_PROTECTED_PROMPT_CHARS) return;
    const model = await resolveModel(endpoint, stepController.signal);
    if (!model.ok || !canSendSpeculativeRequest(endpoint, model.value)) return;

    const text = getPromptText(request);
    // A shorter prefix would truncate the server's cache to its length.
    let cachedChars = getCommonPrefixLength(text, cacheEntry?.text ?? "");
    let stepChars = MIN_STEP_CHARS;
    let hasRestarted = false;
    while (cachedChars < text.length && !loopController.signal.aborted) {
      const isFirst = cachedChars === 0;
      const sent = {
        cacheKey,
        text: text.slice(0, cachedChars + stepChars),
        usedSystemPrompt: evictsUsedPrompt ? "" : usedSystemPrompt,
        updatedAt: Date.now(),
      };
      cache = sent;
      const result = await sendStep(
        endpoint,
        createPrefixRequest(request, cachedChars + stepChars),
        stepController.signal,
        isFirst,
      );
      const elapsedMs = Date.now() - sent.updatedAt;
      cachedChars = { read: cachedChars + stepChars, failed: cachedChars, unloaded: 0 }[result];
      if (cache === sent) cache = { ...sent, text: text.slice(0, cachedChars) };
      if (result === "failed" || (result === "unloaded" && hasRestarted)) return;
      hasRestarted ||= result === "unloaded";
      // The first step may have loaded the model, so its duration does not measure the evaluation speed.
      if (isFirst || result === "unloaded") continue;
      if (stepChars === MIN_STEP_CHARS && elapsedMs > SLOW_STEP_MS) return;
      stepChars = Math.max(MIN_STEP_CHARS, Math.round(stepChars * Math.min(4, TARGET_STEP_MS / elapsedMs)));
    }
  }

  /** Prevents further steps. The current step continues if `nextRequest` has the same model and system prompt. */
  function stopJob(nextRequest: ChatRequest | null, cacheKey: string) {
    job?.loopController.abort();
    if (job?.cacheKey !== cacheKey || job.request.system !== nextRequest?.system) job?.stepController.abort();
  }

  return {
    warmUp(endpoint, request, { isConfirmed = false } = {}) {
      if (!endpoint.cancellable || !isLoopbackHost(endpoint.connection)) return Promise.resolve();
      lastCacheKey = getCacheKey(endpoint);
      // The current step is not aborted: it may be loading the model, which every skill needs.
      stopJob(job?.request ?? null, lastCacheKey);
      const stepController = job && !job.stepController.signal.aborted ? job.stepController : new AbortController();
      const nextJob = (job = {
        cacheKey: lastCacheKey,
        request,
        loopController: new AbortController(),
        stepController,
      });
      const debounce = waitForDelay(timers, isConfirmed ? 0 : DEBOUNCE_MS, nextJob.loopController.signal);
      return (running = Promise.all([running, debounce]).then(() => sendPrefixes(endpoint, isConfirmed, nextJob)));
    },
    finishWarmUp(request, endpoint) {
      const cacheKey = endpoint ? getCacheKey(endpoint) : lastCacheKey;
      stopJob(request, cacheKey);
      if (request && (!endpoint || isLoopbackHost(endpoint.connection)))
        cache = { cacheKey, text: getPromptText(request), usedSystemPrompt: request.system, updatedAt: Date.now() };
    },
  };
}
