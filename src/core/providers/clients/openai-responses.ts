/** The Responses API, which OpenAI's own host requires for tools on its reasoning models. */
import type OpenAI from "openai";
import { parseServerError, ProviderError } from "../http/provider-error.ts";
import type { ChatMessage } from "../types.ts";
import type { ChatCall, FinishResult, ProviderClient, ReplySink, RequestContext } from "./client.ts";
import { postJson } from "./openai-http.ts";
import { client as chatCompletionsClient } from "./openai.ts";

type ResponsesResult = OpenAI.Responses.Response;
type ResponsesItem = OpenAI.Responses.ResponseOutputItem;

const INCOMPLETE_KINDS: Record<string, FinishResult["kind"]> = {
  max_output_tokens: "length",
  content_filter: "refusal",
};

/** The smallest `max_output_tokens` that the API accepts. */
const MIN_OUTPUT_TOKENS = 16;

/** Routes requests with the same `system` to the same cache. A hash collision only causes a cache miss. */
function createCacheKey(system: string): string {
  let hash = 0;
  for (let index = 0; index < system.length; index++) hash = (Math.imul(hash, 31) + system.charCodeAt(index)) >>> 0;
  return `skill-${hash.toString(36)}`;
}

/** From gpt-5.6 a cache write costs extra, and the automatic breakpoint would fall after the changing passage. */
function needsCacheBreakpoint(model: string): boolean {
  const [, major = 0, minor = 0] = /^gpt-(\d+)(?:\.(\d+))?/.exec(model) ?? [];
  return Number(major) * 100 + Number(minor) >= 506;
}

function toInputItems(message: ChatMessage): OpenAI.Responses.ResponseInput {
  if (message.role === "tool")
    return [{ type: "function_call_output", call_id: message.call.id, output: message.content }];
  // Nothing is stored, so a tool turn is sent back whole, with its encrypted reasoning.
  const items = message.providerContent as OpenAI.Responses.ResponseInput | undefined;
  return items ?? [{ role: message.role, content: message.content }];
}

function sendRequest(context: RequestContext, { model, request, optionalFields }: ChatCall) {
  const breakpoint = optionalFields.prompt_cache_options
    ? { prompt_cache_breakpoint: { mode: "explicit" as const } }
    : {};
  const system = {
    role: "system" as const,
    content: [{ type: "input_text" as const, text: request.system, ...breakpoint }],
  };
  const { stream: isStreamAllowed, ...fields } = optionalFields;
  const stream = context.canStream && Boolean(isStreamAllowed);
  const body: OpenAI.Responses.ResponseCreateParams = {
    model: model.id,
    input: [...(request.system ? [system] : []), ...request.messages.flatMap(toInputItems)],
    // The default of `strict` would make every optional argument required.
    tools: request.tools?.map((tool) => ({ type: "function", ...tool, strict: false })),
    // Not an optional field: without it, OpenAI keeps the exchange for 30 days or more.
    store: false,
    ...fields,
    ...(stream && { stream }),
  };
  return postJson<ResponsesResult, OpenAI.Responses.ResponseStreamEvent>(context, "/responses", body);
}

/** A message in the `commentary` phase is a remark on the way to the answer. */
const isCommentary = (item: ResponsesItem) => item.type === "message" && item.phase === "commentary";

const listContentParts = (items: readonly ResponsesItem[]) =>
  items.flatMap((item) => (item.type === "message" ? item.content : []));

function appendItems(items: readonly ResponsesItem[], sink: ReplySink): void {
  for (const item of items) {
    if (item.type === "reasoning") for (const { text } of item.summary ?? []) sink.appendReasoning(text);
    for (const part of listContentParts([item])) {
      if (part.type === "output_text") sink[isCommentary(item) ? "appendReasoning" : "appendText"](part.text);
    }
  }
}

function createFinishResult({ status, output, error, incomplete_details, usage }: ResponsesResult): FinishResult {
  if (error) throw parseServerError({ error });
  const refusal = listContentParts(output).find((part) => part.type === "refusal");
  const reason = (status === "incomplete" ? incomplete_details?.reason : undefined) ?? status ?? "";
  return {
    kind: refusal ? "refusal" : status === "completed" ? "stop" : (INCOMPLETE_KINDS[reason] ?? "other"),
    reason: refusal?.refusal ?? reason,
    calls: output.flatMap((item) =>
      item.type === "function_call" ? { id: item.call_id, name: item.name, args: item.arguments } : [],
    ),
    providerContent: output,
    topLogprobs: listContentParts(output).find((part) => part.type === "output_text")?.logprobs?.[0]?.top_logprobs,
    usage: usage
      ? {
          input: usage.input_tokens,
          output: usage.output_tokens,
          cached: usage.input_tokens_details?.cached_tokens ?? 0,
        }
      : null,
  };
}

async function sendChat(context: RequestContext, call: ChatCall, sink: ReplySink): Promise<FinishResult> {
  sink.setPhase("reading");
  const reply = await sendRequest(context, call);
  if ("body" in reply) {
    if (reply.body.error) throw parseServerError(reply.body);
    if (!Array.isArray(reply.body.output)) throw new ProviderError("not-api");
    appendItems(reply.body.output, sink);
    return createFinishResult(reply.body);
  }
  const commentaryIndices = new Set<number>();
  let hasEvent = false;
  for await (const event of reply.events) {
    hasEvent = true;
    switch (event.type) {
      case "response.output_item.added":
        if (event.item.type === "reasoning") sink.setPhase("thinking");
        if (isCommentary(event.item)) commentaryIndices.add(event.output_index);
        break;
      case "response.output_text.delta":
        sink[commentaryIndices.has(event.output_index) ? "appendReasoning" : "appendText"](event.delta);
        break;
      case "response.reasoning_summary_text.delta":
        sink.appendReasoning(event.delta);
        break;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        return createFinishResult(event.response);
      case "error":
        throw parseServerError(event);
    }
  }
  if (!hasEvent) throw new ProviderError("not-api");
  return { kind: "none", reason: "", calls: [], usage: null };
}

export const client: ProviderClient = {
  createOptionalFields: ({ connection: { temperature, thinking }, model, request, outputLimit }) => ({
    ...(temperature !== null && { temperature }),
    max_output_tokens: request.topLogprobCount ? MIN_OUTPUT_TOKENS : outputLimit,
    ...(request.topLogprobCount && {
      include: ["message.output_text.logprobs"],
      top_logprobs: request.topLogprobCount,
    }),
    prompt_cache_key: createCacheKey(request.system),
    ...(needsCacheBreakpoint(model.id) && { prompt_cache_options: { mode: "explicit" } }),
    reasoning: { effort: thinking ? "medium" : "none" },
    ...(request.tools?.length && { include: ["reasoning.encrypted_content"] }),
    stream: true,
  }),
  sendChat,
  listModels: (context) => chatCompletionsClient.listModels(context),
};
