import type { Modal, Plugin, SettingDefinitionItem } from "obsidian";
import { createFailure, createSuccess, type Result } from "../../core/base/problem.ts";
import type { InventoryTracker } from "../../core/discovery/inventory-tracker.ts";
import type { Inventory } from "../../core/discovery/inventory.ts";
import { PLUGIN_SOURCE_ID } from "../../core/discovery/plugin-skill-names.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import type { SkillSource } from "../../core/skills/catalog.ts";
import type { Skill } from "../../core/skills/skill.ts";
import { SOURCE_LABELS } from "../../core/skills/source-labels.ts";
import { readPluginRegistry } from "../../hosts/obsidian/private-api.ts";
import { notifyProblems } from "../components/notices.ts";
import type * as Controller from "./controller.ts";
import { createDiscoverySettingsPage } from "./settings-page.ts";

export interface DiscoveryFeature {
  readonly source: SkillSource;
  /** The current inventory without the plugins in `discovery.switchedOff`. */
  readonly getAllowedInventory: () => Promise<Result<Inventory>>;
  readonly createSettingsPage: (refresh: () => void) => SettingDefinitionItem;
  /**
   * Returns null unless `skill` is from `source`. The handler opens "Do with my plugins…" with `skill` selected, and
   * sends `request` immediately unless it is blank.
   */
  readonly getSkillHandler: (skill: Skill) => ((request: string) => void) | null;
}

interface DiscoveryDependencies {
  readonly isRewritePending: () => boolean;
}

const POLL_INTERVAL_MS = 2000;

/** Registers the two commands and the poll. Scans and writes nothing until discovery is first used or enabled. */
export function registerDiscovery(
  plugin: Plugin,
  store: SettingsStore,
  { isRewritePending }: DiscoveryDependencies,
): DiscoveryFeature {
  const { app, manifest } = plugin;
  const getSettings = () => store.get().discovery;
  let tracker: InventoryTracker | undefined;
  let refreshSettings = () => {};
  let modal: Modal | undefined;
  let isUnloaded = false;

  async function loadTracker(): Promise<InventoryTracker> {
    const { createInventoryTracker } = await import("../../core/discovery/inventory-tracker.ts");
    return (tracker ??= createInventoryTracker({
      ownId: manifest.id,
      version: manifest.version,
      files: app.vault.adapter,
      readRegistry: () => readPluginRegistry(app),
      getSettings,
      onChange: () => refreshSettings(),
      reportProblems: (problems) => notifyProblems(problems, "Installed plugins"),
    }));
  }

  async function getInventory(): Promise<Result<Inventory>> {
    if (getSettings().enabled === false) {
      return createFailure("discovery-off", "Using installed plugins is switched off in Skill Runner's settings.");
    }
    const loadedTracker = await loadTracker();
    return app.workspace.layoutReady
      ? loadedTracker.refreshInventory()
      : createSuccess(await loadedTracker.loadStoredInventory());
  }

  const context = { app, store, getInventory, isRewritePending };

  async function openModal(createModal: (controller: typeof Controller, inventory: Inventory) => Modal): Promise<void> {
    if (getSettings().enabled === null) {
      await store.update((settings) => ({ ...settings, discovery: { ...settings.discovery, enabled: true } }));
    }
    const inventory = await getInventory();
    const controller = await import("./controller.ts");
    if (isUnloaded) return;
    if (!inventory.ok) return notifyProblems([inventory.problem]);
    modal?.close();
    modal = createModal(controller, inventory.value);
  }

  plugin.addCommand({
    id: "find-plugin",
    name: "Find a plugin for…",
    callback: () => openModal(({ openPluginSearch }, inventory) => openPluginSearch(context, inventory)),
  });
  plugin.addCommand({
    id: "do-with-plugins",
    name: "Do with my plugins…",
    callback: () => openModal(({ openPluginRequest }, inventory) => openPluginRequest(context, inventory)),
  });

  // Obsidian emits no event when a plugin loads or unloads. The poll ignores failures; other callers report them.
  const pollInventory = () => void (getSettings().enabled && getInventory());
  app.workspace.onLayoutReady(() => {
    if (isUnloaded) return;
    plugin.registerInterval(window.setInterval(pollInventory, POLL_INTERVAL_MS));
    plugin.register(store.subscribe(pollInventory));
    pollInventory();
  });
  plugin.register(() => {
    isUnloaded = true;
    modal?.close();
  });

  return {
    source: {
      id: PLUGIN_SOURCE_ID,
      label: SOURCE_LABELS[PLUGIN_SOURCE_ID],
      async load() {
        if (!getSettings().enabled) return { skills: [], problems: [] };
        const inventory = await getInventory();
        if (!inventory.ok) return { skills: [], problems: [inventory.problem] };
        const { createPluginSkills } = await import("../../core/discovery/plugin-skill.ts");
        return { skills: createPluginSkills(inventory.value, getSettings()), problems: [] };
      },
    },
    getAllowedInventory: async () => (await import("./controller.ts")).getAllowedInventory(context),
    createSettingsPage(refresh) {
      refreshSettings = refresh;
      return createDiscoverySettingsPage(store, tracker?.getLatestInventory() ?? null, async () =>
        (await loadTracker()).rescanPlugins(),
      );
    },
    getSkillHandler(skill) {
      if (skill.source !== PLUGIN_SOURCE_ID) return null;
      return (request) =>
        void openModal(({ openPluginRequest }, inventory) =>
          openPluginRequest(context, inventory, skill.name, request),
        );
    },
  };
}
