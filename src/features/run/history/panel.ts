import { formatCount } from "../../../core/base/format.ts";
import type { Problem } from "../../../core/base/problem.ts";
import type { RunHistory, RunSummary } from "../../../core/runs/history/run-history.ts";
import { createSearchIndex, filterRuns } from "../../../core/runs/history/search.ts";
import type { SettingsStore } from "../../../core/settings/store.ts";
import { createButton, createIconButton, createRenderGuard, updateText } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";
import { notifyProblems } from "../../components/notices.ts";
import { formatRunTime, getApplyStatus, getNoteName, getRunTitle } from "./labels.ts";

const PAGE_ROW_COUNT = 50;

interface HistoryPanelEvents {
  openRun(summary: RunSummary): void;
  restoreOriginal(summary: RunSummary): void;
  clearHistory(): void;
}

function renderRow(list: HTMLElement, run: RunSummary, events: HistoryPanelEvents, deleteRun: () => void): void {
  const name = [getRunTitle(run), getNoteName(run)].filter(Boolean).join(" · ");
  const row = list.createDiv({ cls: "skill-runner-history-run", attr: { role: "listitem", "data-id": run.id } });
  const heading = row.createDiv({ cls: "skill-runner-history-heading" });
  const nameEl = heading.createSpan({ text: name, title: run.notePath, attr: { id: `skill-runner-run-${run.id}` } });
  const status = heading.createSpan({ cls: "skill-runner-history-status", text: getApplyStatus(run) });
  status.toggleClass("is-applied", run.appliedCount > 0 && !run.isRestored);
  const details = [formatRunTime(run), run.model, run.attemptCount > 1 && formatCount(run.attemptCount, "attempt")];
  row.createDiv({ cls: "skill-runner-label", text: details.filter(Boolean).join(" · ") });
  if (run.instruction)
    row.createDiv({ cls: "skill-runner-instruction", text: `“${run.instruction}”`, attr: { dir: "auto" } });
  row.createDiv({ cls: "skill-runner-history-excerpt", text: run.excerpt, attr: { dir: "auto" } });
  const actions = row.createDiv({ cls: "skill-runner-history-actions" });
  createButton(actions, "Open", () => events.openRun(run));
  if (run.isRestorable) createButton(actions, "Restore original", () => events.restoreOriginal(run));
  // The next run moves up into this position, where the second click of a double click would delete it too.
  const deleteButton = createIconButton(actions, "trash-2", "Delete from history", deleteRun);
  deleteButton.addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), true);
  for (const button of actions.findAll("button")) button.setAttr("aria-describedby", nameEl.id);
}

/** Renders the searchable list of stored runs, and keeps it current. Returns the function that stops that. */
export function mountHistoryPanel(
  parent: HTMLElement,
  history: RunHistory,
  store: SettingsStore,
  events: HistoryPanelEvents,
): () => void {
  parent.addClass("skill-runner-history");
  const toolbar = parent.createDiv({ cls: "skill-runner-history-toolbar" });
  const placeholder = "Search by note, skill or text…";
  const searchInput = toolbar.createEl("input", { type: "search", placeholder, attr: { dir: "auto" } });
  createButton(toolbar, "Clear", () => events.clearHistory());
  const messages = parent.createDiv();
  const statusEl = parent.createDiv({ cls: "skill-runner-label", attr: { role: "status" } });
  const list = parent.createDiv({ attr: { role: "list" } });
  const moreButton = createButton(parent, "Show more", () => {
    const firstNewIndex = rowCount;
    rowCount += PAGE_ROW_COUNT;
    void refresh().then(() => list.children[firstNewIndex]?.querySelector("button")?.focus());
  });
  moreButton.hide();
  const searchIndex = createSearchIndex(history, window);
  const [renderMessagesIfChanged, renderRowsIfChanged] = [createRenderGuard(), createRenderGuard()];
  let rowCount = PAGE_ROW_COUNT;
  let latestRefreshId = 0;

  async function deleteRun(id: string): Promise<void> {
    const result = await history.deleteRun(id);
    if (!result.ok) notifyProblems([result.problem], "The run was not deleted");
  }

  /** Keeps the focus on the same button of the same run, or moves it to the run that took its position. */
  function renderRows(runs: readonly RunSummary[]): void {
    const focused = list.doc.activeElement;
    const focusedRow = list.contains(focused) ? focused?.closest<HTMLElement>("[data-id]") : null;
    const rowIndex = focusedRow ? [...list.children].indexOf(focusedRow) : -1;
    const buttonIndex = focusedRow?.findAll("button").indexOf(focused as HTMLElement) ?? 0;
    list.empty();
    for (const run of runs) renderRow(list, run, events, () => void deleteRun(run.id));
    if (!focusedRow) return;
    const sameRow = list.children[runs.findIndex(({ id }) => id === focusedRow.dataset.id)];
    const nextRow = list.children[rowIndex] ?? list.lastElementChild;
    (sameRow?.querySelectorAll("button")[buttonIndex] ?? nextRow?.querySelector("button") ?? searchInput).focus();
  }

  async function refresh(): Promise<void> {
    const refreshId = ++latestRefreshId;
    const query = searchInput.value.trim();
    const listing = await history.listRuns();
    const runs = listing.ok ? listing.value.runs : [];
    const problems: Problem[] = listing.ok ? [...listing.value.problems] : [listing.problem];
    if (query && refreshId === latestRefreshId && runs.some(searchIndex.isStale)) updateText(statusEl, "Searching…");
    if (query) problems.push(...(await searchIndex.update(runs)));
    if (refreshId !== latestRefreshId) return;
    const matches = filterRuns(runs, query, searchIndex.getText);
    const { enabled, retentionDays, maxMegabytes } = store.get().history;
    renderMessagesIfChanged([JSON.stringify(problems), enabled], () => {
      messages.empty();
      if (!enabled) renderMessage(messages, "info", "The history is off in the settings, so new runs are not stored.");
      for (const { severity, message } of problems) renderMessage(messages, severity, message);
    });
    const limits = `Runs are kept on this device for ${formatCount(retentionDays, "day")}, up to ${maxMegabytes}\u00a0MB.`;
    const total = formatCount(runs.length, "run");
    updateText(statusEl, query ? `${matches.length.toLocaleString("en")} of ${total}` : `${total}. ${limits}`);
    const visibleRuns = matches.slice(0, rowCount);
    renderRowsIfChanged([JSON.stringify(visibleRuns)], () => renderRows(visibleRuns));
    moreButton.toggle(matches.length > rowCount);
  }

  const startRefresh = () => void refresh();
  searchInput.addEventListener("input", () => {
    rowCount = PAGE_ROW_COUNT;
    startRefresh();
  });
  const unsubscribers = [history.subscribe(startRefresh), store.subscribe(startRefresh)];
  startRefresh();
  return () => unsubscribers.forEach((unsubscribe) => unsubscribe());
}
