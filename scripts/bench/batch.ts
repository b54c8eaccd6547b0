/** Measures a batch of the built plugin in Chromium, against a server that responds immediately. */
import { createPreviewFixture } from "../../tests/support/browser/preview-fixture.ts";
import { closeBrowser } from "../../tests/support/host/launch.ts";
import { buildBundles } from "../bundle.ts";
import { generateProse } from "./generated-text.ts";
import { formatMs, measureMedianMs, reportMeasurement } from "./measure.ts";
import { createPageMeter } from "./plugin/meter.ts";

const NOTE_CHARS = 2000;
const LONG_NOTE_CHARS = 10_000;
const TIMEOUT_MS = 600_000;

interface StepDuration {
  readonly wallMs: number;
  /** Of the main thread. */
  readonly cpuMs: number;
}

/** Runs a batch of `noteCount` notes, and leaves it open. Each reply removes one word. */
async function measureRun(noteCount: number, noteChars: number) {
  const notes = Array.from(
    { length: noteCount },
    (_, index) => `Note ${index} is really long.\n\n${generateProse(noteChars, index + 1, 500)}`,
  );
  const vault = Object.fromEntries(notes.map((text, index) => [`Notes/${index}.md`, text]));
  const { host, page, model, close } = await createPreviewFixture("Text.", { vault });
  model.validate = ({ body }) => {
    const index = Number(/Note (\d+) is really/.exec(JSON.stringify(body))?.[1]);
    return { chunks: [notes[index]?.replace("really ", "") ?? ""] };
  };
  const body = JSON.stringify({ model: "scripted", stream: false, messages: [{ role: "user", content: notes[0] }] });
  const plainRequestMs = await measureMedianMs(async () =>
    (await fetch(`${model.url}/api/chat`, { method: "POST", body })).text(),
  );
  const meter = await createPageMeter(page);
  async function measureHeapBytes(): Promise<number> {
    await meter.collectGarbage();
    await meter.collectGarbage();
    return meter.getMetric("JSHeapUsedSize");
  }
  async function measureStep(buttonName: string, endText: string): Promise<StepDuration> {
    await page.getByRole("button", { name: buttonName, exact: true }).focus();
    const startCpuSeconds = await meter.getMetric("TaskDuration");
    const start = performance.now();
    await page.keyboard.press("Enter");
    const isVisible = `[...document.querySelectorAll(".notice")].some((el) => el.textContent.includes(${JSON.stringify(endText)}))`;
    await page.waitForFunction(isVisible, null, { polling: 50, timeout: TIMEOUT_MS });
    const wallMs = performance.now() - start;
    return { wallMs, cpuMs: 1000 * ((await meter.getMetric("TaskDuration")) - startCpuSeconds) };
  }

  await host.runCommand("run-batch");
  await page.locator(".suggestion-item").getByText("Folder: Notes").click();
  await page.getByLabel("Skill", { exact: true }).selectOption("");
  await page.getByLabel("Instruction").fill("Shorter");
  await page.getByText("to send").waitFor({ timeout: TIMEOUT_MS });
  const setupTaskMs = await meter.takeMaxTaskMs();
  const initialHeapBytes = await measureHeapBytes();
  await meter.takeMaxTaskMs();
  const run = await measureStep("Start", "The batch has finished.");
  const runTaskMs = await meter.takeMaxTaskMs();
  const heapGrowthBytes = (await measureHeapBytes()) - initialHeapBytes;

  async function measureWrites() {
    await meter.takeMaxTaskMs();
    const countLabel = noteCount.toLocaleString("en");
    const apply = await measureStep("Apply all clean", `Applied ${countLabel} notes.`);
    await page.locator("button:enabled", { hasText: "Undo batch" }).waitFor();
    const undo = await measureStep("Undo batch", `Restored ${countLabel} notes.`);
    return { apply, undo, maxTaskMs: await meter.takeMaxTaskMs() };
  }
  return { plainRequestMs, run, setupTaskMs, runTaskMs, heapGrowthBytes, measureWrites, close: () => close() };
}

/** Linear time is a ratio of 10. */
function reportScaling(label: string, large: StepDuration, small: StepDuration): void {
  for (const [clock, key] of [
    ["elapsed", "wallMs"],
    ["main thread", "cpuMs"],
  ] as const) {
    const detail = `${formatMs(large[key])} against ${formatMs(small[key])}`;
    reportMeasurement(`${label}, 1,000 notes against 100, ${clock}`, large[key] / small[key], detail, { atMost: 11 });
  }
}

const reportLongestTask = (label: string, durationMs: number) =>
  reportMeasurement(`Longest task ${label}, in ms`, durationMs, "50 means at most 50", { atMost: 100 });

const formatMegabytes = (bytes: number) => `${(bytes / 1e6).toFixed(2)} MB`;

export async function runBenchmark(): Promise<void> {
  await buildBundles();
  try {
    const small = await measureRun(100, NOTE_CHARS);
    const smallWrites = await small.measureWrites().finally(small.close);
    const long = await measureRun(100, LONG_NOTE_CHARS);
    await long.close();
    reportMeasurement(
      "Retained bytes for each added character, in 100 notes five times as long",
      (long.heapGrowthBytes - small.heapGrowthBytes) / (100 * (LONG_NOTE_CHARS - NOTE_CHARS)),
      `${formatMegabytes(long.heapGrowthBytes)} against ${formatMegabytes(small.heapGrowthBytes)}; one copy of the text would be 1`,
      { atMost: 0.5 },
    );

    const large = await measureRun(1000, NOTE_CHARS);
    console.log(`One plain whole-note request: ${formatMs(large.plainRequestMs)}`);
    console.log(
      `1,000 notes: ${formatMs(large.run.wallMs / 1000)} each, and ${formatMegabytes(large.heapGrowthBytes)} retained`,
    );
    reportScaling("Run", large.run, small.run);
    reportLongestTask("while 1,000 notes are listed", large.setupTaskMs);
    reportLongestTask("while they run", large.runTaskMs);
    const largeWrites = await large.measureWrites().finally(large.close);
    reportScaling("Apply all clean", largeWrites.apply, smallWrites.apply);
    reportScaling("Undo batch", largeWrites.undo, smallWrites.undo);
    reportLongestTask("while they are applied and undone", largeWrites.maxTaskMs);
  } finally {
    await closeBrowser();
  }
}
