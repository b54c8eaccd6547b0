import { findSimilarRange } from "./similar-range.ts";
import { createTextAnchor } from "./text-anchor.ts";

const PASSAGE =
  "Mara walked slowly to the door. She was very tired. The lamp did not care, and rain fell on the harbour.";
const EDITED = PASSAGE.replace("walked slowly", "trudged").replace("rain", "a thin, cold snow");
const NOTE = `# Harbour\n\nThe first paragraph.\n\n${PASSAGE}\n\nThe last paragraph.\n`;

function findSimilarText(note, storedNote = NOTE) {
  const from = storedNote.indexOf(PASSAGE);
  const range = findSimilarRange(note, createTextAnchor(storedNote, { from, to: from + PASSAGE.length }));
  return range && note.slice(range.from, range.to);
}

test.each([
  `# Port\n\nA new first paragraph.\n\n${EDITED}\n\nThe final paragraph.\n`,
  `${"Other words fill this line.\n".repeat(200)}\n${EDITED}\n\nNothing like the old context.`,
  EDITED,
])("an edited passage is found although its context has changed (%#)", (note) => {
  expect(findSimilarText(note)).toBe(EDITED);
});

test("a passage that was deleted, or that has a copy, is not found", () => {
  expect(findSimilarText(NOTE.replace(PASSAGE, "She was very tired of unrelated sentences."))).toBeNull();
  expect(findSimilarText(`${EDITED}\n\n${EDITED}`)).toBeNull();
  expect(findSimilarText(EDITED, `${NOTE}\n${PASSAGE}`)).toBeNull();
});
