import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { COMMUNITY_PLUGINS, createRegistry } from "../../../tests/support/discovery/sample-plugins.ts";
import {
  createInventory,
  createManyPlugins,
  createTrackerFixture,
} from "../../../tests/support/discovery/tracker-fixture.ts";
import { parseDiscoveryDirectory } from "./settings.ts";

const INVENTORY_PATH = ".obsidian-agent/vault-dna.json";
const SKILLS_DIRECTORY = ".obsidian-agent/plugin-skills";
const KANBAN_SKILL_PATH = `${SKILLS_DIRECTORY}/obsidian-kanban.skill.md`;
const SAMPLE_PATH = join(import.meta.dirname, "../../../tests/discovery/samples/vault-dna-1.json");

let root;
beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), "discovery-"));
});
afterEach(() => rm(root, { recursive: true }));

const readVaultFile = (path) => readFile(join(root, path), "utf8");
const writeVaultFile = async (path, text) => {
  await mkdir(join(root, SKILLS_DIRECTORY), { recursive: true });
  await writeFile(join(root, path), text);
};
const takeWriteCalls = ({ io }) => io.splice(0).filter((call) => /^(write|remove)/.test(call));

test.each([null, false])("writes nothing while enabled is %s", async (enabled) => {
  const fixture = createTrackerFixture(root, createRegistry(), { enabled });
  expect((await fixture.pollInventory()).plugins).toHaveLength(52);
  expect(await readdir(root)).toEqual([]);
  fixture.settings = { ...fixture.settings, enabled: true };
  await fixture.pollInventory();
  expect(await readVaultFile(KANBAN_SKILL_PATH)).toContain("Create new board");
});

test("a poll with 200 plugins and no change does no I/O", async () => {
  const fixture = createTrackerFixture(root, createRegistry(createManyPlugins(200)));
  const first = await fixture.pollInventory();
  expect(takeWriteCalls(fixture).length).toBeGreaterThan(200);
  fixture.registry = structuredClone(fixture.registry);
  expect(await fixture.pollInventory()).toBe(first);
  expect(fixture.io).toEqual([]);
});

test("disabling a plugin rewrites only its skill file and the inventory", async () => {
  const fixture = createTrackerFixture(root, createRegistry());
  await fixture.pollInventory();
  takeWriteCalls(fixture);
  fixture.registry = createRegistry(COMMUNITY_PLUGINS, ["obsidian-kanban"]);
  await Promise.all([fixture.pollInventory(), fixture.pollInventory(), fixture.pollInventory()]);
  expect(takeWriteCalls(fixture)).toEqual([`write ${KANBAN_SKILL_PATH}`, `write ${INVENTORY_PATH}`]);
  expect(await readVaultFile(KANBAN_SKILL_PATH)).toMatch(
    /status: disabled[^]*must enable it first[^]*Create new board/,
  );
});

test("a stored inventory of schema version 1 loads completely before any plugin has loaded", async () => {
  await cp(SAMPLE_PATH, join(root, INVENTORY_PATH));
  const { plugins, archived, ...header } = JSON.parse(await readVaultFile(INVENTORY_PATH));
  expect(header).toMatchObject({ schemaVersion: 1, mode: "local" });
  expect(await createTrackerFixture(root, { plugins: [], commands: [] }).tracker.loadStoredInventory()).toEqual({
    plugins,
    archived,
  });
  expect([plugins.length, archived.length]).toEqual([5, 1]);
});

test("at start-up a plugin keeps its stored commands for one refresh, in case it registers them late", async () => {
  await createTrackerFixture(root, createRegistry()).pollInventory();
  const pluginsWithoutKanbanCommands = COMMUNITY_PLUGINS.map((plugin) =>
    plugin.id === "obsidian-kanban" ? { ...plugin, commands: {} } : plugin,
  );
  const fixture = createTrackerFixture(root, createRegistry(pluginsWithoutKanbanCommands));
  await fixture.pollInventory();
  expect(takeWriteCalls(fixture)).toEqual([]);
  await fixture.pollInventory();
  expect(takeWriteCalls(fixture)).toEqual([`remove ${KANBAN_SKILL_PATH}`, `write ${INVENTORY_PATH}`]);
});

test.each(["", "{", "null", '{"schemaVersion":1,"plugins":[{}],"archived":[]}'])(
  "the damaged inventory file %j is replaced",
  async (text) => {
    await writeVaultFile(INVENTORY_PATH, text);
    const fixture = createTrackerFixture(root, createRegistry());
    await fixture.pollInventory();
    expect(JSON.parse(await readVaultFile(INVENTORY_PATH))).toMatchObject(
      JSON.parse(JSON.stringify(createInventory())),
    );
    expect(fixture.problems).toEqual([]);
  },
);

test("a newer release's files are not modified, with one warning, and discovery still works", async () => {
  await writeVaultFile(INVENTORY_PATH, '{"schemaVersion":2}');
  const fixture = createTrackerFixture(root, createRegistry());
  await fixture.pollInventory();
  fixture.registry = createRegistry([]);
  expect((await fixture.pollInventory()).archived).toHaveLength(30);
  expect(takeWriteCalls(fixture)).toEqual([]);
  expect(fixture.problems.map(({ code }) => code)).toEqual(["discovery-newer"]);
});

test("files converted to a BOM and CRLF count as unchanged", async () => {
  await createTrackerFixture(root, createRegistry()).pollInventory();
  for (const path of [INVENTORY_PATH, KANBAN_SKILL_PATH])
    await writeVaultFile(path, `\uFEFF${(await readVaultFile(path)).replaceAll("\n", "\r\n")}`);
  const fixture = createTrackerFixture(root, createRegistry());
  await fixture.tracker.rescanPlugins();
  expect(takeWriteCalls(fixture)).toEqual([]);
});

test("a file without the generated marker is neither replaced nor removed", async () => {
  await writeVaultFile(KANBAN_SKILL_PATH, "My own notes on Kanban.");
  await writeVaultFile(`${SKILLS_DIRECTORY}/mine.skill.md`, "---\nid: mine\n---\ngenerated-by: skill-runner");
  const fixture = createTrackerFixture(root, createRegistry());
  await fixture.pollInventory();
  expect(fixture.problems).toMatchObject([{ code: "not-generated", path: KANBAN_SKILL_PATH }]);
  fixture.registry = { plugins: [], commands: [] };
  await fixture.pollInventory();
  expect((await readdir(join(root, SKILLS_DIRECTORY))).sort()).toEqual(["mine.skill.md", "obsidian-kanban.skill.md"]);
  expect(await readVaultFile(KANBAN_SKILL_PATH)).toBe("My own notes on Kanban.");
});

test("a rescan repairs a generated file", async () => {
  const fixture = createTrackerFixture(root, createRegistry());
  await fixture.pollInventory();
  const originalText = await readVaultFile(KANBAN_SKILL_PATH);
  await writeVaultFile(KANBAN_SKILL_PATH, originalText.slice(0, -40));
  await fixture.tracker.rescanPlugins();
  expect(await readVaultFile(KANBAN_SKILL_PATH)).toBe(originalText);
});

test("the files move when the directory setting changes, and an unwritable directory is reported", async () => {
  const fixture = createTrackerFixture(root, createRegistry());
  await fixture.pollInventory();
  fixture.settings = { ...fixture.settings, folder: "Meta\\Agent/" };
  await fixture.pollInventory();
  expect(await readdir(join(root, ".obsidian-agent"), { recursive: true })).toEqual(["plugin-skills"]);
  expect(await readVaultFile("Meta/Agent/plugin-skills/canvas.skill.md")).toContain("canvas:new-file");

  await writeVaultFile("taken", "A file.");
  fixture.settings = { ...fixture.settings, folder: "taken" };
  await fixture.pollInventory();
  expect(fixture.problems).toMatchObject([{ code: "discovery-unsaved", path: "taken" }]);
});

test.each(["", ".", "/", "../out", "a/../..", "/etc", "C:\\out", "~/out", "a/ .. /.."])(
  "the directory %j is rejected",
  (directory) =>
    expect(parseDiscoveryDirectory({ folder: directory })).toMatchObject({
      ok: false,
      problem: { code: "bad-folder" },
    }),
);
