import { debounce, ItemView, type WorkspaceLeaf } from "obsidian";
import type { SettingsStore } from "../../core/settings/store.ts";
import type { SkillListing } from "../../core/skills/catalog.ts";
import { updateSkillPreference } from "../../core/skills/settings.ts";
import type { Skill } from "../../core/skills/skill.ts";
import type { SkillCatalog } from "../../hosts/obsidian/skill-catalog.ts";

export const SKILLS_VIEW_TYPE = "skill-runner-skills";

interface SkillsViewDependencies {
  readonly store: SettingsStore;
  readonly catalog: SkillCatalog;
  readonly showContext: (skill: Skill) => void;
  readonly create: () => void;
  readonly import: () => void;
}

/**
 * Serializes the rendered parts of a listing. While it is unchanged the view skips rendering, which preserves focus.
 */
const getListingFingerprint = ({ skills, shadowed, problems }: SkillListing): string =>
  JSON.stringify([
    skills.map(({ path, name, description, invocable, body }) => [path, name, description, invocable, body.length]),
    shadowed.length,
    problems,
  ]);

export class SkillsView extends ItemView {
  /** Reloads the listing. A no-op until the view is open. */
  refresh: () => void = () => {};
  private readonly parts: SkillsViewDependencies;

  constructor(leaf: WorkspaceLeaf, parts: SkillsViewDependencies) {
    super(leaf);
    this.parts = parts;
  }

  getViewType(): string {
    return SKILLS_VIEW_TYPE;
  }

  getDisplayText(): string {
    return "Skills";
  }

  override getIcon(): string {
    return "library";
  }

  override async onOpen(): Promise<void> {
    const [{ mountSkillsPanel }, { buildSkillOverview }] = await Promise.all([
      import("./skills-panel.ts"),
      import("../../core/skills/overview.ts"),
    ]);
    const { store, catalog, showContext, create } = this.parts;
    const { vault, workspace } = this.app;
    let listing = catalog.getLastListing();
    let [query, isOwnChange] = ["", false];

    const renderOverview = () =>
      listing && renderPanel(buildSkillOverview(listing, store.get().skills, query), store.get().connections);
    const refresh = async () => {
      const next = await catalog.list();
      const changed = !listing || getListingFingerprint(listing) !== getListingFingerprint(next);
      listing = next;
      if (changed) renderOverview();
    };
    const getCurrentSkill = (skill: Skill) => listing?.skills.find(({ path }) => path === skill.path) ?? skill;
    const renderPanel = mountSkillsPanel(this.contentEl, {
      app: this.app,
      getSourceBudget: () => store.get().skills.sourceBudget,
      create,
      import: this.parts.import,
      refresh: () => void refresh(),
      showContext: (skill) => void refresh().then(() => showContext(getCurrentSkill(skill))),
      search(text) {
        query = text;
        renderOverview();
      },
      updatePreference({ name }, change) {
        isOwnChange = true;
        void store.update((settings) => ({
          ...settings,
          skills: updateSkillPreference(settings.skills, name, change),
        }));
        isOwnChange = false;
      },
      removeCommand: (name) =>
        void store.update((settings) => ({
          ...settings,
          skills: updateSkillPreference(settings.skills, name, { command: false }),
        })),
      getFileOpener({ path }) {
        const file = vault.getFileByPath(path);
        return file && (() => void workspace.getLeaf().openFile(file));
      },
    });

    // Directories outside the vault emit no events. Editing them requires leaving this window, so refresh on focus.
    const scheduleRefresh = debounce(() => void refresh(), 500, true);
    this.refresh = () => void refresh();
    this.registerDomEvent(this.contentEl.win, "focus", scheduleRefresh);
    this.register(() => scheduleRefresh.cancel());
    this.register(
      store.subscribe(() => {
        if (isOwnChange) return;
        renderOverview();
        scheduleRefresh();
      }),
    );
    renderOverview();
    workspace.onLayoutReady(() => {
      this.registerEvent(vault.on("create", scheduleRefresh));
      this.registerEvent(vault.on("delete", scheduleRefresh));
      this.registerEvent(vault.on("rename", scheduleRefresh));
      this.registerEvent(
        vault.on("modify", ({ path }) => listing?.skills.some((skill) => skill.path === path) && scheduleRefresh()),
      );
      this.refresh();
    });
  }
}
