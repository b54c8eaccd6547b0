import { ButtonComponent, TextComponent, type SettingDefinitionPage } from "obsidian";
import type { ConnectionController } from "./connection-controller.ts";
import { createLiveRow, createStatusLine } from "./live-row.ts";

/** A row that downloads the suggested model `id` and shows the progress. Without `id`, it has a field for the name. */
function createDownloadRow(controller: ConnectionController, name: string, desc: string, id?: string) {
  const isSuggested = (modelId?: string) =>
    controller.provider.library?.suggestions.some((each) => each.id === modelId);
  return createLiveRow(controller, { name, desc }, (setting) => {
    const showStatus = createStatusLine(setting);
    const progressBar = setting.descEl.createEl("progress", {
      cls: "skill-runner-download",
      attr: { "aria-label": name },
    });
    const field = id ? null : new TextComponent(setting.controlEl).setPlaceholder("Model name");
    const getModelId = () => id ?? field?.getValue().trim() ?? "";
    const getDownloadStatus = () => {
      const latest = controller.getTaskStatus("download");
      const belongsToRow = id ? latest?.model === id : latest?.model === getModelId() || !isSuggested(latest?.model);
      return belongsToRow ? latest : null;
    };
    const getButtonAction = () => {
      const current = getDownloadStatus();
      if (current?.state === "running") return { label: "Stop", onClick: () => controller.stopTask("download") };
      if (current?.state !== "done" || current.model !== getModelId()) {
        return { label: "Download", onClick: () => controller.startDownload(getModelId()) };
      }
      if (controller.getConnection().model === getModelId()) return { label: "In use", onClick: null };
      return { label: "Use this model", onClick: () => controller.updateConnection({ model: getModelId() }) };
    };
    const button = new ButtonComponent(setting.controlEl).onClick(() => getButtonAction().onClick?.());

    const refreshRow = () => {
      const current = getDownloadStatus();
      const { label, onClick } = getButtonAction();
      const isOtherDownloadRunning = !current && controller.getTaskStatus("download")?.state === "running";
      button.setButtonText(label).setDisabled(!onClick || isOtherDownloadRunning);
      progressBar.toggle(current?.state === "running");
      progressBar.setAttr("value", current?.fraction ?? null);
      showStatus(current);
    };
    field?.setValue(getDownloadStatus()?.model ?? "").onChange(refreshRow);
    return refreshRow;
  });
}

/** One page if the connection's provider has a model library, otherwise none. */
export function createDownloadPages(controller: ConnectionController): SettingDefinitionPage[] {
  const { library, defaults } = controller.provider;
  if (!library) return [];
  const suggestionRows = library.suggestions.map(({ id, size, description }) =>
    createDownloadRow(controller, id, `${size} · ${description}`, id),
  );
  const customRow = createDownloadRow(controller, "Another model", `Any name from ${library.address}.`);
  return [
    {
      type: "page",
      name: "Download a model",
      desc: `${defaults.name} fetches it from its library, and carries on when you close the settings.`,
      items: [
        { type: "group", heading: "Suggested for rewriting", items: suggestionRows },
        { type: "group", items: [customRow] },
      ],
    },
  ];
}
