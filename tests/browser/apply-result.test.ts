/** Writing a result to the note: the range that Replace and Insert below change, and when they are disabled. */
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { createDeferredReply } from "../support/servers/deferred-reply.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const PASSAGE = "This sentence is really very wordy.";
const REPLY = "This sentence is wordy.";
const NOTE = `Above.\n\n${PASSAGE}\n\nBelow.\n`;

/** Starts a run and goes back to the editor while it is pending. */
async function startBackgroundRun(note = NOTE, passage = PASSAGE) {
  const fixture = await createFixture(note);
  const reply = createDeferredReply(REPLY);
  fixture.model.reply(reply.script);
  await fixture.host.selectText(passage);
  await fixture.startRun();
  await fixture.getButton("Keep writing").click();
  await fixture.waitForClose();
  await fixture.page.locator(".cm-content").focus();
  const finishRun = async () => {
    reply.release();
    await fixture.reopenPreview();
    await fixture.waitForResult();
  };
  return { ...fixture, finishRun };
}

async function applyReply(note, selection, reply, action = "Replace") {
  const { host, model, runSkill, getButton, waitForClose } = await createFixture(note);
  model.reply(reply);
  await (typeof selection === "string" ? host.selectText(selection) : host.setSelection(...selection));
  await runSkill();
  await getButton(action).click();
  await waitForClose();
  return host.getText();
}

test("only the original passage is replaced after another is selected, and text is typed above and at both edges", async () => {
  const { host, page, finishRun, pressKey } = await startBackgroundRun();
  const end = NOTE.indexOf(PASSAGE) + PASSAGE.length;
  for (const [offset, text] of [
    [end, " After."],
    [NOTE.indexOf(PASSAGE), "Before. "],
    [0, "New line.\n"],
  ]) {
    await host.setSelection([offset, offset]);
    await page.keyboard.insertText(text);
  }
  expect(await page.locator(".skill-runner-pending").textContent()).toBe(PASSAGE);
  await host.selectText("Below.");
  await finishRun();
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(`New line.\nAbove.\n\nBefore. ${REPLY} After.\n\nBelow.\n`);
  expect(await page.locator(".skill-runner-pending").count()).toBe(0);
});

test("an edited passage is not overwritten, and a new run takes the current text", async () => {
  const { host, page, model, finishRun, pressKey, getButton, waitForText, waitForAttempt } = await startBackgroundRun();
  await host.selectText("really");
  await page.keyboard.type("truly");
  await finishRun();
  await waitForText("has been edited");
  expect(await getButton("Replace").isDisabled()).toBe(true);
  expect([await getButton("Insert below").isEnabled(), await getButton("Copy").isEnabled()]).toEqual([true, true]);
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(NOTE.replace("really", "truly"));

  model.reply("This sentence is truly wordy.");
  await getButton("Run on the current text").click();
  await waitForAttempt("1 / 1");
  expect(model.requests[1].body.messages[1].content).toContain("truly very wordy");
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(NOTE.replace("really very", "truly"));
});

test("a passage that was deleted and restored by Undo can be replaced", async () => {
  const { host, finishRun, pressKey } = await startBackgroundRun();
  await host.selectText(PASSAGE);
  await pressKey("Delete");
  await pressKey("Control+z");
  await finishRun();
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(NOTE.replace(PASSAGE, REPLY));
});

test("deleting the passage never writes the result to an identical passage", async () => {
  const { host, finishRun, pressKey, getButton } = await startBackgroundRun(`${PASSAGE}\n${PASSAGE}\n`, `${PASSAGE}\n`);
  await host.setSelection([0, PASSAGE.length + 1]);
  await pressKey("Delete");
  await finishRun();
  expect(await getButton("Replace").isDisabled()).toBe(true);
  expect(await host.getText()).toBe(`${PASSAGE}\n`);
});

test("nothing is written to another note in the tab, even one with the same text, and the user can return to the original", async () => {
  const { host, page, finishRun, pressKey, getButton, waitForText, waitForResult } = await startBackgroundRun();
  await host.setSelection([0, 0]);
  await page.keyboard.type("Typed. ");
  await host.updateVault({ "Twin.md": `Typed. ${NOTE}` });
  await host.openNote("Twin.md");
  await finishRun();
  await waitForText("no longer open");
  await pressKey("Control+Enter");
  await pressKey("Control+Shift+Enter");
  expect(await host.getText()).toBe(`Typed. ${NOTE}`);

  await getButton("Go back to the note").click();
  await page.waitForFunction("app.workspace.getActiveFile().path === 'Note.md'");
  await waitForResult();
  await getButton("Replace").click();
  expect(await host.getText()).toBe(`Typed. ${NOTE.replace(PASSAGE, REPLY)}`);
});

test("a note that was closed and then changed on disk has its passage relocated by the surrounding text", async () => {
  const { host, finishRun, getButton } = await startBackgroundRun();
  await host.closeTab();
  await host.updateVault({ "Note.md": `${PASSAGE} From a sync.\n\n${NOTE}` });
  await finishRun();
  await getButton("Go back to the note").click();
  await getButton("Replace").click();
  expect(await host.getText()).toBe(`${PASSAGE} From a sync.\n\n${NOTE.replace(PASSAGE, REPLY)}`);
});

test("when the note is deleted, the result can be copied", async () => {
  const { host, page, finishRun, getButton, waitForText } = await startBackgroundRun();
  await host.closeTab();
  await page.evaluate("app.vault.delete(app.vault.getFileByPath('Note.md'))");
  await finishRun();
  await waitForText("editor is gone");
  await getButton("Copy").click();
  await page.getByText("Copied.").waitFor();
  expect(await host.readClipboard()).toBe(REPLY);
});

const LINE = "Same line here.";
const TABLE = "| a | b |\n|---|---|\n| long old cell | two |\n";

test.each([
  ["the second of two equal lines", `${LINE}\n${LINE}\n`, [[16, 31]], "Same line.", `${LINE}\nSame line.\n`],
  ["a selection made right to left", NOTE, [[8 + PASSAGE.length, 8]], REPLY, NOTE.replace(PASSAGE, REPLY)],
  [
    "the paragraph under the cursor",
    `${"Line.\n\n".repeat(9)}One\ntwo.\n\nEnd.`,
    [[68, 68]],
    "Three.",
    `${"Line.\n\n".repeat(9)}Three.\n\nEnd.`,
  ],
  ["an empty line", "One.\n\n\n\nTwo.", [[6, 6]], "New.", "One.\n\nNew.\n\nTwo."],
  [
    "a nested list item",
    "- top\n    - child item\n- next\n",
    "    - child item\n",
    "- kid",
    "- top\n    - kid\n- next\n",
  ],
  ["outer spaces", "One is wordy. Two.", " is wordy. ", "is short.", "One is short. Two."],
  ["a table cell", TABLE, "long old cell", "new | cell\nmore", TABLE.replace("long old cell", "new \\| cell<br>more")],
  [
    "a callout",
    "> [!note]\n> Old text here.\n\nAfter.",
    "Old text here.",
    "One.\n\nTwo.",
    "> [!note]\n> One.\n>\n> Two.\n\nAfter.",
  ],
  [
    "text that looks like a pattern",
    "Keep $& and $ARGUMENTS, you see.",
    "Keep $& and $ARGUMENTS, you see.",
    "Keep $& and $ARGUMENTS.",
    "Keep $& and $ARGUMENTS.",
  ],
])("Replace: %s", async (_, note, selection, reply, expected) => {
  expect(await applyReply(note, selection, reply)).toBe(expected);
});

test.each([
  [
    "mid-sentence",
    "One old thing here.\nNext line.\n\nEnd.",
    "old thing",
    "One old thing here.\nNext line.\n\nNew.\n\nEnd.",
  ],
  ["after a trailing newline", "Old thing.\n\nEnd.", "Old thing.\n", "Old thing.\n\nNew.\n\nEnd."],
  [
    "a callout",
    "> [!note]\n> Old thing.\n> More.\n\nEnd.",
    "Old thing.",
    "> [!note]\n> Old thing.\n> More.\n\nNew.\n\nEnd.",
  ],
  ["a table", `${TABLE}\nEnd.`, "long old cell", `${TABLE}\nNew.\n\nEnd.`],
  ["a list", "- old thing\n- more\n# End", "old thing", "- old thing\n- more\n\nNew.\n\n# End"],
  ["a code block", "```\nold thing\n\nmore\n```\nEnd.", "old thing", "```\nold thing\n\nmore\n```\n\nNew.\n\nEnd."],
])("Insert below from %s", async (_, note, selection, expected) => {
  expect(await applyReply(note, selection, "New.", "Insert below")).toBe(expected);
});

test("a sentence for the middle of another is trimmed by Replace, and is whole below it and on the clipboard", async () => {
  const [note, reply] = ["One is wordy and two.", "It is short. Very short."];
  expect(await applyReply(note, "is wordy", reply)).toBe("One it is short. Very short and two.");
  const { host, model, runSkill, getButton, waitForClose } = await createFixture(note);
  model.reply(reply);
  await host.selectText("is wordy");
  await runSkill();
  await getButton("Copy").click();
  await waitUntil(async () => (await host.readClipboard()) === reply);
  await getButton("Insert below").click();
  await waitForClose();
  expect(await host.getText()).toBe(`${note}\n\n${reply}`);
});

test("Replace at the end of a long note keeps the scroll position, and is a separate undo step", async () => {
  const longNote = "A line of the note.\n\n".repeat(500);
  const { host, page, model, runSkill, pressKey, waitForClose } = await createFixture(longNote);
  model.reply(REPLY);
  await page.locator(".cm-content").focus();
  await pressKey("Control+End");
  await page.keyboard.insertText(PASSAGE);
  await runSkill();
  const getScrollTop = () => page.evaluate("Math.round(host.view.scrollDOM.scrollTop)");
  const before = await getScrollTop();
  await pressKey("Control+Enter");
  await waitForClose();
  expect(await host.getText()).toBe(longNote + REPLY);
  expect(before).toBeGreaterThan(1000);
  expect(await getScrollTop()).toBe(before);
  await page.keyboard.type("!");
  await pressKey("Control+z");
  expect(await host.getText()).toBe(longNote + REPLY);
  await pressKey("Control+z");
  expect(await host.getText()).toBe(longNote + PASSAGE);
});

test("after Replace, another attempt of the same run can replace the written text", async () => {
  const { host, model, runSkill, pressKey, waitForAttempt, reopenPreview, waitForClose } = await createFixture(NOTE);
  model.reply(REPLY, "Wordy.");
  await host.selectText(PASSAGE);
  await runSkill();
  await pressKey("Control+r");
  await waitForAttempt("2 / 2");
  await pressKey("Control+Enter");
  await waitForClose();
  await reopenPreview();
  await pressKey("ArrowLeft");
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(NOTE.replace(PASSAGE, REPLY));
});

test.each([
  ["Replace", `Above.\n\n${REPLY}!\n\nBelow.\n`],
  ["Insert below", `Above.\n\n${PASSAGE}\n\n${REPLY}!\n\nBelow.\n`],
])("after %s the next key continues the new text, and deletes nothing", async (action, expected) => {
  const { host, page, finishRun, getButton } = await startBackgroundRun();
  await finishRun();
  await getButton(action).click();
  await page.keyboard.type("!");
  expect(await host.getText()).toBe(expected);
});

test("writing to a note in a background tab activates the tab, where Undo works", async () => {
  const { host, finishRun, pressKey } = await startBackgroundRun();
  await host.openNote("Other.md", true);
  await finishRun();
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(NOTE.replace(PASSAGE, REPLY));
  await pressKey("Control+z");
  expect(await host.getText()).toBe(NOTE);
});

test("nothing is written to the hidden editor of Reading view", async () => {
  const { host, page, finishRun, getButton } = await startBackgroundRun();
  await page.evaluate("app.workspace.activeEditor.getMode = () => 'preview'");
  await finishRun();
  await getButton("Go back to the note").waitFor();
  expect(await getButton("Replace").isDisabled()).toBe(true);
  expect(await host.getText()).toBe(NOTE);
});

test("a sync that rewrites a span around the passage does not count as an edit of it", async () => {
  const gap = "A line in between that is long enough to be a neighbour.\n\n";
  const note = `Top.\n\n${gap}${PASSAGE}\n\n${gap}End.`;
  const { host, page, finishRun, pressKey } = await startBackgroundRun(note);
  const synced = note.replace("Top", "First").replace("End", "Last");
  await page.evaluate(
    (insert) => window.host.view.dispatch({ changes: { from: 0, to: window.host.view.state.doc.length - 1, insert } }),
    synced.slice(0, -1),
  );
  await finishRun();
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(synced.replace(PASSAGE, REPLY));
});

test("a passage that became a blockquote during the run stays a blockquote", async () => {
  const { getButton, host, page, model, runSkill, pressKey, reopenPreview } = await createFixture(NOTE);
  model.reply("One.\n\nTwo.");
  await host.selectText(PASSAGE);
  await runSkill();
  await pressKey("Escape");
  await host.setSelection([8, 8]);
  await page.keyboard.insertText("> ");
  await reopenPreview();
  await getButton("Replace").click();
  expect(await host.getText()).toBe("Above.\n\n> One.\n>\n> Two.\n\nBelow.\n");
});

test.each([
  ["a cell", TABLE, "long old cell", " [[N|n]]\nmore", "New. [[N\\|n]]<br>more", "New. [[N|n]]\nmore"],
  ["a callout", "> [!note]\n> Old text.\n> End.", "Old text.", "\n\nMore.", "New.\n>\n> More.", "New.\n\nMore."],
])(
  "a manual edit cannot break %s, and is copied without escapes or line prefixes",
  async (_, note, passage, typed, written, copied) => {
    const { host, page, model, runSkill, pressKey } = await createFixture(note);
    model.reply("New.");
    await host.selectText(passage);
    await runSkill();
    await pressKey("Control+e");
    await pressKey("Control+End");
    await page.keyboard.type(typed);
    await pressKey("Control+Shift+C");
    await page.getByText("Copied.").waitFor();
    expect(await host.readClipboard()).toBe(copied);
    await pressKey("Control+Enter");
    expect(await host.getText()).toBe(note.replace(passage, written));
  },
);

test("a passage over the size limit is refused before the picker opens", async () => {
  const { host, page, model } = await createFixture("word ".repeat(100_001));
  await host.setSelection([0, 500_005]);
  await host.runCommand("run");
  await page.getByText("over 500,000 characters").waitFor();
  expect(await page.locator(".prompt").count()).toBe(0);
  expect(model.all).toEqual([]);
});
