import { COMMUNITY_PLUGINS, createRegistry } from "../../../tests/support/discovery/sample-plugins.ts";
import { createInventory } from "../../../tests/support/discovery/tracker-fixture.ts";
import { EMPTY_INVENTORY, getUsableCommands } from "./inventory.ts";

const findEntry = (inventory, id) => inventory.plugins.find((candidate) => candidate.id === id);
const createPlugin = (id, commands = { go: "Go" }) => ({ id, name: id, description: "", commands });

test.each([
  ["obsidian-kanban", "FULL", undefined],
  ["obsidian-tasks-plugin", "PARTIAL", undefined],
  ["better-word-count", "NONE", "no commands"],
  ["slides", "PARTIAL", undefined],
  ["editor", "FULL", undefined],
])("%s is %s", (id, classification, reason) => {
  const entry = findEntry(createInventory(), id);
  expect(entry).toMatchObject({ classification, reason, status: "enabled" });
  expect(entry.skillFile).toBe(reason ? undefined : `${id}.skill.md`);
});

test("a plugin that only shows its panel is UI-only, unless the settings override it", () => {
  const registry = createRegistry([createPlugin("clock", { "show-panel": "Show panel" })]);
  expect(findEntry(createInventory(registry), "clock")).toMatchObject({ classification: "NONE", reason: "UI-only" });
  const overridden = createInventory(registry, EMPTY_INVENTORY, {
    usableCommands: ["clock:show-panel"],
    unusableCommands: ["slides:start"],
  });
  expect(findEntry(overridden, "clock").classification).toBe("PARTIAL");
  expect(findEntry(overridden, "slides").classification).toBe("NONE");
});

test("a disabled plugin is UNKNOWN until observed enabled, and then keeps its commands", () => {
  const disabledRegistry = createRegistry(COMMUNITY_PLUGINS, ["obsidian-kanban", "canvas"]);
  const neverEnabled = createInventory(disabledRegistry, createInventory(disabledRegistry));
  const previouslyEnabled = createInventory(disabledRegistry, createInventory(disabledRegistry, createInventory()));
  for (const id of ["obsidian-kanban", "canvas"]) {
    expect(findEntry(neverEnabled, id)).toMatchObject({
      classification: "UNKNOWN",
      status: "disabled",
      skillFile: undefined,
    });
    expect(findEntry(previouslyEnabled, id)).toEqual({ ...findEntry(createInventory(), id), status: "disabled" });
  }
});

test("annotations describe core plugins, and only the registry determines which exist", () => {
  expect(findEntry(createInventory(), "canvas").description).toContain("whiteboard");
  expect(findEntry(createInventory(), "workspaces")).toMatchObject({
    source: "core",
    description: "Save and load window layouts.",
  });
  expect(createInventory({ plugins: [], commands: [] })).toEqual(EMPTY_INVENTORY);
});

test("a plugin does not get the commands of a plugin whose id has the same prefix", () => {
  const inventory = createInventory(createRegistry([createPlugin("git"), createPlugin("github")]));
  expect(getUsableCommands(findEntry(inventory, "git"))).toEqual([{ id: "git:go", name: "Go" }]);
});

test("every id gets a safe, unique file name", () => {
  const ids = ["../../up", "..\\..\\up", "Case", "case", "case-2", "con", "__proto__", "看板", "x".repeat(400)];
  const inventory = createInventory(createRegistry(ids.map((id) => createPlugin(id))));
  const names = ids.map((id) => findEntry(inventory, id).skillFile);
  for (const name of names) expect(name).toMatch(/^(?!con\.)[a-z0-9_-]{1,90}\.skill\.md$/);
  expect(new Set(names).size).toBe(ids.length);
});
