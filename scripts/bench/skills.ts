import matter from "gray-matter";
import { mkdirSync, mkdtempSync, utimesSync, writeFileSync } from "node:fs";
import { glob, readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { listSkills } from "../../src/core/skills/catalog.ts";
import { resolveReferences } from "../../src/core/skills/references/resolver.ts";
import type { NodeHost } from "../../src/hosts/node/host.ts";
import { createDiskSources, loadSkillAtPath } from "../../src/hosts/node/skill-sources.ts";
import { createNodeHost } from "../node-host.ts";
import { computeMedian, createBenchmarkDirectory, formatMs, measureMedianMs, reportMeasurement } from "./measure.ts";
import { checkOutputGuesses } from "./skill-outputs.ts";
import { checkCorpus } from "./skills-corpus.ts";

const SKILL_COUNT = 4000;
const ROUND_COUNT = 7;
/** The maximum time ratio for 10 times the input that counts as linear. */
const LINEAR_TARGET = { atMost: 15 };

/** Sets the modification time to an hour ago, because the catalog never caches a file modified in the last two seconds. */
function writeBackdatedFile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  const modifiedAt = new Date(Date.now() - 3_600_000);
  utimesSync(path, modifiedAt, modifiedAt);
}

async function loadSampleTexts(dataDirectory: string | undefined): Promise<string[]> {
  if (dataDirectory === undefined) {
    const frontMatter = `---\nname: sample\ndescription: ${"Rewrites a text in the house style. ".repeat(8)}\nlicense: MIT\n---\n`;
    return [5, 20, 60, 200].map(
      (count) => frontMatter + "## Rule\n\nKeep sentences short — see `style.md`.\n\n".repeat(count * 2),
    );
  }
  const directory = join(dataDirectory, "skills");
  const paths = await Array.fromAsync(glob("**/SKILL.md", { cwd: directory }));
  return Promise.all(paths.sort().map((path) => readFile(join(directory, path), "utf8")));
}

async function measureListing(node: NodeHost, texts: readonly string[]): Promise<void> {
  const root = join(node.home, ".claude", "skills");
  for (let index = 0; index < SKILL_COUNT; index++) {
    const text = (texts[index % texts.length] ?? "").replace(/^name:.*/m, `name: skill-${index}`);
    writeBackdatedFile(join(root, `skill-${index}`, "SKILL.md"), text);
  }

  async function readSequentially(): Promise<unknown[]> {
    const skills = [];
    for (const name of await readdir(root)) {
      const text = await readFile(join(root, name, "SKILL.md"), "utf8");
      try {
        skills.push(matter(text, {}));
      } catch (error) {
        skills.push(error);
      }
    }
    return skills;
  }

  // The three variants are interleaved, so that background load affects them equally.
  const durations = { baseline: [] as number[], first: [] as number[], repeat: [] as number[] };
  const cpuTimes = { baseline: 0, first: 0, repeat: 0 };
  async function measure(variant: keyof typeof durations, operation: () => unknown, roundCount: number): Promise<void> {
    const before = process.cpuUsage();
    durations[variant].push(await measureMedianMs(operation, roundCount));
    const { user, system } = process.cpuUsage(before);
    cpuTimes[variant] += (user + system) / roundCount;
  }
  for (let round = 0; round < ROUND_COUNT; round++) {
    const sources = await createDiskSources(node, {});
    await measure("baseline", readSequentially, 1);
    await measure("first", () => listSkills(sources), 1);
    await measure("repeat", () => listSkills(sources), 3);
    const edited = `edited-${round}`;
    writeFileSync(join(root, `skill-${round}`, "SKILL.md"), `---\nname: ${edited}\n---\nText.`);
    const { skills } = await listSkills(sources);
    if (skills.length !== SKILL_COUNT || !skills.some(({ name }) => name === edited))
      throw new Error(
        `Stale listing: expected ${SKILL_COUNT} skills including "${edited}", received ${skills.length}.`,
      );
  }
  const [baseline, first, repeatMs] = [
    computeMedian(durations.baseline),
    computeMedian(durations.first),
    computeMedian(durations.repeat),
  ];
  const formatComparison = (actualMs: number) => `${formatMs(actualMs)} against ${formatMs(baseline)}`;
  reportMeasurement(`First listing of ${SKILL_COUNT} skills, times faster`, baseline / first, formatComparison(first), {
    atLeast: 2,
  });
  reportMeasurement(
    "Listing again, checked against the disk, times faster",
    baseline / repeatMs,
    formatComparison(repeatMs),
    { atLeast: 20 },
  );
  reportMeasurement("First listing, times less CPU time", cpuTimes.baseline / cpuTimes.first, "");
  reportMeasurement("Listing again, times less CPU time", cpuTimes.baseline / cpuTimes.repeat, "");
}

async function measureGrowth(
  node: NodeHost,
  label: string,
  createSkill: (directory: string, tenths: number) => void,
): Promise<void> {
  const measureAtSize = async (tenths: number) => {
    const directory = mkdtempSync(join(node.home, "resolve-"));
    createSkill(directory, tenths);
    const loaded = await loadSkillAtPath(node, directory);
    if (!loaded.ok) throw new Error(loaded.problem.message);
    return measureMedianMs(() => resolveReferences(loaded.value.skill, { budget: 40_000 }));
  };
  const [large, small] = [await measureAtSize(10), await measureAtSize(1)];
  reportMeasurement(
    `Resolving ${label}, times a tenth of it`,
    large / small,
    `${formatMs(large)} against ${formatMs(small)}`,
    LINEAR_TARGET,
  );
}

async function measureResolution(node: NodeHost): Promise<void> {
  const bodies = {
    "[": "[",
    "a coloured log": "\u001b[32mok\u001b[0m [see a.md ",
    "open links": "[a](b.md ",
    "] and `": "] `a.md ``",
  };
  for (const [name, unit] of Object.entries(bodies)) {
    await measureGrowth(node, `800 KB of ${name}`, (directory, tenths) =>
      writeBackdatedFile(
        join(directory, "SKILL.md"),
        `${unit.repeat((80_000 * tenths) / unit.length)} Follow BRAND.md.`,
      ),
    );
  }
  await measureGrowth(node, "1,000 directories and 30 absent names", (directory, tenths) => {
    for (let index = 0; index < 100 * tenths; index++)
      writeBackdatedFile(join(directory, `part-${index}`, "notes.md"), "Notes.");
    writeBackdatedFile(
      join(directory, "SKILL.md"),
      Array.from({ length: 3 * tenths }, (_, index) => `See absent-${index}.md.`).join("\n"),
    );
  });
}

export async function runBenchmark([dataDirectory]: string[]): Promise<void> {
  await using home = await createBenchmarkDirectory();
  const node = createNodeHost(home.path);
  if (dataDirectory !== undefined) {
    await checkCorpus(node, dataDirectory);
    await checkOutputGuesses(node, dataDirectory);
  }
  await measureListing(node, await loadSampleTexts(dataDirectory));
  await measureResolution(node);
}
