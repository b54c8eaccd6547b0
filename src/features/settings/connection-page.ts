/** The page with all settings of one connection. */
import { Platform, ToggleComponent, type App, type SettingDefinitionPage } from "obsidian";
import { isLoopbackHost, isVendorHost, resolveChatUrl } from "../../core/providers/base-url.ts";
import { MAX_REQUEST_CONCURRENCY } from "../../core/providers/concurrency.ts";
import { isStreamingEnabled } from "../../core/providers/http/transport.ts";
import type { ConnectionController } from "./connection-controller.ts";
import { createConnectionRows, isMisconfigured } from "./connection-rows.ts";
import { createDownloadPages } from "./download-page.ts";
import { trackValueBeforeEdit } from "./field-values.ts";
import { createLiveRow } from "./live-row.ts";

const createNameRow = (controller: ConnectionController) =>
  createLiveRow(controller, { name: "Name" }, (setting) => {
    const getNameBeforeEdit = trackValueBeforeEdit(() => controller.getConnection().name);
    setting.addText((text) =>
      text.setValue(controller.getConnection().name).onChange((inputValue) => {
        const nameBeforeEdit = getNameBeforeEdit(text.inputEl);
        const name = inputValue.trim();
        const isValid = name !== "" && !controller.listOtherNames().includes(name);
        setting.setErrorMessage(isValid ? null : "Enter a name that no other connection has.");
        controller.updateConnection({ name: isValid ? name : nameBeforeEdit });
      }),
    );
  });

interface ConnectionNumberField {
  readonly key: "temperature" | "outputLimit" | "timeoutSeconds" | "concurrency";
  readonly limits: { readonly min: number; readonly max: number; readonly step: 1 | "any" };
  /** Describes what an empty field means. Without it, a value is required. */
  readonly placeholder?: string;
}

/** Obsidian's number control stores 0 for an empty field, and 0 is a valid temperature. */
const createNumberRow = (
  controller: ConnectionController,
  name: string,
  desc: string,
  { key, limits, placeholder }: ConnectionNumberField,
) =>
  createLiveRow(controller, { name, desc }, (setting) => {
    const input = setting.controlEl.createEl("input", { type: "number", placeholder, attr: limits });
    const kind = limits.step === 1 ? "a whole number" : "a number";
    const hint = `Enter ${kind} from ${limits.min} to ${limits.max.toLocaleString()}.`;
    const getValueBeforeEdit = trackValueBeforeEdit(() => controller.getConnection()[key]);
    input.required = !placeholder;
    input.value = String(controller.getConnection()[key] ?? "");
    input.addEventListener("input", () => {
      const inputValue = input.value === "" ? null : input.valueAsNumber;
      const valueBeforeEdit = getValueBeforeEdit(input);
      controller.updateConnection({ [key]: input.validity.valid ? inputValue : valueBeforeEdit });
      setting.setErrorMessage(input.validity.valid ? null : hint);
    });
  });

const THINKING_ROW = { name: "Thinking", desc: "Let a reasoning model think before it writes. Slower." };

const createThinkingRow = (controller: ConnectionController) =>
  createLiveRow(controller, THINKING_ROW, (setting) => {
    setting.addToggle((toggle) =>
      toggle
        .setValue(controller.getConnection().thinking)
        .onChange((thinking) => controller.updateConnection({ thinking })),
    );
  });

const STREAMING_ROW = {
  name: "Streaming",
  desc: "Show the text as it is written, and stop the server when you stop. It bypasses the system's proxy, so it starts on only for a server on this machine.",
  visible: () => Platform.isDesktop,
};

const createStreamingRow = (controller: ConnectionController) =>
  createLiveRow(controller, STREAMING_ROW, (setting) => {
    const toggle = new ToggleComponent(setting.controlEl).onChange((enabled) => {
      const connection = controller.getConnection();
      if (enabled !== isStreamingEnabled(connection))
        controller.updateConnection({ stream: enabled === isLoopbackHost(connection) ? null : enabled });
    });
    return () => void toggle.setValue(isStreamingEnabled(controller.getConnection()));
  });

/** A temperature that is already set stays visible, so that it can be cleared. */
function hasTemperatureField(controller: ConnectionController): boolean {
  const connection = controller.getConnection();
  return (
    connection.temperature !== null ||
    !isVendorHost(connection) ||
    controller.provider.vendor?.acceptsTemperature === true
  );
}

const createRequestRows = (controller: ConnectionController) => [
  {
    visible: () => hasTemperatureField(controller),
    ...createNumberRow(controller, "Temperature", "Higher makes attempts differ more. Some models accept none.", {
      key: "temperature",
      limits: { min: 0, max: controller.provider.maxTemperature, step: "any" },
      placeholder: "Model's own",
    }),
  },
  createNumberRow(controller, "Output limit", "The most tokens in a reply. Left blank, it follows from the passage.", {
    key: "outputLimit",
    limits: { min: 1, max: 1_000_000, step: 1 },
    placeholder: "Automatic",
  }),
  createThinkingRow(controller),
  createNumberRow(controller, "Time-out", "Seconds to wait for a server that sends nothing.", {
    key: "timeoutSeconds",
    limits: { min: 1, max: 86_400, step: 1 },
  }),
  createNumberRow(
    controller,
    "Concurrent requests",
    "For a long note or many notes. Left blank, 1 for a server on this machine and 4 for any other.",
    { key: "concurrency", limits: { min: 1, max: MAX_REQUEST_CONCURRENCY, step: 1 }, placeholder: "Automatic" },
  ),
  createStreamingRow(controller),
];

export function createConnectionPage(
  app: App,
  controller: ConnectionController,
  isDefault: boolean,
): SettingDefinitionPage {
  const connection = controller.getConnection();
  const url = resolveChatUrl(connection);
  return {
    type: "page",
    id: connection.id,
    name: connection.name,
    desc: [url.ok ? new URL(url.value).host : "No address", connection.model].filter(Boolean).join(" · "),
    displayValue: isDefault ? "Default" : "",
    status: () => (isMisconfigured(controller) ? "warning" : null),
    items: [
      {
        type: "group",
        items: [
          createNameRow(controller),
          ...createConnectionRows(app, controller, { showKey: true }),
          ...createDownloadPages(controller),
        ],
      },
      { type: "group", heading: "Requests", items: createRequestRows(controller) },
    ],
  };
}
