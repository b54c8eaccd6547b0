/** The content of requests: the Context view, note context, files on demand, long passages and prefetch. */
import { readFile } from "node:fs/promises";
import { WHOLE_PASSAGE_SETTINGS } from "../support/browser/preview-fixture.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { createDeferredReply } from "../support/servers/deferred-reply.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const NOTE = "This sentence is really very wordy.";
const SKILL = {
  ".claude/skills/house/SKILL.md":
    "Follow BRAND.md, [the guide](GUIDE.md) and LOST.md. Also read [this](../other/SECRET.md).",
  ".claude/skills/house/BRAND.md": "BRAND TEXT",
  ".claude/skills/house/GUIDE.md": `# Commas\nGUIDE TEXT\n# Rest\n${"filler ".repeat(7000)}`,
  ".claude/skills/other/SKILL.md": "Other.",
  ".claude/skills/other/SECRET.md": "SECRET TEXT",
};

test("a notice names each file that is not sent, with the reason", async () => {
  const { host, model, runSkill } = await createFixture(NOTE, { home: SKILL, settings: { filesOnDemand: false } });
  model.reply("Wordy.");
  await runSkill("house");
  const [notice] = await host.getNotices();
  expect(notice).toMatch(/GUIDE\.md.*did not fit/);
  expect(notice).toMatch(/LOST\.md was not found/);
  expect(notice).toMatch(/SECRET\.md.*outside/);
  expect(JSON.stringify(model.all)).not.toContain("SECRET TEXT");
});

test("Context shows the exact prompt before anything is sent, and saves the file selection", async () => {
  const { host, model, chooseSkill, pressKey, preview, waitForText, getButton, waitForResult } = await createFixture(
    NOTE,
    { home: SKILL },
  );
  await chooseSkill("house", "be brisk");
  await pressKey("Control+Enter");
  await waitForText("Nothing has been sent yet.");
  await waitForText("skipped: over the budget");
  await waitForText(/About [\d,]+ tokens/);
  await waitForText("http://127.0.0.1:11434/api/chat");
  await preview.getByLabel("BRAND.md").click();
  await waitForText("unticked");
  await preview.getByLabel("GUIDE.md").click();
  await preview.locator("pre", { hasText: "GUIDE TEXT" }).waitFor();
  const displayedPrompts = await preview.locator("pre").allTextContents();
  expect(model.requests).toEqual([]);

  model.reply("Wordy.");
  await getButton("Send").click();
  await waitForResult();
  expect(model.requests[0].body.messages.map(({ content }) => content)).toEqual(displayedPrompts);
  expect(JSON.stringify(model.requests)).not.toMatch(/BRAND TEXT|read_skill_file/);
  const [preference] = JSON.parse(await readFile(host.dataPath, "utf8")).skills.preferences;
  expect(preference).toMatchObject({ name: "house", excluded: ["BRAND.md"], included: ["GUIDE.md"] });
});

test("the model may read an omitted file, and the preview shows every call", async () => {
  const { model, runSkill, waitForText, getButton } = await createFixture(NOTE, { home: SKILL });
  const createReadCall = (args) => ({ toolCalls: [{ name: "read_skill_file", args }] });
  model.reply(
    createReadCall({ path: "../other/SECRET.md" }),
    createReadCall({ path: "GUIDE.md", heading: "Commas" }),
    "Wordy.",
  );
  await runSkill("house");
  expect(model.requests[2].body.messages.at(-1).content).toContain("GUIDE TEXT");
  expect(JSON.stringify(model.all)).not.toContain("SECRET TEXT");
  await waitForText(/called read_skill_file.*SECRET/);
  await getButton("Context").click();
  await waitForText("Read on demand");
});

test("a request is retried without tools if the server rejects them, and the preview says so", async () => {
  const { model, runSkill, waitForText, getButton } = await createFixture(NOTE, { home: SKILL });
  model.reply({ status: 400, body: { error: "scripted does not support tools" } }, "Wordy.");
  await runSkill("house");
  await waitForText("cannot call tools");
  expect(await getButton("Replace").isEnabled()).toBe(true);
  expect(JSON.stringify(model.requests[1].body)).not.toContain("read_skill_file");
});

test.each([
  ["when all of a skill's files fit", "tighten", {}],
  ["when files on demand are off", "house", { filesOnDemand: false }],
])("there is one request and no tool %s", async (_, name, settings) => {
  const { model, runSkill } = await createFixture(NOTE, { home: SKILL, settings });
  model.reply("Wordy.");
  await runSkill(name);
  expect(model.requests.map(({ body }) => body.tools)).toEqual([undefined]);
});

test.each([
  ["none", []],
  ["section", ["NEIGHBOUR"]],
  ["note", ["FARAWAY", "NEIGHBOUR"]],
])("note context %s", async (noteContext, expected) => {
  const { host, model, runSkill } = await createFixture(`# A\n\nFARAWAY\n\n# B\n\nNEIGHBOUR\n\n${NOTE}\n`, {
    settings: { noteContext },
  });
  model.reply("Wordy.");
  await host.selectText(NOTE);
  await runSkill();
  expect(JSON.stringify(model.requests[0].body).match(/FARAWAY|NEIGHBOUR/g) ?? []).toEqual(expected);
});

test("a syntax note follows the cacheable prefix, and Context lists it", async () => {
  const { host, model, runSkill, pressKey, getButton, waitForText } = await createFixture(
    `${NOTE}\n\n- [ ] Pay the rent 📅 2027-02-01`,
  );
  for (const text of [NOTE, "Pay the rent 📅 2027-02-01"]) {
    await pressKey("Escape");
    model.reply(text);
    await host.selectText(text);
    await runSkill();
  }
  const [plain, task] = model.requests.map(({ body }) => body.messages);
  expect(task[0]).toEqual(plain[0]);
  expect(task[1].content).toContain("A task is one line");
  await getButton("Context").click();
  await waitForText("Syntax notes");
});

test("a passage too long for the model is not sent, runs in parts, keeps them when one fails, and is one diff", async () => {
  const paragraphs = Array.from(
    { length: 6 },
    (_, index) => `Start ${index} is old. ${"Some plain words stand here. ".repeat(100)}End.`,
  );
  const note = paragraphs.join("\n\n");
  const { host, model, runSkill, waitForText, getButton, waitForAttempt, changes, pressKey } = await createFixture(
    note,
    { settings: WHOLE_PASSAGE_SETTINGS },
  );
  model.models[0].contextTokens = 2500;
  await host.setSelection([0, note.length]);
  await runSkill();
  await waitForText("Nothing was sent");
  expect(model.requests).toEqual([]);

  const replies = paragraphs.map((text) => text.replace("old", "new"));
  const second = createDeferredReply(replies[1]);
  model.reply(replies[0], second.script, { status: 500, body: { error: "out of memory" } }, ...replies.slice(3));
  await getButton("Run in parts").click();
  await waitForText("Part 2 of 6");
  second.release();
  await waitForText("Part 3 of 6 did not finish");
  expect(await changes.count()).toBe(5);

  model.reply(replies[2]);
  await getButton("Continue").click();
  await waitForAttempt("3 / 3");
  expect(model.requests).toHaveLength(7);
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(replies.join("\n\n"));
});

test("after a re-run the next attempt is prefetched in the background, and Re-run uses it", async () => {
  const { getButton, host, model, runSkill, pressKey, waitForAttempt } = await createFixture(NOTE, {
    settings: { prepareNext: true },
  });
  model.reply("One.", "Two.", "Three.", createDeferredReply("Four.").script);
  await runSkill();
  await pressKey("Control+r");
  await waitUntil(() => model.requests.length === 3);
  await waitForAttempt("2 / 2");
  await pressKey("Control+r");
  await waitForAttempt("3 / 3");
  await waitUntil(() => model.requests.length === 4);
  await getButton("Replace").click();
  expect(await host.getText()).toBe("Three.");
  await waitUntil(() => model.requests[3].closed);
});

test("a prefetched attempt is discarded when the settings change", async () => {
  const { host, model, runSkill, pressKey, waitForAttempt, waitForText } = await createFixture(NOTE, {
    settings: { prepareNext: true },
  });
  model.models.push({ id: "other" });
  model.reply("One.", "Two.", "Three.", "Four.");
  await runSkill();
  await pressKey("Control+r");
  await waitUntil(() => model.requests.length === 3);
  await host.syncSettings({
    connections: [{ id: "ollama", name: "Ollama", kind: "ollama", baseUrl: model.url, model: "other" }],
  });
  await pressKey("Control+r");
  await waitForAttempt("3 / 3");
  await waitForText("Ollama · other");
  await waitForText("Four");
});
