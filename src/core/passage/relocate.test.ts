import { relocateRange } from "./relocate.ts";

const BEFORE = "Intro.\n\nThe cat sat.\n\nEnd.";
const range = { from: 12, to: 15 };

test.each([
  ["text added above", `New.\n${BEFORE}`, 17],
  ["the text before it reworded", BEFORE.replace("Intro", "Opening"), 14],
  ["the text after it reworded", BEFORE.replace("End", "Close"), 12],
])("the passage is found with %s", (_, after, from) => {
  expect(relocateRange(BEFORE, range, after)).toEqual({ from, to: from + 3 });
});

test.each([
  ["only its own words left", "A cat ran."],
  ["itself changed, and its words elsewhere", `${BEFORE.replace("cat", "dog")} cat`],
  ["the whole note doubled", `${BEFORE}\n${BEFORE}`],
])("returns null with %s", (_, after) => {
  expect(relocateRange(BEFORE, range, after)).toBeNull();
});
