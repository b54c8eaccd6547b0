import matter from "gray-matter";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createPreviewFixture, WHOLE_PASSAGE_SETTINGS } from "../../../tests/support/browser/preview-fixture.ts";
import { createDeferredReply } from "../../../tests/support/servers/deferred-reply.ts";
import { generateProse, generateRevision } from "../generated-text.ts";
import { computeMedian, formatMs, measureMedianMs, reportMeasurement } from "../measure.ts";
import { createPageMeter } from "./meter.ts";

const ROUND_COUNT = 9;
const LONG_TASK_FLOOR_NOTE = "50 stands for 50 or less";

async function measureMedian(measure: (round: number) => Promise<number>): Promise<number> {
  const values = [];
  for (let round = 0; round < ROUND_COUNT; round++) values.push(await measure(round));
  return computeMedian(values);
}

/** Returns a page script that resolves once `selector` matches. A locator's repeated searches would add to the measured time. */
const createWaitScript = (selector: string) => `new Promise(function poll(resolve) {
  if (document.querySelector(${JSON.stringify(selector)})) resolve();
  else setTimeout(poll, 1, resolve);
})`;
const createClickScript = (selector: string) => `document.querySelector(${JSON.stringify(selector)}).click()`;

export async function measurePicker(): Promise<void> {
  const body = generateProse(6000, 1);
  const generateSkill = (index: number) =>
    `---\nname: skill-${index}\ndescription: ${generateProse(200, index).replace(/[^a-z ]/g, "")}\n---\n${body}`;
  const home = Object.fromEntries(
    Array.from({ length: 4000 }, (_, index) => [`.claude/skills/skill-${index}/SKILL.md`, generateSkill(index)]),
  );
  const { host, page, pressKey, close } = await createPreviewFixture("Some words.", { home });
  page.setDefaultTimeout(120_000);
  const root = join(host.home, ".claude/skills");
  const sequentialMs = await measureMedianMs(async () => {
    for (const name of await readdir(root)) matter(await readFile(join(root, name, "SKILL.md"), "utf8"), {});
  }, 3);

  const measureListUpdate = (script: string): Promise<number> =>
    page.evaluate(`(async () => {
      const list = () => document.querySelector(".suggestion-item");
      const [start, old] = [performance.now(), list()];
      await new Promise((done) => {
        const watch = new MutationObserver(() => list() !== old && done(watch.disconnect()));
        watch.observe(document.body, { childList: true, subtree: true });
        ${script};
      });
      document.body.offsetHeight;
      return performance.now() - start;
    })()`);
  /** Waits until the picker's background listing has made no file system call for 300 ms. */
  async function waitForIdleDisk(): Promise<void> {
    for (let callCount = -1; callCount !== host.ioLog.length; await page.waitForTimeout(300))
      callCount = host.ioLog.length;
  }

  await measureListUpdate('host.runCommand("run")');
  const reopenMs = await measureMedian(async () => {
    await waitForIdleDisk();
    await pressKey("Escape");
    return measureListUpdate('host.runCommand("run")');
  });
  await waitForIdleDisk();
  const createTypingScript = (text: string) =>
    `const input = document.querySelector(".prompt-input"); input.value = "${text}"; input.dispatchEvent(new Event("input"))`;
  const keystrokeMs = await measureMedian((round) =>
    measureListUpdate(createTypingScript("tari mone lusa".slice(0, 3 + round))),
  );
  reportMeasurement(
    "Reopening the picker with 4,000 skills, times faster than reading each",
    sequentialMs / reopenMs,
    `${formatMs(reopenMs)} against ${formatMs(sequentialMs)}`,
    { atLeast: 20 },
  );
  reportMeasurement("A keystroke in that picker, ms", keystrokeMs, "");
  await close();
}

export async function measurePreview(): Promise<void> {
  for (const charCount of [1000, 100_000]) {
    const note = generateProse(charCount, 7);
    const { host, page, model, startRun, pressKey, close } = await createPreviewFixture(note, {
      settings: WHOLE_PASSAGE_SETTINGS,
    });
    const meter = await createPageMeter(page);
    model.reply(
      { chunks: [generateRevision(note)], whole: true },
      { chunks: [generateRevision(`${note} end`)], whole: true },
    );
    await host.setSelection([0, note.length]);
    await meter.takeMaxTaskMs();
    await startRun("change-tone");
    await page.evaluate(createWaitScript(".skill-runner-diff"));
    await pressKey("Control+r");
    await page.evaluate(createWaitScript(".skill-runner-verdict + .skill-runner-verdict:not(.is-pending)"));
    const arrivalTaskMs = await meter.takeMaxTaskMs();

    const idleMs = await measureMedian(() => meter.measureBusyMs(() => page.evaluate("0")));
    const measureScript = async (script: string) => (await meter.measureBusyMs(() => page.evaluate(script))) - idleMs;
    const openMs = await measureMedian(async () => {
      await pressKey("Escape");
      return measureScript('host.runCommand("reopen")');
    });
    const switchMs = await measureMedian((round) =>
      measureScript(createClickScript(`[aria-label="${round % 2 ? "Next" : "Previous"} attempt"]`)),
    );
    const recheckDurations: number[] = [];
    const toggleMs = await measureMedian(async (round) => {
      const clickMs = await measureScript(createClickScript(`[data-change="${round}"]`));
      recheckDurations.push((await meter.measureBusyMs(() => page.waitForTimeout(250))) - idleMs);
      return clickMs;
    });
    const rejected = await page.evaluate("document.querySelectorAll('[aria-checked=false]').length");
    if (rejected !== ROUND_COUNT) throw new Error(`${ROUND_COUNT} changes were clicked, and ${rejected} are rejected.`);
    const redrawMs = await measureMedian(async () => {
      await pressKey("Control+3");
      return measureScript(createClickScript('button[data-view="diff"]'));
    });
    const maxTaskMs = Math.max(arrivalTaskMs, await meter.takeMaxTaskMs());
    const isLarge = charCount === 100_000;
    console.log(`Preview of ${charCount.toLocaleString("en")} characters`);
    reportMeasurement("  flip against open", switchMs / openMs, `${formatMs(switchMs)} and ${formatMs(openMs)}`);
    reportMeasurement(
      "  toggle, times faster than a redraw",
      redrawMs / toggleMs,
      `${formatMs(toggleMs)} against ${formatMs(redrawMs)}`,
      isLarge ? { atLeast: 10 } : undefined,
    );
    if (isLarge)
      reportMeasurement("  the check that follows a pause in toggling, ms", computeMedian(recheckDurations), "");
    reportMeasurement("  longest task from picker to toggle, ms", maxTaskMs, LONG_TASK_FLOOR_NOTE, { atMost: 100 });
    await close();
  }
}

export async function measureStreaming(): Promise<void> {
  async function measureStream(tokenCount: number) {
    const { page, model, chooseSkill, pressKey, close } = await createPreviewFixture(
      generateProse(100_000, 3).replace(/\n+/g, " "),
      { settings: WHOLE_PASSAGE_SETTINGS },
    );
    const meter = await createPageMeter(page);
    const chunks = [...(generateProse(tokenCount * 10, 5).match(/\s*\S+/g) ?? []).slice(0, tokenCount), " FINISHED"];
    model.reply({ ...createDeferredReply("").script, chunks });
    await chooseSkill("change-tone");
    await meter.takeMaxTaskMs();
    const busyMs = await meter.measureBusyMs(async () => {
      await pressKey("Enter");
      await page.waitForFunction(
        `document.querySelector(".skill-runner-text > :last-child")?.textContent.endsWith("FINISHED")`,
        null,
        { polling: 50, timeout: 120_000 },
      );
    });
    const maxTaskMs = await meter.takeMaxTaskMs();
    await close();
    return { busyMs, maxTaskMs };
  }
  const [small, large] = [await measureStream(2000), await measureStream(20_000)];
  reportMeasurement(
    "Streaming 20,000 tokens against 2,000",
    large.busyMs / small.busyMs,
    `${formatMs(large.busyMs)} and ${formatMs(small.busyMs)}`,
    {
      atMost: 15,
    },
  );
  reportMeasurement("  longest task while they stream, ms", large.maxTaskMs, LONG_TASK_FLOOR_NOTE, { atMost: 100 });
}
