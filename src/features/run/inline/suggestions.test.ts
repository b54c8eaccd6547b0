import { history, isolateHistory, undo } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import * as fc from "fast-check";
import {
  checkReviewSteps,
  createReviewTexts,
  reviewCaseArbitrary,
} from "../../../../tests/support/note-review-model.ts";
import { selectPassage } from "../../../core/passage/passage.ts";
import { createReview, setChangesAccepted } from "../../../core/runs/review.ts";
import { createEditTracker, createNoteEdits, getPassageEdits } from "./note-edits.ts";
import {
  indexFindings,
  listCleanSuggestions,
  listGroupMembers,
  listProposedChanges,
  listSuggestions,
  planAcceptance,
} from "./suggestions.ts";

function createFixture(note, passageText, reply) {
  const from = note.indexOf(passageText);
  const { passage } = selectPassage(note, from, from + passageText.length);
  const createState = (doc) => EditorState.create({ doc, extensions: history() });
  let review = createReview({ passage, outputKind: "rewrite", expectedChanges: [] }, reply);
  let state = createState(note);
  let edits = createNoteEdits(state.doc, { from, to: from + passageText.length }, passageText);
  const tracker = createEditTracker(edits);
  function dispatch(transaction) {
    edits = tracker.applyTransaction(edits, transaction);
    state = transaction.state;
  }
  const applyChanges = (changes, userEvent = "input") =>
    dispatch(state.update({ changes, userEvent, annotations: isolateHistory.of("full") }));
  const getSuggestions = () => listSuggestions(review, edits);
  const acceptSuggestions = (suggestions) => applyChanges(planAcceptance(state.doc, suggestions).value);
  const driver = {
    getText: () => state.doc.toString(),
    listInsertions: () => getSuggestions().pending.map(({ insert }) => insert),
    replaceText: (start, end, insert) => applyChanges({ from: start, to: end, insert }),
    decideSuggestion(index, isAccepted) {
      const { pending } = getSuggestions();
      if (isAccepted) acceptSuggestions(listGroupMembers(pending, pending[index].proposed));
      else review = setChangesAccepted(review, pending[index].proposed.indices, false);
    },
    undoEdit: () => undo({ state, dispatch }),
    switchNote() {
      state = createState(state.doc.toString());
      // The stored edits are all that a restart keeps.
      const stored = JSON.parse(JSON.stringify(getPassageEdits(edits, listProposedChanges(review))));
      const restored = createNoteEdits(state.doc, stored.range, passageText, stored.edits);
      expect(listSuggestions(review, restored).pending).toEqual(expect.arrayContaining(getSuggestions().pending));
      edits = tracker.applyDocument(edits, state.doc);
      return state.doc.toString();
    },
  };
  return {
    ...driver,
    applyChanges,
    getSuggestions,
    acceptAll: () =>
      acceptSuggestions(listCleanSuggestions(getSuggestions().pending, indexFindings(review, getSuggestions()))),
    replaceWord: (word, insert) =>
      driver.replaceText(driver.getText().indexOf(word), driver.getText().indexOf(word) + word.length, insert),
  };
}

test("the note always equals the user's edits plus the accepted changes", async () => {
  await fc.assert(
    fc.asyncProperty(reviewCaseArbitrary, (reviewCase) => {
      const { note, passage, reply } = createReviewTexts(reviewCase);
      return checkReviewSteps(reviewCase, createFixture(note, passage, reply));
    }),
    { seed: 16, numRuns: 400 },
  );
});

test("a sync that replaces the whole note keeps the suggestions whose text is unchanged", () => {
  const note = "We saw teh harbour at dawn, and all the boats was still out.";
  const fixture = createFixture(note, note, note.replace("teh", "the").replace("was", "were"));
  fixture.applyChanges({ from: 0, to: note.length, insert: `Title\n\n${note.replace("was", "lay")}` }, "set");
  fixture.acceptAll();
  expect(fixture.getText()).toBe("Title\n\nWe saw the harbour at dawn, and all the boats lay still out.");
});

const TABLE = "| Day | Plan |\n|---|---|\n| Monday | walk along the coast |";
const WIDER_TABLE = "| Day | Plan | Cost |\n|---|---|---|\n| Monday | walk along the coast | free |";

test("accepting one change of a table's new column accepts the whole column", () => {
  const fixture = createFixture(TABLE, TABLE, WIDER_TABLE);
  fixture.decideSuggestion(0, true);
  expect(fixture.getText()).toBe(WIDER_TABLE);
});

test("an edit at one change of a table's new column drops the whole column", () => {
  const fixture = createFixture(TABLE, TABLE, WIDER_TABLE);
  fixture.replaceWord("coast |", "river |");
  expect(fixture.listInsertions()).toEqual([]);
});

test("Accept all leaves the deletion of a moved link whose insertion was dropped", () => {
  const note = "[[Ann]] said that we would all walk along the coast to the old harbour today.";
  const fixture = createFixture(
    note,
    note,
    "Someone said that we would all walk along the coast to the old harbour with [[Ann]].",
  );
  fixture.replaceWord("today", "soon");
  fixture.acceptAll();
  expect(fixture.getText()).toContain("[[Ann]]");
});

test("an accepted change in a property's value keeps the front matter valid", () => {
  const fixture = createFixture(
    "---\ntitle: Trip to the old harbour\n---\nText",
    "Trip to the old harbour",
    "Trip: the old harbour",
  );
  fixture.decideSuggestion(0, true);
  expect(fixture.getText()).toBe('---\ntitle: "Trip: the old harbour"\n---\nText');
});

test("a translation is one suggestion", () => {
  const note = "We saw the harbour at dawn, and the boats were still out in the bay.";
  const reply = "Wir sahen den Hafen im Morgengrauen, und die Boote waren noch in der Bucht.";
  expect(createFixture(note, note, reply).listInsertions()).toEqual([reply]);
});
