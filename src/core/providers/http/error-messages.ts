/** Converts a ProviderError to a Problem that names the cause and the next step. */
import { createError, type Problem } from "../../base/problem.ts";
import { isVendorHost } from "../base-url.ts";
import type { Endpoint } from "../connection.ts";
import { getProvider } from "../descriptors/registry.ts";
import { isPromptTooLong, type ProviderError } from "./provider-error.ts";

const NO_TOOLS_MESSAGE =
  /not support (tool|function)|support tool use|tools?\b.{0,40}\b(not supported|unsupported|requires)/i;
const NO_CREDIT_MESSAGE = /insufficient_quota|exceeded your current quota|credit balance/i;
const MAX_DETAIL_CHARS = 300;

/** Formats `detail` as one truncated line after `label`. Redacts `key`, and the masked keys that some servers echo. */
export function formatServerDetail(detail: string, key: string | null, label = "It said"): string {
  const secret = key?.trim() ?? "";
  let line = detail;
  if (secret) for (const form of [secret, encodeURIComponent(secret)]) line = line.replaceAll(form, "[key]");
  line = line
    .slice(0, MAX_DETAIL_CHARS)
    .replace(/\S*\*{3}\S*/g, "[key]")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return line && ` ${label}: ${line}${/[.!?]$/.test(line) ? "" : "."}`;
}

export function describeProviderError(
  providerError: ProviderError,
  { connection, key, cancellable, directFetch }: Endpoint,
  base: string,
  model: string,
): Problem {
  const { name, kind, timeoutSeconds } = connection;
  const provider = getProvider(kind);
  const serverDetail = formatServerDetail(providerError.message, key);
  const status = providerError.http?.status ?? 0;
  switch (providerError.kind) {
    case "stopped":
      return createError("stopped", "The request was stopped.");
    case "timeout": {
      const advice = cancellable ? "" : ", or switch on its streaming";
      const message = `${name} sent nothing for ${timeoutSeconds} seconds. Try again, or raise the connection's time-out${advice}.`;
      return createError("timeout", message);
    }
    case "unreachable": {
      const cause = formatServerDetail(providerError.message, key, "Cause");
      return createError(
        "unreachable",
        `${name} could not be reached at ${base}. ${provider.advice.unreachable}${cause}`,
      );
    }
    case "dropped":
      return createError("dropped", `The connection to ${name} broke before the reply was complete. Try again.`);
    case "suspended":
      return createError(
        "suspended",
        `The phone suspended Obsidian while it was in the background, which ended the request to ${name}. Try again, and keep Obsidian open until the reply arrives.`,
      );
    case "malformed":
      return createError(
        "malformed-reply",
        `A line of the reply from ${name} is not JSON, so text is missing. Try again.`,
      );
    case "not-api":
      return createError(
        "not-api",
        `${base} answered with a web page or other content, not as an API. Check the base URL.`,
      );
  }
  if (status >= 300 && status < 400) {
    const target = formatServerDetail(providerError.http?.location ?? "", key, "Its target");
    const message = `${base} redirects, and neither text nor key follows a redirect. Correct the base URL.${target}`;
    return createError("redirect", message);
  }
  if (status === 401) {
    const { otherKeyHeader } = provider;
    const headerHint =
      otherKeyHeader && !directFetch && !isVendorHost(connection)
        ? ` If the server reads only ${otherKeyHeader}, it needs the desktop app: a phone would send that header along redirects.`
        : "";
    return key
      ? createError("bad-key", `${name} did not accept the key (401). Check the connection's key.${headerHint}`)
      : createError("no-key", `${name} wants a key (401). Add one to the connection.`);
  }
  if (status === 403)
    return createError("forbidden", `${name} denied access (403). Check what the key may use.${serverDetail}`);
  // Gemini words its per-minute limit as OpenAI words an empty account, but names a delay.
  const hasNoCreditMessage =
    NO_CREDIT_MESSAGE.test(providerError.message) && providerError.http?.retryAfter === undefined;
  if (status === 402 || providerError.http?.code === "insufficient_quota" || hasNoCreditMessage) {
    return createError("no-credit", `The account at ${name} is out of credit. Check its billing.${serverDetail}`);
  }
  if (isPromptTooLong(providerError)) {
    const advice = "Shorten the passage, leave out references, or choose a model with a larger context.";
    return createError("too-long", `The skill and the passage are too long for ${model}. ${advice}${serverDetail}`);
  }
  if (status === 429 || /rate_limit_error/.test(providerError.message)) {
    return createError(
      "rate-limited",
      `${name} is limiting the rate of requests (429). ${formatRetryAdvice(providerError)}${serverDetail}`,
    );
  }
  if (status === 529 || status === 503 || /overloaded/i.test(providerError.message)) {
    return createError(
      "overloaded",
      `${name} is overloaded${status ? ` (${status})` : ""}. ${formatRetryAdvice(providerError)}${serverDetail}`,
    );
  }
  if (NO_TOOLS_MESSAGE.test(providerError.message)) {
    return createError("no-tools", `${model} cannot call tools, which this request needs. Choose a model that can.`);
  }
  if (status === 404 && model && /model/i.test(providerError.message)) {
    const advice = provider.advice.formatMissingModel(model);
    return createError("model-missing", `${name} has no model "${model}". ${advice}, or choose another.`);
  }
  if (status === 404 || status === 405) {
    return createError(
      "not-found",
      `${base} has no such API (${status}). Check the base URL and the connection's kind.`,
    );
  }
  return status >= 400 && status < 500
    ? createError(
        "rejected",
        `${name} rejected the request (${status}). Check the connection's settings.${serverDetail}`,
      )
    : createError("server-error", `${name} failed${status ? ` (${status})` : ""}. Try again.${serverDetail}`);
}

const formatRetryAdvice = ({ http }: ProviderError) =>
  http?.retryAfter ? `Try again in ${Math.ceil(http.retryAfter)} seconds.` : "Wait a little, then try again.";
