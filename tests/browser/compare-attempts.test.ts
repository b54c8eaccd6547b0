import { readFile } from "node:fs/promises";
import { readDeviceStore } from "../support/browser/device-store.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();

const PASSAGE = "The red fox saw two hens near the old barn at night.";
const createNote = (passage) => `# Fable\n\n> - ${passage}\n\nThe end.\n`;

async function runOnPassage(...replies) {
  const fixture = await createFixture(createNote(PASSAGE));
  fixture.model.reply(...replies);
  await fixture.host.selectText(PASSAGE);
  await fixture.runSkill();
  async function chooseFromMenu(label, parent = fixture.preview) {
    await parent.getByRole("button", { name: "More", exact: true }).click();
    await fixture.page.locator(".menu").getByText(label, { exact: true }).click();
  }
  async function pickSkill(name) {
    await fixture.page.locator(".prompt-input").waitFor();
    await fixture.page.keyboard.type(name);
    await fixture.page.locator(".suggestion-item.is-selected").getByText(name, { exact: true }).waitFor();
    await fixture.pressKey("Enter");
  }
  return { ...fixture, chooseFromMenu, pickSkill };
}

test("Compare takes changes from two models by keyboard, and the skill remembers the winner", async () => {
  const replies = [PASSAGE.replace("red", "grey"), PASSAGE.replace("red", "brown").replace("night", "dawn"), "Done."];
  const { host, page, preview, model, pressKey, getButton, chooseFromMenu, ...fixture } = await runOnPassage(
    ...replies,
  );
  model.models.push({ id: "second-model" });
  await getButton("Another connection, model or temperature").click();
  await preview.getByRole("combobox", { name: "Model", exact: true }).fill("second-model");
  await getButton("Re-run").click();
  await fixture.waitForAttempt("2 / 2");
  await chooseFromMenu("Compare");
  const dialog = page.getByRole("dialog", { name: "Compare attempts of tighten" });
  await dialog.getByRole("group", { name: `Attempt 1 · ${model.requests[0].body.model}` }).waitFor();
  await dialog.getByRole("group", { name: "Attempt 2 · second-model" }).waitFor();
  for (const key of ["ArrowLeft", "ArrowDown", "Space"]) await pressKey(key);
  await dialog.getByText("Taken: 1 of 1 change from attempt 1, 1 of 2 changes from attempt 2.").waitFor();
  await dialog.getByRole("button", { name: "Use this model for this skill" }).last().click();
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(createNote(PASSAGE));
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(createNote(PASSAGE.replace("red", "grey").replace("night", "dawn")));

  await waitUntil(async () => (await readFile(host.dataPath, "utf8")).includes("second-model"));
  await fixture.runSkill();
  expect(model.requests[2].body.model).toBe("second-model");
});

test("Then run… sends the accepted text, shows only the new changes, and writes both in one undo step", async () => {
  const accepted = PASSAGE.replace("red", "grey");
  const final = accepted.replace("night", "dawn");
  const fixture = await runOnPassage(accepted.replace("old", "new"), final);
  const { host, page, model, changes, pressKey, chooseFromMenu } = fixture;
  await changes.filter({ hasText: "old" }).click();
  await chooseFromMenu("Then run…");
  await page.getByRole("button", { name: "Accepted text" }).waitFor();
  await pressKey("Escape");
  await chooseFromMenu("Then run…");
  await fixture.pickSkill("simplify");
  await changes.filter({ hasText: "dawn" }).waitFor();
  expect(model.requests[1].body.messages.at(-1).content).toContain(accepted);
  expect(await changes.allTextContents()).toEqual(["nightdawn"]);
  expect(await host.getText()).toBe(createNote(PASSAGE));

  await waitUntil(async () => JSON.stringify(await readDeviceStore(host)).includes(final));
  await host.restart();
  await host.runCommand("reopen");
  await page.locator(".suggestion-item").filter({ hasText: "simplify" }).click();
  await fixture.waitForResult();
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(createNote(final));
  await pressKey("Control+z");
  expect(await host.getText()).toBe(createNote(PASSAGE));
});

test("Then run… in the note continues from the changes that were accepted there", async () => {
  const accepted = PASSAGE.replace("red", "grey");
  const fixture = await runOnPassage(accepted.replace("old", "new"), accepted.replace("night", "dawn"));
  const { host, page, model, getButton } = fixture;
  const bar = page.locator(".skill-runner-review-bar");
  await getButton("Review in note").click();
  await bar.getByText("2 changes left").waitFor();
  await host.runCommand("accept-change");
  await fixture.chooseFromMenu("Then run…", bar);
  await fixture.pickSkill("simplify");
  await page.getByRole("region", { name: "Review of simplify" }).getByText("1 change left").waitFor();
  expect(model.requests[1].body.messages.at(-1).content).toContain(accepted);
  await host.runCommand("accept-all");
  expect(await host.getText()).toBe(createNote(accepted.replace("night", "dawn")));
});
