/** Measures complete processes of the built command line, against a server that responds immediately. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { createCliFixture } from "../../tests/support/cli-fixture.ts";
import { startScriptedServer } from "../../tests/support/servers/scripted.ts";
import { buildBundles } from "../bundle.ts";
import { generateProse, generateRevision } from "./generated-text.ts";
import { formatMs, measureMedianMs, reportMeasurement } from "./measure.ts";

const ROUND_COUNT = 7;

export async function runBenchmark(): Promise<void> {
  await buildBundles();
  const notes = { "small.md": generateProse(1000, 11), "large.md": generateProse(100_000, 12) };
  const skills = Array.from({ length: 1000 }, (_, index) => [
    `many/s${index}/SKILL.md`,
    `---\ndescription: Number ${index}\n---\n${notes["small.md"]}`,
  ]);
  const authored = Array.from({ length: 200 }, (_, index) => [
    `vault/Skill ${index}.md`,
    `---\ntype: skill\ndescription: Number ${index}\n---\nDo it.`,
  ]);
  const cli = await createCliFixture({ ...notes, ...Object.fromEntries([...skills, ...authored]) });
  const model = await startScriptedServer();
  try {
    const nodeStartupMs = await measureMedianMs(
      () => promisify(execFile)(process.execPath, ["-e", ""], { env: {} }),
      ROUND_COUNT,
    );
    console.log(`Each against starting Node and doing nothing, ${formatMs(nodeStartupMs)}`);
    async function measureCommand(label: string, args: string[], beforeRound = () => {}): Promise<void> {
      const durationMs = await measureMedianMs(async () => {
        beforeRound();
        const { code, stderr } = await cli.run(args);
        if (code !== 0) throw new Error(`${label} failed: ${stderr}`);
      }, ROUND_COUNT);
      reportMeasurement(label, durationMs / nodeStartupMs, formatMs(durationMs));
    }
    await measureCommand("list, the built-in skills", ["list"]);
    await measureCommand("list, 1,000 skills", ["list", "--skills", "many"]);
    await measureCommand("inspect", ["inspect", "change-tone"]);
    for (const [file, text] of Object.entries(notes)) {
      const script = { chunks: [generateRevision(text)] };
      const label = `run, ${text.length.toLocaleString("en")} characters`;
      await measureCommand(label, ["run", "change-tone", file, "--json", "--base-url", model.url], () =>
        model.reply(script),
      );
    }
    await measureCommand("validate, 200 notes", ["validate", "vault"]);
    await measureCommand("export, 200 unchanged notes", ["export", "vault", "--out", "out"]);
  } finally {
    await Promise.all([cli.close(), model.close()]);
  }
}
