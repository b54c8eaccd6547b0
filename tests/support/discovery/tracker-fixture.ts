import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, unlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createSuccess, type Problem } from "../../../src/core/base/problem.ts";
import type { InventoryFileAdapter } from "../../../src/core/discovery/inventory-storage.ts";
import { createInventoryTracker } from "../../../src/core/discovery/inventory-tracker.ts";
import { buildInventory, EMPTY_INVENTORY, type Inventory } from "../../../src/core/discovery/inventory.ts";
import type { PluginRegistry } from "../../../src/core/discovery/registry.ts";
import { discoverySettingsSchema } from "../../../src/core/discovery/settings.ts";
import { COMMUNITY_PLUGINS, createRegistry, type SamplePlugin } from "./sample-plugins.ts";

export const createInventory = (
  registry = createRegistry(),
  previous: Inventory = EMPTY_INVENTORY,
  settings = {},
): Inventory =>
  buildInventory(registry, previous, { ownId: "skill-runner", overrides: discoverySettingsSchema.parse(settings) });

/** Repeats the sample plugins under new ids until there are `count`. */
export const createManyPlugins = (count: number): SamplePlugin[] =>
  Array.from({ length: count }, (_, index) => ({
    ...COMMUNITY_PLUGINS[index % COMMUNITY_PLUGINS.length]!,
    id: `plugin-${index}`,
  }));

/** A vault adapter on the directory `root`, which records each call in `io`. */
export function createFileAdapter(root: string, io: string[] = []): InventoryFileAdapter {
  const recordCall = (call: string, path: string) => (io.push(`${call} ${path}`), join(root, path));
  return {
    exists: async (path) => existsSync(recordCall("exists", path)),
    read: (path) => readFile(recordCall("read", path), "utf8"),
    write: (path, text) => writeFile(recordCall("write", path), text),
    remove: (path) => unlink(recordCall("remove", path)),
    mkdir: async (path) => void (await mkdir(recordCall("mkdir", path), { recursive: true })),
    list: async (path) => ({ files: (await readdir(recordCall("list", path))).map((name) => `${path}/${name}`) }),
  };
}

/** Simulates one Obsidian session on the vault at `root`. Assign `registry` or `settings`, then call `pollInventory`. */
export function createTrackerFixture(root: string, registry: PluginRegistry, settings = {}) {
  const io: string[] = [];
  const problems: Problem[] = [];
  const state = { registry, settings: discoverySettingsSchema.parse({ enabled: true, ...settings }) };
  const tracker = createInventoryTracker({
    ownId: "skill-runner",
    version: "0.1.0",
    files: createFileAdapter(root, io),
    readRegistry: () => createSuccess(state.registry),
    getSettings: () => state.settings,
    onChange: () => {},
    reportProblems: (newProblems) => problems.push(...newProblems),
  });
  async function pollInventory(): Promise<Inventory> {
    const result = await tracker.refreshInventory();
    await tracker.waitForWrites();
    if (!result.ok) throw new Error(result.problem.message);
    return result.value;
  }
  return Object.assign(state, { io, problems, tracker, pollInventory });
}
