/** Feedback, documents and properties in the history. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { readDeviceStore } from "../support/browser/device-store.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const SCENE =
  "Mara walked slowly to the door. She was very tired. The lamp did not care, and rain fell on the harbour.";
const HEAD = "---\n# Reviewed in May\nstatus: 'draft' # keep\ntags: [scene]\n---\n";
const NOTE = `${HEAD}# Harbour\n\nThe first paragraph.\n\n${SCENE}\n\nThe last paragraph.\n`;

async function startSkill(skill, reply) {
  const fixture = await createFixture(NOTE);
  const { host, page, model } = fixture;
  model.reply(reply);
  await host.selectText(SCENE);
  await fixture.chooseSkill(skill);
  await fixture.pressKey("Enter");
  const view = page.locator(".skill-runner-history");
  return {
    ...fixture,
    view,
    waitForNote: (expected) => waitUntil(async () => (await host.getText()) === expected, `the note "${expected}"`),
    /** Restarts once the store has `storedText` and the note's file has `savedText`. */
    async restartAfterSave(storedText, savedText = "") {
      await waitUntil(async () => JSON.stringify(await readDeviceStore(host)).includes(storedText), storedText);
      const readNote = () => readFile(join(host.vaultPath, "Note.md"), "utf8");
      await waitUntil(async () => (await readNote()).includes(savedText), savedText);
      await host.restart();
    },
    async clickInHistory(name) {
      await host.runCommand("show-history");
      await view.getByRole("button", { name, exact: true }).click();
    },
  };
}

test("feedback resumes with its ticks and marks after the passage and its context were edited", async () => {
  const fixture = await startSkill("critique", '1. "walked slowly" is weak.\n2. "very tired" tells.');
  const { host, page } = fixture;
  await page.getByRole("checkbox", { name: "Point 2" }).check();
  await fixture.restartAfterSave("tickedIndices");
  await host.updateVault({
    "Note.md": NOTE.replace("first", "opening").replace("rain", "snow").replace("last", "final"),
  });
  await fixture.clickInHistory("Open");
  await page.getByText("1 of 2 points ticked").waitFor();
  expect(await page.getByRole("checkbox", { name: "Point 2" }).isChecked()).toBe(true);
  expect(await page.locator(".skill-runner-feedback-mark").allTextContents()).toEqual(["walked slowly", "very tired"]);
});

test("Restore original reverts merged properties to their exact text", async () => {
  const fixture = await startSkill("fill-properties", "status: done\ntags: [night]\nrating: 4");
  await fixture.getButton("Set properties").click();
  await fixture.restartAfterSave("insertion", "rating: 4");
  await fixture.clickInHistory("Restore original");
  await fixture.view.getByText("Restored").waitFor();
  expect(await fixture.host.getText()).toBe(NOTE);
});

test("Restore original keeps a property that was edited after the merge", async () => {
  const fixture = await startSkill("fill-properties", "rating: 4");
  const { page } = fixture;
  await fixture.getButton("Set properties").click();
  await fixture.waitForClose();
  await page.evaluate(`host.view.dispatch({ changes: { from: ${NOTE.indexOf("draft")}, insert: "first " } })`);
  await fixture.clickInHistory("Restore original");
  await page.getByRole("dialog").getByRole("button", { name: "Restore" }).click();
  await fixture.waitForNote(NOTE.replace("draft", "first draft"));
});

test("Restore original removes an insertion, and asks first if text was typed beside it", async () => {
  const fixture = await startSkill("continue", "Nobody came to the door that night.");
  const { host, page } = fixture;
  await fixture.getButton("Insert below").click();
  await fixture.waitForClose();
  const extendedNote = await host.getText();
  await fixture.clickInHistory("Restore original");
  await fixture.waitForNote(NOTE);
  await fixture.pressKey("Control+z");
  await fixture.waitForNote(extendedNote);

  await page.evaluate(`host.view.dispatch({ changes: { from: ${extendedNote.indexOf("last")}, insert: "very " } })`);
  await fixture.clickInHistory("Restore original");
  await page.getByRole("dialog").getByRole("button", { name: "Restore" }).click();
  await fixture.waitForNote(NOTE.replace("last", "very last"));
});

test("a merge that a conflict refused is not recorded as applied", async () => {
  const fixture = await startSkill("fill-properties", "status: done");
  const { host, page } = fixture;
  await fixture.waitForResult();
  await page.evaluate(`host.view.dispatch({ changes: { from: ${NOTE.indexOf("draft")}, insert: "first " } })`);
  await fixture.getButton("Set properties").click();
  await host.waitForNotice("changed during the run");
  await host.unloadPlugin();
  await host.loadPlugin();
  await host.runCommand("show-history");
  await fixture.view.getByText("Not applied").waitFor();
});
