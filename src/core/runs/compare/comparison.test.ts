import * as fc from "fast-check";
import { createFinishedRun } from "../../../../tests/support/history-fixture.ts";
import { setChangesAccepted } from "../review.ts";
import { getUsableReview } from "../state.ts";
import {
  createComparison,
  getCombinedText,
  isTakenFromSide,
  listUntakenIndices,
  setChangesTaken,
} from "./comparison.ts";

function compareReplies(passage, ...replies) {
  const state = createFinishedRun(passage, replies);
  const [first, second] = state.attempts.map((attempt) => getUsableReview(state, attempt));
  return createComparison(first, second, 0);
}

const PASSAGE = "The red fox saw two hens near the old barn at night.";
const REPLIES = [
  "The grey fox saw two hens near the new barn at night.",
  "The brown fox saw two hens near the new barn at dawn.",
];

test("a change of the other attempt is added, and replaces one that it overlaps", () => {
  const added = setChangesTaken(compareReplies(PASSAGE, ...REPLIES), 1, [2], true);
  expect(getCombinedText(added)).toBe("The grey fox saw two hens near the new barn at dawn.");
  expect(getCombinedText(setChangesTaken(added, 1, [0], true))).toBe(REPLIES[1]);
});

test("a change that both attempts made is dropped from both", () => {
  const comparison = setChangesTaken(compareReplies(PASSAGE, ...REPLIES), 1, [1], false);
  expect(getCombinedText(comparison)).toBe(PASSAGE.replace("red", "grey"));
});

test("after any choices, the taken changes never overlap and the last choice holds", async () => {
  const textArbitrary = fc
    .array(fc.constantFrom("a", "red", "fox", "saw", "**two**", "[[hens]]", "barn.", "(at", "night)"), {
      minLength: 6,
      maxLength: 16,
    })
    .map((words) => words.join(" "));
  const choicesArbitrary = fc.array(fc.tuple(fc.nat(1), fc.nat(), fc.boolean()));
  await fc.assert(
    fc.property(textArbitrary, textArbitrary, textArbitrary, choicesArbitrary, (passage, a, b, choices) => {
      let comparison = compareReplies(passage, a, b);
      expect(getCombinedText(comparison)).toBe(a);
      for (const [sideIndex, number, isTaken] of choices) {
        const side = comparison[sideIndex];
        const index = number % side.review.getChanges().length;
        if (Number.isNaN(index)) continue;
        comparison = setChangesTaken(comparison, sideIndex, [index], isTaken);
        expect(comparison[sideIndex].takenIndices.has(index)).toBe(isTaken);
        const [left, right] = comparison.map(({ review, takenIndices }) =>
          [...takenIndices].map((each) => review.getChanges()[each]),
        );
        const overlaps = left.flatMap((x) =>
          right.filter((y) => x.from < y.to && y.from < x.to && JSON.stringify(x) !== JSON.stringify(y)),
        );
        expect(overlaps).toEqual([]);
        if (!isTakenFromSide(comparison, sideIndex)) continue;
        const review = setChangesAccepted(side.review, listUntakenIndices(comparison[sideIndex]), false);
        expect(review.getResult()).toBe(getCombinedText(comparison));
      }
    }),
    { seed: 16, numRuns: 300 },
  );
});
