/**
 * `npm run test:claude`: the real Claude Code against an export and our MCP server. It runs only a copy installed into
 * .cache, with a temporary home, in a network namespace that has nothing but loopback. Linux only.
 */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";

const CLAUDE_CODE_VERSION = "2.1.361";
const cacheDirectory = resolve(import.meta.dirname, "../../.cache/claude-code", CLAUDE_CODE_VERSION);
const binaryPath = join(cacheDirectory, "node_modules/@anthropic-ai", `claude-code-linux-${process.arch}`, "claude");

function runOrExit(command: string, args: string[], env = process.env): void {
  const { status, error } = spawnSync(command, args, { stdio: "inherit", env });
  if (error) console.error(`${command} could not be run: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

if (process.platform !== "linux") {
  console.error("This test needs Linux: it keeps Claude Code off the network with `unshare -n`.");
  process.exit(1);
}
if (!existsSync(binaryPath)) {
  mkdirSync(cacheDirectory, { recursive: true });
  const flags = ["--prefix", cacheDirectory, "--ignore-scripts", "--no-audit", "--no-fund"];
  runOrExit("npm", ["install", ...flags, `@anthropic-ai/claude-code@${CLAUDE_CODE_VERSION}`]);
}
const unshareFlags = process.getuid() === 0 ? ["-n"] : ["-n", "--map-root-user"];
const checksCommand = [process.execPath, join(import.meta.dirname, "checks.ts"), binaryPath];
runOrExit("unshare", [...unshareFlags, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...checksCommand], {
  PATH: `${process.env.PATH}:/usr/sbin:/sbin`,
});
