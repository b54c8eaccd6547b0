import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const NOTE = "The ferry is really late.\n\nUnselected words.\n\nThe harbour is really closed.";
const REPLIES = ["The ferry is late.", "The harbour is closed."];

test("a run on the current text keeps the selections of the run before it", async () => {
  const { host, page, model, runSkill, getButton, pressKey, reopenPreview } = await createFixture(NOTE);
  model.reply(...REPLIES, "The last ferry is late.", REPLIES[1]);
  await host.setSelection([0, NOTE.indexOf("\n")], [NOTE.indexOf("The harbour"), NOTE.length]);
  await runSkill("change-tone");
  await pressKey("Escape");
  await page.evaluate(`host.view.dispatch({ changes: { from: 4, insert: "last " } })`);
  await reopenPreview();
  await getButton("Run on the current text").click();
  await waitUntil(() => model.requests.length === 4, "a request for each selection");
  const sentText = JSON.stringify(model.requests.map(({ body }) => body));
  expect(sentText).toContain("The last ferry");
  expect(sentText).not.toContain("Unselected");
});
