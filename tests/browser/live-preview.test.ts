/** Editors other than a note's plain source: Live Preview's table cells and widgets, and files outside the vault. */
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { createDeferredReply } from "../support/servers/deferred-reply.ts";

const createFixture = usePreviewFixtures();
const LIVE_PREVIEW = { livePreview: true };
const TABLE = "| a | b |\n|---|---|\n| long old cell | two |\n";

test("a cell's own editor is written in its own offsets, and the table row stays on one line", async () => {
  const { host, model, runSkill, getButton } = await createFixture(
    `Intro text that is long enough.\n\n${TABLE}`,
    LIVE_PREVIEW,
  );
  model.reply("new\ncell");
  await host.openCell("long old cell");
  await host.selectText("old cell");
  await runSkill();
  expect(await getButton("Insert below").isDisabled()).toBe(true);
  await getButton("Replace").click();
  expect(await host.getText()).toBe(`Intro text that is long enough.\n\n${TABLE.replace("old cell", "new<br>cell")}`);
});

test("once a cell's editor has closed, its offsets are not applied to the file", async () => {
  const note = `long old cell\n\n${TABLE}`;
  const { host, model, runSkill, pressKey, waitForText, getButton } = await createFixture(note, LIVE_PREVIEW);
  model.reply("new cell");
  await host.openCell("two");
  await host.selectText("two");
  await runSkill();
  await host.closeCell();
  await pressKey("Control+Enter");
  await waitForText("editor is gone");
  expect(await getButton("Copy").isEnabled()).toBe(true);
  expect(await host.getText()).toBe(note);
});

test("a line break in a cell is no change, and is written back as it was", async () => {
  const note = TABLE.replace("long old cell", "teh first<br>the second");
  const { host, model, runSkill, getButton, preview } = await createFixture(note, LIVE_PREVIEW);
  model.reply("the first<br>the second");
  await host.openCell("teh first<br>the second");
  await host.selectText("teh first\nthe second");
  await runSkill();
  expect(await preview.locator("ins").allTextContents()).toEqual(["the"]);
  await getButton("Replace").click();
  expect(await host.getText()).toBe(note.replace("teh", "the"));
  expect(await host.page.evaluate("host.view.state.doc.toString()")).toBe("the first\nthe second");
});

test("a write to the note's view that an open cell blocks is reported, and the result is kept", async () => {
  const { host, model, runSkill, getButton } = await createFixture(TABLE, LIVE_PREVIEW);
  model.reply("old cell");
  await host.selectText("long old cell");
  await runSkill();
  await host.openCell("long old cell");
  await getButton("Replace").click();
  await host.waitForNotice("Nothing was written");
  expect(await host.getText()).toBe(TABLE);
  await host.closeCell();
  await getButton("Replace").click();
  expect(await host.getText()).toBe(TABLE.replace("long old", "old"));
});

test.each([
  ["ignores the transaction", "host.view.dispatch = () => {}", "Nothing was written"],
  [
    "changes the inserted text",
    `{ const { view } = host, dispatch = view.dispatch;
       view.dispatch = (spec) => { dispatch(spec); if (spec.docChanged) dispatch({ changes: { from: 0, to: 4, insert: "X" } }); }; }`,
    "The note differs from the result",
  ],
])("Replace is not reported as done when the editor %s", async (_, script, message) => {
  const { host, model, runSkill, getButton, preview } = await createFixture("This is really wordy.");
  model.reply("This is wordy.");
  await host.selectText("This is really wordy.");
  await runSkill();
  await host.page.evaluate(script);
  await getButton("Replace").click();
  await host.waitForNotice(message);
  expect(await preview.isVisible()).toBe(true);
});

test("Replace is not reported as done when a cell's text does not reach the note", async () => {
  const { host, model, runSkill, getButton } = await createFixture(TABLE, LIVE_PREVIEW);
  model.reply("old cell");
  await host.openCell("long old cell");
  await host.selectText("long old cell");
  await runSkill();
  await host.page.evaluate("app.workspace.activeEditor.editor.cm.dispatch = () => {}");
  await getButton("Replace").click();
  await host.waitForNotice("did not reach the note");
  expect(await host.getText()).toBe(TABLE);
});

test.each([
  ["callout", "Above.\n\n> [!note] Title\n> This is really wordy.\n", ".cm-callout"],
  ["table", "Above.\n\n| a | b |\n|---|---|\n| This is really wordy. | two |\n", ".cm-table-widget"],
])("a pending passage in a %s that is drawn as a widget is shown above the block", async (_, note, selector) => {
  const { host, page, model, startRun, getButton, waitForClose } = await createFixture(note, LIVE_PREVIEW);
  model.reply(createDeferredReply("This is wordy.").script);
  await host.selectText("This is really wordy.");
  await startRun();
  await getButton("Keep writing").click();
  await waitForClose();
  await host.setSelection([0, 0]);
  await page.keyboard.type("More above.\n\n");
  const label = page.locator(".skill-runner-pending-label");
  expect(await label.textContent()).toContain("This is really wordy.");
  expect(await label.evaluate((el, next) => el.nextElementSibling.matches(next), selector)).toBe(true);
});

test("a file outside the vault is rewritten, also after its tab has shown another note", async () => {
  const { host, model, runSkill, getButton, pressKey, waitForClose, reopenPreview } = await createFixture("Inside.");
  model.reply("This is wordy.");
  await host.openExternalFile("Outside", "This is really wordy.");
  await host.selectText("This is really wordy.");
  await runSkill();
  await pressKey("Escape");
  await waitForClose();
  await host.openNote("Other.md");
  await reopenPreview();
  await getButton("Go back to the note").click();
  await getButton("Replace").click();
  expect(await host.getText()).toBe("This is wordy.");
});

test("a file outside the vault cannot be marked for authoring", async () => {
  const { host } = await createFixture("Inside.");
  expect(await host.listCommands()).toContain("authoring-mark");
  await host.openExternalFile("Outside", "Text.");
  expect(await host.listCommands()).not.toContain("authoring-mark");
});
