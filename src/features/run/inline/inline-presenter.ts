import { showNotice } from "../../components/notices.ts";
import type { ActiveRun, RunHost, RunPresenter } from "../active-run.ts";
import type { PreviewCommand } from "../preview/commands.ts";
import { createNoteReview } from "./note-review.ts";
import { findPassageEditors } from "./passage-editors.ts";
import { canReviewInNote } from "./suggestions.ts";

/** Suggestions are drawn against the note, which lacks the text that such a run started from until it is replaced. */
const isBaseUnwritten = ({ capture, session }: ActiveRun) =>
  capture.isUnwritten === true && !session.getState().writes?.some(({ replacement }) => replacement);

/** Presents a run as suggestions in the editors of its note. */
export function createInlinePresenter(run: ActiveRun, host: RunHost): RunPresenter {
  const { capture } = run;
  let noteReview: ReturnType<typeof createNoteReview> | null = null;
  let isDisposed = false;

  async function openReview(): Promise<void> {
    const { input, attempts } = run.session.getState();
    if (input.outputKind !== "rewrite" || attempts.length === 0) return run.present("dialog");
    if (isBaseUnwritten(run)) {
      showNotice("This run continues from a result that is not in the note yet, so it is reviewed in the dialog.");
      return run.present("dialog");
    }
    if (!noteReview && capture.trackedPassage.locate().status === "away") await capture.trackedPassage.revealNote();
    if (isDisposed) return;
    const editors = noteReview ? null : findPassageEditors(host.app, capture);
    if (editors) noteReview = createNoteReview(run, host, editors);
    if (noteReview) return noteReview.focus();
    showNotice("The passage can no longer be found in its note, so it cannot be reviewed there.");
    run.present("dialog");
  }

  return {
    open: () => void openReview(),
    isOpen: () => noteReview?.isShown() ?? true,
    dispose() {
      isDisposed = true;
      noteReview?.dispose();
    },
  };
}

export const createReviewInNoteCommand = (run: ActiveRun): PreviewCommand => ({
  label: "Review in note",
  icon: "file-diff",
  placement: "toolbar",
  isAvailable: (state) => canReviewInNote(state) && !isBaseUnwritten(run),
  execute: () => run.present("inline"),
});

/** Moves the run that the user is looking at between the dialog and the note, or else the newest run into its note. */
export function toggleNoteReview({ app, ...host }: RunHost): void {
  const runs = host.listRuns().filter(({ session }) => canReviewInNote(session.getState()));
  const dialogRun = runs.find((run) => run.getPresenterId() === "dialog" && run.isOpen());
  const isInActiveNote = (run: ActiveRun) => run.capture.file === app.workspace.getActiveFile();
  const inlineRun = runs.find((run) => run.getPresenterId() === "inline" && run.isOpen() && isInActiveNote(run));
  const run = dialogRun ?? inlineRun ?? runs.find(isInActiveNote) ?? runs[0];
  if (run) run.present(run === inlineRun ? "dialog" : "inline");
  else showNotice("There is no rewrite to review. Run a skill on a passage first.");
}
