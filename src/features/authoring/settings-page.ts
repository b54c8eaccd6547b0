import { Platform, type SettingDefinition, type SettingDefinitionPage } from "obsidian";
import { validatePluginName } from "../../core/authoring/notes/names.ts";
import { getAuthoringDirectory, type AuthoringSettings } from "../../core/authoring/settings.ts";

const createTextSetting = (
  field: keyof AuthoringSettings,
  name: string,
  desc: string,
  placeholder = "",
): SettingDefinition => ({
  name,
  desc,
  control: { type: "text", key: `authoring.${field}`, placeholder },
});

export function createAuthoringSettingsPage(getSettings: () => AuthoringSettings): SettingDefinitionPage {
  const isEnabled = () => getAuthoringDirectory(getSettings()) !== null;
  return {
    type: "page",
    name: "Authoring",
    desc: "Write skills, agents and policies as notes, and export them as a Claude Code plugin.",
    displayValue: () => (isEnabled() ? getAuthoringDirectory(getSettings()) || "Whole vault" : "Off"),
    items: [
      {
        name: "Authored notes",
        desc: 'Where a note with "type: skill", agent, policy or command counts. A folder keeps other notes with such a type out of your prompts.',
        control: {
          type: "dropdown",
          key: "authoring.scope",
          options: { off: "Off", folder: "One folder", vault: "Whole vault" },
        },
      },
      {
        name: "Folder",
        desc: "With its subfolders. Authoring stays off until one is chosen.",
        visible: () => getSettings().scope === "folder",
        control: { type: "folder", key: "authoring.folder", placeholder: "Agents" },
      },
      {
        type: "group",
        heading: "Export",
        visible: () => isEnabled() && Platform.isDesktop,
        items: [
          {
            name: "Plugin name",
            desc: "Claude Code puts it before every name, as in vault-skills:editor.",
            control: {
              type: "text",
              key: "authoring.pluginName",
              validate: (name) => validatePluginName(name)?.message,
            },
          },
          createTextSetting("author", "Author", "For plugin.json."),
          createTextSetting(
            "outputFolder",
            "Output folder",
            "Each vault needs its own.",
            "~/.claude/skills/vault-skills",
          ),
          {
            name: "Export on save",
            desc: "After a first export by hand. It stops at any error or conflict, and asks before it removes anything.",
            control: { type: "toggle", key: "authoring.exportOnSave" },
          },
          createTextSetting(
            "supportingRoot",
            "Supporting files",
            "The skill note A/B.md takes every file under A/B in this folder.",
            "None",
          ),
          createTextSetting(
            "releaseFolder",
            "Release folder",
            "The git checkout that a release is written into.",
            "None",
          ),
        ],
      },
      {
        type: "group",
        heading: "How notes are marked",
        visible: isEnabled,
        items: [
          {
            name: "Kind",
            desc: "What says that a note is a skill, agent, policy or command.",
            control: {
              type: "dropdown",
              key: "authoring.typeSource",
              options: { property: "The type property", tag: "A tag" },
            },
          },
          {
            ...createTextSetting(
              "tagPrefix",
              "Tag prefix",
              "With agent/, a skill has agent/skill in its tags property.",
            ),
            visible: () => getSettings().typeSource === "tag",
          },
          {
            name: "Keys",
            desc: "Obsidian's Properties panel cannot edit nested keys.",
            control: {
              type: "dropdown",
              key: "authoring.keyMode",
              options: { prefix: "At the top level", nested: "Nested under one key" },
            },
          },
          {
            ...createTextSetting(
              "keyPrefix",
              "Key prefix",
              "With vs-, the keys are vs-type, vs-parent and so on.",
              "None",
            ),
            visible: () => getSettings().keyMode === "prefix",
          },
          {
            ...createTextSetting("nestingKey", "Nesting key", "The property that holds the others.", "vault-skills"),
            visible: () => getSettings().keyMode === "nested",
          },
        ],
      },
    ],
  };
}
