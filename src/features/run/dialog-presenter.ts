import type { Modal } from "obsidian";
import { formatCount } from "../../core/base/format.ts";
import type { CopyAction, WriteAction } from "../../core/generation/outputs/output-handler.ts";
import { getOutputHandler } from "../../core/generation/outputs/registry.ts";
import type { RunInput } from "../../core/generation/request.ts";
import { mapGaps } from "../../core/passage/gaps.ts";
import { getQuestions } from "../../core/runs/output/conversation.ts";
import { createRemainderOptions } from "../../core/runs/parts/part-options.ts";
import {
  canApplyAction,
  getActionInput,
  getSelectedAttempt,
  getUsableReview,
  hasPendingAttempt,
  type AttemptOptions,
  type RunState,
} from "../../core/runs/state.ts";
import { captureRange, readEditorPassage } from "../../hosts/obsidian/editor/capture.ts";
import { copyText } from "../components/clipboard.ts";
import { notifyProblems, showNotice } from "../components/notices.ts";
import type { ActiveRun, RunHost, RunPresenter } from "./active-run.ts";
import { createCheckStatus } from "./check-status.ts";
import { createDialogCommands } from "./dialog-commands.ts";
import { createFollowUpSources } from "./follow-up-sources.ts";
import { createKindSwitch } from "./kinds/kind-switch.ts";
import { loadLastDocumentAction, saveLastDocumentAction } from "./kinds/last-action.ts";
import { openNewNoteForm } from "./kinds/new-note.ts";
import { createQuestionTracker } from "./kinds/question-tracker.ts";
import type { PlannedRequest } from "./preview/context-panel.ts";
import { openPreview, type PreviewDialog } from "./preview/preview.ts";
import type { PreviewEvents, PreviewState } from "./preview/state.ts";
import { collectRunProblems } from "./run-problems.ts";

function describeOutcome(run: RunState): string {
  const attempt = run.attempts.at(-1) ?? null;
  if (getQuestions(run, attempt) !== null) return "has questions";
  const review = attempt?.result?.generation.status === "ready" ? getUsableReview(run, attempt) : null;
  if (!review) return "did not finish";
  const findingCount = review.getFindings().length;
  return findingCount > 0 ? `is ready, with ${formatCount(findingCount, "finding")}` : "is ready";
}

/** Presents a run in the preview dialog, and in notices while the dialog is closed. */
export function createDialogPresenter(activeRun: ActiveRun, host: RunHost): RunPresenter {
  const { app, store } = host;
  const { session, capture, setup, title } = activeRun;
  const { trackedPassage } = capture;
  let previousRun = session.getState();
  let runProblems = collectRunProblems(previousRun, capture);
  let dialog: PreviewDialog | null = null;
  let newNoteModal: Modal | null = null;
  let lastDocumentAction: string | null = null;
  const questionTracker = createQuestionTracker(session, () => dialog?.update());
  let plan: PlannedRequest | null = null;
  let plannedInput: RunInput | null = null;
  let isDisposed = false;
  /** Whether the pending attempt is stopped by an action that closes the dialog, so that its end needs no notice. */
  let isAttemptAbandoned = false;

  /** Computes the next request for the Context view, whenever its files or sources have been read. */
  async function updatePlan({ input, resolution }: RunState): Promise<void> {
    if (!resolution || input === plannedInput) return;
    plannedInput = input;
    const nextPlan = await setup.planRequest(await session.createRequest());
    if (input === plannedInput) plan = nextPlan;
    dialog?.update();
  }

  const unsubscribe = session.subscribe(() => {
    const run = session.getState();
    const attempt = getSelectedAttempt(run);
    if (run.input !== previousRun.input || attempt?.request !== getSelectedAttempt(previousRun)?.request)
      runProblems = collectRunProblems(run, capture);
    // The Context view shows the plan only if there is no sent request to show.
    if (!attempt || (attempt.result && !attempt.request)) void updatePlan(run);
    if (!dialog && hasPendingAttempt(previousRun) && !hasPendingAttempt(run)) {
      trackedPassage.setHighlighted(false);
      if (!isAttemptAbandoned)
        showNotice(`${title} ${describeOutcome(run)}.`, { label: "Review", onClick: () => activeRun.present() });
    }
    previousRun = run;
    dialog?.update();
  });

  function getPreviewState(): PreviewState {
    const { status, range } = trackedPassage.locate();
    return {
      run: session.getState(),
      questions: questionTracker.getQuestions(),
      lastDocumentAction,
      passageStatus: status,
      canInsertBelow: range !== null && !trackedPassage.isPartialEditor,
      canRunAgain: range !== null && range.from < range.to,
      runProblems,
      plan,
      connections: store.get().connections,
    };
  }

  /** `options` are those of the first attempt. The new run then stays in the dialog. */
  function runOnCurrentText(options?: AttemptOptions): void {
    const { range } = trackedPassage.locate();
    if (!range) return;
    isAttemptAbandoned = true;
    session.stopAttempt();
    dialog?.close();
    const nextCapture = captureRange(app, range, store.get().noteContext);
    if (!nextCapture.ok) return notifyProblems([nextCapture.problem]);
    const { skill, instruction, outputKind, sources, passage, gaps } = session.getState().input;
    const nextGaps = gaps && mapGaps(passage.text, gaps, nextCapture.value.passage.text);
    const launch = { capture: { ...nextCapture.value, gaps: nextGaps }, skillName: skill?.name ?? null };
    const parameters = { instruction, outputKind, sourceLinks: sources };
    void host.launchRun({ ...launch, parameters, ...(options && { attempt: options, presenterId: "dialog" }) });
  }

  async function writeResult(action: WriteAction): Promise<void> {
    if (!canApplyAction(session.getState(), action)) return;
    // Closing restores the focus and the selection, which must happen before the edit.
    isAttemptAbandoned = true;
    dialog?.close();
    // A write focuses the editor. If another dialog is open, keystrokes would then edit the note behind it.
    const focusedElement = activeDocument.querySelector<HTMLElement>(".modal-container :focus");
    const remainderOptions = action.effect === "replace" ? createRemainderOptions(session.getState()) : null;
    const result = await session.writeResult(action);
    focusedElement?.focus();
    if (result.ok && remainderOptions) runOnCurrentText(remainderOptions);
    if (result.ok) return;
    openDialog();
    notifyProblems([result.problem]);
  }

  async function copyResult(action: CopyAction): Promise<void> {
    const output = getActionInput(session.getState(), action);
    if (output) await copyText(action.getText(output));
  }

  const events: PreviewEvents = {
    dispatch: (event) => session.dispatch(event),
    startAttempt: (options) => void session.startAttempt(options),
    stop: () => session.stopAttempt(),
    applyAction(action) {
      saveLastDocumentAction(store, session.getState(), action.id);
      void (action.effect === "copy" ? copyResult(action) : writeResult(action));
    },
    createNote() {
      newNoteModal = openNewNoteForm(activeRun, host, () => {
        saveLastDocumentAction(store, session.getState(), "newNote");
        isAttemptAbandoned = true;
        session.stopAttempt();
        dialog?.close();
      });
    },
    setOutputKind: (outputKind) => session.setOutputKind(outputKind),
    setAsking: questionTracker.setAsking,
    getReplacementText() {
      const run = session.getState();
      const action = getOutputHandler(run.input.outputKind).actions.at(-1);
      const { status, range } = trackedPassage.locate();
      const output = action && getActionInput(run, action);
      if (action?.effect !== "replace" || !output || !range || status !== "intact") return null;
      const { passage } = readEditorPassage(range);
      return action.createChange(output, { ...range, passage, noteText: range.view.state.doc.toString() }).insert;
    },
    toggleModelTypography() {
      session.dispatch({ type: "toggle-variant", variant: "modelTypographyText" });
      const usedVariants = getSelectedAttempt(session.getState())?.result?.usedVariants ?? [];
      setup.setChangeExpected("typography", usedVariants.includes("modelTypographyText"));
    },
    revealNote() {
      dialog?.close();
      void trackedPassage.revealNote().finally(openDialog);
    },
    runOnCurrentText: () => runOnCurrentText(),
    openSettings() {
      dialog?.close();
      host.openSettings();
    },
    listModelIds: (connectionId) => setup.listModelIds(connectionId),
    setFileIncluded(path, isIncluded) {
      setup.setFileIncluded(path, isIncluded);
      session.reloadReferences();
    },
    collapseSelection: () => trackedPassage.collapseSelection(),
    onClose() {
      dialog = null;
      session.cancelPrefetch();
      if (isDisposed) return;
      session.meaningCheck?.pause();
      trackedPassage.setHighlighted(hasPendingAttempt(session.getState()));
      if (session.getState().attempts.length === 0) activeRun.dispose();
    },
  };

  function openDialog(): void {
    if (dialog || isDisposed) return;
    isAttemptAbandoned = false;
    trackedPassage.setHighlighted(false);
    lastDocumentAction = loadLastDocumentAction(store, session.getState());
    dialog = openPreview(app, getPreviewState, events, {
      commands: [...createDialogCommands(activeRun, host), questionTracker.answerCommand],
      createCheckStatus: (parent) => createCheckStatus(parent, session),
      createKindSwitch: (parent) => createKindSwitch(parent, activeRun, host),
      createSources: (parent, textFields) => createFollowUpSources(parent, textFields, activeRun, host),
    });
  }

  return {
    open: openDialog,
    isOpen: () => dialog !== null,
    dispose() {
      isDisposed = true;
      unsubscribe();
      newNoteModal?.close();
      dialog?.close();
      trackedPassage.setHighlighted(false);
    },
  };
}
