/** Plugin skills, syntax notes and files on demand, as used from the picker and the preview. */
import { createPreviewFixture, type PreviewFixture } from "../support/browser/preview-fixture.ts";
import { createDeferredReply } from "../support/servers/deferred-reply.ts";

const KANBAN = { id: "obsidian-kanban", name: "Kanban", commands: [{ id: "new-board", name: "Create new board" }] };
const GUIDE = `# Guide\n## Commas\nUse the serial comma.\n## Other\n${"More rules. ".repeat(5000)}`;
const HOUSE = { "_skills/house/SKILL.md": "Follow guide.md.", "_skills/house/guide.md": GUIDE };

let fixture: PreviewFixture;
afterEach(async () => {
  await fixture.close();
  expect(fixture.host.errors).toEqual([]);
});

test("an enabled plugin's skill appears in the picker, and opens a command card instead of a rewrite", async () => {
  const plugins = [{ ...KANBAN, enabled: false }];
  fixture = await createPreviewFixture("Some words.", { plugins, settings: { discovery: { enabled: true } } });
  await fixture.page.evaluate(`host.setPluginEnabled("obsidian-kanban", true)`);
  const toolCall = { name: "execute_command", args: { command_id: "obsidian-kanban:new-board" } };
  fixture.model.reply({ toolCalls: [toolCall] }, "Press Run.");
  await fixture.chooseSkill("obsidian:obsidian-kanban", "one for my house move");
  await fixture.pressKey("Enter");
  await fixture.page.getByText("Press Run.", { exact: true }).waitFor();
  await fixture.page.getByText("Do with Kanban…").waitFor();
  expect(fixture.model.requests[0].body.messages.at(-1).content).toMatch(/kanban:new-board[^]*one for my house move$/);
  expect(await fixture.preview.count()).toBe(0);
  await fixture.page.getByRole("button", { name: "Run", exact: true }).click();
  await fixture.page.getByText("Started.").waitFor();
  expect(await fixture.page.evaluate("host.executedCommandIds")).toEqual(["obsidian-kanban:new-board"]);
});

test("a command card does not run while a rewrite is pending", async () => {
  fixture = await createPreviewFixture("Some words.", { plugins: [KANBAN] });
  const { script, release } = createDeferredReply("Words.");
  fixture.model.reply(script);
  await fixture.startRun();
  await fixture.getButton("Keep writing").click();
  await fixture.host.runCommand("find-plugin");
  await fixture.page.getByLabel("Task", { exact: true }).fill("kanban board");
  const runButton = fixture.page.getByRole("button", { name: "Run", exact: true });
  await runButton.click();
  await fixture.page.getByText("A rewrite is still running.").waitFor();
  expect(await fixture.page.evaluate("host.executedCommandIds")).toEqual([]);
  release();
  await fixture.page.locator(".notice").waitFor();
  await runButton.click();
  await fixture.page.getByText("Started.").waitFor();
});

test("a plain rewrite is one request with no tools and no plugins; a task adds a syntax note after the system prompt", async () => {
  const task = "- [ ] Really call the bank 📅 2027-02-01";
  fixture = await createPreviewFixture(`Some words.\n\n${task}\n`, {
    plugins: [KANBAN],
    settings: { discovery: { enabled: true } },
  });
  fixture.model.reply("Words.", task.replace("Really call", "Call"));
  await fixture.host.selectText("Some words.");
  await fixture.runSkill();
  await fixture.getButton("Replace").click();
  await fixture.waitForClose();
  await fixture.host.selectText(task);
  await fixture.runSkill();

  const [plainRequest, taskRequest, ...extraRequests] = fixture.model.requests.map(({ body }) => body);
  expect([plainRequest.tools, taskRequest.tools, extraRequests]).toEqual([undefined, undefined, []]);
  expect(JSON.stringify(plainRequest)).not.toMatch(/kanban|Reword only/i);
  expect(taskRequest.messages[0]).toEqual(plainRequest.messages[0]);
  expect(taskRequest.messages[1].content).toContain("Reword only the description.");
  await fixture.preview.getByText("Context", { exact: true }).click();
  await fixture.waitForText("Tasks syntax");
});

test("a model reads a section of a reference that is over the budget, and the preview shows it", async () => {
  fixture = await createPreviewFixture("Red, white and blue.", { vault: HOUSE });
  const toolCall = { name: "read_skill_file", args: { path: "guide.md", heading: "Commas" } };
  fixture.model.reply({ toolCalls: [toolCall] }, "Red, white, and blue.");
  await fixture.runSkill("house");
  const [first, second] = fixture.model.requests.map(({ body }) => body.messages);
  expect(first.at(-1).content).toContain('Headings: "Guide", "Commas", "Other"');
  expect(second.at(-1)).toMatchObject({ role: "tool", content: "## Commas\nUse the serial comma.\n" });
  await fixture.preview.getByText("Context", { exact: true }).click();
  await fixture.waitForText(/guide\.md.*Commas/);
});

test("with filesOnDemand off, read_skill_file is not offered", async () => {
  fixture = await createPreviewFixture("Red, white and blue.", { vault: HOUSE, settings: { filesOnDemand: false } });
  fixture.model.reply("Red, white, and blue.");
  await fixture.runSkill("house");
  expect(JSON.stringify(fixture.model.requests[0].body)).not.toContain("read_skill_file");
});
