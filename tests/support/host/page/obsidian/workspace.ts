import { activateWindow, openWindow } from "../windows.ts";
import { Events } from "./events.ts";
import { getLinkpath } from "./metadata.ts";
import { EmptyView, MarkdownView } from "./views.ts";

export class WorkspaceLeaf extends Events {
  isDeferred = false;
  constructor(app, paneEl) {
    super();
    this.app = app;
    this.containerEl = paneEl.createDiv("workspace-leaf");
    this.view = new EmptyView(this);
  }
  async #closeView() {
    const { view } = this;
    view.containerEl.detach();
    view.unload();
    await view.onClose();
  }
  async open(view) {
    await this.#closeView();
    this.view = view;
    this.containerEl.append(view.containerEl);
    view.load();
    await view.onOpen();
    return view;
  }
  async setViewState({ type, state = {}, active }) {
    const { workspace } = this.app;
    if (this.view.getViewType() !== type) await this.open(workspace.viewCreators.get(type)(this));
    await this.view.setState(state, {});
    this.view.titleEl?.setText(this.view.getDisplayText());
    if (active) workspace.setActiveLeaf(this, { focus: true });
    workspace.trigger("layout-change");
  }
  getViewState() {
    return { type: this.view.getViewType(), state: this.view.getState() };
  }
  openFile(file, { active = true } = {}) {
    return this.setViewState({ type: "markdown", state: { file: file.path }, active });
  }
  async loadIfDeferred() {}
  getDisplayText() {
    return this.view.getDisplayText();
  }
  detach() {
    this.#closeView();
    this.containerEl.detach();
    this.app.workspace.removeLeaf(this);
  }
}

export class Workspace extends Events {
  layoutReady = false;
  activeLeaf = null;
  activeEditor = null;
  editors = new Set();
  editorExtensions = [];
  viewCreators = new Map([["markdown", (leaf) => new MarkdownView(leaf)]]);
  containerEl = document.body.createDiv("workspace");
  ribbonEl = this.containerEl.createDiv("workspace-ribbon");
  #panes = ["left", "root", "right"].map((side) => this.containerEl.createDiv(`workspace-split mod-${side}`));
  rightSplit = { collapse: () => this.#panes[2].hide() };
  statusBarEl = document.body.createDiv("status-bar");
  /** Ordered by activation time, most recent last. */
  #leaves = [];
  #layoutReadyCallbacks = [];

  constructor(app) {
    super();
    this.app = app;
  }
  onLayoutReady(callback) {
    if (this.layoutReady) callback();
    else this.#layoutReadyCallbacks.push(callback);
  }
  finishLayout() {
    this.layoutReady = true;
    for (const callback of this.#layoutReadyCallbacks.splice(0)) callback();
  }
  updateOptions() {
    for (const editor of this.editors) editor.reconfigure();
  }

  #addLeaf(paneEl) {
    const leaf = new WorkspaceLeaf(this.app, paneEl);
    this.#leaves.unshift(leaf);
    this.revealLeaf(leaf);
    return leaf;
  }
  removeLeaf(leaf) {
    this.#leaves = this.#leaves.filter((other) => other !== leaf);
    if (this.activeEditor === leaf.view) this.activeEditor = null;
    if (this.activeLeaf === leaf) this.setActiveLeaf(this.getLeaf());
    this.trigger("layout-change");
  }
  #getRootLeaves() {
    return this.#leaves.filter((leaf) => leaf.containerEl.matches(".mod-root > *"));
  }
  getMostRecentLeaf() {
    return this.#getRootLeaves().at(-1) ?? null;
  }
  getLeaf(newLeaf) {
    if (newLeaf === "window") return this.openPopoutLeaf();
    return (!newLeaf && this.getMostRecentLeaf()) || this.#addLeaf(this.#panes[1]);
  }
  getLeftLeaf() {
    return this.#addLeaf(this.#panes[0]);
  }
  getRightLeaf() {
    return this.#addLeaf(this.#panes[2]);
  }
  openPopoutLeaf() {
    const win = openWindow();
    const leaf = this.#addLeaf(win.document.body.createDiv("workspace").createDiv("workspace-split mod-root"));
    const opened = { win, doc: win.document };
    win.addEventListener("pagehide", () => {
      leaf.detach();
      this.trigger("window-close", opened, win);
    });
    this.trigger("window-open", opened, win);
    return leaf;
  }
  async ensureSideLeaf(type, side, { active, reveal = true, state } = {}) {
    const leaf = this.getLeavesOfType(type)[0] ?? (side === "left" ? this.getLeftLeaf() : this.getRightLeaf());
    await leaf.setViewState({ type, state, active });
    if (reveal) await this.revealLeaf(leaf);
    return leaf;
  }
  async revealLeaf({ containerEl }) {
    containerEl.parentElement?.show();
    for (const tab of containerEl.parentElement?.children ?? []) tab.toggle(tab === containerEl);
  }
  setActiveLeaf(leaf, { focus } = {}) {
    this.#leaves = [...this.#leaves.filter((other) => other !== leaf), leaf];
    this.activeLeaf = leaf;
    this.activeEditor = leaf.view instanceof MarkdownView ? leaf.view : null;
    this.revealLeaf(leaf);
    activateWindow(leaf.containerEl.win);
    if (focus) leaf.view.editor?.focus();
    this.trigger("active-leaf-change", leaf);
    if (leaf.view.navigation) this.trigger("file-open", leaf.view.file);
  }
  async openLinkText(linktext, sourcePath, newLeaf) {
    const path = getLinkpath(linktext);
    const existingFile = this.app.metadataCache.getFirstLinkpathDest(path, sourcePath);
    // As in the app, opening an unresolved link creates the note.
    await this.getLeaf(newLeaf).openFile(
      existingFile ?? (await this.app.vault.create(path.replace(/(\.md)?$/, ".md"), "")),
    );
  }
  getActiveViewOfType(type) {
    return this.activeLeaf?.view instanceof type ? this.activeLeaf.view : null;
  }
  getActiveFile() {
    return this.activeEditor?.file ?? this.getMostRecentLeaf()?.view.file ?? null;
  }
  getLeavesOfType(type) {
    return this.#leaves.filter((leaf) => leaf.view.getViewType() === type);
  }
  detachLeavesOfType(type) {
    for (const leaf of this.getLeavesOfType(type)) leaf.detach();
  }
  iterateAllLeaves(visit) {
    // The app stops at the first callback that returns something truthy.
    this.#leaves.some((leaf) => visit(leaf));
  }
  iterateRootLeaves(visit) {
    this.#getRootLeaves().some((leaf) => visit(leaf));
  }
}
