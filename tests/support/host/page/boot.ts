/** Starts the stand-in app, and exposes `window.host` to launch.ts and to tests. */
import * as commands from "@codemirror/commands";
import * as state from "@codemirror/state";
import * as view from "@codemirror/view";
import { flushIoLog, isBridgeIdle, receiveMessages, recordIo } from "./bridge.ts";
import { listLiveResources } from "./leaks.ts";
import { executedCommandIds, installPlugin, removePlugin, setPluginEnabled } from "./mock-plugins.ts";
import { createNodeModules } from "./node/modules.ts";
import * as obsidian from "./obsidian/api.ts";
import { setPlatform } from "./obsidian/platform.ts";
import { noticeTexts } from "./obsidian/ui/notice.ts";
import { openWindow, prepareWindow } from "./windows.ts";

const APP_MODULES = {
  obsidian,
  "@codemirror/commands": commands,
  "@codemirror/state": state,
  "@codemirror/view": view,
};

let installedPlugin;
let nodeModulesByName = {};

function requireModule(name) {
  if (Object.hasOwn(APP_MODULES, name)) return APP_MODULES[name];
  recordIo(`require ${name}`);
  if (Object.hasOwn(nodeModulesByName, name)) return nodeModulesByName[name];
  throw new Error(`The stand-in host has no module "${name}"${obsidian.Platform.isMobile ? " on mobile" : ""}.`);
}

const getActiveEditor = () => app.workspace.activeEditor.editor;
const getActiveTab = () => app.workspace.getMostRecentLeaf();
const getCommandPrefix = () => `${installedPlugin.manifest.id}:`;

window.host = {
  obsidian,
  receiveMessages,
  flushIoLog,
  isBridgeIdle,
  executedCommandIds,
  installPlugin,
  removePlugin,
  setPluginEnabled,
  /** The EditorView of the active editor. */
  get view() {
    return getActiveEditor().activeCM;
  },
  get plugin() {
    return app.plugins.plugins[installedPlugin.manifest.id];
  },

  async startApp({ mobile = false, livePreview = false, dark, plugin, appStyles, home, vaultPath, env, ...stored }) {
    installedPlugin = plugin;
    setPlatform(mobile);
    prepareWindow(window);
    document.body.className = `theme-${dark ? "dark" : "light"} ${mobile ? "is-mobile is-phone" : "mod-linux"}`;
    for (const text of [appStyles, plugin.styles]) document.head.createEl("style", { text });
    if (!mobile) {
      nodeModulesByName = createNodeModules(home, env);
      window.process = nodeModulesByName["node:process"];
    }
    const vault = new obsidian.Vault(vaultPath);
    await vault.rescan();
    window.app = new obsidian.App(vault);
    app.workspace.isLivePreview = livePreview;
    app.plugins.manifests[plugin.manifest.id] = { ...plugin.manifest, dir: `.obsidian/plugins/${plugin.manifest.id}` };
    for (const [id, secret] of Object.entries(stored.secrets ?? {})) app.secretStorage.setSecret(id, secret);
    for (const [key, data] of Object.entries(stored.localStorage ?? {})) app.saveLocalStorage(key, data);
    stored.plugins?.forEach(installPlugin);
  },
  async loadPlugin() {
    const { id } = installedPlugin.manifest;
    const module = { exports: {} };
    const startTime = performance.now();
    const source = `(function (require, module, exports) {${installedPlugin.code}\n})\n//# sourceURL=plugin:${id}`;
    window.eval(source)(requireModule, module, module.exports);
    app.plugins.enabledPlugins.add(id);
    app.plugins.plugins[id] = new (module.exports.default ?? module.exports)(app, app.plugins.manifests[id]);
    await host.plugin.load();
    return performance.now() - startTime;
  },
  unloadPlugin() {
    host.plugin.unload();
    app.plugins.enabledPlugins.delete(installedPlugin.manifest.id);
    delete app.plugins.plugins[installedPlugin.manifest.id];
  },
  listLeaks: listLiveResources,
  finishLayout: () => app.workspace.finishLayout(),
  notifySettingsChanged: () => host.plugin.onExternalSettingsChange?.(),
  rescanVault: () => app.vault.rescan().then(() => sleep(20)),

  listCommands() {
    const ids = app.commands.listCommands().map(({ id }) => id);
    return ids.filter((id) => id.startsWith(getCommandPrefix())).map((id) => id.slice(getCommandPrefix().length));
  },
  runCommand(id) {
    if (!host.listCommands().includes(id))
      throw new Error(`Command "${id}" is not available. Available commands: ${host.listCommands()}`);
    app.commands.executeCommandById(getCommandPrefix() + id);
  },
  async openNote(path, newTab) {
    const file = app.vault.getFileByPath(path);
    if (!file) throw new Error(`The vault has no note "${path}".`);
    await app.workspace.getLeaf(newTab).openFile(file);
  },
  closeTab: () => getActiveTab().detach(),
  async openPopout() {
    const { view: tab } = getActiveTab();
    await tab.save();
    await app.workspace.openPopoutLeaf().openFile(tab.file);
  },
  async openExternalFile(basename, text) {
    const [name, path] = [`${basename}.md`, `/outside/${basename}.md`];
    const file = Object.assign(new obsidian.TExternalFile(), { path, name, basename, extension: "md", parent: null });
    app.vault.externalFiles.set(path, file);
    app.vault.texts.set(file, text);
    await app.workspace.getLeaf().openFile(file);
  },
  openCell: (source) => getActiveEditor().openCell(source),
  closeCell: () => getActiveEditor().closeCell(),
  getText: () => getActiveTab().view.getViewData(),
  selectText(text, occurrence = 0) {
    const pieces = host.view.state.doc.toString().split(text);
    if (pieces.length <= occurrence + 1) throw new Error(`The editor has no "${text}" to select.`);
    const from = pieces.slice(0, occurrence + 1).join(text).length;
    host.setSelection([from, from + text.length]);
  },
  setSelection(...pairs) {
    const ranges = pairs.map(([anchor, head]) => state.EditorSelection.range(anchor, head));
    host.view.dispatch({ selection: state.EditorSelection.create(ranges, ranges.length - 1), scrollIntoView: true });
    if (!activeDocument.querySelector(".modal-container")) host.view.focus();
  },
  getNotices: () => noticeTexts,
  openSettings(ownWindow) {
    if (ownWindow) openWindow();
    app.setting.open();
    app.setting.openTabById(installedPlugin.manifest.id);
  },
};
