/** The selection, the focus and the notices around the preview, and the commands that start an attempt. */
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { createDeferredReply } from "../support/servers/deferred-reply.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const PASSAGE = "This sentence is really very wordy.";
const REPLY = "This sentence is wordy.";
const NOTE = `Above.\n\n${PASSAGE}`;
const createSkillText = (body) => `---\nname: mine\ndescription: Mine.\n---\n${body}\n`;

async function startPendingRun(note = NOTE) {
  const fixture = await createFixture(note);
  const reply = createDeferredReply(REPLY);
  fixture.model.reply(reply.script);
  await fixture.page.locator(".cm-content").focus();
  await fixture.host.selectText(PASSAGE);
  await fixture.startRun();
  await waitUntil(() => fixture.model.requests.length === 1);
  return { ...fixture, releaseReply: reply.release };
}

test.each([
  ["the button", ({ getButton }) => getButton("Keep writing").click()],
  ["its key", ({ pressKey }) => pressKey("Control+k")],
  ["a click outside", ({ page }) => page.mouse.click(5, 5)],
])("after leaving a pending run by %s, the next key is typed after the passage", async (_, leavePreview) => {
  const fixture = await startPendingRun();
  await leavePreview(fixture);
  await fixture.waitForClose();
  await fixture.page.keyboard.type(" More.");
  expect(await fixture.host.getText()).toBe(`${NOTE} More.`);
});

test("the passage is marked and followed again when its note returns to the tab", async () => {
  const { host, page, pressKey, releaseReply, reopenPreview, waitForResult } = await startPendingRun();
  await pressKey("Control+k");
  await host.openNote("Other.md");
  await host.openNote("Note.md");
  await page.locator(".cm-content").focus();
  await host.setSelection([6, 6]);
  await page.keyboard.type(" Typed.");
  expect(await page.locator(".skill-runner-pending").textContent()).toBe(PASSAGE);
  releaseReply();
  await reopenPreview();
  await waitForResult();
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(`Above. Typed.\n\n${REPLY}`);
});

test("replacing from a notice returns the focus to the preview that was open", async () => {
  const { host, page, model, pressKey, runSkill, releaseReply, preview } = await startPendingRun();
  await pressKey("Control+k");
  model.reply("Up.");
  await host.selectText("Above.");
  await runSkill();
  releaseReply();
  await page.locator(".notice button", { hasText: "Review" }).click();
  await waitUntil(async () => (await preview.count()) === 2);
  await pressKey("Control+Enter");
  await waitUntil(async () => (await preview.count()) === 1);
  await page.keyboard.type("x");
  expect(await host.getText()).toBe(`Above.\n\n${REPLY}`);
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(`Up.\n\n${REPLY}`);
});

test("replacing while another attempt is pending shows no notice", async () => {
  const { host, page, model, pressKey, releaseReply, waitForResult, reopenPreview, getButton } =
    await startPendingRun();
  releaseReply();
  await waitForResult();
  model.reply(createDeferredReply("This").script);
  await pressKey("Control+r");
  await waitUntil(() => model.requests.length === 2);
  await pressKey("ArrowLeft");
  await pressKey("Control+Enter");
  await waitUntil(() => model.requests[1].closed);
  await reopenPreview();
  await getButton("Attempt 2: stopped").waitFor();
  expect(await host.getText()).toBe(`Above.\n\n${REPLY}`);
  expect(await page.locator(".notice").count()).toBe(0);
});

test("a double click on Stop only stops, and one on Re-run only starts", async () => {
  const { model, getButton, waitForAttempt } = await startPendingRun();
  const secondReply = createDeferredReply(REPLY);
  model.reply(secondReply.script);
  await getButton("Stop").dblclick({ delay: 80 });
  await waitForAttempt("1 / 1");
  await getButton("Re-run").dblclick({ delay: 80 });
  secondReply.release();
  await getButton("Attempt 2: clean").waitFor();
  expect(model.requests).toHaveLength(2);
});

describe("Re-run after the skill changed on disk", () => {
  const SKILL_PATH = "_skills/mine/SKILL.md";
  const RULES_PATH = "_skills/mine/rules.md";

  async function runTwice(settings = {}) {
    const vault = {
      [SKILL_PATH]: createSkillText("OLD BODY. Follow [the rules](rules.md)."),
      [RULES_PATH]: "OLD RULES",
    };
    const fixture = await createFixture(PASSAGE, { vault, settings });
    fixture.model.reply(...Array(5).fill(REPLY));
    await fixture.runSkill("mine");
    await fixture.pressKey("Control+r");
    await fixture.waitForAttempt("2 / 2");
    return fixture;
  }

  test.each([
    ["body", { [SKILL_PATH]: createSkillText("NEW TEXT") }],
    ["reference", { [RULES_PATH]: "NEW TEXT" }],
  ])("sends the new %s in place of a prefetched attempt", async (_, files) => {
    const { host, model, pressKey, waitForAttempt, waitForText } = await runTwice({ prepareNext: true });
    await waitUntil(() => model.requests.length === 3);
    await host.updateVault(files);
    await pressKey("Control+r");
    await waitForAttempt("3 / 3");
    await pressKey("Control+5");
    await waitForText("NEW TEXT");
    expect(model.requests[3].body.messages[0].content).toContain("NEW TEXT");
  });

  test("sends nothing if the skill is gone, and keeps the earlier attempts", async () => {
    const { page, model, pressKey, waitForText, getButton } = await runTwice();
    await page.evaluate(`app.vault.delete(app.vault.getFileByPath("${SKILL_PATH}"))`);
    await pressKey("Control+r");
    await waitForText("no longer a skill called “mine”");
    await getButton("Attempt 2: clean").waitFor();
    expect(model.requests).toHaveLength(2);
  });
});

test.each([
  ["casual", "change-tone", "casual"],
  ["diplom", "change-tone", "diplomatic"],
  ["numbered steps", "make-list", "numbered steps"],
])("typing %s in the picker runs %s with that argument", async (query, skill, instruction) => {
  const { host, page, model, pressKey, waitForResult, preview } = await createFixture(PASSAGE);
  model.reply(REPLY);
  await host.runCommand("run");
  await page.locator(".prompt-input").fill(query);
  await page.getByText(`Use “${query}”`).waitFor();
  await pressKey("Enter");
  await waitForResult();
  expect(await preview.locator(".modal-title").textContent()).toBe(skill);
  expect(model.requests[0].body.messages[1].content).toContain(instruction);
});

test.each([
  ["cancelled", false, "tighten"],
  ["sent", true, "simplify"],
])("after a previewed skill was %s, Repeat runs the skill that was sent last", async (_, isSent, expected) => {
  const { host, model, runSkill, chooseSkill, pressKey, getButton, waitForResult, waitForClose, preview } =
    await createFixture(PASSAGE);
  model.reply(REPLY, REPLY, REPLY);
  await runSkill("tighten");
  await pressKey("Escape");
  await chooseSkill("simplify");
  await pressKey("Control+Enter");
  await getButton("Send").waitFor();
  if (isSent) await getButton("Send").click().then(waitForResult);
  await pressKey("Escape");
  await waitForClose();
  await host.runCommand("repeat");
  await waitForResult();
  expect(await preview.locator(".modal-title").textContent()).toBe(expected);
});
