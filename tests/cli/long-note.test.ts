import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createCliFixture } from "../support/cli-fixture.ts";
import { correctTypos, echoCorrections } from "../support/servers/echo.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";
import { waitUntil } from "../support/wait-until.ts";

const PARAGRAPHS = ["Ada", "Ben", "Cleo", "Dan"].map((name) =>
  `${name} saw teh harbour. ${`Then ${name} walked along the old wall. `.repeat(28)}`.trim(),
);
const NOTE = `${PARAGRAPHS.join("\r\n\r\n")}\r\n`;

let cli, model;
beforeEach(async () => {
  model = await startScriptedServer();
  cli = await createCliFixture({ "notes/a.md": NOTE });
  echoCorrections(model);
});
afterEach(() => Promise.all([cli.close(), model.close()]));

const runProofread = (...args) => cli.run(["run", "proofread", "notes/a.md", "--base-url", model.url, ...args]);
const takeRequestCount = () => model.requests.splice(0).length;

test("a second pass sends only the edited block, and --all-blocks sends them all", async () => {
  const path = join(cli.home, "notes/a.md");
  await runProofread("--write");
  expect([await readFile(path, "utf8"), takeRequestCount()]).toEqual([correctTypos(NOTE), 4]);

  await writeFile(path, correctTypos(NOTE).replace("Cleo saw the", "Cleo saw teh"));
  const { stdout, stderr } = await runProofread();
  expect([stdout, takeRequestCount()]).toEqual([correctTypos(NOTE), 1]);
  expect(stderr).toMatch(/Skipped 3 blocks.*--all-blocks/);

  await runProofread("--all-blocks");
  expect(takeRequestCount()).toBe(4);
  expect(await readdir(join(cli.home, "notes"))).toEqual(["a.md"]);
});

test("--concurrency sends the groups side by side", async () => {
  const until = waitUntil(() => model.requests.length === 4);
  echoCorrections(model, () => ({ until }));
  expect(await runProofread("--concurrency", "4")).toMatchObject({ stdout: correctTypos(NOTE), code: 0 });
});

test("--write writes nothing if a group fails", async () => {
  echoCorrections(model, (passage) => passage.startsWith("Ben") && { status: 500, body: {} });
  expect(await runProofread("--write")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Part 2 of 4 did not"),
  });
  expect(await readFile(join(cli.home, "notes/a.md"), "utf8")).toBe(NOTE);
});

test.each(["0", "1.5", "65", "many"])("--concurrency %s is a usage error", async (value) => {
  expect(await runProofread("--concurrency", value)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--concurrency"),
  });
});
