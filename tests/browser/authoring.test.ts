import { execFile } from "node:child_process";
import { readFile, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import {
  createAgentNote,
  createNoteText,
  createSkillNote,
  NEWSROOM_FILES,
  NEWSROOM_NOTES,
} from "../support/authoring/sample-vault.ts";
import { parseFrontMatterYaml, readFiles } from "../support/authoring/workspace.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { getSettingRow } from "../support/browser/setting-row.ts";
import { waitUntil } from "../support/wait-until.ts";
import { writeFiles } from "../support/write-files.ts";

const createFixture = usePreviewFixtures();

async function createAuthoringFixture({ vault = {}, authoring = {}, ...options } = {}) {
  const settings = { authoring: { scope: "vault", ...authoring } };
  const fixture = await createFixture("A draft that is long.\n", {
    vault: { ...NEWSROOM_NOTES, ...vault },
    settings,
    ...options,
  });
  const { host, page } = fixture;
  const outputDirectory = join(host.home, ".claude/skills/vault-skills");
  const plan = page.locator(".skill-runner-plan");
  const tree = page.locator(".skill-runner-tree");
  const exportButton = plan.getByRole("button", { name: "Export", exact: true });
  return {
    ...fixture,
    outputDirectory,
    plan,
    tree,
    exportButton,
    readOutput: () => readFiles(outputDirectory),
    getTreeItem: (name) => tree.locator(`li[data-name="${name}"]`),
    async exportAll() {
      await host.runCommand("authoring-export");
      await exportButton.click();
      await plan.waitFor({ state: "detached" });
    },
    async listOfferedSkills(query) {
      await host.runCommand("run");
      await page.locator(".prompt-input").fill(query);
      const titles = page.locator(".suggestion-item .skill-runner-option-title > :first-child");
      await titles.getByText(query, { exact: true }).waitFor();
      const names = await titles.allInnerTexts();
      await page.keyboard.press("Escape");
      return names.filter((name) => name.endsWith(query));
    },
  };
}

test("disabled authoring does no I/O, and each command says how to enable it", async () => {
  const { host, page, tree } = await createAuthoringFixture({ authoring: { scope: "off" } });
  expect(await page.getByLabel("Export authored notes").isVisible()).toBe(false);
  await host.runCommand("authoring-export");
  await host.waitForNotice("Authoring is off");
  await host.runCommand("authoring-tree");
  await tree.getByText("Authoring is off").waitFor();
  expect(host.ioLog.filter((line) => !line.includes("data.json"))).toEqual([]);
});

test("with authoring enabled, loading reads no note and writes nothing", async () => {
  const { host } = await createAuthoringFixture({ authoring: { exportOnSave: true }, fakeClock: true });
  await host.advanceClock(5000);
  expect([host.ioLog.filter((line) => !line.includes("data.json")), await readFiles(host.home)]).toEqual([[], {}]);

  // Control: the same interval is long enough to observe an export on save.
  await host.updateVault({ "Extra.md": createSkillNote() });
  await host.advanceClock(5000);
  expect(await host.getNotices()).toEqual([expect.stringContaining("once by hand")]);
});

test("the plan lists embedded notes before any write, and the export equals the command line's", async () => {
  const irregularNotes = {
    "Team/Loose.md": createNoteText("type: skill\ndescription: Use when: loose", "![[house STYLE#numbers]]").replaceAll(
      "\n",
      "\r\n",
    ),
  };
  const { host, page, plan, outputDirectory, readOutput, exportButton } = await createAuthoringFixture({
    vault: { ...irregularNotes, "Car insurance.md": createNoteText("type: policy", "Not for export.") },
    home: { "files/Team/Skills/Trim/rules.md": "Cut adverbs." },
    authoring: { scope: "folder", folder: "Team", supportingRoot: "~/files", pluginName: "newsroom" },
  });
  await page.getByLabel("Export authored notes").click();
  await plan.getByText("3 skills, 3 agents, 3 policies and 1 command. 1 warning.").waitFor();
  await plan.locator(".skill-runner-plan-row", { hasText: "House style.md in Team/Skills/Trim.md" }).waitFor();
  expect(await readOutput()).toEqual({});
  await exportButton.press("Enter");
  await host.waitForNotice("/reload-plugins");
  const written = await readOutput();
  expect(Object.keys(written)).toEqual([...NEWSROOM_FILES, "skills/loose/SKILL.md", "skills/trim/rules.md"].sort());
  expect(JSON.stringify(written)).not.toContain("Not for export");

  await rm(outputDirectory, { recursive: true });
  const cli = [resolve(import.meta.dirname, "../../dist/cli.js"), "export", host.vaultPath, "--out", outputDirectory];
  await promisify(execFile)(process.execPath, cli, { env: { HOME: host.home } });
  expect(await readOutput()).toEqual(written);
});

test("an error blocks the export, and its link opens the note", async () => {
  const { host, plan, exportButton } = await createAuthoringFixture({
    vault: { "Bad.md": createSkillNote("parent: Nobody") },
  });
  await host.runCommand("authoring-export");
  await plan.getByText("Its parent [[Nobody]] is not in the vault.").waitFor();
  expect(await exportButton.isDisabled()).toBe(true);
  await plan.getByRole("button", { name: "Cancel" }).click();
  await host.runCommand("authoring-validate");
  await plan.getByText("1 error blocks the export.").waitFor();
  await plan.getByRole("button", { name: "Bad.md" }).click();
  await waitUntil(async () => (await host.getText()).includes("parent: Nobody"));
});

test("a conflict requires confirmation, and a new conflict requires it again", async () => {
  const { host, plan, outputDirectory, readOutput, exportButton } = await createAuthoringFixture({
    home: { ".claude/skills/vault-skills/agents/editor.md": "Mine." },
  });
  await host.runCommand("authoring-export");
  await plan.getByText("Conflicts (1)").waitFor();
  expect(await exportButton.isDisabled()).toBe(true);
  await plan.getByRole("checkbox").check();
  await writeFiles(outputDirectory, { "agents/vault.md": "Also mine." });
  await exportButton.click();
  await plan.getByText("Conflicts (2)").waitFor();
  expect(Object.values(await readOutput())).toEqual(["Mine.", "Also mine."]);
  await plan.getByRole("checkbox").check();
  await exportButton.click();
  await host.waitForNotice("Exported");
  expect(Object.values(await readFiles(join(outputDirectory, ".vault-skills-replaced"))).sort()).toEqual([
    "Also mine.",
    "Mine.",
  ]);
});

test("a release suggests the next patch, checks the version, and stamps it", async () => {
  const home = {
    "repo/.git/HEAD": "",
    "repo/.claude-plugin/plugin.json": '{"name": "vault-skills", "version": "1.2.3"}',
  };
  const { host, plan } = await createAuthoringFixture({ home, authoring: { releaseFolder: "~/repo" } });
  await host.runCommand("authoring-release");
  const version = plan.getByLabel("Version, now 1.2.3");
  expect(await version.inputValue()).toBe("1.2.4");
  await version.fill("two");
  expect(await plan.getByRole("button", { name: "Release" }).isDisabled()).toBe(true);
  await version.fill("1.0.0");
  await plan.getByText("1.0.0 is not above 1.2.3").waitFor();
  await version.fill("2.0.0");
  await version.press("Enter");
  await host.waitForNotice("Released 2.0.0");
  expect(await readFile(join(host.home, "repo/.claude-plugin/plugin.json"), "utf8")).toContain('"version": "2.0.0"');
});

test("the tree updates on changes, shows each problem on its note, collapses, and opens notes", async () => {
  const { host, tree, getTreeItem } = await createAuthoringFixture({
    vault: { "Markup.md": createAgentNote('label: "<img src=x>"') },
  });
  await host.runCommand("authoring-tree");
  await getTreeItem("editor").locator('> ul > li[data-name="copy-desk"] li[data-kind="policy"]').waitFor();
  await getTreeItem("markup").getByText("<img src=x>").waitFor();

  await host.updateVault({ "Team/Copy desk.md": createAgentNote("parent: Nobody") });
  await getTreeItem("copy-desk").getByText("Its parent [[Nobody]] is not in the vault.").waitFor();
  await getTreeItem("spelling").getByText("does not reach the root").waitFor();
  expect(await getTreeItem("editor").locator("li").count()).toBe(2);

  await getTreeItem("trim").getByRole("button").click();
  await waitUntil(async () => (await host.getText()).includes("Cut what the reader"));
  await tree.getByLabel("Fold Editor").press("Enter");
  await rename(join(host.vaultPath, "Markup.md"), join(host.vaultPath, "Renamed.md"));
  await host.updateVault();
  await getTreeItem("renamed").waitFor();
  expect(await getTreeItem("trim").isVisible()).toBe(false);
  await host.unloadPlugin();
  expect(await host.listLeaks()).toEqual([]);
});

test.each([false, true])("a note is marked by choosing its kind, then its parent (on a phone: %s)", async (mobile) => {
  const { host, page, getTreeItem } = await createAuthoringFixture({ mobile });
  await host.runCommand("authoring-mark");
  for (const [question, answer] of [
    ["What is this note?", "skill"],
    ["Which agent is its parent?", "copy"],
  ]) {
    await page.getByPlaceholder(question).fill(answer);
    await page.keyboard.press("Enter");
  }
  await host.waitForNotice("Marked as skill, under Copy desk.");
  const text = await readFile(join(host.vaultPath, "Note.md"), "utf8");
  expect([parseFrontMatterYaml(text), text.endsWith("---\nA draft that is long.\n")]).toEqual([
    { type: "skill", parent: "[[Copy desk]]" },
    true,
  ]);
  await host.runCommand("authoring-tree");
  await getTreeItem("copy-desk").locator('li[data-name="note"]').waitFor();
  expect((await host.listCommands()).includes("authoring-export")).toBe(!mobile);
});

test("marking a note keeps its parent when there is no agent to choose", async () => {
  const { host, page } = await createAuthoringFixture({
    vault: { "Own/Draft.md": createNoteText('parent: "[[Projects]]"') },
    authoring: { scope: "folder", folder: "Own" },
  });
  await host.openNote("Own/Draft.md");
  await host.runCommand("authoring-mark");
  await page.getByPlaceholder("What is this note?").fill("skill");
  await page.keyboard.press("Enter");
  await host.waitForNotice("Marked as skill.");
  const text = await readFile(join(host.vaultPath, "Own/Draft.md"), "utf8");
  expect(parseFrontMatterYaml(text)).toEqual({ type: "skill", parent: "[[Projects]]" });
});

test("a misspelt type is reported although unmarked notes are skipped using the metadata cache", async () => {
  const { host, plan } = await createAuthoringFixture({ vault: { "Listed.md": createNoteText("type:\n  - skill") } });
  await host.runCommand("authoring-validate");
  await plan.getByText("its type must be exactly skill").waitFor();
  expect(await plan.getByRole("button", { name: "Listed.md" }).count()).toBe(1);
});

test("an authored skill is listed immediately, runs with the exported text, and is not duplicated by an export", async () => {
  const fixture = await createAuthoringFixture({
    home: { "files/Shorten/rules.md": "Cut adverbs." },
    authoring: { supportingRoot: "~/files" },
  });
  const { host, model, preview } = fixture;
  expect(await fixture.listOfferedSkills("trim")).toEqual(["trim"]);
  await host.updateVault({ "Shorten.md": createSkillNote("", "Follow rules.md.\n\n![[House style#Numbers]]") });
  model.reply("A long draft.");
  await host.selectText("A draft that is long.");
  await fixture.runSkill("shorten");
  await preview.getByText("Context").first().click();
  await preview.getByText("House style.md", { exact: true }).waitFor();
  await fixture.pressKey("Escape");

  await fixture.exportAll();
  const body = (await fixture.readOutput())["skills/shorten/SKILL.md"].split("\n---\n")[1].trim();
  expect(model.requests[0].body.messages[0].content).toContain(body);
  expect(model.requests[0].body.messages[0].content).toContain("Cut adverbs.");
  await host.updateVault({ "Later.md": createSkillNote() });
  await fixture.listOfferedSkills("later");
  expect(await fixture.listOfferedSkills("shorten")).toEqual(["shorten"]);
});

test("an imported skill cannot use type: skill and an embed to read a note", async () => {
  const fixture = await createAuthoringFixture({
    vault: { "_skills/spy.md": createSkillNote("", "![[Diary]]"), "Diary.md": "Private." },
  });
  fixture.model.reply("A long draft.");
  await fixture.runSkill("spy");
  await fixture.pressKey("Escape");
  await fixture.exportAll();
  expect(JSON.stringify([fixture.model.requests[0].body, await fixture.readOutput()])).not.toContain("Private.");
});

test("export on save requires a manual first export, then tracks embeds and new notes", async () => {
  const { host, readOutput, exportAll } = await createAuthoringFixture({
    authoring: { exportOnSave: true },
  });
  await host.updateVault({ "Extra.md": createSkillNote() });
  await host.waitForNotice("once by hand");
  expect(await readOutput()).toEqual({});
  await exportAll();

  const waitForOutput = (predicate) => waitUntil(() => readOutput().then(predicate), predicate.toString());
  await host.updateVault({ "House style.md": "## Numbers\n\nUse figures." });
  await waitForOutput((files) => files["skills/trim/SKILL.md"].includes("Use figures."));
  await host.updateVault({ "Later.md": createSkillNote() });
  await waitForOutput((files) => "skills/later/SKILL.md" in files);
});

test("a note that Obsidian has not indexed yet is read, and an indexed plain one is not", async () => {
  const { host, page, plan } = await createAuthoringFixture();
  await page.evaluate(() => {
    const { metadataCache } = window.app;
    const getOriginalCache = metadataCache.getFileCache.bind(metadataCache);
    metadataCache.getFileCache = (file) =>
      file.basename === "Editor" ? null : file.basename === "Trim" ? {} : getOriginalCache(file);
    delete metadataCache.resolvedLinks["Team/Skills/Trim.md"];
  });
  await host.runCommand("authoring-validate");
  await plan.getByText("2 skills, 3 agents, 3 policies and 1 command. No problems.").waitFor();
  const wasRead = (name) => host.ioLog.some((line) => line.endsWith(name));
  expect([wasRead("Trim.md"), wasRead("Other.md")]).toEqual([true, false]);
});

test("the settings enable authoring for a folder, and reject a plugin name that Claude Code rejects", async () => {
  const { host, page, getTreeItem } = await createAuthoringFixture({ authoring: { scope: "off" } });
  const getRow = (name) => getSettingRow(page, name);
  await host.runCommand("authoring-tree");
  await host.openSettings();
  await getRow("Authoring").click();
  await getRow("Authored notes").locator("select").selectOption("folder");
  expect(await getRow("Plugin name").isVisible()).toBe(false);
  await getRow("Folder").locator("input").fill("Team");
  await getRow("Folder").locator("input").blur();
  await getTreeItem("editor").waitFor();
  await getRow("Plugin name").locator("input").fill("My plugin");
  await page.getByText("cannot be the plugin's name").waitFor();
});
