import { Modal, type App } from "obsidian";
import type { CapabilityResolution } from "../../core/discovery/capability-resolver.ts";
import { renderResolution, type ResolutionActions } from "./resolution-view.ts";

/** Opens a modal that calls `resolveTask` on every input event. */
export function openPluginSearchModal(
  app: App,
  resolveTask: (task: string) => CapabilityResolution,
  createActions: () => ResolutionActions,
): Modal {
  const modal = new Modal(app);
  modal.setTitle("Find a plugin for…");
  modal.modalEl.addClass("skill-runner-discovery");
  const input = modal.contentEl.createEl("input", {
    type: "text",
    placeholder: "A task, such as making a board or exporting to Word",
    attr: { "aria-label": "Task" },
  });
  const results = modal.contentEl.createDiv({ cls: "skill-runner-discovery-results" });
  const renderResults = () => {
    results.empty();
    if (input.value.trim()) renderResolution(results, resolveTask(input.value), createActions());
    else
      results.createDiv({ cls: "skill-runner-card-facts", text: "Searches this vault's plugins. No model is asked." });
  };
  input.addEventListener("input", renderResults);
  renderResults();
  modal.open();
  input.focus();
  return modal;
}
