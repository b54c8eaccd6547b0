import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { createNoteArbitrary } from "../../../../tests/support/markdown-arbitraries.ts";
import { createMemoryDeviceStore } from "../../../../tests/support/memory-device-store.ts";
import { correctTypos, echoCorrections, getSentPassage } from "../../../../tests/support/servers/echo.ts";
import { startScriptedServer } from "../../../../tests/support/servers/scripted.ts";
import { createSessionFixture } from "../../../../tests/support/session-fixture.ts";
import { waitUntil } from "../../../../tests/support/wait-until.ts";
import { createNodeEndpoint } from "../../../../scripts/node-endpoint.ts";
import { createMemoryDirectory } from "../../filesystem/sandboxed-directory.ts";
import { createPassedBlocks } from "../../generation/blocks/passed-blocks.ts";
import { selectPassage } from "../../passage/passage.ts";
import { parseSkill } from "../../skills/skill.ts";
import { createFollowUpOptions, createRetryOptions, getRecoveryAction } from "../attempt-options.ts";
import { DEFAULT_ATTEMPT_OPTIONS, getUsableReview, hasPendingAttempt } from "../state.ts";
import { createPartRetryOptions, createRemainderOptions } from "./part-options.ts";

const SKILL_TEXT = readFileSync(new URL("../../../../skills/proofread/SKILL.md", import.meta.url), "utf8");
const createSkill = (text = SKILL_TEXT) =>
  parseSkill({
    text,
    directory: createMemoryDirectory("s", {}),
    file: "SKILL.md",
    source: "",
    path: "s",
    fallbackName: "s",
  }).skill;

const NAMES = ["Ada", "Ben", "Cleo", "Dan", "Eve", "Finn"];
/** Each is too long to share a group. */
const PARAGRAPHS = NAMES.map((name) =>
  `${name} saw teh harbour. ${`Then ${name} walked along the old wall. `.repeat(28)}`.trim(),
);
const NOTE = PARAGRAPHS.join("\n\n");

let server, store;
beforeEach(async () => {
  server = await startScriptedServer({ models: [{ id: "first" }, { id: "second" }] });
  store = createMemoryDeviceStore();
  echoCorrections(server);
});
afterEach(() => server.close());

function createRun(note = NOTE, { connection = {}, parameters = {}, ...dependencies } = {}) {
  const { session, scheduler } = createSessionFixture(server.url, {
    parameters: {
      skill: createSkill(),
      instruction: "",
      passage: selectPassage(note, 0, note.length).passage,
      ...parameters,
    },
    endpoint: createNodeEndpoint({ kind: "ollama", baseUrl: server.url, ...connection }),
    passedBlocks: createPassedBlocks(store),
    isPrefetchEnabled: () => false,
    ...dependencies,
  });
  const getReview = () => getUsableReview(session.getState());
  const generate = async (options = DEFAULT_ATTEMPT_OPTIONS) => (await session.startAttempt(options)).generation;
  const rejectChange = (index) => session.dispatch({ type: "choose", changes: [index], accept: false });
  return { session, scheduler, getReview, generate, rejectChange };
}

/** The first word of each passage that was sent since the last call. */
const takeSentNames = () => server.requests.splice(0).map((request) => /\w+/.exec(getSentPassage(request))[0]);
const correctExcept = (...names) =>
  PARAGRAPHS.map((text, index) => (names.includes(NAMES[index]) ? text : correctTypos(text))).join("\n\n");

/** Holds the replies for `names` until the returned function is called. */
function deferReplies(...names) {
  const { promise, resolve } = Promise.withResolvers();
  echoCorrections(server, (passage) => names.some((name) => passage.startsWith(name)) && { until: promise });
  return resolve;
}

describe("what is sent", () => {
  test("a short passage has the request of a skill that does not work block by block", async () => {
    const note = `# Title\n\n${PARAGRAPHS[0]}\n\n\`\`\`\ncode\n\`\`\`\n\n${PARAGRAPHS[1]}`;
    await createRun(note).generate();
    await createRun(note, { worksByBlock: () => false }).generate();
    expect(server.requests.map(({ body }) => body)).toEqual([server.requests[1].body, server.requests[1].body]);
  });

  test("a long passage is one request under a skill that does not declare it", async () => {
    await createRun(NOTE, { parameters: { skill: createSkill("Fix typos.") } }).generate();
    expect(takeSentNames()).toEqual(["Ada"]);
  });

  test.each([
    ["fenced code", "\n\n```js\nteh SECRET\n\nmore\n```\n\n"],
    ["indented code", "\n\n    teh SECRET\n\n"],
    ["code in a list", "\n\n- Run it:\n  ```\n  teh SECRET\n  ```\n- Stop it.\n\n"],
    ["code in a callout", "\n\n> [!tip] Try this\n> ```\n> teh SECRET\n> ```\n> It works.\n\n"],
    ["a maths block", "\n\n$$\nteh SECRET\n$$\n\n"],
    ["maths between the lines of a paragraph", "\n$$\nteh SECRET\n$$\n"],
    ["an embed", "\n\n![[teh SECRET.png]]\n\n"],
    ["an embed between the lines of a paragraph", "\n![[teh SECRET.png]]\n"],
    ["an embed as a list item", "\n\n- ![[teh SECRET]]\n- An item.\n\n"],
    ["an image", "\n\n![teh SECRET](a.png)\n\n"],
    ["a comment", "\n\n%%\nteh SECRET\n\nmore\n%%\n\n"],
    ["an HTML comment", "\n\n<!-- teh SECRET -->\n\n"],
    ["a comment in a heading", "\n\n## Later %%teh SECRET%%\n\n"],
  ])("%s is not sent and does not change, nor is front matter", async (_, block) => {
    const createNote = (paragraphs) =>
      `---\ntitle: teh SECRET\n---\n${paragraphs.slice(0, 3).join("\n\n")}${block}${paragraphs.slice(3).join("\n\n")}\n`;
    const { generate, getReview } = createRun(createNote(PARAGRAPHS));
    expect((await generate()).text).toBe(createNote(PARAGRAPHS.map(correctTypos)));
    expect(JSON.stringify(server.requests.map(({ body }) => body))).not.toContain("SECRET");
    expect(getReview().getFindings()).toEqual([]);
  });

  test("each group has its heading, after the same system prompt", async () => {
    await createRun(`# Port\n\n${NOTE.replace("Dan saw", "## Town\n\nDan saw")}`).generate();
    const prompts = server.requests.map(({ body }) => body.messages);
    const headings = prompts.map(([, user]) => /the section "(.*?)"/.exec(user.content)?.[1] ?? null);
    expect(headings).toEqual([null, "Port", "Port", null, "Town", "Town"]);
    expect(new Set(prompts.map(([system]) => system.content)).size).toBe(1);
  });

  test("note context that the model echoes is not part of the result", async () => {
    echoCorrections(server, (_, { body }) => ({
      text: correctTypos(/<note>[^]*<\/passage>/.exec(body.messages[1].content)[0]),
    }));
    const { text } = await createRun(NOTE, {
      parameters: { noteContext: "# Port\n\n[the passage is here]" },
    }).generate();
    expect(text).toBe(correctExcept());
  });

  test("a heading above the selection is not sent", async () => {
    const note = `# SECRET\n\n${NOTE}`;
    await createRun(note, { parameters: { passage: selectPassage(note, 10, note.length).passage } }).generate();
    expect(JSON.stringify(server.requests.map(({ body }) => body))).not.toContain("SECRET");
  });

  test.each([
    ["lines", PARAGRAPHS.join("\n")],
    ["one line", PARAGRAPHS.join(" ")],
    ["list items", PARAGRAPHS.map((text, index) => `${index + 1}. ${text}`).join("\n")],
    ["a quote", PARAGRAPHS.map((text) => `> ${text}`).join("\n>\n")],
  ])("a note of %s without a blank line is divided too", async (_, note) => {
    expect((await createRun(note).generate()).text).toBe(correctTypos(note));
    expect(server.requests.length).toBeGreaterThan(3);
  });

  test("a group that is too long for the model is divided", async () => {
    server.models = [{ id: "first", contextTokens: 750 }];
    const { generate } = createRun();
    expect(await generate()).toMatchObject({ status: "ready", text: correctTypos(NOTE) });
    expect(server.requests.length).toBeGreaterThan(PARAGRAPHS.length);
  });

  test("sending starts where the writer is looking", async () => {
    await createRun(NOTE, { getFocusOffset: () => NOTE.indexOf("Eve") + 5 }).generate();
    expect(takeSentNames()).toEqual(["Eve", "Finn", "Ada", "Ben", "Cleo", "Dan"]);
  });

  test("a passage without prose sends nothing, and says so", async () => {
    const { warnings } = await createRun(`$$\n${NOTE}\n$$\n\n\`\`\`\n${NOTE}\n\`\`\``).generate();
    expect([takeSentNames(), warnings.map(({ code }) => code)]).toEqual([[], ["no-prose"]]);
  });

  test("any note survives a model that echoes, and a second pass sends nothing", async () => {
    const notes = fc.array(createNoteArbitrary(), { minLength: 4, maxLength: 8 });
    const property = fc.asyncProperty(notes, async (texts) => {
      const note = [...texts, ...PARAGRAPHS.slice(0, 3).map(correctTypos)].join("\n\n");
      expect((await createRun(note).generate()).text).toBe(note);
      takeSentNames();
      await createRun(note).generate();
      expect(server.requests).toEqual([]);
    });
    await fc.assert(property, { seed: 17, numRuns: 25, endOnFailure: true });
  });
});

describe("while groups are pending", () => {
  let run, release, pendingResult;
  beforeEach(async () => {
    release = deferReplies("Cleo");
    run = createRun();
    pendingResult = run.generate();
    await waitUntil(() => server.requests.length === 3);
  });
  afterEach(async () => {
    release();
    await pendingResult;
  });

  test("the finished ones can be reviewed", () => {
    expect(run.getReview().getResult()).toBe(correctExcept("Cleo", "Dan", "Eve", "Finn"));
    expect(hasPendingAttempt(run.session.getState())).toBe(true);
  });

  test("a rejection lasts as the others end", async () => {
    run.rejectChange(1);
    release();
    await pendingResult;
    expect(run.getReview().getResult()).toBe(correctExcept("Ben"));
    expect([...run.getReview().rejectedIndices]).toEqual([1]);
    expect(hasPendingAttempt(run.session.getState())).toBe(false);
  });

  test("Stop keeps the finished ones, and Continue sends only the rest", async () => {
    run.session.stopAttempt();
    expect((await pendingResult).text).toBe(correctExcept("Cleo", "Dan", "Eve", "Finn"));
    release();
    takeSentNames();
    expect((await run.generate(getRecoveryAction(run.session.getState()).options)).text).toBe(correctExcept());
    expect(takeSentNames()).toEqual(["Cleo", "Dan", "Eve", "Finn"]);
  });

  test("after the reviewed text is written, a new run sends only the rest", async () => {
    run.rejectChange(0);
    const [written, options] = [run.getReview().getResult(), createRemainderOptions(run.session.getState())];
    run.session.stopAttempt();
    release();
    takeSentNames();
    expect((await createRun(written).generate(options)).text).toBe(correctExcept("Ada"));
    expect(takeSentNames()).toEqual(["Cleo", "Dan", "Eve", "Finn"]);
  });

  test("a short request of the writer goes first, and the group that it interrupts is sent again", async () => {
    takeSentNames();
    expect((await createRun("Zoe saw teh sea.", { scheduler: run.scheduler }).generate()).text).toBe(
      "Zoe saw the sea.",
    );
    release();
    expect((await pendingResult).text).toBe(correctExcept());
    expect(takeSentNames()).toEqual(["Zoe", "Cleo", "Dan", "Eve", "Finn"]);
  });

  test("a batch waits until they have ended", async () => {
    const batchResult = createRun("Zoe saw teh sea.", { scheduler: run.scheduler.forBatch() }).generate();
    release();
    await batchResult;
    expect(takeSentNames()).toEqual([...NAMES, "Zoe"]);
  });

  test("a switch of the output kind ends the attempt, and switching back finds the finished groups", async () => {
    run.session.setOutputKind("document");
    await pendingResult;
    run.session.setOutputKind("rewrite");
    expect(run.getReview().getResult()).toBe(correctExcept("Cleo", "Dan", "Eve", "Finn"));
    expect(hasPendingAttempt(run.session.getState())).toBe(false);
  });
});

describe("a group that does not finish", () => {
  test.each([
    ["a server error", { status: 500, body: { error: "out of memory" } }],
    ["a cut-off reply", { text: "Ben saw", finish: "length" }],
    ["an empty reply", { text: "" }],
  ])("after %s is named and unchanged, and the others are kept", async (_, response) => {
    echoCorrections(server, (passage) => passage.startsWith("Ben") && response);
    const { status, text, problem } = await createRun().generate();
    expect([status, text]).toEqual(["partial", correctExcept("Ben")]);
    expect(problem.message).toMatch(/^Part 2 of 6 did not finish/);
  });

  test("is stopped early if its reply runs on", async () => {
    const until = new Promise(() => {});
    echoCorrections(server, (passage) => passage.startsWith("Ben") && { text: passage.repeat(4), until });
    const { text, partProblemCode } = await createRun().generate();
    expect([text, partProblemCode]).toEqual([correctExcept("Ben"), "run-on"]);
    await waitUntil(() => server.requests[1].closed);
  });

  test("is not stopped for long reasoning", async () => {
    echoCorrections(server, (passage) => ({ text: `<think>${"Hmm. ".repeat(900)}</think>${correctTypos(passage)}` }));
    expect((await createRun().generate()).text).toBe(correctExcept());
  });

  test("ends the run with the server's error after three in a row", async () => {
    echoCorrections(server, () => ({ status: 500, body: { error: "out of memory" } }));
    const { status, problem } = await createRun().generate();
    expect([status, server.requests.length]).toEqual(["failed", 3]);
    expect(problem.message).toContain("out of memory");
  });
});

test("one group is sent again alone, and the choices in the others last", async () => {
  echoCorrections(server, (passage) => passage.startsWith("Eve") && { status: 500, body: {} });
  const { session, generate, getReview, rejectChange } = createRun();
  await generate();
  rejectChange(0);
  takeSentNames();
  echoCorrections(server, (passage) => ({ text: passage.replace("teh", "a") }));
  await generate(createPartRetryOptions(session.getState(), 2));
  expect(takeSentNames()).toEqual(["Cleo"]);
  expect(getReview().getResult()).toBe(correctExcept("Ada", "Eve").replace("Cleo saw the", "Cleo saw a"));
});

test("a remark after an unchanged heading is shown, and does not make the result uncertain", async () => {
  const remark = "The passage is already correctly formatted and free of errors. No changes are needed.";
  echoCorrections(server, (passage) => passage === "## Setup" && { text: `${passage}\n\n${remark}` });
  const note = `## Setup\n\n\`\`\`\ncode\n\`\`\`\n\n${NOTE}`;
  expect(await createRun(note).generate()).toMatchObject({
    text: correctTypos(note),
    commentary: remark,
    warnings: [],
  });
});

test("a follow-up revises the reviewed text in groups", async () => {
  const { session, generate } = createRun();
  await generate();
  takeSentNames();
  echoCorrections(server, (passage) => ({ text: passage.replace("harbour", "port") }));
  const { text } = await generate(createFollowUpOptions(session.getState(), "Say port"));
  expect([text, takeSentNames()]).toEqual([correctExcept().replaceAll("harbour", "port"), NAMES]);
});

describe("side by side", () => {
  test("as many groups are in flight as the connection allows, and their results keep their order", async () => {
    const release = deferReplies("Ada", "Ben", "Cleo", "Dan");
    const { generate, getReview } = createRun(NOTE, { connection: { concurrency: 3 } });
    const pendingResult = generate();
    await waitUntil(() => server.requests.length === 3);
    expect([getReview(), server.requests.length]).toEqual([null, 3]);
    release();
    expect((await pendingResult).text).toBe(correctExcept());
  });

  test("after a 429, no group starts until its delay has passed", async () => {
    const pendingDelays = [];
    const timers = {
      setTimeout: (callback, ms) => (ms === 7000 ? pendingDelays.push(callback) && null : setTimeout(callback, ms)),
      clearTimeout,
    };
    const { promise: until, resolve: release } = Promise.withResolvers();
    const rateLimit = { status: 429, body: {}, headers: { "retry-after": "7" } };
    echoCorrections(server, (passage) => (passage.startsWith("Ada") && !pendingDelays.length ? rateLimit : { until }));
    const endpoint = { ...createNodeEndpoint({ kind: "ollama", baseUrl: server.url, concurrency: 2 }), timers };
    const { generate, getReview } = createRun(NOTE, { endpoint });
    const pendingResult = generate();
    await waitUntil(() => pendingDelays.length === 1);
    release();
    await waitUntil(() => getReview() !== null);
    // A whole round trip, in which a further group would have arrived.
    await createRun("Zoe saw teh sea.").generate();
    expect(takeSentNames().sort()).toEqual(["Ada", "Ben", "Zoe"]);
    pendingDelays[0]();
    expect((await pendingResult).text).toBe(correctExcept());
  });
});

describe("a second pass", () => {
  beforeEach(async () => {
    await createRun().generate();
    takeSentNames();
  });

  test("sends only the blocks that were edited or rejected, and counts the others", async () => {
    const note = correctExcept("Eve").replace("Ben saw", "Ben saw, in teh rain,");
    const { text, warnings } = await createRun(note).generate();
    expect([text, takeSentNames()]).toEqual([correctTypos(note), ["Ben", "Eve"]]);
    expect(warnings.map(({ message }) => message)).toEqual(["Skipped 4 blocks that this skill has already passed."]);
  });

  test("skips blocks that have moved", async () => {
    const { status } = await createRun(PARAGRAPHS.map(correctTypos).reverse().join("\n\n")).generate();
    expect([status, takeSentNames()]).toEqual(["ready", []]);
  });

  test.each([
    ["instruction", { parameters: { instruction: "British spelling" } }],
    ["skill text", { parameters: { skill: createSkill(`${SKILL_TEXT}\nBe strict.`) } }],
    ["model", { connection: { model: "second" } }],
  ])("with another %s sends every block", async (_, options) => {
    await createRun(correctExcept(), options).generate();
    expect(takeSentNames()).toEqual(NAMES);
  });

  test("sends every block on a re-run, and forgets a block that the model now changes", async () => {
    const { session, generate } = createRun(correctExcept());
    await generate();
    echoCorrections(server, (passage) => ({ text: passage.replace("Dan saw", "Dan sees") }));
    await generate(createRetryOptions(session.getState().attempts[0]));
    expect(takeSentNames()).toEqual(NAMES);
    await createRun(correctExcept()).generate();
    expect(takeSentNames()).toEqual(["Dan"]);
  });

  test("finds only hashes in the store", () => {
    const buckets = [...store.values.values()].map((text) => JSON.parse(text));
    expect(buckets.flatMap(({ hashes }) => hashes)).toEqual(NAMES.map(() => expect.stringMatching(/^[\da-f]{20}$/)));
    expect(new Set(buckets.flatMap(Object.keys))).toEqual(new Set(["version", "hashes"]));
  });

  test("sends every block if the store is corrupt", async () => {
    for (const key of store.values.keys()) store.values.set(key, "{");
    await createRun(correctExcept()).generate();
    expect(takeSentNames()).toEqual(NAMES);
  });
});

test("a full store costs a warning, and not the result", async () => {
  store.limits.maxChars = 0;
  const { text, warnings } = await createRun().generate();
  expect([text, warnings.map(({ code }) => code)]).toEqual([correctExcept(), ["store-full"]]);
});
