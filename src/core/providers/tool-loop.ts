import { createError, createFailure, getErrorMessage, type Result } from "../base/problem.ts";
import { awaitUnlessAborted } from "../base/timers.ts";
import { completeChat } from "./complete.ts";
import type { Endpoint } from "./connection.ts";
import { parseToolArguments, toToolSpec, validateToolArguments, type Tool } from "./tool.ts";
import type {
  ChatMessage,
  ChatReply,
  ChatRequest,
  CompletionOptions,
  TokenUsage,
  ToolCall,
  ToolCallRecord,
} from "./types.ts";

export const MAX_TOOL_ROUNDS = 8;
export const MAX_TOOL_CALLS = 32;
/** The total length of all tool results in one run. */
export const MAX_TOOL_CHARS = 200_000;

const TOOL_LIMIT_FAILURE = createFailure("tool-limit", "No more tools may be called. Answer now, with what you have.");

/** The first request of the tool loop. Pass it to `fitsModelLimits` and to a warm-up, so that they count the tools. */
export const attachTools = (request: ChatRequest, tools: readonly Tool[]): ChatRequest =>
  tools.length ? { ...request, tools: tools.map(toToolSpec) } : request;

async function runToolCall(call: ToolCall, tools: readonly Tool[], remainingChars: number): Promise<Result<string>> {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) {
    const toolNames = tools.map(({ name }) => name).join(", ");
    return createFailure("unknown-tool", `There is no such tool. Available tools: ${toolNames}.`);
  }
  const parsed = parseToolArguments(call.args);
  if (!parsed) return createFailure("bad-arguments", "The arguments are not a JSON object.");
  // Models send null for an argument that they omit.
  const givenArgs = Object.fromEntries(Object.entries(parsed).filter(([, value]) => value !== null));
  const args = validateToolArguments(tool, givenArgs);
  if (!args.ok) return args;
  try {
    const outcome = await tool.run(args.value);
    if (!outcome.ok || outcome.value.length <= remainingChars) return outcome;
    return createFailure(
      "tool-limit",
      `The result has ${outcome.value.length} characters, and only ${remainingChars} are left.`,
    );
  } catch (error) {
    return createFailure("tool-failed", `The tool failed: ${getErrorMessage(error)}`);
  }
}

export const addUsage = (a: TokenUsage | null, b: TokenUsage | null): TokenUsage | null =>
  a && b ? { input: a.input + b.input, output: a.output + b.output, cached: a.cached + b.cached } : (a ?? b);

/**
 * Runs the model's tool calls until it replies with text. A failed call is reported to the model, which may correct it.
 * After `MAX_TOOL_ROUNDS` or `MAX_TOOL_CALLS` the model gets one more turn. With no `tools` this is one plain request.
 */
export async function completeWithTools(
  endpoint: Endpoint,
  request: ChatRequest,
  tools: readonly Tool[],
  options: CompletionOptions,
): Promise<ChatReply & { readonly calls: readonly ToolCallRecord[] }> {
  const calls: ToolCallRecord[] = [];
  const messages: ChatMessage[] = [...request.messages];
  let usage: TokenUsage | null = null;
  let remainingChars = MAX_TOOL_CHARS;
  let limitReached = false;
  for (let round = 0; ; round++) {
    const { turn, ...reply } = await completeChat(endpoint, attachTools({ ...request, messages }, tools), options);
    usage = addUsage(usage, reply.usage);
    const result = { ...reply, usage, calls };
    if (!turn) return result;
    if (limitReached || turn.calls.length > MAX_TOOL_CALLS) {
      const message = `${reply.model} kept calling tools and gave no answer. Try again, or choose another model.`;
      return { ...result, text: "", status: "failed", problem: createError("tool-limit", message) };
    }
    messages.push(turn);
    for (const call of turn.calls) {
      if (options.signal.aborted) break;
      limitReached = round >= MAX_TOOL_ROUNDS || calls.length >= MAX_TOOL_CALLS;
      const outcome = limitReached
        ? TOOL_LIMIT_FAILURE
        : await awaitUnlessAborted(options.signal, runToolCall(call, tools, remainingChars));
      if (!outcome) break;
      if (outcome.ok) remainingChars -= outcome.value.length;
      const record = { name: call.name, args: call.args, outcome };
      calls.push(record);
      options.onProgress?.({ type: "tool", call: record });
      messages.push({
        role: "tool",
        call,
        failed: !outcome.ok,
        content: outcome.ok ? outcome.value : outcome.problem.message,
      });
    }
    if (options.signal.aborted) return { ...result, text: "", status: "stopped" };
  }
}
