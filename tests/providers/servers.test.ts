/** Servers that enforce their documented rules, against the source and against the plugin's bundle of it. */
import * as z from "zod/mini";
import { createSuccess } from "../../src/core/base/problem.ts";
import * as toolLoop from "../../src/core/providers/tool-loop.ts";
import { loadBundledProviders } from "../support/bundled-providers.ts";
import {
  createTestEndpoint,
  createVendorEndpoint,
  REQUEST,
  skipRetryDelays,
  useScriptedServer,
} from "../support/provider-fixtures.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

const getServer = useScriptedServer();
const getBodies = () => getServer().requests.map(({ body }) => body);
const reject = (message, param = undefined, status = 400) => ({ status, body: { error: { message, param } } });
const TOOL = {
  name: "read",
  description: "Reads.",
  input: z.object({ path: z.optional(z.string()) }),
  run: async () => createSuccess("Text."),
};
const CALL = { toolCalls: [{ name: "read", args: { path: "a.md" } }] };

const implementations = { source: toolLoop };
beforeAll(async () => void (implementations.bundle = await loadBundledProviders()));

const CASES = ["source", "bundle"].flatMap((build) =>
  ["http", "requestUrl"].map((transport) => ({ build, transport })),
);

describe.each(CASES)("$build over $transport", ({ build, transport }) => {
  const createEndpoint = (options = {}) =>
    createTestEndpoint(getServer().url, { kind: "openai", transport, ...options });
  const createRemoteEndpoint = (options = {}) =>
    createVendorEndpoint(getServer().url, { kind: "openai", transport, ...options });
  async function complete(endpoint, tools = [], request = REQUEST) {
    const progress = [];
    const options = { signal: new AbortController().signal, onProgress: (event) => progress.push(event) };
    const reply = await implementations[build].completeWithTools(endpoint, request, tools, options);
    return { ...reply, code: reply.problem?.code, progress };
  }
  const DONE = { status: "finished", text: "Done." };

  describe("OpenAI's own host", () => {
    const FIELDS =
      "model input tools store stream max_output_tokens prompt_cache_key prompt_cache_options reasoning include";
    beforeEach(() => {
      getServer().validate = ({ path, body }) => {
        const unknownField = Object.keys(body).find((field) => !FIELDS.split(" ").includes(field));
        const hasUnsealedReasoning = body.input?.some((item) => item.type === "reasoning" && !item.encrypted_content);
        if (path !== "/v1/responses") return reject("Function tools are not supported here. Use /v1/responses.");
        if (unknownField) return reject(`Unknown parameter: '${unknownField}'.`, unknownField);
        if (body.store !== false || hasUnsealedReasoning) return reject("This test stores nothing.");
        const mustReason = body.model.endsWith("sol") && body.reasoning?.effort === "none";
        return (
          mustReason && reject("Unsupported value: 'none'. Supported values are: 'low', 'medium'.", "reasoning.effort")
        );
      };
    });

    test("a model that must reason calls a tool, and gets its reasoning back", async () => {
      getServer().reply({ ...CALL, reasoning: "Hm.", commentary: "Reading first." }, "Done.");
      expect(await complete(createRemoteEndpoint({ model: "gpt-6.2-sol" }), [TOOL])).toMatchObject({
        ...DONE,
        warnings: [],
      });
      expect(getBodies().map(({ reasoning }) => reasoning.effort)).toEqual(["none", "low", "low"]);
      expect(getBodies()[2].input.slice(2)).toMatchObject([
        { type: "reasoning", encrypted_content: "sealed" },
        { type: "message", phase: "commentary" },
        { type: "function_call", call_id: "id_0" },
        { type: "function_call_output", call_id: "id_0", output: "Text." },
      ]);
    });

    test.each([
      [
        { text: "Done.", commentary: "On it.", usage: { input: 9, output: 2, cached: 4 } },
        { ...DONE, reasoning: "On it.", usage: { cached: 4 } },
      ],
      [{ text: "Done.", whole: true }, DONE],
      [
        { text: "Half", finish: "length" },
        { status: "cut-off", code: "cut-off" },
      ],
      [{ reasoning: "Hm.", finish: "length" }, { code: "reasoning-used-limit" }],
      [
        { text: "Half", finish: "refusal" },
        { status: "refused", text: "" },
      ],
      [{ refusal: "No." }, { status: "refused" }],
      ...["max_messages", "steered", "reasoning_deadline_exceeded", "cancelled", "queued"].map((finish) => [
        { text: "Half", finish },
        { status: "failed", code: "unexpected-ending" },
      ]),
      [
        { text: "Half", finish: "failed" },
        { status: "failed", problem: { message: expect.stringContaining("crashed") } },
      ],
      [{ body: { unrelated: true } }, { code: "not-api" }],
    ])("%j is %j", async (script, expected) => {
      getServer().reply(script);
      expect(await complete(createRemoteEndpoint())).toMatchObject(expected);
    });
  });

  test.each([
    [
      "Gemini's extra_content",
      { callExtras: { extra_content: { google: { thought_signature: "s" } } } },
      (turn) => turn.tool_calls[0].extra_content?.google.thought_signature === "s",
    ],
    [
      "DeepSeek's reasoning_content",
      { messageExtras: { reasoning_content: "Hm." } },
      (turn) => turn.reasoning_content === "Hm.",
    ],
  ])("a tool turn is replayed with %s", async (_, extras, isComplete) => {
    getServer().validate = ({ body }) =>
      body.messages.some((turn) => turn.tool_calls && !isComplete(turn)) && reject("Incomplete turn.");
    getServer().reply({ ...CALL, ...extras, splitCalls: true }, "Done.");
    expect(await complete(createEndpoint(), [TOOL])).toMatchObject(DONE);
  });

  test("two calls with the same index stay two calls", async () => {
    const tool_calls = ["a", "b"].map((id) => ({
      index: 0,
      id,
      type: "function",
      function: { name: "read", arguments: "{}" },
    }));
    getServer().reply({ body: { choices: [{ message: { tool_calls }, finish_reason: "stop" }] } }, "Done.");
    expect((await complete(createEndpoint(), [TOOL])).calls.map(({ outcome }) => outcome.ok)).toEqual([true, true]);
  });

  test("Azure gets no reasoning beside tools, and still reasons without them", async () => {
    getServer().validate = ({ body }) =>
      body.tools &&
      body.reasoning_effort !== "none" &&
      reject("Function tools need reasoning_effort set to 'none'.", "reasoning_effort");
    getServer().reply(CALL, "Done.", "Done.");
    const endpoint = createEndpoint({ thinking: true });
    expect(await complete(endpoint, [TOOL])).toMatchObject({ ...DONE, warnings: [{ code: "setting-ignored" }] });
    await complete(endpoint);
    expect(getBodies().map((body) => body.reasoning_effort)).toEqual(["medium", "none", "none", "medium"]);
  });

  test("a rejected field is remembered for that connection and model, and still reported", async () => {
    getServer().validate = ({ body }) =>
      body.model === "scripted" && "temperature" in body && reject("temperature is unsupported");
    getServer().reply("Done.", "Done.", "Done.");
    const endpoint = createEndpoint({ temperature: 1 });
    await complete(endpoint);
    expect((await complete(endpoint)).warnings).toMatchObject([{ code: "setting-ignored" }]);
    await complete({ ...endpoint, connection: { ...endpoint.connection, model: "other" } });
    expect(getBodies().map((body) => body.temperature)).toEqual([1, undefined, undefined, 1]);
  });

  test("a server that rejects the thinking field without naming it is asked without it", async () => {
    getServer().validate = ({ body }) => "reasoning_effort" in body && reject("Invalid request.");
    getServer().reply("Done.");
    expect(await complete(createEndpoint())).toMatchObject({ ...DONE, warnings: [] });
  });

  test.each([
    [false, "disabled"],
    [true, "enabled"],
  ])("thinking: %s is sent to DeepSeek as %s", async (thinking, type) => {
    getServer().reply("Done.");
    await complete(createEndpoint({ model: "deepseek-chat", thinking }));
    expect(getBodies()[0].thinking).toEqual({ type });
  });

  test.each([
    ["eos", "finished"],
    ["eos_token", "finished"],
    ["error", "failed"],
    ["anything", "failed"],
  ])("the finish reason %s is %s", async (finish, status) => {
    getServer().reply({ text: "Done.", finish });
    expect((await complete(createEndpoint())).status).toBe(status);
  });

  test.each([
    (limit) =>
      `This model's maximum context length is 4096 tokens. However, you requested ${limit + 60} tokens (60 in the messages, ${limit} in the completion).`,
    (limit) =>
      `'max_tokens' or 'max_completion_tokens' is too large: ${limit}. This model's maximum context length is 4096 tokens and your request has 60 input tokens (${limit} > 4096 - 60).`,
    () => "Invalid max_tokens value, the valid range of max_tokens is [1, 4036]",
  ])("an output limit that does not fit is lowered once, and stays lowered (%#)", async (formatMessage) => {
    getServer().validate = ({ body }) => !(body.max_tokens + 60 <= 4096) && reject(formatMessage(body.max_tokens));
    getServer().reply("Done.", "Done.");
    const endpoint = createEndpoint();
    expect(await complete(endpoint)).toMatchObject({ ...DONE, warnings: [] });
    expect(await complete(endpoint)).toMatchObject(DONE);
    expect(getBodies().map((body) => body.max_tokens > 4096)).toEqual([true, false, false]);
  });

  test("a prompt that leaves no room for the reply is too long, and is not sent again", async () => {
    getServer().reply(
      reject(
        "max_tokens is too large. The maximum context length is 4096 tokens and your request has 4095 input tokens.",
      ),
    );
    expect((await complete(createEndpoint())).code).toBe("too-long");
    expect(getBodies()).toHaveLength(1);
  });

  test.each([
    ["System role not supported", 400],
    ["Developer instruction is not enabled for models/gemma", 400],
    ["Conversation roles must alternate user/assistant", 500],
  ])("after %j the skill is sent in the user's turn", async (message, status) => {
    getServer().validate = ({ body }) => body.messages[0].role === "system" && reject(message, undefined, status);
    getServer().reply("Done.", "Done.");
    const endpoint = createEndpoint();
    expect(await complete(endpoint)).toMatchObject(DONE);
    await complete(endpoint);
    const messages = [{ role: "user", content: `${REQUEST.system}\n\n${REQUEST.messages[0].content}` }];
    expect(getBodies().slice(1)).toMatchObject([{ messages }, { messages }]);
  });

  test("Gemini's per-minute quota is waited for, with one short line", async () => {
    const error = { code: 429, message: "You exceeded your current quota.", details: [{}, { retryDelay: "7s" }] };
    getServer().reply({ status: 429, body: [{ error }] }, "Done.");
    const { endpoint, delaysMs } = skipRetryDelays(createEndpoint({ name: "Gemini" }));
    const reply = await complete(endpoint);
    expect(reply).toMatchObject(DONE);
    expect(delaysMs).toEqual([7000]);
    expect(reply.progress.find(({ type }) => type === "retry").problem.message).toBe(
      "Gemini is limiting the rate of requests.",
    );
  });

  test("insufficient_quota is not retried, even with a delay", async () => {
    const error = { code: "insufficient_quota", message: "You exceeded your current quota." };
    getServer().reply({ status: 429, headers: { "retry-after": "1" }, body: { error } });
    expect((await complete(createEndpoint())).code).toBe("no-credit");
    expect(getBodies()).toHaveLength(1);
  });

  test.each(["The region is closed", '{"error":{"message":"The region is closed"}}'])(
    "OpenRouter's cause %s is shown",
    async (raw) => {
      getServer().reply({ status: 502, body: { error: { message: "Provider returned error", metadata: { raw } } } });
      expect((await complete(createEndpoint())).problem.message).toContain(
        "Provider returned error: The region is closed.",
      );
    },
  );

  describe("a Messages gateway that reads only x-api-key", () => {
    const createGatewayEndpoint = () => createEndpoint({ kind: "anthropic", key: "secret" });

    test("accepts the key, which is then sent there at once", async () => {
      getServer().validate = ({ headers }) => headers["x-api-key"] !== "secret" && { status: 401 };
      getServer().reply("Done.", "Done.");
      const endpoint = createGatewayEndpoint();
      expect(await complete(endpoint)).toMatchObject(DONE);
      await complete(endpoint);
      expect(getServer().requests.map(({ headers }) => "authorization" in headers)).toEqual([true, false, false]);
    });

    test("does not get that header sent along its redirect", async () => {
      const target = await startScriptedServer();
      target.validate = () => ({ status: 401 });
      getServer().validate = () => ({ status: 307, headers: { location: `${target.url}/v1/messages` } });
      const reply = await complete(createGatewayEndpoint());
      await target.close();
      expect(reply.code).toBe("redirect");
      expect(JSON.stringify(target.all)).not.toContain("secret");
    });

    test("is named on a phone, which cannot keep that header from a redirect", async () => {
      getServer().validate = () => ({ status: 401 });
      const reply = await complete({ ...createGatewayEndpoint(), directFetch: null });
      expect(reply.problem.message).toContain("x-api-key");
      expect(getBodies()).toHaveLength(1);
    });
  });

  test.each([
    [
      "https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=2024-10-21",
      "/openai/deployments/d/chat/completions?api-version=2024-10-21",
    ],
    ["https://r.openai.azure.com/?api-version=2024-10-21", "/openai/v1/chat/completions"],
    ["r.openai.azure.com", "/openai/v1/chat/completions"],
    ["openrouter.ai", "/api/v1/chat/completions"],
    ["https://openrouter.ai/v1", "/api/v1/chat/completions"],
    ["generativelanguage.googleapis.com", "/v1beta/openai/chat/completions"],
  ])("%s is asked at %s", async (baseUrl, expectedPath) => {
    getServer().validate = ({ path }) => path !== expectedPath && { status: 404 };
    getServer().reply("Done.");
    expect(await complete(createRemoteEndpoint({ baseUrl }))).toMatchObject(DONE);
  });

  describe("Ollama", () => {
    const createOllamaEndpoint = (options = {}) => createEndpoint({ kind: "ollama", ...options });
    const hasLoadingPhase = ({ progress }) => progress.some(({ phase }) => phase === "loading");

    test("a malformed line fails the reply", async () => {
      const formatLine = (content, end = {}) => JSON.stringify({ message: { content }, ...end });
      const body = [
        formatLine("Do "),
        '{"message":{"content":"not ',
        formatLine("ship.", { done: true, done_reason: "stop" }),
        "",
      ];
      getServer().reply({ body: body.join("\n") });
      expect(await complete(createOllamaEndpoint())).toMatchObject({ status: "failed", code: "malformed-reply" });
    });

    test("cached tokens are reported", async () => {
      getServer().reply({ text: "Done.", usage: { input: 12, output: 2, cached: 10 } });
      expect((await complete(createOllamaEndpoint())).usage.cached).toBe(10);
    });

    test.each([
      [["low", "high"], false, "low"],
      [["high", "max"], true, "high"],
      [[false, "low", "medium"], false, false],
      [[false, "low", "medium"], true, "medium"],
    ])("a model that accepts %j gets, for thinking: %s, %s", async (values, thinking, expected) => {
      getServer().routes["/api/show"] = { body: { capabilities: ["completion"], thinking: { values } } };
      getServer().reply("Done.");
      await complete(createOllamaEndpoint({ thinking }));
      expect(getBodies()[0].think).toBe(expected);
    });

    test.each([
      [{ format: "safetensors" }, [false, false]],
      [{}, [true, false]],
    ])(
      "an engine that keeps its first context size is not reported as loading (details: %j)",
      async (details, expected) => {
        getServer().routes["/api/ps"] = { body: { models: [{ name: "scripted", context_length: 4096, details }] } };
        getServer().reply("Done.", "Done.");
        const request = { ...REQUEST, system: "word ".repeat(4000) };
        const replies = [
          await complete(createOllamaEndpoint(), [], request),
          await complete(createOllamaEndpoint(), [], request),
        ];
        expect(replies.map(hasLoadingPhase)).toEqual(expected);
      },
    );
  });

  if (transport === "http") {
    test.each([
      ["Messages", () => createEndpoint({ kind: "anthropic", timeoutSeconds: 5 })],
      ["Chat Completions", () => createEndpoint({ timeoutSeconds: 5 })],
      ["Responses", () => createRemoteEndpoint({ timeoutSeconds: 5 })],
    ])("a %s stream that stays open after its last event is finished", async (_, create) => {
      getServer().reply({ text: "Done.", staysOpen: true });
      expect(await complete(create())).toMatchObject(DONE);
    });

    test.each([
      [
        { text: "Half", finish: null },
        { status: "cut-off", code: "unfinished" },
      ],
      [
        { text: "Half", error: "Crashed." },
        { status: "failed", code: "server-error" },
      ],
    ])("a Responses stream with %j is %j", async (script, expected) => {
      getServer().reply(script);
      expect(await complete(createRemoteEndpoint())).toMatchObject(expected);
    });
  }
});
