import type { Setting, SettingDefinitionRender } from "obsidian";
import type { ConnectionController, ConnectionStatus } from "./connection-controller.ts";

/**
 * `build` creates the row's controls once, and may return a function that refreshes them after each change. Rendering
 * the page again instead would take the focus from the field that is being edited.
 */
export const createLiveRow = (
  controller: ConnectionController,
  row: Omit<SettingDefinitionRender, "render">,
  build: (setting: Setting) => (() => void) | void,
): SettingDefinitionRender => ({
  ...row,
  render(setting) {
    const refreshRow = build(setting.setClass("skill-runner-setting")) ?? (() => {});
    for (const field of setting.controlEl.findAll("input, .checkbox-container")) field.setAttr("aria-label", row.name);
    refreshRow();
    return controller.subscribe(refreshRow);
  },
});

const STATUS_PREFIXES = { running: "", done: "✓ ", failed: "⚠ " };

/** Adds a live region under the row's description, and returns its setter. A null `status` clears it. */
export function createStatusLine(setting: Setting): (status: ConnectionStatus | null) => void {
  const el = setting.descEl.createDiv({ cls: "skill-runner-setting-status", attr: { role: "status" } });
  return (status) => {
    const text = status ? STATUS_PREFIXES[status.state] + status.message : "";
    if (text !== el.textContent) el.setText(text);
    el.setAttr("data-state", status?.state ?? null);
  };
}
