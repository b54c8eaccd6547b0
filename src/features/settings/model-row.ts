import { AbstractInputSuggest, prepareSimpleSearch, type App, type SettingDefinition } from "obsidian";
import type { ModelInfo } from "../../core/providers/types.ts";
import type { ConnectionController } from "./connection-controller.ts";
import { createLiveRow, createStatusLine } from "./live-row.ts";

class ModelSuggest extends AbstractInputSuggest<ModelInfo> {
  private modelsPromise: Promise<readonly ModelInfo[]> | null = null;
  private readonly input: HTMLInputElement;
  private readonly listModels: () => Promise<readonly ModelInfo[]>;

  constructor(app: App, input: HTMLInputElement, listModels: () => Promise<readonly ModelInfo[]>) {
    super(app, input);
    this.input = input;
    this.listModels = listModels;
    input.addEventListener("blur", () => (this.modelsPromise = null));
  }

  protected async getSuggestions(): Promise<ModelInfo[]> {
    // On focus, all models are suggested whatever the value. Typing filters them.
    const initialValue = this.modelsPromise === null ? this.input.value : null;
    const models = await (this.modelsPromise ??= this.listModels());
    const matches = prepareSimpleSearch(this.input.value);
    return models.filter(({ id }) => this.input.value === initialValue || matches(id));
  }

  renderSuggestion({ id, local, contextTokens }: ModelInfo, el: HTMLElement): void {
    const details = [local ? "On this machine" : "Text leaves this machine"];
    if (contextTokens) details.push(`${contextTokens.toLocaleString()} tokens`);
    el.createDiv({ cls: "suggestion-title", text: id });
    el.createDiv({ cls: "suggestion-note", text: details.join(" · ") });
  }
}

const MODEL_ROW = { name: "Model", desc: "Choose one of the server's models, or type a name." };

/** The models are requested only when this field has the focus, so the key is never sent to a half-typed base URL. */
export const createModelRow = (app: App, controller: ConnectionController): SettingDefinition =>
  createLiveRow(controller, MODEL_ROW, (setting) => {
    const showStatus = createStatusLine(setting);
    const input = setting.controlEl.createEl("input", { type: "text", attr: { spellcheck: false } });
    input.placeholder = controller.provider.findModel ? "First installed model" : "Model name";
    input.addEventListener("input", () => controller.updateConnection({ model: input.value.trim() }));
    let listedBaseUrl = "";

    const suggest = new ModelSuggest(app, input, async () => {
      listedBaseUrl = controller.getConnection().baseUrl;
      showStatus({ state: "running", message: "Asking the server for its models…" });
      const listed = await controller.listModels();
      if (!listed.ok) showStatus({ state: "failed", message: listed.problem.message });
      else showStatus(listed.value.length > 0 ? null : { state: "failed", message: "The server lists no chat model." });
      return listed.ok ? listed.value : [];
    });
    suggest.limit = 0;
    suggest.onSelect(({ id }) => {
      suggest.setValue(id);
      suggest.close();
      controller.updateConnection({ model: id });
    });
    return () => {
      const { model, baseUrl } = controller.getConnection();
      if (input.value.trim() !== model) input.value = model;
      if (baseUrl !== listedBaseUrl) showStatus(null);
    };
  });
