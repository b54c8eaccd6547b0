import type { Editor, MarkdownFileInfo, MarkdownView, Plugin } from "obsidian";
import type { SettingsStore } from "../../core/settings/store.ts";
import { renameStandingNote } from "../../core/skills/standing-notes.ts";
import type { Skill } from "../../core/skills/skill.ts";
import type { SkillCatalog } from "../../hosts/obsidian/skill-catalog.ts";
import { SKILLS_VIEW_TYPE, SkillsView } from "./skills-view.ts";

interface SkillActions {
  run(skillName: string, editor: Editor, context: MarkdownView | MarkdownFileInfo): void;
  showContext(skill: Skill): void;
}

/** Obsidian stores hotkeys under this id, so the id of a `name` must never change. */
const getCommandId = (name: string): string =>
  `skill-${name.replace(/[^a-z\d-]/gu, (character) => `_${character.codePointAt(0)?.toString(16)}_`)}`;

/** Derives the commands from the settings alone, so that loading the plugin scans no directory. */
function registerSkillCommands(plugin: Plugin, store: SettingsStore, actions: SkillActions): void {
  let registeredNames = new Set<string>();
  const syncCommands = () => {
    const expectedNames = new Set(
      store.get().skills.preferences.flatMap(({ name, command }) => (command ? [name] : [])),
    );
    for (const name of registeredNames) if (!expectedNames.has(name)) plugin.removeCommand(getCommandId(name));
    for (const name of expectedNames) {
      if (registeredNames.has(name)) continue;
      const editorCallback = (editor: Editor, context: MarkdownView | MarkdownFileInfo) =>
        actions.run(name, editor, context);
      plugin.addCommand({ id: getCommandId(name), name: `Run ${name}`, editorCallback });
    }
    registeredNames = expectedNames;
  };
  syncCommands();
  plugin.register(store.subscribe(syncCommands));
}

/** Registers the Skills view, its three commands, and a command for each skill whose preference has `command` set. */
export function registerSkills(
  plugin: Plugin,
  store: SettingsStore,
  catalog: SkillCatalog,
  actions: SkillActions,
): void {
  const { app } = plugin;
  const refreshViews = () => {
    for (const { view } of app.workspace.getLeavesOfType(SKILLS_VIEW_TYPE))
      if (view instanceof SkillsView) view.refresh();
  };
  const dependencies = { app, store, catalog, onSkillsChanged: refreshViews };
  const promptForSkill = () =>
    void import("./add-skills.ts").then(({ openNewSkillDialog }) => openNewSkillDialog(dependencies));

  function chooseArchive(): void {
    // `accept` is omitted: mobile file pickers disable files with an unknown extension such as `.skill`.
    const input = activeDocument.body.createEl("input", { type: "file" });
    input.detach();
    input.addEventListener("change", () => {
      const file = input.files?.[0];
      if (file) void import("./add-skills.ts").then(({ importSkills }) => importSkills(dependencies, file));
    });
    input.click();
  }

  async function showView(): Promise<void> {
    const leaf = app.workspace.getLeavesOfType(SKILLS_VIEW_TYPE)[0] ?? app.workspace.getRightLeaf(false);
    if (!leaf) return;
    refreshViews();
    await leaf.setViewState({ type: SKILLS_VIEW_TYPE, active: true });
    await app.workspace.revealLeaf(leaf);
  }

  const showContext = (skill: Skill) => actions.showContext(skill);
  plugin.registerView(
    SKILLS_VIEW_TYPE,
    (leaf) => new SkillsView(leaf, { store, catalog, showContext, create: promptForSkill, import: chooseArchive }),
  );
  plugin.addCommand({ id: "show-skills", name: "Show skills", callback: showView });
  plugin.addCommand({ id: "new-skill", name: "New skill", callback: promptForSkill });
  plugin.addCommand({ id: "import-skills", name: "Import skills from a file", callback: chooseArchive });
  registerSkillCommands(plugin, store, actions);
  plugin.registerEvent(
    app.vault.on("rename", ({ path }, oldPath) => {
      const skills = renameStandingNote(store.get().skills, oldPath, path);
      if (skills) void store.update((settings) => ({ ...settings, skills }));
    }),
  );
}
