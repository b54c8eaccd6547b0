/** Measures the built plugin with a full history, on the stand-in host. */
import { createRunHistory } from "../../src/core/runs/history/run-history.ts";
import { historySettingsSchema } from "../../src/core/runs/history/settings.ts";
import { writeDeviceStore } from "../../tests/support/browser/device-store.ts";
import { createFinishedRun, createTestSnapshot } from "../../tests/support/history-fixture.ts";
import { closeBrowser, launchHost, type StandInHost } from "../../tests/support/host/launch.ts";
import { createMemoryDeviceStore } from "../../tests/support/memory-device-store.ts";
import { buildBundles } from "../bundle.ts";
import { generateProse, generateRevision } from "./generated-text.ts";
import { computeMedian, formatMs, measureMedianMs, reportMeasurement } from "./measure.ts";

const RUN_COUNT = 2000;
const PASSAGE_CHARS = 1000;
const ROUND_COUNT = 15;

async function createStoredRuns(): Promise<Record<string, string>> {
  const store = createMemoryDeviceStore();
  const history = createRunHistory(store, () => historySettingsSchema.parse({}));
  const prose = generateProse(RUN_COUNT * PASSAGE_CHARS, 1);
  for (let index = 0; index < RUN_COUNT; index++) {
    const text = `${prose.slice(index * PASSAGE_CHARS, (index + 1) * PASSAGE_CHARS)} marker${index}x.`;
    const snapshot = createTestSnapshot(createFinishedRun(text, [generateRevision(text)]));
    await history.saveRun(`run-${index}`, snapshot, `Note ${index}.md`);
  }
  return Object.fromEntries(store.values);
}

async function launchWithStore(entries: Record<string, string>): Promise<StandInHost> {
  const host = await launchHost({ enabled: false, localStorage: { "skill-runner-store-id": "benchmark" } });
  await writeDeviceStore(host, entries);
  return host;
}

/** Restarts `host`. Returns the plugin's load time, and how often it opened the database until it was idle. */
async function measureLoad(host: StandInHost): Promise<{ durationMs: number; openCount: number }> {
  await host.restart({ enabled: false });
  await host.page.evaluate(`{
    const open = indexedDB.open.bind(indexedDB);
    window.openCount = 0;
    indexedDB.open = (...args) => (window.openCount++, open(...args));
    0;
  }`);
  const durationMs = await host.loadPlugin();
  const openCount = await host.page.evaluate<number>(
    "new Promise((resolve) => requestIdleCallback(() => resolve(window.openCount)))",
  );
  return { durationMs, openCount };
}

export async function runBenchmark(): Promise<void> {
  await buildBundles();
  const entries = await createStoredRuns();
  try {
    const [emptyHost, fullHost] = [await launchWithStore({}), await launchWithStore(entries)];
    const rounds = [];
    for (let round = 0; round < ROUND_COUNT; round++)
      rounds.push({ empty: await measureLoad(emptyHost), full: await measureLoad(fullHost) });
    const emptyMs = computeMedian(rounds.map(({ empty }) => empty.durationMs));
    const fullMs = computeMedian(rounds.map(({ full }) => full.durationMs));
    const detail = `${formatMs(fullMs)} against ${formatMs(emptyMs)}`;
    reportMeasurement("Load with 2,000 stored runs, times that with none", fullMs / emptyMs, detail, { atMost: 1.1 });
    const openCount = Math.max(...rounds.map(({ full }) => full.openCount));
    reportMeasurement("Database connections during a load", openCount, "", { atMost: 0 });
    const byteCount = Buffer.byteLength(Object.values(entries).join(""));
    reportMeasurement("Stored bytes for a run on 1,000 characters", byteCount / RUN_COUNT, "");

    const view = fullHost.page.locator(".skill-runner-history");
    const showView = () => fullHost.runCommand("show-history").then(() => view.getByText("2,000 runs.").waitFor());
    reportMeasurement("Opening the history, ms", await measureMedianMs(showView, 1), "");
    const searchText = (query: string, status: string) =>
      measureMedianMs(
        () =>
          view
            .getByRole("searchbox")
            .fill(query)
            .then(() => view.getByText(status).waitFor()),
        1,
      );
    reportMeasurement("First search of every run's text, ms", await searchText("marker1234x", "1 of 2,000"), "");
    reportMeasurement("Next search, ms", await searchText("marker1234y", "0 of 2,000"), "");
  } finally {
    await closeBrowser();
  }
}
