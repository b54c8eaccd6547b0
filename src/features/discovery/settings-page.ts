import { Notice, type SettingDefinition, type SettingDefinitionItem, type SettingDefinitionPage } from "obsidian";
import type { Result } from "../../core/base/problem.ts";
import type { Inventory, InventoryEntry } from "../../core/discovery/inventory.ts";
import { parseDiscoveryDirectory, type DiscoverySettings } from "../../core/discovery/settings.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import { notifyProblems } from "../components/notices.ts";

type UpdateDiscoverySettings = (getChanges: (settings: DiscoverySettings) => Partial<DiscoverySettings>) => void;

const toggleId = (ids: readonly string[], id: string, isIncluded: boolean) => [
  ...ids.filter((otherId) => otherId !== id),
  ...(isIncluded ? [id] : []),
];

const createToggleRow = (
  name: string,
  desc: string,
  getValue: () => boolean,
  setValue: (isChecked: boolean) => void,
): SettingDefinition => ({
  name,
  desc,
  searchable: false,
  render: (setting) => void setting.addToggle((toggle) => toggle.setValue(getValue()).onChange(setValue)),
});

function createPluginPage(
  entry: InventoryEntry,
  getSettings: () => DiscoverySettings,
  updateSettings: UpdateDiscoverySettings,
): SettingDefinitionPage {
  const isPluginAllowed = () => !getSettings().switchedOff.includes(entry.id);
  const usableCount = entry.commands.filter((command) => command.usable).length;
  const commandSummary = entry.reason ?? `${usableCount} usable ${usableCount === 1 ? "command" : "commands"}`;
  return {
    type: "page",
    id: entry.id,
    name: entry.name,
    desc: `${entry.status === "enabled" ? "Enabled" : "Disabled"}, ${commandSummary}.`,
    displayValue: () => (isPluginAllowed() ? "" : "Switched off"),
    items: [
      createToggleRow(
        "Use this plugin",
        "When off, no model hears of it and no card runs its commands.",
        isPluginAllowed,
        (isChecked) =>
          updateSettings(({ switchedOff }) => ({ switchedOff: toggleId(switchedOff, entry.id, !isChecked) })),
      ),
      {
        type: "group",
        heading: "Usable commands",
        visible: entry.commands.length > 0,
        items: entry.commands.map(({ id, name, usable }) => ({
          id,
          ...createToggleRow(
            name,
            id,
            () => usable,
            (isChecked) =>
              updateSettings(({ usableCommands, unusableCommands }) => ({
                usableCommands: toggleId(usableCommands, id, isChecked),
                unusableCommands: toggleId(unusableCommands, id, !isChecked),
              })),
          ),
        })),
      },
    ],
  };
}

export function createDiscoverySettingsPage(
  store: SettingsStore,
  inventory: Inventory | null,
  rescanPlugins: () => Promise<Result<Inventory>>,
): SettingDefinitionItem {
  const getSettings = () => store.get().discovery;
  const updateSettings: UpdateDiscoverySettings = (getChanges) =>
    void store.update((settings) => ({
      ...settings,
      discovery: { ...settings.discovery, ...getChanges(settings.discovery) },
    }));
  const isEnabled = () => getSettings().enabled === true;

  const createPluginGroup = (heading: string, type: InventoryEntry["type"]): SettingDefinitionItem => {
    const entries = (inventory?.plugins ?? []).filter((entry) => entry.type === type);
    return {
      type: "group",
      heading,
      visible: () => isEnabled() && entries.length > 0,
      items: entries
        .sort((a, b) => a.name.localeCompare(b.name))
        .map((entry) => createPluginPage(entry, getSettings, updateSettings)),
    };
  };

  async function rescanAndNotify(): Promise<void> {
    const result = await rescanPlugins();
    if (!result.ok) return notifyProblems([result.problem]);
    const { plugins } = result.value;
    new Notice(
      `Plugins found: ${plugins.length}. With a skill: ${plugins.filter((plugin) => plugin.skillFile).length}.`,
    );
  }

  return {
    type: "page",
    name: "Installed plugins",
    desc: "Turn this vault's plugins into skills, and find the one for a task.",
    displayValue: () => (isEnabled() ? "On" : "Off"),
    items: [
      {
        name: "Use installed plugins as skills",
        desc: "Reads the names and commands of your plugins, offline, and keeps a list of them in the vault. A command runs only when you press Run.",
        control: { type: "toggle", key: "discovery.enabled" },
      },
      {
        name: "Folder for the list and the skills",
        desc: "In this vault.",
        visible: isEnabled,
        // A "text" control saves on every keystroke, which would create a directory for each prefix of the name.
        render: (setting) =>
          void setting.addText((text) => {
            text.setValue(getSettings().folder).inputEl.addEventListener("change", () => {
              const directory = parseDiscoveryDirectory({ folder: text.getValue() });
              if (directory.ok) updateSettings(() => ({ folder: directory.value }));
              else notifyProblems([directory.problem]);
              text.setValue(getSettings().folder);
            });
          }),
      },
      {
        name: "Scan again",
        desc: "Changes are noticed within seconds. This also repairs the files.",
        visible: isEnabled,
        render: (setting) => void setting.addButton((button) => button.setButtonText("Scan").onClick(rescanAndNotify)),
      },
      createPluginGroup("Community plugins", "community"),
      createPluginGroup("Core plugins", "core"),
    ],
  };
}
