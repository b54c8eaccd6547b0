import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { countStoredRuns, readDeviceStore, writeDeviceStore } from "../support/browser/device-store.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();

const PASSAGE = "We really hope that the team will basically finish the very long report on Friday.";
const REPLY = "We hope that the team will finish the long report on Friday.";
const INTRODUCTION = "# Plan\n\nZebras open this note, and they are far from the passage that the skill is run on.\n\n";
const createNote = (passage) => `${INTRODUCTION}${passage}\n\nThe last paragraph stays as it is.\n`;

async function runOnPassage(options = {}) {
  const fixture = await createFixture(createNote(PASSAGE), options);
  const { host, page, model } = fixture;
  model.reply(REPLY);
  await host.selectText(PASSAGE);
  await fixture.runSkill();
  const view = page.locator(".skill-runner-history");
  return {
    ...fixture,
    view,
    rows: view.getByRole("listitem"),
    clickInView: (name) => view.getByRole("button", { name, exact: true }).first().click(),
    waitForStored: (text) =>
      waitUntil(async () => JSON.stringify(await readDeviceStore(host)).includes(text), `"${text}" to be stored`),
    waitForNote: (expected) => waitUntil(async () => (await host.getText()) === expected, `the note "${expected}"`),
    waitForFile: (text, path = "Note.md") =>
      waitUntil(async () => (await readFile(join(host.vaultPath, path), "utf8")).includes(text), `"${text}" on disk`),
    editNote: async (oldText, insert) => {
      const from = (await host.getText()).indexOf(oldText);
      const changes = { from, to: from + oldText.length, insert };
      await page.evaluate(`host.view.dispatch(${JSON.stringify({ changes, userEvent: "input.type" })})`);
    },
  };
}

test("a review is begun in the dialog, continued in the note, interrupted by a restart and finished", async () => {
  const fixture = await runOnPassage();
  const { host, page, model, changes, getButton, editNote, waitForNote, waitForFile, waitForStored } = fixture;
  const bar = page.locator(".skill-runner-review-bar");
  await changes.filter({ hasText: "basically" }).click();
  await getButton("Review in note").click();
  await bar.getByText("2 changes left").waitFor();
  await host.runCommand("accept-change");
  await editNote("Friday", "Monday");
  const halfReviewed = PASSAGE.replace("really ", "").replace("Friday", "Monday");
  await waitForFile(halfReviewed);
  await waitForStored("Monday");

  await host.restart();
  await host.runCommand("reopen");
  await bar.getByText("1 change left").waitFor();
  expect(await host.getText()).toBe(createNote(halfReviewed));
  await host.runCommand("accept-all");
  await waitForNote(createNote(halfReviewed.replace("very ", "")));
  expect(model.requests).toHaveLength(1);

  await host.runCommand("show-history");
  await fixture.clickInView("Restore original");
  await waitForNote(createNote(PASSAGE.replace("Friday", "Monday")));
});

test("a run follows its renamed note, resumes with its choices, and restores its original after a restart", async () => {
  const { host, page, model, view, rows, changes, pressKey, clickInView, ...fixture } = await runOnPassage();
  await changes.filter({ hasText: "very" }).click();
  await fixture.waitForStored("resultText");
  expect(JSON.stringify(await readDeviceStore(host))).not.toContain("Zebras");
  await host.restart();
  await page.evaluate(`app.fileManager.renameFile(app.vault.getFileByPath("Note.md"), "Renamed.md")`);
  await host.runCommand("show-history");
  await rows.getByText("tighten · Renamed").waitFor();
  expect(await rows.textContent()).toContain("Not applied");
  expect(await rows.textContent()).toContain(model.requests[0].body.model);
  for (const [query, status] of [
    ["zebras", "0 of 1 run"],
    ["RENAMED tighten", "1 of 1 run"],
    ["other", "0 of 1 run"],
    ["hope friday", "1 of 1 run"],
  ]) {
    await view.getByRole("searchbox").fill(query);
    await view.getByText(status).waitFor();
  }

  await clickInView("Open");
  await fixture.waitForResult();
  await pressKey("Control+Enter");
  const result = REPLY.replace("long", "very long");
  await fixture.waitForNote(createNote(result));
  await rows.getByText("Applied", { exact: true }).waitFor();
  await fixture.editNote("# Plan", "# A new plan");
  await fixture.waitForFile("A new plan", "Renamed.md");

  await host.restart();
  await host.runCommand("show-history");
  await clickInView("Restore original");
  await rows.getByText("Restored").waitFor();
  expect(await host.getText()).toBe(createNote(PASSAGE).replace("Plan", "A new plan"));
  await pressKey("Control+z");
  expect(await host.getText()).toContain(result);
  await host.unloadPlugin();
  expect(await host.listLeaks()).toEqual([]);
});

test("an edited result is never overwritten unseen: Restore original offers a diff, and Replace is disabled", async () => {
  const { host, page, pressKey, getButton, clickInView, ...fixture } = await runOnPassage();
  await pressKey("Control+Enter");
  await fixture.editNote("Friday", "Monday");
  const editedNote = createNote(REPLY.replace("Friday", "Monday"));
  await fixture.waitForFile(editedNote);
  await host.restart();
  await host.runCommand("show-history");
  await clickInView("Open");
  await fixture.waitForText("The passage has been edited");
  expect(await getButton("Replace").isDisabled()).toBe(true);
  await pressKey("Escape");

  await clickInView("Restore original");
  await page.getByRole("dialog", { name: "Restore original" }).waitFor();
  expect(await host.getText()).toBe(editedNote);
  for (const key of ["ArrowUp", "Space", "Control+Enter"]) await pressKey(key);
  await fixture.waitForNote(createNote(PASSAGE.replace("Friday", "Monday")));
});

test("the run of a deleted note can be read and copied, and sending it again leaves out its comment", async () => {
  const fixture = await createFixture("Start %% a secret\nplan %% and a really long end.\n");
  const { host, page, model, getButton } = fixture;
  model.reply("and a long end.");
  model.reply("and an end.");
  await host.selectText("plan %% and a really long end.");
  await fixture.runSkill();
  await fixture.pressKey("Escape");
  await host.unloadPlugin();
  await page.evaluate(`app.vault.delete(app.vault.getFileByPath("Note.md"))`);
  await host.loadPlugin();
  await fixture.reopenPreview();
  await fixture.waitForText("You can copy the result.");
  expect(await getButton("Replace").isDisabled()).toBe(true);
  await getButton("Re-run").click();
  await fixture.waitForAttempt("2 / 2");
  expect(model.requests[1].body.messages).toEqual(model.requests[0].body.messages);
});

test("damaged and newer entries are named and kept until Clear, and with the history off nothing is stored", async () => {
  const { host, view, rows, model, page, pressKey, clickInView, ...fixture } = await runOnPassage();
  await pressKey("Escape");
  await fixture.waitForStored(REPLY);
  const entries = { "history/summaries/damaged": "{", "history/summaries/newer": '{"version":99}' };
  await writeDeviceStore(host, entries);
  await host.restart({ open: "Note.md" });
  model.reply(REPLY);
  await host.selectText(PASSAGE);
  await fixture.runSkill();
  await pressKey("Escape");
  await host.runCommand("show-history");
  await view.getByText("1 run in the history is damaged").waitFor();
  await view.getByText("saved by a newer Skill Runner").waitFor();
  await rows.nth(1).waitFor();
  expect(await readDeviceStore(host)).toMatchObject(entries);

  await clickInView("Clear");
  await page.locator(".modal").getByRole("button", { name: "Clear" }).click();
  await view.getByText("0 runs").waitFor();
  await host.syncSettings({ history: { enabled: false }, prepareNext: false, warmUp: false });
  await host.openNote("Note.md");
  model.reply(REPLY);
  await host.selectText(PASSAGE);
  await fixture.runSkill();
  await host.unloadPlugin();
  expect(await countStoredRuns(host)).toBe(0);
});

test("a full store is named once, and the run is still applied", async () => {
  const { host, page, model, runSkill, pressKey } = await createFixture(createNote(PASSAGE));
  await page.evaluate(`IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); }; 0`);
  model.reply(REPLY);
  await host.selectText(PASSAGE);
  await runSkill();
  await host.waitForNotice("no space left");
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(createNote(REPLY));
  await host.runCommand("show-history");
  await page.getByText("0 runs").waitFor();
  expect((await host.getNotices()).filter((notice) => notice.includes("no space left"))).toHaveLength(1);
});
