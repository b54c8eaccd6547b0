/**
 * Installs the working tree as a user would, from `npm pack` and from a git URL, and uses each install outside the
 * checkout. The git install fetches the development dependencies, so it needs npm's registry or cache.
 */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtempDisposable, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { closeBrowser, launchHost } from "../tests/support/host/launch.ts";
import { startScriptedServer } from "../tests/support/servers/scripted.ts";

const PROJECT_ROOT = resolve(import.meta.dirname, "..");

const runProgram = async (cwd: string, program: string, args: string[], env = process.env) =>
  (await promisify(execFile)(program, args, { cwd, env })).stdout;

/** Commits the non-ignored files to a new repository in `directory`, so that an install cannot depend on build output. */
async function createSnapshot(directory: string): Promise<void> {
  const fileList = await runProgram(PROJECT_ROOT, "git", [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]);
  for (const file of fileList.split("\0").filter((path) => path && existsSync(join(PROJECT_ROOT, path))))
    await cp(join(PROJECT_ROOT, file), join(directory, file));
  const env = { PATH: process.env.PATH, HOME: dirname(directory) };
  const runGit = (...args: string[]) =>
    runProgram(directory, "git", ["-c", "user.name=check", "-c", "user.email=", ...args], env);
  await runGit("init");
  await runGit("add", "--all");
  await runGit("commit", "--message", "Snapshot");
}

async function packTarball(source: string): Promise<string> {
  await symlink(join(PROJECT_ROOT, "node_modules"), join(source, "node_modules"));
  const stdout = await runProgram(source, "npm", ["pack", "--silent"]);
  return join(source, stdout.trim().split("\n").at(-1) ?? "");
}

async function installPackage(directory: string, spec: string): Promise<void> {
  await mkdir(directory);
  await writeFile(join(directory, "package.json"), "{}");
  await runProgram(directory, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", spec]);
}

async function verifyInstall(directory: string): Promise<void> {
  const home = join(directory, "home");
  const vault = join(home, "vault");
  await mkdir(join(vault, ".obsidian"), { recursive: true });
  const runSkillRunner = (...args: string[]) =>
    runProgram(home, join(directory, "node_modules/.bin/skill-runner"), args, {
      HOME: home,
      PATH: dirname(process.execPath),
    });

  const server = await startScriptedServer();
  try {
    server.reply("The cat sat on the mat.");
    await writeFile(join(home, "note.md"), "The cat basically sat on the mat.\n");
    await runSkillRunner("run", "tighten", "note.md", "--base-url", server.url, "--write");
    assert.equal(await readFile(join(home, "note.md"), "utf8"), "The cat sat on the mat.\n");
    assert.match(JSON.stringify(server.requests[0]?.body), /wordy-phrases\.md/);
  } finally {
    await server.close();
  }

  await runSkillRunner("install", vault);
  const enabled: unknown = JSON.parse(await readFile(join(vault, ".obsidian/community-plugins.json"), "utf8"));
  assert.deepEqual(enabled, ["skill-runner"]);
  const pluginDirectory = join(vault, ".obsidian/plugins/skill-runner");
  assert.ok(existsSync(join(pluginDirectory, "styles.css")), "styles.css was not installed.");
  const host = await launchHost({ pluginDirectory });
  await (await host.openSettings()).getByText("Test connection").waitFor();
  assert.deepEqual(host.errors, []);
}

await using root = await mkdtempDisposable(join(tmpdir(), "skill-runner-install-"));
const source = join(root.path, "source");
await createSnapshot(source);
await installPackage(join(root.path, "packed"), await packTarball(source));
await installPackage(join(root.path, "git"), `git+${pathToFileURL(source).href}`);
await rm(source, { recursive: true });
for (const method of ["packed", "git"]) {
  await verifyInstall(join(root.path, method)).finally(closeBrowser);
  console.log(`The ${method} install rewrote a file with a built-in skill, and installed a plugin that loads.`);
}
