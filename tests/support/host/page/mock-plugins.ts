/** Mock plugins: a manifest, an enabled flag, and commands that only record their execution. */

export const executedCommandIds = [];
const installedPlugins = new Map();

export function setPluginEnabled(id, enabled) {
  const { name, core, commands = [] } = installedPlugins.get(id);
  if (core) app.internalPlugins.plugins[id].enabled = enabled;
  else app.plugins.enabledPlugins[enabled ? "add" : "delete"](id);
  for (const command of commands) {
    const qualifiedId = `${id}:${command.id}`;
    const action = { [command.editor ? "editorCallback" : "callback"]: () => executedCommandIds.push(qualifiedId) };
    if (enabled) app.commands.addCommand({ id: qualifiedId, name: `${name}: ${command.name}`, ...action });
    else app.commands.removeCommand(qualifiedId);
  }
}

/** Installs a plugin, or updates it. */
export function installPlugin(plugin) {
  const { id, name, description = "", version = "1.0.0", core, enabled = true } = plugin;
  if (installedPlugins.has(id)) removePlugin(id);
  installedPlugins.set(id, plugin);
  if (core) app.internalPlugins.plugins[id] = { enabled, instance: { id, name, description } };
  else app.plugins.manifests[id] = { id, name, description, version };
  setPluginEnabled(id, enabled);
}

export function removePlugin(id) {
  setPluginEnabled(id, false);
  installedPlugins.delete(id);
  delete app.plugins.manifests[id];
  delete app.internalPlugins.plugins[id];
}
