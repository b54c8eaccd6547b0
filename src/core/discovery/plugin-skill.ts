import { getDirectoryName } from "../base/paths.ts";
import { createMemoryDirectory, type SandboxedDirectory } from "../filesystem/sandboxed-directory.ts";
import { readFrontMatter, writeFrontMatter } from "../markdown/front-matter.ts";
import type { Rankable } from "../search/rank.ts";
import type { Skill } from "../skills/skill.ts";
import { CORE_PLUGIN_ANNOTATIONS } from "./core-plugins.ts";
import { getUsableCommands, removePlugins, type Inventory, type InventoryEntry } from "./inventory.ts";
import { getPluginSkillName, getPluginSkillsDirectory, PLUGIN_SOURCE_ID } from "./plugin-skill-names.ts";
import type { RegisteredCommand } from "./registry.ts";
import type { DiscoverySettings } from "./settings.ts";

/** A skill file is overwritten or removed only if its front matter has this key and value. */
const GENERATED_MARKER = { key: "generated-by", value: "skill-runner" };

export const isGeneratedSkillFile = (text: string): boolean =>
  readFrontMatter(text).data[GENERATED_MARKER.key] === GENERATED_MARKER.value;

const quoteText = (text: string) => JSON.stringify(text);

/** Describes `entry` to a model. Text from the plugin author is JSON-quoted, which marks it as data. */
export function formatPluginSkillBody(entry: InventoryEntry, commands: readonly RegisteredCommand[]): string {
  const usage = entry.type === "core" ? CORE_PLUGIN_ANNOTATIONS.get(entry.id)?.usage : undefined;
  const unlistedCount = getUsableCommands(entry).length - commands.length;
  return [
    `# ${quoteText(entry.name)}`,
    entry.description && `Description: ${quoteText(entry.description)}`,
    entry.status === "enabled"
      ? "State: enabled. Its configuration has not been checked."
      : "State: disabled. The user must enable it first. Its configuration has not been checked.",
    "## Commands",
    commands.map(({ id, name }) => `- ${quoteText(id)}: ${quoteText(name)}`).join("\n"),
    unlistedCount > 0 && `Not listed here: ${unlistedCount} more.`,
    "## Use",
    usage ?? "Choose the command whose name fits. It takes no arguments, returns nothing and may open a dialog.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function formatPluginSkillFile(entry: InventoryEntry): string {
  const commands = getUsableCommands(entry);
  const data = {
    id: entry.id,
    name: entry.name,
    source: entry.source,
    "plugin-type": entry.type,
    status: entry.status,
    class: entry.classification,
    description: entry.description ?? "",
    "has-settings": entry.hasSettings,
    [GENERATED_MARKER.key]: GENERATED_MARKER.value,
    commands,
  };
  return writeFrontMatter(data, `${formatPluginSkillBody(entry, commands)}\n`);
}

/** Creates the skill in memory. `path` is the location of its copy in the vault, which is not read. */
function createPluginSkill(entry: InventoryEntry, file: string, path: string): Skill & Rankable {
  const commands = getUsableCommands(entry);
  let cachedDirectory: SandboxedDirectory | undefined;
  return {
    name: getPluginSkillName(entry.id),
    description: entry.description ? `${entry.name}: ${entry.description}` : entry.name,
    source: PLUGIN_SOURCE_ID,
    path,
    body: formatPluginSkillBody(entry, commands),
    // Lazy, because serializing YAML dominates the cost of listing skills and few skills are opened.
    get directory() {
      return (cachedDirectory ??= createMemoryDirectory(getDirectoryName(path), {
        [file]: formatPluginSkillFile(entry),
      }));
    },
    file,
    argumentHint: "What should it do?",
    invocable: entry.status === "enabled",
    unsupportedFeatures: [],
    embedded: [],
    commands,
  };
}

/** Creates a skill for each plugin that has usable commands and is not in `switchedOff`. */
export const createPluginSkills = (
  inventory: Inventory,
  { folder: directory, switchedOff }: DiscoverySettings,
): Skill[] =>
  removePlugins(inventory, switchedOff).plugins.flatMap((entry) =>
    entry.skillFile
      ? createPluginSkill(entry, entry.skillFile, `${getPluginSkillsDirectory(directory)}/${entry.skillFile}`)
      : [],
  );
