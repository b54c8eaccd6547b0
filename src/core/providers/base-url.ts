/** Normalises a connection's base URL, and classifies its host. */
import { createFailure, createSuccess, type Result } from "../base/problem.ts";
import type { Connection } from "./connection.ts";
import { getProvider } from "./descriptors/registry.ts";

const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
/** Hosts that no public certificate covers. Entered without a scheme, they get http. */
const PRIVATE_HOST =
  /^([^.]+|(10|127|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])|0)(\.\d+)+|.*\.(local|lan|internal|home\.arpa))$/;
const OLLAMA_CLOUD_MODEL = /[:-]cloud$/;
/** Models without public weights. A loopback server that offers one forwards the request. */
const HOSTED_ONLY_MODEL = /(^|\/)(claude-|gemini-|gpt-[3-9])/;

function parseBaseUrl({ baseUrl, kind, name }: Connection): Result<URL> {
  const input = baseUrl.trim();
  const rejectUrl = (reason: string) => createFailure("base-url", `The base URL of "${name}" ${reason}`);
  if (!input) return rejectUrl("is blank. Enter the server's address, such as localhost:1234.");
  if (/<\w+>/.test(input)) return rejectUrl("still has a placeholder. Replace the part in angle brackets.");
  const hasScheme = input.includes("://");
  let url: URL;
  try {
    url = new URL(hasScheme ? input : `https://${input}`);
    if (!hasScheme && PRIVATE_HOST.test(url.hostname) && !/:443(\/|$)/.test(input)) {
      url = new URL(`http://${input}`);
      const { defaultPort } = getProvider(kind).url;
      if (defaultPort && !/:\d+(\/|$)/.test(input)) url.port = defaultPort;
    }
  } catch {
    return rejectUrl("is not a web address. Enter one such as localhost:1234.");
  }
  if (!/^https?:$/.test(url.protocol)) return rejectUrl("must start with http:// or https://.");
  if (url.username || url.password || !/^(\?api-version=[\w.-]+)?$/.test(url.search)) {
    return rejectUrl(
      'cannot hold a user name, a password or a query other than "?api-version=". Give a key as the connection\'s key.',
    );
  }
  return createSuccess(url);
}

/** The base URL that the SDK expects. `connection.baseUrl` may omit the scheme and path, or include a whole route. */
export function resolveBaseUrl(connection: Connection): Result<string> {
  const url = parseBaseUrl(connection);
  if (!url.ok) return url;
  const path = url.value.pathname.replace(/\/+/g, "/").replace(/\/$/, "");
  const { routeSuffix, defaultPath, knownHosts } = getProvider(connection.kind).url;
  const knownPath = knownHosts.find(({ hostname }) => hostname.test(url.value.hostname))?.path;
  // A part of the known path, such as the bare host, or the `/v1` that most other servers use, means that path.
  const prefix = path.replace(routeSuffix, "");
  if (knownPath && (prefix === defaultPath || knownPath.startsWith(prefix)))
    return createSuccess(url.value.origin + knownPath);
  return createSuccess(url.value.origin + (path ? prefix : defaultPath));
}

/** Appends the `api-version` of the base URL, which Azure's deployment routes require and its `/v1` routes reject. */
export function addApiVersion(requestUrl: string, connection: Connection): string {
  const base = parseBaseUrl(connection);
  if (!base.ok || !base.value.search || requestUrl.includes("/openai/v1/")) return requestUrl;
  return requestUrl + (requestUrl.includes("?") ? `&${base.value.search.slice(1)}` : base.value.search);
}

/** The URL that chat requests are sent to. */
export function resolveChatUrl(connection: Connection): Result<string> {
  const base = resolveBaseUrl(connection);
  const { url, vendor } = getProvider(connection.kind);
  const chatPath = (isVendorHost(connection) && vendor?.chatPath) || url.chatPath;
  return base.ok ? createSuccess(addApiVersion(base.value + chatPath, connection)) : base;
}

/** Whether the base URL is the vendor's own API, as opposed to a compatible server. */
export function isVendorHost(connection: Connection): boolean {
  const url = parseBaseUrl(connection);
  return url.ok && (getProvider(connection.kind).vendor?.origin.test(url.value.origin) ?? false);
}

/** Whether the server is on this machine. It may still forward the text: see `isLocalModel`. */
export function isLoopbackHost(connection: Connection): boolean {
  const url = parseBaseUrl(connection);
  return url.ok && LOOPBACK_HOST.test(url.value.hostname);
}

/** Whether text for `modelId` stays on this machine, judged from the base URL and the id alone. */
export const isLocalModel = (connection: Connection, modelId: string): boolean =>
  isLoopbackHost(connection) &&
  !OLLAMA_CLOUD_MODEL.test(modelId) &&
  !(getProvider(connection.kind).mayBeGateway && HOSTED_ONLY_MODEL.test(modelId));
