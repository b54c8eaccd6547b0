import { Plugin } from "obsidian";
import { openSettingsStore, type SettingsStore } from "./core/settings/store.ts";
import { registerAuthoring } from "./features/authoring/register.ts";
import { notifyProblems } from "./features/components/notices.ts";
import { registerDiscovery } from "./features/discovery/register.ts";
import { registerMcp } from "./features/mcp/register.ts";
import type { SkillRunnerApi } from "./features/run/batch/register-api.ts";
import { registerRunCommands } from "./features/run/register.ts";
import { registerSettings } from "./features/settings/register.ts";
import { registerSkills } from "./features/skills/register.ts";
import { createSkillSettingsPage } from "./features/skills/settings-page.ts";
import { openSettingsTab } from "./hosts/obsidian/private-api.ts";
import { createSkillCatalog } from "./hosts/obsidian/skill-catalog.ts";

export default class SkillRunner extends Plugin {
  /** For scripts: see docs/batch.md. */
  api?: SkillRunnerApi;
  private store?: SettingsStore;

  override async onload(): Promise<void> {
    const { app } = this;
    const { adapter } = app.vault;
    // `loadData` is not used because its result does not distinguish a damaged file from a missing one.
    const path = `${this.manifest.dir}/data.json`;
    const store = await openSettingsStore(
      {
        path,
        read: async () => ((await adapter.exists(path)) ? adapter.read(path) : null),
        write: (settings) => this.saveData(settings),
      },
      (problem) => notifyProblems([problem], "Skill Runner"),
    );
    this.store = store;

    const discovery = registerDiscovery(this, store, {
      isRewritePending: (): boolean => rewrite.isPending(),
    });
    const authoring = registerAuthoring(this, store);
    const catalog = createSkillCatalog(app, store, {
      authored: authoring.source,
      generated: discovery.source,
    });
    const mcp = registerMcp(this, store, {
      authoring: authoring.service,
      getInventory: discovery.getAllowedInventory,
      listSkills: () => catalog.list(),
    });
    const rewrite = registerRunCommands(this, {
      app,
      store,
      catalog,
      openSettings: () => openSettingsTab(app, this.manifest.id),
      getSkillHandler: discovery.getSkillHandler,
    });
    this.api = rewrite.api;
    registerSkills(this, store, catalog, rewrite);
    registerSettings(this, store, (refresh) => [
      createSkillSettingsPage(store),
      rewrite.createHistorySettingsPage(),
      authoring.createSettingsPage(),
      mcp.createSettingsPage(refresh),
      discovery.createSettingsPage(refresh),
    ]);
  }

  override async onExternalSettingsChange(): Promise<void> {
    await this.store?.reload();
  }
}
