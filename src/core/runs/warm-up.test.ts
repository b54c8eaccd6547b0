import {
  createTestEndpoint,
  createVendorEndpoint,
  NEVER_SETTLES,
  sendChatRequest,
  useScriptedServer,
} from "../../../tests/support/provider-fixtures.ts";
import { waitUntil } from "../../../tests/support/wait-until.ts";
import { PROVIDER_KINDS } from "../providers/connection.ts";
import { createCacheWarmer } from "./warm-up.ts";

const server = useScriptedServer();
const createOllamaEndpoint = (connection = {}) => createTestEndpoint(server().url, { kind: "ollama", ...connection });
const createSkillRequest = (letter: string, chars = 16_000) => ({
  system: `${letter} `.repeat(chars / 2),
  messages: [{ role: "user" as const, content: "The passage." }],
  expectedTokens: 5,
});
const getSystemPrompts = () => server().warmUps.map(({ body }) => body.messages[0].content);

let warmer;
beforeEach(() => void (warmer = createCacheWarmer(globalThis)));

test("the prompt is sent as growing prefixes, with the real request's settings", async () => {
  const request = createSkillRequest("a");
  await warmer.warmUp(createOllamaEndpoint(), request);
  server().reply("Done.");
  await sendChatRequest(createOllamaEndpoint(), request);
  const real = server().requests[0].body;
  expect(getSystemPrompts()[0].length).toBeLessThan(1000);
  expect(getSystemPrompts().every((system) => request.system.startsWith(system))).toBe(true);
  expect(server().warmUps.at(-1).body).toEqual({ ...real, options: { ...real.options, num_predict: 1 } });
  expect(new Set(server().warmUps.map(({ body }) => body.options.num_ctx))).toEqual(new Set([8192]));
});

test("an engine that does not reload for a new context size is sent the whole prompt", async () => {
  server().routes["/api/ps"] = { body: { models: [{ name: "scripted", context_length: 4096 }] } };
  const request = createSkillRequest("a");
  await warmer.warmUp(createOllamaEndpoint(), request);
  expect(getSystemPrompts().at(-1)).toBe(request.system);
});

test.each(PROVIDER_KINDS)("a local %s server is asked for one token at a time", async (kind) => {
  await warmer.warmUp(createOllamaEndpoint({ kind }), createSkillRequest("a", 100));
  expect([server().warmUps.length, server().requests.length]).toEqual([1, 0]);
});

test("warm-ups are debounced, and a cached prompt is not sent again", async () => {
  await Promise.all([..."abc"].map((letter) => warmer.warmUp(createOllamaEndpoint(), createSkillRequest(letter, 100))));
  await warmer.warmUp(createOllamaEndpoint(), createSkillRequest("c", 100));
  expect(getSystemPrompts()).toEqual([createSkillRequest("c", 100).system]);
});

test("a cloud model, a hosted API and a transport that cannot cancel are never warmed", async () => {
  server().models = [{ id: "scripted" }, { id: "large", cloud: true }];
  const hosted = createVendorEndpoint(server().url, { kind: "anthropic" });
  for (const endpoint of [
    createOllamaEndpoint({ model: "large" }),
    hosted,
    createOllamaEndpoint({ transport: "requestUrl" }),
  ]) {
    await warmer.warmUp(endpoint, createSkillRequest("a"), { isConfirmed: true });
  }
  expect([...server().warmUps, ...server().requests]).toEqual([]);
});

test.each([null, createSkillRequest("b")])(
  "a step that the next request cannot reuse is aborted, and no more follow",
  async (next) => {
    server().warmUpScript = { silentUntil: NEVER_SETTLES };
    const warming = warmer.warmUp(createOllamaEndpoint(), createSkillRequest("a"));
    await waitUntil(() => server().warmUps.length);
    warmer.finishWarmUp(next);
    await warming;
    await waitUntil(() => server().warmUps[0].closed);
    expect(server().warmUps).toHaveLength(1);
  },
);

describe("while a step is in progress", () => {
  let release, warming;
  beforeEach(async () => {
    server().warmUpScript = { text: "The", finish: "length", until: new Promise((resolve) => (release = resolve)) };
    warming = warmer.warmUp(createOllamaEndpoint(), createSkillRequest("a"));
    await waitUntil(() => server().warmUps.length);
  });

  test("the real request for the same skill lets it finish, and no more follow", async () => {
    warmer.finishWarmUp(createSkillRequest("a"));
    release();
    await warming;
    expect(server().warmUps).toMatchObject([{ closed: false }]);
  });

  test("the warm-up of another skill starts after it", async () => {
    const next = warmer.warmUp(createOllamaEndpoint(), createSkillRequest("b", 100), { isConfirmed: true });
    // An independent warmer that starts later shows when "b" would have arrived without the queue.
    const control = createCacheWarmer(globalThis).warmUp(createOllamaEndpoint(), createSkillRequest("c", 100));
    const getSkillLetters = () => getSystemPrompts().map((system) => system[0]);
    await waitUntil(() => getSkillLetters().includes("c"));
    expect(getSkillLetters()).toEqual(["a", "c"]);
    release();
    await Promise.all([next, control]);
    expect(getSkillLetters()).toEqual(["a", "c", "b"]);
  });
});

describe("after a real request with a long skill", () => {
  beforeEach(async () => {
    warmer.finishWarmUp(createSkillRequest("a"), createOllamaEndpoint());
    server().reply("Done.");
    await sendChatRequest(createOllamaEndpoint(), createSkillRequest("a"));
  });

  test("a model that must load again starts from a small step", async () => {
    await warmer.warmUp(createOllamaEndpoint(), {
      ...createSkillRequest("a"),
      messages: [{ role: "user", content: "word ".repeat(4000) }],
    });
    expect(getSystemPrompts()[0].length).toBeLessThan(1000);
    expect(server().warmUps.at(-1).body.messages[1].content).toHaveLength(20_000);
  });

  test("warming it again never truncates the server's cache", async () => {
    await warmer.warmUp(createOllamaEndpoint(), {
      ...createSkillRequest("a"),
      messages: [{ role: "user", content: "Another passage." }],
    });
    expect(getSystemPrompts()).toEqual([createSkillRequest("a").system]);
  });

  test("only a confirmed warm-up of another skill evicts it", async () => {
    await warmer.warmUp(createOllamaEndpoint(), createSkillRequest("b", 100));
    expect(getSystemPrompts()).toEqual([]);
    await warmer.warmUp(createOllamaEndpoint(), createSkillRequest("b", 100), { isConfirmed: true });
    expect(getSystemPrompts()).toHaveLength(1);
  });
});

test("a failure ends the warm-up, with no retry", async () => {
  server().warmUpScript = { status: 429 };
  await warmer.warmUp(createOllamaEndpoint(), createSkillRequest("a"));
  expect(server().warmUps).toHaveLength(1);
});
