import { mkdtempDisposable, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createNodeHost } from "../../../scripts/node-host.ts";
import { createDeferredReply } from "../../../tests/support/servers/deferred-reply.ts";
import { startScriptedServer } from "../../../tests/support/servers/scripted.ts";
import { createSessionFixture } from "../../../tests/support/session-fixture.ts";
import { waitUntil } from "../../../tests/support/wait-until.ts";
import { createMemoryDeviceStore } from "../../../tests/support/memory-device-store.ts";
import { createDiskNoteStore } from "../../hosts/node/disk-note-store.ts";
import { createMemoryDirectory } from "../filesystem/sandboxed-directory.ts";
import { REPLACE_ACTION } from "../generation/outputs/rewrite.ts";
import { createEmptyResult } from "../generation/result.ts";
import { resolveReferences } from "../skills/references/resolver.ts";
import { parseSkill } from "../skills/skill.ts";
import { createFollowUpOptions } from "./attempt-options.ts";
import { createJournalWriter } from "./batch/journal-writer.ts";
import { openUndoJournal } from "./batch/undo-journal.ts";
import { parseNoteFile } from "./note-file.ts";
import { reduceRun } from "./reducer.ts";
import { getReview, getSelectedAttempt, getUsableReview } from "./state.ts";

const CLEAN = "See [[Plan]], it is good.";

let server;
beforeEach(async () => {
  server = await startScriptedServer();
});
afterEach(() => server.close());

const createFixture = (options = {}) =>
  createSessionFixture(server.url, { isPrefetchEnabled: () => false, ...options });

test("starting an attempt stops the pending one, and both are kept", async () => {
  server.reply(createDeferredReply("See").script, CLEAN);
  const { session, runAttempt } = createFixture();
  const firstResult = runAttempt();
  await waitUntil(() => session.getState().attempts[0].streaming.text);
  await Promise.all([firstResult, runAttempt()]);
  expect(session.getState().attempts.map(({ result }) => result.generation.status)).toEqual(["stopped", "ready"]);
});

test("a progress or finish event for a finished attempt changes nothing", async () => {
  server.reply(CLEAN);
  const { session, runAttempt } = createFixture();
  const result = { ...(await runAttempt()), generation: createEmptyResult(null) };
  const state = session.getState();
  expect(reduceRun(state, { type: "finish", attempt: 0, result })).toBe(state);
  expect(reduceRun(state, { type: "progress", attempt: 0, progress: { type: "text", delta: "late" } })).toBe(state);
});

test("an edit of the whole result keeps the passage's outer whitespace", async () => {
  server.reply(CLEAN);
  const { session, runAttempt } = createFixture();
  await runAttempt();
  session.dispatch({ type: "edit", text: "Mine.\n" });
  expect(getUsableReview(session.getState()).getResult()).toBe(" Mine. ");
});

test("an exception ends the attempt with an internal problem", async () => {
  const { runAttempt } = createFixture({ resolveTarget: () => Promise.reject(new Error("boom")) });
  expect((await runAttempt()).generation.problem).toMatchObject({
    code: "internal",
    message: expect.stringContaining("boom"),
  });
});

test("every subscriber sees an event that one of them dispatches", async () => {
  server.reply(CLEAN);
  const { session, runAttempt } = createFixture();
  await runAttempt();
  const drafts = [];
  for (const name of ["first", "second"]) {
    session.subscribe(() => drafts.push(`${name}: ${session.getState().followUpDraft}`));
  }
  session.dispatch({ type: "draft", text: "plainer" });
  expect(drafts).toEqual(["first: plainer", "second: plainer"]);
});

describe("a state with a skill, a tool call, rejected changes, discarded edits and a pending attempt", () => {
  let session, state, restoredState;
  beforeEach(async () => {
    const directory = createMemoryDirectory("s", { "a.md": "Rule A.", "b.md": "Rule B. ".repeat(200) });
    const text = "---\nname: s\ndescription: Cut.\n---\nRead [a](a.md) and [b](b.md).";
    const { skill } = parseSkill({ text, directory, file: "SKILL.md", source: "test", path: "s", fallbackName: "s" });
    const fixture = createFixture({
      parameters: { skill },
      resolveReferences: () => resolveReferences(skill, { budget: 1000 }),
    });
    session = fixture.session;
    const toolCall = { toolCalls: [{ name: "read_skill_file", args: { path: "b.md" } }] };
    server.reply(toolCall, "Read Plan, it is really fine.", createDeferredReply("Read").script);
    const { generation } = await fixture.runAttempt();
    expect(generation.calls).toMatchObject([{ outcome: { ok: true } }]);
    session.dispatch({ type: "edit", text: "Mine." });
    session.dispatch({ type: "revert" });
    session.dispatch({ type: "choose", changes: [1], accept: false });
    void fixture.runAttempt(createFollowUpOptions(session.getState(), "plainer"));
    await waitUntil(() => fixture.getAttempt().streaming.text);
    session.dispatch({ type: "show", attempt: 0 });
    state = session.getState();
    restoredState = JSON.parse(JSON.stringify(state));
  });
  afterEach(() => session.dispose());

  const getSelectedReview = (runState) => getReview(runState, getSelectedAttempt(runState));

  test("survives a JSON round trip", () => {
    expect(restoredState).toEqual(state);
  });

  test("stores the passage once", () => {
    expect(JSON.stringify(state).match(/"blockContext"/g)).toHaveLength(1);
  });

  test("derives the same result and findings after a round trip", () => {
    const review = getSelectedReview(restoredState);
    expect(review.getResult()).toBe(" Read Plan, it is really good. ");
    expect(review.getFindings()).toEqual(getSelectedReview(state).getFindings());
    expect(review.getFindings()).toHaveLength(1);
  });

  test("can be reduced further after a round trip", () => {
    const findings = getSelectedReview(restoredState).getFindings();
    expect(getSelectedReview(reduceRun(restoredState, { type: "undo", findings })).getResult()).toContain("[[Plan]]");
    expect(getSelectedReview(reduceRun(restoredState, { type: "revert" })).getResult()).toBe(" Mine. ");
  });
});

describe("writeResult with the disk writer", () => {
  const SOURCE = "---\r\ntags: a\r\n---\r\nOne is big.\r\nTwo stays.\nThree is small.\r\n";
  const REPLY = "One is large.\nTwo stays.\nThree is tiny.";
  let directory, filePath, fixture;
  beforeEach(async () => {
    directory = await mkdtempDisposable(join(tmpdir(), "skill-runner-"));
    filePath = join(directory.path, "Note.md");
    await writeFile(filePath, SOURCE);
    const noteFile = parseNoteFile(SOURCE);
    const notes = createDiskNoteStore(createNodeHost(directory.path));
    const writer = createJournalWriter(openUndoJournal(createMemoryDeviceStore(), notes, "undo"), filePath, noteFile);
    fixture = createFixture({ parameters: { passage: noteFile.passage }, writer });
  });
  afterEach(() => directory.remove());

  test("writes only the accepted changes, and keeps the front matter and mixed line ends", async () => {
    server.reply(REPLY);
    await fixture.runAttempt();
    fixture.session.dispatch({ type: "choose", changes: [0], accept: false });
    expect((await fixture.session.writeResult(REPLACE_ACTION)).ok).toBe(true);
    expect(await readFile(filePath, "utf8")).toBe(SOURCE.replace("small", "tiny"));
  });

  test("leaves a file that changed during the run", async () => {
    server.reply(REPLY);
    await fixture.runAttempt();
    await writeFile(filePath, `${SOURCE}Four.`);
    expect((await fixture.session.writeResult(REPLACE_ACTION)).problem.code).toBe("changed");
    expect(await readFile(filePath, "utf8")).toBe(`${SOURCE}Four.`);
  });

  test("never writes a reply that was cut off", async () => {
    server.reply({ text: "One is", finish: "length" });
    expect((await fixture.runAttempt()).generation.status).toBe("cut-off");
    expect((await fixture.session.writeResult(REPLACE_ACTION)).problem.code).toBe("not-written");
    expect(await readFile(filePath, "utf8")).toBe(SOURCE);
  });
});
