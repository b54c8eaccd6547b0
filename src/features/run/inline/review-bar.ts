/** The bar above an editor that shows a review. */
import { setIcon } from "obsidian";
import { formatCount } from "../../../core/base/format.ts";
import { formatProblem, type Problem } from "../../../core/base/problem.ts";
import { SKIPPED_BLOCKS_CODE } from "../../../core/generation/blocks/join-parts.ts";
import { createFollowUpOptions, createRetryOptions, getRecoveryAction } from "../../../core/runs/attempt-options.ts";
import { getQuestions } from "../../../core/runs/output/conversation.ts";
import {
  getSelectedAttempt,
  getUsableReview,
  getWarnings,
  hasPendingAttempt,
  type RunState,
} from "../../../core/runs/state.ts";
import { createButton, createIconButton, createRenderGuard, updateText } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";
import type { ActiveRun, RunHost } from "../active-run.ts";
import { createCheckStatus } from "../check-status.ts";
import { ATTEMPT_COMMAND_FACTORIES } from "../compare/commands.ts";
import { createFollowUpSources } from "../follow-up-sources.ts";
import { createPartList } from "../parts/part-list.ts";
import { createCommandBar } from "../preview/commands.ts";
import { formatStreamingState, getAttemptBadge } from "../preview/labels.ts";
import { createRejectionList } from "../rejections/rejection-list.ts";
import { collectRunProblems } from "../run-problems.ts";
import type { ReviewCommandId } from "./commands.ts";
import type { ReviewOverlay } from "./review-overlay.ts";
import { canReviewInNote } from "./suggestions.ts";

export interface ReviewBar {
  readonly el: HTMLElement;
  render(overlay: ReviewOverlay): void;
  focus(): void;
  dispose(): void;
}

interface ReviewBarEvents {
  executeCommand(id: ReviewCommandId): void;
  focusEditor(): void;
}

function formatStatus(run: RunState, { input, suggestions }: ReviewOverlay): string {
  const { pending, dropped, acceptedCount } = suggestions;
  const attempt = run.attempts.at(-1);
  const flaggedCount = pending.filter(({ proposed }) =>
    proposed.indices.some((index) => input.findingsByChange.has(index)),
  ).length;
  const isUnchanged = input.review?.getChanges().length === 0;
  return [
    hasPendingAttempt(run) && attempt && formatStreamingState(attempt.streaming),
    input.review && (isUnchanged ? "No changes" : `${formatCount(pending.length, "change")} left`),
    flaggedCount > 0 && `${flaggedCount} with findings`,
    acceptedCount > 0 && `${acceptedCount} accepted`,
    dropped.length > 0 && `${dropped.length} dropped by edits`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Why the selected attempt did not finish, and its warnings. */
function listProblems(run: RunState): Problem[] {
  const result = getSelectedAttempt(run)?.result;
  if (!result || hasPendingAttempt(run)) return [];
  const { status, problem } = result.generation;
  const stopped: Problem = { severity: "warning", code: "stopped", message: "Stopped." };
  return [...(status === "ready" ? [] : [problem ?? stopped]), ...getWarnings(result)];
}

/** A button with a label that a narrow bar reduces to its icon. */
function createCollapsibleButton(parent: HTMLElement, icon: string, label: string, onClick: () => void) {
  const el = createButton(parent, label, onClick);
  el.addClass("skill-runner-collapsible");
  el.setAttr("aria-label", label);
  setIcon(el.createDiv({ prepend: true, attr: { "aria-hidden": "true" } }), icon);
  return el;
}

export function createReviewBar(activeRun: ActiveRun, host: RunHost, events: ReviewBarEvents): ReviewBar {
  const { session, title } = activeRun;
  const el = createDiv({
    cls: "skill-runner-review-bar",
    attr: { role: "region", "aria-label": `Review of ${title}` },
  });
  const row = el.createDiv({ cls: "skill-runner-review-row" });
  const summary = row.createDiv({ cls: "skill-runner-review-summary" });
  summary.createEl("strong", { text: title });
  const statusEl = summary.createSpan({ attr: { role: "status" } });
  const attemptSelect = row.createEl("select", { cls: "dropdown", attr: { "aria-label": "Attempt" } });
  attemptSelect.addEventListener("change", () =>
    session.dispatch({ type: "show", attempt: attemptSelect.selectedIndex }),
  );

  const actions = row.createDiv({ cls: "skill-runner-review-actions" });
  const bindCommand = (id: ReviewCommandId) => () => events.executeCommand(id);
  const changeButtons = [
    createIconButton(actions, "chevron-up", "Previous change", bindCommand("previous-change")),
    createIconButton(actions, "chevron-down", "Next change", bindCommand("next-change")),
    createButton(actions, "Accept all", bindCommand("accept-all")),
    createButton(actions, "Reject all", bindCommand("reject-all")),
  ];
  changeButtons[2]?.addClass("mod-cta");
  const rerun = () => void session.startAttempt(createRetryOptions(getSelectedAttempt(session.getState())));
  const rerunButton = createCollapsibleButton(actions, "refresh-cw", "Re-run", rerun);
  const refineButton = createCollapsibleButton(actions, "pencil", "Refine", () => setRefining(!refineInput.isShown()));
  const stopButton = createButton(actions, "Stop", () => session.stopAttempt());
  const windowButtons = row.createDiv({ cls: "skill-runner-review-window" });
  const attemptCommands = ATTEMPT_COMMAND_FACTORIES.map((createCommand) => createCommand(activeRun, host));
  const renderCommands = createCommandBar(windowButtons, attemptCommands, bindCommand("close-review"));
  const dialogButton = createIconButton(windowButtons, "maximize-2", "Review in dialog", bindCommand("review-in-note"));
  createIconButton(windowButtons, "x", "Close review", bindCommand("close-review"));

  const refineEl = el.createDiv({ cls: "skill-runner-review-refine" });
  const refineInput = refineEl.createEl("input", {
    type: "text",
    placeholder: "Refine: shorter, keep the first sentence…",
    attr: { "aria-label": "Follow-up instruction", dir: "auto", enterkeyhint: "send" },
  });
  const sources = createFollowUpSources(refineEl, [refineInput], activeRun, host);
  const renderParts = createPartList(el, (options) => void session.startAttempt(options));
  const renderCheckStatus = createCheckStatus(el, session);
  const messagesEl = el.createDiv({ attr: { role: "status" } });
  const renderRejections = createRejectionList(el, {
    overruleLabel: "Suggest anyway",
    dispatch: (event) => session.dispatch(event),
  });

  function setRefining(isRefining: boolean): void {
    refineEl.toggle(isRefining);
    refineButton.setAttr("aria-expanded", String(isRefining));
    if (isRefining) refineInput.focus();
  }
  setRefining(false);
  refineInput.addEventListener("input", () => session.dispatch({ type: "draft", text: refineInput.value }));
  refineInput.addEventListener("keydown", (event) => {
    const isSubmit = event.key === "Enter" && !event.isComposing && !event.defaultPrevented;
    const options = isSubmit && createFollowUpOptions(session.getState(), refineInput.value);
    if (!options) return;
    // The same key would otherwise press Stop, which gets the focus.
    event.preventDefault();
    sources.commit();
    refineButton.focus();
    setRefining(false);
    session.dispatch({ type: "draft", text: "" });
    void session.startAttempt(options);
  });
  el.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    event.stopPropagation();
    setRefining(false);
    events.focusEditor();
  });

  function renderRun(run: RunState): void {
    const isPending = hasPendingAttempt(run);
    const listedAttempts = run.attempts.length > 1 ? run.attempts : [];
    attemptSelect.toggle(listedAttempts.length > 0);
    listedAttempts.forEach((attempt, index) => {
      const option = attemptSelect.options[index] ?? attemptSelect.createEl("option");
      updateText(option, `${index + 1} of ${run.attempts.length} · ${getAttemptBadge(run, attempt).text}`);
    });
    attemptSelect.selectedIndex = run.selectedIndex;
    for (const button of [rerunButton, refineButton]) button.toggle(!isPending);
    stopButton.toggle(isPending);
    renderCommands(run);
    renderParts(run);
    renderCheckStatus(canReviewInNote(run));
    refineButton.disabled = !getUsableReview(run);
    if (refineInput.value !== run.followUpDraft) refineInput.value = run.followUpDraft;
    renderMessagesIfChanged([getSelectedAttempt(run)?.result?.generation, isPending, run.resolution], () => {
      messagesEl.empty();
      const rows = [...listProblems(run), ...collectRunProblems(run, activeRun.capture)].map((problem) => {
        const messageRow = renderMessage(messagesEl, problem.severity, formatProblem(problem));
        if (problem.code === SKIPPED_BLOCKS_CODE) createButton(messageRow, "Send all blocks", rerun);
        return messageRow;
      });
      if (!isPending && getUsableReview(run) && !canReviewInNote(run)) {
        const text = getQuestions(run) ? "The model has a question." : "The reply is not a new version of the passage.";
        createButton(renderMessage(messagesEl, "info", text), "Open", bindCommand("review-in-note"));
      }
      const recovery = getRecoveryAction(run);
      if (recovery && rows[0]) createButton(rows[0], recovery.label, () => void session.startAttempt(recovery.options));
    });
  }

  const focusBar = () =>
    [...changeButtons, rerunButton, stopButton, dialogButton]
      .find((button) => !button.disabled && button.isShown())
      ?.focus();
  const renderMessagesIfChanged = createRenderGuard();
  const renderIfChanged = createRenderGuard();
  return {
    el,
    focus: focusBar,
    dispose: () => sources.dispose(),
    render(overlay) {
      const run = session.getState();
      const { pending, dropped, acceptedCount } = overlay.suggestions;
      const { review, findingsByChange } = overlay.input;
      renderIfChanged([run, review, findingsByChange, pending.length, dropped.length, acceptedCount], () => {
        const focusedElement = el.querySelector<HTMLButtonElement>(":focus");
        renderRun(run);
        renderRejections(review);
        updateText(statusEl, formatStatus(run, overlay));
        for (const button of changeButtons) button.disabled = pending.length === 0;
        if (focusedElement && (focusedElement.disabled || !el.matches(":focus-within") || !focusedElement.isShown()))
          focusBar();
      });
    },
  };
}
