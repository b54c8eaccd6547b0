import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { writeFiles, type FileContents } from "./write-files.ts";

const CLI_PATH = join(import.meta.dirname, "../../dist/cli.js");

/** Runs the built command line with a temporary directory as its cwd and HOME, in an otherwise empty environment. */
export async function createCliFixture(files: FileContents = {}) {
  const home = await realpath(await mkdtemp(join(tmpdir(), "skill-runner-cli-")));
  await writeFiles(home, files);

  function start(args: string[], { input = "", env = {} } = {}) {
    const child = spawn(process.execPath, [CLI_PATH, ...args], { cwd: home, env: { HOME: home, ...env } });
    // The child stops reading stdin at its input size limit, which causes EPIPE here.
    child.stdin.on("error", () => {}).end(input);
    const outputs = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return {
      child,
      result: outputs.then(([stdout, stderr, [code]]) => ({ stdout, stderr, code: code as number })),
    };
  }

  return {
    home,
    start,
    run: (...args: Parameters<typeof start>) => start(...args).result,
    close: () => rm(home, { recursive: true, force: true }),
  };
}
