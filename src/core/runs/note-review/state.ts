/** What a run stores about its review in the note, so that the review can continue after a move or a restart. */
import { applyChanges, type Change } from "../../diff/changes.ts";

/** A difference between the passage and its text in the note. */
export interface PassageEdit extends Change {
  /** False for the user's own edit, and for an accepted change that the user has edited. */
  readonly isAccepted: boolean;
}

export interface NoteReviewState {
  readonly edits: readonly PassageEdit[];
}

/** The fields of `RunState` that determine the passage's text in the note. */
interface ReviewedRun {
  readonly input: { readonly passage: { readonly text: string } };
  readonly noteReview?: NoteReviewState;
}

/** The passage as it is in the note, and the same with the user's own edits only. Null if nothing is accepted. */
export function getNoteReviewTexts({ input, noteReview }: ReviewedRun): { text: string; originalText: string } | null {
  const edits = noteReview?.edits ?? [];
  const ownEdits = edits.filter(({ isAccepted }) => !isAccepted);
  if (ownEdits.length === edits.length) return null;
  return { text: applyChanges(input.passage.text, edits), originalText: applyChanges(input.passage.text, ownEdits) };
}
