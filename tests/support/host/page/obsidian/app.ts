import { Events } from "./events.ts";
import { Keymap, Scope } from "./keymap.ts";
import { FileManager, MetadataCache } from "./metadata.ts";
import { SettingsModal } from "./ui/setting-tab.ts";
import { Workspace } from "./workspace.ts";

export class SecretStorage extends Events {
  #secrets = new Map();
  setSecret(id, secret) {
    if (!/^[a-z0-9-]{1,64}$/.test(id)) throw new Error(`Secret ID is invalid: ${id}`);
    this.#secrets.set(id, secret);
  }
  getSecret(id) {
    return this.#secrets.get(id) ?? null;
  }
  listSecrets() {
    return [...this.#secrets.keys()];
  }
}

/** `app.commands`, which the app does not document. */
class Commands {
  commands = {};
  constructor(app) {
    this.app = app;
  }
  addCommand(command) {
    this.commands[command.id] = command;
  }
  removeCommand(id) {
    delete this.commands[id];
  }
  #invokeCommand(command, checking) {
    const info = this.app.workspace.activeEditor;
    const needsEditor = command.editorCallback || command.editorCheckCallback;
    if (needsEditor && !info) return false;
    if (command.editorCheckCallback) return command.editorCheckCallback(checking, info.editor, info);
    if (command.checkCallback) return command.checkCallback(checking);
    if (!checking && needsEditor) command.editorCallback(info.editor, info);
    else if (!checking) command.callback?.();
    return true;
  }
  listCommands() {
    return Object.values(this.commands).filter((command) => this.#invokeCommand(command, true));
  }
  executeCommandById(id) {
    if (!Object.hasOwn(this.commands, id)) return false;
    this.#invokeCommand(this.commands[id], false);
    return true;
  }
}

export class App {
  scope = new Scope();
  keymap = new Keymap(this.scope);
  secretStorage = new SecretStorage();
  commands = new Commands(this);
  plugins = { manifests: {}, enabledPlugins: new Set(), plugins: {} };
  internalPlugins = { plugins: {} };
  lastEvent = null;

  constructor(vault) {
    this.vault = vault;
    this.metadataCache = new MetadataCache(vault);
    this.fileManager = new FileManager(this);
    this.workspace = new Workspace(this);
    this.setting = new SettingsModal(this);
  }
  isDarkMode() {
    return document.body.hasClass("theme-dark");
  }
  loadLocalStorage(key) {
    return JSON.parse(localStorage.getItem(`vault-${key}`));
  }
  saveLocalStorage(key, data) {
    if (data === null) localStorage.removeItem(`vault-${key}`);
    else localStorage.setItem(`vault-${key}`, JSON.stringify(data));
  }
}
