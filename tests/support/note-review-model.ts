/** Generates the steps of a review in the note, and compares a driver with a model that tracks each character's origin. */
import * as fc from "fast-check";
import { diffWords } from "../../src/core/diff/diff.ts";

export interface ReviewDriver {
  getText(): Promise<string>;
  /** The inserted text of each suggestion, in order. */
  listInsertions(): Promise<string[]>;
  replaceText(from: number, to: number, insert: string): Promise<void>;
  decideSuggestion(index: number, isAccepted: boolean): Promise<void>;
  undoEdit(): Promise<void>;
  /** Opens another note and then this one. Returns the text of the saved file. */
  switchNote(): Promise<string>;
}

const WORDS = "we saw the old harbour at dawn and the boats were still out on the grey water near the quay".split(" ");

/** The passage is in lower case, suggestions insert upper case, and the user types digits: each text shows its origin. */
export const reviewCaseArbitrary = fc.record({
  edits: fc.array(fc.constantFrom("keep", "keep", "keep", "keep", "replace", "insert", "delete"), {
    minLength: WORDS.length,
    maxLength: WORDS.length,
  }),
  steps: fc.array(
    fc.record({
      type: fc.constantFrom("type", "type", "accept", "accept", "reject", "undo", "undo", "switch"),
      position: fc.nat(500),
      length: fc.constantFrom(0, 0, 1, 2, 12),
      text: fc.constantFrom("", "1", "23", "4\n5"),
    }),
    { minLength: 12, maxLength: 30 },
  ),
});

type ReviewCase = typeof reviewCaseArbitrary extends fc.Arbitrary<infer Value> ? Value : never;

export function createReviewTexts({ edits }: ReviewCase) {
  const passage = WORDS.join(" ");
  const reply = WORDS.flatMap((word, index) => {
    const versions = { keep: word, replace: `X${word.toUpperCase()}`, insert: [word, "NEW"], delete: [] };
    // The middle stays, so that the reply is always a rewrite.
    return index > 5 && index < 11 ? word : versions[edits[index] ?? "keep"];
  }).join(" ");
  return { passage, reply, passageFrom: "intro\n\n".length, note: `intro\n\n${passage}\n\nend` };
}

export async function checkReviewSteps(reviewCase: ReviewCase, driver: ReviewDriver): Promise<void> {
  const { passage, reply, passageFrom, note } = createReviewTexts(reviewCase);
  const changes = diffWords(passage, reply).map(({ from, to, insert }) => ({
    from: from + passageFrom,
    to: to + passageFrom,
    insert,
  }));
  const createCells = (text: string) => Array.from(text, (character) => ({ character, origin: NaN }));
  const joinCells = (list: typeof cells) => list.map(({ character }) => character).join("");
  let cells = Array.from(note, (character, origin) => ({ character, origin }));
  let undoStack: (typeof cells)[] = [];
  const rejectedChanges = new Set();

  /** A change is pending while its characters, and one on each side, are the original ones. */
  const listPending = () =>
    changes.flatMap((change) => {
      const start = cells.findIndex(({ origin }) => origin === change.from - 1);
      const isUntouched = Array.from({ length: change.to - change.from + 2 }).every(
        (_, index) => start >= 0 && cells[start + index]?.origin === change.from - 1 + index,
      );
      return isUntouched && !rejectedChanges.has(change) ? { change, offset: start + 1 } : [];
    });

  function replaceCells(from: number, length: number, text: string): void {
    undoStack.push(cells);
    cells = cells.toSpliced(from, length, ...createCells(text));
  }

  for (const { type, position, length, text } of reviewCase.steps) {
    const pending = listPending();
    const target = pending[position % pending.length];
    if (type === "type") {
      const from = position % (cells.length + 1);
      const to = Math.min(cells.length, from + length);
      if (from === to && text === "") continue;
      replaceCells(from, to - from, text);
      await driver.replaceText(from, to, text);
    } else if (type === "undo") {
      await driver.undoEdit();
      const [undoneText, previous] = [await driver.getText(), undoStack.pop()];
      cells = previous ?? cells;
      expect(undoneText).toBe(joinCells(cells));
    } else if (type === "switch") {
      undoStack = [];
      expect(await driver.switchNote()).toBe(joinCells(cells));
    } else if (target) {
      const { from, to, insert } = target.change;
      if (type === "accept") replaceCells(target.offset, to - from, insert);
      else rejectedChanges.add(target.change);
      await driver.decideSuggestion(pending.indexOf(target), type === "accept");
    }
    expect(await driver.getText()).toBe(joinCells(cells));
    expect(await driver.listInsertions()).toEqual(listPending().map(({ change }) => change.insert));
  }
}
