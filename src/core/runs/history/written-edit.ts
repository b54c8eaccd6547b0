/** What a run has written to its note, and how to take it back. */
import * as z from "zod/mini";
import { applyChanges, type Change } from "../../diff/changes.ts";
import type { PassageLocation } from "../../generation/outputs/output-handler.ts";
import { joinNote } from "../../passage/passage.ts";
import type { NoteEdit, NoteWriter } from "../note-writer.ts";
import { createTextAnchor, findAnchoredRange, textAnchorSchema } from "./text-anchor.ts";

export const replacementSchema = z.object({ original: textAnchorSchema, result: textAnchorSchema });

export type Replacement = Readonly<z.infer<typeof replacementSchema>>;

export interface WrittenEdit {
  /** Null for a write that did not replace the passage. */
  readonly replacement: Replacement | null;
  /** A write outside the passage: inserted text, or the front matter before and after a merge. */
  readonly insertion?: Replacement;
}

/** One range of a note, and the run's successive writes to it, oldest first. */
export interface WrittenRegion {
  readonly replacements: readonly Replacement[];
  readonly isInsertion: boolean;
}

/** `change` is against `note`. */
const describeReplacement = (note: string, change: Change): Replacement => ({
  original: createTextAnchor(note, change),
  result: createTextAnchor(applyChanges(note, [change]), { from: change.from, to: change.from + change.insert.length }),
});

/** `change` is against `location.noteText`, which can be a part of the passage's note. */
function describeWrite(effect: NoteEdit["effect"], location: PassageLocation, change: Change): WrittenEdit {
  const shift = location.passage.noteBefore.length - location.from;
  const noteChange = { ...change, from: change.from + shift, to: change.to + shift };
  const replacement = describeReplacement(joinNote(location.passage), noteChange);
  return effect === "replace" ? { replacement } : { replacement: null, insertion: replacement };
}

/** Returns a writer that calls `onWritten` after each write of `writer` that succeeds, unless its change is empty. */
export const observeWrites = (writer: NoteWriter, onWritten: (edit: WrittenEdit) => void): NoteWriter => ({
  async write(edit) {
    let writtenEdit: WrittenEdit | undefined;
    const result = await writer.write({
      ...edit,
      createChange(location) {
        const change = edit.createChange(location);
        if (change.from < change.to || change.insert !== "") writtenEdit = describeWrite(edit.effect, location, change);
        return change;
      },
    });
    if (result.ok && writtenEdit) onWritten(writtenEdit);
    return result;
  },
});

/**
 * Returns `note` with `replacements` reverted, from the last to the first. One that the user has already undone is
 * skipped. Null if the note has neither the original of one of them nor its result, with the context unchanged on
 * `minStrength` sides.
 */
export function revertReplacements(note: string, replacements: readonly Replacement[], minStrength = 0): string | null {
  let text = note;
  for (const { original, result } of [...replacements].reverse()) {
    const range = findAnchoredRange(text, [result, original]);
    // An edited result can still start or end with the original, so an undo needs the context on both sides.
    if (!range || range.strength < (range.index === 1 ? 2 : minStrength)) return null;
    if (range.index === 0) text = applyChanges(text, [{ from: range.from, to: range.to, insert: original.text }]);
  }
  return text;
}

/**
 * Reverts the `regions` that `note` still has as they were written, and returns the others as `editedRegions`. An
 * insertion includes its line breaks, so removing it would join any text typed beside it to another block.
 */
export function revertRegions(note: string, regions: readonly WrittenRegion[]) {
  let text = note;
  const editedRegions = regions.filter(({ replacements, isInsertion }) => {
    const revertedText = revertReplacements(text, replacements, isInsertion ? 2 : 0);
    text = revertedText ?? text;
    return revertedText === null;
  });
  return { text, editedRegions };
}
