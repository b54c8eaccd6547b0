import { jest } from "@jest/globals";
import { resolveChatUrl } from "../../src/core/providers/base-url.ts";
import { PROVIDER_KINDS } from "../../src/core/providers/connection.ts";
import { createDefaultConnection } from "../../src/core/providers/descriptors/registry.ts";
import { listModels } from "../../src/core/providers/models.ts";
import { createObsidianEndpoint } from "../../src/hosts/obsidian/endpoint.ts";
import {
  createTestEndpoint,
  KIND_TRANSPORT_PAIRS,
  NEVER_SETTLES,
  REQUEST,
  sendChatRequest,
  skipRetryDelays,
  useScriptedServer,
} from "../support/provider-fixtures.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";
import { waitUntil } from "../support/wait-until.ts";

const getServer = useScriptedServer();
const CHAT_PATH = { ollama: "/api/chat", openai: "/v1/chat/completions", anthropic: "/v1/messages" };

describe.each(KIND_TRANSPORT_PAIRS)("$kind over $transport", (pair) => {
  const endpoint = (connection = {}) => createTestEndpoint(getServer().url, { ...pair, ...connection });
  const chatPath = CHAT_PATH[pair.kind];

  test.each(["", "/", "/v1", "/v1/", chatPath, "/api/v3"])("a base URL that ends in %j works", async (path) => {
    const typed = endpoint({ baseUrl: getServer().url.replace("http://127.0.0.1", "localhost") + path });
    getServer().reply("Done.");
    expect(await sendChatRequest(typed)).toMatchObject({ status: "finished" });
    const custom = pair.kind === "openai" ? "/api/v3/chat/completions" : `/api/v3${chatPath}`;
    const expected = path === "/api/v3" ? custom : chatPath;
    expect(getServer().requests[0].path).toBe(expected);
    expect(new URL(resolveChatUrl(typed.connection).value).pathname).toBe(expected);
  });

  test("a blank base URL is refused before anything is sent", async () => {
    const blank = { ...endpoint({ baseUrl: " ", key: "key" }), fetch: jest.fn() };
    expect(await sendChatRequest(blank)).toMatchObject({ status: "failed", code: "base-url" });
    expect(await listModels(blank)).toMatchObject({ problem: { code: "base-url" } });
    expect(blank.fetch).not.toHaveBeenCalled();
  });

  test("a server with no key and no list of models works with a typed model", async () => {
    for (const path of ["/models", "/api/tags", "/api/show", "/api/ps"]) getServer().routes[path] = { status: 404 };
    getServer().reply("Done.");
    expect(await sendChatRequest(endpoint({ model: "typed" }))).toMatchObject({ status: "finished", model: "typed" });
    expect(getServer().requests[0].headers.authorization).toBeUndefined();
    const code = pair.kind === "ollama" ? "not-found" : "no-model-list";
    expect(await listModels(endpoint())).toMatchObject({ problem: { code } });
  });

  test("a temperature is sent only when set, and once more without it when it is rejected", async () => {
    const rejection = { status: 400, body: { error: { message: "`temperature` is not supported by this model." } } };
    getServer().reply("Done.", rejection, "Done.", rejection, rejection);
    await sendChatRequest(endpoint());
    const reply = await sendChatRequest(endpoint({ temperature: 0 }));
    expect(getServer().requests.map(({ body }) => (body.options ?? body).temperature)).toEqual([
      undefined,
      0,
      undefined,
    ]);
    expect(reply).toMatchObject({ status: "finished", warnings: [{ code: "setting-ignored" }] });
    expect(await sendChatRequest(endpoint({ temperature: 0 }))).toMatchObject({ status: "failed", code: "rejected" });
    expect(getServer().requests).toHaveLength(5);
  });

  test("a server that is not running is named, with the next step", async () => {
    await getServer().close();
    const { code, problem } = await sendChatRequest(endpoint());
    expect(code).toBe("unreachable");
    expect(problem.message).toContain(getServer().url);
    expect(problem.message).toMatch(pair.kind === "ollama" ? /Start Ollama/ : /server is running/);
  });

  test("a missing model is named, with the next step", async () => {
    getServer().reply({ status: 404, body: { error: { type: "not_found_error", message: "model: absent" } } });
    const { code, problem } = await sendChatRequest(endpoint({ model: "absent" }));
    expect(code).toBe("model-missing");
    expect(problem.message).toMatch(pair.kind === "ollama" ? /ollama pull absent/ : /"absent"\. Check its name/);
  });

  const html = { "content-type": "text/html" };
  test.each([
    ["bad-key", { status: 401 }, /401.*Check the connection's key/],
    ["forbidden", { status: 403, body: { error: "Not in your region" } }, /Not in your region/],
    ["no-credit", { status: 429, body: { error: { message: "You exceeded your current quota" } } }, /billing/],
    ["rate-limited", { status: 429, headers: { "retry-after": "3600" } }, /429.*in 3600 seconds/],
    ["server-error", { status: 502, body: "<html>Bad gateway</html>", headers: html }, /\(502\)\. Try again\.$/],
    ["not-api", { body: "<!doctype html><title>Sign in</title>", headers: html }, /web page.*Check the base URL/],
    ["not-api", { body: "", headers: { "content-type": "text/plain" } }, /Check the base URL/],
    ["not-api", { body: { hello: "world" } }, /Check the base URL/],
    ["server-error", { body: { error: "Upstream failed" } }, /Upstream failed/],
  ])("%s names its cause and the next step, and is not retried", async (code, script, message) => {
    getServer().reply(script);
    const reply = await sendChatRequest(endpoint({ key: "sk-key" }));
    expect(reply).toMatchObject({ status: "failed", code, problem: { message: expect.stringMatching(message) } });
    // A compatible server that refuses the key is asked once more, with the key in its other header.
    expect(getServer().requests).toHaveLength(code === "bad-key" && pair.kind !== "ollama" ? 2 : 1);
  });

  test("a prompt that the server rejects as too long fails with too-long", async () => {
    getServer().models = [{ id: "scripted", contextTokens: 4096 }];
    getServer().reply({ status: 400, body: { error: { message: "prompt is too long: 9 tokens > 8 maximum" } } });
    expect(await sendChatRequest(endpoint())).toMatchObject({ status: "failed", code: "too-long" });
  });

  test("429 and 529 are retried visibly, after the time that the server asks for", async () => {
    getServer().reply({ status: 429, headers: { "Retry-After": "7" } }, { status: 529 }, "Done.");
    const undelayed = skipRetryDelays(endpoint());
    const reply = await sendChatRequest(undelayed.endpoint);
    expect(reply).toMatchObject({ status: "finished", text: "Done." });
    expect(undelayed.delaysMs).toEqual([7000, 2000]);
    expect(reply.progress.filter(({ type }) => type === "retry")).toMatchObject([
      { seconds: 7, problem: { code: "rate-limited" } },
      { seconds: 2, problem: { code: "overloaded" } },
    ]);
  });

  test("retries end after three", async () => {
    getServer().reply(...Array(9).fill({ status: 529 }));
    const { code, problem } = await sendChatRequest(skipRetryDelays(endpoint()).endpoint);
    expect([code, getServer().requests.length]).toEqual(["overloaded", 4]);
    expect(problem.message).toMatch(/overloaded \(529\)\. Wait a little/);
  });

  test("an abort ends the retry delay, which retry-after may give as a date", async () => {
    getServer().reply({ status: 429, headers: { "retry-after": new Date(Date.now() + 55_000).toUTCString() } });
    const controller = new AbortController();
    const abortOnRetryDelay = (callback, ms) =>
      setTimeout(ms > 30_000 && ms < 60_000 ? () => controller.abort() : callback, ms > 30_000 && ms < 60_000 ? 0 : ms);
    const reply = await sendChatRequest(
      { ...endpoint(), timers: { setTimeout: abortOnRetryDelay, clearTimeout } },
      REQUEST,
      controller.signal,
    );
    expect([reply.status, reply.problem, getServer().requests.length]).toEqual(["stopped", null, 1]);
  });

  test.each([{ silentUntil: NEVER_SETTLES }, { text: "Half a", until: NEVER_SETTLES }])(
    "a stalled server times out, and the request is not sent again",
    async (script) => {
      getServer().reply(script);
      const timeoutCallbacks = new Set<() => void>();
      const timers = {
        setTimeout: (callback, ms) => (ms === 300_000 && timeoutCallbacks.add(callback), callback),
        clearTimeout: (callback) => timeoutCallbacks.delete(callback),
      };
      const reply = sendChatRequest({ ...endpoint(), timers });
      await waitUntil(() => getServer().requests.length && timeoutCallbacks.size);
      timeoutCallbacks.forEach((callback) => callback());
      expect(await reply).toMatchObject({ status: "failed", code: "timeout" });
      expect([getServer().requests.length, timeoutCallbacks.size]).toEqual([1, 0]);
    },
  );

  test("an abort returns immediately, and closes the connection where the transport can", async () => {
    getServer().reply({ text: "Half a", until: NEVER_SETTLES }, "Done.");
    const controller = new AbortController();
    const reply = sendChatRequest(endpoint(), REQUEST, controller.signal);
    await waitUntil(() => getServer().requests.length);
    controller.abort();
    expect(await reply).toMatchObject({ status: "stopped", problem: null });
    if (pair.transport === "http") await waitUntil(() => getServer().requests[0].closed);
    expect(await sendChatRequest(endpoint())).toMatchObject({ status: "finished" });
  });

  test("a request that is already aborted is never sent", async () => {
    expect(await sendChatRequest(endpoint(), REQUEST, AbortSignal.abort())).toMatchObject({ status: "stopped" });
    expect(getServer().all).toEqual([]);
  });
});

describe.each(PROVIDER_KINDS)("%s", (kind) => {
  test("text that was streamed before an overload is discarded", async () => {
    getServer().reply({ text: "Half a", error: "Overloaded" }, "Done.");
    expect(
      await sendChatRequest(skipRetryDelays(createTestEndpoint(getServer().url, { kind })).endpoint),
    ).toMatchObject({ text: "Done." });
  });

  test("a redirect is reported and not followed", async () => {
    const other = await startScriptedServer();
    getServer().reply({ status: 307, headers: { location: other.url + CHAT_PATH[kind] } });
    const { code, problem } = await sendChatRequest(createTestEndpoint(getServer().url, { kind, key: "sk-key" }));
    await other.close();
    expect([code, other.all]).toEqual(["redirect", []]);
    expect(problem.message).toContain(other.url);
  });

  describe("in the app", () => {
    beforeAll(() => void Object.assign(globalThis, { window: globalThis }));
    afterAll(() => void delete globalThis.window);
    const createApp = (secrets) => ({ secretStorage: { getSecret: (name) => secrets[name] ?? null } });
    const connection = (fields) => ({ ...createDefaultConnection(kind), ...fields });

    test("a second device says that it has no key yet", async () => {
      const synced = connection({ secretName: "my-key" });
      expect(await createObsidianEndpoint(createApp({ "my-key": "sk-key" }), synced)).toMatchObject({
        value: { key: "sk-key" },
      });
      const { problem } = await createObsidianEndpoint(createApp({}), synced);
      expect(problem).toMatchObject({ code: "no-key", message: expect.stringMatching(/This device has no key yet/) });
    });

    test("a server on this machine streams, and any other only when it is switched on", async () => {
      const cases = [
        ["localhost", null],
        ["localhost", false],
        ["example.com", null],
        ["example.com", true],
      ];
      const endpoints = cases.map(([baseUrl, stream]) =>
        createObsidianEndpoint(createApp({}), connection({ baseUrl, stream })),
      );
      expect((await Promise.all(endpoints)).map(({ value }) => value.cancellable)).toEqual([true, false, false, true]);
    });
  });
});
