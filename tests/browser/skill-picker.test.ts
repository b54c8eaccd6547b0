/** The skill picker, and the warm-up request that it sends before Enter. */
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createPreviewDriver } from "../support/browser/preview-fixture.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { launchHost } from "../support/host/launch.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const NOTE = "This sentence is really very wordy.";
const createSkillText = (name, description, body = "Rewrite it.") =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;
const getOptionNames = (page) => page.locator(".skill-runner-option-title > :first-child").allTextContents();

async function searchSkills({ host, page, pressKey }, query = "") {
  await host.runCommand("run");
  await page.locator(".suggestion-item").first().waitFor();
  await page.keyboard.type(query);
  if (query) await page.getByText(`Use “${query}”`).waitFor();
  const optionNames = await getOptionNames(page);
  await pressKey("Escape");
  return optionNames;
}

test("the picker searches names and descriptions, and a user's skill shadows the built-in one", async () => {
  const fixture = await createFixture(NOTE, {
    home: { ".claude/skills/tighten/SKILL.md": createSkillText("tighten", "Mine", "MY OWN RULES") },
    vault: { "_skills/pirate.md": createSkillText("pirate", "Talk like a buccaneer") },
  });
  expect(await searchSkills(fixture, "prfrd")).toEqual(["proofread"]);
  expect(await searchSkills(fixture, "buccaneer")).toEqual(["pirate"]);
  expect((await searchSkills(fixture)).filter((name) => name === "tighten")).toHaveLength(1);
  fixture.model.reply("Wordy.");
  await fixture.runSkill("tighten");
  expect(fixture.model.requests[0].body.messages[0].content).toContain("MY OWN RULES");
});

test("pinned skills come first, then recent ones; hidden ones are absent; a new one shows without a restart", async () => {
  const preferences = [
    { name: "translate", pinned: true },
    { name: "expand", hidden: true },
  ];
  const fixture = await createFixture(NOTE, { settings: { skills: { preferences } } });
  for (const name of ["simplify", "summarize"]) {
    fixture.model.reply("Wordy.");
    await fixture.runSkill(name);
    await fixture.pressKey("Escape");
  }
  await mkdir(join(fixture.host.home, ".claude/skills/fresh"), { recursive: true });
  await writeFile(join(fixture.host.home, ".claude/skills/fresh/SKILL.md"), createSkillText("fresh", "New"));
  await fixture.host.runCommand("run");
  await fixture.page.getByText("fresh", { exact: true }).waitFor();
  const optionNames = await getOptionNames(fixture.page);
  expect(optionNames.slice(0, 4)).toEqual(["translate", "summarize", "simplify", "fresh"]);
  expect(optionNames).not.toContain("expand");
});

test("a mistyped name is shown as the instruction, and not sent by the first Enter", async () => {
  const { host, page, model, pressKey, waitForResult } = await createFixture(NOTE);
  model.reply("Wordy.");
  await host.runCommand("run");
  await page.locator(".prompt-input").fill("tihgtxn");
  await page.getByText("Use “tihgtxn” as the instruction").waitFor();
  await pressKey("Enter");
  await page.locator(".suggestion-item.is-selected", { hasText: "No skill" }).waitFor();
  expect(await page.locator(".skill-runner-picker-field input").inputValue()).toBe("tihgtxn");
  expect(model.requests).toEqual([]);
  await pressKey("Control+a");
  await page.keyboard.type("in capitals\n");
  await waitForResult();
  const [system, user] = model.requests[0].body.messages;
  expect(system.content).not.toContain("<skill>");
  expect(user.content).toContain("in capitals");
});

test("a mistyped name is not dropped when an instruction follows it", async () => {
  const { host, page, model, pressKey } = await createFixture(NOTE);
  await host.runCommand("run");
  await page.locator(".prompt-input").fill("tihgtxn");
  await page.getByText("Use “tihgtxn” as the instruction").waitFor();
  await pressKey("Tab");
  await page.keyboard.type("keep it formal\n");
  await page.locator(".suggestion-item.is-selected", { hasText: "No skill" }).waitFor();
  expect(await page.locator(".skill-runner-picker-field input").inputValue()).toBe("tihgtxn. keep it formal");
  expect(model.requests).toEqual([]);
});

test("Shift+Enter runs what was typed with no skill, and a suggested skill takes it as its instruction", async () => {
  const { host, page, model, pressKey, waitForResult, waitForText } = await createFixture(NOTE);
  const typed = "please fix my spelling mistakes";
  for (const [key, title] of [
    ["Shift+Enter", "Instruction"],
    ["Enter", "proofread"],
  ]) {
    model.reply("Wordy.");
    await host.runCommand("run");
    await page.locator(".prompt-input").fill(typed);
    await page.getByText("suggested for your instruction").first().waitFor();
    await pressKey(key);
    await waitForResult();
    expect(await page.locator(".modal-title").textContent()).toBe(title);
    await waitForText(typed);
    expect(model.requests.at(-1).body.messages[1].content).toContain(typed);
    await pressKey("Escape");
  }
});

test("the picker shows the request's destination and the skill's unsupported dependencies", async () => {
  const fixture = await createFixture(NOTE, {
    vault: { "_skills/far/SKILL.md": createSkillText("far", "Far", "Run scripts/count.py first.") },
    settings: { warmUp: true, skills: { preferences: [{ name: "far", model: "big-cloud" }] } },
  });
  fixture.model.models.push({ id: "big-cloud", cloud: true });
  await fixture.chooseSkill("far");
  await fixture.page.getByText("Ollama · big-cloud · leaves this machine").waitFor();
  await fixture.page.getByText("Leans on scripts").waitFor();
  fixture.model.reply("Wordy.");
  await fixture.pressKey("Enter");
  await fixture.waitForResult();
  await fixture.waitForText("leans on scripts");
  expect(fixture.model.warmUps.filter(({ body }) => body.model === "big-cloud")).toEqual([]);
});

test("highlighting a skill sends a warm-up with the system prompt and context size of the real request", async () => {
  const body = `${"Keep it plain and short. ".repeat(800)}THE END`;
  const fixture = await createFixture(NOTE, {
    vault: { "_skills/long.md": createSkillText("long", "Long", body) },
    settings: { warmUp: true },
  });
  await fixture.chooseSkill("long");
  await waitUntil(() => fixture.model.warmUps.at(-1)?.body.messages[1].content.includes(NOTE));
  fixture.model.reply("Wordy.");
  await fixture.pressKey("Enter");
  await fixture.waitForResult();
  const [warmUpBody, requestBody] = [fixture.model.warmUps.at(-1).body, fixture.model.requests[0].body];
  expect(warmUpBody.messages[0]).toEqual(requestBody.messages[0]);
  expect(warmUpBody.options.num_ctx).toBe(requestBody.options.num_ctx);
  expect(requestBody.options.num_ctx).toBeGreaterThan(4096);
});

test("with warm-up off, nothing is sent before Enter", async () => {
  const { host, page, model, chooseSkill, pressKey } = await createFixture(NOTE, { fakeClock: true });
  await chooseSkill("tighten");
  await page.getByText("stays on this machine").waitFor();
  await host.advanceClock(2000);
  expect([...model.warmUps, ...model.requests]).toEqual([]);

  // Control: the same interval is long enough to observe a warm-up.
  await pressKey("Escape");
  await host.syncSettings({ warmUp: true });
  await chooseSkill("tighten");
  await host.advanceClock(2000);
  expect(model.warmUps).not.toEqual([]);
});

test("with no set-up and no Ollama, the first run says what to do", async () => {
  const host = await launchHost({ vault: { "Note.md": NOTE }, open: "Note.md" });
  const driver = createPreviewDriver(host);
  await driver.runSkill();
  await driver.waitForText(/Ollama.*(running|[Ss]tart)/);
  await driver.getButton("Open settings").click();
  await host.page.getByText("Test connection").first().waitFor();
  expect(await host.getText()).toBe(NOTE);
  await host.close();
});

test("a skill whose connection was removed does not fall back to another", async () => {
  const settings = { skills: { preferences: [{ name: "tighten", connection: "removed" }] } };
  const { runSkill, waitForText, model } = await createFixture(NOTE, { settings });
  await runSkill();
  await waitForText("no longer exists");
  expect(model.requests).toEqual([]);
});
