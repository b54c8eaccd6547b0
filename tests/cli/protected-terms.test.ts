import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createCliFixture } from "../support/cli-fixture.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

const NOTE = "---\r\na: 1\r\n---\r\nThe colour of teh sky\r\nis why we log in each day.\r\n";
const REPLY = "The color of the sky\nis why we sign in each day.";
const FILES = {
  "vault/Note.md": NOTE,
  "vault/.obsidian/plugins/skill-runner/data.json": JSON.stringify({
    version: 2,
    skills: { terms: ["colour", "Codename"], preferences: [{ name: "simplify", terms: ["log in"] }] },
  }),
};

let cli, model;
beforeEach(async () => ([cli, model] = await Promise.all([createCliFixture(FILES), startScriptedServer()])));
afterEach(() => Promise.all([cli.close(), model.close()]));

function runSkill(skill, ...flags) {
  model.reply(REPLY);
  return cli.run(["run", skill, "vault/Note.md", "--vault", "vault", "--base-url", model.url, ...flags]);
}

test("the text omits a change to a term of the vault or the skill, says why, and sends no term", async () => {
  const { stdout, stderr, code } = await runSkill("simplify");
  expect([stdout, code]).toEqual([NOTE.replace("teh", "the"), 0]);
  expect(stderr).toContain("Rejected “colour” → “color”: “colour” is a protected term.");
  expect(stderr).toContain("“log in” is a protected term.");
  expect(stderr).toContain("--accept-all");
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain("Codename");
});

test("the JSON lists a rejected change with its offsets in the file, and another skill's terms do not apply", async () => {
  const { text, changes, rejected } = JSON.parse((await runSkill("tighten", "--json")).stdout);
  expect(text).toBe(NOTE.replace("teh", "the").replace("log", "sign"));
  expect(changes.map(({ insert }) => insert)).toEqual(["the", "sign"]);
  const from = NOTE.indexOf("colour");
  expect(rejected).toMatchObject([{ from, to: from + 6, insert: "color", code: "protected-term" }]);
});

test.each([
  [[], NOTE.replace("teh", "the")],
  [["--accept-all"], NOTE.replace("teh", "the").replace("colour", "color").replace("log", "sign")],
])("--write with %j", async (flags, expected) => {
  expect((await runSkill("simplify", "--write", ...flags)).code).toBe(0);
  expect(await readFile(join(cli.home, "vault/Note.md"), "utf8")).toBe(expected);
});
