import type { SettingDefinitionPage } from "obsidian";

const validatePositive = (value: number) => (value >= 1 ? undefined : "Enter a number of at least 1.");

export const createHistorySettingsPage = (clearHistory: () => void): SettingDefinitionPage => ({
  type: "page",
  name: "History",
  desc: "The runs that are kept on this device.",
  items: [
    {
      name: "Keep a history",
      desc: "Store each run's passage and attempts on this device, outside the vault and its sync. Turning this off deletes nothing.",
      control: { type: "toggle", key: "history.enabled" },
    },
    {
      name: "Days to keep a run",
      desc: "Counted from the last time that the run was used.",
      control: { type: "number", key: "history.retentionDays", min: 1, validate: validatePositive },
    },
    {
      name: "Size limit in megabytes",
      desc: "Above it, the oldest runs are deleted.",
      control: { type: "number", key: "history.maxMegabytes", min: 1, validate: validatePositive },
    },
    {
      name: "Stored runs",
      desc: "Delete them all from this device.",
      render: (setting) =>
        void setting.addButton((button) => button.setButtonText("Clear").setDestructive().onClick(clearHistory)),
    },
  ],
});
