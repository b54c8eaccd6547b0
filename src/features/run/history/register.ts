import { ItemView, type Plugin, type WorkspaceLeaf } from "obsidian";
import type { RunHistory } from "../../../core/runs/history/run-history.ts";
import type { SettingsStore } from "../../../core/settings/store.ts";
import { createIndexedDbStore } from "../../../hosts/obsidian/indexed-db-store.ts";
import { notifyProblems } from "../../components/notices.ts";
import type { HistoryController } from "./controller.ts";
import { createHistorySettingsPage } from "./settings-page.ts";

const HISTORY_VIEW_TYPE = "skill-runner-history";
/** Expired runs are deleted even if the history is never used again, but not while the app starts. */
const PRUNE_DELAY_MS = 120_000;

/** Renders into `parent`, and resolves to the function that releases what it holds. */
type PanelMounter = (parent: HTMLElement) => Promise<() => void>;

class HistoryView extends ItemView {
  private readonly mountPanel: PanelMounter;
  private mountedPanel?: ReturnType<PanelMounter>;

  constructor(leaf: WorkspaceLeaf, mountPanel: PanelMounter) {
    super(leaf);
    this.mountPanel = mountPanel;
  }

  getViewType(): string {
    return HISTORY_VIEW_TYPE;
  }

  getDisplayText(): string {
    return "Run history";
  }

  override getIcon(): string {
    return "history";
  }

  override async onOpen(): Promise<void> {
    await (this.mountedPanel = this.mountPanel(this.contentEl));
  }

  override async onClose(): Promise<void> {
    (await this.mountedPanel)?.();
  }
}

/** Registers the history's view and command. The store is opened, and its code evaluated, on first use. */
export function registerHistory(
  plugin: Plugin,
  store: SettingsStore,
  useController: (action: (controller: HistoryController) => unknown) => void,
) {
  const { app } = plugin;
  let loadedHistory: Promise<RunHistory> | undefined;
  const loadHistory = () =>
    (loadedHistory ??= import("../../../core/runs/history/run-history.ts").then(({ createRunHistory }) =>
      createRunHistory(createIndexedDbStore(app), () => store.get().history),
    ));
  const clearHistory = async () => (await import("./clear.ts")).confirmClearHistory(app, await loadHistory());

  async function mountPanel(parent: HTMLElement): Promise<() => void> {
    return (await import("./panel.ts")).mountHistoryPanel(parent, await loadHistory(), store, {
      openRun: (summary) => useController((controller) => controller.openRun(summary)),
      restoreOriginal: (summary) => useController((controller) => controller.restoreOriginal(summary)),
      clearHistory: () => void clearHistory(),
    });
  }

  async function showView(): Promise<void> {
    const leaf = app.workspace.getLeavesOfType(HISTORY_VIEW_TYPE)[0] ?? app.workspace.getRightLeaf(false);
    if (!leaf) return;
    await leaf.setViewState({ type: HISTORY_VIEW_TYPE, active: true });
    await app.workspace.revealLeaf(leaf);
    leaf.view.containerEl.querySelector("input")?.focus();
  }

  async function followRename(oldPath: string, newPath: string): Promise<void> {
    const result = await (await loadHistory()).renamePath(oldPath, newPath);
    // A store that cannot be opened is reported when it is used, and not for every rename.
    if (!result.ok && result.problem.code === "store-full")
      notifyProblems([result.problem], "The history did not follow the renamed note");
  }

  plugin.registerView(HISTORY_VIEW_TYPE, (leaf) => new HistoryView(leaf, mountPanel));
  plugin.addCommand({ id: "show-history", name: "Show history", icon: "history", callback: showView });
  plugin.registerEvent(app.vault.on("rename", ({ path }, oldPath) => void followRename(oldPath, path)));
  const pruneTimer = window.setTimeout(() => void loadHistory().then((history) => history.listRuns()), PRUNE_DELAY_MS);
  plugin.register(() => window.clearTimeout(pruneTimer));

  return { loadHistory, createSettingsPage: () => createHistorySettingsPage(() => void clearHistory()) };
}
