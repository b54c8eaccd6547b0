import { createRunRequest } from "../generation/create-request.ts";
import { hideRequestComments } from "../generation/comments/hide.ts";
import { joinSelections, mapGaps, splitAtGaps } from "./gaps.ts";
import { selectPassage } from "./passage.ts";

const NOTE = "One two.\n\nUnselected %%comment%% text.\n\nThree four.";
const GAP = { from: 8, to: NOTE.indexOf("Three") };

test("a cursor stands for its paragraph, and two in one paragraph are one selection", () => {
  const cursors = [1, 5, NOTE.length - 2].map((offset) => ({ from: offset, to: offset }));
  expect(joinSelections(NOTE, cursors)).toEqual({ from: 0, to: NOTE.length, gaps: [GAP] });
});

test("a gap is found again after the text on both sides has changed", () => {
  const revisedText = NOTE.replace("One two.", "First").replace("Three", "And then three");
  const pieces = splitAtGaps(revisedText, mapGaps(NOTE, [GAP], revisedText));
  expect(pieces.filter(({ isGap }) => !isGap).map(({ text }) => text)).toEqual(["First", "And then three four."]);
});

test("a single request for several selections has no text of a gap", () => {
  const { passage } = selectPassage(NOTE, 0, NOTE.length);
  const request = createRunRequest({ skill: null, passage, gaps: [GAP], outputKind: "feedback" });
  expect(hideRequestComments(request).request.passage.text).toBe("One two.\n\nThree four.");
});
