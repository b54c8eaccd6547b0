import { FileSystemAdapter, MarkdownView, type App } from "obsidian";
import type { AuthoringHost } from "../../core/authoring/service.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import { listVaultSourceDirectories } from "../../core/skills/settings.ts";
import type { NodeHost } from "../node/host.ts";
import { loadNodeHost } from "./node-host.ts";
import type { VaultWatcher } from "./vault-watcher.ts";

/** Returns null on mobile. */
export async function loadDesktopHost({
  vault: { adapter },
}: App): Promise<{ node: NodeHost; vaultPath: string } | null> {
  const node = await loadNodeHost();
  return node && adapter instanceof FileSystemAdapter ? { node, vaultPath: adapter.getBasePath() } : null;
}

export const createAuthoringHost = (app: App, store: SettingsStore, watcher: VaultWatcher): AuthoringHost => ({
  getSettings: () => store.get().authoring,
  async openVault() {
    const [vault, desktop] = await Promise.all([watcher.getSnapshot(), loadDesktopHost(app)]);
    const sourceDirectories = listVaultSourceDirectories(
      store.get().skills,
      desktop?.vaultPath ?? null,
      desktop?.node.home ?? null,
    );
    return { vault, sourceDirectories };
  },
  async loadExporter() {
    const desktop = await loadDesktopHost(app);
    return desktop && (await import("../node/disk-exporter.ts")).createDiskExporter(desktop.node, desktop.vaultPath);
  },
  async editNote(path, edit) {
    const file = app.vault.getFileByPath(path);
    if (!file) throw new Error(`"${path}" no longer exists.`);
    await app.vault.process(file, edit);
  },
  async saveEditors() {
    // Sequential, because two views can show one file.
    for (const { view } of app.workspace.getLeavesOfType("markdown"))
      if (view instanceof MarkdownView) await view.save();
  },
});
