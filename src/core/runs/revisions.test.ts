import * as fc from "fast-check";
import { createRunRequest, extractRunInput } from "../generation/create-request.ts";
import { createEmptyResult, SET_ASIDE_CODE } from "../generation/result.ts";
import { selectPassage } from "../passage/passage.ts";
import { reduceRun } from "./reducer.ts";
import {
  createAttemptResult,
  createRunState,
  DEFAULT_ATTEMPT_OPTIONS,
  getSelectedAttempt,
  getUsableReview,
  getWarnings,
} from "./state.ts";

const PASSAGE = "The quick fox ran over the hill.\n\nShe said “stop” to the old dog there.\n\nThe last line is plain.";
const FIRST_PARTS = PASSAGE.replace("quick", "swift").replace("old", "young");
const REPLY = FIRST_PARTS.replace("plain", "clear");
const REJECT_FIRST = { type: "choose", changes: [0], accept: false };
const REVERT = { type: "revert" };
const TOGGLE_UNCUT = { type: "toggle-variant", variant: "uncutText" };
const TOGGLE_TYPOGRAPHY = { type: "toggle-variant", variant: "modelTypographyText" };

function createAttemptEvents(fields, resumedIndex?) {
  const generation = { ...createEmptyResult(null), status: "ready", ...fields };
  const attempt = resumedIndex === undefined ? 0 : resumedIndex + 1;
  return [
    { type: "start", options: { ...DEFAULT_ATTEMPT_OPTIONS, resumedIndex }, startedAt: 0 },
    { type: "finish", attempt, result: createAttemptResult(generation, 0) },
  ];
}

function reduceEvents(...events) {
  const request = createRunRequest({ skill: null, passage: selectPassage(PASSAGE, 0, PASSAGE.length).passage });
  return events.flat().reduce(reduceRun, createRunState(extractRunInput(request)));
}

const getResult = (...events) => getUsableReview(reduceEvents(...events))?.getResult();
const undoFirst = (text) => text.replace("swift", "quick");

test("after any choices, switching to or from the whole reply changes only the text that was set aside", async () => {
  const greeting = "Dear Ana,\n\n";
  const attempt = createAttemptEvents({ text: REPLY, uncutText: greeting + REPLY });
  await fc.assert(
    fc.property(fc.array(fc.option(fc.nat(), { freq: 3 }), { maxLength: 10 }), (steps) => {
      let state = reduceEvents(attempt);
      for (const step of steps) {
        const review = getUsableReview(state);
        if (step !== null) {
          const index = step % review.getChanges().length;
          state = reduceRun(state, { type: "choose", changes: [index], accept: review.rejectedIndices.has(index) });
          continue;
        }
        state = reduceRun(state, TOGGLE_UNCUT);
        const expectedPrefix = getSelectedAttempt(state).result.usedVariants.length > 0 ? greeting : "";
        expect(getUsableReview(state).getResult()).toBe(expectedPrefix + review.getResult().replace(greeting, ""));
      }
    }),
    { seed: 13, numRuns: 200 },
  );
});

describe("typed edits", () => {
  const events = [
    ...createAttemptEvents({ text: REPLY }),
    REJECT_FIRST,
    { type: "edit", text: "M" },
    { type: "edit", text: "Mine." },
  ];

  test("discarding them keeps the earlier rejections", () => {
    expect(getResult(events, REVERT)).toBe(undoFirst(REPLY));
  });

  test("restoring and discarding them again keeps the rejections in between", () => {
    const rejectLast = { type: "choose", changes: [2], accept: false };
    expect(getResult(events, REVERT, rejectLast, REVERT)).toBe("Mine.");
    expect(getResult(events, REVERT, rejectLast, REVERT, REVERT)).toBe(undoFirst(FIRST_PARTS));
  });

  test("typing the earlier text again restores the rejected changes", () => {
    const review = getUsableReview(reduceEvents(events, { type: "edit", text: undoFirst(REPLY) }));
    expect(review.state).toEqual({ proposedText: REPLY, isEdited: false, rejectedIndices: [0] });
  });
});

describe("a resumed run", () => {
  const partial = createAttemptEvents({ status: "partial", text: FIRST_PARTS });
  const resumed = createAttemptEvents({ text: REPLY }, 0);
  const addWord = (text) => text.replace("hill", "green hill");

  test("keeps a rejected change, which can be accepted again", () => {
    expect(getResult(partial, REJECT_FIRST, resumed)).toBe(undoFirst(REPLY));
    expect(getResult(partial, REJECT_FIRST, resumed, { ...REJECT_FIRST, accept: true })).toBe(REPLY);
  });

  test("keeps an edit, which can be discarded without the rejection before it", () => {
    const events = [...partial, REJECT_FIRST, { type: "edit", text: addWord(undoFirst(FIRST_PARTS)) }, ...resumed];
    expect(getResult(events)).toBe(addWord(undoFirst(REPLY)));
    expect(getResult(events, REVERT)).toBe(undoFirst(REPLY));
  });

  test("prefers the user's edit of an unfinished part to the model's change there", () => {
    const text = FIRST_PARTS.replace("plain", "mine");
    expect(getResult(partial, { type: "edit", text }, resumed)).toBe(text);
  });

  test("keeps the choice of the whole reply", () => {
    const createUncutAttempt = (status, text, resumedIndex?) =>
      createAttemptEvents({ status, text, uncutText: `Dear Ana,\n\n${text}` }, resumedIndex);
    const events = [
      ...createUncutAttempt("partial", FIRST_PARTS),
      TOGGLE_UNCUT,
      ...createUncutAttempt("ready", REPLY, 0),
    ];
    expect(getResult(events)).toBe(`Dear Ana,\n\n${REPLY}`);
    expect(getResult(events, TOGGLE_UNCUT)).toBe(REPLY);
  });

  test("keeps a rejection that was made while it was pending", () => {
    const [start, finish] = resumed;
    const events = [...partial, start, { type: "show", attempt: 0 }, REJECT_FIRST, finish];
    expect(getResult(events, { type: "show", attempt: 1 })).toBe(undoFirst(REPLY));
  });
});

describe("variants of a reply", () => {
  const flattenQuotes = (text) => text.replace(/[“”]/g, '"');
  const attempt = createAttemptEvents({
    text: REPLY,
    uncutText: `${REPLY}\n\nKind regards`,
    modelTypographyText: flattenQuotes(REPLY),
    warnings: [{ code: SET_ASIDE_CODE, severity: "warning", message: "" }],
  });

  test("combine with each other and with a rejection", () => {
    expect(getResult(attempt, REJECT_FIRST, TOGGLE_UNCUT, TOGGLE_TYPOGRAPHY)).toBe(
      `${flattenQuotes(undoFirst(REPLY))}\n\nKind regards`,
    );
  });

  test.each([TOGGLE_UNCUT, TOGGLE_TYPOGRAPHY])("$variant can be taken out again", (toggle) => {
    expect(getResult(attempt, toggle, REJECT_FIRST, toggle)).toBe(undoFirst(REPLY));
  });

  test("survive discarding an earlier edit", () => {
    const edit = { type: "edit", text: REPLY.replace("hill", "ridge") };
    expect(getResult(attempt, edit, TOGGLE_TYPOGRAPHY, REVERT)).toBe(flattenQuotes(REPLY));
  });

  test("the uncut text resolves the warning about the cut", () => {
    expect(getWarnings(getSelectedAttempt(reduceEvents(attempt, TOGGLE_UNCUT)).result)).toEqual([]);
  });

  test("the uncut text makes a reply that was taken for a refusal writable", () => {
    expect(getResult(createAttemptEvents({ status: "refused", uncutText: "No." }), TOGGLE_UNCUT)).toBe("No.");
  });

  test("the uncut text does not make a cut-off reply writable", () => {
    const cutOff = createAttemptEvents({ status: "cut-off", text: "The", uncutText: "Here:\n\nThe" });
    expect(getResult(cutOff, TOGGLE_UNCUT)).toBeUndefined();
  });
});
