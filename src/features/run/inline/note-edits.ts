/** Records how a note differs from the text that a run read. It needs no editor view, and never changes a note. */
import { ChangeSet, Text, type Transaction } from "@codemirror/state";
import { applyChanges, type Change } from "../../../core/diff/changes.ts";
import { diffWords } from "../../../core/diff/diff.ts";
import type { Span } from "../../../core/markdown/spans.ts";

/** A range of the base document that has been replaced with the range `current` of the current one. */
export interface EditedRange extends Span {
  readonly current: Span;
}

export interface NoteEdits {
  /** The note with the passage as the run read it. */
  readonly base: Text;
  /** The range of the passage in `base`. */
  readonly passage: Span;
  readonly doc: Text;
  /** Turns `base` into `doc`. */
  readonly changes: ChangeSet;
  /** The ranges of `changes`, ascending. None is adjacent to another, and none has its base text. */
  readonly ranges: readonly EditedRange[];
}

/** Bounds the memory of a long review. An undo past the oldest snapshot is followed by a diff. */
const MAX_SNAPSHOTS = 200;

const shiftChange = ({ from, to, insert }: Change, offset: number): Change => ({
  from: from + offset,
  to: to + offset,
  insert,
});

/** The word changes that have the effect of replacing `oldText`, which starts at `offset`, with `newText`. */
export const diffAtOffset = (oldText: string, newText: string, offset: number): Change[] =>
  diffWords(oldText, newText).map((change) => shiftChange(change, offset));

function normalizeEdits(
  { base, passage }: Pick<NoteEdits, "base" | "passage">,
  changes: ChangeSet,
  doc: Text,
): NoteEdits {
  const ranges: EditedRange[] = [];
  let hasRestoredRange = false;
  changes.iterChangedRanges((from, to, currentFrom, currentTo) => {
    const isRestored =
      to - from === currentTo - currentFrom && base.sliceString(from, to) === doc.sliceString(currentFrom, currentTo);
    if (isRestored) hasRestoredRange = true;
    else ranges.push({ from, to, current: { from: currentFrom, to: currentTo } });
  });
  const listSpecs = () =>
    ranges.map(({ from, to, current }) => ({ from, to, insert: doc.slice(current.from, current.to) }));
  return { base, passage, doc, ranges, changes: hasRestoredRange ? ChangeSet.of(listSpecs(), base.length) : changes };
}

/** `range` is the passage in `doc`. `storedEdits` are used if they explain its text, and a diff otherwise. */
export function createNoteEdits(
  doc: Text,
  range: Span,
  passageText: string,
  storedEdits: readonly Change[] = [],
): NoteEdits {
  const currentText = doc.sliceString(range.from, range.to);
  const isExplained = applyChanges(passageText, storedEdits) === currentText;
  const edits = isExplained ? storedEdits : diffWords(passageText, currentText);
  const base = doc.replace(range.from, range.to, Text.of(passageText.split("\n")));
  const specs = edits.map((edit) => shiftChange(edit, range.from));
  const passage = { from: range.from, to: range.from + passageText.length };
  return normalizeEdits({ base, passage }, ChangeSet.of(specs, base.length), doc);
}

/** A sync or a formatter may replace text with the same text, which must not count as an edit. */
function minimizeChanges({ changes, startState: { doc } }: Transaction): ChangeSet {
  const specs: Change[][] = [];
  changes.iterChanges((from, to, _currentFrom, _currentTo, inserted) =>
    specs.push(diffAtOffset(doc.sliceString(from, to), inserted.toString(), from)),
  );
  return ChangeSet.of(specs, doc.length);
}

/**
 * Follows the edits of one review in any number of editors. It recognises a document that it has seen before, so an
 * undo, or another pane that catches up, gets exactly the state that belongs to that text.
 */
export function createEditTracker(initialEdits: NoteEdits) {
  const snapshots = [initialEdits];

  function recordChanges(edits: NoteEdits, changes: ChangeSet, doc: Text): NoteEdits {
    const nextEdits = normalizeEdits(edits, edits.changes.compose(changes), doc);
    if (snapshots.unshift(nextEdits) > MAX_SNAPSHOTS) snapshots.pop();
    return nextEdits;
  }

  const findSnapshot = (doc: Text) => snapshots.find((snapshot) => snapshot.doc.eq(doc));

  return {
    /** `edits` must belong to the document before `transaction`. */
    applyTransaction(edits: NoteEdits, transaction: Transaction): NoteEdits {
      const { changes, docChanged, newDoc } = transaction;
      if (!docChanged) return edits;
      if (["input", "delete", "move"].some((event) => transaction.isUserEvent(event)))
        return recordChanges(edits, changes, newDoc);
      return findSnapshot(newDoc) ?? recordChanges(edits, minimizeChanges(transaction), newDoc);
    },

    /** For an editor that opens the note, which may have changed while no editor had it. */
    applyDocument: (edits: NoteEdits, doc: Text): NoteEdits =>
      findSnapshot(doc) ??
      recordChanges(edits, ChangeSet.of(diffWords(edits.doc.toString(), doc.toString()), edits.doc.length), doc),
  };
}

export type EditTracker = ReturnType<typeof createEditTracker>;

/**
 * The passage's range in the current document, and its edits as changes against the passage. An edit that only abuts
 * the passage belongs to it if it also touches one of `proposedChanges`.
 */
export function getPassageEdits(
  { passage, ranges, changes, doc }: NoteEdits,
  proposedChanges: readonly Change[],
): { range: Span; edits: Change[] } {
  const includesStart = proposedChanges[0]?.from === 0;
  const includesEnd = proposedChanges.at(-1)?.to === passage.to - passage.from;
  const included = ranges.filter(
    ({ from, to }) =>
      (to > passage.from || (includesStart && to === passage.from)) &&
      (from < passage.to || (includesEnd && from === passage.to)),
  );
  const edits = included.map(({ from, to, current }) => ({
    from: Math.max(from, passage.from) - passage.from,
    to: Math.min(to, passage.to) - passage.from,
    insert: doc.sliceString(current.from, current.to),
  }));
  const [first] = included;
  const from = first && first.from <= passage.from ? first.current.from : changes.mapPos(passage.from, 1);
  const length = edits.reduce(
    (sum, edit) => sum + edit.insert.length - (edit.to - edit.from),
    passage.to - passage.from,
  );
  return { range: { from, to: from + length }, edits };
}
