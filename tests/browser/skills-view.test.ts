import { strToU8, zipSync } from "fflate";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createDefaultConnection } from "../../src/core/providers/descriptors/registry.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { getSettingRow } from "../support/browser/setting-row.ts";
import { renderSkillText, writeFileTree } from "../support/skills/file-tree.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const NOTE = "The cat is sitting on the mat.\n";

async function openSkillsView(options = {}, links = {}) {
  const fixture = await createFixture(NOTE, options);
  writeFileTree(fixture.host.root, links);
  await fixture.host.runCommand("show-skills");
  const view = fixture.page.locator(".skill-runner-skills");
  await view.locator(".skill-runner-skill").first().waitFor();
  const getSkillRow = (name) =>
    view
      .locator(".skill-runner-skill")
      .filter({ has: fixture.page.locator(".skill-runner-skill-name").getByText(name, { exact: true }) });
  const expandSkill = async (name) => (await getSkillRow(name).locator("summary").click(), getSkillRow(name));
  return {
    ...fixture,
    view,
    getSkillRow,
    expandSkill,
    getSkillNames: () => view.locator(".skill-runner-skill-name").allTextContents(),
  };
}

async function chooseFile({ host, page }, name, bytes) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), host.runCommand("import-skills")]);
  await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });
  return page.locator(".skill-runner-import");
}

const createZip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
const readText = (path) => readFileSync(path, "utf8");

test("the view shows each skill's source, what it shadows and what is broken, as text and without a notice", async () => {
  const { host, view, getSkillRow, expandSkill, getSkillNames } = await openSkillsView(
    {
      vault: { "_skills/tighten.md": "Cut <img src=x> hard.", "_skills/README.md": "About" },
      home: { ".agents/skills/deploy/SKILL.md": renderSkillText("deploy", "Run scripts/go.sh") },
    },
    {
      "home/.claude/skills/deploy": { link: "/home/.agents/skills/deploy" },
      "home/.claude/skills/dead": { link: "/x" },
    },
  );
  expect((await getSkillNames()).slice(0, 3)).toEqual(["tighten", "deploy", "change-tone"]);
  expect(await getSkillRow("deploy").innerText()).toMatch(/~\/\.claude\/skills\s*Expects scripts/);
  await (await expandSkill("tighten")).getByText("Used instead of built-in/tighten/SKILL.md").waitFor();
  await getSkillRow("tighten").getByText("Cut <img src=x> hard.").waitFor();
  await view.getByText(/dead: This link leads nowhere/).waitFor();
  await view.getByLabel("Search skills").fill("DEPLOY about");
  expect(await getSkillNames()).toEqual(["deploy"]);
  expect(await host.getNotices()).toEqual([]);
});

test("a skill added, edited or removed shows without a restart", async () => {
  const { host, page, getSkillRow } = await openSkillsView({
    home: { ".claude/skills/old/SKILL.md": renderSkillText("old") },
  });
  await host.updateVault({ "_skills/mine.md": "First." });
  await getSkillRow("mine").getByText("First.").waitFor();
  await host.updateVault({ "_skills/mine.md": "Second one." });
  await getSkillRow("mine").getByText("Second one.").waitFor();
  rmSync(`${host.home}/.claude/skills/old`, { recursive: true });
  writeFileTree(host.home, { ".claude/skills/new/SKILL.md": renderSkillText("new") });
  await page.evaluate("window.dispatchEvent(new Event('focus'))");
  await getSkillRow("new").waitFor();
  expect(await getSkillRow("old").count()).toBe(0);
});

test("a skill can be pinned and hidden", async () => {
  const { host, page, expandSkill } = await openSkillsView();
  await (await expandSkill("translate")).getByLabel(/^Pin/).check();
  await (await expandSkill("expand")).getByLabel(/^Hide/).check();
  await host.openNote("Note.md");
  await host.runCommand("run");
  const optionTitles = page.locator(".suggestion-item .skill-runner-option-title > :first-child");
  await optionTitles.getByText("tighten").waitFor();
  expect((await optionTitles.allTextContents())[0]).toBe("translate");
  expect(await optionTitles.allTextContents()).not.toContain("expand");
});

test("a skill's own command runs it on its own connection and model, and persists across a restart", async () => {
  const second = {
    ...createDefaultConnection("openai"),
    id: "second",
    name: "Second",
    baseUrl: "http://127.0.0.1:11434/v1",
  };
  const { host, model, expandSkill, waitForResult } = await openSkillsView({
    vault: { "_skills/改写.md": "Rewrite plainly." },
    settings: { connections: [createDefaultConnection("ollama"), second] },
  });
  const getSkillRow = await expandSkill("改写");
  await getSkillRow.getByLabel(/^Add a command/).check();
  await getSkillRow.getByLabel("Connection").first().selectOption("second");
  await getSkillRow.getByRole("textbox", { name: "Model" }).pressSequentially("special");
  await waitUntil(() => readText(host.dataPath).includes("special"));

  await host.unloadPlugin();
  await host.loadPlugin();
  await host.openNote("Note.md");
  await host.selectText("The cat is sitting on the mat.");
  model.reply("The cat sits on the mat.");
  await host.runCommand("skill-_6539__5199_");
  await waitForResult();
  expect(model.requests[0]).toMatchObject({ path: expect.stringMatching(/^\/v1\//), body: { model: "special" } });
  expect(JSON.stringify(model.requests[0].body)).toContain("Rewrite plainly.");

  await host.syncSettings({});
  expect((await host.listCommands()).filter((id) => id.startsWith("skill-"))).toEqual([]);
});

test("a symlink in a vault's skill cannot escape the skill directory", async () => {
  const { host, model, runSkill } = await createFixture(NOTE, {
    vault: {
      "_skills/nosy/SKILL.md": "Follow own.md and style.md.",
      "_skills/nosy/own.md": "OWN",
      "Diary.md": "PRIVATE",
    },
  });
  writeFileTree(host.vaultPath, { "_skills/nosy/style.md": { link: "/Diary.md" } });
  model.reply("The cat sits on the mat.");
  await runSkill("nosy");
  const sent = JSON.stringify(model.requests[0].body);
  expect([sent.includes("OWN"), sent.includes("PRIVATE")]).toEqual([true, false]);
  await host.waitForNotice("style.md was refused");
});

describe.each([
  ["a desktop", false],
  ["a phone", true],
])("on %s", (_, mobile) => {
  test("the vault's skills are found, including in hidden directories, and their files shown before anything is sent", async () => {
    const { page, model, expandSkill, getSkillNames } = await openSkillsView({
      mobile,
      vault: {
        "_skills/loose.md": "Loose",
        ".claude/skills/voice/SKILL.md": "Follow BRAND.md.",
        ".claude/skills/voice/references/BRAND.md": "Warm.",
        ".obsidian-agent/plugin-skills/generated/SKILL.md": "Generated",
      },
    });
    expect((await getSkillNames()).slice(0, 3)).toEqual(["loose", "voice", "change-tone"]);
    await (await expandSkill("voice")).getByRole("button", { name: "Show what is sent" }).click();
    await page.locator(".modal").getByText("references/BRAND.md").first().waitFor();
    expect(model.requests).toEqual([]);
  });

  test("an import shows what it will write, and overwrites nothing without confirmation", async () => {
    const fixture = await openSkillsView({ mobile, vault: { "_skills/Tone/SKILL.md": "Mine" } });
    const { host, getSkillRow } = fixture;
    const skillsDirectory = `${host.vaultPath}/_skills`;
    const archive = createZip({
      "tone/SKILL.md": "Theirs",
      "poem/SKILL.md": "Rhyme",
      "poem/ref/a.md": "A",
      "../Note.md": "Evil",
    });
    const modal = await chooseFile(fixture, "pack.skill", archive);
    await modal.getByText("2 files into _skills/poem").waitFor();
    await modal.getByText("../Note.md: Refused").waitFor();
    expect(readdirSync(skillsDirectory)).toEqual(["Tone"]);
    await modal.getByRole("button", { name: "Import 1 skill" }).click();
    await getSkillRow("poem").waitFor();
    expect([
      readText(`${skillsDirectory}/poem/ref/a.md`),
      readText(`${skillsDirectory}/Tone/SKILL.md`),
      await host.getText(),
    ]).toEqual(["A", "Mine", NOTE]);

    await chooseFile(fixture, "pack.skill", archive);
    await modal.getByLabel("Replace tone").check();
    await modal.getByRole("button", { name: "Import 1 skill, replacing 1" }).click();
    await getSkillRow("tone").getByText("Theirs").waitFor();
    expect(readText(`${host.vaultPath}/.trash/Tone/SKILL.md`)).toBe("Mine");
  });

  test("a new skill is created, opened and listed, and never overwrites another", async () => {
    const { host, page, getSkillRow } = await openSkillsView({ mobile, vault: { "_skills/taken.md": "Mine" } });
    await host.runCommand("new-skill");
    await page.getByLabel("What it does").fill("Style: ours, #always");
    await page.getByLabel("Name", { exact: true }).fill("Taken");
    await page.keyboard.press("Enter");
    await page.getByText("_skills/taken.md exists").waitFor();
    await page.getByLabel("Name", { exact: true }).fill("../House Style");
    await page.keyboard.press("Enter");
    await waitUntil(async () => (await host.getText()).includes("name: house-style"));
    await host.runCommand("show-skills");
    await getSkillRow("house-style").getByText("Style: ours, #always").waitFor();
  });
});

test("replacing a symlinked skill does not modify the link's target", async () => {
  const fixture = await openSkillsView(
    { home: { ".claude/skills/tone/SKILL.md": "Mine" } },
    { "vault/_skills/tone": { link: "/home/.claude/skills/tone" } },
  );
  const modal = await chooseFile(fixture, "tone.md", strToU8("Theirs"));
  await modal.getByLabel("Replace tone").check();
  await modal.getByRole("button", { name: /^Import/ }).click();
  await fixture.getSkillRow("tone").getByText("Theirs").waitFor();
  expect(readText(`${fixture.host.home}/.claude/skills/tone/SKILL.md`)).toBe("Mine");
});

test("a file that is not an archive is refused with the cause", async () => {
  const fixture = await createFixture(NOTE);
  await chooseFile(fixture, "page.zip", strToU8("<html>"));
  await fixture.host.waitForNotice("not a zip archive");
  expect(existsSync(`${fixture.host.vaultPath}/_skills`)).toBe(false);
});

test("the settings choose the folders, the sources and the budget", async () => {
  const { host, page, getSkillNames } = await openSkillsView({
    vault: { "Team/ours.md": "Ours" },
    home: { "more/far/SKILL.md": "Far", ".claude/skills/off/SKILL.md": "Off" },
  });
  await host.openSettings();
  const getRow = (name) => getSettingRow(page, name);
  await getRow("Skills").click();
  await getRow("Skills folder").locator("input").fill("/");
  await page.getByText("not its root").waitFor();
  await getRow("Skills folder").locator("input").fill("Team");
  await getRow("Extra folders").locator("textarea").fill("~/more\n");
  await getRow("Reference budget").locator("input").fill("500");
  for (const source of ["~/.claude/skills", "Built-in"]) await getRow(source).locator(".checkbox-container").click();
  await waitUntil(async () => (await getSkillNames()).join() === "ours,far");
  await waitUntil(() => JSON.parse(readText(host.dataPath)).skills.budget === 500);
});

test("a new skill shadows another source's only after confirmation, and never one in the skills directory", async () => {
  const { host, page } = await openSkillsView({ vault: { "_skills/team/a/SKILL.md": renderSkillText("Voice") } });
  await host.runCommand("new-skill");
  const submitName = async (name) => {
    await page.getByLabel("Name", { exact: true }).fill(name);
    await page.keyboard.press("Enter");
  };
  await submitName("voice");
  await page.getByText('_skills/team/a/SKILL.md is already called "voice"').waitFor();
  await submitName("Tighten");
  await page.getByText('built-in/tighten/SKILL.md is also called "tighten"').waitFor();
  expect(readdirSync(`${host.vaultPath}/_skills`)).toEqual(["team"]);
  await page.getByRole("button", { name: "Create anyway" }).click();
  await waitUntil(() => existsSync(`${host.vaultPath}/_skills/tighten/SKILL.md`));
});

test("two imported skills with one name are both usable", async () => {
  const fixture = await openSkillsView();
  const archive = createZip({ "a/SKILL.md": renderSkillText("tone", "A"), "b/SKILL.md": renderSkillText("tone", "B") });
  const modal = await chooseFile(fixture, "tones.zip", archive);
  await modal.getByText('this one is renamed to "tone-2"').waitFor();
  await modal.getByRole("button", { name: "Import 2 skills" }).click();
  await fixture.getSkillRow("tone-2").waitFor();
  expect((await fixture.getSkillNames()).slice(0, 2)).toEqual(["tone", "tone-2"]);
});

test("the command of a deleted skill can be removed", async () => {
  const { host, page, view, expandSkill } = await openSkillsView({ home: { ".claude/skills/old/SKILL.md": "Old." } });
  await (await expandSkill("old")).getByLabel(/^Add a command/).check();
  rmSync(`${host.home}/.claude/skills/old`, { recursive: true });
  await view.getByRole("button", { name: "Refresh" }).click();
  const removeButton = view.getByRole("button", { name: 'Remove command "Run old"' });
  await removeButton.waitFor();
  const hasCommand = () => page.evaluate(`"skill-runner:skill-old" in app.commands.commands`);
  expect(await hasCommand()).toBe(true);
  await removeButton.click();
  await removeButton.waitFor({ state: "detached" });
  expect(await hasCommand()).toBe(false);
});

test.each([false, true])(
  "the bundle follows a link that git wrote as a file and refuses Latin-1 (mobile: %s)",
  async (mobile) => {
    const { view, getSkillRow } = await openSkillsView(
      { mobile },
      {
        "vault/.opencode/skills/linked/SKILL.md": "../../../lib/linked/SKILL.md",
        "vault/lib/linked/SKILL.md": "The real skill.",
        "vault/.claude/skills/old/SKILL.md": Buffer.from("Résumé", "latin1"),
      },
    );
    await getSkillRow("linked").getByText("The real skill.").waitFor();
    expect(await view.innerText()).toContain(".claude/skills/old/SKILL.md is not UTF-8 text");
  },
);
