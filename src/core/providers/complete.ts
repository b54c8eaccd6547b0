import { createWarning, type Problem } from "../base/problem.ts";
import { awaitUnlessAborted, waitForDelay } from "../base/timers.ts";
import { isVendorHost } from "./base-url.ts";
import type { FinishResult, ProviderClient, ResolvedChatRequest } from "./clients/client.ts";
import type { Connection, Endpoint } from "./connection.ts";
import { getProvider } from "./descriptors/registry.ts";
import { classifyFinishStatus } from "./finish-status.ts";
import { applyAdaptations, executeAdaptively, findCallAdaptation } from "./http/adaptation.ts";
import { getRetryDelaySeconds } from "./http/retry.ts";
import { canDisableThinking, computeOutputLimit } from "./limits.ts";
import { resolveModel } from "./models.ts";
import { createStreamBuffer } from "./stream-buffer.ts";
import type { ChatReply, ChatRequest, CompletionOptions } from "./types.ts";

/** The result when the stream buffer ends a reply that ignores the output limit. */
const OVERFLOW_FINISH: FinishResult = { kind: "length", reason: "", calls: [], usage: null };

/** Sent to every compatible server, although not all know it. It is the first suspect of an unexplained rejection. */
const THINKING_FIELD = "reasoning_effort";

async function sendChatCall(
  endpoint: Endpoint,
  client: ProviderClient,
  resolved: ResolvedChatRequest,
  { signal, onProgress = () => {} }: CompletionOptions,
) {
  const createFields = (call: ResolvedChatRequest) => client.createOptionalFields(call);
  const overflow = new AbortController();
  const buffer = createStreamBuffer(resolved.outputLimit, onProgress, () => overflow.abort());
  let sent = applyAdaptations(resolved, createFields, []);
  const result = await executeAdaptively(
    endpoint,
    { signal, model: resolved.model.id },
    {
      async run(context, adaptations) {
        sent = applyAdaptations(resolved, createFields, adaptations);
        return (
          (await awaitUnlessAborted(overflow.signal, client.sendChat(context, sent.call, buffer))) ?? OVERFLOW_FINISH
        );
      },
      findAdaptation: (error) => findCallAdaptation(error, sent.call),
      guessAdaptation() {
        const value = sent.call.optionalFields[THINKING_FIELD];
        return value ? { type: "field", field: THINKING_FIELD, value, replacement: null, needsTools: false } : null;
      },
    },
  );
  return { ...sent, result, content: buffer.close() };
}

function createIgnoredSettingWarnings(field: string, { temperature, thinking }: Connection, model: string): Problem[] {
  const createWarnings = (setting: string) => [
    createWarning("setting-ignored", `${model} does not accept ${setting}, so it ran without.`),
  ];
  if (field === "temperature") return createWarnings(`a temperature of ${temperature}`);
  if (field.startsWith("max_")) return createWarnings("the output limit");
  return thinking && /think|reasoning/.test(field) ? createWarnings("thinking") : [];
}

/**
 * Requests one reply from the connection's model. Adapts the request to what the server refuses, and retries after
 * a rate limit or an overload. A failure is returned in the reply's `status` and `problem`.
 */
export async function completeChat(
  endpoint: Endpoint,
  request: ChatRequest,
  options: CompletionOptions,
): Promise<ChatReply> {
  const { connection, timers } = endpoint;
  const { signal, onProgress } = options;
  const resolved = await resolveModel(endpoint, signal);
  const model = resolved.ok ? resolved.value.id : connection.model;
  const outputLimit = computeOutputLimit(connection, request, resolved.ok ? resolved.value : { id: model });
  const emptyReply = { text: "", reasoning: "", model, usage: null, outputLimit, warnings: [] };
  const stoppedReply = { ...emptyReply, status: "stopped", problem: null } as const;
  if (signal.aborted) return stoppedReply;
  if (!resolved.ok) return { ...emptyReply, status: "failed", problem: resolved.problem };

  const client = await getProvider(connection.kind).loadClient(isVendorHost(connection));
  const resolvedRequest: ResolvedChatRequest = {
    connection,
    model: resolved.value,
    request,
    outputLimit,
    isVendorHost: isVendorHost(connection),
    canDisableThinking: canDisableThinking(connection, resolved.value),
  };
  for (let retryCount = 0; ; retryCount++) {
    const { call, ignoredFields, result, content } = await sendChatCall(endpoint, client, resolvedRequest, options);
    if (signal.aborted) return { ...stoppedReply, ...content };
    const warnings = ignoredFields.flatMap((field) => createIgnoredSettingWarnings(field, connection, model));
    const sentReply = { ...emptyReply, outputLimit: call.outputLimit, warnings };
    if (result.ok) {
      const { calls, providerContent, usage, topLogprobs } = result.value;
      const finishStatus = classifyFinishStatus(result.value, content, call, endpoint.key);
      const turn = { role: "assistant", content: content.text, calls, providerContent } as const;
      const hasToolCalls = finishStatus.status === "finished" && calls.length > 0;
      return {
        ...sentReply,
        ...(finishStatus.status !== "refused" && content),
        ...finishStatus,
        usage,
        ...(topLogprobs && { topLogprobs }),
        ...(hasToolCalls && { turn }),
      };
    }
    const { problem } = result;
    const delaySeconds = request.warmUpTarget ? null : getRetryDelaySeconds(result, retryCount);
    if (delaySeconds === null) {
      return {
        ...sentReply,
        ...content,
        status: problem.code === "dropped" && content.text ? "cut-off" : "failed",
        problem,
      };
    }
    const cause = problem.code === "overloaded" ? "is overloaded" : "is limiting the rate of requests";
    onProgress?.({
      type: "retry",
      seconds: Math.ceil(delaySeconds),
      retryAt: Date.now() + delaySeconds * 1000,
      problem: { ...problem, message: `${connection.name} ${cause}.` },
    });
    const delay = waitForDelay(timers, delaySeconds * 1000, signal);
    await awaitUnlessAborted(signal, options.shareBackOff?.(delay) ?? delay);
  }
}
