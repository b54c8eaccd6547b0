/** Adding, changing and removing the stored connections. */
import type { Connection } from "../providers/connection.ts";
import { CONNECTION_PRESETS } from "../providers/descriptors/registry.ts";
import type { Settings } from "./schema.ts";

/** Appends a copy of `preset`. If its id or name is in use, both get a numeric suffix. */
export function addConnection(settings: Settings, preset: Connection): Settings {
  const isTaken = ({ id, name }: Connection) =>
    settings.connections.some((each) => each.id === id || each.name === name);
  let added = preset;
  for (let suffix = 2; isTaken(added); suffix++)
    added = { ...preset, id: `${preset.id}-${suffix}`, name: `${preset.name} ${suffix}` };
  return { ...settings, connections: [...settings.connections, added] };
}

/** A model's name means nothing to another provider, so a skill with its own model stays on the current default. */
function pinSkillModels(settings: Settings): Settings {
  const preferences = settings.skills.preferences.map((each) =>
    each.model && !each.connection ? { ...each, connection: settings.connection } : each,
  );
  return { ...settings, skills: { ...settings.skills, preferences } };
}

/** Makes `id` the default connection. If `id` names only a preset, the preset is added first. */
export function setDefaultConnection(current: Settings, id: string): Settings {
  const settings = id === current.connection ? current : pinSkillModels(current);
  const preset = CONNECTION_PRESETS.find((each) => each.id === id);
  if (!preset || settings.connections.some((each) => each.id === id)) return { ...settings, connection: id };
  const added = addConnection(settings, preset);
  return { ...added, connection: added.connections.at(-1)?.id ?? id };
}

export const updateConnection = (settings: Settings, id: string, change: Partial<Connection>): Settings => ({
  ...settings,
  connections: settings.connections.map((each) => (each.id === id ? { ...each, ...change } : each)),
});

/** Also clears the connection and model preferences of every skill that used the connection. */
export function removeConnection(settings: Settings, id: string): Settings {
  const connections = settings.connections.filter((each) => each.id !== id);
  const wasDefault = settings.connection === id;
  const preferences = settings.skills.preferences.map((each) =>
    each.connection === id || (wasDefault && !each.connection) ? { ...each, connection: "", model: "" } : each,
  );
  const connection = wasDefault ? (connections[0]?.id ?? "") : settings.connection;
  return { ...settings, connections, connection, skills: { ...settings.skills, preferences } };
}
