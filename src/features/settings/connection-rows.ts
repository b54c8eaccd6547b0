/** The rows that a working connection requires: base URL, key, model and test. */
import { ButtonComponent, SecretComponent, type App, type SettingDefinition } from "obsidian";
import { isVendorHost, resolveChatUrl } from "../../core/providers/base-url.ts";
import type { ConnectionController, ConnectionStatus } from "./connection-controller.ts";
import { createLiveRow, createStatusLine } from "./live-row.ts";
import { createModelRow } from "./model-row.ts";

const createBaseUrlRow = (controller: ConnectionController) =>
  createLiveRow(controller, { name: "Base URL", aliases: ["address", "server", "host", "endpoint"] }, (setting) => {
    const showStatus = createStatusLine(setting);
    setting.addText((text) => {
      text.setPlaceholder(controller.provider.url.example).setValue(controller.getConnection().baseUrl);
      text.inputEl.setAttrs({ inputmode: "url", autocapitalize: "off" });
      text.onChange((baseUrl) => controller.updateConnection({ baseUrl }));
    });
    return () => {
      const url = resolveChatUrl(controller.getConnection());
      if (url.ok) showStatus({ state: "running", message: `Requests go to ${url.value}` });
      else showStatus({ state: "failed", message: url.problem.message });
    };
  });

function getKeyStatus(controller: ConnectionController): ConnectionStatus | null {
  const connection = controller.getConnection();
  if (controller.hasKey()) return null;
  if (connection.secretName) {
    return { state: "failed", message: "No key on this device yet. Keys do not sync, so enter it here too." };
  }
  return isVendorHost(connection)
    ? { state: "failed", message: "This provider needs a key." }
    : { state: "running", message: "Leave it out if the server needs none." };
}

const KEY_ROW = { name: "API key", desc: "Kept in Obsidian's secret storage on this device, never in the vault." };

const createKeyRow = (app: App, controller: ConnectionController) =>
  createLiveRow(controller, KEY_ROW, (setting) => {
    const showStatus = createStatusLine(setting);
    setting.addComponent((el) =>
      new SecretComponent(app, el)
        .setValue(controller.getConnection().secretName)
        .onChange((name) => controller.updateConnection({ secretName: name ?? "" })),
    );
    return () => showStatus(getKeyStatus(controller));
  });

const TEST_ROW = { name: "Test connection", desc: "Asks the model for one word. Nothing from your notes is sent." };

const createTestRow = (controller: ConnectionController) =>
  createLiveRow(controller, TEST_ROW, (setting) => {
    const showStatus = createStatusLine(setting);
    const isRunning = () => controller.getTaskStatus("test")?.state === "running";
    const button = new ButtonComponent(setting.controlEl).onClick(() =>
      isRunning() ? controller.stopTask("test") : controller.startTest(),
    );
    return () => {
      button.setButtonText(isRunning() ? "Stop" : "Test");
      showStatus(controller.getTaskStatus("test"));
    };
  });

export const createConnectionRows = (
  app: App,
  controller: ConnectionController,
  options: { showKey: boolean },
): SettingDefinition[] => [
  createBaseUrlRow(controller),
  ...(options.showKey ? [createKeyRow(app, controller)] : []),
  createModelRow(app, controller),
  createTestRow(controller),
];

/** Whether the settings alone show that the connection cannot work. */
export const isMisconfigured = (controller: ConnectionController): boolean =>
  !resolveChatUrl(controller.getConnection()).ok ||
  getKeyStatus(controller)?.state === "failed" ||
  (!controller.provider.findModel && !controller.getConnection().model);
