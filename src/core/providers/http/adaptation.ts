/** Adapts a request to what a server refused: a field, the system role, the output limit or the key's header. */
import { isVendorHost } from "../base-url.ts";
import type { ChatCall, OptionalFields, RequestContext } from "../clients/client.ts";
import type { Adaptation, Endpoint } from "../connection.ts";
import { getProvider } from "../descriptors/registry.ts";
import { estimatePromptTokens } from "../tokens.ts";
import type { ChatRequest } from "../types.ts";
import { executeRequest, type ProviderResult } from "./execute-request.ts";
import { isPromptTooLong, type ProviderError } from "./provider-error.ts";

/** The other names by which error messages mention a field. */
const FIELD_ALIASES: Readonly<Record<string, string>> = {
  think: "thinking",
  reasoning: "effort",
  reasoning_effort: "reasoning|thinking|effort",
  output_config: "effort",
  prompt_cache_options: "prompt_cache_breakpoint",
  stream_options: "include_usage",
  include: "logprobs",
  top_logprobs: "logprobs",
};

const SYSTEM_ROLE_MESSAGE =
  /\bsystem\W{1,3}(role|message|prompt|instruction)|\brole.{0,60}\bsystem\b|developer instruction|roles must alternate/i;
/** Each captures one token count, as vLLM, Anthropic's API and Text Generation Inference word it. */
const CONTEXT_TOKENS = /(?:context (?:length|window)(?: is| of)?(?: only)?|\+ \d+ >|must be <=) (\d+)/i;
const PROMPT_TOKENS =
  /(?:\(|has |contains |: )(\d+)(?= in (?:the|your) (?:messages|prompt)| `?inputs?`? tokens| \+ \d+ >)/i;
const MIN_OUTPUT_TOKENS = 256;

const isSameValue = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** The value of these fields differs between requests, so a rejection is about the field itself. */
const isVariableField = (field: string) => /^max_|_key$/.test(field);

function findOutputLimitAdaptation(error: ProviderError, { request, outputLimit }: ChatCall): Adaptation | null {
  const fitsReply = (limit: number) => limit < outputLimit && limit >= Math.max(1, request.expectedTokens);
  const contextTokens = Number(CONTEXT_TOKENS.exec(error.message)?.[1]);
  if (contextTokens) {
    const estimate = estimatePromptTokens(request);
    const promptTokens = Number(PROMPT_TOKENS.exec(error.message)?.[1] ?? estimate);
    const tokenRatio = promptTokens / estimate;
    return fitsReply(contextTokens - promptTokens) ? { type: "context", contextTokens, tokenRatio } : null;
  }
  if (isPromptTooLong(error) || !/\bmax_\w*tokens/.test(error.message)) return null;
  const counts = (error.message.match(/\b\d{3,}\b/g) ?? []).map(Number);
  const maxTokens = Math.max(...counts.filter((count) => count >= MIN_OUTPUT_TOKENS && fitsReply(count)));
  return maxTokens > 0 ? { type: "output-limit", maxTokens } : null;
}

/**
 * The replacement that `message` suggests. Omitting the field instead would remove the output limit, or select the
 * model's default reasoning effort, which costs more and which some servers reject with tools.
 */
function findReplacement(field: string, value: unknown, message: string): { field: string; value?: unknown } | null {
  if (field === "max_tokens" && /use '?max_completion_tokens/i.test(message)) return { field: "max_completion_tokens" };
  if (!field.startsWith("reasoning")) return null;
  const pattern = JSON.stringify(value).includes('"none"') ? /['"`](low)['"`]/ : /\bto ['"`]?(none)\b/;
  const effort = pattern.exec(message)?.[1];
  return effort ? { field, value: field === "reasoning" ? { effort } : effort } : null;
}

function findFieldAdaptation({ message, http }: ProviderError, fields: OptionalFields): Adaptation | null {
  const findMention = (text: string, getPattern: (field: string) => string | undefined) =>
    Object.keys(fields).find((field) => new RegExp(`\\b(${getPattern(field) ?? field})\\b`, "i").test(text));
  const field =
    findMention(http?.field ?? "", (name) => name) ??
    findMention(message, (name) => name) ??
    findMention(`${http?.field ?? ""} ${message}`, (name) => FIELD_ALIASES[name]);
  if (!field) return null;
  const value = fields[field];
  const needsTools = /\btools?\b/i.test(message);
  return { type: "field", field, value, replacement: findReplacement(field, value, message), needsTools };
}

/** What would avoid `error` for the request `call`, or null if the error does not say. */
export function findCallAdaptation(error: ProviderError, call: ChatCall): Adaptation | null {
  const status = error.http?.status ?? 0;
  const refusesSystemRole = call.request.system !== "" && SYSTEM_ROLE_MESSAGE.test(error.message);
  // llama.cpp reports an exception of the chat template as a 500.
  if (status !== 400 && status !== 422) return status === 500 && refusesSystemRole ? { type: "system-role" } : null;
  const limitAdaptation = findOutputLimitAdaptation(error, call);
  if (limitAdaptation || isPromptTooLong(error)) return limitAdaptation;
  return refusesSystemRole ? { type: "system-role" } : findFieldAdaptation(error, call.optionalFields);
}

function moveSystemPromptToUserTurn({ system, messages: [first, ...rest], ...request }: ChatRequest): ChatRequest {
  return {
    ...request,
    system: "",
    messages: first ? [{ ...first, content: `${system}\n\n${first.content}` }, ...rest] : [],
  };
}

/** Returns the request to send, and the fields that it lost or whose value changed. */
export function applyAdaptations(
  original: Omit<ChatCall, "optionalFields">,
  createFields: (call: Omit<ChatCall, "optionalFields">) => OptionalFields,
  adaptations: readonly Adaptation[],
): { call: ChatCall; ignoredFields: string[] } {
  let { request, outputLimit } = original;
  for (const adaptation of adaptations) {
    if (adaptation.type === "system-role") request = moveSystemPromptToUserTurn(request);
    if (adaptation.type === "output-limit") outputLimit = Math.min(outputLimit, adaptation.maxTokens);
    if (adaptation.type !== "context") continue;
    const promptTokens = Math.ceil(estimatePromptTokens(request) * adaptation.tokenRatio);
    outputLimit = Math.min(outputLimit, Math.max(request.expectedTokens, adaptation.contextTokens - promptTokens, 1));
  }
  const optionalFields = { ...createFields({ ...original, request, outputLimit }) };
  const ignoredFields = new Set<string>();
  for (const adaptation of adaptations) {
    if (adaptation.type !== "field" || (adaptation.needsTools && !request.tools?.length)) continue;
    const { field, value, replacement } = adaptation;
    const sentValue = optionalFields[field];
    if (sentValue === undefined || !(isVariableField(field) || isSameValue(sentValue, value))) continue;
    delete optionalFields[field];
    if (replacement) optionalFields[replacement.field] = replacement.value ?? sentValue;
    if (!replacement || replacement.field === field) ignoredFields.add(field);
  }
  return { call: { ...original, request, outputLimit, optionalFields }, ignoredFields: [...ignoredFields] };
}

/** Only `authorization` is dropped when a redirect leaves the origin, so another header needs `directFetch`. */
const canUseOtherKeyHeader = ({ connection, key, directFetch }: Endpoint) =>
  Boolean(key && directFetch && getProvider(connection.kind).otherKeyHeader && !isVendorHost(connection));

const getField = (adaptation: Adaptation) => (adaptation.type === "field" ? adaptation.field : null);

/** Adds `next` unless this request has tried its kind. A field gets one replacement, and is then left out. */
function addAdaptation(
  known: readonly Adaptation[],
  tried: readonly Adaptation[],
  next: Adaptation,
): Adaptation[] | null {
  const triedCount = tried.filter((each) => each.type === next.type && getField(each) === getField(next)).length;
  if (next.type !== "field") return triedCount > 0 ? null : [...known.filter(({ type }) => type !== next.type), next];
  return triedCount > 1 ? null : [...known, triedCount === 0 ? next : { ...next, replacement: null }];
}

export interface AdaptiveOperation<T> {
  /** Is passed the adaptations to apply. */
  run(context: RequestContext, adaptations: readonly Adaptation[]): Promise<T>;
  findAdaptation?(error: ProviderError): Adaptation | null;
  /** An adaptation to try if the server rejects the request without naming a cause. */
  guessAdaptation?(): Adaptation | null;
}

/**
 * Like `executeRequest`, but sends the request again after each refusal that it can adapt to. Once the server accepts
 * it, the adaptations are remembered in `endpoint.adaptations` for that connection and model.
 */
export async function executeAdaptively<T>(
  endpoint: Endpoint,
  options: { signal?: AbortSignal; model: string },
  operation: AdaptiveOperation<T>,
): Promise<ProviderResult<T>> {
  const { id, kind, baseUrl } = endpoint.connection;
  const memoryKey = JSON.stringify([id, kind, baseUrl, options.model]);
  let adaptations = endpoint.adaptations.get(memoryKey) ?? [];
  const tried: Adaptation[] = [];
  let failureBeforeGuess: ProviderResult<T> | null = null;
  for (;;) {
    const usesOtherKeyHeader = canUseOtherKeyHeader(endpoint) && adaptations.some(({ type }) => type === "key-header");
    const result = await executeRequest(endpoint, { ...options, usesOtherKeyHeader }, (context) =>
      operation.run(context, adaptations),
    );
    const error = result.providerError;
    if (result.ok) endpoint.adaptations.set(memoryKey, adaptations);
    if (result.ok || !error) return result;

    const isKeyRefused = error.http?.status === 401 && !usesOtherKeyHeader && canUseOtherKeyHeader(endpoint);
    const namedAdaptation = operation.findAdaptation?.(error);
    const guess: Adaptation | null | undefined = isKeyRefused
      ? { type: "key-header" }
      : result.problem.code === "rejected" && !tried.some(getField)
        ? operation.guessAdaptation?.()
        : null;
    const next = namedAdaptation ?? guess;
    const nextAdaptations = next && addAdaptation(adaptations, tried, next);
    if (!next || !nextAdaptations) {
      // A guess that did not help must not hide the server's first answer.
      const isUninformative = ["rejected", "server-error", "unreachable"].includes(result.problem.code);
      return failureBeforeGuess && isUninformative ? failureBeforeGuess : result;
    }
    failureBeforeGuess = namedAdaptation ? null : (failureBeforeGuess ?? result);
    tried.push(next);
    adaptations = nextAdaptations;
  }
}
