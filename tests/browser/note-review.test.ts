/** A review in the note: suggestions, the bar and the commands. */
import * as fc from "fast-check";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createNoteReviewDriver } from "../support/browser/note-review-driver.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { checkReviewSteps, createReviewTexts, reviewCaseArbitrary } from "../support/note-review-model.ts";
import { createDeferredReply } from "../support/servers/deferred-reply.ts";
import { waitUntil } from "../support/wait-until.ts";

const createPreviewFixture = usePreviewFixtures();
async function createFixture(note: string, options = {}) {
  const fixture = await createPreviewFixture(note, options);
  return { ...fixture, ...createNoteReviewDriver(fixture) };
}

const PASSAGE =
  "We saw teh harbour at dawn, and the boats was still out. Nobody on the quay new when they would retrun.";
const REPLY =
  "We saw the harbour at dawn, and the boats were still out. Nobody on the quay knew when they would return.";
const NOTE = `# Trip\n\n${PASSAGE}\n\nThe end.\n`;

test("a review moves between the dialog and the note with its choices, and each accept is one undo step", async () => {
  const { host, page, model, runSkill, changes, getButton, pressKey, bar, suggestions, listInsertions } =
    await createFixture(NOTE);
  model.reply(REPLY);
  await host.selectText(PASSAGE);
  await runSkill();
  await changes.nth(1).click();
  await getButton("Review in note").click();
  await bar.waitFor();
  expect(await listInsertions()).toEqual(["the", "knew", "return"]);
  await page.evaluate("app.workspace.activeEditor.save()");
  expect(await readFile(join(host.vaultPath, "Note.md"), "utf8")).toBe(NOTE);

  await host.runCommand("accept-change");
  expect(await page.locator(".cm-announced").textContent()).toBe("Accepted. Change 1 of 2: replace “new” with “knew”.");
  await suggestions.last().getByRole("button", { name: "Accept change" }).click();
  await pressKey("Control+z");
  expect(await host.getText()).toBe(NOTE.replace("teh", "the"));
  expect(await listInsertions()).toEqual(["knew", "return"]);

  await host.runCommand("next-change");
  await host.runCommand("previous-change");
  await host.runCommand("reject-change");
  await host.runCommand("review-in-note");
  await getButton("Replace").waitFor();
  const checkedStates = await changes.evaluateAll((elements) => elements.map((el) => el.ariaChecked));
  expect(checkedStates).toEqual(["true", "false", "false", "true"]);
  expect(await suggestions.count()).toBe(0);
  await getButton("Replace").click();
  expect(await host.getText()).toBe(NOTE.replace("teh", "the").replace("retrun", "return"));
});

test("typing drops only the suggestion that it touches, and the rest survive a note switch and show in a second pane", async () => {
  const { host, page, startReview, listInsertions, waitForStatus, getBarButton, getButton, waitForText } =
    await createFixture(NOTE);
  await startReview(PASSAGE, REPLY);
  await host.selectText("dawn");
  await page.keyboard.type("first light");
  await host.selectText("was");
  await page.keyboard.type("lay");
  await waitForStatus("3 changes left · 1 dropped by edits");

  await host.openNote("Other.md");
  expect(await listInsertions()).toEqual([]);
  const editedNote = `Synced.\n${NOTE.replace("dawn", "first light").replace("was", "lay")}`;
  await host.updateVault({ "Note.md": editedNote });
  await host.openNote("Note.md");
  await host.openNote("Note.md", true);
  expect(await page.locator(".skill-runner-suggestion").count()).toBe(6);

  await getBarButton("Review in dialog").click();
  await waitForText("The passage has been edited");
  await getButton("Review in note").click();
  await getBarButton("Accept all").click();
  expect(await host.getText()).toBe(
    editedNote.replace("teh", "the").replace("new", "knew").replace("retrun", "return"),
  );
  expect(await host.listCommands()).not.toContain("accept-change");
  await page.keyboard.press("Control+z");
  await waitForStatus("3 changes left");
  await host.unloadPlugin();
  expect(await page.locator(".skill-runner-suggestion, .skill-runner-review-bar").count()).toBe(0);
  expect(await host.listLeaks()).toEqual([]);
});

test("a finding stands at its change, which Accept all leaves", async () => {
  const passage = "We saw teh harbour with [[Ann]] and paid 12 euros for the long boat trip.";
  const { host, startReview, suggestions } = await createFixture(passage);
  await startReview(passage, passage.replace("teh", "the").replace("12", "20"));
  await host.runCommand("accept-all");
  expect(await host.getText()).toBe(passage.replace("teh", "the"));
  expect(await suggestions.locator(".skill-runner-message").textContent()).toMatch(/12.*20/);
  await host.runCommand("accept-change");
  expect(await host.getText()).toContain("20 euros");
});

test("the bar re-runs, stops, refines and switches attempts by keyboard", async () => {
  const { host, page, model, startReview, pressKey, bar, getBarButton, listInsertions, waitForStatus } =
    await createFixture(NOTE);
  await startReview(PASSAGE, REPLY);
  await host.runCommand("accept-change");
  model.reply(createDeferredReply(REPLY).script);
  await host.runCommand("focus-review-bar");
  for (let count = 0; count < 4; count++) await pressKey("Tab");
  await pressKey("Enter");
  await waitUntil(() => model.requests.length === 2);
  expect(await bar.locator(":focus").textContent()).toBe("Stop");
  await pressKey("Enter");
  await waitForStatus("Stopped.");
  await bar.getByRole("combobox").press("ArrowUp");
  await waitForStatus("3 changes left · 1 accepted");

  model.reply(REPLY.replace("dawn", "sunrise"));
  await getBarButton("Refine").press("Enter");
  await page.keyboard.type("brighter");
  await pressKey("Enter");
  await waitForStatus("4 changes left · 1 accepted");
  expect(await listInsertions()).toEqual(["sunrise", "were", "knew", "return"]);
  await pressKey("Escape");
  expect(await page.locator(".cm-content:focus").count()).toBe(1);
  await host.runCommand("reject-all");
  expect(await host.getText()).toBe(NOTE.replace("teh", "the"));
  expect(await bar.count()).toBe(0);
});

const BLOCKS =
  "Intro with teh words.\n\n| Day | Plan |\n|---|---|\n| Monday | walk to teh old harbour |\n\n> [!note]\n> Bring teh map along.\n\nEnd.";

test("a change in a table or a callout widget is shown beside the block", async () => {
  const { host, page, startReview, listInsertions } = await createFixture(BLOCKS, { livePreview: true });
  await startReview(BLOCKS, BLOCKS.replaceAll("teh", "the"));
  expect(await listInsertions()).toEqual(["the", "the", "the"]);
  const besideBlocks = page.locator(".skill-runner-hidden-suggestion");
  expect(await besideBlocks.allTextContents()).toEqual([
    "| Monday | walk to tehthe old harbour |",
    "> Bring tehthe map along.",
  ]);
  await besideBlocks.first().getByRole("button", { name: "Accept change" }).click();
  expect(await host.getText()).toBe(BLOCKS.replace("to teh", "to the"));
});

test("a run that began in an open table cell is reviewed beside the table", async () => {
  const { host, startReview, listInsertions } = await createFixture(BLOCKS, { livePreview: true });
  await host.openCell("walk to teh old harbour");
  await startReview("to teh old harbour", "to the old port");
  expect(await listInsertions()).toEqual(["the", "port"]);
  await host.runCommand("accept-change");
  await host.closeCell();
  await host.runCommand("accept-change");
  expect(await host.getText()).toBe(BLOCKS.replace("teh old harbour", "the old port"));
});

test("several selections are one run, whose requests never hold the text between them", async () => {
  const note = "First teh boat left.\n\nA private line, with teh typo.\n\nThen teh rain came.";
  const { host, page, model, runSkill, getButton, getBarButton, listInsertions, waitForStatus } =
    await createFixture(note);
  model.reply("First the boat left.", "Then the rain came.", "First the ship left.", "Then the storm came.");
  await host.setSelection([0, 20], [note.indexOf("Then"), note.length]);
  await runSkill();
  await getButton("Review in note").click();
  await waitForStatus("2 changes left");
  await getBarButton("Refine").click();
  await page.keyboard.type("stronger\n");
  await waitUntil(async () => (await listInsertions()).join().includes("storm"));
  await host.runCommand("accept-all");
  expect(await host.getText()).toBe("First the ship left.\n\nA private line, with teh typo.\n\nThen the storm came.");
  expect(JSON.stringify(model.requests)).not.toContain("private line");
});

test("the changes of a finished part are accepted while the next part is pending", async () => {
  const note = "First teh boat left.\n\nMiddle.\n\nThen teh rain came.";
  const { host, model, startRun, getButton, getBarButton, listInsertions, waitForStatus } = await createFixture(note);
  const secondReply = createDeferredReply("Then the rain came.");
  model.reply("First the boat left.", secondReply.script);
  await host.setSelection([0, 20], [note.indexOf("Then"), note.length]);
  await startRun();
  await getButton("Review in note").click();
  await waitForStatus("1 change left");
  await getBarButton("Accept all").click();
  secondReply.release();
  await getBarButton("Re-run").waitFor();
  expect(await listInsertions()).toEqual(["the"]);
  await host.runCommand("accept-change");
  expect(await host.getText()).toBe(note.replaceAll("teh", "the"));
});

test("with the setting on, a prompt at the selection takes a skill, an instruction and a source, and no dialog opens", async () => {
  const { host, page, model, preview, pressKey, waitForStatus } = await createFixture(NOTE, {
    settings: { reviewInNote: true },
  });
  model.reply(REPLY, REPLY);
  await host.selectText(PASSAGE);
  await host.runCommand("run");
  await page.locator(".skill-runner-compact-prompt .prompt-input").waitFor();
  await page.keyboard.type("/tigh as in [[Oth");
  await page.getByRole("option", { name: "Other" }).waitFor();
  await pressKey("Enter");
  await page.locator(".suggestion-item.is-selected", { hasText: "tighten" }).waitFor();
  await pressKey("Enter");
  await waitForStatus("4 changes left");
  expect(JSON.stringify(model.requests)).toContain("as in [[Other]]");
  expect(JSON.stringify(model.requests)).toContain("words of its own");
  expect(await preview.count()).toBe(0);

  await host.runCommand("close-review");
  await host.runCommand("run");
  await page.locator(".prompt-input").fill("fix the spelling");
  await pressKey("Enter");
  await page.getByRole("region", { name: "Review of Instruction" }).getByText("4 changes left").waitFor();
});

test("a pinned skill runs from the editor's context menu", async () => {
  const settings = { skills: { preferences: [{ name: "tighten", pinned: true }] } };
  const { page, model, waitForResult, changes } = await createFixture(PASSAGE, { settings });
  model.reply(REPLY);
  await page.locator(".cm-line").click({ button: "right" });
  await page.locator(".menu").getByText("Run tighten").click();
  await waitForResult();
  expect(await changes.count()).toBe(4);
});

test("the saved file always equals the user's edits plus the accepted changes", async () => {
  const checkCase = async (reviewCase) => {
    const { note, passage, reply } = createReviewTexts(reviewCase);
    const { host, page, startReview, suggestions } = await createFixture(note);
    await startReview(passage, reply);
    const readSavedText = () => readFile(join(host.vaultPath, "Note.md"), "utf8");
    await checkReviewSteps(reviewCase, {
      getText: () => page.evaluate("app.workspace.activeEditor.save()").then(readSavedText),
      listInsertions: () =>
        suggestions.evaluateAll((all) => all.map((el) => el.querySelector("ins")?.textContent ?? "")),
      // The editor merges the undo steps of adjacent `input.type` and `delete` events only.
      replaceText: (from, to, insert) =>
        page.evaluate(
          `host.view.dispatch(${JSON.stringify({ changes: { from, to, insert }, userEvent: "input.paste" })})`,
        ),
      decideSuggestion: (index, isAccepted) =>
        suggestions
          .nth(index)
          .locator(isAccepted ? ".is-accept" : ".is-reject")
          .click(),
      undoEdit: () => page.evaluate("app.workspace.activeEditor.editor.undo()"),
      async switchNote() {
        await host.openNote("Other.md");
        await host.openNote("Note.md");
        return readSavedText();
      },
    });
  };
  await fc.assert(fc.asyncProperty(reviewCaseArbitrary, checkCase), { seed: 16, numRuns: 2, endOnFailure: true });
});

/** The WCAG contrast ratio of an element's text on the backgrounds behind it. */
const measureContrast = (locator) =>
  locator.evaluate((el) => {
    const context = document.createElement("canvas").getContext("2d");
    function paintColor(color) {
      context.fillStyle = color;
      context.fillRect(0, 0, 1, 1);
      const [red, green, blue] = [...context.getImageData(0, 0, 1, 1).data].map((value) =>
        value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    }
    const ancestors = [];
    for (let node = el; node; node = node.parentElement) ancestors.unshift(node);
    const background = ancestors.map((node) => paintColor(getComputedStyle(node).backgroundColor)).at(-1);
    const text = paintColor(getComputedStyle(el).color);
    return Math.max(text, background) / Math.min(text, background);
  });

test.each([false, true])("on a phone, text has a contrast of 4.5 and targets have 40 px (dark: %s)", async (dark) => {
  const { host, page, model, runSkill, changes, getButton, bar, suggestions } = await createFixture(NOTE, {
    mobile: true,
    dark,
  });
  model.reply(REPLY);
  await host.selectText(PASSAGE);
  await runSkill();
  await changes.first().tap();
  expect(await measureContrast(changes.first().locator("ins"))).toBeGreaterThanOrEqual(4.5);
  await getButton("Review in note").tap();
  await suggestions.last().locator("ins").tap();
  for (const text of [
    page.locator(".skill-runner-deletion"),
    suggestions.locator("ins"),
    bar.getByText("changes left"),
  ])
    expect(await measureContrast(text.first())).toBeGreaterThanOrEqual(4.5);
  for (const button of await bar.or(suggestions).getByRole("button").all()) {
    const { x, width, height } = await button.boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(40);
    expect(x + width).toBeLessThanOrEqual(390);
  }
  await page.getByRole("button", { name: "Accept change" }).tap();
  expect(await host.getText()).toBe(NOTE.replace("retrun", "return"));
});
