import { ItemView, TFile, TFolder, type Menu, type Plugin, type TAbstractFile, type WorkspaceLeaf } from "obsidian";
import type { BatchController } from "./controller.ts";
import type { JobEnvironment } from "./job.ts";

const VIEW_TYPE = "skill-runner-batch";
const ICON = "layers";
const RUN_COMMAND_NAME = "Run a skill on…";

class BatchView extends ItemView {
  private readonly loadController: () => Promise<BatchController>;
  private isClosed = false;

  constructor(leaf: WorkspaceLeaf, loadController: () => Promise<BatchController>) {
    super(leaf);
    this.loadController = loadController;
  }

  getViewType(): string {
    return VIEW_TYPE;
  }

  getDisplayText(): string {
    return "Batch";
  }

  override getIcon(): string {
    return ICON;
  }

  override async onOpen(): Promise<void> {
    this.register(() => (this.isClosed = true));
    const [{ mountBatchPanel }, controller] = await Promise.all([import("./panel.ts"), this.loadController()]);
    await controller.loaded;
    if (!this.isClosed) this.register(mountBatchPanel(this.contentEl, controller));
  }
}

/** Registers the Batch view, its commands and its menu items. Nothing else is evaluated or read until one is used. */
export function registerBatch(plugin: Plugin, loadEnvironment: () => Promise<JobEnvironment>): void {
  const { app } = plugin;
  let loadedController: BatchController | undefined;

  async function showView(): Promise<void> {
    await app.workspace.ensureSideLeaf(VIEW_TYPE, "right", { active: true });
  }

  async function loadController(): Promise<BatchController> {
    if (loadedController) return loadedController;
    // Evaluating all the modules of a run would be one long task. The checks are about half of it.
    await import("../../../core/checks/rewrite-checks.ts");
    await new Promise((resolve) => window.setTimeout(resolve));
    const [{ createBatchController }, environment] = await Promise.all([import("./controller.ts"), loadEnvironment()]);
    return (loadedController ??= createBatchController(environment, showView));
  }

  /** With `linksOf`, the notes are those that it links to. */
  function addMenuItem(menu: Menu, title: string, files: readonly TAbstractFile[], linksOf?: TFile): void {
    async function confirmBatch(): Promise<void> {
      const [controller, scopes] = await Promise.all([loadController(), import("./scopes.ts")]);
      await controller.confirmBatch(linksOf ? scopes.createLinkScope(app, linksOf) : scopes.createFileScope(files));
    }
    menu.addItem((item) => item.setTitle(title).setIcon(ICON).setSection("action").onClick(confirmBatch));
  }

  const isNote = (file: TAbstractFile): file is TFile => file instanceof TFile && file.extension === "md";

  plugin.register(() => loadedController?.dispose());
  plugin.registerView(VIEW_TYPE, (leaf) => new BatchView(leaf, loadController));
  plugin.addCommand({
    id: "run-batch",
    name: RUN_COMMAND_NAME,
    icon: ICON,
    callback: async () => (await loadController()).pickScope(),
  });
  plugin.addCommand({ id: "show-batch", name: "Show batch", icon: ICON, callback: showView });
  plugin.addCommand({
    id: "undo-batch",
    name: "Undo batch",
    icon: "undo-2",
    callback: async () => (await loadController()).undoBatch(),
  });
  plugin.registerEvent(
    app.workspace.on("file-menu", (menu, file) => {
      if (file instanceof TFolder) addMenuItem(menu, "Run a skill on this folder…", [file]);
      if (!isNote(file)) return;
      addMenuItem(menu, "Run a skill on this note…", [file]);
      if (Object.keys(app.metadataCache.resolvedLinks[file.path] ?? {}).length > 0)
        addMenuItem(menu, "Run a skill on linked notes…", [], file);
    }),
  );
  plugin.registerEvent(
    app.workspace.on("files-menu", (menu, files) => {
      if (files.some((file) => file instanceof TFolder || isNote(file)))
        addMenuItem(menu, "Run a skill on these notes…", files);
    }),
  );
}
