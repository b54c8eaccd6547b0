/** What a scripted model answers. */
export interface ScriptedAnswer {
  text?: string;
  reasoning?: string;
  /** The stream deltas, in place of `text`. */
  chunks?: string[];
  /** The API's own finish reason, or "length" or "refusal" in any API. Null: none. By default, a normal stop. */
  finish?: string | null;
  /** The explanation that comes with a refusal. */
  refusal?: string;
  /** Arguments are an object, or the raw text of one. */
  toolCalls?: { name: string; args: object | string; id?: string }[];
  /** Streams each call's arguments three characters at a time, in the APIs that can. */
  splitCalls?: boolean;
  /** Further members of the message, and of each tool call, in Chat Completions. */
  messageExtras?: object;
  callExtras?: object;
  /** A message in the `commentary` phase before the answer, in the Responses API. */
  commentary?: string;
  /** The candidates for the first token, in the APIs that have them. */
  topLogprobs?: { token: string; logprob: number }[];
  usage?: { input: number; output: number; cached?: number };
}

/** One answer in one API's format, as a JSON body and as the lines of a stream. */
export interface RenderedAnswer {
  jsonBody: object;
  contentType: string;
  lines: string[];
  /** The lines from the finish reason onwards. */
  ending: string[];
  formatErrorLine(message: string): string;
}

function normalizeAnswer(answer: ScriptedAnswer) {
  const textDeltas = answer.chunks ?? answer.text?.match(/\s*\S+|\s+/g) ?? [];
  const calls = (answer.toolCalls ?? []).map(({ name, args, id }, index) => {
    const json = typeof args === "string" ? args : JSON.stringify(args);
    return { id: id ?? `id_${index}`, name, json, parts: answer.splitCalls ? (json.match(/.{1,3}/gs) ?? []) : [json] };
  });
  const getFinishReason = (names: Record<string, string>) =>
    answer.finish === null ? null : (names[answer.finish ?? (calls.length ? "tools" : "done")] ?? answer.finish);
  return {
    textDeltas,
    logprobs: answer.topLogprobs && [{ ...answer.topLogprobs[0], top_logprobs: answer.topLogprobs }],
    text: textDeltas.join(""),
    calls,
    getFinishReason,
    usage: { input: 12, output: 5, cached: 0, ...answer.usage },
  };
}

function parseJsonOrDefault(json: string, fallback: unknown) {
  try {
    return JSON.parse(json);
  } catch {
    return fallback;
  }
}

export function renderOllamaAnswer(answer: ScriptedAnswer, model: string): RenderedAnswer {
  const { textDeltas, text, calls, getFinishReason, usage, logprobs } = normalizeAnswer(answer);
  const reason = getFinishReason({ done: "stop", tools: "stop" });
  const createPart = (message: object) => ({
    model,
    message: { role: "assistant", content: "", ...message },
    done: false,
  });
  const formatLine = (value: object) => `${JSON.stringify(value)}\n`;
  const toolCalls = calls.map(({ name, json }) => ({ function: { name, arguments: parseJsonOrDefault(json, json) } }));
  const end = reason && {
    done: true,
    done_reason: reason,
    prompt_eval_count: usage.input,
    prompt_eval_cached_count: usage.cached || undefined,
    eval_count: usage.output,
  };
  return {
    jsonBody: { ...createPart({ content: text, thinking: answer.reasoning, tool_calls: toolCalls }), logprobs, ...end },
    contentType: "application/x-ndjson",
    lines: [
      ...(answer.reasoning ? [createPart({ thinking: answer.reasoning })] : []),
      ...textDeltas.map((content) => ({ ...createPart({ content }), logprobs })),
      ...toolCalls.map((call) => createPart({ tool_calls: [call] })),
    ].map(formatLine),
    ending: end ? [formatLine({ ...createPart({}), ...end })] : [],
    formatErrorLine: (error) => formatLine({ error }),
  };
}

export function renderOpenAiAnswer(answer: ScriptedAnswer, model: string): RenderedAnswer {
  const { textDeltas, text, calls, getFinishReason, usage: counts, logprobs } = normalizeAnswer(answer);
  const finish_reason = getFinishReason({ done: "stop", tools: "tool_calls", refusal: "content_filter" });
  const { reasoning, refusal } = answer;
  const usage = {
    prompt_tokens: counts.input,
    completion_tokens: counts.output,
    prompt_tokens_details: { cached_tokens: counts.cached },
  };
  const formatLine = (value: object) =>
    `data: ${JSON.stringify({ id: "chat-1", object: "chat.completion.chunk", model, ...value })}\n\n`;
  const delta = (delta: object, finish_reason: string | null = null) =>
    formatLine({ choices: [{ index: 0, delta, finish_reason, logprobs: logprobs && { content: logprobs } }] });
  const toolCalls = calls.map(({ id, name, json }) => ({
    id,
    type: "function",
    function: { name, arguments: json },
    ...answer.callExtras,
  }));
  const message = {
    role: "assistant",
    content: text || null,
    reasoning,
    refusal,
    tool_calls: toolCalls,
    ...answer.messageExtras,
  };
  return {
    jsonBody: {
      id: "chat-1",
      object: "chat.completion",
      model,
      choices: [{ index: 0, message, finish_reason, logprobs: logprobs && { content: logprobs } }],
      usage,
    },
    contentType: "text/event-stream",
    lines: [
      delta({ role: "assistant", content: "", reasoning, refusal, ...answer.messageExtras }),
      ...textDeltas.map((content) => delta({ content })),
      ...calls.flatMap(({ parts: [first, ...rest], name }, index) => [
        delta({ tool_calls: [{ index, ...toolCalls[index], function: { name, arguments: first } }] }),
        ...rest.map((part) => delta({ tool_calls: [{ index, function: { arguments: part } }] })),
      ]),
    ],
    ending: finish_reason ? [delta({}, finish_reason), formatLine({ choices: [], usage }), "data: [DONE]\n\n"] : [],
    formatErrorLine: (message) => `data: ${JSON.stringify({ error: { message } })}\n\n`,
  };
}

export function renderAnthropicAnswer(answer: ScriptedAnswer, model: string): RenderedAnswer {
  const { textDeltas, text, calls, getFinishReason, usage: counts } = normalizeAnswer(answer);
  const end = {
    stop_reason: getFinishReason({ done: "end_turn", tools: "tool_use", length: "max_tokens" }),
    stop_details: answer.refusal ? { type: "refusal", category: null, explanation: answer.refusal } : null,
  };
  const usage = { input_tokens: counts.input - counts.cached, cache_read_input_tokens: counts.cached };
  const formatLine = (type: string, value = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...value })}\n\n`;
  const thinking = answer.reasoning;
  const blocks = [
    thinking && {
      block: { type: "thinking", thinking, signature: "signed" },
      empty: { thinking: "", signature: "" },
      deltas: [
        { type: "thinking_delta", thinking },
        { type: "signature_delta", signature: "signed" },
      ],
    },
    text && {
      block: { type: "text", text },
      empty: { text: "" },
      deltas: textDeltas.map((text) => ({ type: "text_delta", text })),
    },
    ...calls.map(({ id, name, json, parts }) => ({
      block: { type: "tool_use", id, name, input: parseJsonOrDefault(json, {}) },
      empty: { input: {} },
      deltas: parts.map((partial_json) => ({ type: "input_json_delta", partial_json })),
    })),
  ].filter((block) => !!block);
  const message = { id: "msg_1", type: "message", role: "assistant", model, content: [], stop_reason: null, usage };
  const output = { output_tokens: counts.output };
  return {
    jsonBody: { ...message, ...end, content: blocks.map(({ block }) => block), usage: { ...usage, ...output } },
    contentType: "text/event-stream",
    lines: [
      formatLine("message_start", { message }),
      formatLine("ping"),
      ...blocks.flatMap(({ block, empty, deltas }, index) => [
        formatLine("content_block_start", { index, content_block: { ...block, ...empty } }),
        ...deltas.map((delta) => formatLine("content_block_delta", { index, delta })),
        formatLine("content_block_stop", { index }),
      ]),
    ],
    ending: end.stop_reason
      ? [
          formatLine("message_delta", { delta: end, usage: { ...output, input_tokens: null } }),
          formatLine("message_stop"),
        ]
      : [],
    formatErrorLine: (message) => formatLine("error", { error: { type: "api_error", message } }),
  };
}

export function renderResponsesAnswer(answer: ScriptedAnswer, model: string): RenderedAnswer {
  const { textDeltas, text, calls, getFinishReason, usage, logprobs } = normalizeAnswer(answer);
  const reason = getFinishReason({
    done: "completed",
    tools: "completed",
    length: "max_output_tokens",
    refusal: "content_filter",
  });
  const createMessage = (phase: string, part: object) => ({
    type: "message",
    role: "assistant",
    phase,
    content: [part],
  });
  const { reasoning, commentary, refusal } = answer;
  const items = [
    reasoning && {
      item: {
        type: "reasoning",
        id: "rs_1",
        summary: [{ type: "summary_text", text: reasoning }],
        encrypted_content: "sealed",
      },
      deltas: [["response.reasoning_summary_text.delta", reasoning]],
    },
    commentary && {
      item: createMessage("commentary", { type: "output_text", text: commentary }),
      deltas: [["response.output_text.delta", commentary]],
    },
    text && {
      item: createMessage("final_answer", { type: "output_text", text, logprobs }),
      deltas: textDeltas.map((delta) => ["response.output_text.delta", delta]),
    },
    refusal && { item: createMessage("final_answer", { type: "refusal", refusal }), deltas: [] },
    ...calls.map(({ id, name, json }) => ({
      item: { type: "function_call", call_id: id, name, arguments: json },
      deltas: [],
    })),
  ].filter((entry) => !!entry);
  const status = ["completed", "failed", "cancelled", "queued"].includes(reason ?? "") ? reason : "incomplete";
  const response = {
    object: "response",
    model,
    status,
    error: status === "failed" ? { code: "server_error", message: "The model crashed." } : null,
    incomplete_details: status === "incomplete" ? { reason } : null,
    output: items.map(({ item }) => item),
    usage: {
      input_tokens: usage.input,
      output_tokens: usage.output,
      input_tokens_details: { cached_tokens: usage.cached },
    },
  };
  const formatLine = (type: string, value: object) => `event: ${type}\ndata: ${JSON.stringify({ type, ...value })}\n\n`;
  return {
    jsonBody: response,
    contentType: "text/event-stream",
    lines: [
      formatLine("response.created", { response: { ...response, status: "in_progress", error: null, output: [] } }),
      ...items.flatMap(({ item, deltas }, output_index) => [
        formatLine("response.output_item.added", { output_index, item: { ...item, content: [] } }),
        ...deltas.map(([type, delta]) => formatLine(type!, { output_index, delta })),
      ]),
    ],
    ending: reason
      ? [formatLine(`response.${status === "completed" || status === "failed" ? status : "incomplete"}`, { response })]
      : [],
    formatErrorLine: (message) => formatLine("error", { code: "server_error", message, param: null }),
  };
}
