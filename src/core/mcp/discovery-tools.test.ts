import { createInventory } from "../../../tests/support/discovery/tracker-fixture.ts";
import { createFailure, createSuccess } from "../base/problem.ts";
import { createPluginSkills } from "../discovery/plugin-skill.ts";
import { discoverySettingsSchema } from "../discovery/settings.ts";
import { listSkills } from "../skills/catalog.ts";
import { createBuiltInSource } from "../skills/sources/built-in.ts";
import { createDiscoveryTools } from "./discovery-tools.ts";

const inventory = createInventory();
const sources = [
  createBuiltInSource({
    "tighten/SKILL.md": "---\nname: tighten\ndescription: Makes prose shorter.\n---\nFollow rules.md.",
    "tighten/rules.md": "Cut adverbs.",
    "other/SKILL.md": "A neighbour.",
  }),
  {
    id: "generated",
    label: "",
    load: async () => ({ skills: createPluginSkills(inventory, discoverySettingsSchema.parse({})), problems: [] }),
  },
];

const createTools = (result) =>
  createDiscoveryTools(
    async () => result,
    () => listSkills(sources),
  );
const callTool = (name, args = {}, result = createSuccess(inventory)) =>
  createTools(result)
    .find((tool) => tool.name === `vault_skills_${name}`)
    .run(args);

test("no tool writes, and none runs a command", () => {
  expect(createTools(createSuccess(inventory)).map(({ name, writes }) => [name, writes])).toEqual([
    ["vault_skills_list_installed_plugins", false],
    ["vault_skills_resolve_capability_gap", false],
    ["vault_skills_list_available_skills", false],
    ["vault_skills_read_skill", false],
  ]);
});

test("returns the inventory and the resolution, or the inventory's failure", async () => {
  const { value } = await callTool("list_installed_plugins");
  expect(value.plugins.find(({ id }) => id === "calendar").commands.map(({ name }) => name)).toEqual([
    "Open Weekly Note",
    "Reveal active note",
  ]);
  expect((await callTool("resolve_capability_gap", { capability: "Kanban" })).value.outcome).toBe("active");
  const disabledFailure = createFailure("discovery-off", "It is off.");
  expect(await callTool("list_installed_plugins", {}, disabledFailure)).toEqual(disabledFailure);
  expect(await callTool("resolve_capability_gap", { capability: "Kanban" }, disabledFailure)).toEqual(disabledFailure);
});

test("one ranker orders skills of every source, by a plugin's commands too", async () => {
  const getFirstSkillName = async (query) => (await callTool("list_available_skills", { query })).value.skills[0].name;
  expect(await getFirstSkillName("make it shorter")).toBe("tighten");
  expect(await getFirstSkillName("archive completed cards")).toBe("obsidian:obsidian-kanban");
});

test("reads a skill and the files in its directory, and no file outside it", async () => {
  expect((await callTool("read_skill", { name: "tighten" })).value.text).toBe("Follow rules.md.");
  expect((await callTool("read_skill", { name: "tighten", path: "rules.md" })).value.text).toBe("Cut adverbs.");
  expect((await callTool("read_skill", { name: "obsidian:slides", path: "slides.skill.md" })).value.text).toContain(
    "slides:start",
  );
  expect((await callTool("read_skill", { name: "tighten", path: "../other/SKILL.md" })).problem.code).toBe("outside");
  expect((await callTool("read_skill", { name: "nope" })).problem.code).toBe("unknown-skill");
});
