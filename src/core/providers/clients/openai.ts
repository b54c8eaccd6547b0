/** The Chat Completions API, as compatible servers implement it. */
import type OpenAI from "openai";
import { parseServerError, ProviderError } from "../http/provider-error.ts";
import { isSingleTokenRequest } from "../tokens.ts";
import type { ChatMessage, ModelInfo, TokenLogprob, TokenUsage, ToolCall } from "../types.ts";
import type { ChatCall, FinishResult, ProviderClient, ReplySink, RequestContext } from "./client.ts";
import { collectModelEntries } from "./hosted-sdk.ts";
import { listModelPages, postJson } from "./openai-http.ts";

type OpenAiChunk = OpenAI.ChatCompletionChunk;
/** Compatible servers add reasoning under either name, and Mistral sends content as a list of parts. */
type OpenAiDelta = Omit<OpenAiChunk["choices"][number]["delta"], "content"> & {
  content?: string | { text?: string }[] | null;
  reasoning?: string;
  reasoning_content?: string;
};
/** A stream chunk, or a non-streamed response, which is read as a stream of one chunk. */
interface CompletionChunk {
  choices?: {
    delta?: OpenAiDelta;
    message?: OpenAiDelta;
    finish_reason?: string | null;
    logprobs?: OpenAiChunk["choices"][number]["logprobs"];
  }[];
  usage?: OpenAiChunk["usage"];
  error?: unknown;
}

const FINISH_KINDS: Record<string, FinishResult["kind"]> = {
  stop: "stop",
  eos: "stop",
  eos_token: "stop",
  length: "length",
  content_filter: "refusal",
  "": "none",
};
const NON_CHAT_MODEL =
  /embed|whisper|tts|dall-e|moderation|transcribe|realtime|audio|image|sora|davinci|babbage|-pro\b|codex/;

/** The members of a turn and of its calls that this client does not interpret. Some servers require them back. */
interface TurnExtras {
  readonly message: Record<string, unknown>;
  readonly calls: readonly Record<string, unknown>[];
}

function toOpenAiMessage(message: ChatMessage): OpenAI.ChatCompletionMessageParam {
  const { role, content } = message;
  if (role === "tool") return { role, content, tool_call_id: message.call.id };
  if (!message.calls) return { role, content };
  const extras = message.providerContent as TurnExtras | undefined;
  const tool_calls = message.calls.map(({ id, name, args }, index) => ({
    ...extras?.calls[index],
    id,
    type: "function" as const,
    function: { name, arguments: args },
  }));
  return { ...extras?.message, role: "assistant", content: content || null, tool_calls };
}

/** Adds the members of `delta` to `extras`. Reasoning text and lists arrive in pieces, and other values whole. */
function mergeExtras(extras: Record<string, unknown>, delta: object): Record<string, unknown> {
  const entries = Object.entries(delta).flatMap(([key, value]: [string, unknown]) => {
    const previous = extras[key];
    if (value === null || value === undefined) return [];
    if (typeof previous === "string" && typeof value === "string" && key.startsWith("reasoning"))
      return [[key, previous + value] as const];
    return [[key, Array.isArray(previous) && Array.isArray(value) ? previous.concat(value) : value] as const];
  });
  return { ...extras, ...Object.fromEntries(entries) };
}

async function openChunkStream(
  context: RequestContext,
  { model, request, optionalFields }: ChatCall,
): Promise<AsyncIterable<CompletionChunk> | CompletionChunk[]> {
  const system = request.system ? [{ role: "system" as const, content: request.system }] : [];
  const stream = context.canStream && Boolean(optionalFields.stream);
  const body: OpenAI.ChatCompletionCreateParams = {
    model: model.id,
    messages: [...system, ...request.messages.map(toOpenAiMessage)],
    tools: request.tools?.map((tool) => ({ type: "function", function: tool })),
    ...optionalFields,
    ...(!stream && { stream: undefined, stream_options: undefined }),
  };
  const reply = await postJson<CompletionChunk, CompletionChunk>(context, "/chat/completions", body);
  return "events" in reply ? reply.events : [reply.body];
}

async function sendChat(context: RequestContext, call: ChatCall, sink: ReplySink): Promise<FinishResult> {
  sink.setPhase("reading");
  const calls = new Map<number | string, ToolCall>();
  const keysBySlot = new Map<number, number | string>();
  const callExtras = new Map<number | string, Record<string, unknown>>();
  let messageExtras: Record<string, unknown> = {};
  let [hasChoice, reason, refusal] = [false, "", ""];
  let usage: TokenUsage | null = null;
  let topLogprobs: TokenLogprob[] | undefined;
  for await (const chunk of await openChunkStream(context, call)) {
    if (chunk.error) throw parseServerError(chunk);
    if (chunk.usage) {
      const { prompt_tokens: input, completion_tokens: output, prompt_tokens_details: details } = chunk.usage;
      usage = { input, output, cached: details?.cached_tokens ?? 0 };
    }
    const choice = chunk.choices?.[0];
    if (!choice) continue;
    hasChoice = true;
    topLogprobs ??= choice.logprobs?.content?.[0]?.top_logprobs;
    const { content, role: _role, refusal: refusalDelta, tool_calls, ...delta } = choice.delta ?? choice.message ?? {};
    messageExtras = mergeExtras(messageExtras, delta);
    sink.appendReasoning(delta.reasoning ?? delta.reasoning_content);
    sink.appendText(Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : content);
    refusal += refusalDelta ?? "";
    for (const [position, { index, id, function: part, ...extras }] of (tool_calls ?? []).entries()) {
      // Gemini gives every call of a turn the index 0, so a new id and name start a new call.
      const slot = index ?? position;
      const slotKey = keysBySlot.get(slot) ?? slot;
      const callKey = id && part?.name && calls.has(slotKey) && calls.get(slotKey)?.id !== id ? id : slotKey;
      keysBySlot.set(slot, callKey);
      callExtras.set(callKey, mergeExtras(callExtras.get(callKey) ?? {}, extras));
      const partialCall = calls.get(callKey);
      calls.set(callKey, {
        id: partialCall?.id ?? (id || `call_${calls.size}`),
        name: partialCall?.name || (part?.name ?? ""),
        args: (partialCall?.args ?? "") + (part?.arguments ?? ""),
      });
    }
    reason = choice.finish_reason || reason;
  }
  if (!hasChoice) throw new ProviderError("not-api");
  const kind = refusal ? "refusal" : reason === "tool_calls" && calls.size ? "stop" : (FINISH_KINDS[reason] ?? "other");
  const providerContent: TurnExtras = { message: messageExtras, calls: [...callExtras.values()] };
  return { kind, reason: refusal || reason, calls: [...calls.values()], usage, providerContent, topLogprobs };
}

/** Includes the fields that OpenRouter and vLLM add. */
type OpenAiModelEntry = OpenAI.Model & {
  context_length?: number;
  max_model_len?: number;
  supported_parameters?: string[];
};

async function listModels(context: RequestContext): Promise<ModelInfo[]> {
  const excludedModel = context.isVendorHost ? NON_CHAT_MODEL : /embed/;
  return (await collectModelEntries(listModelPages<OpenAiModelEntry>(context)))
    .filter(({ id }) => !excludedModel.test(id))
    .map(({ id, context_length, max_model_len, supported_parameters }) => ({
      id,
      contextTokens: context_length ?? max_model_len ?? null,
      tools: supported_parameters?.includes("tools") ?? null,
      local: context.isLocalModel(id),
    }));
}

export const client: ProviderClient = {
  createOptionalFields: ({ connection: { temperature, thinking }, model, request, outputLimit }) => ({
    ...(temperature !== null && { temperature }),
    max_tokens: isSingleTokenRequest(request) ? 1 : outputLimit,
    ...(request.topLogprobCount && { logprobs: true, top_logprobs: request.topLogprobCount }),
    reasoning_effort: thinking ? "medium" : "none",
    ...(model.id.startsWith("deepseek-") && { thinking: { type: thinking ? "enabled" : "disabled" } }),
    stream_options: { include_usage: true },
    stream: true,
  }),
  sendChat,
  listModels,
};
