import { createNodeEndpoint } from "../../scripts/node-endpoint.ts";
import { completeChat } from "../../src/core/providers/complete.ts";
import { PROVIDER_KINDS } from "../../src/core/providers/connection.ts";
import { createDefaultConnection } from "../../src/core/providers/descriptors/registry.ts";
import { fetchWithRequestUrl } from "../../src/hosts/obsidian/request-fetch.ts";
import { startScriptedServer, type ScriptedServer } from "./servers/scripted.ts";

export const KIND_TRANSPORT_PAIRS = PROVIDER_KINDS.flatMap((kind) =>
  ["http", "requestUrl"].map((transport) => ({ kind, transport })),
);

export const REQUEST = {
  system: "Tighten the text.",
  messages: [{ role: "user" as const, content: "It is very wordy." }],
  expectedTokens: 6,
};

export const NEVER_SETTLES = new Promise(() => {});

/** A fresh scripted server for each test of the file. */
export function useScriptedServer(): () => ScriptedServer {
  let server: ScriptedServer;
  beforeEach(async () => void (server = await startScriptedServer()));
  afterEach(() => server.close());
  return () => server;
}

export function createTestEndpoint(url: string, { kind, transport = "http", key = null, ...connection }) {
  const endpoint = createNodeEndpoint({ kind, baseUrl: url, model: "scripted", ...connection }, key);
  return transport === "http" ? endpoint : { ...endpoint, fetch: fetchWithRequestUrl, cancellable: false };
}

/** An endpoint with the vendor's base URL, or another remote one, whose `fetch` sends every request to the loopback server at `url`. */
export function createVendorEndpoint(url: string, { kind, ...connection }) {
  const { baseUrl, model } = createDefaultConnection(kind);
  const endpoint = createTestEndpoint(baseUrl, { kind, model, key: "sk-test-key", ...connection });
  const redirectTo = (transport) => (target, init) => transport(target.replace(new URL(target).origin, url), init);
  return { ...endpoint, fetch: redirectTo(endpoint.fetch), directFetch: redirectTo(endpoint.directFetch) };
}

/** Timeouts of a whole number of seconds, up to 60, fire immediately and are recorded in `delaysMs`. */
export function skipRetryDelays(endpoint) {
  const delaysMs = [];
  const shouldSkip = (ms) => ms % 1000 === 0 && ms <= 60_000 && delaysMs.push(ms) > 0;
  const timers = { setTimeout: (callback, ms) => setTimeout(callback, shouldSkip(ms) ? 0 : ms), clearTimeout };
  return { endpoint: { ...endpoint, timers }, delaysMs };
}

export async function sendChatRequest(endpoint, request = REQUEST, signal = new AbortController().signal) {
  const progress = [];
  const reply = await completeChat(endpoint, request, { signal, onProgress: (event) => progress.push(event) });
  return { ...reply, code: reply.problem?.code, progress };
}
