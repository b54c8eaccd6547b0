import { createFailure, type Problem, type Result } from "../base/problem.ts";
import type { Change } from "../diff/changes.ts";
import type { PassageLocation, ReviewedOutput, WriteAction } from "../generation/outputs/output-handler.ts";

/** An edit whose offsets are computed at the moment of the write. */
export interface NoteEdit {
  readonly effect: WriteAction["effect"];
  readonly editsFrontMatter?: boolean;
  /** Returns a change against `location.noteText`. For `replace`, its range covers the passage's. */
  createChange(location: PassageLocation): Change;
}

/** The only way in which a run changes a note. A writer is bound to one passage. */
export interface NoteWriter {
  /**
   * Compares the note with the text that the run read, then applies `edit` in one step. On a failure the note is
   * unchanged. A `replace` always fails if the passage has changed.
   */
  write(edit: NoteEdit): Promise<Result<null>>;
}

/** Applies `action`. If it conflicts with the note as it is at that moment, the edit is empty and the result a failure. */
export async function writeOutput(
  writer: NoteWriter,
  action: WriteAction,
  output: ReviewedOutput,
): Promise<Result<null>> {
  const conflicts: Problem[] = [];
  const result = await writer.write({
    effect: action.effect,
    editsFrontMatter: action.editsFrontMatter,
    createChange(location) {
      const conflict = action.findConflict?.(output, location);
      if (!conflict) return action.createChange(output, location);
      conflicts.push(conflict);
      return { from: location.to, to: location.to, insert: "" };
    },
  });
  const [conflict] = conflicts;
  return conflict ? createFailure(conflict.code, `Nothing was written. ${conflict.message}`) : result;
}
