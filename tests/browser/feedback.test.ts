/** The feedback pane, with the built-in critique skill. */
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { createDeferredReply } from "../support/servers/deferred-reply.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const SCENE = "Mara walked slowly to the door. She was very tired. %%cut?%% The lamp didn’t care. Rain fell.";
const NOTE = `# Harbour\n\n${SCENE}\n\nThe end.`;
const CRITIQUE = `Here are my notes:

1. "walked slowly" needs a stronger verb. See [[Other]].
2. «very tired» tells the reader what to feel.
3. "The lamp didn't care" is obscure. ![x](https://example.com/x.png)
4. "the moon wept" is a cliché.`;

async function startCritique(reply = CRITIQUE, options = {}) {
  const fixture = await createFixture(NOTE, options);
  const { host, page, model } = fixture;
  model.reply(reply);
  await host.selectText(SCENE);
  await fixture.chooseSkill("critique");
  await fixture.pressKey("Enter");
  const pane = page.locator(".skill-runner-feedback");
  const listMarks = () => page.locator(".skill-runner-feedback-mark").allTextContents();
  return {
    ...fixture,
    pane,
    listMarks,
    points: pane.locator(".skill-runner-point"),
    getPaneButton: (name) => pane.getByRole("button", { name }),
    waitForMarks: (...texts) => waitUntil(async () => `${await listMarks()}` === `${texts}`, `the marks ${texts}`),
  };
}

const ALL_MARKS = ["walked slowly", "very tired", "The lamp didn’t care"];

test("a critique is anchored, followed through typing, and two of its points are applied as a diff", async () => {
  const fixture = await startCritique();
  const { host, page, model, points, getPaneButton, pressKey, waitForMarks } = fixture;
  await waitForMarks(...ALL_MARKS);
  expect(await points.last().locator(".skill-runner-quotation").textContent()).toBe("the moon weptNot found");
  expect(await getPaneButton("Apply these").isDisabled()).toBe(true);
  expect(await host.getNotices()).toEqual([]);

  await getPaneButton("very tired").click();
  await waitUntil(() => page.evaluate(() => document.activeElement.matches(".cm-content")));
  await page.keyboard.type("so ");
  expect(await host.getText()).toBe(NOTE.replace("very", "so very"));
  expect(await fixture.listMarks()).toEqual(ALL_MARKS);
  expect(await page.locator(".skill-runner-feedback-mark.is-active").textContent()).toBe("very tired");

  await points.nth(0).getByRole("checkbox").check();
  await points.nth(1).getByRole("checkbox").check();
  model.reply("Mara trudged to the door. She was yawning. The lamp didn’t care. Rain fell.");
  await getPaneButton("Apply these").click();
  await fixture.waitForResult();
  const request = JSON.stringify(model.requests.at(-1).body);
  expect(request).toMatch(/so very tired.*stronger verb.*what to feel/);
  expect(request).not.toMatch(/obscure|cliché|cut\?|words of its own/);
  await pressKey("Control+Enter");
  await waitForMarks("trudged", "yawning", "The lamp didn’t care");
  expect(await host.getText()).toBe(NOTE.replace("walked slowly", "trudged").replace("very tired", "yawning"));
  await points.first().getByText("Edited").waitFor();

  await pressKey("Control+z");
  await waitForMarks(...ALL_MARKS);
  expect(host.ioLog.filter((line) => line.includes("example.com"))).toEqual([]);

  model.reply('- "Rain fell" is abrupt.');
  await host.runCommand("repeat");
  await waitForMarks("Rain fell");
  expect(JSON.stringify(model.requests.at(-1).body)).not.toContain("stronger verb");
  await host.unloadPlugin();
  expect(await host.listLeaks()).toEqual([]);
});

test("a point reopens its note after a sync changed it, and the points still apply", async () => {
  const fixture = await startCritique();
  const { host, model, points, getPaneButton, pressKey, waitForMarks } = fixture;
  await waitForMarks(...ALL_MARKS);
  await host.openNote("Other.md");
  await waitForMarks();
  await host.updateVault({ "Note.md": NOTE.replace("She was very tired. ", "").replace("Rain", "Snow") });
  await getPaneButton("walked slowly").click();
  await waitForMarks("walked slowly", "The lamp didn’t care");
  await points.nth(1).getByText("Deleted").waitFor();

  await points.first().getByRole("checkbox").check();
  model.reply("Mara trudged to the door. The lamp didn’t care. Snow fell.");
  await getPaneButton("Apply these").click();
  await fixture.waitForResult();
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(
    "# Harbour\n\nMara trudged to the door. %%cut?%% The lamp didn’t care. Snow fell.\n\nThe end.",
  );
});

test("feedback that ends while the writer types waits in a notice, and moves between the pane and the dialog", async () => {
  const reply = createDeferredReply(CRITIQUE);
  const fixture = await startCritique(reply.script);
  const { host, page, model, pane, points, getButton, getPaneButton, pressKey, waitForMarks } = fixture;
  await waitUntil(() => model.requests.length === 1);
  await pressKey("Control+k");
  reply.release();
  await host.waitForNotice("critique is ready");
  expect(await host.getNotices()).toHaveLength(1);
  expect(await pane.count()).toBe(0);

  await host.runCommand("reopen");
  await waitForMarks(...ALL_MARKS);
  await pressKey("Tab");
  await pressKey("Space");
  await getPaneButton("Open in dialog").click();
  await waitForMarks();
  await getButton("Open in side pane").click();
  expect(await points.first().getByRole("checkbox").isChecked()).toBe(true);

  await getPaneButton("Output kind").click();
  await page.locator(".menu-item").getByText("Document", { exact: true }).click();
  await getButton(/^Insert above/).waitFor();
  expect(await fixture.listMarks()).toEqual([]);
  expect(model.requests).toHaveLength(1);
});

test("on a phone, a tap on a point uncovers its mark", async () => {
  const { pane, points, waitForMarks } = await startCritique(CRITIQUE, { mobile: true });
  await waitForMarks(...ALL_MARKS);
  await points.first().getByText("stronger verb").tap();
  await pane.waitFor({ state: "hidden" });
  expect(await pane.count()).toBe(1);
});

test("questions for the writer are answered in the dialog, and points that ask about the passage open in the pane", async () => {
  const { page, model, getButton, preview, waitForMarks } = await startCritique("Who is the scene for?");
  await getButton(/^Write it now/).waitFor();
  model.reply('- "walked slowly": why does she wait?\n- "very tired": from what?');
  await preview.locator("textarea:visible").fill("Teenagers.");
  await page.keyboard.press("Control+Enter");
  await waitForMarks("walked slowly", "very tired");
});

test("the text between several selections is neither marked nor sent by Apply these", async () => {
  const note = "Rain fell hard.\n\nPrivate rain.\n\nSnow fell.";
  const { host, page, model, chooseSkill, pressKey, waitForResult } = await createFixture(note);
  model.reply('- "rain" is vague.');
  await host.setSelection([0, 15], [note.indexOf("Snow"), note.length]);
  await chooseSkill("critique");
  await pressKey("Enter");
  await page.getByRole("checkbox", { name: "Point 1" }).check();
  expect(await page.locator(".skill-runner-feedback-mark").allTextContents()).toEqual(["Rain"]);
  model.reply("Sleet fell hard.", "Snow fell.");
  await page.getByRole("button", { name: "Apply these" }).click();
  await waitForResult();
  expect(JSON.stringify(model.requests)).not.toContain("Private");
});
