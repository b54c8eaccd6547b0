/** Measures typing in a long note with and without suggestions, in Chromium on the stand-in host. */
import { createPreviewFixture } from "../../tests/support/browser/preview-fixture.ts";
import { closeBrowser } from "../../tests/support/host/launch.ts";
import { buildBundles } from "../bundle.ts";
import { generateProse } from "./generated-text.ts";
import { computeMedian, formatMs, reportMeasurement } from "./measure.ts";
import { createPageMeter } from "./plugin/meter.ts";

const CHAR_COUNT = 100_000;
const SUGGESTION_COUNT = 1000;
const ROUND_COUNT = 7;
const TYPED_TEXT = "and then some more words ";
/** Longer than the pause after which a review stores its edits, so that this work is measured too. */
const PAUSE_MS = 1200;

/** Replaces `SUGGESTION_COUNT` evenly spaced plain words. */
function generateReply(note: string): string {
  const words = note.split(" ");
  const plainIndices = words.flatMap((word, index) => (/^[a-z]+$/.test(word) ? index : []));
  for (let count = 0; count < SUGGESTION_COUNT; count++)
    words[plainIndices[Math.floor((count * plainIndices.length) / SUGGESTION_COUNT)] ?? 0] = "changed";
  return words.join(" ");
}

async function createTypingFixture(note: string, reply: string | null) {
  const settings = {
    reviewInNote: true,
    skills: { preferences: [{ name: "tighten", command: true, byBlock: false }] },
  };
  const { host, page, model, close } = await createPreviewFixture(note, { settings });
  const waitForCount = () => page.getByText(`${SUGGESTION_COUNT.toLocaleString("en")} changes left`).waitFor();
  if (reply !== null) {
    model.reply({ chunks: [reply], whole: true });
    await host.setSelection([0, note.length]);
    await host.runCommand("skill-tighten");
    await waitForCount();
  }
  // The start of a paragraph in the middle of the passage, with suggestions all around it.
  const offset = note.indexOf("\n\n", note.length / 2) + 2;
  await page.evaluate(
    `host.view.focus(); host.view.dispatch({ selection: { anchor: ${offset} }, scrollIntoView: true })`,
  );
  const meter = await createPageMeter(page);
  async function typeText(): Promise<void> {
    await page.keyboard.type(TYPED_TEXT, { delay: 30 });
    await page.waitForTimeout(PAUSE_MS);
  }
  return {
    close,
    async measureKeystrokeMs(): Promise<number> {
      const busyMs = await meter.measureBusyMs(typeText);
      if (reply !== null) await waitForCount();
      return busyMs / TYPED_TEXT.length;
    },
  };
}

export async function runBenchmark(): Promise<void> {
  await buildBundles();
  try {
    const note = generateProse(CHAR_COUNT, 7);
    const [plain, reviewed] = [
      await createTypingFixture(note, null),
      await createTypingFixture(note, generateReply(note)),
    ];
    const durations = { plain: [] as number[], reviewed: [] as number[] };
    for (let round = 0; round < ROUND_COUNT; round++) {
      durations.plain.push(await plain.measureKeystrokeMs());
      durations.reviewed.push(await reviewed.measureKeystrokeMs());
    }
    const [plainMs, reviewedMs] = [computeMedian(durations.plain), computeMedian(durations.reviewed)];
    reportMeasurement(
      "Keystroke in 100,000 characters with 1,000 suggestions, against none",
      reviewedMs / plainMs,
      `${formatMs(reviewedMs)} and ${formatMs(plainMs)} of main-thread time`,
      { atMost: 2 },
    );
    await Promise.all([plain.close(), reviewed.close()]);
  } finally {
    await closeBrowser();
  }
}
