import { link, mkdir, readdir, readFile, utimes } from "node:fs/promises";
import { join } from "node:path";
import { NEWSROOM_NOTES } from "../support/authoring/sample-vault.ts";
import { createCliFixture } from "../support/cli-fixture.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";
import { waitUntil } from "../support/wait-until.ts";
import { writeFiles } from "../support/write-files.ts";

const TEXT = "The hall was really very cold.\n";
const REPLIES = ["The hall was very cold.", "The hall was really cold."];

let cli, model;
beforeEach(async () => {
  model = await startScriptedServer();
  cli = await createCliFixture({ "notes/note.md": TEXT });
});
afterEach(() => Promise.all([cli.close(), model.close()]));

const getPath = (name = "") => join(cli.home, "notes", name);
const startWrite = () => cli.start(["run", "tighten", "notes/note.md", "--write", "--base-url", model.url]);

/** Holds the directory's lock as the test's own process, and returns the function that makes that entry stale. */
async function holdLock() {
  const entryPath = getPath(`.skill-runner-lock/${process.pid}_test`);
  await mkdir(entryPath, { recursive: true });
  return () => utimes(entryPath, 0, 0);
}

test("of two runs that read the same text, one writes and the other fails", async () => {
  const releaseLock = await holdLock();
  model.reply(...REPLIES);
  const runs = [startWrite(), startWrite()];
  await waitUntil(() => model.requests.length === 2);
  await releaseLock();
  const [winner, loser] = (await Promise.all(runs.map(({ result }) => result))).sort((a, b) => a.code - b.code);
  expect(loser).toMatchObject({ code: 1, stderr: expect.stringContaining("changed while the model worked") });
  expect(winner).toMatchObject({ code: 0, stdout: await readFile(getPath("note.md"), "utf8") });
  expect(await readdir(getPath())).toEqual(["note.md"]);
});

test("--write keeps a hard link", async () => {
  await link(getPath("note.md"), getPath("twin.md"));
  model.reply(REPLIES[0]);
  await startWrite().result;
  expect(await readFile(getPath("twin.md"), "utf8")).toBe(`${REPLIES[0]}\n`);
  expect(await readdir(getPath())).toEqual(["note.md", "twin.md"]);
});

test.each(["SIGTERM", "SIGHUP", "SIGINT"])(
  "%s during a write lets it finish, and leaves no other file",
  async (signal) => {
    // The preloaded module signals its own process while the temporary file exists.
    const preload = `import fs from "node:fs/promises";
    const { chmod } = fs;
    fs.chmod = (...args) => (process.kill(process.pid, "${signal}"), chmod(...args));`;
    await writeFiles(cli.home, { "preload.mjs": preload });
    model.reply(REPLIES[0]);
    const args = ["run", "tighten", "notes/note.md", "--write", "--base-url", model.url];
    await cli.run(args, { env: { NODE_OPTIONS: "--import ./preload.mjs" } });
    expect(await readFile(getPath("note.md"), "utf8")).toBe(`${REPLIES[0]}\n`);
    expect(await readdir(getPath())).toEqual(["note.md"]);
  },
);

test("exports in several processes all succeed", async () => {
  await writeFiles(join(cli.home, "vault"), NEWSROOM_NOTES);
  const results = await Promise.all([1, 2, 3].map(() => cli.run(["export", "vault", "--out", "out"])));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
});
