/** The meaning rules on edits that people labelled, and what the checks add to the time until the diff. */
import { createCheckInput } from "../../src/core/checks/check-input.ts";
import { meaningCheck } from "../../src/core/checks/meaning/meaning.ts";
import { runChecks } from "../../src/core/checks/check.ts";
import { REWRITE_CHECKS } from "../../src/core/checks/rewrite-checks.ts";
import { createPreviewFixture } from "../../tests/support/browser/preview-fixture.ts";
import { closeBrowser } from "../../tests/support/host/launch.ts";
import { buildBundles } from "../bundle.ts";
import { readProseRows } from "./eval/corrections.ts";
import { createEditReview, readMeaningRows, reportDetection } from "./eval/meaning.ts";
import { computeMedian, formatMs, measureMedianMs, reportMeasurement } from "./measure.ts";

const ROUND_COUNT = 9;
const SENTENCE = "It is really the case that the boats may not return before the evening tide.";
const PASSAGE = Array.from({ length: 12 }, (_, index) => SENTENCE.replace("boats", `${index + 2} boats`)).join(" ");
const REPLY = PASSAGE.replaceAll("It is really the case that the", "The");

async function scoreRules(dataDirectory: string): Promise<void> {
  const rows = await readMeaningRows(dataDirectory, true);
  const results = rows.map((row) => ({
    ...row,
    isFlagged: createEditReview(row.before, row.after).getFindings().length > 0,
  }));
  reportDetection("Without a model", results, { minCaught: 45, maxFalseAlarms: 5 });
  for (const name of ["cweb", "jfleg"]) {
    const corpus = await readProseRows<{ text: string; references: string[] }>(dataDirectory, name);
    const reviews = corpus
      .filter((_, index) => index % 2 === 1)
      .flatMap(({ text, references }) =>
        [...new Set(references).difference(new Set([text]))].map((reference) => createEditReview(text, reference)),
      );
    const count = reviews.filter(
      ({ passage, getChanges }) =>
        runChecks([meaningCheck], { passage, changes: getChanges(), expectedChanges: [] }).length > 0,
    ).length;
    reportMeasurement(
      `People's corrections in ${name} with a finding of the rules, in percent`,
      (100 * count) / reviews.length,
      `${count} of ${reviews.length}`,
      { atMost: 5 },
    );
  }
}

async function measureRules(): Promise<void> {
  for (const paragraphCount of [1, 100]) {
    const repeatText = (text: string) =>
      Array.from({ length: paragraphCount }, (_, index) => `Pier ${index}. ${text}`).join("\n\n");
    const { passage, getChanges } = createEditReview(repeatText(PASSAGE), repeatText(REPLY));
    const request = { passage, changes: getChanges() };
    const input = createCheckInput(request);
    const allMs = await measureMedianMs(() => runChecks(REWRITE_CHECKS, request), ROUND_COUNT);
    const rulesMs = await measureMedianMs(() => meaningCheck.run(input, []), ROUND_COUNT);
    const label = `The rules on ${passage.text.length} characters with every sentence changed, in ms`;
    reportMeasurement(label, rulesMs, `all checks: ${formatMs(allMs)}`);
  }
}

/** From Re-run until the next attempt's diff is in the page. The modes alternate, so that load affects both. */
async function measureTimeToDiff(): Promise<void> {
  await buildBundles();
  const { host, page, model, runSkill, waitForText, close } = await createPreviewFixture(PASSAGE);
  const durations = { manual: [] as number[], local: [] as number[] };
  // Each reply differs, so that no verdict is known already.
  model.validate = () => ({ chunks: [REPLY.replaceAll("tide", `tide${"s".repeat(model.requests.length)}`)] });
  await host.selectText(PASSAGE);
  await runSkill();
  for (let round = 0; round < ROUND_COUNT; round++) {
    for (const meaningCheck of ["manual", "local"] as const) {
      await host.syncSettings({ meaningCheck, prepareNext: false, warmUp: false });
      const durationMs = await page.evaluate<number>(`new Promise((resolve) => {
        const findChange = () => document.querySelector(".skill-runner-change");
        const [previous, start] = [findChange(), performance.now()];
        new MutationObserver((_, observer) => {
          if (!findChange() || findChange() === previous) return;
          observer.disconnect();
          resolve(performance.now() - start);
        }).observe(document.body, { childList: true, subtree: true });
        [...document.querySelectorAll(".skill-runner-preview button")].find((el) => el.textContent.startsWith("Re-run")).click();
      })`);
      durations[meaningCheck].push(durationMs);
      await (meaningCheck === "local"
        ? waitForText("The model read")
        : page.getByRole("button", { name: "Check meaning" }).waitFor());
    }
  }
  await close();
  await closeBrowser();
  const [offMs, onMs] = [computeMedian(durations.manual), computeMedian(durations.local)];
  reportMeasurement(
    "Time until the diff with the model's check, against without",
    onMs / offMs,
    `${formatMs(onMs)} against ${formatMs(offMs)}`,
    { atMost: 1 },
  );
}

export async function runBenchmark([dataDirectory]: string[]): Promise<void> {
  if (dataDirectory) await scoreRules(dataDirectory);
  else console.log("With no DATA_DIR, the labelled edits are left out.");
  await measureRules();
  await measureTimeToDiff();
}
