import { selectPassage } from "../../../passage/passage.ts";
import { parseFeedback } from "./points.ts";

const TEXT = "Mara walked slowly to the door. She was very tired.";

test.each([
  ['Replace "walked slowly" with "trudged".', ["trudged"]],
  ['"walked slowly" → "trudged" or "crept"', ["trudged", "crept"]],
  ["«very tired» ist schwach. Besser: «erschöpft»", ["erschöpft"]],
  ['| Text | Fix |\n| --- | --- |\n| "very tired" | "spent" |', ["spent"]],
  ['"walked slowly" and "the moon wept" are weak.', []],
  ['"walked slowly", "the moon wept" and "very tired" are weak.', []],
  ['1. "very tired" is weak.\n2. "the moon wept" is a cliché.', []],
])("the suggested wording of %j is %j", (reply, expected) => {
  const { passage } = selectPassage(TEXT, 0, TEXT.length);
  const quotations = parseFeedback(passage, reply).flatMap((entry) => entry.quotations);
  expect(quotations.filter(({ isSuggestion }) => isSuggestion).map(({ text }) => text)).toEqual(expected);
});
