import { Platform, type App } from "obsidian";
import { LONG_PASSAGE_CHARS, type Review } from "../../../core/runs/review.ts";
import {
  getReview,
  getSelectedAttempt,
  getUsableReview,
  hasPendingAttempt,
  isFinished,
  type RunState,
} from "../../../core/runs/state.ts";
import type { KeyBinding } from "../../components/controls.ts";
import { KeyboardModal } from "../../components/dialog.ts";
import type { TextField } from "../../components/sources/link-completion.ts";
import type { FollowUpSources } from "../follow-up-sources.ts";
import { createInterviewActions, getMainActionId, listOutputActions } from "../kinds/actions.ts";
import { KIND_VIEWS } from "../kinds/registry.ts";
import { saveDiffPosition } from "../parts/diff-position.ts";
import { createPartList } from "../parts/part-list.ts";
import { createRejectionList } from "../rejections/rejection-list.ts";
import { createActionButtons } from "./actions.ts";
import { createBody, resolveView } from "./body.ts";
import { createCommandBar, type PreviewCommand } from "./commands.ts";
import { createFindingList } from "./findings.ts";
import { createHeader } from "./header.ts";
import { createKeyHints, KEY_BINDINGS } from "./key-bindings.ts";
import { createMessageList } from "./messages.ts";
import { createRetryControls } from "./retry-controls.ts";
import { VIEW_LABELS, type PreviewEvents, type PreviewState, type PreviewView } from "./state.ts";
import { createToolbar } from "./toolbar.ts";

export interface PreviewDialog {
  /** Renders the current state: synchronously, or in the next animation frame while text is streaming. */
  update(): void;
  close(): void;
}

/** The parts of the dialog that need more of the run than its state. */
export interface PreviewExtensions {
  readonly commands: readonly PreviewCommand[];
  /** Returns the switch's render function. */
  createKindSwitch(parent: HTMLElement): () => void;
  createCheckStatus(parent: HTMLElement): (isVisible: boolean) => void;
  createSources(parent: HTMLElement, textFields: readonly TextField[]): FollowUpSources;
}

const ELAPSED_TIME_INTERVAL_MS = 100;
const RECHECK_DEBOUNCE_MS = 200;
const MIN_TALL_PASSAGE_CHARS = 800;

function getSelectedReview(run: RunState): Review | null {
  const attempt = getSelectedAttempt(run);
  return isFinished(attempt) ? getReview(run, attempt) : null;
}

export function openPreview(
  app: App,
  getState: () => PreviewState,
  events: PreviewEvents,
  extensions: PreviewExtensions,
): PreviewDialog {
  const { commands } = extensions;
  const modal = new KeyboardModal(app, () => {
    win.clearInterval(elapsedTimer);
    win.clearTimeout(recheckTimer);
    if (frame !== null) win.cancelAnimationFrame(frame);
    sources.dispose();
    events.onClose();
  });
  modal.modalEl.addClass("skill-runner-preview");
  let state = getState();
  let isLeftForWriting = false;
  // Runs after the modal has restored the editor's selection.
  modal.setCloseCallback(() => (isLeftForWriting || hasPendingAttempt(state.run)) && events.collapseSelection());
  function keepWriting(): void {
    isLeftForWriting = true;
    modal.close();
  }
  let selectedView: PreviewView | null = null;
  let view: PreviewView = "context";
  let mainActionId: string | null = null;
  let renderedQuestions: string | null = null;
  let frame: number | null = null;
  let recheckTimer: number | undefined;
  const title = state.run.input.skill?.name ?? "Instruction";
  modal.setTitle(title);
  modal.modalEl.toggleClass("is-tall", state.run.input.passage.text.length > MIN_TALL_PASSAGE_CHARS);

  function selectView(next: PreviewView): void {
    selectedView = next;
    if (next !== "edit") body.el.focus({ preventScroll: true });
    render();
  }
  function revealChange(change: number): void {
    if (!body.getDiffView()) selectView("diff");
    body.getDiffView()?.focusChange(change);
  }
  const getKindView = () => KIND_VIEWS[state.run.input.outputKind];
  const selectAttempt = (attempt: number) => events.dispatch({ type: "show", attempt });

  const { contentEl } = modal;
  const renderHeader = createHeader(contentEl, selectAttempt);
  const toolbarEl = contentEl.createDiv({ cls: "skill-runner-toolbar" });
  const renderKindSwitch = extensions.createKindSwitch(toolbarEl);
  const renderToolbar = createToolbar(toolbarEl, { selectView, review: (event) => events.dispatch(event) });
  const renderParts = createPartList(contentEl, (options) => events.startAttempt(options));
  const renderCheckStatus = extensions.createCheckStatus(contentEl);
  const scroller = contentEl.createDiv({ cls: "skill-runner-scroller" });
  const renderMessages = createMessageList(scroller, events, () => retryControls.recover());
  const renderFindings = createFindingList(scroller, {
    undoFindings: (findings) => events.dispatch({ type: "undo", findings }),
    fixFinding: (finding) => events.dispatch({ type: "fix", finding }),
    canRevealChanges: () => getKindView().listsChanges || getKindView().views.includes("diff"),
    revealChange,
  });
  const renderRejections = createRejectionList(scroller, {
    overruleLabel: "Accept",
    dispatch: (event) => events.dispatch(event),
    revealChange,
  });
  const body = createBody(scroller, events);
  const sourcesEl = contentEl.createDiv({ cls: "skill-runner-run-sources" });
  const retryControls = createRetryControls(contentEl, events, keepWriting, () => sources.commit());
  const sources = extensions.createSources(sourcesEl, retryControls.textFields);
  const footer = contentEl.createDiv({ cls: "skill-runner-footer" });
  const closeDialog = () => modal.close();
  const renderCommands = createCommandBar(footer, commands, closeDialog);
  const actionButtons = createActionButtons(footer);
  const renderKeyHints = createKeyHints(contentEl);

  function render(next = getState()): void {
    const previousRun = state.run;
    state = next;
    const { run } = state;
    if (run.attempts.length > previousRun.attempts.length) {
      if (selectedView === "edit" || selectedView === "context") selectedView = null;
      body.el.focus({ preventScroll: true });
    }
    const [previousReview, currentReview] = [previousRun, run].map(getSelectedReview);
    contentEl.win.clearTimeout(recheckTimer);
    if (
      previousReview !== currentReview &&
      previousReview?.getChanges === currentReview?.getChanges &&
      body.getDiffView() &&
      run.input.passage.text.length >= LONG_PASSAGE_CHARS
    ) {
      // In a long text, a toggled change is rendered at once. The checks and the counts are debounced.
      recheckTimer = contentEl.win.setTimeout(() => render(), RECHECK_DEBOUNCE_MS);
      return body.render(state, view);
    }
    const previousResult = previousRun.attempts[run.selectedIndex]?.result;
    const hasNewText = previousResult?.generation !== getSelectedAttempt(run)?.result?.generation;
    const restorePosition =
      hasNewText && previousResult?.isInterim && saveDiffPosition(scroller, previousReview?.getChanges() ?? []);
    view = resolveView(state, selectedView);
    const isAsking = state.questions !== null;
    const isRewrite = run.input.outputKind === "rewrite";
    // The main action of a rewrite depends on its findings, which would need a new diff on every keystroke.
    if (!(isRewrite && view === "edit" && currentReview?.isEdited)) mainActionId = getMainActionId(state);
    const showsFindings = view !== "edit" && view !== "context" && !isAsking;
    renderHeader(run, view === "edit");
    renderKindSwitch();
    renderToolbar(state, view);
    renderParts(run);
    renderCheckStatus(showsFindings);
    renderMessages(state, showsFindings && isRewrite && mainActionId !== "replace");
    renderFindings((showsFindings && getUsableReview(run)?.getFindings()) || []);
    renderRejections(showsFindings ? getUsableReview(run) : null);
    body.render(state, view);
    retryControls.render(state);
    renderCommands(run);
    actionButtons.render(
      isAsking
        ? createInterviewActions(state, (isFinal) => retryControls.submitAnswer(isFinal))
        : { actions: listOutputActions(state, events), mainId: mainActionId },
    );
    const { views, listsChanges } = getKindView();
    renderKeyHints(views.length, !isAsking && (listsChanges || views.includes("diff")));
    if (restorePosition) restorePosition(currentReview?.getChanges() ?? []);
    else if (hasNewText) scroller.scrollTop = 0;
    if (state.questions !== renderedQuestions || run.attempts.length > previousRun.attempts.length)
      body.el.querySelector(".is-current")?.scrollIntoView({ block: "nearest" });
    // The arrow keys must keep working while the user steps through the attempts.
    const hasNewQuestions = isAsking && renderedQuestions === null && run.selectedIndex === previousRun.selectedIndex;
    if (hasNewQuestions && !Platform.isMobile) retryControls.focusRefine();
    renderedQuestions = state.questions;
    // The control that had the focus may just have been removed, hidden or disabled.
    const focused = contentEl.doc.activeElement;
    if (!focused || focused === contentEl.doc.body || focused.matches(":disabled"))
      body.el.focus({ preventScroll: true });
  }

  const bindKeys = (keys: KeyBinding, handle: () => boolean | void) => modal.registerKey(keys, handle);
  const isTyping = () => Boolean(contentEl.doc.activeElement?.matches("input:not([type=checkbox]), textarea, select"));
  const bindPlainKey = (key: string, handle: () => boolean | void) =>
    modal.registerKey({ modifiers: [], key }, () => !isTyping() && handle(), { repeats: true });
  const focusNextChange = (step: 1 | -1) => {
    body.getDiffView()?.focusAdjacentChange(step);
    return body.getDiffView() !== null;
  };

  bindKeys(KEY_BINDINGS.mainAction, () => retryControls.submitFocusedFollowUp() || actionButtons.executeMainAction());
  for (const keys of [KEY_BINDINGS.secondaryAction, KEY_BINDINGS.copy])
    bindKeys(keys, () => actionButtons.executeKeyBinding(keys));
  for (const command of commands) {
    if (command.keyBinding)
      bindKeys(command.keyBinding, () => command.isAvailable(state.run) && command.execute(closeDialog));
  }
  bindKeys(KEY_BINDINGS.escape, () => (hasPendingAttempt(state.run) ? events.stop() : modal.close()));
  bindKeys(KEY_BINDINGS.keepWriting, keepWriting);
  bindKeys(KEY_BINDINGS.rerun, () => retryControls.rerun());
  bindKeys(KEY_BINDINGS.refine, () => retryControls.focusRefine());
  bindKeys(KEY_BINDINGS.edit, () => selectView(view === "edit" ? "diff" : "edit"));
  Object.keys(VIEW_LABELS).forEach((_, index) =>
    bindKeys({ modifiers: ["Mod"], key: String(index + 1) }, () => selectView(getKindView().views[index] ?? view)),
  );
  bindPlainKey("ArrowLeft", () => selectAttempt(state.run.selectedIndex - 1));
  bindPlainKey("ArrowRight", () => selectAttempt(state.run.selectedIndex + 1));
  bindPlainKey("ArrowDown", () => focusNextChange(1));
  bindPlainKey("ArrowUp", () => focusNextChange(-1));
  bindPlainKey(" ", () => body.getDiffView()?.toggleFocusedChange() ?? false);

  modal.open();
  const { win } = contentEl;
  const elapsedTimer = win.setInterval(
    () => hasPendingAttempt(state.run) && renderToolbar(state, view),
    ELAPSED_TIME_INTERVAL_MS,
  );
  body.el.focus();
  render();

  return {
    update() {
      const next = getState();
      const { run } = next;
      const isStreaming =
        run.selectedIndex === state.run.selectedIndex && getSelectedAttempt(run)?.streaming.phase === "writing";
      if (!isStreaming) return render(next);
      frame ??= win.requestAnimationFrame(() => {
        frame = null;
        render();
      });
    },
    close: closeDialog,
  };
}
