/** Default rejections through the transitions of a run, and the log of the user's own rejections. */
import { readFileSync } from "node:fs";
import { createRunRequest, extractRunInput } from "../../src/core/generation/create-request.ts";
import { createEmptyResult } from "../../src/core/generation/result.ts";
import { selectPassage } from "../../src/core/passage/passage.ts";
import { summarizeSession } from "../../src/core/runs/batch/note-summary.ts";
import { listDefaultRejections } from "../../src/core/runs/default-rejections.ts";
import { decodeRunState, encodeRunState } from "../../src/core/runs/history/record.ts";
import { reduceRun } from "../../src/core/runs/reducer.ts";
import {
  createAttemptResult,
  createRunState,
  DEFAULT_ATTEMPT_OPTIONS,
  getUsableReview,
} from "../../src/core/runs/state.ts";
import { createRejectionLog } from "../../src/core/runs/terms/rejection-log.ts";
import { createMemoryDeviceStore } from "../support/memory-device-store.ts";

const TEXT = "The colour of teh sky is blue.\n\nThe colour of teh sea is green.";
const REPLY = TEXT.replaceAll("colour", "color").replaceAll("teh", "the");
const PROTECTED_RESULT = TEXT.replaceAll("teh", "the");

const createGeneration = (text, status = "ready") => ({ ...createEmptyResult(null), status, text, rawText: text });
const createStartEvent = (followUps = []) => ({
  type: "start",
  options: { ...DEFAULT_ATTEMPT_OPTIONS, followUps },
  startedAt: 0,
});
const createFinishEvent = (text, attempt = 0) => ({
  type: "finish",
  attempt,
  result: createAttemptResult(createGeneration(text), 1),
});
const ACCEPT_FIRST = { type: "choose", changes: [0], accept: true };

function reduceEvents(...events) {
  const { passage } = selectPassage(TEXT, 0, TEXT.length);
  const input = extractRunInput(createRunRequest({ skill: null, passage, protectedTerms: ["colour", "absent"] }));
  return [createStartEvent(), ...events].reduce(reduceRun, createRunState(input));
}
const getResult = (state) => getUsableReview(state).getResult();

test.each([
  ["rejected", [], PROTECTED_RESULT],
  ["accepted", [ACCEPT_FIRST], PROTECTED_RESULT.replace("colour", "color")],
])("a later group's change starts rejected, and an earlier one stays %s", (_, choices, expected) => {
  const generation = createGeneration(TEXT.replace("colour of teh", "color of the"), "partial");
  const interim = { type: "progress", attempt: 0, progress: { type: "interim", generation } };
  expect(getResult(reduceEvents(interim))).toBe(TEXT.replace("teh", "the"));
  expect(getResult(reduceEvents(interim, ...choices, createFinishEvent(REPLY)))).toBe(expected);
});

test("a follow-up keeps the change that the user accepted", () => {
  const previousText = PROTECTED_RESULT.replace("colour", "color");
  const start = createStartEvent([{ previousText, instruction: "again" }]);
  const state = reduceEvents(createFinishEvent(REPLY), ACCEPT_FIRST, start, createFinishEvent(REPLY, 1));
  expect(getResult(state)).toBe(previousText);
});

test("typed text is not rejected", () => {
  expect(getResult(reduceEvents(createFinishEvent(REPLY), { type: "edit", text: REPLY }))).toBe(REPLY);
});

test("a stored run keeps the choice, the reason, and only the terms of its passage", () => {
  const stored = JSON.stringify(encodeRunState(reduceEvents(createFinishEvent(REPLY), ACCEPT_FIRST)));
  const state = decodeRunState({ state: JSON.parse(stored) });
  expect(state.input.protectedTerms).toEqual(["colour"]);
  expect(getResult(state)).toBe(PROTECTED_RESULT.replace("colour", "color"));
  expect(listDefaultRejections(getUsableReview(state))).toMatchObject([{ code: "protected-term", changes: [2] }]);
});

test("a batch does not call a note unchanged if its only change started rejected", async () => {
  const state = reduceEvents(createFinishEvent(TEXT.replace("colour", "color")));
  expect(await summarizeSession({ getState: () => state })).toMatchObject({
    status: "ready",
    canApply: false,
    label: "No changes, 1 rejected",
    messages: [expect.stringContaining("protected term")],
  });
});

test("the log continues a saved sample, and takes a rejection back", async () => {
  const store = createMemoryDeviceStore();
  await store.write("terms/rejections", readFileSync("tests/terms/samples/rejections-1.json", "utf8"));
  const log = createRejectionLog(store);
  expect((await log.record("colour\ncolor", true)).value).toBe(2);
  expect((await log.record("colour\ncolor", false)).value).toBe(1);
  expect((await log.record("colour\nhue", true)).value).toBe(1);
  expect((await store.read("terms/rejections")).value).not.toContain("colour");
});
