import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createCliFixture } from "../support/cli-fixture.ts";

const createSkillText = (name, body = "Rewrite it.") =>
  `---\nname: ${name}\ndescription: About ${name}\n---\n${body}\n`;
const SETTINGS_PATH = "vault/.obsidian/plugins/skill-runner/data.json";
const ENABLED_PLUGINS_PATH = "vault/.obsidian/community-plugins.json";

let cli;
afterEach(() => cli.close());
const readHomeFile = (path) => readFile(join(cli.home, path), "utf8");

async function runJsonCommand(...args) {
  const { stdout, code } = await cli.run([...args, "--json"]);
  return {
    code,
    lines: stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  };
}

test("list reads the home directory, the vault's skills directory and the built-ins, and --skills replaces them", async () => {
  cli = await createCliFixture({
    ".claude/skills/mine/SKILL.md": createSkillText("mine"),
    "vault/Prompts/loose.md": createSkillText("loose"),
    [SETTINGS_PATH]: JSON.stringify({ version: 1, skills: { vaultFolder: "Prompts" } }),
    "elsewhere/far/SKILL.md": createSkillText("far"),
  });
  const listSkills = async (...args) => (await runJsonCommand("list", ...args)).lines[0].skills;
  expect((await listSkills("--vault", "vault")).map(({ name }) => name)).toEqual(
    expect.arrayContaining(["loose", "mine", "tighten"]),
  );
  expect(await listSkills("--skills", "elsewhere")).toEqual([
    {
      name: "far",
      description: "About far",
      path: expect.stringContaining("elsewhere/far"),
      source: "extra",
      output: "rewrite",
      needsAgent: false,
    },
  ]);
  expect((await cli.run(["list"])).stdout).toMatch(/^mine +\[claude\] About mine$/m);
});

test("inspect prints one line per skill, in order, including a missing skill", async () => {
  cli = await createCliFixture({
    "a/SKILL.md": createSkillText("a", "Follow BRAND.md and BIG.md."),
    "a/BRAND.md": "Be brief.",
    "a/BIG.md": "x".repeat(200),
  });
  const { code, lines } = await runJsonCommand("inspect", "./a", "nothing", "tighten", "--budget", "100");
  expect(code).toBe(1);
  expect(lines).toMatchObject([
    {
      name: "a",
      references: [{ path: "BRAND.md", hop: 1, chars: 9 }],
      problems: [{ code: "over-budget", path: "BIG.md" }],
    },
    { name: "nothing", references: [], problems: [{ code: "no-skill" }], system: "" },
    { name: "tighten" },
  ]);
  expect(lines[0].system).toContain("Be brief.");
});

test("install keeps the settings and the other plugins, and enables this one once", async () => {
  cli = await createCliFixture({ [SETTINGS_PATH]: "my settings", [ENABLED_PLUGINS_PATH]: '\uFEFF["dataview"]\r\n' });
  for (let round = 0; round < 2; round++) expect((await cli.run(["install", "vault"])).code).toBe(0);
  expect(JSON.parse(await readHomeFile(ENABLED_PLUGINS_PATH))).toEqual(["dataview", "skill-runner"]);
  expect(await readHomeFile(SETTINGS_PATH)).toBe("my settings");
  expect(await readdir(join(cli.home, SETTINGS_PATH, ".."))).toEqual([
    "data.json",
    "main.js",
    "manifest.json",
    "styles.css",
  ]);
});

test("install does not overwrite a corrupt plugin list, and does not create a vault", async () => {
  cli = await createCliFixture({ [ENABLED_PLUGINS_PATH]: '["dataview",' });
  expect(await runJsonCommand("install", "vault")).toMatchObject({
    code: 1,
    lines: [{ ok: false, problems: [{ code: "damaged" }] }],
  });
  expect(await readHomeFile(ENABLED_PLUGINS_PATH)).toBe('["dataview",');
  expect((await cli.run(["install", "valut"])).code).toBe(1);
  expect(await readdir(cli.home)).toEqual(["vault"]);
});

test("validate and export report counts, and an error stops both", async () => {
  cli = await createCliFixture({
    "good/Edit.md": "---\ntype: skill\ndescription: Edits\n---\nEdit it.",
    "bad/Edit.md": '---\ntype: skill\nparent: "[[Nobody]]"\n---\nEdit it.',
  });
  expect(await runJsonCommand("export", "good", "--out", "out")).toMatchObject({
    code: 0,
    lines: [{ ok: true, counts: { skills: 1 } }],
  });
  expect(await readHomeFile("out/skills/edit/SKILL.md")).toContain("Edit it.");
  expect(await runJsonCommand("validate", "bad")).toMatchObject({ code: 1, lines: [{ ok: false }] });
  expect((await cli.run(["export", "bad", "--out", "none"])).code).toBe(1);
  expect(await readdir(cli.home)).not.toContain("none");
});

test.each([
  [[]],
  [["frobnicate"]],
  [["list", "--nope"]],
  [["list", "--write"]],
  [["inspect"]],
  [["inspect", "tighten", "--budget", "lots"]],
  [["run", "tighten", "--write"]],
  [["run", "tighten", "a.md", "--provider", "other"]],
  [["export", "vault"]],
])("a usage error exits with 2, and is printed as JSON with --json: %j", async (args) => {
  cli = await createCliFixture();
  expect(await runJsonCommand(...args)).toMatchObject({
    code: 2,
    lines: [{ problems: [{ severity: "error", code: "usage" }] }],
  });
});
