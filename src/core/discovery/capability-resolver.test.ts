import { HELD_OUT_REQUESTS, TUNING_REQUESTS } from "../../../tests/support/discovery/labelled-requests.ts";
import { COMMUNITY_PLUGINS, createRegistry } from "../../../tests/support/discovery/sample-plugins.ts";
import { createInventory } from "../../../tests/support/discovery/tracker-fixture.ts";
import { resolveCapability } from "./capability-resolver.ts";

const sampleInventory = createInventory();

test.each([
  ["tuning", TUNING_REQUESTS],
  ["held-out", HELD_OUT_REQUESTS],
])("the first candidate is correct for at least 90% of the %s requests", (_, requests) => {
  const correctRequests = requests.filter(([request, ...labels]) => {
    const [first] = resolveCapability(sampleInventory, request).candidates;
    return first ? labels.includes(first.id) : labels.length === 0;
  });
  expect(correctRequests.length / requests.length).toBeGreaterThanOrEqual(0.9);
});

test.each([
  ["make a Kanban board", "obsidian-kanban:create-new-kanban-board"],
  ["move this to its own note", "note-composer:split-file"],
  ["create a new note", "file-explorer:new-file"],
  ["mark this task as done", "obsidian-tasks-plugin:toggle-done"],
])("%s resolves to the command %s", (request, id) =>
  expect(resolveCapability(sampleInventory, request).candidates[0].commands[0].id).toBe(id),
);

test("a disabled plugin with a higher score ranks above an enabled one", () => {
  const resolution = resolveCapability(
    createInventory(createRegistry(COMMUNITY_PLUGINS, ["obsidian-plugin-toc"])),
    "a table of contents",
  );
  expect(resolution).toMatchObject({ outcome: "disabled", advice: expect.stringContaining("Community plugins") });
  expect(resolution.candidates[0]).toMatchObject({ name: "Table of Contents", matched: ["table", "contents"] });
});

test("an enabled plugin wins a tie, and at most three candidates are returned", () => {
  const identicalPlugins = ["a", "b", "c", "d"].map((id) => ({ id, name: "Ledger", description: "", commands: {} }));
  const { candidates } = resolveCapability(
    createInventory(createRegistry(identicalPlugins, ["a", "b", "c"])),
    "ledger",
  );
  expect(candidates.map(({ id, state }) => `${id} ${state}`)).toEqual(["d active", "a disabled", "b disabled"]);
});

test("without a match, the advice refers to the community plugin browser and there is no candidate", () => {
  expect(resolveCapability(createInventory(createRegistry([])), "make a Kanban board")).toEqual({
    outcome: "none",
    advice: "Nothing installed does this. Look under Settings → Community plugins → Browse.",
    candidates: [],
  });
});

const EXTRA_PLUGINS = [
  { id: "importer", name: "Importer", description: "Imports data from Notion and Evernote.", commands: {} },
  { id: "feeds", name: "Feeds", description: "Read news in a side pane.", commands: {} },
  { id: "abc", name: "ABC", description: "Renders music notation.", commands: {} },
];

test.each([
  ["Notion", "importer"],
  ["import from notion", "importer"],
  ["news", "feeds"],
  ["notation", "abc"],
  ["kanb", "obsidian-kanban"],
  ["make a Kanb", "obsidian-kanban"],
  ["excali", "obsidian-excalidraw-plugin"],
  ["flashc", "obsidian-spaced-repetition"],
])("%s resolves to the plugin %s", (request, id) => {
  const inventory = createInventory(createRegistry([...COMMUNITY_PLUGINS, ...EXTRA_PLUGINS]));
  expect(resolveCapability(inventory, request).candidates[0]?.id).toBe(id);
});

test.each(["export to Word", "exporting to word"])(
  "%s finds a disabled plugin whose commands are unknown",
  (request) => {
    const inventory = createInventory(createRegistry(COMMUNITY_PLUGINS, ["obsidian-pandoc"]));
    const { candidates } = resolveCapability(inventory, request);
    expect(candidates[0]).toMatchObject({ id: "obsidian-pandoc", state: "disabled" });
  },
);

test("a plugin that matches part of a request is listed without being a candidate", () => {
  const resolution = resolveCapability(sampleInventory, "sync my tasks with Todoist");
  expect(resolution).toMatchObject({ outcome: "none", candidates: [], advice: expect.stringContaining("only part") });
  expect(resolution.partialMatches.map(({ id }) => id)).toContain("obsidian-tasks-plugin");
});
