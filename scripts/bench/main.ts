import { argv } from "node:process";

/** Each module is imported on demand, so that a benchmark does not evaluate the dependencies of the others. */
const BENCHMARKS: Record<string, (args: string[]) => Promise<void>> = {
  diff: async (args) => (await import("./diff.ts")).runBenchmark(args),
  skills: async (args) => (await import("./skills.ts")).runBenchmark(args),
  markdown: async () => (await import("./markdown.ts")).runBenchmark(),
  latency: async () => (await import("./latency.ts")).runBenchmark(),
  blocks: async (args) => (await import("./blocks.ts")).runBenchmark(args),
  plugin: async () => (await import("./plugin.ts")).runBenchmark(),
  "note-review": async () => (await import("./note-review.ts")).runBenchmark(),
  history: async () => (await import("./history.ts")).runBenchmark(),
  batch: async () => (await import("./batch.ts")).runBenchmark(),
  meaning: async (args) => (await import("./meaning.ts")).runBenchmark(args),
  cli: async () => (await import("./cli.ts")).runBenchmark(),
  authoring: async () => (await import("./authoring.ts")).runBenchmark(),
  discovery: async () => (await import("./discovery.ts")).runBenchmark(),
};

const [requestedName, ...args] = argv.slice(2);
const selected = Object.entries(BENCHMARKS).filter(([name]) => requestedName === undefined || name === requestedName);
if (selected.length === 0) {
  console.error(`Usage: npm run bench -- [${Object.keys(BENCHMARKS).join(" | ")}] [DATA_DIR]`);
  process.exitCode = 2;
}
for (const [name, runBenchmark] of selected) {
  console.log(`\n# ${name}`);
  await runBenchmark(args);
}
