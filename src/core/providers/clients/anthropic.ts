import type Anthropic from "@anthropic-ai/sdk";
import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import { Messages } from "@anthropic-ai/sdk/resources/messages/messages";
import { Models } from "@anthropic-ai/sdk/resources/models";
import { parseServerError, ProviderError } from "../http/provider-error.ts";
import { isSingleTokenRequest } from "../tokens.ts";
import { parseToolArguments } from "../tool.ts";
import type { ChatMessage, ModelInfo } from "../types.ts";
import type { ChatCall, FinishResult, ProviderClient, ReplySink, RequestContext } from "./client.ts";
import { collectModelEntries, isJsonResponse } from "./hosted-sdk.ts";

const FINISH_KINDS: Record<string, FinishResult["kind"]> = {
  end_turn: "stop",
  max_tokens: "length",
  model_context_window_exceeded: "context",
  refusal: "refusal",
  "": "none",
};

/** The SDK requires `apiKey`. Its own retries, timeouts, tracing and logging are switched off. */
const createSdk = ({ base, fetch }: RequestContext) =>
  new BaseAnthropic({
    apiKey: "unused",
    baseURL: base,
    fetch,
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: "off",
    streamIdleTimeout: null,
    openTelemetry: false,
  });

function toAnthropicMessages(messages: readonly ChatMessage[]): Anthropic.MessageParam[] {
  const turns: Anthropic.MessageParam[] = [];
  let results: Anthropic.ToolResultBlockParam[] = [];
  for (const message of messages) {
    if (message.role !== "tool") {
      results = [];
      turns.push({
        role: message.role,
        content: (message.providerContent as Anthropic.ContentBlockParam[]) ?? message.content,
      });
      continue;
    }
    // The API requires all tool results of one turn in one message.
    if (!results.length) turns.push({ role: "user", content: results });
    const { call, content, failed } = message;
    results.push({ type: "tool_result", tool_use_id: call.id, content, is_error: failed });
  }
  return turns;
}

async function openEventStream(context: RequestContext, { model, request, outputLimit, optionalFields }: ChatCall) {
  const { data, response } = await new Messages(createSdk(context))
    .create({
      model: model.id,
      max_tokens: isSingleTokenRequest(request) ? 1 : outputLimit,
      // `cache_control` is on the system block, not on the request, so that the cached prefix excludes the passage.
      system: request.system
        ? [{ type: "text", text: request.system, cache_control: { type: "ephemeral" } }]
        : undefined,
      messages: toAnthropicMessages(request.messages),
      tools: request.tools?.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: { ...parameters, type: "object" },
      })),
      ...optionalFields,
      // Even if the transport buffers: the API closes a long request that sends no data.
      stream: true,
    })
    .withResponse();
  if (!isJsonResponse(response)) return data;
  const message = (await response.json()) as Anthropic.Message;
  if ("error" in message) throw parseServerError(message);
  return [{ type: "message_start", message } as const];
}

async function sendChat(context: RequestContext, call: ChatCall, sink: ReplySink): Promise<FinishResult> {
  sink.setPhase("reading");
  let message: Anthropic.Message | undefined;
  const toolInputs = new Map<Anthropic.ContentBlock, string>();
  const startBlock = (block: Anthropic.ContentBlock) => {
    if (block.type === "text") sink.appendText(block.text);
    if (block.type === "thinking") sink.appendReasoning(block.thinking);
    if (block.type.endsWith("thinking")) sink.setPhase("thinking");
  };
  for await (const event of await openEventStream(context, call)) {
    // Some servers keep the connection open after the last event.
    if (event.type === "message_stop") break;
    if (event.type === "message_start") {
      message = event.message;
      message.content.forEach(startBlock);
    } else if (event.type === "content_block_start" && message) {
      startBlock((message.content[event.index] = event.content_block));
    } else if (event.type === "content_block_delta") {
      const [block, delta] = [message?.content[event.index], event.delta];
      if (delta.type === "text_delta") sink.appendText(delta.text);
      if (delta.type === "thinking_delta") sink.appendReasoning(delta.thinking);
      if (block?.type === "text" && delta.type === "text_delta") block.text += delta.text;
      if (block?.type === "thinking" && delta.type === "thinking_delta") block.thinking += delta.thinking;
      if (block?.type === "thinking" && delta.type === "signature_delta") block.signature = delta.signature;
      if (block && delta.type === "input_json_delta")
        toolInputs.set(block, (toolInputs.get(block) ?? "") + delta.partial_json);
    } else if (event.type === "message_delta" && message) {
      const counts = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
      message = { ...message, ...event.delta, usage: { ...message.usage, ...Object.fromEntries(counts) } };
    }
  }
  if (!message) throw new ProviderError("not-api");
  return createFinishResult(message, toolInputs);
}

function createFinishResult(
  message: Anthropic.Message,
  toolInputs: ReadonlyMap<Anthropic.ContentBlock, string>,
): FinishResult {
  const getArguments = (block: Anthropic.ToolUseBlock) => toolInputs.get(block) || JSON.stringify(block.input ?? {});
  const calls = message.content
    .filter((block) => block.type === "tool_use")
    .map((block) => ({ id: block.id, name: block.name, args: getArguments(block) }));
  // The API requires signed thinking blocks back unchanged with the tool results, and rejects an empty text block.
  const providerContent = message.content
    .filter((block) => block.type !== "text" || block.text.trim())
    .map((block) =>
      block.type === "tool_use" ? { ...block, input: parseToolArguments(getArguments(block)) ?? {} } : block,
    );
  const counts: Partial<Anthropic.Usage> = message.usage ?? {};
  const cached = counts.cache_read_input_tokens ?? 0;
  const input = (counts.input_tokens ?? 0) + (counts.cache_creation_input_tokens ?? 0) + cached;
  const reason = message.stop_reason ?? "";
  return {
    kind: reason === "tool_use" && calls.length ? "stop" : (FINISH_KINDS[reason] ?? "other"),
    reason: message.stop_details?.explanation ?? reason,
    calls,
    providerContent,
    usage: { input, output: counts.output_tokens ?? 0, cached },
  };
}

async function listModels(context: RequestContext): Promise<ModelInfo[]> {
  const firstPage = await new Models(createSdk(context)).list({ limit: 1000 });
  return (await collectModelEntries(firstPage.iterPages()))
    .filter(({ lifecycle }) => lifecycle !== "retired")
    .map(({ id, max_input_tokens }) => ({
      id,
      contextTokens: max_input_tokens ?? null,
      tools: null,
      local: context.isLocalModel(id),
    }));
}

export const client: ProviderClient = {
  createOptionalFields: ({ connection, isVendorHost }) => ({
    ...(connection.temperature !== null && { temperature: connection.temperature }),
    // The newest models cannot disable thinking. Low effort is their minimum.
    ...(connection.thinking
      ? { thinking: { type: "adaptive", display: "summarized" } }
      : isVendorHost && { output_config: { effort: "low" } }),
  }),
  sendChat,
  listModels,
};
