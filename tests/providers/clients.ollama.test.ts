import { jest } from "@jest/globals";
import * as z from "zod/mini";
import { GENERATED_CALL, generateVocabularyText } from "../../scripts/ollama/generated-model.ts";
import { startOllama } from "../../scripts/ollama/generated-server.ts";
import { createSuccess } from "../../src/core/base/problem.ts";
import { completeChat } from "../../src/core/providers/complete.ts";
import { listModels } from "../../src/core/providers/models.ts";
import { completeWithTools } from "../../src/core/providers/tool-loop.ts";
import { createCacheWarmer } from "../../src/core/runs/warm-up.ts";
import {
  createTestEndpoint,
  createVendorEndpoint,
  KIND_TRANSPORT_PAIRS,
  REQUEST,
  sendChatRequest,
} from "../support/provider-fixtures.ts";

let server;
beforeAll(async () => void (server = await startOllama({ context: 16_384 })), 600_000);
afterAll(() => server?.close());

const createOllamaEndpoint = (connection = {}) =>
  createTestEndpoint(server.url, { kind: "ollama", model: "", ...connection });
const listLoadedModels = async () => (await (await fetch(`${server.url}/api/ps`)).json()).models;
const LONG_REQUEST = { ...REQUEST, system: generateVocabularyText(40_000) };

describe.each(KIND_TRANSPORT_PAIRS)("$kind over $transport", (pair) => {
  const createEndpoint = (model, connection = {}) => createTestEndpoint(server.url, { ...pair, model, ...connection });

  test("lists the models and gets a finished reply", async () => {
    expect((await listModels(createEndpoint(""))).value.map(({ id }) => id)).toContain(server.model);
    expect(await sendChatRequest(createEndpoint(server.model))).toMatchObject({
      status: "finished",
      text: "The cat sat.",
    });
  });

  test("an endless reply and one that the server aborts are cut off", async () => {
    expect(await sendChatRequest(createEndpoint("endless", { outputLimit: 3 }))).toMatchObject({
      code: "cut-off",
      text: " one two six",
    });
    expect(await sendChatRequest(createEndpoint("stuck"))).toMatchObject({ status: "cut-off", code: "unfinished" });
  });

  test("a model that is not pulled is named", async () => {
    expect(await sendChatRequest(createEndpoint("absent"))).toMatchObject({ status: "failed", code: "model-missing" });
  });

  test("a tool is called and answered, and a model without tools says so", async () => {
    const run = jest.fn(async () => createSuccess("A small animal."));
    const tools = [{ name: GENERATED_CALL.name, description: "Looks up a word.", input: z.looseObject({}), run }];
    const runToolLoop = (model) =>
      completeWithTools(createEndpoint(model), REQUEST, tools, { signal: new AbortController().signal });
    expect(await runToolLoop("tools")).toMatchObject({ status: "finished", text: "The cat sat." });
    expect(run.mock.calls).toEqual([[GENERATED_CALL.arguments]]);
    expect(await runToolLoop("plain")).toMatchObject({ status: "failed", problem: { code: "no-tools" } });
  });
});

describe.each(["http", "requestUrl"])("the Responses client over %s", (transport) => {
  const createEndpoint = (model) => createVendorEndpoint(server.url, { kind: "openai", model, transport });

  test("gets a finished reply with its usage", async () => {
    const reply = await sendChatRequest(createEndpoint(server.model));
    expect(reply).toMatchObject({ status: "finished", text: "The cat sat." });
    expect(reply.usage.input).toBeGreaterThan(0);
  });

  test("calls a tool and answers", async () => {
    const run = jest.fn(async () => createSuccess("A small animal."));
    const tools = [{ name: GENERATED_CALL.name, description: "Looks up a word.", input: z.looseObject({}), run }];
    const reply = await completeWithTools(createEndpoint("tools"), REQUEST, tools, {
      signal: new AbortController().signal,
    });
    expect(reply).toMatchObject({ status: "finished", text: "The cat sat." });
    expect(run.mock.calls).toEqual([[GENERATED_CALL.arguments]]);
  });
});

test.each(["openai", "anthropic"])("a long skill that the %s endpoint truncates is a failure", async (kind) => {
  expect(await sendChatRequest(createTestEndpoint(server.url, { kind, model: "plain" }), LONG_REQUEST)).toMatchObject({
    code: "truncated",
  });
});

test("with no model set, the first one answers, at the minimum context size", async () => {
  expect(await sendChatRequest(createOllamaEndpoint())).toMatchObject({ status: "finished", model: server.model });
  expect(await listLoadedModels()).toMatchObject([{ context_length: 4096 }]);
});

test("a reply of many chunks arrives whole", async () => {
  const reply = await sendChatRequest(createOllamaEndpoint({ model: "paragraph" }));
  expect([reply.status, new Set(reply.text.trim().split(" ")).size]).toEqual(["finished", 150]);
});

test("thinking is off unless it is asked for, and asking a model that cannot is a warning", async () => {
  expect(await sendChatRequest(createOllamaEndpoint({ model: "thinking" }))).toMatchObject({
    text: "The cat sat.",
    reasoning: "",
  });
  expect(await sendChatRequest(createOllamaEndpoint({ model: "thinking", thinking: true }))).toMatchObject({
    reasoning: "hmm",
  });
  const exhaustedReply = await sendChatRequest(
    createOllamaEndpoint({ model: "thinking", thinking: true, outputLimit: 2 }),
  );
  expect(exhaustedReply.code).toBe("reasoning-used-limit");
  const plain = await sendChatRequest(createOllamaEndpoint({ thinking: true }));
  expect(plain).toMatchObject({ status: "finished", warnings: [{ code: "setting-ignored" }] });
});

test("a reply that fills its context is generated again in a larger one", async () => {
  const reply = await sendChatRequest(createOllamaEndpoint({ model: "endless", outputLimit: 400 }), {
    ...REQUEST,
    system: "z".repeat(4000),
  });
  expect(reply).toMatchObject({ code: "cut-off", usage: { output: 400 } });
  expect(reply.progress.filter(({ type }) => type === "retry")).toHaveLength(1);
});

test("a skill that costs far more tokens than estimated reaches the model untruncated", async () => {
  const reply = await sendChatRequest(createOllamaEndpoint(), { ...REQUEST, system: "z".repeat(9000) });
  expect(reply.status).toBe("finished");
  expect(reply.usage.input).toBeGreaterThan(9000);
});

test("a 40,000-character skill reaches the model untruncated after a warm-up, or the run says why not", async () => {
  await createCacheWarmer(globalThis).warmUp(createOllamaEndpoint(), LONG_REQUEST);
  const reply = await sendChatRequest(createOllamaEndpoint(), LONG_REQUEST);
  expect(reply.status).toBe("finished");
  expect(reply.usage.input).toBeGreaterThan(10_000);
  expect(await sendChatRequest(createOllamaEndpoint(), { ...REQUEST, system: "z".repeat(40_000) })).toMatchObject({
    code: "too-long",
  });
});

test("after an abort of an endless reply, the next request is answered", async () => {
  const controller = new AbortController();
  const onProgress = ({ type }) => type === "text" && controller.abort();
  const endless = createOllamaEndpoint({ model: "endless", outputLimit: 15_000 });
  expect(await completeChat(endless, REQUEST, { signal: controller.signal, onProgress })).toMatchObject({
    status: "stopped",
  });
  expect(await sendChatRequest(createOllamaEndpoint())).toMatchObject({ status: "finished" });
});
