import { join } from "node:path";
import { createPolicyNote, createSkillNote } from "../support/authoring/sample-vault.ts";
import { readFiles } from "../support/authoring/workspace.ts";
import { createCliFixture } from "../support/cli-fixture.ts";

const VAULT_FILES = {
  "vault/.obsidian/app.json": "{}",
  "vault/Home insurance.md": createPolicyNote("", "Policy number 12345."),
  "vault/Team/Trim.md": createSkillNote(),
  "vault/a.md": "Read Journal/d.md first.",
  "vault/Journal/d.md": "A private entry.",
  "plain/a.md": "Read Journal/d.md first.",
  "plain/Journal/d.md": "A private entry.",
};

let cli;
beforeEach(async () => (cli = await createCliFixture(VAULT_FILES)));
afterEach(() => cli.close());

const runJsonCommand = async (...args) => JSON.parse((await cli.run([...args, "--json"])).stdout);
const readOutput = async () => JSON.stringify(await readFiles(join(cli.home, "out")));

test.each([[["validate", "vault"]], [["export", "vault", "--out", "out", "--force"]]])(
  "%j is refused while the vault's authoring is off",
  async (args) => {
    expect(await runJsonCommand(...args)).toMatchObject({
      ok: false,
      problems: [{ code: "authoring-off", message: expect.stringContaining("--scope") }],
    });
    expect(await readOutput()).toBe("{}");
  },
);

test.each([
  ["Team", 0],
  ["./Team/", 0],
  [".", 1],
])("--scope %s exports the notes under that directory", async (scope, policies) => {
  const report = await runJsonCommand("export", "vault", "--out", "out", "--scope", scope);
  expect(report).toMatchObject({ ok: true, counts: { skills: 1, policies } });
  expect((await readOutput()).includes("12345")).toBe(policies === 1);
});

test.each(["", "..", "/", "Taem", "a.md"])("--scope %j is refused", async (scope) => {
  expect((await runJsonCommand("validate", "vault", "--scope", scope)).problems).toMatchObject([
    { code: "scope-invalid" },
  ]);
});

test.each([
  [["vault/a.md", "--vault", "vault"]],
  [["plain/a.md", "--vault", "plain"]],
  [["vault/a.md"]],
  [["a", "--skills", "vault"]],
])("inspect %j refuses a skill whose directory is a vault's root", async (args) => {
  expect(await runJsonCommand("inspect", ...args)).toMatchObject({ system: "", problems: [{ code: "outside" }] });
});

test("inspect opens a skill in a subdirectory of a vault", async () => {
  expect((await runJsonCommand("inspect", "vault/Team/Trim.md", "--vault", "vault")).system).toContain("Some text.");
});
