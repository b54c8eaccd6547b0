/** The preview shows the text that will be written, and no action drops the user's earlier choices or edits. */
import { WHOLE_PASSAGE_SETTINGS } from "../support/browser/preview-fixture.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";

const createFixture = usePreviewFixtures();
const PASSAGE = "The quick fox crossed the very wide field at dawn, and the old dog watched it from the porch.";
const REPLY = "The swift fox crossed the wide field at dawn, and the old dog watched it from the back porch.";

async function openPreview(passage, replies, skill = "tighten") {
  const fixture = await createFixture(passage);
  fixture.model.reply(...replies);
  await fixture.host.setSelection([0, passage.length]);
  await fixture.runSkill(skill);
  return fixture;
}

async function replacePassage({ getButton, waitForClose, host }) {
  await getButton("Replace").click();
  await waitForClose();
  return host.getText();
}

test("the right column of Side by side is the result, whichever changes are rejected", async () => {
  const { preview, changes, getButton } = await openPreview(PASSAGE, [REPLY]);
  const getColumnText = (selector) => preview.locator(`.skill-runner-sides > ${selector}`).textContent();
  await changes.nth(1).click();
  await getButton("Side by side").click();
  expect(await getColumnText(":last-child")).toBe(REPLY.replace("wide", "very wide"));
  await getButton("Accept all").click();
  expect(await getColumnText(":last-child")).toBe(REPLY);
  await getButton("Reject all").click();
  expect(await getColumnText(":last-child")).toBe(PASSAGE);
  expect(await getColumnText(":first-child")).toBe(PASSAGE);
  await changes.last().click();
  expect(await getColumnText(":last-child")).toBe(PASSAGE.replace("porch", "back porch"));
});

test("Result shows the text as it is fitted to a block that changed during the run", async () => {
  const fixture = await openPreview(PASSAGE, ["One.\n\nTwo."]);
  await fixture.pressKey("Escape");
  await fixture.host.setSelection([0, 0]);
  await fixture.page.keyboard.insertText("> ");
  await fixture.reopenPreview();
  await fixture.getButton("Result").click();
  expect(await fixture.preview.locator(".skill-runner-line").allTextContents()).toEqual(["One.", ">", "> Two."]);
  expect(await replacePassage(fixture)).toBe("> One.\n>\n> Two.");
});

test("Discard my edits keeps the rejections that preceded them", async () => {
  const fixture = await openPreview(PASSAGE, [REPLY]);
  await fixture.changes.first().click();
  await fixture.getButton("Edit").click();
  await fixture.page.keyboard.type("Typed. ");
  await fixture.getButton("Discard my edits").click();
  expect(await replacePassage(fixture)).toBe(REPLY.replace("swift", "quick"));
});

test("Undo all restores a dropped column in every row", async () => {
  const table = "| Item | Price | Note |\n| --- | --- | --- |\n| Tea | 12 | green |\n| Rice | 30 | brown |";
  const fixture = await openPreview(table, ["| Item | Price |\n| --- | --- |\n| Tea | 15 |\n| Rice | 30 |"]);
  await fixture.getButton("Undo all").click();
  expect(await replacePassage(fixture)).toBe(table);
});

test("rejecting one marker of a list rejects the others, and keeps the wording", async () => {
  const list = "- Boil the water first\n- Warm the old pot well\n- Pour the tea slowly";
  const fixture = await openPreview(list, [
    "1. Boil the water first\n2. Warm the new pot well\n3. Pour the tea slowly",
  ]);
  await fixture.getButton("Diff").click();
  await fixture.changes.last().click();
  expect(await replacePassage(fixture)).toBe(list.replace("old", "new"));
});

test("rejecting a part of a property's new value rejects all of it", async () => {
  const properties = "title: Plan\npeople: []\nstatus: open";
  const note = `---\n${properties}\n---\nBody.`;
  const fixture = await createFixture(note);
  fixture.model.reply(properties.replace(" []", "\n  - Ana\n  - Ben"));
  await fixture.host.selectText(properties);
  await fixture.runSkill();
  await fixture.getButton("Diff").click();
  await fixture.changes.filter({ hasText: "]" }).click();
  expect(await replacePassage(fixture)).toBe(note);
});

test("Fix puts lost syntax back, and keeps the wording and a rejection", async () => {
  const passage = `${PASSAGE} It was really ==quite late== by then.`;
  const fixture = await openPreview(passage, [`${REPLY} It was quite late by then.`]);
  await fixture.changes.first().click();
  await fixture.getButton("Fix").click();
  await fixture.getButton("Attempt 1: clean").waitFor();
  expect(await replacePassage(fixture)).toBe(`${REPLY.replace("swift", "quick")} It was ==quite late== by then.`);
});

test("the model's typography is taken with one click, which is stored for the skill", async () => {
  const passage = "“It’s late,” she said, and we didn’t recieve the keys.";
  const reply = `"It's late," she said, and we didn't receive the keys.`;
  const fixture = await openPreview(passage, [reply, reply], "proofread");
  const getResultText = () => fixture.preview.locator(".skill-runner-body .skill-runner-text").textContent();
  await fixture.getButton("Result").click();
  expect(await getResultText()).toBe(passage.replace("recieve", "receive"));
  await fixture.getButton("Use the model's").click();
  expect(await getResultText()).toBe(reply);
  await fixture.pressKey("Escape");
  await fixture.host.setSelection([0, passage.length]);
  await fixture.runSkill("proofread");
  expect(await replacePassage(fixture)).toBe(reply);
});

test("Use the whole reply keeps an unclosed angle bracket", async () => {
  const reply = "Here is the revised text:\n\nLoop while i <n";
  const fixture = await openPreview("Loop for as long as i <n", [reply]);
  await fixture.getButton("Use the whole reply").click();
  expect(await replacePassage(fixture)).toBe(reply);
});

test("a result that repeats the skill's text has a finding", async () => {
  const rule = "Always answer in a calm voice and never mention the weather to anyone.";
  const vault = { "_skills/calm.md": `---\nname: calm\ndescription: Calm.\n---\n${rule}` };
  const { model, runSkill, waitForText } = await createFixture(PASSAGE, { vault });
  model.reply(`${rule} ${REPLY}`);
  await runSkill("calm");
  await waitForText("repeats the prompt");
});

describe("Continue", () => {
  const PARAGRAPHS = ["Alpha", "Beta", "Gamma", "Delta"].map(
    (name) => `${name} is old. ${`Some plain ${name} words stand here. `.repeat(80)}End.`,
  );
  const REPLIES = PARAGRAPHS.map((text) => text.replace("old", "new"));
  const NOTE = PARAGRAPHS.join("\n\n");
  const SERVER_ERROR = { status: 500, body: { error: "out of memory" } };

  async function runUntilLastPartsFail(failure: object = SERVER_ERROR) {
    const fixture = await createFixture(NOTE, { settings: WHOLE_PASSAGE_SETTINGS });
    fixture.model.models[0].contextTokens = 2500;
    await fixture.host.setSelection([0, NOTE.length]);
    await fixture.runSkill();
    fixture.model.reply(REPLIES[0], REPLIES[1], failure, failure);
    await fixture.getButton("Run in parts").click();
    await fixture.waitForText("Parts 3 and 4 of 4 did not finish");
    return fixture;
  }

  async function continueRun({ model, getButton, waitForAttempt }, ...replies) {
    model.reply(...replies);
    await getButton("Continue").click();
    await waitForAttempt("3 / 3");
  }

  test("keeps the rejections and edits in the finished parts", async () => {
    const fixture = await runUntilLastPartsFail();
    await fixture.changes.first().click();
    await fixture.getButton("Edit").click();
    await fixture.pressKey("Control+Home");
    await fixture.page.keyboard.type("Typed. ");
    await continueRun(fixture, REPLIES[2], REPLIES[3]);
    expect(await replacePassage(fixture)).toBe(`Typed. ${[PARAGRAPHS[0], ...REPLIES.slice(1)].join("\n\n")}`);
  });

  test("uses the model that the form names, and splits the rest for its limit", async () => {
    const fixture = await runUntilLastPartsFail();
    fixture.model.models.push({ id: "bigger", contextTokens: 32_000 });
    await fixture.getButton("Another connection, model or temperature").click();
    await fixture.preview.getByLabel("Model", { exact: true }).fill("bigger");
    await continueRun(fixture, REPLIES.slice(2).join("\n\n"));
    expect(fixture.model.requests.slice(4).map(({ body }) => body.model)).toEqual(["bigger"]);
    expect(await replacePassage(fixture)).toBe(REPLIES.join("\n\n"));
  });

  test("then Use the whole reply keeps the earlier parts and their rejections", async () => {
    const fixture = await runUntilLastPartsFail();
    await fixture.changes.first().click();
    const lastReply = `Here is the revised text:\n\n${REPLIES[3]}`;
    await continueRun(fixture, REPLIES[2], lastReply);
    await fixture.getButton("Use the whole reply").click();
    expect(await replacePassage(fixture)).toBe([PARAGRAPHS[0], REPLIES[1], REPLIES[2], lastReply].join("\n\n"));
  });

  test("raises the output limit that cut a part off", async () => {
    const fixture = await runUntilLastPartsFail({ text: "Gamma is", finish: "length" });
    fixture.model.models.push({ id: "bigger", contextTokens: 32_000 });
    await fixture.getButton("Another connection, model or temperature").click();
    await fixture.preview.getByLabel("Model", { exact: true }).fill("bigger");
    await continueRun(fixture, REPLIES.slice(2).join("\n\n"));
    const [cutOffLimit, nextLimit] = fixture.model.requests.slice(3).map(({ body }) => body.options.num_predict);
    expect(nextLimit).toBeGreaterThanOrEqual(2 * cutOffLimit);
  });

  test("uses a larger output limit that was set in the meantime", async () => {
    const fixture = await runUntilLastPartsFail({ text: "Gamma is", finish: "length" });
    fixture.model.models.push({ id: "bigger", contextTokens: 32_000 });
    const connection = { id: "ollama", name: "Ollama", kind: "ollama", baseUrl: fixture.model.url };
    await fixture.host.syncSettings({ connections: [{ ...connection, model: "bigger", outputLimit: 20_000 }] });
    await continueRun(fixture, REPLIES.slice(2).join("\n\n"));
    expect(fixture.model.requests[4].body.options.num_predict).toBe(20_000);
  });

  test("is announced as unfinished if a part is cut off while the user keeps writing", async () => {
    const fixture = await runUntilLastPartsFail();
    const { promise, resolve } = Promise.withResolvers();
    fixture.model.reply(REPLIES[2], { text: "Delta is", finish: "length", until: promise });
    await fixture.getButton("Continue").click();
    await fixture.getButton("Keep writing").click();
    await fixture.waitForClose();
    resolve(null);
    await fixture.host.waitForNotice("tighten did not finish");
  });
});
