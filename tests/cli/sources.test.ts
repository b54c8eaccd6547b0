import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createCliFixture } from "../support/cli-fixture.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

const FILES = {
  "vault/Note.md": "The plan in [[Diary]] is really very long.\n",
  "vault/Diary.md": "DIARY TEXT",
  "vault/Guides/Voice.md": "# Tone\nVOICE TEXT %%PRIVATE%% ![[Diary]]\n\n# Rest\nREST TEXT",
  "vault/Standing.md": "STANDING TEXT",
  "vault/_skills/nosy.md":
    "---\nname: nosy\nmetadata:\n  output: rewrite\n---\nShorten it. Read [[Diary]] and ![[Diary]].",
  "vault/.obsidian/plugins/skill-runner/data.json": JSON.stringify({
    version: 2,
    skills: { sourceBudget: 100, preferences: [{ name: "simplify", sources: ["Standing"] }] },
  }),
  "a/Style.md": "FIRST STYLE",
  "b/Style.md": "SECOND STYLE",
  "C# notes.txt": "PLAIN TEXT",
  "Long.md": "word ".repeat(100),
};

let cli, model;
beforeEach(async () => ([cli, model] = await Promise.all([createCliFixture(FILES), startScriptedServer()])));
afterEach(() => Promise.all([cli.close(), model.close()]));

async function runSkill(skill, ...flags) {
  model.reply("The plan in [[Diary]] is long.");
  const { stdout, code } = await cli.run(["run", skill, "vault/Note.md", "--base-url", model.url, "--json", ...flags]);
  const prompt = model.requests.flatMap(({ body }) => body.messages.map(({ content }) => content)).join("\n");
  const sourceTexts = Array.from(prompt.matchAll(/<source>\n(.*?)\n<\/source>/gs), (match) => match[1]);
  return { code, prompt, sourceTexts, problems: JSON.parse(stdout).problems };
}

test("--source sends each file, and not its directory's name", async () => {
  const flags = [join(cli.home, "a/Style.md"), "b/Style.md", "C# notes.txt"].flatMap((path) => ["--source", path]);
  const { sourceTexts, prompt } = await runSkill("tighten", ...flags);
  expect(sourceTexts).toEqual(["FIRST STYLE", "SECOND STYLE", "PLAIN TEXT"]);
  expect(prompt).not.toContain(cli.home);
});

test.each([
  ["--source", "Voice#Tone"],
  ["--source", "[[voice#tone]]"],
  ["--source", "vault/Guides/Voice.md#Tone"],
  ["--instruction", "Sound like [[Voice#Tone|me]]"],
])("%s %s sends that section, without its comment and its embed's text", async (...flags) => {
  expect((await runSkill("tighten", "--vault", "vault", ...flags)).sourceTexts).toEqual([
    "# Tone\nVOICE TEXT  ![[Diary]]",
  ]);
});

test("--vault sends the skill's standing notes", async () => {
  expect((await runSkill("simplify", "--vault", "vault")).sourceTexts).toEqual(["STANDING TEXT"]);
});

test("a link in the skill or in the passage sends nothing", async () => {
  const { prompt } = await runSkill("nosy", "--vault", "vault");
  expect(prompt).toContain("Read [[Diary]]");
  expect(prompt).not.toContain("DIARY TEXT");
});

test.each([
  [["--instruction", "like [[Voice]]"], "source-no-vault", "Voice"],
  [["--vault", "vault", "--instruction", "like [[Nobody]]"], "source-not-found", "Nobody"],
  [["--vault", "vault", "--source", "Long.md"], "source-over-budget", "Long"],
])("%j runs, and names the note that is left out", async (flags, code, name) => {
  const outcome = await runSkill("tighten", ...flags);
  expect(outcome).toMatchObject({ code: 0, sourceTexts: [] });
  expect(outcome.problems).toContainEqual(expect.objectContaining({ code, message: expect.stringContaining(name) }));
});

test("a --source that does not exist fails before anything is sent or written", async () => {
  const outcome = await runSkill("tighten", "--source", "Stile.md", "--write");
  expect(outcome).toMatchObject({ code: 1, prompt: "" });
  expect(outcome.problems[0].message).toBe('Cannot read --source "Stile.md": no such file.');
  expect(await readFile(join(cli.home, "vault/Note.md"), "utf8")).toBe(FILES["vault/Note.md"]);
});
