import { Component } from "./events.ts";
import { enableKeyboardClick } from "./ui/controls.ts";
import { setIcon } from "./ui/icons.ts";

export class Plugin extends Component {
  constructor(app, manifest) {
    super();
    this.app = app;
    this.manifest = manifest;
  }
  #addUntilUnload(list, item, onChange = () => {}) {
    list.push(item);
    onChange();
    this.register(() => {
      list.splice(list.indexOf(item), 1);
      onChange();
    });
  }
  #detachOnUnload(el) {
    this.register(() => el.detach());
    return el;
  }
  /** Like Obsidian's, it mutates `command`, prefixing its id and name with the plugin's. */
  addCommand(command) {
    Object.assign(command, { id: `${this.manifest.id}:${command.id}`, name: `${this.manifest.name}: ${command.name}` });
    this.app.commands.addCommand(command);
    this.register(() => this.app.commands.removeCommand(command.id));
    return command;
  }
  removeCommand(id) {
    this.app.commands.removeCommand(`${this.manifest.id}:${id}`);
  }
  addRibbonIcon(icon, title, callback) {
    const el = this.app.workspace.ribbonEl.createDiv("clickable-icon side-dock-ribbon-action");
    el.setAttr("aria-label", title);
    setIcon(el, icon);
    enableKeyboardClick(el);
    el.addEventListener("click", callback);
    return this.#detachOnUnload(el);
  }
  addStatusBarItem() {
    return this.#detachOnUnload(this.app.workspace.statusBarEl.createDiv("status-bar-item"));
  }
  addSettingTab(tab) {
    const { setting } = this.app;
    this.#addUntilUnload(setting.pluginTabs, tab);
    this.register(() => setting.activeTab === tab && setting.close());
    tab.update();
  }
  registerView(type, create) {
    const { workspace } = this.app;
    if (workspace.viewCreators.has(type)) throw new Error(`Attempting to register an existing view type "${type}"`);
    workspace.viewCreators.set(type, create);
    this.register(() => {
      workspace.detachLeavesOfType(type);
      workspace.viewCreators.delete(type);
    });
  }
  registerEditorExtension(extension) {
    this.#addUntilUnload(this.app.workspace.editorExtensions, extension, () => this.app.workspace.updateOptions());
  }
  /** A test calls the handler as `app.cliHandlers.get(command)(params)`. */
  registerCliHandler(command, _description, _flags, handler) {
    const handlers = (this.app.cliHandlers ??= new Map());
    if (handlers.has(command)) throw new Error(`Command "${command}" is already registered`);
    handlers.set(command, handler);
    this.register(() => handlers.delete(command));
  }
  loadData() {
    const read = this.app.vault.adapter.read(`${this.manifest.dir}/data.json`);
    return read.then(JSON.parse).catch(() => null);
  }
  saveData(data) {
    return this.app.vault.adapter.write(`${this.manifest.dir}/data.json`, JSON.stringify(data, null, 2));
  }
  onUserEnable() {}
}
