import { setIcon } from "obsidian";
import type { Problem } from "../../core/base/problem.ts";

const SEVERITY_ICONS = { error: "circle-alert", warning: "triangle-alert", info: "info" };

/** Renders `text` after the icon of `severity`. Buttons appended to the returned element follow the text. */
export function renderMessage(parent: HTMLElement, severity: Problem["severity"], text: string): HTMLElement {
  const row = parent.createDiv({ cls: ["skill-runner-message", `is-${severity}`] });
  setIcon(row.createSpan({ cls: "skill-runner-sign", attr: { "aria-hidden": "true" } }), SEVERITY_ICONS[severity]);
  row.createSpan({ cls: "skill-runner-message-text", text });
  return row;
}
