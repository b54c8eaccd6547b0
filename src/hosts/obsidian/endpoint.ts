import { Platform, type App } from "obsidian";
import { createFailure, createSuccess, type Result } from "../../core/base/problem.ts";
import { resolveBaseUrl } from "../../core/providers/base-url.ts";
import type { Connection, Endpoint, FetchFunction } from "../../core/providers/connection.ts";
import { isStreamingEnabled } from "../../core/providers/http/transport.ts";
import { createHttpFetch } from "../node/http-fetch.ts";
import { loadNodeHost } from "./node-host.ts";
import { fetchWithRequestUrl } from "./request-fetch.ts";

/** Kept until the plugin unloads, so that a server that was upgraded is asked afresh after a restart. */
const adaptations: Endpoint["adaptations"] = new Map();

const fetchWithNode: FetchFunction = async (url, init) => {
  const node = await loadNodeHost();
  if (!node) throw new Error("Node's http module is unavailable.");
  return createHttpFetch(node)(url, init);
};

export async function createObsidianEndpoint(app: App, connection: Connection): Promise<Result<Endpoint>> {
  const base = resolveBaseUrl(connection);
  if (!base.ok) return base;
  const { name, secretName } = connection;
  const key = secretName ? app.secretStorage.getSecret(secretName) : null;
  if (secretName && !key) {
    const message = `This device has no key yet for ${name}, because keys do not sync. Enter "${secretName}" in the connection's settings.`;
    return createFailure("no-key", message);
  }
  const node = isStreamingEnabled(connection) ? await loadNodeHost() : null;
  return createSuccess({
    connection,
    key,
    fetch: node ? createHttpFetch(node) : fetchWithRequestUrl,
    directFetch: Platform.isDesktop ? fetchWithNode : null,
    adaptations,
    timers: window,
    cancellable: node !== null,
  });
}
