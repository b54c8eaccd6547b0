import type { Change } from "../../../core/diff/changes.ts";
import type { NoteReviewState } from "../../../core/runs/note-review/state.ts";
import { getUsableReview, type RunState } from "../../../core/runs/state.ts";
import type { ActiveRun } from "../active-run.ts";
import { getPassageEdits, type NoteEdits } from "./note-edits.ts";
import { listProposedChanges } from "./suggestions.ts";

const getChangeKey = ({ from, to, insert }: Change) => `${from} ${to} ${insert}`;

/** An edit is accepted if any attempt proposes it, or if it was accepted before. */
function createNoteReviewState(run: RunState, edits: readonly Change[]): NoteReviewState {
  const acceptedKeys = new Set(
    [
      ...run.attempts.flatMap((attempt) => listProposedChanges(getUsableReview(run, attempt))),
      ...(run.noteReview?.edits.filter(({ isAccepted }) => isAccepted) ?? []),
    ].map(getChangeKey),
  );
  return { edits: edits.map((edit) => ({ ...edit, isAccepted: acceptedKeys.has(getChangeKey(edit)) })) };
}

/**
 * Copies `noteEdits` to the session, for the history, and to the tracked passage, for the dialog. The dialog may replace
 * a passage that holds accepted changes, and never one that holds the user's own edits.
 */
export function storeEdits({ session, capture: { trackedPassage } }: ActiveRun, noteEdits: NoteEdits): void {
  const run = session.getState();
  const { range, edits } = getPassageEdits(noteEdits, listProposedChanges(getUsableReview(run)));
  const noteReview = createNoteReviewState(run, edits);
  const { view } = trackedPassage.locate().range ?? {};
  if (view?.state.doc.eq(noteEdits.doc)) view.dispatch({ effects: trackedPassage.createMoveEffect(range) });
  if (edits.length > 0 && noteReview.edits.every(({ isAccepted }) => isAccepted))
    trackedPassage.recordReplacement(range, noteEdits.doc);
  if (JSON.stringify(noteReview.edits) !== JSON.stringify(run.noteReview?.edits ?? []))
    session.dispatch({ type: "note-review", noteReview });
}
