import { getErrorMessage } from "../../base/problem.ts";

type ProviderErrorKind =
  "stopped" | "timeout" | "unreachable" | "suspended" | "dropped" | "malformed" | "not-api" | "server";

interface HttpErrorDetails {
  readonly status: number;
  /** In seconds. */
  readonly retryAfter?: number;
  readonly location?: string;
  /** The field of the request body that the server named as the cause. */
  readonly field?: string;
  /** The server's own name for the error, such as `insufficient_quota`. */
  readonly code?: string;
}

/**
 * Why a request failed. `message` is the server's or the transport's own text and may contain the key, so it is shown
 * only through `describeProviderError`.
 */
export class ProviderError extends Error {
  readonly kind: ProviderErrorKind;
  readonly http: HttpErrorDetails | null;

  constructor(kind: ProviderErrorKind, message = "", http: HttpErrorDetails | null = null) {
    super(message);
    this.kind = kind;
    this.http = http;
  }
}

/** Any member may be absent or have another type. */
interface ServerErrorBody {
  readonly message?: unknown;
  readonly param?: unknown;
  readonly code?: unknown;
  /** Gemini. */
  readonly details?: unknown;
  /** OpenRouter: `raw` is the answer of the provider behind it. */
  readonly metadata?: { readonly raw?: unknown } | null;
}

const getString = (value: unknown) => (typeof value === "string" ? value : undefined);

function parseRawCause(raw: unknown): string {
  try {
    return parseServerError(typeof raw === "string" ? JSON.parse(raw) : raw).message;
  } catch {
    return String(raw);
  }
}

function findRetryDelaySeconds(details: unknown): number | undefined {
  const entries = (Array.isArray(details) ? details : []) as ({ retryDelay?: unknown } | null)[];
  return entries.map((entry) => parseFloat(getString(entry?.retryDelay) ?? "")).find((seconds) => seconds >= 0);
}

/** Accepts a string or a `ServerErrorBody`, at the top level of `body` or under `error`, and also as a list of one. */
export function parseServerError(body: unknown, http: HttpErrorDetails | null = null): ProviderError {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const inner = typeof outer === "object" && outer !== null && "error" in outer ? outer.error : outer;
  const { message, param, code, details, metadata }: ServerErrorBody = inner ?? {};
  const summary = getString(inner) ?? getString(message) ?? JSON.stringify(inner) ?? "";
  const retryAfter = http?.retryAfter ?? findRetryDelaySeconds(details);
  return new ProviderError(
    "server",
    metadata?.raw ? `${summary}: ${parseRawCause(metadata.raw)}` : summary,
    http && { ...http, retryAfter, field: getString(param), code: getString(code) },
  );
}

/** Ollama's SDK has no error class for a stream that ends before its `done` line, so this matches the message. */
export const isIncompleteStreamError = (error: unknown): boolean =>
  getErrorMessage(error).startsWith("Did not receive done");

/** An SDK throws on an error event in a stream, and when a body is not the JSON that it expects. */
export function convertSdkError(sdkError: unknown): ProviderError {
  const { name, error } = sdkError as { name?: string; error?: unknown };
  if (name === "SyntaxError" || name === "TypeError") return new ProviderError("not-api");
  return isIncompleteStreamError(sdkError)
    ? new ProviderError("dropped")
    : parseServerError(error ?? getErrorMessage(sdkError));
}

const TOO_LONG_MESSAGE =
  /context[ _](length|window|size|limit)|(prompt|input) is too long|longer than the context|too many tokens|maximum context|input.{0,40}exceeds the maximum/i;

/** Includes OpenAI's 429 for one request that exceeds the tokens-per-minute limit, since no retry can succeed. */
export const isPromptTooLong = ({ kind, message, http }: ProviderError): boolean =>
  kind === "server" &&
  (http?.status === 413 || (http?.status === 429 ? /^Request too large/ : TOO_LONG_MESSAGE).test(message));
