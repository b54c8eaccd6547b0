/** `npm start`: builds the plugin, installs it into a demo vault, and tightens a note there with a real model. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { getErrorMessage } from "../src/core/base/problem.ts";
import { createDefaultConnection } from "../src/core/providers/descriptors/registry.ts";
import { resolveModel } from "../src/core/providers/models.ts";
import { buildBundles } from "./bundle.ts";
import { createNodeEndpoint } from "./node-endpoint.ts";
import { startTrainedOllama } from "./ollama/hugging-face.ts";

const PROJECT_ROOT = resolve(import.meta.dirname, "..");
const DEMO_VAULT = join(PROJECT_ROOT, "demo-vault");
const DEMO_NOTE = "Garden update.md";

async function runSkillRunner(...args: string[]): Promise<void> {
  const child = spawn(process.execPath, [join(PROJECT_ROOT, "dist/cli.js"), ...args], { stdio: "inherit" });
  const [exitCode] = await once(child, "exit");
  if (exitCode !== 0) throw new Error(`"skill-runner ${args[0]}" exited with code ${exitCode}.`);
}

/** Returns the URL and first chat model of the user's Ollama, or null if it is not running or has no chat model. */
async function findUserOllama() {
  const url = process.env.OLLAMA_HOST?.trim().replace(/^:/, "127.0.0.1:") || createDefaultConnection("ollama").baseUrl;
  const resolved = await resolveModel(createNodeEndpoint({ kind: "ollama", baseUrl: url, timeoutSeconds: 10 }));
  console.log(
    resolved.ok ? `Using your Ollama at ${url}` : `No chat model answers at ${url}, so a private Ollama starts`,
  );
  return resolved.ok ? { url, model: resolved.value.id } : null;
}

async function runDemo(): Promise<void> {
  console.log("Building");
  await buildBundles();
  // `force: false` preserves notes that were edited since an earlier run.
  await cp(join(PROJECT_ROOT, "demo"), DEMO_VAULT, { recursive: true, force: false });
  await runSkillRunner("install", DEMO_VAULT);

  const userOllama = await findUserOllama();
  {
    await using cleanup = new AsyncDisposableStack();
    const { url, model } = userOllama ?? cleanup.use(await startTrainedOllama("1.7B", console.log));
    console.log(`\nRunning tighten on "${DEMO_NOTE}" with ${model}\n`);
    const connection = ["--provider", "ollama", "--base-url", url, "--model", model];
    await runSkillRunner(
      "run",
      join(PROJECT_ROOT, "skills/tighten"),
      join(DEMO_VAULT, DEMO_NOTE),
      "--diff",
      ...connection,
    );
  }

  console.log(
    `\nThe note is unchanged. To do the same in Obsidian, choose "Open folder as vault", open\n  ${DEMO_VAULT}`,
  );
  console.log('trust its plugin, and follow "Start here".');
  if (!userOllama) console.log("The private Ollama has stopped. For Obsidian, run your own from https://ollama.com.");
}

try {
  await runDemo();
} catch (error) {
  console.error(`\n${getErrorMessage(error)}`);
  process.exitCode = 1;
}
