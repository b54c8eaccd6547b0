import type { App } from "obsidian";
import { createPlaceholderRequest } from "../../core/generation/create-request.ts";
import { loadSources } from "../../core/generation/sources/load-sources.ts";
import { listStandingLinks } from "../../core/generation/sources/source-links.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import { getOutputKind } from "../../core/skills/settings.ts";
import type { Skill } from "../../core/skills/skill.ts";
import { createSourceReader } from "../../hosts/obsidian/source-reader.ts";
import { openContextModal } from "./preview/context-panel.ts";
import { createSkillSetup } from "./skill-setup.ts";

/** Shows what `skill` would send for a placeholder passage. */
export function showSkillContext(app: App, store: SettingsStore, skill: Skill): void {
  const setup = createSkillSetup(app, store, skill);
  let latestRefreshId = 0;

  async function refreshPanel(): Promise<void> {
    const refreshId = ++latestRefreshId;
    const resolution = await setup.resolveReferences();
    const { filesOnDemand, skills: settings } = store.get();
    const sourceOptions = { reader: createSourceReader(app, () => ""), budget: settings.sourceBudget };
    const sources = await loadSources(listStandingLinks(skill, settings), sourceOptions);
    const outputKind = getOutputKind(skill, settings);
    const request = createPlaceholderRequest({ skill, resolution, filesOnDemand, outputKind, sources });
    const panelState = { task: request, resolution, plan: null, sent: false, calls: [] };
    if (refreshId === latestRefreshId) renderPanel(panelState);
    const plan = await setup.planRequest(request);
    if (refreshId === latestRefreshId) renderPanel({ ...panelState, plan });
  }

  const renderPanel = openContextModal(app, `What ${skill.name} sends`, {
    setFileIncluded(path, isIncluded) {
      setup.setFileIncluded(path, isIncluded);
      void refreshPanel();
    },
  });
  void refreshPanel();
}
