import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS_VERSION } from "./schema.ts";
import { openSettingsStore } from "./store.ts";

async function openStore(text) {
  const file = { text, writes: 0, beforeWrite: async () => {} };
  const reported = [];
  const write = async (settings) => {
    await file.beforeWrite();
    file.text = JSON.stringify(settings);
    file.writes++;
  };
  const store = await openSettingsStore({ path: "plugin/data.json", read: async () => file.text, write }, (problem) =>
    reported.push(problem),
  );
  return { store, file, reported };
}

const serializeSettings = (fields) => JSON.stringify({ version: 1, ...fields });
const mergeFields = (fields) => (settings) => ({ ...settings, ...fields });

test("with no file the defaults apply, and nothing is written until something changes", async () => {
  const { store, file, reported } = await openStore(null);
  expect(store.get()).toMatchObject({ connection: "ollama", connections: [{ kind: "ollama" }], noteContext: "none" });
  expect([file.writes, reported]).toEqual([0, []]);
  await store.update(mergeFields({ warmUp: false }));
  expect(JSON.parse(file.text)).toMatchObject({ version: 2, warmUp: false });
});

test("a file that an editor saved with a BOM and CRLF opens like a clean one", async () => {
  const { store, reported } = await openStore('\ufeff{\r\n"version": 1,\r\n"warmUp": false\r\n}\r\n');
  expect([store.get().warmUp, reported]).toEqual([false, []]);
});

test.each([
  ["", "settings-damaged"],
  ['{"version": 1, "warm', "settings-damaged"],
  ["<<<<<<< HEAD\n{}", "settings-damaged"],
  ["null", "settings-damaged"],
  ["[]", "settings-damaged"],
  ["{}", "settings-damaged"],
  [serializeSettings({ connections: [{ id: "a" }] }), "settings-damaged"],
  [serializeSettings({ skills: { budget: "many" } }), "settings-damaged"],
  [serializeSettings({ version: SETTINGS_VERSION + 1, connections: "another shape" }), "settings-newer"],
])("%j is reported and never written over", async (text, code) => {
  const { store, file, reported } = await openStore(text);
  await store.update(mergeFields({ warmUp: false }));
  expect(store.get().warmUp).toBe(false);
  expect(file).toMatchObject({ text, writes: 0 });
  expect(store.getProblem()).toMatchObject({ code, path: "plugin/data.json" });
  expect(reported).toEqual([store.getProblem()]);
});

test("the message names the invalid key, the expected type and the received type", async () => {
  const { store } = await openStore(serializeSettings({ skills: { budget: "many" } }));
  expect(store.getProblem().message).toContain('"skills.budget": expected number, received string');
});

test("a synced change is loaded, reported to subscribers, and kept by the next save", async () => {
  const { store, file } = await openStore(serializeSettings({}));
  const seen = [];
  const unsubscribe = store.subscribe(() => seen.push(store.get().noteContext));
  file.text = serializeSettings({ noteContext: "note" });
  await store.reload();
  unsubscribe();
  await store.update(mergeFields({ warmUp: false }));
  expect(seen).toEqual(["note"]);
  expect(JSON.parse(file.text)).toMatchObject({ noteContext: "note", warmUp: false });
});

test("a sync that damages the file keeps the last good settings, and saving resumes after a repair", async () => {
  const { store, file } = await openStore(serializeSettings({ noteContext: "note" }));
  file.text = '{"vers';
  await store.reload();
  await store.update(mergeFields({ warmUp: false }));
  expect([store.get().noteContext, file.text]).toEqual(["note", '{"vers']);
  file.text = serializeSettings({ noteContext: "section" });
  await store.reload();
  await store.update(mergeFields({ prepareNext: false }));
  expect(store.getProblem()).toBeNull();
  expect(JSON.parse(file.text)).toMatchObject({ noteContext: "section", prepareNext: false });
});

test("a slow write never overwrites a later one", async () => {
  const { store, file } = await openStore(null);
  const delays = [30, 0];
  file.beforeWrite = () => new Promise((resolve) => setTimeout(resolve, delays.shift()));
  const first = store.update(mergeFields({ noteContext: "section" }));
  await Promise.resolve();
  await Promise.all([first, store.update(mergeFields({ noteContext: "note" }))]);
  expect(JSON.parse(file.text).noteContext).toBe("note");
});

test("a failed write is reported, and the next one saves both changes", async () => {
  const { store, file, reported } = await openStore(null);
  file.beforeWrite = () => Promise.reject(new Error("disk full"));
  await store.update(mergeFields({ warmUp: false }));
  expect(reported).toMatchObject([{ code: "settings-unsaved", message: expect.stringContaining("disk full") }]);
  file.beforeWrite = async () => {};
  await store.update(mergeFields({ prepareNext: false }));
  expect(JSON.parse(file.text)).toMatchObject({ warmUp: false, prepareNext: false });
});

describe("saved samples", () => {
  const samplesDirectory = join(import.meta.dirname, "../../../tests/settings/samples");

  test("there is one of the current format", () => {
    expect(readdirSync(samplesDirectory)).toContain(`data-${SETTINGS_VERSION}.json`);
  });

  test("a file of version 1 gets the defaults of later fields, and is not written until something changes", async () => {
    const { store, file } = await openStore(readFileSync(join(samplesDirectory, "data-1.json"), "utf8"));
    expect(store.get().skills.preferences.map(({ changes }) => changes)).toEqual([null, null]);
    expect(file.writes).toBe(0);
  });

  test("the current sample has every field", async () => {
    const text = readFileSync(join(samplesDirectory, `data-${SETTINGS_VERSION}.json`), "utf8");
    expect((await openStore(text)).store.get()).toEqual(JSON.parse(text));
  });

  test.each(readdirSync(samplesDirectory))("%s loads completely, and a save loses none of it", async (name) => {
    const text = readFileSync(join(samplesDirectory, name), "utf8");
    const { store, file, reported } = await openStore(text);
    await store.update(mergeFields({}));
    expect([reported, file.writes]).toEqual([[], 1]);
    expect(JSON.parse(file.text)).toMatchObject({ ...JSON.parse(text), version: SETTINGS_VERSION });
  });
});
