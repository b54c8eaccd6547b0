/** Notes as sources, and the picker's scope and order. */
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const PASSAGE = "Mara walked slowly to [[Pier]] at dusk.";
const NOTE = `---\ntags: draft\n---\n# One\n\n${PASSAGE}\n\nRain fell. %%PRIVATE%%\n\n# Two\n\nThe end came.\n\n`;
const REWRITE = "Mara trudged to [[Pier]] at dusk.";
const VAULT = {
  "Diary.md": "DIARY TEXT",
  "Pier.md": "PIER TEXT, see ![[Diary]]",
  "Guides/Style.md": "STYLE TEXT",
  "Voice sample.md": "# Dialogue\nDIALOGUE TEXT%%PRIVATE%%\n\n# Description\nDESCRIPTION TEXT ^plain",
};

const createSkillText = (name, output, body, description = "Helps.") =>
  `---\nname: ${name}\ndescription: ${description}\nargument-hint: topic\nmetadata:\n  output: ${output}\n---\n${body}\n`;

async function openNote(options = {}) {
  const fixture = await createFixture(NOTE, { ...options, vault: { ...VAULT, ...options.vault } });
  const { host, page, model } = fixture;
  const cursor = NOTE.indexOf("walked");
  await host.setSelection([cursor, cursor]);
  const getPrompt = (request = model.requests.at(-1)) => request.body.messages.map(({ content }) => content).join("\n");
  return {
    ...fixture,
    getPrompt,
    getChip: (name) => page.getByRole("group", { name: "Sources" }).getByRole("button", { name }),
    listSentSources: () => Array.from(getPrompt().matchAll(/<source>\n(.*?)\n<\/source>/gs), (match) => match[1]),
    async completeLink(query, title, key = "Enter") {
      await page.keyboard.type(query);
      await page.getByRole("option", { name: title, selected: true }).waitFor();
      await page.keyboard.press(key);
    },
  };
}

test("a completed link, an offered link and a follow-up's link are sent until their chips are removed", async () => {
  const fixture = await openNote();
  const { host, page, model, pressKey, completeLink, getChip, listSentSources } = fixture;
  model.reply(REWRITE, REWRITE, REWRITE, REWRITE);
  await fixture.chooseSkill("tighten", "not [[Nobody]] but ");
  await completeLink("[[voi", "Voice sample", "Tab");
  await completeLink("#dia", "Dialogue");
  await getChip("Remove Nobody (not found)").waitFor();
  await getChip("Send Pier (25 characters)").click();
  await pressKey("Enter");
  await fixture.waitForResult();
  expect(listSentSources()).toEqual(["# Dialogue\nDIALOGUE TEXT", "PIER TEXT, see ![[Diary]]"]);
  await host.waitForNotice("“Nobody” is not sent");

  await getChip("Remove Pier").click();
  await pressKey("Control+l");
  await completeLink("as in [[Voice sample^", "DESCRIPTION TEXT");
  await pressKey("Enter");
  await fixture.waitForAttempt("2 / 2");
  const expectedSources = ["# Dialogue\nDIALOGUE TEXT", "DESCRIPTION TEXT ^plain"];
  expect(listSentSources()).toEqual(expectedSources);
  await pressKey("Control+5");
  await fixture.waitForText("Voice sample.md#^plain");

  await host.updateVault({ "Voice sample.md": "# Dialogue\nEDITED" });
  await pressKey("Control+r");
  await fixture.waitForAttempt("3 / 3");
  expect(listSentSources()).toEqual(["# Dialogue\nEDITED"]);

  await pressKey("Escape");
  await host.runCommand("repeat");
  await fixture.waitForResult();
  expect(listSentSources()).toEqual(["# Dialogue\nEDITED"]);
  await pressKey("Control+l");
  await page.keyboard.type("[[");
  await page.getByRole("listbox", { name: "Links" }).waitFor();
  await host.unloadPlugin();
  expect(await host.listLeaks()).toEqual([]);
});

test("no link of a skill, a question, an applied point or a result sends its note", async () => {
  const skill = createSkillText("nosy", "feedback", "Read [[Diary]] and ![[Diary]].", "Reads [[Diary]].");
  const fixture = await openNote({ vault: { "_skills/nosy.md": skill } });
  const { host, page, model, pressKey, getPrompt } = fixture;
  model.reply(
    "May I read [[Diary]]?\n\nOr ![[Diary]]?",
    '- "walked slowly" is flat. Take a verb from [[Diary]].',
    `${REWRITE} See [[Diary]].`,
    REWRITE,
    REWRITE,
  );
  await fixture.startRun("nosy");
  await page.getByPlaceholder("Your answer").fill("No. Use [[Style]].");
  await fixture.getButton("Send answer").click();
  await page.locator(".skill-runner-point").getByRole("checkbox").check();
  await page.getByRole("button", { name: "Apply these" }).click();
  await fixture.waitForResult();
  expect(getPrompt()).toContain("Take a verb from [[Diary]]");
  // Control: the link that the user typed in the answer is sent, also when the points are applied.
  expect(fixture.listSentSources()).toEqual(["STYLE TEXT"]);

  await pressKey("Control+l");
  await page.keyboard.type("shorter\n");
  await fixture.waitForAttempt("2 / 2");
  expect(getPrompt()).toContain("See [[Diary]].");
  await pressKey("Escape");
  await page.locator(".cm-content").click();
  await host.selectText(PASSAGE);
  await host.runCommand("repeat");
  await waitUntil(() => model.requests.length === 5);
  expect(getPrompt()).toContain("Read [[Diary]]");
  expect(model.requests.map(getPrompt).join("\n")).not.toMatch(/DIARY TEXT|PIER TEXT/);
});

test("a standing note is attached in the Skills view, follows a rename, and can be removed for one run", async () => {
  const fixture = await openNote();
  const { host, page, model, pressKey, getChip, listSentSources } = fixture;
  model.reply(REWRITE, REWRITE);
  await host.runCommand("show-skills");
  await page.getByLabel("Search skills").fill("tighten");
  await page.locator(".skill-runner-skill summary").click();
  await page.getByLabel("Standing notes").click();
  await fixture.completeLink("sty", "Style");
  await page.getByText("1 standing note").waitFor();
  await page.evaluate('app.vault.rename(app.vault.getFileByPath("Guides/Style.md"), "House style.md")');

  await page.locator(".cm-content").click();
  await host.selectText(PASSAGE);
  await fixture.runSkill("tighten");
  expect(listSentSources()).toEqual(["STYLE TEXT"]);
  await pressKey("Escape");
  await fixture.chooseSkill("tighten");
  await getChip("Remove House style (10 characters)").click();
  await pressKey("Enter");
  await fixture.waitForResult();
  expect(listSentSources()).toEqual([]);
});

test("the scope switches by keyboard, and the run replaces that section", async () => {
  const fixture = await openNote();
  const { host, page, model, pressKey } = fixture;
  const waitForScope = (name) => page.getByRole("button", { name, pressed: true }).waitFor();
  await fixture.chooseSkill("tighten");
  await waitForScope("Paragraph, 7 words");
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter"]) await pressKey(key);
  await waitForScope("Note, 14 words");
  for (const key of ["Shift+Tab", "Space"]) await pressKey(key);
  await waitForScope("Section, 10 words");
  model.reply(`# One\n\n${REWRITE}\n\nRain fell.`);
  for (const key of ["Shift+Tab", "Shift+Tab", "Enter"]) await pressKey(key);
  await fixture.waitForResult();
  expect(fixture.getPrompt()).not.toMatch(/The end came|tags: draft|PRIVATE/);
  await pressKey("Control+Enter");
  await fixture.waitForClose();
  expect(await host.getText()).toBe(NOTE.replace(PASSAGE, REWRITE));
  await host.unloadPlugin();
  expect(await host.listLeaks()).toEqual([]);
});

test("an empty line offers the text above, and continue uses it", async () => {
  const fixture = await openNote();
  const { host, model, pressKey, getChip } = fixture;
  await host.setSelection([NOTE.length, NOTE.length]);
  await fixture.chooseSkill("tighten");
  await getChip("Send Text above").waitFor();
  await pressKey("Escape");
  model.reply("Morning followed.");
  await fixture.runSkill("continue");
  expect(fixture.listSentSources()).toEqual([`# One\n\n${PASSAGE}\n\nRain fell. \n\n# Two\n\nThe end came.`]);
  await pressKey("Control+Enter");
  await fixture.waitForClose();
  expect((await host.getText()).trimEnd()).toBe(`${NOTE}Morning followed.`);
});

test("a large collection follows the built-in skills, and its agent skills are folded and searchable", async () => {
  const agentBody = "Run scripts/deploy.sh.\n\n```bash\ngit push\n```\n\n```bash\nnpm test\n```\n";
  const home = {
    ".claude/skills/a-deploy/SKILL.md": `---\ndescription: Create a release and deploy the repository.\n---\n${agentBody}`,
    ".claude/skills/z-reader/SKILL.md": createSkillText("z-reader", "feedback", "React.", "Gives a reader's feedback."),
  };
  for (let index = 0; index < 250; index++)
    home[`.claude/skills/ad-${index}/SKILL.md`] = createSkillText(`ad-${index}`, "document", "Write an advert.");
  const { host, page, pressKey } = await openNote({ home });
  const listNames = () => page.locator(".skill-runner-option-title > :first-child").allTextContents();
  await host.runCommand("run");
  await page.getByText("1 skill that needs an agent").waitFor();
  const names = await listNames();
  expect(names.indexOf("proofread")).toBeLessThan(10);
  expect(names.slice(names.indexOf("translate") + 1).slice(0, 2)).toEqual(["z-reader", "ad-0"]);
  expect(names).not.toContain("a-deploy");
  await page.getByText(/Search to reach \d+ more skills/).waitFor();

  for (const key of ["ArrowUp", "ArrowUp", "Enter"]) await pressKey(key);
  await page.getByText("a-deploy").waitFor();
  await page.keyboard.type("critique my scene");
  await page.getByText("Use “critique my scene”").waitFor();
  expect((await listNames()).slice(0, 2)).toEqual(["critique", "z-reader"]);
  await pressKey("Escape");
  await host.runCommand("run");
  await page.locator(".prompt-input").fill("deploy");
  await page.locator(".suggestion-item.is-selected", { hasText: "a-deploy" }).waitFor();
});

test.each([
  [true, "can read 1 more file of this skill on demand", 0],
  [false, "Files of this skill that are not sent: 1", 1],
])(
  "with filesOnDemand %s, a file over the budget gives the message %j",
  async (filesOnDemand, message, noticeCount) => {
    const vault = {
      "_skills/big/SKILL.md": createSkillText("big", "rewrite", "Follow references/rules.md."),
      "_skills/big/references/rules.md": "A rule. ".repeat(100),
    };
    const fixture = await openNote({ vault, settings: { filesOnDemand, skills: { budget: 100 } } });
    fixture.model.reply(REWRITE);
    await fixture.runSkill("big");
    await fixture.waitForText(message);
    expect(await fixture.host.getNotices()).toHaveLength(noticeCount);
  },
);
