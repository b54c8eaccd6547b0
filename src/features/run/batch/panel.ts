/** The content of the Batch view. */
import { listWriteActions } from "../../../core/runs/batch/run-note.ts";
import type { StoredBatch } from "../../../core/runs/batch/stored-batch.ts";
import { createButton, createRenderGuard, updateText } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";
import type { BatchController } from "./controller.ts";
import { countNotes, formatBatchProgress, getNoteState, NOTE_STATES, type NoteState } from "./labels.ts";
import { createNoteRow, type NoteRow } from "./note-row.ts";

const PAGE_SIZE = 100;
const RENDER_INTERVAL_MS = 200;

/** Returns a function that renders the rows whose state is `filter`, or all for "". Only a page of them exists at first. */
function mountNoteList(
  parent: HTMLElement,
  controller: BatchController,
  batch: StoredBatch,
  getActionId: () => string,
) {
  const { entries } = batch.definition;
  const list = parent.createEl("ul", { cls: "skill-runner-batch-notes", attr: { "aria-label": "Notes" } });
  let rows = new Map<number, NoteRow>();
  let [rowLimit, lastFilter] = [PAGE_SIZE, ""];
  const moreButton = createButton(parent, "Show more", () => {
    const firstNewRow = rowLimit;
    rowLimit += PAGE_SIZE;
    renderRows(lastFilter);
    list.children[firstNewRow]?.querySelector("button")?.focus();
  });

  const createRow = (index: number) =>
    createNoteRow(entries[index]?.path ?? "", {
      review: () => void controller.reviewNote(index),
      apply: () => void batch.results.applyNote(index, getActionId()),
      runAgain: () => void controller.runAgain([index]),
    });

  function renderRows(filter: string): void {
    if (filter !== lastFilter) [rowLimit, lastFilter] = [PAGE_SIZE, filter];
    const indices = [...entries.keys()].filter((index) => !filter || getNoteState(batch, index) === filter);
    const nextRows = new Map(indices.slice(0, rowLimit).map((index) => [index, rows.get(index) ?? createRow(index)]));
    for (const [index, { el }] of rows) if (!nextRows.has(index)) el.remove();
    rows = nextRows;
    // A row that stays is not moved, which would take the focus from it.
    let nextEl = list.firstElementChild;
    for (const [index, row] of rows) {
      row.render(getNoteState(batch, index), batch.getSummary(index));
      if (row.el === nextEl) nextEl = nextEl.nextElementSibling;
      else list.insertBefore(row.el, nextEl);
    }
    moreButton.toggle(indices.length > rowLimit);
  }
  return renderRows;
}

/** Returns the function that renders the current state of `batch`. */
function mountBatch(parent: HTMLElement, controller: BatchController, batch: StoredBatch): () => void {
  const { job, scopeLabel, destinationLabel, entries } = batch.definition;
  const title = [job.skillName, job.instruction && `“${job.instruction}”`].filter(Boolean).join(" ");
  parent.createDiv({ cls: "skill-runner-batch-title", text: title, attr: { dir: "auto" } });
  parent.createDiv({ cls: "skill-runner-label", text: `${scopeLabel} · ${destinationLabel}` });
  const progressBar = parent.createEl("progress", { attr: { max: entries.length, "aria-label": "Progress" } });
  const progressEl = parent.createDiv({ attr: { role: "status" } });
  const problemEl = parent.createDiv({ attr: { role: "alert" } });
  const guardProblem = createRenderGuard();
  let isWriting = false;

  const runWrite = (write: () => Promise<void>) => () => {
    if (isWriting) return;
    isWriting = true;
    void write().finally(() => (isWriting = false));
  };
  const listFailedIndices = () => [...entries.keys()].filter((index) => getNoteState(batch, index) === "failed");

  const queueBar = parent.createDiv("skill-runner-batch-bar");
  const pauseButton = createButton(
    queueBar,
    "",
    () => void (batch.getPhase() === "running" ? batch.pause() : batch.resume()),
  );
  const cancelButton = createButton(queueBar, "Cancel", () => void batch.cancel());
  const retryButton = createButton(queueBar, "Retry failed", () => void controller.runAgain(listFailedIndices()));
  const clearButton = createButton(queueBar, "Clear", () => void controller.confirmClear());

  const writeBar = parent.createDiv("skill-runner-batch-bar");
  // Only a document has a choice. Above a whole note is its top, so those two actions would do the same.
  const actions =
    job.outputKind === "document" ? listWriteActions("document").filter(({ id }) => id !== "insertAbove") : [];
  const actionSelect = writeBar.createEl("select", { cls: "dropdown", attr: { "aria-label": "Apply as" } });
  for (const { id, label } of actions.reverse()) actionSelect.createEl("option", { value: id, text: label });
  actionSelect.toggle(actions.length > 1);
  const applyButton = createButton(
    writeBar,
    "Apply all clean",
    runWrite(() => controller.applyAllClean(actionSelect.value)),
  );
  applyButton.addClass("mod-cta");
  const undoButton = createButton(
    writeBar,
    "Undo batch",
    runWrite(() => controller.undoBatch()),
  );

  const filterSelect = parent.createEl("select", { cls: "dropdown", attr: { "aria-label": "Show" } });
  filterSelect.createEl("option", { value: "", text: `All notes (${entries.length.toLocaleString("en")})` });
  const filterOptions = (Object.keys(NOTE_STATES) as NoteState[]).map(
    (state) => [state, filterSelect.createEl("option", { value: state })] as const,
  );
  const renderRows = mountNoteList(parent, controller, batch, () => actionSelect.value);
  filterSelect.addEventListener("change", render);
  // An earlier batch can be undone too, and so can a note that was written just before the app was killed.
  let hasEarlierRecords = false;
  void controller.hasUndoRecords().then((hasRecords) => {
    hasEarlierRecords = hasRecords;
    render();
  });

  function render(): void {
    const counts = countNotes(batch);
    const phase = batch.getPhase();
    const problem = batch.getProblem();
    progressBar.value = entries.length - counts.running - counts.pending;
    updateText(progressEl, formatBatchProgress(batch, counts));
    guardProblem([problem], () => {
      problemEl.empty();
      if (problem) renderMessage(problemEl, "error", problem.message);
    });
    updateText(pauseButton, phase === "running" ? "Pause" : "Resume");
    pauseButton.toggle(phase !== "finished");
    cancelButton.toggle(phase === "running" || phase === "paused");
    retryButton.toggle(counts.failed > 0);
    clearButton.toggle(phase === "finished" || phase === "cancelled");
    writeBar.toggle(job.outputKind !== "feedback" || counts.clean + counts.applied > 0 || hasEarlierRecords);
    applyButton.disabled = counts.clean === 0;
    undoButton.disabled = counts.applied === 0 && !hasEarlierRecords;
    for (const [state, option] of filterOptions) {
      updateText(option, `${NOTE_STATES[state].label} (${counts[state].toLocaleString("en")})`);
      option.hidden = option.disabled = counts[state] === 0 && !option.selected;
    }
    renderRows(filterSelect.value);
  }
  return render;
}

function renderEmptyState(parent: HTMLElement, controller: BatchController): void {
  const problem = controller.getLoadProblem();
  if (problem) renderMessage(parent, "error", problem.message);
  else parent.createEl("p", { text: "Run a skill on many notes, and review the results here." });
  createButton(parent.createDiv("skill-runner-batch-bar"), "Run a skill on…", () => controller.pickScope());
}

/** Returns the function that unmounts the panel. */
export function mountBatchPanel(parent: HTMLElement, controller: BatchController): () => void {
  const root = parent.createDiv("skill-runner-batch");
  const guardMount = createRenderGuard();
  let renderBatch: (() => void) | null = null;
  let timer: number | undefined;

  function render(): void {
    timer = undefined;
    const batch = controller.getBatch();
    guardMount([batch, controller.getLoadProblem()], () => {
      root.empty();
      renderBatch = batch && mountBatch(root, controller, batch);
      if (!batch) renderEmptyState(root, controller);
    });
    renderBatch?.();
  }

  render();
  const unsubscribe = controller.subscribe(() => (timer ??= window.setTimeout(render, RENDER_INTERVAL_MS)));
  return () => {
    unsubscribe();
    window.clearTimeout(timer);
    root.remove();
  };
}
