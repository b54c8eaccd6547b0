/**
 * Every undocumented Obsidian API that Skill Runner uses. Any Obsidian release may change one, so each value is
 * validated on use, and a mismatch returns null, false or a Problem instead of throwing.
 */
import { EditorView } from "@codemirror/view";
import type { App, Command, Editor } from "obsidian";
import { createFailure, createSuccess, getErrorMessage, type Result } from "../../core/base/problem.ts";
import type { PluginRegistry, RegisteredPlugin } from "../../core/discovery/registry.ts";

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

const getProperty = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);

const getStringProperty = (value: unknown, ...keys: string[]): string => {
  const property = getProperty(value, ...keys);
  return typeof property === "string" ? property : "";
};

function bindMethod(owner: unknown, name: string): ((...args: unknown[]) => unknown) | null {
  const method = getProperty(owner, name);
  return typeof method === "function" ? (...args): unknown => Reflect.apply(method, owner, args) : null;
}

export function getEditorView(editor: Editor): EditorView | null {
  const view = getProperty(editor, "cm");
  return view instanceof EditorView ? view : null;
}

/** The view of the open Live Preview table cell. A command gets the note's `editor` even while the cell has the focus. */
export function getTableCellView(editor: Editor): EditorView | null {
  const view = getProperty(editor, "activeCM");
  return view instanceof EditorView && view !== getEditorView(editor) ? view : null;
}

/** `tabId` is a plugin id or a built-in tab such as "community-plugins". Returns false if the API is missing. */
export function openSettingsTab(app: App, tabId: string): boolean {
  const openDialog = bindMethod(getProperty(app, "setting"), "open");
  const openTab = bindMethod(getProperty(app, "setting"), "openTabById");
  if (!openDialog || !openTab) return false;
  openDialog();
  openTab(tabId);
  return true;
}

/** The type that the user or a plugin has assigned to the property `name`, or null. */
export function getAssignedPropertyType(app: App, name: string): string | null {
  const type = bindMethod(getProperty(app, "metadataTypeManager"), "getAssignedWidget")?.(name.toLowerCase());
  return typeof type === "string" && type !== "" ? type : null;
}

const createUnavailableFailure = (missingApi: string) =>
  createFailure(
    "discovery-unavailable",
    `Discovery is unavailable: this version of Obsidian does not offer ${missingApi}.`,
  );

/** Performs no I/O. Reads each plugin's manifest and enabled state, and never its settings. */
export function readPluginRegistry(app: App): Result<PluginRegistry> {
  const manifests = getProperty(app, "plugins", "manifests");
  const enabled = getProperty(app, "plugins", "enabledPlugins");
  const corePlugins = getProperty(app, "internalPlugins", "plugins");
  const commands = getProperty(app, "commands", "commands");
  if (!isObject(manifests) || !(enabled instanceof Set))
    return createUnavailableFailure("its list of community plugins");
  if (!isObject(corePlugins)) return createUnavailableFailure("its list of core plugins");
  if (!isObject(commands)) return createUnavailableFailure("its list of commands");

  const tabs = getProperty(app, "setting", "pluginTabs");
  const idsWithSettingsTab = new Set(Array.isArray(tabs) ? tabs.map((tab) => getStringProperty(tab, "id")) : []);
  const describePlugin = (
    id: string,
    type: RegisteredPlugin["type"],
    isEnabled: boolean,
    metadata: unknown,
  ): RegisteredPlugin => ({
    id,
    type,
    enabled: isEnabled,
    name: getStringProperty(metadata, "name"),
    version: getStringProperty(metadata, "version"),
    description: getStringProperty(metadata, "description"),
    hasSettings: idsWithSettingsTab.has(id),
  });
  // A plugin that another plugin loads for the current session is running but absent from `enabledPlugins`.
  const isPluginEnabled = (id: string) =>
    enabled.has(id) || getProperty(app, "plugins", "plugins", id, "_loaded") === true;
  return createSuccess({
    plugins: [
      ...Object.entries(corePlugins).map(([id, corePlugin]) =>
        describePlugin(id, "core", getProperty(corePlugin, "enabled") === true, getProperty(corePlugin, "instance")),
      ),
      ...Object.entries(manifests).map(([id, manifest]) =>
        describePlugin(id, "community", isPluginEnabled(id), manifest),
      ),
    ],
    commands: Object.entries(commands).map(([id, command]) => ({ id, name: getStringProperty(command, "name") })),
  });
}

/** Whether the command palette would list `command` now. Runs the command's check callback, which may throw. */
function isCommandAvailable(app: App, command: Command): boolean {
  const activeEditor = app.workspace.activeEditor;
  if (command.checkCallback) return Boolean(command.checkCallback(true));
  if (!command.editorCheckCallback && !command.editorCallback) return true;
  if (!activeEditor?.editor) return false;
  return !command.editorCheckCallback || Boolean(command.editorCheckCallback(true, activeEditor.editor, activeEditor));
}

/** Starts command `id` on the active editor. Completion is unknown: commands return nothing and may open a dialog. */
export function startCommand(app: App, id: string): Result<"started" | "unavailable"> {
  const executeCommand = bindMethod(getProperty(app, "commands"), "executeCommandById");
  const command = getProperty(app, "commands", "commands", id);
  if (!executeCommand) return createUnavailableFailure("a way to run commands");
  try {
    if (!isObject(command) || !isCommandAvailable(app, command as unknown as Command))
      return createSuccess("unavailable");
    // Some Obsidian versions return undefined, so only `false` means that the command did not run.
    return createSuccess(executeCommand(id) === false ? "unavailable" : "started");
  } catch (error) {
    return createFailure("command-failed", `The command failed: ${getErrorMessage(error)}`);
  }
}
