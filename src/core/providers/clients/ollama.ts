import type { ChatRequest as OllamaRequest, Message as OllamaMessage } from "ollama/browser";
import { createInfo } from "../../base/problem.ts";
import { waitForDelay } from "../../base/timers.ts";
import { isIncompleteStreamError, isPromptTooLong, ProviderError } from "../http/provider-error.ts";
import { estimatePromptTokens, isSingleTokenRequest } from "../tokens.ts";
import { parseToolArguments } from "../tool.ts";
import type { FetchFunction } from "../connection.ts";
import type { ChatMessage, TokenLogprob, ToolCall } from "../types.ts";
import type {
  ChatCall,
  FinishResult,
  ProviderClient,
  ReplySink,
  RequestContext,
  ResolvedChatRequest,
} from "./client.ts";
import { createOllamaSdk, getLoadedModel, listChatModels } from "./ollama-models.ts";

const MIN_CONTEXT_TOKENS = 4096;
/** The largest context size to try if the server does not report the model's maximum. */
const FALLBACK_MAX_CONTEXT_TOKENS = 262_144;
const LOAD_POLL_MS = 500;

/**
 * The value for `num_ctx`. Changing it reloads the model and clears the prompt cache, so sizes are powers of two, and
 * `loadedSize` is kept if it holds `requiredTokens`.
 */
function selectContextSize(requiredTokens: number, loadedSize: number | null, maxSize: number | null): number {
  let size = MIN_CONTEXT_TOKENS;
  while (size < requiredTokens) size *= 2;
  if (loadedSize !== null && loadedSize >= requiredTokens) size = loadedSize;
  return Math.min(size, maxSize ?? Infinity);
}

function toOllamaMessage(message: ChatMessage): OllamaMessage {
  const { role, content } = message;
  if (role === "tool") return { role, content, tool_name: message.call.name };
  const tool_calls = message.calls?.map(({ name, args }) => ({
    function: { name, arguments: parseToolArguments(args) ?? {} },
  }));
  return { role, content, tool_calls };
}

/** The SDK skips a line that is not JSON, which would lose its text without an error. This fails the stream there. */
const rejectMalformedLines =
  (sendRequest: FetchFunction): FetchFunction =>
  async (url, init) => {
    const response = await sendRequest(url, init);
    const decoder = new TextDecoder();
    let [partialLine, hasValidLine] = ["", false];
    const validator = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        const lines = (partialLine + decoder.decode(chunk, { stream: true })).split("\n");
        partialLine = lines.pop() ?? "";
        try {
          for (const line of lines) hasValidLine = (line.trim() !== "" && JSON.parse(line) !== null) || hasValidLine;
        } catch {
          throw new ProviderError(hasValidLine ? "malformed" : "not-api");
        }
        controller.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(validator), response);
  };

async function streamChat(
  context: RequestContext,
  call: ChatCall,
  contextSize: number,
  sink: ReplySink,
): Promise<FinishResult> {
  const { model, request, outputLimit, optionalFields } = call;
  const body: OllamaRequest & { stream: true; truncate: false; shift: false } = {
    model: model.id,
    messages: [
      ...(request.system ? [{ role: "system", content: request.system }] : []),
      ...request.messages.map(toOllamaMessage),
    ],
    tools: request.tools?.map((tool) => ({ type: "function", function: tool })),
    stream: true,
    // Without `truncate` and `shift`, the server drops the start of a long prompt and reports success.
    truncate: false,
    shift: false,
    think: optionalFields.think as OllamaRequest["think"],
    logprobs: optionalFields.logprobs as boolean | undefined,
    top_logprobs: optionalFields.top_logprobs as number | undefined,
    options: {
      num_ctx: contextSize,
      num_predict: isSingleTokenRequest(request) ? 1 : outputLimit,
      temperature: optionalFields.temperature as number | undefined,
    },
  };
  const calls: ToolCall[] = [];
  let hasMessage = false;
  let topLogprobs: TokenLogprob[] | undefined;
  try {
    for await (const part of await createOllamaSdk({ ...context, fetch: rejectMalformedLines(context.fetch) }).chat(
      body,
    )) {
      const message = part.message as OllamaMessage | undefined;
      hasMessage ||= message !== undefined;
      topLogprobs ??= part.logprobs?.[0]?.top_logprobs;
      sink.appendReasoning(message?.thinking);
      sink.appendText(message?.content);
      for (const { function: called } of message?.tool_calls ?? []) {
        calls.push({ id: `call_${calls.length}`, name: called.name, args: JSON.stringify(called.arguments ?? {}) });
      }
      if (!part.done) continue;
      const { prompt_eval_cached_count: cached = 0 } = part as { prompt_eval_cached_count?: number };
      const usage = { input: part.prompt_eval_count ?? 0, output: part.eval_count ?? 0, cached };
      const reason = part.done_reason ?? "";
      const isContextFull = usage.output < outputLimit && usage.input + usage.output >= contextSize - 1;
      const kinds: Record<string, FinishResult["kind"]> = {
        stop: "stop",
        length: isContextFull ? "context" : "length",
        "": "none",
      };
      return { kind: kinds[reason] ?? "other", reason, calls, usage, topLogprobs };
    }
  } catch (error) {
    if (!isIncompleteStreamError(error)) throw error;
  }
  if (!hasMessage) throw new ProviderError("not-api");
  return { kind: "none", reason: "", calls, usage: null };
}

/** The chat response has no data before its first token, so this polls the loaded models to detect the end of loading. */
async function reportLoadProgress(
  context: RequestContext,
  id: string,
  previousSize: number,
  sink: ReplySink,
): Promise<void> {
  sink.setPhase("loading");
  const isLoading = async () => {
    const loaded = await getLoadedModel(context, id).catch(() => null);
    return loaded?.contextSize === 0 || loaded?.contextSize === previousSize;
  };
  do await waitForDelay(context.timers, LOAD_POLL_MS, context.signal);
  while (!context.signal.aborted && (await isLoading()));
  sink.setPhase("reading");
}

/**
 * By base URL and model: the loaded size before the last finished request that asked for another size. If the server
 * still reports it, its engine does not reload.
 */
const supersededSizes = new Map<string, number>();

async function sendChat(context: RequestContext, call: ChatCall, sink: ReplySink): Promise<FinishResult> {
  const { model, request, outputLimit } = call;
  const maxSize = model.contextTokens ?? FALLBACK_MAX_CONTEXT_TOKENS;
  const { contextSize: loadedSize, isMlx } = await getLoadedModel(context, model.id);
  const sizeKey = `${context.base} ${model.id}`;
  const keepsLoadedSize = isMlx || supersededSizes.get(sizeKey) === loadedSize;
  let contextSize = selectContextSize(
    estimatePromptTokens(request.warmUpTarget ?? request) + outputLimit,
    loadedSize,
    model.contextTokens,
  );
  if (model.local && loadedSize !== null && loadedSize !== contextSize && !keepsLoadedSize)
    void reportLoadProgress(context, model.id, loadedSize, sink);
  else sink.setPhase("reading");
  // The token estimate can be too low, so the context grows while the server reports that it is full.
  for (;;) {
    const canGrow = contextSize < maxSize;
    try {
      const finish = await streamChat(context, call, contextSize, sink);
      if (loadedSize && loadedSize !== contextSize) supersededSizes.set(sizeKey, loadedSize);
      else if (!keepsLoadedSize) supersededSizes.delete(sizeKey);
      if (finish.kind !== "context" || !canGrow || request.warmUpTarget) return finish;
    } catch (error) {
      if (!(error instanceof ProviderError && isPromptTooLong(error) && canGrow)) throw error;
    }
    contextSize = selectContextSize(contextSize + 1, null, maxSize);
    sink.restart(
      createInfo("larger-context", `The request needs a larger context. Trying a context of ${contextSize} tokens.`),
    );
  }
}

/** The model's lowest or usual level where it takes no boolean. */
function selectThinkValue({ connection: { thinking }, model, canDisableThinking }: ResolvedChatRequest) {
  const values = model.thinkingValues ?? (canDisableThinking ? [false, true] : ["low", "medium"]);
  const preferredValues = thinking ? [true, "medium"] : [false, "minimal", "low"];
  const level = values.find((value) => typeof value === "string");
  return preferredValues.find((value) => values.includes(value)) ?? level ?? thinking;
}

export const client: ProviderClient = {
  createOptionalFields: (resolved) => ({
    ...(resolved.connection.temperature !== null && { temperature: resolved.connection.temperature }),
    think: selectThinkValue(resolved),
    ...(resolved.request.topLogprobCount && { logprobs: true, top_logprobs: resolved.request.topLogprobCount }),
  }),
  sendChat,
  listModels: listChatModels,
};
