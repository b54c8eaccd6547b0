import { createNoteReviewDriver } from "../support/browser/note-review-driver.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";

const createFixture = usePreviewFixtures();
const PASSAGE = "The colour of teh sky is why we log in at dawn, and the colour of the sea is why we stay.";
const REPLY = PASSAGE.replaceAll("colour", "color").replace("teh", "the").replace("log", "sign");

test("a change that was rejected twice becomes a term, whose changes start rejected and can be overruled", async () => {
  const fixture = await createFixture(PASSAGE);
  const { host, page, model, runSkill, changes, getButton, pressKey } = fixture;
  const { bar, getBarButton, listInsertions } = createNoteReviewDriver(fixture);
  const listCheckedStates = () => changes.evaluateAll((elements) => elements.map((el) => el.ariaChecked));
  model.reply(REPLY, REPLY);
  await host.selectText(PASSAGE);
  await runSkill();
  for (const index of [0, 0, 0]) await changes.nth(index).click();
  expect(await host.getNotices()).toEqual([]);
  await changes.nth(3).click();
  await page.getByRole("button", { name: "Add to protected terms" }).waitFor();
  await pressKey("Escape");
  await host.runCommand("protect-term");

  await host.selectText(PASSAGE);
  await runSkill();
  expect(await listCheckedStates()).toEqual(["false", "true", "true", "false"]);
  const reasons = page.locator(".skill-runner-rejections .skill-runner-message-text");
  expect(await reasons.first().textContent()).toBe("Rejected “colour” → “color”: “colour” is a protected term.");
  await page.getByRole("button", { name: "Accept", exact: true }).first().click();
  expect(await listCheckedStates()).toEqual(["true", "true", "true", "false"]);

  await getButton("Review in note").click();
  await bar.waitFor();
  expect(await listInsertions()).toEqual(["color", "the", "sign"]);
  await getBarButton("Suggest anyway").click();
  await getBarButton("Accept all").click();
  expect(await host.getText()).toBe(REPLY);
});

test("a term typed in the Skills view applies to that skill", async () => {
  const { host, page, model, chooseSkill, pressKey, getButton } = await createFixture(PASSAGE);
  await host.runCommand("show-skills");
  const row = page.locator(".skill-runner-skill").filter({ has: page.getByText("simplify", { exact: true }) });
  await row.locator("summary").click();
  await row.getByLabel("Protected terms").fill(" log in \n\ncolour");
  await row.getByText("2 protected terms").waitFor();
  model.reply(REPLY);
  await host.openNote("Note.md");
  await host.selectText(PASSAGE);
  await chooseSkill("simplify");
  await pressKey("Enter");
  await getButton("Show all 3 rejections").click();
  await getButton("Replace").click();
  expect(await host.getText()).toBe(PASSAGE.replace("teh", "the"));
});
