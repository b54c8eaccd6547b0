import type { Editor, MarkdownFileInfo, Plugin } from "obsidian";
import type { Skill } from "../../core/skills/skill.ts";
import { overlayExtension } from "../../hosts/obsidian/editor/overlay-field.ts";
import { passageTrackingExtension } from "../../hosts/obsidian/editor/range-field.ts";
import { registerApi } from "./batch/register-api.ts";
import { registerBatch } from "./batch/register.ts";
import type { RunController, RunControllerDependencies } from "./controller.ts";
import { FEEDBACK_VIEW_TYPE, FeedbackView } from "./feedback/feedback-view.ts";
import { registerHistory } from "./history/register.ts";
import { registerReviewCommands } from "./inline/commands.ts";

const ICON = "wand-sparkles";
const RUN_COMMAND_NAME = "Run a skill…";

/** Registers the run commands. The controller and its imports are evaluated when a command is first used. */
export function registerRunCommands(plugin: Plugin, dependencies: RunControllerDependencies) {
  let loadedController: RunController | undefined;
  async function loadController(): Promise<RunController> {
    const [{ createRunController }, runHistory] = await Promise.all([import("./controller.ts"), history.loadHistory()]);
    return (loadedController ??= createRunController(dependencies, runHistory));
  }
  const useController = (action: (controller: RunController) => unknown) => void loadController().then(action);
  const history = registerHistory(plugin, dependencies.store, (action) =>
    useController((controller) => action(controller.history)),
  );
  plugin.registerEvent(
    plugin.app.workspace.on("quit", (tasks) => tasks.add(async () => loadedController?.history.flush())),
  );
  plugin.register(() => loadedController?.dispose());
  plugin.registerEditorExtension([passageTrackingExtension, overlayExtension]);
  plugin.registerView(FEEDBACK_VIEW_TYPE, (leaf) => new FeedbackView(leaf));
  registerReviewCommands(plugin, () => useController((controller) => controller.toggleNoteReview()));

  const openPicker = (editor: Editor, ctx: MarkdownFileInfo) =>
    useController((controller) => controller.openPicker(editor, ctx));
  plugin.addCommand({ id: "run", name: RUN_COMMAND_NAME, icon: ICON, editorCallback: openPicker });
  plugin.addCommand({
    id: "repeat",
    name: "Repeat last skill",
    icon: "repeat",
    editorCallback: (editor, ctx) => useController((controller) => controller.repeatLastSkill(editor, ctx)),
  });
  plugin.addCommand({
    id: "reopen",
    name: "Reopen last run",
    icon: "history",
    callback: () => useController((controller) => controller.reopenRun()),
  });
  plugin.addCommand({
    id: "protect-term",
    name: "Add the offered term to protected terms",
    icon: "shield",
    checkCallback: (isChecking) => loadedController?.environment.termOffer.acceptOffer(isChecking) ?? false,
  });
  const runSkill = (name: string, editor: Editor, ctx: MarkdownFileInfo) =>
    useController((controller) => controller.runSkill(name, "", editor, ctx));
  plugin.registerEvent(
    plugin.app.workspace.on("editor-menu", (menu, editor, ctx) => {
      const addItem = (title: string, icon: string, onClick: () => void) =>
        menu.addItem((item) => item.setTitle(title).setIcon(icon).onClick(onClick));
      addItem(RUN_COMMAND_NAME, ICON, () => openPicker(editor, ctx));
      // The names come from the settings, because a menu cannot wait for a directory scan.
      for (const { name, pinned, hidden } of dependencies.store.get().skills.preferences)
        if (pinned && !hidden) addItem(`Run ${name}`, "pin", () => runSkill(name, editor, ctx));
    }),
  );

  async function loadJobEnvironment() {
    const { createJobEnvironment } = await import("./batch/environment.ts");
    return createJobEnvironment((await loadController()).environment, dependencies);
  }
  registerBatch(plugin, loadJobEnvironment);

  return {
    api: registerApi(plugin, loadJobEnvironment),
    run: runSkill,
    createHistorySettingsPage: history.createSettingsPage,
    isPending: () => loadedController?.hasPendingRequest() ?? false,
    showContext: (skill: Skill) => useController((controller) => controller.showContext(skill)),
  };
}
