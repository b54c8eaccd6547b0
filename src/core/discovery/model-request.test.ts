import { createNodeEndpoint } from "../../../scripts/node-endpoint.ts";
import { COMMUNITY_PLUGINS, createRegistry } from "../../../tests/support/discovery/sample-plugins.ts";
import { createInventory } from "../../../tests/support/discovery/tracker-fixture.ts";
import { startScriptedServer } from "../../../tests/support/servers/scripted.ts";
import { completeWithTools, MAX_TOOL_ROUNDS } from "../providers/tool-loop.ts";
import { removePlugins } from "./inventory.ts";
import { buildPluginRequest, createPluginTools } from "./model-request.ts";

const ownPlugin = { id: "skill-runner", name: "Skill Runner", description: "", commands: { rewrite: "Rewrite" } };
const installed = [...COMMUNITY_PLUGINS, ownPlugin];
const inventory = removePlugins(createInventory(createRegistry(installed, ["longform"]), createInventory()), [
  "obsidian-git",
]);

const KANBAN_COMMAND_ID = "obsidian-kanban:create-new-kanban-board";
const createExecuteCall = (command_id) => ({ name: "execute_command", args: { command_id } });

test("a request contains the matching skills, the selected one first, after a constant system prompt", () => {
  const defaultRequest = buildPluginRequest(inventory, "make a Kanban board");
  expect(defaultRequest.sentSkills.map(({ name }) => name)).toEqual(["Kanban"]);
  expect(defaultRequest.chat.messages[0].content).toContain(`- "${KANBAN_COMMAND_ID}": "Create new board"`);
  const charts = inventory.plugins.find(({ id }) => id === "obsidian-charts");
  const selectedRequest = buildPluginRequest(inventory, "make a Kanban board", charts);
  expect(selectedRequest.sentSkills.map(({ name }) => name)).toEqual(["Charts", "Kanban"]);
  expect(selectedRequest.chat.system).toBe(defaultRequest.chat.system);
});

describe.each(["ollama", "openai", "anthropic"] as const)("a scripted model on %s", (kind) => {
  let server;
  beforeEach(async () => (server = await startScriptedServer()));
  afterEach(() => server.close());

  async function sendRequest() {
    const offers = [];
    const reply = await completeWithTools(
      createNodeEndpoint({ kind, baseUrl: server.url, model: "scripted" }),
      buildPluginRequest(inventory, "track my project").chat,
      createPluginTools(inventory, (offer) => offers.push(offer)),
      { signal: new AbortController().signal },
    );
    return { ...reply, offers, outcomes: reply.calls.map(({ outcome }) => outcome.value ?? outcome.problem.code) };
  }

  test("finds a plugin and gets one card for its command, even if it repeats the call", async () => {
    const resolveCall = { name: "resolve_capability_gap", args: { capability: "kanban board" } };
    server.reply(
      { toolCalls: [resolveCall] },
      { toolCalls: [createExecuteCall(KANBAN_COMMAND_ID), createExecuteCall(KANBAN_COMMAND_ID)] },
      "Press Run.",
    );
    const { offers, outcomes, text } = await sendRequest();
    expect(JSON.parse(outcomes[0]).candidates[0].commands[0].id).toBe(KANBAN_COMMAND_ID);
    expect(offers).toEqual([{ id: KANBAN_COMMAND_ID, name: "Create new board", plugin: "Kanban", risky: false }]);
    expect(outcomes[1]).toContain("It has not run");
    expect(text).toBe("Press Run.");
  });

  test("gets no card for Skill Runner's commands, or for a switched-off, disabled, UI-only or unknown one", async () => {
    const ids = [
      "skill-runner:rewrite",
      "obsidian-git:commit",
      "longform:longform-next-scene",
      "app:open-settings",
      "__proto__",
      7,
    ];
    const resolveGitCall = { name: "resolve_capability_gap", args: { capability: "git" } };
    server.reply({ toolCalls: [...ids.map(createExecuteCall), resolveGitCall] }, "Sorry.");
    const { offers, outcomes } = await sendRequest();
    expect(offers).toEqual([]);
    expect(outcomes).toEqual([
      "unknown-command",
      "unknown-command",
      "plugin-disabled",
      "command-unusable",
      "unknown-command",
      "bad-arguments",
      expect.stringContaining('"outcome":"none"'),
    ]);
  });

  test("is stopped at the round limit, with at most five cards", async () => {
    const { commands } = inventory.plugins.find(({ id }) => id === "editor");
    server.reply(...commands.filter(({ usable }) => usable).map(({ id }) => ({ toolCalls: [createExecuteCall(id)] })));
    const { offers, status, problem } = await sendRequest();
    expect([status, problem.code, offers.length]).toEqual(["failed", "tool-limit", 5]);
    expect(server.requests).toHaveLength(MAX_TOOL_ROUNDS + 2);
  });
});
