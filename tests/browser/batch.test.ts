import { readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { estimatePromptTokens } from "../../src/core/providers/tokens.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { echoCorrections } from "../support/servers/echo.ts";
import { createWordyNote, removeFiller, replyToEachNote } from "../support/servers/edit-replies.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();

const NOTES = {
  "Drafts/1.md": createWordyNote(1),
  "Drafts/2.md": `\uFEFF---\r\ntags: [work/draft]\r\n---\r\n${createWordyNote(2).replace("\n", "\r\n")}`,
  "Drafts/3.md": createWordyNote(3),
  "Drafts/4.md": createWordyNote(4),
  "Drafts/Old/5.md": createWordyNote(5),
  "Drafts/Old/6.md": createWordyNote(6),
};
const OLD_TEXTS = Object.values(NOTES);

async function createBatchFixture(options = {}) {
  const fixture = await createFixture("See [[1]], [[3]] and [[Missing]]. #Work\n", { vault: NOTES, ...options });
  const { host, page, model } = fixture;
  replyToEachNote(model, removeFiller);
  const [modal, view] = [page.locator(".skill-runner-batch-start"), page.locator(".skill-runner-batch")];
  const getRow = (name) => view.getByRole("listitem").filter({ has: page.getByText(name, { exact: true }) });

  async function pickScope(query) {
    await host.runCommand("run-batch");
    await page.locator(".prompt-input").fill(query);
    await page.locator(".suggestion-item.is-selected").getByText(query).waitFor();
    await page.keyboard.press("Enter");
    await modal.getByText("to send").waitFor();
  }
  return {
    ...fixture,
    modal,
    view,
    getRow,
    pickScope,
    clickButton: (name) => view.getByRole("button", { name, exact: true }).click(),
    waitForRow: (name, text) => getRow(name).getByText(text).first().waitFor(),
    readNote: (path) => readFile(join(host.vaultPath, path), "utf8"),
    async startBatch(skill, output) {
      await modal.getByLabel("Skill", { exact: true }).selectOption(skill);
      if (output) await modal.getByLabel("Output").selectOption(output);
      await modal.getByRole("button", { name: "Start" }).click();
    },
  };
}

test("a folder is run, reviewed, applied and undone, and no edit is overwritten", async () => {
  const fixture = await createBatchFixture();
  const { host, page, model, modal, view, getRow, clickButton, waitForRow, readNote } = fixture;
  replyToEachNote(model, (line, index) =>
    removeFiller(index === 4 ? line.replace("links to", "links 9 times to") : line),
  );
  await fixture.pickScope("Folder: Drafts");
  expect(await modal.getByRole("status").innerText()).toMatch(/6 notes · about [\d,]+ tokens[^]*stays on this machine/);
  expect(model.requests).toEqual([]);
  await fixture.startBatch("tighten");
  await view.getByText("6 of 6 notes · finished").waitFor();
  await waitForRow("Drafts/4", "Needs review · 2 changes · 1 finding");
  expect(await Promise.all(Object.keys(NOTES).map(readNote))).toEqual(OLD_TEXTS);

  // A rejection in the review is what "Apply all clean" writes.
  await getRow("Drafts/4").getByRole("button").first().click();
  await fixture.changes.last().click();
  await fixture.pressKey("Escape");
  await waitForRow("Drafts/4", "Clean · 1 change");

  await host.openNote("Drafts/3.md");
  await page.keyboard.type("Unsaved. ");
  await rm(join(host.vaultPath, "Drafts/Old/5.md"));
  await host.updateVault();
  await host.openNote("Drafts/1.md", true);
  await clickButton("Apply all clean");
  await host.waitForNotice("Applied 4 notes. 2 notes could not be written.");
  await waitForRow("Drafts/3", "has been edited");
  await waitForRow("Drafts/Old/5", "renamed or deleted");
  expect(await host.getText()).toBe(removeFiller(NOTES["Drafts/1.md"]));
  for (const path of ["Drafts/2.md", "Drafts/4.md"]) expect(await readNote(path)).toBe(removeFiller(NOTES[path]));

  await getRow("Drafts/3").getByRole("button").first().click();
  await fixture.waitForResult();
  expect(await fixture.getButton("Replace").and(page.locator(":enabled")).count()).toBe(0);
  await fixture.pressKey("Escape");

  await host.updateVault({ "Drafts/Old/6.md": "Mine.\n" });
  await clickButton("Undo batch");
  await host.waitForNotice("Drafts/Old/6.md has been edited");
  for (const path of ["Drafts/1.md", "Drafts/2.md", "Drafts/4.md"]) expect(await readNote(path)).toBe(NOTES[path]);
  expect(await readNote("Drafts/Old/6.md")).toBe("Mine.\n");
  await host.unloadPlugin();
  expect(await host.listLeaks()).toEqual([]);
});

test("the queue, the results and a write from a review survive a crash", async () => {
  const fixture = await createBatchFixture();
  const { host, model, view, getRow, clickButton, readNote } = fixture;
  replyToEachNote(model, (line, index) => ({ text: removeFiller(line), until: index === 3 && new Promise(() => {}) }));
  await fixture.pickScope("Folder: Drafts");
  await fixture.modal.getByLabel("Drafts/4.md").uncheck();
  await fixture.startBatch("tighten");
  await view.getByText(/2 of 5 notes · about \d+ s left/).waitFor();
  await getRow("Drafts/1").getByRole("button").first().click();
  await fixture.getButton("Replace").click();
  await fixture.waitForRow("Drafts/1", "Applied");
  expect(await readNote("Drafts/1.md")).toBe(removeFiller(OLD_TEXTS[0]));

  await host.restart();
  replyToEachNote(model, removeFiller);
  await host.runCommand("show-batch");
  await view.getByText("2 of 5 notes · paused").waitFor();
  await clickButton("Resume");
  await view.getByText("5 of 5 notes · finished").waitFor();
  expect(model.requests).toHaveLength(6);
  await clickButton("Apply: Drafts/2.md");
  await host.runCommand("undo-batch");
  await host.waitForNotice("Restored 2 notes.");
  expect(await Promise.all(Object.keys(NOTES).map(readNote))).toEqual(OLD_TEXTS);
});

test("Undo batch follows a moved note, and then offers the batch before", async () => {
  const fixture = await createBatchFixture();
  const { host, page, view, clickButton, readNote } = fixture;
  async function applyBatch(scope, noteCount) {
    await fixture.pickScope(scope);
    await fixture.startBatch("tighten");
    await view.getByText(`${noteCount} of ${noteCount} notes · finished`).waitFor();
    await clickButton("Apply all clean");
    await host.waitForNotice(`Applied ${noteCount} notes.`);
  }
  await applyBatch("Folder: Drafts", 6);
  await applyBatch("Folder: Drafts/Old", 2);
  await rename(join(host.vaultPath, "Drafts/Old/5.md"), join(host.vaultPath, "Five.md"));
  await host.updateVault();
  await clickButton("Undo batch");
  await host.waitForNotice("Restored 2 notes.");
  expect(await readNote("Five.md")).toBe(removeFiller(OLD_TEXTS[4]));

  await host.runCommand("undo-batch");
  await page.getByText("Undo an earlier batch?").waitFor();
  expect(await readNote("Drafts/1.md")).toBe(removeFiller(OLD_TEXTS[0]));
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await host.waitForNotice("Restored 6 notes.");
  expect(await Promise.all(Object.keys(NOTES).with(4, "Five.md").map(readNote))).toEqual(OLD_TEXTS);
});

test("for a note in groups, the estimate counts each request, and a second batch counts the skipped blocks", async () => {
  const paragraphs = Array.from(
    { length: 20 },
    (_, index) => `Part ${index}. ${"The river ran past the mill. ".repeat(15)}`,
  );
  const fixture = await createBatchFixture({ vault: { "Long/1.md": `${paragraphs.join("\n\n")}\n` } });
  const { model, modal } = fixture;
  echoCorrections(model, (passage) => ({ chunks: [passage] }));
  await fixture.pickScope("Folder: Long");
  await modal.getByLabel("Skill", { exact: true }).selectOption("tighten");
  const estimate = Number((await modal.getByText("to send").innerText()).replace(/^.*about|\D/g, ""));
  await fixture.startBatch("tighten");
  await fixture.waitForRow("Long/1", "No changes");
  const sentTokens = model.requests.reduce((sum, { body }) => sum + estimatePromptTokens({ system: "", ...body }), 0);
  expect(model.requests.length).toBeGreaterThan(5);
  expect(Math.abs(estimate / sentTokens - 1)).toBeLessThan(0.15);

  await fixture.pickScope("Folder: Long");
  await fixture.startBatch("tighten");
  await fixture.waitForRow("Long/1", "Skipped 20 blocks");
});

test("a tag, the linked notes and a selection each run another output kind", async () => {
  const fixture = await createBatchFixture();
  const { host, page, model, modal, clickButton, waitForRow, readNote } = fixture;
  const listFiles = () => modal.getByRole("group", { name: "Notes" }).locator("label").allInnerTexts();

  replyToEachNote(model, () => "A summary.");
  await fixture.pickScope("Notes linked from Note");
  expect(await listFiles()).toEqual(["Drafts/1.md", "Drafts/3.md"]);
  await fixture.startBatch("tighten", "document");
  await waitForRow("Drafts/3", "Clean · 2 words");
  await fixture.view.getByLabel("Apply as").selectOption("insertTop");
  await clickButton("Apply all clean");
  await host.waitForNotice("Applied 2 notes.");
  expect(await readNote("Drafts/1.md")).toBe(`A summary.\n\n${OLD_TEXTS[0]}`);

  replyToEachNote(model, () => "```yaml\ntopic: plans\n```");
  await fixture.pickScope("Tag: #work");
  expect(await listFiles()).toEqual(["Drafts/2.md", "Note.md"]);
  await fixture.startBatch("fill-properties");
  await waitForRow("Drafts/2", "Clean · 1 property");
  await clickButton("Apply: Drafts/2.md");
  await waitForRow("Drafts/2", "Applied");
  expect(await readNote("Drafts/2.md")).toBe(OLD_TEXTS[1].replace("]\r\n", "]\r\ntopic: plans\r\n"));

  replyToEachNote(model, () => '- "really very long" has two fillers.');
  await page.evaluate(`{
    const menu = new (host.obsidian.Menu)();
    app.workspace.trigger("files-menu", menu, ["Drafts/Old", "Drafts/4.md"].map((path) => app.vault.getAbstractFileByPath(path)));
    void menu.showAtPosition({ x: 10, y: 10 });
  }`);
  await page.getByText("Run a skill on these notes…").click();
  await modal.waitFor();
  expect(await listFiles()).toEqual(["Drafts/4.md", "Drafts/Old/5.md", "Drafts/Old/6.md"]);
  await fixture.startBatch("critique");
  await waitForRow("Drafts/4", "Ready · 1 comment");
  await fixture.getRow("Drafts/4").getByRole("button").click();
  await page.locator('[data-type="skill-runner-feedback"]').getByText("has two fillers").waitFor();
});

test("api.run and the command-line handler return the result and write nothing", async () => {
  const { host, page, model, readNote } = await createBatchFixture();
  const callApi = (options) => page.evaluate(`app.plugins.plugins["skill-runner"].api.run(${JSON.stringify(options)})`);
  const callHandler = (params) => page.evaluate(`app.cliHandlers.get("skill-runner:run")(${JSON.stringify(params)})`);

  const result = await callApi({ skill: "tighten", path: "Drafts/2.md", instruction: "Like [[Other]]" });
  expect(result).toMatchObject({ status: "ready", output: "rewrite", text: removeFiller(OLD_TEXTS[1]), problems: [] });
  expect(JSON.stringify(model.requests[0].body)).not.toContain("words of its own");
  await callApi({ skill: "tighten", text: OLD_TEXTS[0], sources: ["Other"] });
  expect(JSON.stringify(model.requests[1].body)).toContain("words of its own");
  expect(await callHandler({ skill: "tighten", path: "Drafts/1" })).toBe(removeFiller(OLD_TEXTS[0]));
  expect(await callHandler({ skill: "nothing", text: "Text." })).toBe('error: There is no skill called "nothing".');
  expect(await callApi({ skil: "tighten", text: "Mine." })).toMatchObject({
    status: "failed",
    text: "Mine.",
    problems: [{ message: expect.stringContaining('"skil"') }],
  });
  expect(await Promise.all(Object.keys(NOTES).map(readNote))).toEqual(OLD_TEXTS);

  replyToEachNote(model, () => ({ silentUntil: new Promise(() => {}) }));
  const pendingResult = callApi({ skill: "tighten", path: "Drafts/1.md" });
  await waitUntil(() => model.requests.length === 4, "the fourth request");
  await host.unloadPlugin();
  expect((await pendingResult).problems[0].code).toBe("stopped");
});
