import { readFile } from "node:fs/promises";
import { loadStoredBatch, saveNewBatch } from "../../src/core/runs/batch/stored-batch.ts";
import { createBatchDefinition, createBatchDependencies, createMemoryNoteStore } from "../support/batch-fixture.ts";
import { createMemoryDeviceStore } from "../support/memory-device-store.ts";
import { createWordyNote, removeFiller, replyToEachNote } from "../support/servers/edit-replies.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";
import { waitUntil } from "../support/wait-until.ts";

const createTexts = (count) =>
  new Map(Array.from({ length: count }, (_, index) => [`${index}.md`, createWordyNote(index)]));
const listOldTexts = (count) => [...createTexts(count).values()];

let model;
beforeEach(async () => {
  model = await startScriptedServer();
  replyToEachNote(model, removeFiller);
});
afterEach(() => model.close());

async function runToEnd(batch) {
  await batch.resume();
  await batch.waitUntilIdle();
}

async function createFixture(noteCount) {
  const [texts, store] = [createTexts(noteCount), createMemoryDeviceStore()];
  const dependencies = createBatchDependencies(model.url, store, createMemoryNoteStore(texts));
  const batch = (await saveNewBatch(createBatchDefinition(texts), dependencies)).value;
  const listStatuses = () => [...texts.keys()].map((_, index) => batch.getSummary(index)?.status);
  return { texts, store, batch, listStatuses, reload: async () => (await loadStoredBatch(dependencies)).value };
}

/** Runs, applies and undoes a batch in a process that dies in place of its mutation number `killIndex`. */
async function runUntilKilled(texts, values, killIndex) {
  const killed = Promise.withResolvers();
  let mutationCount = 0;
  const guard =
    (mutate) =>
    (...args) => {
      if (mutationCount++ < killIndex) return mutate(...args);
      killed.resolve(true);
      return new Promise(() => {});
    };
  const [store, notes] = [createMemoryDeviceStore(values), createMemoryNoteStore(texts)];
  const dependencies = createBatchDependencies(
    model.url,
    { ...store, write: guard(store.write), delete: guard(store.delete) },
    { ...notes, replace: guard(notes.replace) },
  );
  async function runSteps() {
    const batch = (await saveNewBatch(createBatchDefinition(texts), dependencies)).value;
    await runToEnd(batch);
    await batch.results.applyAllClean();
    await batch.results.undo();
    return false;
  }
  return Promise.race([killed.promise, runSteps()]);
}

test("a batch that is killed before any one of its mutations can be undone, and then completed", async () => {
  const oldTexts = listOldTexts(2);
  let killIndex = 3;
  for (; ; killIndex++) {
    const [texts, values] = [createTexts(2), new Map()];
    if (!(await runUntilKilled(texts, values, killIndex))) break;
    const restart = async (notes) =>
      (
        await loadStoredBatch(
          createBatchDependencies(model.url, createMemoryDeviceStore(new Map(values)), createMemoryNoteStore(notes)),
        )
      ).value;

    const undoneTexts = new Map(texts);
    const undone = await restart(undoneTexts);
    expect((await undone.results.undo()).problems).toEqual([]);
    expect([...undoneTexts.values()]).toEqual(oldTexts);
    await runToEnd(undone);
    await undone.results.applyAllClean();
    expect([...undoneTexts.values()]).toEqual(oldTexts.map(removeFiller));

    const resumed = await restart(texts);
    await runToEnd(resumed);
    expect((await resumed.results.applyAllClean()).conflictCount).toBe(0);
    await resumed.results.undo();
    expect([...texts.values()]).toEqual(oldTexts);
  }
  // Three mutations create the batch. Each note has two for its result, three to apply it and three to undo it.
  expect(killIndex).toBe(3 + 2 * 8);
});

test("pausing lets the running note finish, and a restart sends only the rest", async () => {
  const { batch, listStatuses, reload } = await createFixture(3);
  await batch.resume();
  batch.pause();
  await batch.waitUntilIdle();
  expect(listStatuses()).toEqual(["ready", undefined, undefined]);
  const reloaded = await reload();
  expect(reloaded.getPhase()).toBe("paused");
  await runToEnd(reloaded);
  expect(model.requests).toHaveLength(3);
});

test("cancelling stops the request and keeps the finished results", async () => {
  const { batch, listStatuses, reload } = await createFixture(3);
  replyToEachNote(model, (line, index) => ({ text: removeFiller(line), until: index === 1 && new Promise(() => {}) }));
  await batch.resume();
  await waitUntil(() => model.requests.length === 2, "the second request");
  await batch.cancel();
  await batch.waitUntilIdle();
  await waitUntil(() => model.requests[1].closed, "the request to close");
  expect(listStatuses()).toEqual(["ready", undefined, undefined]);
  expect((await reload()).getPhase()).toBe("cancelled");
});

test("a server that fails every request pauses the batch, and its notes can run again", async () => {
  const { batch, listStatuses } = await createFixture(5);
  replyToEachNote(model, () => ({ status: 401, body: { error: "No." } }));
  await runToEnd(batch);
  expect(listStatuses()).toEqual(["failed", "failed", "failed", undefined, undefined]);
  expect(batch.getProblem()).not.toBeNull();
  replyToEachNote(model, removeFiller);
  await batch.runAgain([0, 1, 2]);
  await batch.waitUntilIdle();
  expect(listStatuses()).toEqual(Array(5).fill("ready"));
});

test("notes that have only a comment, or are too long for the model, do not pause the batch", async () => {
  model.models = [{ id: "scripted", contextTokens: 2048 }];
  const { batch, texts, listStatuses } = await createFixture(7);
  for (const index of [0, 1, 2]) texts.set(`${index}.md`, "%%Ideas.%%\n");
  for (const index of [3, 4, 5]) texts.set(`${index}.md`, "It is long. ".repeat(1000));
  await runToEnd(batch);
  expect(listStatuses()).toEqual([...Array(3).fill("skipped"), ...Array(3).fill("failed"), "ready"]);
});

test("a full store blocks the write, since it could not be undone", async () => {
  const { batch, texts, store } = await createFixture(1);
  await runToEnd(batch);
  store.limits.maxChars = 0;
  await batch.results.applyAllClean();
  expect([...texts.values()]).toEqual(listOldTexts(1));
  expect(batch.getSummary(0).writeProblem).toContain("no space left");
});

describe("the stored sample of version 1", () => {
  async function loadSample(editRecords = (records) => records) {
    const records = JSON.parse(await readFile(new URL("samples/batch-1.json", import.meta.url), "utf8"));
    const values = new Map(Object.entries(editRecords(records)).map(([key, value]) => [key, JSON.stringify(value)]));
    const texts = createTexts(3).set("0.md", removeFiller(createWordyNote(0)));
    const store = createMemoryDeviceStore(values);
    return {
      texts,
      loaded: await loadStoredBatch(createBatchDependencies(model.url, store, createMemoryNoteStore(texts))),
    };
  }

  test("resumes, applies and undoes", async () => {
    const { texts, loaded } = await loadSample();
    await runToEnd(loaded.value);
    expect(model.requests).toHaveLength(1);
    await loaded.value.results.applyAllClean();
    expect([...texts.values()]).toEqual(listOldTexts(3).map(removeFiller));
    await loaded.value.results.undo();
    expect([...texts.values()]).toEqual(listOldTexts(3));
  });

  test("is refused with a reason if a later version wrote it", async () => {
    const { loaded } = await loadSample((records) => ({ ...records, "batch/definition": { version: 2 } }));
    expect(loaded.problem.message).toContain("a later version");
  });
});
