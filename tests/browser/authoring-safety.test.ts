import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createNoteText, createSkillNote, NEWSROOM_NOTES } from "../support/authoring/sample-vault.ts";
import { parseFrontMatterYaml, readFiles } from "../support/authoring/workspace.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();

/** The open note is Note.md, with `text`. */
async function createAuthoringFixture(text, { vault = NEWSROOM_NOTES, authoring = {}, ...options } = {}) {
  const settings = { authoring: { scope: "vault", ...authoring } };
  const { host, page } = await createFixture(text, { vault, settings, ...options });
  const plan = page.locator(".skill-runner-plan");
  return {
    host,
    page,
    plan,
    readNote: () => readFile(join(host.vaultPath, "Note.md"), "utf8"),
    readOutput: () => readFiles(join(host.home, ".claude/skills/vault-skills")),
    async confirmPlan() {
      await plan.getByRole("button", { name: "Export", exact: true }).click();
      await plan.waitFor({ state: "detached" });
    },
    async markNote(...answers) {
      await host.runCommand("authoring-mark");
      for (const [index, answer] of answers.entries()) {
        await page.getByPlaceholder(["What is this note?", "Which agent is its parent?"][index]).fill(answer);
        await page.keyboard.press("Enter");
      }
    },
  };
}

// With a fake clock, the editor's delayed save never runs.
test("an export takes the unsaved text of the editor", async () => {
  const { host, page, confirmPlan, readOutput } = await createAuthoringFixture(createSkillNote("", "Old text."), {
    fakeClock: true,
  });
  await host.selectText("Old");
  await page.keyboard.type("New");
  await host.runCommand("authoring-export");
  await confirmPlan();
  expect((await readOutput())["skills/note/SKILL.md"]).toContain("New text.");
});

test("marking keeps the unsaved text of the editor", async () => {
  const { host, page, markNote, readNote } = await createAuthoringFixture("Old text.\n", { fakeClock: true });
  await host.selectText("Old");
  await page.keyboard.type("New");
  await markNote("command");
  await host.waitForNotice("Marked as command.");
  expect(await readNote()).toBe("---\ntype: command\n---\nNew text.\n");
  expect(await host.getText()).toBe(await readNote());
});

test("a plan that has become outdated is shown again, and nothing is written", async () => {
  const { host, plan, confirmPlan, readOutput } = await createAuthoringFixture("Text.\n");
  await host.runCommand("authoring-export");
  await plan.getByText("commands/standup.md").waitFor();
  await host.updateVault({ "Team/Standup.md": "No longer marked." });
  await plan.getByRole("button", { name: "Export", exact: true }).click();
  await host.waitForNotice("changed after the plan was shown");
  await plan.getByText("2 skills, 3 agents and 3 policies.").waitFor();
  expect(await readOutput()).toEqual({});
  await confirmPlan();
  expect(Object.keys(await readOutput())).toContain("skills/trim/SKILL.md");
});

test("export on save asks before it removes a skill, a policy or an embed", async () => {
  const { host, page, plan, confirmPlan, readOutput } = await createAuthoringFixture("Text.\n", {
    authoring: { exportOnSave: true },
  });
  await host.runCommand("authoring-export");
  await confirmPlan();
  const before = await readOutput();
  await host.updateVault({
    "Team/Skills/Résumé.md": createNoteText("type: Skill"),
    "Team/Policies/Spelling.md": createNoteText("type: polcy"),
    "House style.md": "## Figures\n\nUse figures. %% Ask Ana. %%",
  });
  await host.waitForNotice("It would remove skills/resume/SKILL.md, the policy Team/Policies/Spelling.md, the embed");
  expect(await readOutput()).toEqual(before);
  await page.getByRole("button", { name: "Review" }).click();
  await plan.getByText("Team/Policies/Spelling.md from agents/copy-desk.md").waitFor();
  await confirmPlan();
  expect(Object.keys(await readOutput())).not.toContain("skills/resume/SKILL.md");
});

test("information in a plan is not listed as a warning", async () => {
  const { host, plan } = await createAuthoringFixture(createSkillNote("", "Text. %% Private. %%"));
  await host.runCommand("authoring-export");
  await plan.getByText("Information (1)").waitFor();
  expect(await plan.innerText()).not.toContain("Warning");
});

test("marking asks before it overwrites the properties of an unmarked note", async () => {
  const text = createNoteText('type: meeting\nparent: "[[Projects]]"');
  const { page, markNote, readNote } = await createAuthoringFixture(text);
  await markNote("skill", "copy");
  await page.getByText('would overwrite type: "meeting" and parent: "[[Projects]]"').waitFor();
  expect(await readNote()).toBe(text);
  expect(await page.locator(":focus").innerText()).toBe("Cancel");
  await page.getByRole("button", { name: "Overwrite" }).click();
  await waitUntil(async () => (await readNote()).includes("Copy desk"));
  expect(parseFrontMatterYaml(await readNote())).toEqual({ type: "skill", parent: "[[Copy desk]]" });
});

test("the first agent can be marked as the root", async () => {
  const { host, markNote, readNote } = await createAuthoringFixture("Text.\n", { vault: {} });
  await markNote("agent", "make it the root");
  await host.waitForNotice("Marked as the root agent.");
  expect(parseFrontMatterYaml(await readNote())).toEqual({ type: "agent", root: true });
});
