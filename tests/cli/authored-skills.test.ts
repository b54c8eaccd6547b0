import { createSkillNote } from "../support/authoring/sample-vault.ts";
import { createCliFixture } from "../support/cli-fixture.ts";

let cli: Awaited<ReturnType<typeof createCliFixture>>;
afterEach(() => cli.close());

const createVaultFixture = (settings: object) =>
  createCliFixture({
    "vault/.obsidian/plugins/skill-runner/data.json": JSON.stringify({ version: 1, ...settings }),
    "vault/Team/Cut.md": createSkillNote("", "Follow rules.md.\n\n![[Style]]"),
    "vault/Style.md": "Spell numbers out.",
    "files/Team/Cut/rules.md": "Keep the verbs.",
  });
const runJsonCommand = async (...args: string[]) =>
  JSON.parse((await cli.run([...args, "--vault", "vault", "--json"])).stdout);
const listAuthoredSkills = async () =>
  (await runJsonCommand("list")).skills.filter(({ name }) => /cut|new-skill/.test(name));

test("an authored skill is listed once, before an export and after, and sends its embeds and files", async () => {
  cli = await createVaultFixture({ authoring: { scope: "vault", supportingRoot: "~/files" } });
  const expected = [
    {
      name: "cut",
      description: "A skill.",
      path: "Team/Cut.md",
      source: "authored",
      output: "rewrite",
      needsAgent: false,
    },
  ];
  expect(await listAuthoredSkills()).toEqual(expected);
  expect((await cli.run(["export", "vault", "--out", ".claude/skills/vault-skills"])).code).toBe(0);
  expect(await listAuthoredSkills()).toEqual(expected);
  const { system, problems } = await runJsonCommand("inspect", "cut");
  expect(system).toMatch(/Spell numbers out[^]*Keep the verbs/);
  expect(problems).toEqual([]);
});

test.each([{}, { authoring: { scope: "vault" }, skills: { disabledSources: ["authored"] } }])(
  "with the settings %j no authored skill is listed",
  async (settings) => {
    cli = await createVaultFixture(settings);
    expect(await listAuthoredSkills()).toEqual([]);
  },
);
