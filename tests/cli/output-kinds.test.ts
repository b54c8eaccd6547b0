import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { applyChanges } from "../../src/core/diff/changes.ts";
import { createCliFixture } from "../support/cli-fixture.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

const NOTE = "\uFEFF---\r\ntags: [old] # mine\r\n---\r\nMara came in.\r\n\r\nShe was very angry.\r\n";
const CANVAS = '{"nodes":[{"id":"a","type":"text","text":"A","x":0,"y":0,"width":9,"height":9}],"edges":[]}';

let cli, model;
beforeEach(async () => {
  model = await startScriptedServer();
  cli = await createCliFixture({
    "note.md": NOTE,
    "skills/reader/SKILL.md": "Critique the scene.",
    "skills/ship/SKILL.md": "Deploy the branch to the server.\n\n```bash\ngit push\n```",
    "vault/.obsidian/app.json": "{}",
    "vault/Book.md": "---\nrating: 4\n---\n",
  });
});
afterEach(() => Promise.all([cli.close(), model.close()]));

const runSkill = (skill, ...flags) => cli.run(["run", skill, "note.md", "--base-url", model.url, ...flags]);
const runJson = async (...args) => JSON.parse((await runSkill(...args, "--json")).stdout);
const readText = (path) => readFile(join(cli.home, path), "utf8");

test("list and inspect have the output kind and needsAgent", async () => {
  const { skills } = JSON.parse((await cli.run(["list", "--skills", "skills", "--json"])).stdout);
  expect(skills).toMatchObject([{ name: "reader", output: "feedback", needsAgent: false }, { needsAgent: true }]);
  const inspected = JSON.parse((await cli.run(["inspect", "fill-properties", "--json"])).stdout);
  expect(inspected).toMatchObject({ output: "properties", needsAgent: false });
});

test("feedback leaves the text as it is, and its comments have offsets in the file", async () => {
  const reply = '1. "very angry" is told.\n2. "Mara came in" is flat.';
  model.reply(`<think>Hm.</think>${reply}`, reply);
  const report = await runJson("skills/reader");
  expect(report).toMatchObject({ status: "ready", output: "feedback", reply, text: NOTE, changes: [] });
  expect(report.comments.map(({ from, to }) => NOTE.slice(from, to))).toEqual(["very angry", "Mara came in"]);
  expect(await runSkill("skills/reader")).toMatchObject({ stdout: `${reply}\n`, code: 0 });
});

test("--output rewrite treats any skill as a rewrite", async () => {
  model.reply("Mara came in.\n\nShe was angry.");
  expect((await runSkill("skills/reader", "--output", "rewrite", "--write")).code).toBe(0);
  expect(await readText("note.md")).toBe(NOTE.replace("very ", ""));
});

test.each([
  [["--write"], 1, "--output rewrite"],
  [["--out", "note.md"], 1, "already exists"],
  [["--out", "missing/new.md"], 1, "not a directory"],
  [["--out", "new.md", "--output", "rewrite"], 2, "--out saves only"],
  [["--parts"], 2, "--parts applies only"],
  [["--output", "essay"], 2, '"essay" in --output'],
])("%j is refused before any request", async (flags, code, message) => {
  expect(await runSkill("skills/reader", ...flags)).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect(model.requests).toEqual([]);
  expect(await readText("note.md")).toBe(NOTE);
});

test.each([
  ["new.md", "```markdown\n# Plan\n```", "# Plan\n"],
  ["new.canvas", `Here:\n\n\`\`\`json\n${CANVAS}\n\`\`\``, `${CANVAS}\n`],
])("--out saves a document as %s", async (path, reply, expected) => {
  model.reply(reply);
  expect((await runSkill("skills/reader", "--output", "document", "--out", path)).code).toBe(0);
  expect(await readText(path)).toBe(expected);
});

test.each([
  ["new.canvas", CANVAS.replace('"x":0,', "")],
  ["new.base", "No base here."],
  ["new.md", "See ![](https://example.com/a.png)."],
])("--out refuses an invalid or active %s, and still prints the reply", async (path, reply) => {
  model.reply(reply);
  const result = await runSkill("skills/reader", "--output", "document", "--out", path);
  expect(result).toMatchObject({ code: 1, stdout: `${reply}\n` });
  expect(await readdir(cli.home)).not.toContain(path);
});

test("properties are merged into the front matter, with the vault's types", async () => {
  model.reply('```yaml\ntags: [new]\nrating: "5"\n```');
  const expected = NOTE.replace("[old] # mine", "[old, new] # mine\r\nrating: 5");
  const report = await runJson("fill-properties", "--vault", "vault", "--write");
  expect(report).toMatchObject({ status: "ready", output: "properties", text: expected });
  expect(applyChanges(NOTE, report.changes)).toBe(expected);
  expect(await readText("note.md")).toBe(expected);
});
