/** The dialog's views for documents, properties and questions. */
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const PASSAGE = "The ferry leaves at six, and the harbour closes an hour later.";
const NOTE = `# Trip\n\n${PASSAGE}\n\nThe end.\n`;
const PLAN = "# Harbour plan\n\n- Pack the **night before**.\n- Leave at five.";
const CANVAS = {
  nodes: [
    { id: "a", type: "text", text: "**Ferry**", x: 0, y: 0, width: 200, height: 80 },
    { id: "b", type: "text", text: "Harbour", x: 300, y: 100, width: 200, height: 80 },
  ],
  edges: [{ id: "e", fromNode: "a", toNode: "b" }],
};
const fenceCanvas = (canvas) => `Here is the map.\n\n\`\`\`json\n${JSON.stringify(canvas)}\n\`\`\``;

async function runKind(output, replies, { note = NOTE, vault = {}, ...options } = {}) {
  const skill = `---\nname: helper\ndescription: Helps.\nmetadata:\n  output: ${output}\n---\nHelp with the text.\n`;
  const fixture = await createFixture(note, { ...options, vault: { "_skills/helper/SKILL.md": skill, ...vault } });
  const { host, model, page, preview } = fixture;
  model.reply(...replies);
  await host.selectText(PASSAGE);
  await fixture.runSkill("helper");
  return {
    ...fixture,
    form: page.locator(".skill-runner-new-note"),
    readNote: (path) => readFile(join(host.vaultPath, path), "utf8"),
    getMainAction: () => preview.locator(".skill-runner-actions .mod-cta span").textContent(),
    getLastMessage: () => model.requests.at(-1).body.messages.at(-1).content,
    async switchKind(label) {
      await fixture.getButton(/^Output kind/).click();
      await page.locator(".menu").getByText(label, { exact: true }).click();
    },
  };
}

test("an interview ends in a new note that links back and overwrites nothing", async () => {
  const replies = ["Who is travelling?\n\nWhen do you return?", "Do you have a car?", PLAN];
  const fixture = await runKind("document", replies, { vault: { "harbour PLAN.md": "Mine.\n" } });
  const { page, preview, pressKey, form, getButton } = fixture;
  expect(await preview.locator(".skill-runner-actions span").allTextContents()).toEqual([
    "Write it now",
    "Send answer",
  ]);
  await page.keyboard.type("1. Two of us\n2. On <Sunday>");
  await pressKey("Control+Enter");
  await fixture.waitForAttempt("2 / 2");
  expect(fixture.getLastMessage()).toBe("1. Two of us\n2. On <Sunday>");
  expect(await preview.locator(".skill-runner-turn > :nth-child(2)").allTextContents()).toEqual([
    "Who is travelling?When do you return?",
    "1. Two of us\n2. On <Sunday>",
    "Do you have a car?",
  ]);

  await page.keyboard.type("No car.");
  await getButton("Write it now").click();
  await preview.getByRole("heading", { name: "Harbour plan" }).waitFor();
  expect(fixture.getLastMessage()).toMatch(/^No car\.\n\n.*Write it now/);

  await getButton("New note…").click();
  expect(await form.getByLabel("Name").inputValue()).toBe("Harbour plan 2");
  await page.keyboard.type("Harbour plan\n");
  await form.getByText('"harbour PLAN.md" already exists').waitFor();
  await form.getByLabel("Name").fill("Trips/June");
  await form.getByLabel("Insert a link").check();
  await pressKey("Enter");
  await fixture.waitForClose();
  await waitUntil(async () => (await fixture.host.getText()).startsWith("# Harbour"), "the new note to open");
  expect(await fixture.readNote("Trips/June.md")).toBe(`${PLAN}\n\nSource: [[Note]]\n`);
  expect(await fixture.readNote("harbour PLAN.md")).toBe("Mine.\n");
  await waitUntil(async () => (await fixture.readNote("Note.md")) !== NOTE, "the note to be saved");
  expect(await fixture.readNote("Note.md")).toBe(NOTE.replace("The end.", "[[June]]\n\nThe end."));
});

test("a document's last action becomes the main action of its skill", async () => {
  const fixture = await runKind("document", ["First addition.", "Second addition."]);
  expect(await fixture.getMainAction()).toBe("Insert below");
  await fixture.getButton("Insert above").click();
  await fixture.waitForClose();
  await fixture.host.selectText("The end.");
  await fixture.runSkill("helper");
  await fixture.pressKey("Control+Enter");
  await fixture.waitForClose();
  expect(await fixture.host.getText()).toBe(
    `# Trip\n\nFirst addition.\n\n${PASSAGE}\n\nSecond addition.\n\nThe end.\n`,
  );
});

test("a canvas is saved without its fence, and only once it is valid", async () => {
  const replies = [fenceCanvas({ ...CANVAS, nodes: CANVAS.nodes.slice(1) }), fenceCanvas(CANVAS)];
  const fixture = await runKind("document", replies);
  await fixture.waitForText('an edge refers to the node "a"');
  expect(await fixture.getButton("New note…").isDisabled()).toBe(true);
  await fixture.getButton("Re-run").click();
  await fixture.waitForText("2 nodes · 1 edge");
  await fixture.waitForText("Here is the map.");
  await fixture.pressKey("Control+Enter");
  await fixture.form.getByText("Will be saved as Note helper.canvas").waitFor();
  await fixture.pressKey("Enter");
  await fixture.waitForClose();
  expect(JSON.parse(await fixture.readNote("Note helper.canvas"))).toEqual({
    ...CANVAS,
    nodes: [...CANVAS.nodes, expect.objectContaining({ type: "file", file: "Note.md" })],
  });
});

test("ticked properties are merged, and the model gets the vault's names and types without their values", async () => {
  const head = "---\n# Reviewed in May\ntags: [travel]\nstatus: 'draft' # keep\n---\n";
  const reply = "```yaml\ntags: [ferry]\nstatus: done\nrating: '4'\n```";
  const vault = { "Book.md": "---\nrating: 5\nauthor: Confidential\n---\n" };
  const { pressKey, preview, host, model, waitForText, waitForClose } = await runKind("properties", [reply], {
    note: head + NOTE,
    vault,
  });
  const request = JSON.stringify(model.requests[0].body);
  expect(request).toContain("rating (number), author (text)");
  expect(request).not.toContain("Confidential");
  for (const key of ["ArrowDown", "ArrowDown", "Space"]) await pressKey(key);
  await waitForText("2 of 3 selected");
  expect(await preview.getByRole("checkbox", { name: "status" }).isChecked()).toBe(false);
  await pressKey("Control+Enter");
  await waitForClose();
  expect(await host.getText()).toBe(
    `---\n# Reviewed in May\ntags: [travel, ferry]\nstatus: 'draft' # keep\nrating: 4\n---\n${NOTE}`,
  );
});

test("a reply that is no version of the passage does not replace it, and changes its kind with no request", async () => {
  const reply = "rating: '4'\n\nPacing drags throughout, since nobody wants anything and nothing happens to anyone.";
  const fixture = await runKind("rewrite", [reply], { vault: { "Book.md": "---\nrating: 5\n---\n" } });
  expect(await fixture.getMainAction()).toBe("Insert below");
  await fixture.getButton("Show as document").click();
  await fixture.getButton("New note…").waitFor();
  await fixture.switchKind("Properties");
  await fixture.switchKind("Always use Properties for this skill");
  await fixture.pressKey("Control+Enter");
  await fixture.waitForClose();
  expect(await fixture.host.getText()).toBe(`---\nrating: 4\n---\n${NOTE}`);
  expect(fixture.model.requests).toHaveLength(1);
  fixture.model.reply("rating: 3");
  await fixture.host.selectText(PASSAGE);
  await fixture.runSkill("helper");
  await fixture.getButton("Output kind: Properties").waitFor();
});

test("questions can be used as the result, and any result can be answered", async () => {
  const fixture = await runKind("document", ["1. When does the ferry leave?\n2. When does the harbour close?"]);
  await fixture.getButton("Use as the result").click();
  expect(await fixture.getMainAction()).toBe("Insert below");
  await fixture.getButton("More").click();
  await fixture.page.locator(".menu").getByText("Answer the model").click();
  expect(await fixture.getMainAction()).toBe("Send answer");
});

test("a document is rendered with its structure, and nothing in it loads or runs", async () => {
  const reply = [
    "## Notes",
    "> [!tip] Early\n> Use *both* [[Plan|plans]] and [a map](https://maps.invalid/a).",
    "3. Three\n   - [x] Done\n4. Four",
    "- שלום עולם",
    "| Port | Time |\n|---|--:|\n| `A` | 6 |",
    '![Chart](https://images.invalid/a.png) <img src="https://images.invalid/b.png"> <% tp.date.now() %>',
    "- Item\n  ```dataviewjs\n  if (a)\n    run()\n  ```",
  ].join("\n\n");
  const { preview, host, getButton, waitForClose } = await runKind("document", [reply]);
  const document = preview.locator(".skill-runner-markdown");
  const getTexts = (selector) => document.locator(selector).allTextContents();
  expect(await getTexts("blockquote > p")).toEqual(["tip Early\nUse both plans and a map."]);
  expect(await getTexts("ol[start='3'] > li > ul > li:has(:checked)")).toEqual([" Done"]);
  expect(await getTexts("ul:dir(rtl)")).toEqual(["שלום עולם"]);
  expect(await getTexts("td")).toEqual(["A", "6"]);
  expect(await getTexts("li > pre > code")).toEqual(["if (a)\n  run()"]);
  expect(await getTexts("p > code")).toEqual(['<img src="https://images.invalid/b.png">', "<% tp.date.now() %>"]);
  expect(await document.locator("[src], [href]").count()).toBe(0);
  expect(host.ioLog.filter((line) => line.includes(".invalid"))).toEqual([]);

  await getButton("Show all 4 findings").waitFor();
  await getButton("Undo all").click();
  await getButton("Insert below").click();
  await waitForClose();
  expect(await host.getText()).toContain("## Notes");
  expect(await host.getText()).not.toMatch(/images\.invalid|<%|dataviewjs/);
});

test("unloading closes the New note form and creates nothing", async () => {
  const { host, form, getButton } = await runKind("document", [PLAN]);
  await getButton("New note…").click();
  await form.waitFor();
  await host.unloadPlugin();
  await form.waitFor({ state: "detached" });
  expect(await readdir(host.vaultPath)).not.toContain("Harbour plan.md");
});
