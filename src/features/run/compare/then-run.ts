import { refitText } from "../../../core/passage/fit/refit.ts";
import { mapGaps } from "../../../core/passage/gaps.ts";
import { getNoteReviewTexts } from "../../../core/runs/note-review/state.ts";
import { getUsableReview, hasPendingAttempt } from "../../../core/runs/state.ts";
import { captureRange } from "../../../hosts/obsidian/editor/capture.ts";
import { notifyProblems } from "../../components/notices.ts";
import type { ActiveRun, RunHost } from "../active-run.ts";

/** In the note, the accepted text is what the note has. In the dialog it is the result, which must be able to replace it. */
export function canRunOnResult(run: ActiveRun): boolean {
  const state = run.session.getState();
  if (state.input.outputKind !== "rewrite" || hasPendingAttempt(state) || !getUsableReview(state)) return false;
  if (run.getPresenterId() === "inline") return getNoteReviewTexts(state) !== null;
  return run.capture.trackedPassage.locate().status === "intact";
}

/**
 * Opens the picker for a run on the accepted text of `run`. Cancelling it returns to `run`. A result that is not in the
 * note is not written first: the new run shows only its own changes, and its Replace writes the work of both.
 */
export function pickNextSkill(run: ActiveRun, host: RunHost, closeRun: () => void): void {
  const review = canRunOnResult(run) ? getUsableReview(run.session.getState()) : null;
  const isInNote = run.getPresenterId() === "inline";
  closeRun();
  const { range } = run.capture.trackedPassage.locate();
  if (!review || !range) return run.present();
  const capture = captureRange(host.app, range, host.store.get().noteContext);
  if (!capture.ok) return notifyProblems([capture.problem]);
  const { passage } = capture.value;
  const text = isInNote ? passage.text : refitText(review.passage, passage, review.getResult());
  const { gaps } = run.session.getState().input;
  host.pickSkill(
    {
      ...capture.value,
      passage: { ...passage, text },
      gaps: gaps && mapGaps(review.passage.text, gaps, text),
      isUnwritten: text !== passage.text,
    },
    { presenterId: isInNote ? "inline" : "dialog", onCancel: () => run.present() },
  );
}
