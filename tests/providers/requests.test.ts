import { completeChat } from "../../src/core/providers/complete.ts";
import { createDefaultConnection } from "../../src/core/providers/descriptors/registry.ts";
import { fitsModelLimits } from "../../src/core/providers/limits.ts";
import {
  createTestEndpoint,
  createVendorEndpoint,
  REQUEST,
  sendChatRequest,
  useScriptedServer,
} from "../support/provider-fixtures.ts";
import { waitUntil } from "../support/wait-until.ts";

const getServer = useScriptedServer();
const getBodies = () => getServer().requests.map(({ body }) => body);
const createLongRequest = (chars: number) => ({ ...REQUEST, system: "word ".repeat(chars / 5) });
const createRejection = (message: string, param?: string) => ({ status: 400, body: { error: { message, param } } });

describe("Ollama", () => {
  const endpoint = (connection = {}) => createTestEndpoint(getServer().url, { kind: "ollama", ...connection });
  const getContextSizes = () => getBodies().map(({ options }) => options.num_ctx);

  test("a short prompt gets the minimum context size, with truncation and thinking off", async () => {
    getServer().reply("Done.");
    await sendChatRequest(endpoint());
    expect(getBodies()[0]).toEqual({
      model: "scripted",
      messages: [{ role: "system", content: REQUEST.system }, ...REQUEST.messages],
      stream: true,
      truncate: false,
      shift: false,
      think: false,
      options: { num_ctx: 4096, num_predict: 1036 },
    });
  });

  test("a long skill gets a context size that fits, which is kept while the model is loaded", async () => {
    getServer().reply("Done.", "Done.");
    await sendChatRequest(endpoint(), createLongRequest(40_000));
    const second = await sendChatRequest(endpoint());
    expect(getContextSizes()).toEqual([16_384, 16_384]);
    expect(second.progress[0]).toEqual({ type: "phase", phase: "reading" });
  });

  test("the phase changes from loading to reading once the model is loaded", async () => {
    const phases = [];
    getServer().reply({ text: "Done.", silentUntil: waitUntil(() => phases.includes("reading")) });
    const onProgress = (event) => event.type === "phase" && phases.push(event.phase);
    await completeChat(endpoint(), REQUEST, { signal: new AbortController().signal, onProgress });
    expect(phases).toEqual(["loading", "reading", "writing"]);
  });

  test("the context grows when the estimate was too low, up to the model's maximum", async () => {
    getServer().models = [{ id: "scripted", contextTokens: 10_000 }];
    getServer().reply(...Array(9).fill(createRejection("the input length exceeds the context length")));
    expect(await sendChatRequest(endpoint())).toMatchObject({ status: "failed", code: "too-long" });
    expect(getContextSizes()).toEqual([4096, 8192, 10_000]);
  });

  test("a reply that fills the context is generated again in a larger one", async () => {
    getServer().reply({ text: "Half a", finish: "length", usage: { input: 4000, output: 96 } }, "Done.");
    expect(await sendChatRequest(endpoint())).toMatchObject({ status: "finished", text: "Done." });
    expect(getContextSizes()).toEqual([4096, 8192]);
  });

  test("a model that cannot disable thinking is sent the lowest level", async () => {
    getServer().models = [{ id: "gpt-oss:20b" }];
    getServer().reply("Done.");
    await sendChatRequest(endpoint({ model: "gpt-oss:20b" }));
    expect(getBodies()[0].think).toBe("low");
  });
});

describe("OpenAI", () => {
  test("the vendor's API is sent store: false and a cache breakpoint after the system text", async () => {
    getServer().reply("Done.", "Done.", "Done.");
    const endpoint = createVendorEndpoint(getServer().url, { kind: "openai" });
    await sendChatRequest(endpoint);
    await sendChatRequest(endpoint, { ...REQUEST, messages: [{ role: "user", content: "Another passage." }] });
    await sendChatRequest(endpoint, { ...REQUEST, system: "Another skill." });
    const [first, samePrefix, otherSkill] = getBodies();
    expect(first).toMatchObject({
      store: false,
      max_output_tokens: 16_000,
      prompt_cache_options: { mode: "explicit" },
    });
    expect(first.input[0].content).toEqual([
      { type: "input_text", text: REQUEST.system, prompt_cache_breakpoint: { mode: "explicit" } },
    ]);
    expect(samePrefix.prompt_cache_key).toBe(first.prompt_cache_key);
    expect(otherSkill.prompt_cache_key).not.toBe(first.prompt_cache_key);
  });

  test("an older model gets no cache breakpoint", async () => {
    getServer().reply("Done.");
    await sendChatRequest(createVendorEndpoint(getServer().url, { kind: "openai", model: "gpt-5.1" }));
    expect(JSON.stringify(getBodies())).not.toMatch(/breakpoint|prompt_cache_options/);
  });

  test("a model that must reason is asked again, without a warning", async () => {
    getServer().reply(createRejection("Unsupported value: 'none'.", "reasoning.effort"), "Done.");
    const reply = await sendChatRequest(createVendorEndpoint(getServer().url, { kind: "openai" }));
    expect(reply).toMatchObject({ status: "finished", warnings: [] });
    expect(getBodies().map((body) => body.reasoning?.effort)).toEqual(["none", undefined]);
  });

  describe("retries with the value that a rejection suggests", () => {
    const rejectsNoneEffort = createRejection(
      "It does not support 'none'. Supported values are: 'low', 'medium'.",
      "reasoning_effort",
    );
    const rejectsEffortWithTools = createRejection(
      "Function tools with reasoning_effort are not supported here. Use /v1/responses or set reasoning_effort to 'none'.",
      "reasoning_effort",
    );
    const requestWithTools = {
      ...REQUEST,
      tools: [{ name: "read", description: "Reads.", parameters: { type: "object" } }],
    };
    const createOpenAiEndpoint = (thinking = false) =>
      createTestEndpoint(getServer().url, { kind: "openai", thinking });
    const getEfforts = () => getBodies().map((body) => body.reasoning_effort);

    test("low effort, where a model must reason", async () => {
      getServer().reply(rejectsNoneEffort, "Done.");
      expect(await sendChatRequest(createOpenAiEndpoint())).toMatchObject({ status: "finished", warnings: [] });
      expect(getEfforts()).toEqual(["none", "low"]);
    });

    test("no reasoning with tools, with a warning", async () => {
      getServer().reply(rejectsEffortWithTools, "Done.");
      const reply = await sendChatRequest(createOpenAiEndpoint(true), requestWithTools);
      expect(reply).toMatchObject({ status: "finished", warnings: [{ code: "setting-ignored" }] });
      expect(getEfforts()).toEqual(["medium", "none"]);
    });

    test("only once, so a model that rejects both values fails with no-tools", async () => {
      getServer().reply(rejectsNoneEffort, rejectsEffortWithTools, rejectsEffortWithTools);
      expect(await sendChatRequest(createOpenAiEndpoint(), requestWithTools)).toMatchObject({
        status: "failed",
        code: "no-tools",
      });
      expect(getEfforts()).toEqual(["none", "low", undefined]);
    });

    test("max_completion_tokens for max_tokens, behind a gateway", async () => {
      getServer().reply(
        createRejection("'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        "Done.",
      );
      const reply = await sendChatRequest(createTestEndpoint(getServer().url, { kind: "openai" }));
      expect(reply).toMatchObject({ status: "finished", warnings: [] });
      expect([getBodies()[1].max_tokens, getBodies()[1].max_completion_tokens]).toEqual([undefined, reply.outputLimit]);
    });
  });

  test.each([
    ["https://eu.api.openai.com/v1", false],
    ["https://eu.api.openai.com.example/v1", undefined],
  ])("%s is sent store: %s", async (baseUrl, store) => {
    getServer().reply("Done.");
    await sendChatRequest(createVendorEndpoint(getServer().url, { kind: "openai", baseUrl }));
    expect(getBodies()[0].store).toBe(store);
  });

  test("a compatible server gets none of OpenAI's own fields", async () => {
    getServer().reply("Done.");
    await sendChatRequest(createTestEndpoint(getServer().url, { kind: "openai", transport: "requestUrl" }));
    expect(Object.keys(getBodies()[0]).sort()).toEqual(["max_tokens", "messages", "model", "reasoning_effort"]);
  });

  test.each(["max_tokens", "stream_options", "stream"])("a rejected %s is left out of one retry", async (field) => {
    getServer().reply(createRejection(`Unsupported parameter: '${field}'.`), "Done.");
    expect(await sendChatRequest(createTestEndpoint(getServer().url, { kind: "openai" }))).toMatchObject({
      status: "finished",
    });
    expect(getBodies().map((body) => field in body)).toEqual([true, false]);
  });
});

describe("Anthropic", () => {
  test("cache_control is on the system block", async () => {
    getServer().reply("Done.");
    await sendChatRequest(createVendorEndpoint(getServer().url, { kind: "anthropic" }));
    expect(getBodies()[0]).toEqual({
      model: createDefaultConnection("anthropic").model,
      max_tokens: 16_000,
      system: [{ type: "text", text: REQUEST.system, cache_control: { type: "ephemeral" } }],
      messages: REQUEST.messages,
      output_config: { effort: "low" },
      stream: true,
    });
  });

  test("a model without effort levels is asked again", async () => {
    getServer().reply(createRejection("This model does not support the effort parameter."), "Done.");
    const reply = await sendChatRequest(createVendorEndpoint(getServer().url, { kind: "anthropic" }));
    expect(reply).toMatchObject({ status: "finished", warnings: [] });
    expect(getBodies()[1]).not.toHaveProperty("output_config");
  });

  test("the output limit follows from a long passage", async () => {
    getServer().reply("Done.");
    const reply = await sendChatRequest(createVendorEndpoint(getServer().url, { kind: "anthropic" }), {
      ...REQUEST,
      expectedTokens: 20_000,
    });
    expect(getBodies()[0].max_tokens).toBe(reply.outputLimit);
    expect(reply.outputLimit).toBeGreaterThan(40_000);
  });
});

test.each([
  ["anthropic", "input length and `max_tokens` exceed context limit: 190000 + 16000 > 200000"],
  ["openai", "Input length (9000 tokens) exceeds the maximum allowed length (8192 tokens)."],
])("%s: %s is a request that is too long", async (kind, message) => {
  getServer().reply(createRejection(message));
  expect((await sendChatRequest(createTestEndpoint(getServer().url, { kind }))).code).toBe("too-long");
});

test("a request over the tokens-per-minute limit is too long, and is not sent again", async () => {
  const message = "Request too large for the model on tokens per min (TPM): Limit 30000, Requested 41000.";
  getServer().reply({ status: 429, body: { error: { message } } });
  expect((await sendChatRequest(createVendorEndpoint(getServer().url, { kind: "openai" }))).code).toBe("too-long");
  expect(getBodies()).toHaveLength(1);
});

test("a request fits when the prompt and the expected reply do", () => {
  const createModel = (contextTokens) => ({ id: "model", contextTokens, tools: null, local: true });
  const connection = createDefaultConnection("ollama");
  expect(fitsModelLimits(createModel(8192), connection, createLongRequest(20_000))).toBe(true);
  expect(fitsModelLimits(createModel(8192), connection, createLongRequest(40_000))).toBe(false);
  expect(fitsModelLimits(createModel(8192), connection, { ...createLongRequest(20_000), expectedTokens: 4000 })).toBe(
    false,
  );
  expect(fitsModelLimits(createModel(8192), connection, { ...REQUEST, system: "字".repeat(9000) })).toBe(false);
  expect(fitsModelLimits(createModel(null), connection, createLongRequest(400_000))).toBe(true);
  expect(fitsModelLimits(createModel(null), connection, { ...REQUEST, expectedTokens: 100_000 })).toBe(false);
});
