import { jest } from "@jest/globals";
import * as z from "zod/mini";
import { createFailure, createSuccess } from "../../src/core/base/problem.ts";
import {
  completeWithTools,
  MAX_TOOL_CALLS,
  MAX_TOOL_CHARS,
  MAX_TOOL_ROUNDS,
} from "../../src/core/providers/tool-loop.ts";
import {
  createTestEndpoint,
  KIND_TRANSPORT_PAIRS,
  NEVER_SETTLES,
  REQUEST,
  useScriptedServer,
} from "../support/provider-fixtures.ts";
import { waitUntil } from "../support/wait-until.ts";

const getServer = useScriptedServer();
const input = z.object({ word: z.string() });
const parameters = { type: "object", properties: { word: { type: "string" } }, required: ["word"] };
const spec = { name: "look_up", description: "Looks up a word.", parameters };
const createLookUpCall = (word) => ({ name: "look_up", args: { word } });

const EXPECTED_BODIES = {
  ollama: {
    tools: [{ type: "function", function: spec }],
    turns: [
      {
        role: "assistant",
        content: "Looking.",
        tool_calls: ["chat", 'a "b"'].map((word) => ({ function: { name: "look_up", arguments: { word } } })),
      },
      { role: "tool", tool_name: "look_up", content: "About chat" },
      { role: "tool", tool_name: "look_up", content: 'About a "b"' },
    ],
  },
  openai: {
    tools: [{ type: "function", function: spec }],
    turns: [
      {
        role: "assistant",
        reasoning: "Hm.",
        content: "Looking.",
        tool_calls: [
          { id: "id_0", type: "function", function: { name: "look_up", arguments: '{"word":"chat"}' } },
          { id: "id_1", type: "function", function: { name: "look_up", arguments: '{"word":"a \\"b\\""}' } },
        ],
      },
      { role: "tool", tool_call_id: "id_0", content: "About chat" },
      { role: "tool", tool_call_id: "id_1", content: 'About a "b"' },
    ],
  },
  anthropic: {
    tools: [{ name: spec.name, description: spec.description, input_schema: parameters }],
    turns: [
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "Hm.", signature: "signed" },
          { type: "text", text: "Looking." },
          { type: "tool_use", id: "id_0", name: "look_up", input: { word: "chat" } },
          { type: "tool_use", id: "id_1", name: "look_up", input: { word: 'a "b"' } },
        ],
      },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "id_0", content: "About chat", is_error: false },
          { type: "tool_result", tool_use_id: "id_1", content: 'About a "b"', is_error: false },
        ],
      },
    ],
  },
};

describe.each(KIND_TRANSPORT_PAIRS)("$kind over $transport", (pair) => {
  let run, reportedCalls, controller;
  beforeEach(() => {
    run = jest.fn(async ({ word }) => createSuccess(`About ${word}`));
    reportedCalls = [];
    controller = new AbortController();
  });
  const runToolLoop = (scripts, tools = [{ name: spec.name, description: spec.description, input, run }]) => {
    getServer().reply(...scripts);
    const onProgress = (event) => event.type === "tool" && reportedCalls.push(event.call);
    return completeWithTools(createTestEndpoint(getServer().url, pair), REQUEST, tools, {
      signal: controller.signal,
      onProgress,
    });
  };
  const getProblemCodes = (reply) => reply.calls.map(({ outcome }) => outcome.problem?.code);

  test.each([{ whole: true }, {}, { splitCalls: true }, { splitCalls: true, bytesPerWrite: 7 }])(
    "two calls sent as %j are run, reported and answered in the API's own format",
    async (delivery) => {
      const toolCallScript = {
        text: "Looking.",
        reasoning: "Hm.",
        toolCalls: [createLookUpCall("chat"), createLookUpCall('a "b"')],
        ...delivery,
      };
      const reply = await runToolLoop([toolCallScript, "Done."]);
      expect(reply).toMatchObject({ status: "finished", text: "Done.", usage: { input: 24, output: 10 } });
      expect(reportedCalls).toEqual(reply.calls);
      expect(reportedCalls.map(({ outcome }) => outcome.value)).toEqual(["About chat", 'About a "b"']);
      const { tools, messages } = getServer().requests[1].body;
      const { turns } = EXPECTED_BODIES[pair.kind];
      expect({ tools, turns: messages.slice(-turns.length) }).toEqual(EXPECTED_BODIES[pair.kind]);
    },
  );

  test("with no tools there is one plain request", async () => {
    expect(await runToolLoop(["Done."], [])).toMatchObject({ status: "finished", calls: [] });
    expect(getServer().requests.map(({ body }) => "tools" in body)).toEqual([false]);
  });

  test("an unknown tool and bad arguments are reported to the model, and nothing runs", async () => {
    const bad = ['{"word": ', "[]", {}, { word: 7 }, { word: null }].map((args) => ({ name: "look_up", args }));
    const reply = await runToolLoop([{ toolCalls: [{ name: "constructor", args: {} }, ...bad] }, "Done."]);
    expect(reply.status).toBe("finished");
    expect(getProblemCodes(reply)).toEqual(["unknown-tool", ...bad.map(() => "bad-arguments")]);
    expect(run).not.toHaveBeenCalled();
    expect(JSON.stringify(getServer().requests[1].body.messages)).toContain("There is no such tool.");
  });

  test("a null argument counts as omitted, and an undeclared one does not reach the tool", async () => {
    const tool = { ...spec, input: z.extend(input, { language: z.optional(z.string()) }), run };
    await runToolLoop(
      [{ toolCalls: [{ name: "look_up", args: { word: "a", language: null, page: 2 } }] }, "Done."],
      [tool],
    );
    expect(run.mock.calls).toEqual([[{ word: "a" }]]);
  });

  test("a tool that fails, throws or returns too much does not end the run", async () => {
    run.mockResolvedValueOnce(createFailure("outside", "That is outside.")).mockRejectedValueOnce(new Error("Broken."));
    run.mockResolvedValue(createSuccess("x".repeat(MAX_TOOL_CHARS * 0.6)));
    const reply = await runToolLoop([{ toolCalls: [..."abcd"].map(createLookUpCall) }, "Done."]);
    expect([reply.status, ...getProblemCodes(reply)]).toEqual([
      "finished",
      "outside",
      "tool-failed",
      undefined,
      "tool-limit",
    ]);
  });

  test("a call that was cut off is not run", async () => {
    expect(await runToolLoop([{ toolCalls: [createLookUpCall("a")], finish: "length" }])).toMatchObject({
      status: "cut-off",
    });
    expect(run).not.toHaveBeenCalled();
  });

  test("endless calls end, after one final turn", async () => {
    const reply = await runToolLoop(Array(50).fill({ text: "Looking.", toolCalls: [createLookUpCall("a")] }));
    expect(reply).toMatchObject({ status: "failed", text: "", problem: { code: "tool-limit" } });
    expect(run).toHaveBeenCalledTimes(MAX_TOOL_ROUNDS);
    expect(getServer().requests).toHaveLength(MAX_TOOL_ROUNDS + 2);
  });

  test("calls past MAX_TOOL_CALLS are not run, and the answer after them counts", async () => {
    const many = { toolCalls: Array(MAX_TOOL_CALLS - 1).fill(createLookUpCall("a")) };
    expect(await runToolLoop([many, many, "Done."])).toMatchObject({ status: "finished" });
    expect(run).toHaveBeenCalledTimes(MAX_TOOL_CALLS);
  });

  test("a model without tools is a clear failure", async () => {
    const reply = await runToolLoop([{ status: 400, body: { error: { message: "scripted does not support tools" } } }]);
    expect(reply).toMatchObject({ status: "failed", problem: { code: "no-tools" } });
  });

  test("an abort ends a tool that hangs, and the calls after it never run", async () => {
    run.mockReturnValue(NEVER_SETTLES);
    const reply = runToolLoop([{ toolCalls: [createLookUpCall("a"), createLookUpCall("b")] }]);
    await waitUntil(() => run.mock.calls.length);
    controller.abort();
    expect(await reply).toMatchObject({ status: "stopped", text: "", problem: null });
    expect([run.mock.calls.length, getServer().requests.length]).toEqual([1, 1]);
  });
});
