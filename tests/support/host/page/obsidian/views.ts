import { Editor } from "./editor.ts";
import { Component, debounce } from "./events.ts";
import { setIcon } from "./ui/icons.ts";
import { TExternalFile } from "./vault.ts";

export class View extends Component {
  icon = "file";
  navigation = false;
  scope = null;
  constructor(leaf) {
    super();
    this.app = leaf.app;
    this.leaf = leaf;
    // Obsidian also calls `getViewType` here, before a subclass's fields are initialised.
    this.containerEl = createDiv({ cls: "workspace-leaf-content", attr: { "data-type": this.getViewType() } });
  }
  async onOpen() {}
  async onClose() {}
  getState() {
    return {};
  }
  async setState() {}
  getIcon() {
    return this.icon;
  }
  onResize() {}
}

export class ItemView extends View {
  headerEl = this.containerEl.createDiv("view-header");
  titleEl = this.headerEl.createDiv("view-header-title");
  contentEl = this.containerEl.createDiv("view-content");
  addAction(icon, title, callback) {
    const el = this.headerEl.createEl("button", { cls: "clickable-icon view-action", attr: { "aria-label": title } });
    setIcon(el, icon);
    el.addEventListener("click", callback);
    return el;
  }
}

export class EmptyView extends ItemView {
  getViewType() {
    return "empty";
  }
  getDisplayText() {
    return "New tab";
  }
}

export class FileView extends ItemView {
  file = null;
  navigation = true;
}

export class MarkdownView extends FileView {
  hoverPopover = null;
  requestSave = debounce(() => this.save(), 2000);
  #savedText = "";

  async onOpen() {
    this.editor = new Editor(this.contentEl.createDiv("markdown-source-view"), this, this.requestSave);
    this.registerEvent(this.app.vault.on("modify", (file) => file === this.file && this.#applyExternalChange()));
    this.registerEvent(this.app.vault.on("delete", (file) => file === this.file && this.leaf.detach()));
  }
  async onClose() {
    this.editor.destroy();
    await this.save();
    this.file = null;
  }
  getViewType() {
    return "markdown";
  }
  getDisplayText() {
    return this.file?.basename ?? "";
  }
  getMode() {
    return "source";
  }
  getState() {
    return { file: this.file?.path, mode: "source" };
  }
  async setState({ file: path }) {
    const file = this.app.vault.getFileByPath(path) ?? this.app.vault.externalFiles.get(path);
    if (file === this.file) return;
    await this.save();
    this.file = file;
    this.editor.reset(this.app.vault.texts.get(file));
    this.#savedText = this.getViewData();
  }
  getViewData() {
    return this.editor.getValue();
  }
  async save() {
    this.requestSave.cancel();
    if (!this.app.vault.texts.has(this.file) || this.getViewData() === this.#savedText) return;
    this.#savedText = this.getViewData();
    if (this.file instanceof TExternalFile) this.app.vault.texts.set(this.file, this.#savedText);
    else await this.app.vault.disk.write(this.file.path, this.#savedText);
  }
  /** Dispatches one change between the common prefix and suffix, so that positions outside it are preserved. */
  #applyExternalChange() {
    const [before, after] = [this.getViewData(), this.app.vault.texts.get(this.file).replace(/\r\n?/g, "\n")];
    if (after === this.#savedText) return;
    this.#savedText = after;
    const minLength = Math.min(before.length, after.length);
    let [from, suffixLength] = [0, 0];
    while (from < minLength && before[from] === after[from]) from++;
    while (from + suffixLength < minLength && before.at(-1 - suffixLength) === after.at(-1 - suffixLength))
      suffixLength++;
    const changes = { from, to: before.length - suffixLength, insert: after.slice(from, after.length - suffixLength) };
    this.editor.cm.dispatch({ changes, userEvent: "set" });
  }
}
