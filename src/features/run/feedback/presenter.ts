import type { WorkspaceLeaf } from "obsidian";
import { getQuestions } from "../../../core/runs/output/conversation.ts";
import { getSelectedAttempt, hasPendingAttempt, isFinished, type RunState } from "../../../core/runs/state.ts";
import { showNotice } from "../../components/notices.ts";
import type { ActiveRun, RunHost, RunPresenter } from "../active-run.ts";
import type { PreviewCommand } from "../preview/commands.ts";
import { FEEDBACK_VIEW_TYPE, FeedbackView } from "./feedback-view.ts";
import { mountFeedbackPane } from "./pane.ts";

const hasFeedbackText = (state: RunState) =>
  state.input.outputKind === "feedback" &&
  !hasPendingAttempt(state) &&
  Boolean(getSelectedAttempt(state)?.result?.review.proposedText);

/** Whether the run belongs in the side pane. The dialog shows it while it streams, fails or asks questions. */
export const isFeedbackReady = (state: RunState): boolean =>
  hasFeedbackText(state) &&
  getSelectedAttempt(state)?.result?.generation.status === "ready" &&
  getQuestions(state) === null;

export const createOpenInPaneCommand = (run: ActiveRun): PreviewCommand => ({
  label: "Open in side pane",
  icon: "panel-right",
  placement: "toolbar",
  isAvailable: hasFeedbackText,
  execute(closeDialog) {
    closeDialog();
    run.present("feedback");
  },
});

/** Presents a run's finished feedback in the side pane, which shows one run at a time. */
export function createFeedbackPresenter(run: ActiveRun, host: RunHost): RunPresenter {
  const { workspace } = host.app;
  /** The leaf whose view has this run's content. */
  let leaf: WorkspaceLeaf | null = null;
  let isOpenRequested = false;
  let isDisposed = false;

  async function openPane(): Promise<void> {
    isOpenRequested = true;
    const sideLeaf = await workspace.ensureSideLeaf(FEEDBACK_VIEW_TYPE, "right", { active: true, reveal: true });
    await sideLeaf.loadIfDeferred();
    const { view } = sideLeaf;
    const attempt = getSelectedAttempt(run.session.getState());
    if (isDisposed || !(view instanceof FeedbackView) || !isFinished(attempt)) return;
    if (leaf !== sideLeaf) {
      // The selection would hide the marks, and the next keystroke would delete the passage.
      run.capture.trackedPassage.collapseSelection();
      view.setContent((parent) => {
        const unmountPane = mountFeedbackPane(parent, run, host, attempt);
        leaf = sideLeaf;
        return () => {
          leaf = null;
          unmountPane();
        };
      });
    }
    view.contentEl.querySelector<HTMLElement>("[tabindex]")?.focus();
  }

  run.capture.trackedPassage.setHighlighted(false);
  // The writer has left the dialog to keep writing, so the pane must not take the focus.
  queueMicrotask(() => {
    if (isOpenRequested || isDisposed) return;
    showNotice(`${run.title} is ready.`, { label: "Review", onClick: () => run.present() });
  });

  return {
    open: () => void openPane(),
    isOpen: () => leaf !== null,
    dispose() {
      isDisposed = true;
      leaf?.detach();
    },
  };
}
