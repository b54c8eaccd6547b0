import { followAnchors, getAnchorStatus } from "./follow-anchors.ts";

const NOTE = "The rain fell. Mara walked slowly to the door. The rain fell.";
const createSnapshot = (text, from = NOTE.indexOf(text)) => ({
  noteText: NOTE,
  ranges: [{ from, to: from + text.length }],
});
const DELETED = [{ from: 0, to: 0 }];

test.each([
  ["text before it changes", "Snow fell hard. Mara walked slowly to the door.", "walked slowly", "intact"],
  ["words are added at both ends", NOTE.replace("walked slowly", "then walked slowly on"), "walked slowly", "intact"],
  ["it moves", "Mara to the door. The rain fell. The rain fell. walked slowly", "walked slowly", "intact"],
  ["it is reworded", NOTE.replace("walked slowly", "trudged"), "trudged", "edited"],
  ["its sentence is deleted", "The rain fell. The rain fell.", "", "deleted"],
])("an anchor is followed through a replacement of the note in which %s", (_, noteText, expectedText, status) => {
  const original = createSnapshot("walked slowly");
  const current = followAnchors(original, original, noteText, DELETED);
  expect(noteText.slice(current.ranges[0].from, current.ranges[0].to)).toBe(expectedText);
  expect(getAnchorStatus(original, current, 0)).toBe(status);
});

test("a deleted anchor returns when the deletion is undone", () => {
  const original = createSnapshot("walked slowly");
  const deleted = followAnchors(original, original, NOTE.replace("walked slowly", ""), DELETED);
  expect(followAnchors(original, deleted, NOTE, DELETED)).toEqual(original);
});

test("a deleted anchor does not move to another occurrence of its text", () => {
  const original = createSnapshot("The rain fell.");
  const current = followAnchors(original, original, NOTE.slice(15), DELETED);
  expect(getAnchorStatus(original, current, 0)).toBe("deleted");
});
