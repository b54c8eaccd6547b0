import type { Setting, SettingDefinitionItem } from "obsidian";
import type { SettingsStore } from "../../core/settings/store.ts";
import { parseTermList } from "../../core/skills/protected-terms.ts";
import { parseVaultDirectory, type SkillSettings } from "../../core/skills/settings.ts";
import { SOURCE_LABELS } from "../../core/skills/source-labels.ts";

const createBudgetControl = (key: string) =>
  ({
    type: "number",
    key,
    min: 0,
    step: 1,
    defaultValue: 40_000,
    validate: (chars: number) =>
      Number.isInteger(chars) && chars >= 0 ? undefined : "Enter a whole number, 0 or more.",
  }) as const;

export function createSkillSettingsPage(store: SettingsStore): SettingDefinitionItem {
  const updateSettings = (getChanges: (skills: SkillSettings) => Partial<SkillSettings>) =>
    store.update((settings) => ({ ...settings, skills: { ...settings.skills, ...getChanges(settings.skills) } }));

  const createSourceToggle = (id: string) => (setting: Setting) => {
    setting.addToggle((toggle) =>
      toggle.setValue(!store.get().skills.disabledSources.includes(id)).onChange((isEnabled) =>
        updateSettings(({ disabledSources }) => ({
          disabledSources: [...disabledSources.filter((each) => each !== id), ...(isEnabled ? [] : [id])],
        })),
      ),
    );
  };

  return {
    type: "page",
    name: "Skills",
    desc: "Where skills are found, how much of their files is sent, and which words they leave alone.",
    items: [
      {
        name: "Skills folder",
        desc: "In this vault. New and imported skills go here, and a single Markdown file in it is a skill too.",
        control: {
          type: "folder",
          key: "skills.vaultFolder",
          placeholder: "_skills",
          validate: (path) =>
            parseVaultDirectory(path) ? undefined : "Choose a folder inside the vault, not its root.",
        },
      },
      {
        name: "Extra folders",
        desc: "One on each line: a folder of this vault or, on a desktop, a full path or one that starts with ~.",
        render(setting) {
          setting.addTextArea((area) =>
            area
              .setValue(store.get().skills.extraFolders.join("\n"))
              .onChange((text) =>
                updateSettings(() => ({ extraFolders: text.split("\n").flatMap((line) => line.trim() || []) })),
              ),
          );
        },
      },
      {
        name: "Protected terms",
        desc: "One on each line. A change that alters one starts rejected. A skill can have its own in the Skills view.",
        render(setting) {
          setting.addTextArea((area) =>
            area
              .setValue(store.get().skills.terms.join("\n"))
              .onChange((text) => updateSettings(() => ({ terms: parseTermList(text) }))),
          );
        },
      },
      {
        name: "Reference budget",
        desc: "How many characters of a skill's other files are sent with it. A file that does not fit is left out whole.",
        control: createBudgetControl("skills.budget"),
      },
      {
        name: "Source budget",
        desc: "How many characters of linked and standing notes one request sends. A note that does not fit is left out whole.",
        control: createBudgetControl("skills.sourceBudget"),
      },
      {
        type: "group",
        heading: "Sources (the higher one wins a name)",
        items: Object.entries(SOURCE_LABELS).map(([id, name]) => ({ name, render: createSourceToggle(id) })),
      },
    ],
  };
}
