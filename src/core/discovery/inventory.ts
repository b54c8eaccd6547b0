import * as z from "zod/mini";
import { appendToGroup } from "../base/collections.ts";
import { isRiskyCommand, isUiOnlyCommand } from "./command-classification.ts";
import { CORE_PLUGIN_ANNOTATIONS, UNPREFIXED_COMMAND_OWNERS } from "./core-plugins.ts";
import type { PluginRegistry, RegisteredCommand, RegisteredPlugin } from "./registry.ts";
import type { DiscoverySettings } from "./settings.ts";

export const inventoryEntrySchema = z.object({
  id: z.string(),
  name: z.string(),
  type: z.enum(["core", "community"]),
  /** By usable command count: NONE is 0, PARTIAL is 1 or 2, FULL is more. UNKNOWN: never observed enabled. */
  classification: z.enum(["NONE", "PARTIAL", "FULL", "UNKNOWN"]),
  status: z.enum(["enabled", "disabled"]),
  source: z.enum(["core", "vault-native"]),
  version: z.optional(z.string()),
  description: z.optional(z.string()),
  hasSettings: z.boolean(),
  /** The file name in the plugin-skills directory. Set only for a plugin with usable commands. */
  skillFile: z.optional(z.string()),
  /** Why `skillFile` is absent. */
  reason: z.optional(z.enum(["UI-only", "no commands", "never seen enabled"])),
  /** For a disabled plugin, the last observed commands. `name` has no plugin prefix. */
  commands: z.array(z.object({ id: z.string(), name: z.string(), usable: z.boolean() })),
});

export type InventoryEntry = Readonly<z.infer<typeof inventoryEntrySchema>>;

export interface Inventory {
  readonly plugins: readonly InventoryEntry[];
  /** Community plugins that have been uninstalled. */
  readonly archived: readonly InventoryEntry[];
}

export const EMPTY_INVENTORY: Inventory = { plugins: [], archived: [] };

export const getUsableCommands = (entry: InventoryEntry): RegisteredCommand[] =>
  entry.commands.filter((command) => command.usable).map(({ id, name }) => ({ id, name }));

/** The usable commands that are not risky, which may be suggested without matching the request. */
export const getSafeCommands = (entry: InventoryEntry): RegisteredCommand[] =>
  getUsableCommands(entry).filter((command) => !isRiskyCommand(command));

/** For prompts, files and cards: one line of at most `maxLength` code points, without control characters. */
function sanitizeManifestText(text: string, maxLength: number): string {
  const codePoints = [
    ...text
      .slice(0, maxLength * 4)
      .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
      .trim(),
  ];
  return codePoints.length > maxLength ? `${codePoints.slice(0, maxLength - 1).join("")}…` : codePoints.join("");
}

function groupCommandsByPlugin(commands: readonly RegisteredCommand[]): Map<string, RegisteredCommand[]> {
  const commandsByPlugin = new Map<string, RegisteredCommand[]>();
  for (const command of commands) {
    const pluginId = UNPREFIXED_COMMAND_OWNERS.get(command.id) ?? command.id.split(":", 1)[0] ?? "";
    appendToGroup(commandsByPlugin, pluginId, command);
  }
  return commandsByPlugin;
}

/** Each allocated file name is valid and unique on every file system, including case-insensitive ones. */
function createFileNameAllocator(): (id: string) => string {
  const usedNames = new Set<string>();
  return (id) => {
    const stem = id
      .toLowerCase()
      .replace(/[^a-z0-9-]/g, "_")
      .slice(0, 80)
      .replace(/^(?:con|prn|aux|nul|com\d|lpt\d|)$/, "$&_");
    let name = stem;
    for (let suffix = 2; usedNames.has(name); suffix++) name = `${stem}-${suffix}`;
    usedNames.add(name);
    return `${name}.skill.md`;
  };
}

const compareById = (a: { id: string }, b: { id: string }) => (a.id < b.id ? -1 : a.id > b.id ? 1 : 0);

interface InventoryOptions {
  readonly ownId: string;
  readonly overrides: Pick<DiscoverySettings, "usableCommands" | "unusableCommands">;
  /** If true, an enabled plugin without commands keeps its previous ones, since it may not have registered them yet. */
  readonly isStartup?: boolean;
}

/** Classifies the plugins in `registry`. `previous` supplies uninstalled plugins and the commands of disabled ones. */
export function buildInventory(registry: PluginRegistry, previous: Inventory, options: InventoryOptions): Inventory {
  const commandsByPlugin = groupCommandsByPlugin(registry.commands);
  const previousEntries = new Map([...previous.archived, ...previous.plugins].map((entry) => [entry.id, entry]));
  // Prefixes such as "editor" and "workspace" have commands but are not registered as plugins.
  const builtInGroups = [...CORE_PLUGIN_ANNOTATIONS.keys()]
    .filter((id) => commandsByPlugin.has(id))
    .map((id): RegisteredPlugin => ({ id, name: "", type: "core", enabled: true, version: "", description: "" }));
  const installed = new Map([...builtInGroups, ...registry.plugins].map((plugin) => [plugin.id, plugin]));
  installed.delete(options.ownId);
  const allocateFileName = createFileNameAllocator();
  const forcedUsableIds = new Set(options.overrides.usableCommands);
  const forcedUnusableIds = new Set(options.overrides.unusableCommands);

  const createEntry = (plugin: RegisteredPlugin): InventoryEntry => {
    const { id, type, enabled } = plugin;
    const annotation = type === "core" ? CORE_PLUGIN_ANNOTATIONS.get(id) : undefined;
    const previousEntry = previousEntries.get(id);
    const name = plugin.name || annotation?.name || id;
    const liveCommands = (commandsByPlugin.get(id) ?? []).map((command) => ({
      id: command.id,
      name: sanitizeManifestText(
        command.name.startsWith(`${name}: `) ? command.name.slice(name.length + 2) : command.name,
        100,
      ),
    }));
    const usesPreviousEntry = !enabled || (options.isStartup && liveCommands.length === 0);
    const commands = (usesPreviousEntry && previousEntry ? previousEntry.commands : liveCommands)
      .map((command) => ({
        id: command.id,
        name: command.name || sanitizeManifestText(command.id, 100),
        usable: forcedUsableIds.has(command.id) || (!forcedUnusableIds.has(command.id) && !isUiOnlyCommand(command)),
      }))
      .sort(compareById);
    const usableCount = commands.filter((command) => command.usable).length;
    const wasNeverEnabled =
      !enabled && commands.length === 0 && (!previousEntry || previousEntry.classification === "UNKNOWN");
    return {
      id,
      name: sanitizeManifestText(name, 60),
      type,
      classification: wasNeverEnabled ? "UNKNOWN" : usableCount === 0 ? "NONE" : usableCount < 3 ? "PARTIAL" : "FULL",
      status: enabled ? "enabled" : "disabled",
      source: type === "core" ? "core" : "vault-native",
      version: sanitizeManifestText(plugin.version, 30) || undefined,
      description: annotation?.description ?? (sanitizeManifestText(plugin.description, 250) || undefined),
      hasSettings: (usesPreviousEntry ? previousEntry?.hasSettings : plugin.hasSettings) ?? false,
      skillFile: usableCount > 0 ? allocateFileName(id) : undefined,
      reason:
        usableCount > 0
          ? undefined
          : wasNeverEnabled
            ? "never seen enabled"
            : commands.length > 0
              ? "UI-only"
              : "no commands",
      commands,
    };
  };

  return {
    plugins: [...installed.values()].sort(compareById).map(createEntry),
    archived: [...previousEntries.values()]
      .filter(({ id, type }) => type === "community" && id !== options.ownId && !installed.has(id))
      .map((entry): InventoryEntry => ({ ...entry, status: "disabled", skillFile: undefined }))
      .sort(compareById),
  };
}

/** Omits the plugins with the given `ids`, to hide them from a model or an MCP client. */
export function removePlugins(inventory: Inventory, ids: readonly string[]): Inventory {
  const filterEntries = (entries: readonly InventoryEntry[]) => entries.filter((entry) => !ids.includes(entry.id));
  return { plugins: filterEntries(inventory.plugins), archived: filterEntries(inventory.archived) };
}

/** `buildInventory` and `inventoryEntrySchema` produce the same key order, so equal inventories have equal JSON. */
export const isSameInventory = (a: Inventory, b: Inventory): boolean => JSON.stringify(a) === JSON.stringify(b);
