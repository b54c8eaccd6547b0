import { Platform, type SettingDefinitionPage } from "obsidian";
import type { Problem } from "../../core/base/problem.ts";
import {
  formatRegistrationCommand,
  getMcpServerUrl,
  isValidPort,
  MCP_SERVER_NAME,
} from "../../core/mcp/registration.ts";
import type { McpSettings } from "../../core/settings/mcp-settings.ts";

export type McpServerState =
  | { readonly kind: "off" }
  | { readonly kind: "listening"; readonly port: number }
  | { readonly kind: "failed"; readonly problem: Problem };

interface McpServerControls {
  getSettings(): McpSettings;
  getState(): McpServerState;
  /** Calls `listener` on every state change. Returns the unsubscribe function. */
  subscribe(listener: () => void): () => void;
  restartServer(): void;
  copyCommand(win: Window): Promise<void>;
  replaceToken(): void;
}

const formatServerState = (state: McpServerState) =>
  state.kind === "listening"
    ? `Listening at ${getMcpServerUrl(state.port)}`
    : state.kind === "failed"
      ? state.problem.message
      : "Off";

export function createMcpSettingsPage(controls: McpServerControls): SettingDefinitionPage {
  const isEnabled = () => controls.getSettings().enabled;
  return {
    type: "page",
    name: "MCP server",
    desc: "Let Claude Code on this computer check and export your authored notes.",
    visible: () => Platform.isDesktop,
    displayValue: () => ({ off: "Off", listening: "On", failed: "Not running" })[controls.getState().kind],
    status: () => (controls.getState().kind === "failed" ? "warning" : null),
    items: [
      {
        name: "Run the server",
        desc: "On 127.0.0.1 while this vault is open, and only for a client that has this device's token.",
        control: { type: "toggle", key: "mcp.enabled" },
      },
      {
        name: "Port",
        desc: "Each open vault needs its own.",
        visible: isEnabled,
        control: {
          type: "number",
          key: "mcp.port",
          validate: (port) => (isValidPort(port) ? undefined : "Choose a port from 1024 to 65535."),
        },
      },
      {
        name: "Allow writing tools",
        desc: "Export, release and mark. Without this, a client can only look.",
        visible: isEnabled,
        control: { type: "toggle", key: "mcp.allowWrites" },
      },
      {
        name: "State",
        render(setting) {
          const retryButton = setting.controlEl.createEl("button", { text: "Try again" });
          retryButton.addEventListener("click", () => controls.restartServer());
          const updateRow = () => {
            const hasFailed = controls.getState().kind === "failed";
            setting.setDesc(formatServerState(controls.getState()));
            setting.descEl.toggleClass("mod-warning", hasFailed);
            retryButton.toggle(hasFailed);
          };
          updateRow();
          return controls.subscribe(updateRow);
        },
      },
      {
        name: "Register with Claude Code",
        visible: isEnabled,
        render(setting) {
          const command = setting.descEl.createEl("code", "skill-runner-mcp-command");
          setting.descEl.createDiv({ text: `To register it again, first run: claude mcp remove ${MCP_SERVER_NAME}` });
          setting.addButton((button) =>
            button.setButtonText("Copy command").onClick(() => controls.copyCommand(command.win)),
          );
          const updateRow = () => command.setText(formatRegistrationCommand(controls.getSettings().port, "…"));
          updateRow();
          return controls.subscribe(updateRow);
        },
      },
      {
        name: "Token",
        desc: "Kept on this device, outside the vault. Replace it if someone else has seen it.",
        visible: isEnabled,
        render: (setting) =>
          void setting.addButton((button) =>
            button.setButtonText("Replace token").onClick(() => controls.replaceToken()),
          ),
      },
    ],
  };
}
