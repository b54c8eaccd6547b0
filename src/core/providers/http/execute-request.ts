import { createFailure, createSuccess, getErrorMessage, type Failure, type Result } from "../../base/problem.ts";
import { awaitUnlessAborted, scheduleTimeout } from "../../base/timers.ts";
import { addApiVersion, isLocalModel, isVendorHost, resolveBaseUrl } from "../base-url.ts";
import type { RequestContext } from "../clients/client.ts";
import type { Endpoint, FetchFunction } from "../connection.ts";
import { getProvider } from "../descriptors/registry.ts";
import { describeProviderError } from "./error-messages.ts";
import { convertSdkError, parseServerError, ProviderError } from "./provider-error.ts";
import { normalizeFetchArguments } from "./transport.ts";

export type ProviderResult<T> = Result<T> & { readonly providerError?: ProviderError };

interface RequestOptions {
  readonly signal?: AbortSignal;
  /** Used in error messages. */
  readonly model?: string;
  /** Sends the key in the provider's `otherKeyHeader`, over `endpoint.directFetch`. */
  readonly usesOtherKeyHeader?: boolean;
}

/** These replace the SDK's headers, which environment variables can extend and override. */
function createHeaders({ connection, key }: Endpoint, usesOtherKeyHeader: boolean): Record<string, string> {
  const { headers, otherKeyHeader } = getProvider(connection.kind);
  const secret = key?.trim();
  return {
    "content-type": "application/json",
    accept: "application/json",
    ...headers,
    ...(secret &&
      (usesOtherKeyHeader && otherKeyHeader ? { [otherKeyHeader]: secret } : { authorization: `Bearer ${secret}` })),
  };
}

function validateKey({ connection, key }: Endpoint): Failure | null {
  if (!key?.trim()) {
    return isVendorHost(connection)
      ? createFailure("no-key", `${connection.name} needs a key. Add one to the connection.`)
      : null;
  }
  return /^[ -~]+$/.test(key.trim())
    ? null
    : createFailure(
        "bad-key",
        `The key for ${connection.name} holds a line break or a character that no key has. Enter it again.`,
      );
}

async function readErrorResponse(response: Response): Promise<ProviderError> {
  const { status, headers } = response;
  const retryAfterHeader = headers.get("retry-after") ?? "";
  const seconds = /^[\d.]+$/.test(retryAfterHeader)
    ? Number(retryAfterHeader)
    : (Date.parse(retryAfterHeader) - Date.now()) / 1000;
  const http = {
    status,
    retryAfter: Number.isNaN(seconds) ? undefined : Math.max(0, seconds),
    location: headers.get("location") ?? undefined,
  };
  const text = await response.text();
  try {
    return parseServerError(JSON.parse(text), http);
  } catch {
    return parseServerError(/^\s*</.test(text) ? "" : text, http);
  }
}

/** Wraps `response` so that `onActivity` is called with true after each chunk, and with false at the end of the body. */
function observeResponseBody(
  response: Response,
  onActivity: (expectsData: boolean) => void,
  onReadError: () => ProviderError,
): Response {
  const reader = response.body?.getReader();
  if (!reader) return response;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await reader.read().catch(() => Promise.reject(onReadError()));
      onActivity(!done);
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  return new Response(body, { status: response.status, headers: response.headers });
}

/**
 * Runs `operation` against the endpoint, and never throws. Returns as soon as `signal` aborts or the server sends
 * nothing for `connection.timeoutSeconds`, even if the transport cannot abort. On return it aborts every request of
 * the operation that is still open.
 */
export async function executeRequest<T>(
  endpoint: Endpoint,
  { signal, model = endpoint.connection.model, usesOtherKeyHeader = false }: RequestOptions,
  operation: (context: RequestContext) => Promise<T>,
): Promise<ProviderResult<T>> {
  const { connection, timers } = endpoint;
  const base = resolveBaseUrl(connection);
  if (!base.ok) return base;
  const keyFailure = validateKey(endpoint);
  if (keyFailure) return keyFailure;

  const controller = new AbortController();
  const abortOperation = () => controller.abort(new ProviderError("stopped"));
  const cleanups: (() => void)[] = [];
  controller.signal.addEventListener("abort", () => cleanups.forEach((cleanup) => cleanup()));
  // Recorded because the OpenAI and Anthropic SDKs wrap or discard the errors of their `fetch`.
  let lastFetchError: ProviderError | null = null;
  const recordError = (providerError: ProviderError) => (lastFetchError = providerError);

  const sendOverTransport = (usesOtherKeyHeader && endpoint.directFetch) || endpoint.fetch;

  const sendRequest: FetchFunction = async (url, init) => {
    if (controller.signal.aborted) throw new ProviderError("stopped");
    lastFetchError = null;
    let cancelTimeout = () => {};
    const resetTimeout = (expectsData: boolean) => {
      cancelTimeout();
      if (!expectsData || controller.signal.aborted || connection.timeoutSeconds <= 0) return;
      cancelTimeout = scheduleTimeout(timers, connection.timeoutSeconds * 1000, () =>
        controller.abort(new ProviderError("timeout")),
      );
    };
    const fetchController = new AbortController();
    cleanups.push(() => {
      cancelTimeout();
      fetchController.abort();
    });
    resetTimeout(true);
    const headers = createHeaders(endpoint, usesOtherKeyHeader);
    const request = { method: init?.method?.toUpperCase(), body: init?.body, headers };
    const rawResponse = await sendOverTransport(addApiVersion(normalizeFetchArguments(url).url, connection), {
      ...request,
      redirect: "manual",
      signal: fetchController.signal,
    }).catch((error) => {
      cancelTimeout();
      throw recordError(
        error instanceof ProviderError ? error : new ProviderError("unreachable", getErrorMessage(error)),
      );
    });
    const response = observeResponseBody(rawResponse, resetTimeout, () => recordError(new ProviderError("dropped")));
    if (!response.ok) throw recordError(await readErrorResponse(response));
    if (response.headers.get("content-type")?.includes("html")) {
      cancelTimeout();
      throw recordError(new ProviderError("not-api"));
    }
    return response;
  };

  if (signal?.aborted) abortOperation();
  signal?.addEventListener("abort", abortOperation);
  let providerError: ProviderError;
  try {
    const context: RequestContext = {
      base: base.value,
      fetch: sendRequest,
      timers,
      canStream: endpoint.cancellable,
      signal: controller.signal,
      isVendorHost: isVendorHost(connection),
      isLocalModel: (modelId) => isLocalModel(connection, modelId),
    };
    const result = await awaitUnlessAborted(controller.signal, operation(context).then(createSuccess));
    if (result) return result;
    providerError = controller.signal.reason as ProviderError;
  } catch (error) {
    providerError = error instanceof ProviderError ? error : (lastFetchError ?? convertSdkError(error));
  } finally {
    signal?.removeEventListener("abort", abortOperation);
    abortOperation();
  }
  return { ok: false, providerError, problem: describeProviderError(providerError, endpoint, base.value, model) };
}
