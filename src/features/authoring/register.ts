import { Platform, TExternalFile, type Plugin, type SettingDefinitionItem } from "obsidian";
import { AUTHORING_OFF, createAuthoringService, type AuthoringService } from "../../core/authoring/service.ts";
import { getAuthoringDirectory } from "../../core/authoring/settings.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import { createAuthoredSkillSource, type AuthoredSkillSource } from "../../hosts/node/authored-source.ts";
import { createAuthoringHost, loadDesktopHost } from "../../hosts/obsidian/authoring-host.ts";
import { createVaultWatcher } from "../../hosts/obsidian/vault-watcher.ts";
import { notifyProblems } from "../components/notices.ts";
import { registerExportOnSave, showExportPlan } from "./export-controller.ts";
import { startMarking } from "./mark-controller.ts";
import { createAuthoringSettingsPage } from "./settings-page.ts";
import { AGENT_TREE_VIEW_TYPE, AgentTreeView } from "./tree-view.ts";
import { ValidationModal } from "./validation-modal.ts";

export interface AuthoringFeature {
  readonly service: AuthoringService;
  readonly source: AuthoredSkillSource;
  readonly createSettingsPage: () => SettingDefinitionItem;
}

/** Registers the commands, the tree view and export on save. Reads no note until authoring is enabled. */
export function registerAuthoring(plugin: Plugin, store: SettingsStore): AuthoringFeature {
  const { app } = plugin;
  const getSettings = () => store.get().authoring;
  const isEnabled = () => getAuthoringDirectory(getSettings()) !== null;
  const vaultWatcher = createVaultWatcher(plugin);
  const authoring = createAuthoringService(createAuthoringHost(app, store, vaultWatcher));

  function openNote(path: string, newTab = false): void {
    const file = app.vault.getFileByPath(path);
    if (file) void app.workspace.getLeaf(newTab).openFile(file);
  }

  async function showTree(): Promise<void> {
    const leaf = app.workspace.getLeavesOfType(AGENT_TREE_VIEW_TYPE)[0] ?? app.workspace.getRightLeaf(false);
    if (!leaf) return;
    await leaf.setViewState({ type: AGENT_TREE_VIEW_TYPE, active: true });
    await app.workspace.revealLeaf(leaf);
  }

  async function validateNotes(): Promise<void> {
    const analysis = await authoring.validateNotes();
    if (analysis.ok) new ValidationModal(app, analysis.value, openNote).open();
    else notifyProblems([analysis.problem]);
  }

  const createPlanCommand = (kind: "export" | "release") => () =>
    isEnabled() ? showExportPlan(app, authoring, kind, openNote) : notifyProblems([AUTHORING_OFF.problem]);

  plugin.registerView(
    AGENT_TREE_VIEW_TYPE,
    (leaf) =>
      new AgentTreeView(leaf, {
        analyzeNotes: () => authoring.analyzeNotes(),
        subscriptions: [(listener) => vaultWatcher.subscribe(listener), (listener) => store.subscribe(listener)],
        openNote,
        showExportPlan: Platform.isDesktop ? createPlanCommand("export") : null,
      }),
  );
  plugin.addCommand({ id: "authoring-tree", name: "Show agent tree", callback: showTree });
  plugin.addCommand({ id: "authoring-validate", name: "Validate authored notes", callback: validateNotes });
  plugin.addCommand({
    id: "authoring-mark",
    name: "Mark this note for authoring",
    checkCallback(checking) {
      const file = app.workspace.getActiveFile();
      if (file?.extension !== "md" || file instanceof TExternalFile) return false;
      if (!checking) void startMarking(app, authoring, file.path);
      return true;
    },
  });

  if (Platform.isDesktop) {
    plugin.addCommand({ id: "authoring-export", name: "Export authored notes", callback: createPlanCommand("export") });
    plugin.addCommand({
      id: "authoring-release",
      name: "Export release to repo",
      callback: createPlanCommand("release"),
    });
    const ribbon = plugin.addRibbonIcon("package", "Export authored notes", createPlanCommand("export"));
    const updateRibbon = () => ribbon.toggleClass("skill-runner-authoring-off", !isEnabled());
    updateRibbon();
    plugin.register(store.subscribe(updateRibbon));
    registerExportOnSave(plugin, store, authoring, vaultWatcher, createPlanCommand("export"));
  }

  return {
    service: authoring,
    source: createAuthoredSkillSource(authoring, getSettings, () => loadDesktopHost(app)),
    createSettingsPage: () => createAuthoringSettingsPage(getSettings),
  };
}
