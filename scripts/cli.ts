// The entry point of `skill-runner`: it injects the process APIs into src/cli, which imports no Node module.
import builtInSkills from "bundled:skills";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import manifest from "../manifest.json" with { type: "json" };
import { runCommandLine } from "../src/cli/main.ts";
import type { Terminal } from "../src/cli/terminal.ts";
import { createNodeHost } from "./node-host.ts";

// EPIPE is not a failure: a consumer such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const terminal: Terminal = {
  node: createNodeHost(homedir(), process.env),
  parseArgs,
  packageDirectory: dirname(import.meta.dirname),
  configDir: ".obsidian",
  version: manifest.version,
  builtInSkills,
  openStdin: process.stdin.isTTY ? null : () => process.stdin,
  isStdoutTty: process.stdout.isTTY,
  createInterruptSignal() {
    const controller = new AbortController();
    // Without a handler, these signals would end the process in the middle of a write.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => controller.abort());
    return controller.signal;
  },
  writeStdout: (text) => process.stdout.write(text),
  writeStderr: (text) => process.stderr.write(text),
};

process.exitCode = await runCommandLine(terminal, process.argv.slice(2));
