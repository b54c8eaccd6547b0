import { setIcon } from "obsidian";
import type { PassagePart } from "../../../core/generation/result.ts";
import { createPartRetryOptions } from "../../../core/runs/parts/part-options.ts";
import { getSelectedAttempt, type AttemptOptions, type RunState } from "../../../core/runs/state.ts";
import { createButton, createRenderGuard, updateText } from "../../components/controls.ts";

/** More than a row can show, so that the style sheet ends it with an ellipsis. */
const MAX_EXCERPT_CHARS = 400;

function describePart({ text, result, problem }: PassagePart, isRunPending: boolean) {
  if (result !== null) return { icon: "check", label: result === text ? "No changes" : "Ready", canRetry: true };
  if (problem) return { icon: "triangle-alert", label: "Failed", canRetry: true };
  return isRunPending
    ? { icon: "ellipsis", label: "Pending", canRetry: false }
    : { icon: "x", label: "Not finished", canRetry: true };
}

function createPartRow(list: HTMLElement, number: number, text: string, retryPart: () => void) {
  const row = list.createEl("li");
  const icon = row.createSpan({ cls: "skill-runner-sign", attr: { "aria-hidden": "true" } });
  const excerpt = `${number}. ${text.trim().slice(0, MAX_EXCERPT_CHARS)}`;
  row.createSpan({ cls: "skill-runner-part-excerpt", text: excerpt, attr: { dir: "auto" } });
  const status = row.createSpan({ cls: "skill-runner-part-status" });
  const button = createButton(row, "Run again", retryPart);
  button.setAttr("aria-label", `Run again: part ${number}`);
  return (part: PassagePart, isRunPending: boolean) => {
    const description = describePart(part, isRunPending);
    if (status.textContent !== description.label) setIcon(icon, description.icon);
    updateText(status, description.label);
    status.title = part.problem?.message ?? "";
    button.disabled = !description.canRetry;
  };
}

/**
 * Creates the collapsed list of the selected attempt's parts, each of which can run again alone. Rows are updated in
 * place, so the focus stays as parts end. Returns its render function.
 */
export function createPartList(parent: HTMLElement, startAttempt: (options: AttemptOptions) => void) {
  const details = parent.createEl("details", { cls: "skill-runner-parts" });
  const summary = details.createEl("summary");
  const list = details.createEl("ul");
  const [renderIfChanged, rebuildIfChanged] = [createRenderGuard(), createRenderGuard()];
  let currentRun: RunState | null = null;
  let rowRenderers: ReturnType<typeof createPartRow>[] = [];

  function retryPart(partIndex: number): void {
    const options = currentRun && createPartRetryOptions(currentRun, partIndex);
    if (options) startAttempt(options);
  }

  function render(run: RunState): void {
    currentRun = run;
    const { generation, isInterim = false } = getSelectedAttempt(run)?.result ?? {};
    renderIfChanged([generation, isInterim, details.open], () => {
      const entries = (generation?.parts ?? []).flatMap((part, index) => (part.unsent ? [] : { part, index }));
      const readyCount = entries.filter(({ part }) => part.result !== null).length;
      const failedCount = entries.filter(({ part }) => part.problem).length;
      details.toggle(entries.length > 1);
      updateText(
        summary,
        `${readyCount} of ${entries.length} parts ready${failedCount ? `, ${failedCount} failed` : ""}`,
      );
      if (!details.open) return;
      rebuildIfChanged([run.selectedIndex, entries.length], () => {
        list.empty();
        rowRenderers = entries.map(({ part, index }, rowIndex) =>
          createPartRow(list, rowIndex + 1, part.text, () => retryPart(index)),
        );
      });
      entries.forEach(({ part }, rowIndex) => rowRenderers[rowIndex]?.(part, isInterim));
    });
  }

  details.addEventListener("toggle", () => currentRun && render(currentRun));
  return render;
}
