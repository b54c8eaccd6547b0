/** The feedback pane with block widgets, and with a skill that has its own model. */
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();

test("a quotation in a table or a callout widget is shown above the block, and the skill's model applies it", async () => {
  const note =
    "Intro.\n\n| Day | Plan |\n| --- | --- |\n| Monday | walk slowly home |\n\n> [!note]\n> Bring the old map.\n\nEnd.";
  const { host, page, model, chooseSkill, pressKey, getButton } = await createFixture(note, { livePreview: true });
  model.models.push({ id: "critic" });
  await host.runCommand("show-skills");
  const row = page.locator(".skill-runner-skill").filter({ has: page.getByText("critique", { exact: true }) });
  await row.locator("summary").click();
  await row.getByLabel("Model", { exact: true }).fill("critic");
  await host.openNote("Note.md");
  model.reply(
    '1. Replace "walk slowly" with "trudge".\n2. "the old map" is vague.',
    note.replace("walk slowly", "trudge"),
  );
  await host.selectText(note);
  await chooseSkill("critique");
  await pressKey("Enter");
  const hiddenMarks = page.locator(".skill-runner-hidden-mark .skill-runner-feedback-mark");
  await waitUntil(async () => `${await hiddenMarks.allTextContents()}` === "walk slowly,the old map");
  const pane = page.locator(".skill-runner-feedback");
  expect(await pane.locator(".skill-runner-quotation-status").allTextContents()).toEqual(["", "New wording", ""]);
  await pane.getByRole("button", { name: "the old map" }).click();
  await waitUntil(async () => `${await hiddenMarks.allTextContents()}` === "walk slowly");

  await pane.getByLabel("Point 1").check();
  await pane.getByRole("button", { name: "Apply these" }).click();
  await waitUntil(() => getButton("Replace").isEnabled());
  expect(model.requests.map(({ body }) => body.model)).toEqual(["critic", "critic"]);
});
