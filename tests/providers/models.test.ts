import { jest } from "@jest/globals";
import { downloadModel } from "../../src/core/providers/download.ts";
import { canSendSpeculativeRequest, listModels, resolveModel } from "../../src/core/providers/models.ts";
import {
  createTestEndpoint,
  createVendorEndpoint,
  KIND_TRANSPORT_PAIRS,
  NEVER_SETTLES,
  useScriptedServer,
} from "../support/provider-fixtures.ts";
import { waitUntil } from "../support/wait-until.ts";

const getServer = useScriptedServer();
const createOllamaEndpoint = (connection = {}) =>
  createTestEndpoint(getServer().url, { kind: "ollama", model: "", ...connection });

describe.each(KIND_TRANSPORT_PAIRS)("$kind over $transport", (pair) => {
  test("every page of models is listed", async () => {
    getServer().models = [..."abcde"].map((id) => ({ id }));
    const { value } = await listModels(createTestEndpoint(getServer().url, pair));
    expect(value.map(({ id }) => id)).toEqual([..."abcde"]);
  });

  test("a page that repeats itself is read once", async () => {
    const body = { data: [{ id: "a" }], has_more: true, last_id: "a", models: [{ name: "a" }] };
    getServer().routes = { "/models": { body }, "/api/tags": { body } };
    expect(await listModels(createTestEndpoint(getServer().url, pair))).toMatchObject({ value: [{ id: "a" }] });
  });

  test("a malformed model list fails with not-api", async () => {
    getServer().routes = { "/models": { body: "nonsense" }, "/api/tags": { body: {} } };
    expect(await listModels(createTestEndpoint(getServer().url, pair))).toMatchObject({ problem: { code: "not-api" } });
  });
});

describe("Ollama's models", () => {
  beforeEach(() => {
    getServer().models = [
      { id: "vectors", capabilities: ["embedding"] },
      { id: "large", cloud: true },
      { id: "small", capabilities: ["completion"], contextTokens: 8192 },
    ];
  });

  test("the list has the chat models, and says which stay on this machine", async () => {
    expect((await listModels(createOllamaEndpoint())).value).toEqual([
      { id: "large", contextTokens: 131_072, tools: true, local: false },
      { id: "small", contextTokens: 8192, tools: false, local: true },
    ]);
  });

  test("the default is the first chat model that is not in the cloud, and its metadata is cached", async () => {
    await resolveModel(createOllamaEndpoint());
    getServer().all.length = 0;
    expect(await resolveModel(createOllamaEndpoint())).toMatchObject({ value: { id: "small" } });
    expect(getServer().all.map(({ path }) => path)).toEqual(["/api/tags"]);
    getServer().models.pop();
    expect(await resolveModel(createOllamaEndpoint())).toMatchObject({ problem: { code: "no-model" } });
  });
});

test("a typed model on a hosted API costs no request", async () => {
  const found = await resolveModel(createVendorEndpoint(getServer().url, { kind: "openai" }));
  expect(found).toMatchObject({ value: { local: false } });
  expect(getServer().all).toEqual([]);
});

test.each([
  [{ kind: "ollama" }, true],
  [{ kind: "openai" }, true],
  [{ kind: "ollama", transport: "requestUrl" }, false],
  [{ kind: "openai", key: "sk-key" }, false],
  [{ kind: "openai", model: "large:120b-cloud" }, false],
  [{ kind: "anthropic", model: "claude-sonnet-5-6" }, false],
  [{ kind: "openai", baseUrl: "192.168.1.4:1234" }, false],
])("a speculative request to %j is allowed: %s", async (connection, expected) => {
  const endpoint = createTestEndpoint(getServer().url, connection);
  expect(canSendSpeculativeRequest(endpoint, (await resolveModel(endpoint)).value)).toBe(expected);
});

describe("downloading", () => {
  const createNdjsonResponse = (...parts) => ({ body: parts.map((part) => `${JSON.stringify(part)}\n`).join("") });
  const startDownload = (onProgress = () => {}, signal = new AbortController().signal) =>
    downloadModel(createOllamaEndpoint(), " small ", { signal, onProgress });

  test("progress counts all of the model's files", async () => {
    getServer().routes["/api/pull"] = createNdjsonResponse(
      { status: "pulling manifest" },
      { status: "pulling a", digest: "a", total: 80, completed: 40 },
      { status: "pulling a", digest: "a", total: 80, completed: 80 },
      { status: "pulling b", digest: "b", total: 20 },
      { status: "success" },
    );
    const onProgress = jest.fn();
    expect(await startDownload(onProgress)).toEqual({ ok: true, value: null });
    expect(onProgress.mock.calls.map(([, fraction]) => fraction)).toEqual([null, 0.5, 1, 0.8, null]);
    expect(getServer().all[0].body.name).toBe("small");
  });

  test.each([
    ["model-missing", { error: "pull model manifest: file does not exist" }],
    ["server-error", { error: "no space left on device" }],
    ["dropped", { status: "pulling manifest" }],
  ])("%s is reported", async (code, last) => {
    getServer().routes["/api/pull"] = createNdjsonResponse(last);
    expect(await startDownload()).toMatchObject({ problem: { code } });
  });

  test("a provider without a model library is sent no request", async () => {
    const endpoint = createTestEndpoint(getServer().url, { kind: "openai" });
    const result = await downloadModel(endpoint, "small", { signal: new AbortController().signal, onProgress() {} });
    expect(result).toMatchObject({ problem: { code: "not-ollama", message: "OpenAI cannot download models." } });
    expect(getServer().all).toEqual([]);
  });

  test("stopping closes the connection", async () => {
    getServer().routes["/api/pull"] = { silentUntil: NEVER_SETTLES };
    const controller = new AbortController();
    const download = startDownload(undefined, controller.signal);
    await waitUntil(() => getServer().all.length);
    controller.abort();
    expect(await download).toMatchObject({ problem: { code: "stopped" } });
    await waitUntil(() => getServer().all[0].closed);
  });
});
