import { createSuccess, type Problem, type Result } from "../base/problem.ts";
import { createTaskQueue } from "../base/task-queue.ts";
import {
  readStoredInventory,
  removeInventoryFiles,
  saveInventory,
  type InventoryFileAdapter,
} from "./inventory-storage.ts";
import { buildInventory, EMPTY_INVENTORY, isSameInventory, type Inventory } from "./inventory.ts";
import type { PluginRegistry } from "./registry.ts";
import { parseDiscoveryDirectory, type DiscoverySettings } from "./settings.ts";

export interface InventoryTracker {
  /** The result of the last refresh, without I/O. Null before the first refresh. */
  getLatestInventory(): Inventory | null;
  /** The inventory that the previous session stored, for use while Obsidian is still loading its plugins. */
  loadStoredInventory(): Promise<Inventory>;
  /** Reads the registry. Updates the files in the background if it or the settings changed; otherwise does no I/O. */
  refreshInventory(): Promise<Result<Inventory>>;
  /** Refreshes, verifies every file even if nothing changed, and waits for the writes. */
  rescanPlugins(): Promise<Result<Inventory>>;
  /** Resolves when the writes queued so far have finished. */
  waitForWrites(): Promise<void>;
}

export interface InventoryTrackerHost {
  readonly ownId: string;
  readonly version: string;
  readonly files: InventoryFileAdapter;
  readRegistry(): Result<PluginRegistry>;
  getSettings(): DiscoverySettings;
  onChange(): void;
  reportProblems(problems: readonly Problem[]): void;
}

/** Synchronizes the inventory and its files with the registry. Writes only while discovery is enabled. */
export function createInventoryTracker(host: InventoryTrackerHost): InventoryTracker {
  let inventory: Inventory | null = null;
  let fingerprint = "";
  let storedInventory: Promise<Inventory> | undefined;
  const writeQueue = createTaskQueue();
  let lastDirectory: string | null = null;
  const reportedKeys = new Set<string>();

  const reportNewProblems = (problems: readonly Problem[]) => {
    const newProblems = problems.filter(({ code, path }) => !reportedKeys.has(`${code} ${path}`));
    for (const { code, path } of newProblems) reportedKeys.add(`${code} ${path}`);
    if (newProblems.length > 0) host.reportProblems(newProblems);
  };

  async function readInventory(): Promise<Inventory> {
    const directory = parseDiscoveryDirectory(host.getSettings());
    // Failures are ignored here because the first write encounters and reports them.
    const stored = directory.ok ? await readStoredInventory(host.files, directory.value) : null;
    return (stored?.ok ? stored.value : null) ?? EMPTY_INVENTORY;
  }

  async function writeFiles(verifyFiles: boolean): Promise<void> {
    const directory = parseDiscoveryDirectory(host.getSettings());
    if (!inventory || !host.getSettings().enabled) return;
    if (!directory.ok) return reportNewProblems([directory.problem]);
    // The old directory is cleared first: on a case-insensitive file system it may be the same as the new one.
    if (lastDirectory !== null && lastDirectory !== directory.value)
      reportNewProblems(await removeInventoryFiles(host.files, lastDirectory));
    lastDirectory = directory.value;
    reportNewProblems(
      await saveInventory(host.files, directory.value, inventory, { version: host.version, verifyFiles }),
    );
  }

  const loadStoredInventory = () => (storedInventory ??= readInventory());

  async function refreshInventory(verifyFiles = false): Promise<Result<Inventory>> {
    const stored = await loadStoredInventory();
    // The rest of the function is synchronous, so two refreshes cannot interleave.
    const registry = host.readRegistry();
    if (!registry.ok) return registry;
    const overrides = host.getSettings();
    const isStartup = inventory === null;
    const nextFingerprint = JSON.stringify([registry.value, overrides]);
    if (inventory && nextFingerprint === fingerprint && !verifyFiles) return createSuccess(inventory);
    const nextInventory = buildInventory(registry.value, inventory ?? stored, {
      ownId: host.ownId,
      overrides,
      isStartup,
    });
    // If the first inventory used stored commands, the empty fingerprint forces the next refresh to rebuild it.
    const matchesRegistry =
      !isStartup ||
      isSameInventory(nextInventory, buildInventory(registry.value, stored, { ownId: host.ownId, overrides }));
    fingerprint = matchesRegistry ? nextFingerprint : "";
    if (!inventory || !isSameInventory(inventory, nextInventory)) {
      inventory = nextInventory;
      host.onChange();
    }
    void writeQueue.enqueue(() => writeFiles(verifyFiles));
    return createSuccess(inventory);
  }

  return {
    getLatestInventory: () => inventory,
    loadStoredInventory,
    refreshInventory: () => refreshInventory(),
    waitForWrites: writeQueue.waitUntilIdle,
    async rescanPlugins() {
      reportedKeys.clear();
      const result = await refreshInventory(true);
      await writeQueue.waitUntilIdle();
      return result;
    },
  };
}
