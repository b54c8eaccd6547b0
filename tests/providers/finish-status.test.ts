import {
  createTestEndpoint,
  KIND_TRANSPORT_PAIRS,
  REQUEST,
  sendChatRequest,
  useScriptedServer,
} from "../support/provider-fixtures.ts";

const getServer = useScriptedServer();

const FINISH_REASONS = {
  ollama: [
    ["stop", "finished", undefined],
    ["length", "cut-off", "cut-off"],
    ["load", "failed", "unexpected-ending"],
    ["unload", "failed", "unexpected-ending"],
  ],
  openai: [
    ["stop", "finished", undefined],
    ["length", "cut-off", "cut-off"],
    ["content_filter", "refused", "refused"],
    ["tool_calls", "failed", "unexpected-ending"],
    ["function_call", "failed", "unexpected-ending"],
  ],
  anthropic: [
    ["end_turn", "finished", undefined],
    ["stop_sequence", "failed", "unexpected-ending"],
    ["max_tokens", "cut-off", "cut-off"],
    ["model_context_window_exceeded", "cut-off", "context-full"],
    ["refusal", "refused", "refused"],
    ["schema_enforcement_failed", "failed", "unexpected-ending"],
    ["tool_use", "failed", "unexpected-ending"],
    ["pause_turn", "failed", "unexpected-ending"],
  ],
};

describe.each(KIND_TRANSPORT_PAIRS)("$kind over $transport", (pair) => {
  const receiveReply = (script, connection = {}) => {
    getServer().reply(script);
    return sendChatRequest(createTestEndpoint(getServer().url, { ...pair, ...connection }));
  };

  test.each([
    ...FINISH_REASONS[pair.kind],
    [null, "cut-off", "unfinished"],
    ["not_invented_yet", "failed", "unexpected-ending"],
  ])("the finish reason %s is %s", async (finish, status, code) => {
    for (const whole of [false, true]) {
      const text = status === "refused" ? "" : "It is wordy.";
      expect(await receiveReply({ text: "It is wordy.", finish, whole })).toMatchObject({ status, code, text });
    }
  });

  test("reasoning is separate from the text, and usage is counted", async () => {
    const reply = await receiveReply({ text: "Wordy.", reasoning: "Hm.", usage: { input: 90, output: 7, cached: 60 } });
    expect(reply).toMatchObject({ status: "finished", text: "Wordy.", reasoning: "Hm.", model: "scripted" });
    expect(reply.usage).toEqual({ input: 90, output: 7, cached: 60 });
    const phases = reply.progress.filter(({ type }) => type === "phase").map(({ phase }) => phase);
    expect(phases).toEqual([pair.kind === "ollama" ? "loading" : "reading", "thinking", "writing"]);
  });

  test("characters split between packets arrive intact, and the deltas add up to the text", async () => {
    const text = "  Ça va 你好 👨‍👩‍👧\r\n\ndata: [DONE]\u2028 ";
    const reply = await receiveReply({ text, bytesPerWrite: 5 });
    expect(reply).toMatchObject({ status: "finished", text });
    expect(reply.progress.flatMap(({ delta }) => delta ?? []).join("")).toBe(text);
  });

  test.each([{ reasoning: "Hm, hm," }, { text: "<think>Hm, hm," }])(
    "an output limit used up by %j is reported as reasoning-used-limit",
    async (script) => {
      const reply = await receiveReply({ ...script, finish: "length" }, { outputLimit: 50 });
      expect(reply).toMatchObject({ status: "cut-off", code: "reasoning-used-limit", outputLimit: 50 });
    },
  );

  test("an empty reply is a failure", async () => {
    expect(await receiveReply({ text: " \n" })).toMatchObject({ status: "failed", code: "empty" });
  });

  test("a call of a tool that was not offered is a failure", async () => {
    const reply = await receiveReply({ text: "Looking.", toolCalls: [{ name: "search", args: {} }] });
    expect(reply).toMatchObject({ status: "failed", code: "unexpected-ending" });
  });

  test("a reply far past the output limit is cut off by the client", async () => {
    const reply = await receiveReply({ chunks: Array(20).fill("la ".repeat(1000)) }, { outputLimit: 100 });
    expect(reply).toMatchObject({ status: "cut-off", code: "cut-off" });
  });

  if (pair.kind !== "ollama") {
    test("a refusal is explained, and its text discarded", async () => {
      const finish = pair.kind === "openai" ? "stop" : "refusal";
      const reply = await receiveReply({ text: "Half a", refusal: "I cannot help with that.", finish });
      expect(reply).toMatchObject({ status: "refused", text: "" });
      expect(reply.problem.message).toContain("I cannot help with that.");
    });

    test("a token count that indicates a truncated prompt is a failure, and a full count is not", async () => {
      const long = { ...REQUEST, system: "word ".repeat(8000) };
      getServer().reply(
        { text: "Done.", usage: { input: 4096, output: 2 } },
        { text: "Done.", usage: { input: 8020, output: 2 } },
      );
      expect(await sendChatRequest(createTestEndpoint(getServer().url, pair), long)).toMatchObject({
        status: "failed",
        code: "truncated",
      });
      expect(await sendChatRequest(createTestEndpoint(getServer().url, pair), long)).toMatchObject({
        status: "finished",
      });
    });
  }

  if (pair.transport === "http") {
    test("an error in the middle of a stream is a failure that names it", async () => {
      const reply = await receiveReply({ text: "Half a", error: "The runner crashed." });
      expect(reply).toMatchObject({ status: "failed", code: "server-error" });
      expect(reply.problem.message).toMatch(/It said: The runner crashed\.$/);
    });

    test("a dropped connection gives a cut-off reply, and nothing is sent again", async () => {
      expect(await receiveReply({ text: "Half a", drop: true })).toMatchObject({ status: "cut-off", text: "Half a" });
      expect(getServer().requests).toHaveLength(1);
    });
  }
});
