import { build } from "esbuild";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { createPreviewFixture, WHOLE_PASSAGE_SETTINGS } from "../../../tests/support/browser/preview-fixture.ts";
import { launchHost } from "../../../tests/support/host/launch.ts";
import { waitUntil } from "../../../tests/support/wait-until.ts";
import { pluginOptions } from "../../bundle.ts";
import { generateProse, generateRevision } from "../generated-text.ts";
import { computeMedian, formatMs, reportMeasurement } from "../measure.ts";
import { createPageMeter } from "./meter.ts";

const PROJECT_ROOT = resolve(import.meta.dirname, "../../..");

/** Builds the baseline: the same bundle, with every dynamically imported module evaluated at load. */
async function buildEagerBundle(): Promise<string> {
  const { metafile } = await build({ ...pluginOptions, write: false, metafile: true });
  const lazyImports = Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports)
    .filter(({ kind, path }) => kind === "dynamic-import" && path.startsWith("src/"));
  const contents = [
    ...lazyImports.map(({ path }) => `import "./${path}";`),
    'export { default } from "./src/main.ts";',
  ].join("\n");
  const { outputFiles } = await build({
    ...pluginOptions,
    entryPoints: [],
    stdin: { contents, resolveDir: PROJECT_ROOT },
    write: false,
  });
  return outputFiles.map(({ text }) => text).join("");
}

export async function measureLoadTime(): Promise<void> {
  const bundles = { built: await readFile(resolve(PROJECT_ROOT, "main.js"), "utf8"), eager: await buildEagerBundle() };
  const durations = { built: [] as number[], eager: [] as number[] };
  for (let round = 0; round < 9; round++) {
    for (const name of ["built", "eager"] as const) {
      const host = await launchHost({ main: bundles[name], enabled: false });
      durations[name].push(await host.loadPlugin());
      await host.close();
    }
  }
  const [built, eager] = [computeMedian(durations.built), computeMedian(durations.eager)];
  reportMeasurement("main.js, bytes", Buffer.byteLength(bundles.built), "", { atMost: 1_750_000 });
  reportMeasurement(
    "Load, times faster than evaluating everything",
    eager / built,
    `${formatMs(built)} against ${formatMs(eager)}`,
    {
      atLeast: 2,
    },
  );
}

export async function measureIdleCost(): Promise<void> {
  const note = generateProse(100_000, 2);
  const [enabledFixture, disabledFixture] = [
    await createPreviewFixture(note),
    await createPreviewFixture(note, { enabled: false }),
  ];
  // The passage of a finished run is still tracked, so that the run can be reopened.
  enabledFixture.model.reply("Shorter.");
  await enabledFixture.runSkill();
  await enabledFixture.pressKey("Escape");
  const KEYSTROKE_COUNT = 300;
  const typingScript = `{
    const start = performance.now();
    for (let key = 0; key < ${KEYSTROKE_COUNT}; key++) host.view.dispatch({ changes: { from: 5, to: 5 + (key % 2), insert: key % 2 ? "" : "a" }, userEvent: "input.type" });
    (performance.now() - start) / ${KEYSTROKE_COUNT};
  }`;
  const durations = { on: [] as number[], off: [] as number[] };
  for (let round = 0; round < 21; round++) {
    durations.on.push(await enabledFixture.page.evaluate(typingScript));
    durations.off.push(await disabledFixture.page.evaluate(typingScript));
  }
  const [enabledMs, disabledMs] = [computeMedian(durations.on), computeMedian(durations.off)];
  const sorted = durations.off.sort((a, b) => a - b);
  const interquartileRange = (sorted[15] ?? NaN) - (sorted[5] ?? NaN);
  reportMeasurement(
    "A keystroke with the plugin against without",
    enabledMs / disabledMs,
    `${formatMs(enabledMs)} and ${formatMs(disabledMs)}; interquartile range without the plugin: ${formatMs(interquartileRange)}`,
  );
  await Promise.all([enabledFixture.close(), disabledFixture.close()]);
}

export async function measureMemory(): Promise<void> {
  const note = generateProse(3000, 4);
  const { host, page, model, runSkill, pressKey, close } = await createPreviewFixture(note, {
    settings: WHOLE_PASSAGE_SETTINGS,
  });
  const meter = await createPageMeter(page);
  await host.setSelection([0, note.length]);
  async function measureHeapAfter(runCount: number) {
    while (model.requests.length < runCount) {
      model.reply({ chunks: [generateRevision(note)] });
      if (model.requests.length === 0) await runSkill();
      else await host.runCommand("repeat");
      await waitUntil(() => page.evaluate("!!document.querySelector('.skill-runner-diff')"));
      await pressKey("Escape");
    }
    await meter.collectGarbage();
    await meter.collectGarbage();
    const [heap, nodes, listeners] = await Promise.all(
      ["JSHeapUsedSize", "Nodes", "JSEventListeners"].map(meter.getMetric),
    );
    return {
      heap: heap ?? NaN,
      text: `${((heap ?? NaN) / 1e6).toFixed(1)} MB, ${nodes} nodes, ${listeners} listeners`,
    };
  }
  const [early, late] = [await measureHeapAfter(20), await measureHeapAfter(200)];
  reportMeasurement(
    "Heap after 200 runs against after 20",
    late.heap / early.heap,
    `${late.text}; before: ${early.text}`,
    {
      atMost: 1.1,
    },
  );
  await host.unloadPlugin();
  const leaks = await host.listLeaks();
  reportMeasurement("Listeners, timers and sockets left after unload", leaks.length, leaks.join(", "), { atMost: 0 });
  await close();
}
