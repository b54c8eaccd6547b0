import { createFinishedRun, createTestSnapshot } from "../../../../tests/support/history-fixture.ts";
import { createMemoryDeviceStore } from "../../../../tests/support/memory-device-store.ts";
import { createRunHistory } from "./run-history.ts";
import { createSearchIndex, filterRuns } from "./search.ts";
import { historySettingsSchema } from "./settings.ts";

const DAY_MS = 86_400_000;
const SNAPSHOT = createTestSnapshot(createFinishedRun("Old text.", ["New text."]));

let store, settings, time, history;
const openHistory = () =>
  createRunHistory(
    store,
    () => settings,
    () => time,
  );
const listIds = async (source = history) => (await source.listRuns()).value.runs.map(({ id }) => id).sort();

beforeEach(() => {
  [store, settings, time] = [createMemoryDeviceStore(), historySettingsSchema.parse({}), 0];
  history = openHistory();
});

test("a run is deleted 30 days after its last save", async () => {
  await history.saveRun("old", SNAPSHOT, "Note.md");
  time = DAY_MS;
  await history.saveRun("new", SNAPSHOT, "Note.md");
  time = 30 * DAY_MS;
  expect(await listIds()).toEqual(["new", "old"]);
  time++;
  expect(await listIds(openHistory())).toEqual(["new"]);
  expect([...store.values.keys()].sort()).toEqual(["history/records/new", "history/summaries/new"]);
});

test("the oldest runs are deleted above the size limit, and a run that exceeds it deletes none", async () => {
  settings = { ...settings, maxMegabytes: (2.5 * SNAPSHOT.recordJson.length) / 1e6 };
  for (const id of ["a", "b", "c"]) {
    time++;
    await history.saveRun(id, SNAPSHOT);
  }
  const result = await history.saveRun("d", { ...SNAPSHOT, recordJson: SNAPSHOT.recordJson.repeat(3) });
  expect(result.problem.code).toBe("history-too-large");
  expect(await listIds()).toEqual(["b", "c"]);
});

test.each([
  ["{", "history-damaged"],
  ['{"version":1}', "history-damaged"],
  ['{"version":2}', "history-newer"],
])("the summary %s is reported as %s, and only Clear removes it", async (text, code) => {
  store.values.set("history/summaries/a", text).set("history/records/a", text).set("blocks/00", "other");
  const valuesBefore = new Map(store.values);
  time = 100 * DAY_MS;
  expect((await history.saveRun("a", SNAPSHOT)).problem.code).toBe(code);
  expect((await history.readRecord("a")).problem.code).toBe(code);
  expect((await history.listRuns()).value.problems.map((problem) => problem.code)).toEqual([code]);
  expect(store.values).toEqual(valuesBefore);
  expect((await history.saveRun("b", SNAPSHOT)).ok).toBe(true);
  await history.clear();
  expect([...store.values.keys()]).toEqual(["blocks/00"]);
  expect((await history.listRuns()).value).toEqual({ runs: [], problems: [] });
});

test("a full store is reported, and keeps exactly what it had", async () => {
  await history.saveRun("a", SNAPSHOT);
  const valuesBefore = new Map(store.values);
  store.limits.maxChars = [...store.values.values()].join("").length + 400;
  const largerSnapshot = createTestSnapshot(
    createFinishedRun("Old text.", ["New text.", "Newer text.", "Newest text."]),
  );
  for (const id of ["a", "b"]) expect((await history.saveRun(id, largerSnapshot)).problem.code).toBe("store-full");
  expect(store.values).toEqual(valuesBefore);
});

test("runs follow a renamed note or directory, and no path that only starts alike", async () => {
  for (const [id, path] of Object.entries({ a: "Work/A.md", b: "Workshop/B.md", c: "C.md" }))
    await history.saveRun(id, SNAPSHOT, path);
  await history.renamePath("Work", "Archive/Work");
  await history.renamePath("C.md", "D.md");
  await history.saveRun("c", SNAPSHOT);
  const { runs } = (await openHistory().listRuns()).value;
  expect(runs.map(({ notePath }) => notePath)).toEqual(["Archive/Work/A.md", "Workshop/B.md", "D.md"]);
});

test("a restored run counts as applied again only after another write", async () => {
  const saveWithWrites = async (appliedCount) => {
    await history.saveRun("a", { ...SNAPSHOT, summary: { ...SNAPSHOT.summary, appliedCount } });
    return (await history.listRuns()).value.runs[0].isRestored;
  };
  await saveWithWrites(1);
  await history.markRestored("a");
  expect(await saveWithWrites(1)).toBe(true);
  expect(await saveWithWrites(2)).toBe(false);
});

test.each([0, 120])(
  "beside %i other runs, a search covers all of a run's text and reports an unreadable record",
  async (otherCount) => {
    for (let index = 0; index < otherCount; index++) await history.saveRun(`other-${index}`, SNAPSHOT);
    await history.saveRun(
      "a",
      createTestSnapshot(createFinishedRun(`${"word ".repeat(100)}Café`, ["First.", "東京へ"])),
      "A.md",
    );
    await history.saveRun("b", SNAPSHOT, "Journal/B.md");
    store.values.set("history/records/b", "{");
    const { runs } = (await history.listRuns()).value;
    const index = createSearchIndex(history, globalThis);
    expect((await index.update(runs)).map(({ code }) => code)).toEqual(["history-unsearched"]);
    const search = (query) => filterRuns(runs, query, index.getText).map(({ id }) => id);
    expect(["CAFE first", "東京", "journal", "cafe journal"].map(search)).toEqual([["a"], ["a"], ["b"], []]);
  },
);
