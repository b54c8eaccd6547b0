import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import fs from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { emitPluginFiles } from "../../src/core/authoring/compile/emit.ts";
import { createVaultNote } from "../../src/core/authoring/notes/vault.ts";
import { createAuthoringService } from "../../src/core/authoring/service.ts";
import { authoringSettingsSchema } from "../../src/core/authoring/settings.ts";
import { createDiskExporter } from "../../src/hosts/node/disk-exporter.ts";
import { loadDiskVault } from "../../src/hosts/node/disk-vault.ts";
import {
  createAgentNote,
  createNoteText,
  createPolicyNote,
  createSkillNote,
} from "../../tests/support/authoring/sample-vault.ts";
import { unwrapResult } from "../../tests/support/authoring/workspace.ts";
import { closeBrowser, launchHost } from "../../tests/support/host/launch.ts";
import { buildBundles } from "../bundle.ts";
import { createNodeHost } from "../node-host.ts";
import { computeMedian, createBenchmarkDirectory, formatMs, measureMedianMs, reportMeasurement } from "./measure.ts";

const NOTE_COUNT = 20_000;
const MARKED_COUNTS = [500, 1000, 2000];
const PROSE = "The desk met at nine, and went through the list of stories one by one.\n\n".repeat(20);
const settings = authoringSettingsSchema.parse({ scope: "vault", outputFolder: "~/out" });

/** The first `markedCount` notes form groups of 20: an agent, its policy and 18 skills, two of which have an embed. */
function generateNote(index: number, markedCount: number): string {
  if (index >= markedCount)
    return createNoteText(`tags: [journal]\ncreated: 2026-01-01\nnumber: ${index}`, `# Part\n\n${PROSE}`);
  const groupIndex = index % 20;
  if (groupIndex === 0)
    return createAgentNote(index % 200 === 0 ? "" : `parent: "[[Note ${index - (index % 200)}]]"`, PROSE);
  const parent = `parent: "[[Note ${index - groupIndex}]]"`;
  return groupIndex === 1
    ? createPolicyNote(parent, PROSE)
    : createSkillNote(parent, groupIndex < 4 ? `${PROSE}![[Note ${NOTE_COUNT - index}#Part]]` : PROSE);
}

const getNotePath = (index: number) => `Area ${index % 100}/Note ${index}.md`;

function writeNote(directory: string, path: string, text: string): void {
  mkdirSync(dirname(join(directory, path)), { recursive: true });
  writeFileSync(join(directory, path), text);
}

/** Wraps `fs` in a proxy that counts every use of a function that is not read-only. */
function createWriteCounter() {
  const counter = { writes: 0, fs };
  counter.fs = new Proxy(fs, {
    get(target, name: keyof typeof fs) {
      if (!["readFile", "readdir", "lstat", "realpath"].includes(name)) counter.writes++;
      return target[name];
    },
  });
  return counter;
}

/** Creates the service as the plugin does: file paths and front matter come from an index, like Obsidian's metadata cache. */
async function createIndexedAuthoring(home: string, vaultPath: string, markedCount: number) {
  const counter = createWriteCounter();
  const node = { ...createNodeHost(home), fs: counter.fs };
  const disk = await loadDiskVault(node, vaultPath);
  const index = new Map(
    Array.from({ length: NOTE_COUNT }, (_, noteIndex) => [
      getNotePath(noteIndex),
      createVaultNote(generateNote(noteIndex, markedCount)).parse().data,
    ]),
  );
  const createService = (indexed: boolean) =>
    createAuthoringService({
      getSettings: () => settings,
      // A new object each time, so that nothing is cached between rounds.
      openVault: async () => ({
        vault: { ...disk, getCachedFrontMatter: (path) => (indexed && index.get(path)) || null },
        sourceDirectories: [],
      }),
      loadExporter: async () => createDiskExporter(node, vaultPath),
    });
  async function exportAll(): Promise<void> {
    const { completed, problems } = unwrapResult(await createService(true).exportNotes({ kind: "export" }));
    if (!completed || problems.length > 0) throw new Error(JSON.stringify(problems[0]));
  }
  return { counter, createService, exportAll };
}

async function measureFirstExport(directory: string, operation: () => Promise<unknown>): Promise<number> {
  const durations = [];
  for (let round = 0; round < 3; round++) {
    await fs.rm(directory, { recursive: true, force: true });
    durations.push(await measureMedianMs(operation, 1));
  }
  return computeMedian(durations);
}

async function measureCommandLine(home: string, vault: string, label: string): Promise<void> {
  const runCli = (...args: string[]) =>
    promisify(execFile)(process.execPath, [resolve(import.meta.dirname, "../../dist/cli.js"), ...args], {
      env: { HOME: home },
    });
  const out = join(home, "cli");
  const validate = await measureMedianMs(() => runCli("validate", vault), 3);
  const first = await measureFirstExport(out, () => runCli("export", vault, "--out", out));
  const unchangedMs = await measureMedianMs(() => runCli("export", vault, "--out", out), 3);
  console.log(
    `command line, ${label}: validate ${formatMs(validate)}, first export ${formatMs(first)}, unchanged ${formatMs(unchangedMs)}`,
  );
}

/** Measures the built plugin in Chromium, on the stand-in host, from a command until its view is rendered. */
async function measurePlugin(noteCount: number, markedCount: number): Promise<void> {
  const vault = Object.fromEntries(
    Array.from({ length: noteCount }, (_, noteIndex) => [getNotePath(noteIndex), generateNote(noteIndex, markedCount)]),
  );
  const host = await launchHost({ vault, settings: { authoring: { scope: "vault" } } });
  const measureUntilRendered = (command: string, selector: string) =>
    host.page.evaluate<number>(`(async () => {
      const start = performance.now();
      host.runCommand("${command}");
      while (!document.querySelector("${selector}")) await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    })()`);
  const validate = async () => {
    const durationMs = await measureUntilRendered("authoring-validate", ".skill-runner-plan");
    await host.page.keyboard.press("Escape");
    return durationMs;
  };
  const first = await validate();
  await host.page.evaluate(
    `app.vault.process(app.vault.getFileByPath("${getNotePath(2)}"), (text) => text + " More.")`,
  );
  const edited = await validate();
  const tree = await measureUntilRendered("authoring-tree", ".skill-runner-tree li");
  console.log(
    `plugin, ${markedCount} of ${noteCount} notes: first validate ${formatMs(first)}, after an edit ${formatMs(edited)}, tree ${formatMs(tree)}`,
  );
  await host.close();
}

export async function runBenchmark(): Promise<void> {
  await buildBundles();
  await using root = await createBenchmarkDirectory();
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(closeBrowser);
  const [home, vault, smallVault] = [join(root.path, "home"), join(root.path, "vault"), join(root.path, "small")];
  for (let noteIndex = 0; noteIndex < NOTE_COUNT; noteIndex++)
    writeNote(vault, getNotePath(noteIndex), generateNote(noteIndex, 0));
  const rows = [];
  for (const markedCount of MARKED_COUNTS) {
    for (let noteIndex = 0; noteIndex < markedCount; noteIndex++)
      writeNote(vault, getNotePath(noteIndex), generateNote(noteIndex, markedCount));
    const { counter, createService, exportAll } = await createIndexedAuthoring(home, vault, markedCount);
    const validate = await measureMedianMs(() => createService(true).analyzeNotes());
    const first = await measureFirstExport(join(home, "out"), exportAll);
    counter.writes = 0;
    const unchanged = await measureMedianMs(exportAll);
    rows.push({ markedCount, validate, first, unchanged, writes: counter.writes, createService });
    console.log(
      `${markedCount} of ${NOTE_COUNT} notes marked: validate ${formatMs(validate)}, first export ${formatMs(first)}, unchanged ${formatMs(unchanged)}`,
    );
  }

  const [smallest, largest] = [rows[0], rows.at(-1)];
  if (!smallest || !largest) return;
  for (const operationName of ["validate", "first", "unchanged"] as const) {
    const growth = largest[operationName] / largest.markedCount / (smallest[operationName] / smallest.markedCount);
    reportMeasurement(
      `time for each marked note, ${largest.markedCount} against ${smallest.markedCount}, ${operationName}`,
      growth,
      "1 is linear",
      {
        atMost: 1.25,
      },
    );
  }
  reportMeasurement("writes in an unchanged export", largest.writes, "", { atMost: 0 });

  const unindexed = await measureMedianMs(() => largest.createService(false).analyzeNotes(), 3);
  reportMeasurement(
    "validate, against reading every note",
    unindexed / largest.validate,
    `${formatMs(unindexed)} / ${formatMs(largest.validate)}`,
    { atLeast: 2 },
  );
  const rewriting = await measureMedianMs(async () => {
    const { tree } = unwrapResult(await largest.createService(true).analyzeNotes());
    for (const { path, text } of emitPluginFiles(tree, settings)) writeNote(join(home, "plain"), path, text);
  });
  reportMeasurement(
    "unchanged export, against overwriting every file",
    rewriting / largest.unchanged,
    `${formatMs(rewriting)} / ${formatMs(largest.unchanged)}`,
    { atLeast: 2 },
  );

  await measureCommandLine(home, vault, `${largest.markedCount} of ${NOTE_COUNT} notes`);
  for (let noteIndex = 0; noteIndex < 200; noteIndex++)
    writeNote(smallVault, getNotePath(noteIndex), generateNote(noteIndex, 20));
  await measureCommandLine(home, smallVault, "20 of 200 notes");
  await measurePlugin(NOTE_COUNT, largest.markedCount);
  await measurePlugin(200, 20);
}
