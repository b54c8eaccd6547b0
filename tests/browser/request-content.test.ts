import { readFileSync } from "node:fs";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();

test("no comment of the passage, the note or the skill is in a warm-up or a request, and Replace keeps it", async () => {
  const passage = "Teh hall was cold. %%SECRET passage%% We left.";
  const note = `%%SECRET note%%\n\nIt was winter.\n\n${passage}\n`;
  const { host, model, chooseSkill, pressKey, waitForResult, getButton, waitForClose } = await createFixture(note, {
    vault: { "_skills/fix.md": "Fix typos. %%SECRET skill%%" },
    settings: { warmUp: true, noteContext: "note" },
  });
  await host.selectText(passage);
  await chooseSkill("fix");
  await waitUntil(() => JSON.stringify(model.warmUps).includes("We left."));
  model.reply("The hall was cold. We left.");
  await pressKey("Enter");
  await waitForResult();
  await getButton(/^Replace/).click();
  await waitForClose();
  expect(JSON.stringify(model.requests)).toContain("It was winter.");
  expect(JSON.stringify([model.warmUps, model.requests])).not.toContain("SECRET");
  expect(await host.getText()).toBe(note.replace("Teh", "The"));
});

test("the changes that the user expects of a skill are stored, and decide what the prompt demands", async () => {
  const { host, page, model, runSkill } = await createFixture("See [[Plan]], which is long.\n");
  const getStoredChanges = () => JSON.parse(readFileSync(host.dataPath, "utf8")).skills?.preferences?.[0]?.changes;
  await host.runCommand("show-skills");
  const row = page.locator(".skill-runner-skill").filter({ has: page.getByText("tighten", { exact: true }) });
  await row.locator("summary").click();
  expect(await row.getByLabel("Reword").isChecked()).toBe(true);
  await row.getByLabel("Translate").check();
  await row.getByLabel("Translate").uncheck();
  await waitUntil(() => getStoredChanges() === null);
  await row.getByLabel("Leave things out").check();
  await waitUntil(() => getStoredChanges()?.join() === "wording,shorter");

  await host.openNote("Note.md");
  await host.selectText("See [[Plan]], which is long.");
  model.reply("It is long.");
  await runSkill("tighten");
  expect(model.requests[0].body.messages[1].content).not.toContain("must contain");
});
