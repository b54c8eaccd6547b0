import * as fc from "fast-check";
import { mergeTexts } from "./merge-texts.ts";

const BASE = "One stays here.\n\nTwo stays here.\n\nThree stays here.";

test.each([
  [
    "separate changes",
    BASE.replace("One", "1"),
    BASE.replace("Three", "3"),
    BASE.replace("One", "1").replace("Three", "3"),
  ],
  ["overlapping changes", BASE.replace("Two", "Ours"), BASE.replace("Two", "Theirs"), BASE.replace("Two", "Ours")],
  ["the same insertion", `Top ${BASE}`, `Top ${BASE} End`, `Top ${BASE} End`],
  ["two insertions at the end", `${BASE} Ours`, `${BASE}\nTheirs`, `${BASE} Ours\nTheirs`],
  ["a change inside a deletion", "One stays here.", BASE.replace("Three", "3"), "One stays here."],
])("merges %s", (_, ours, theirs, expected) => {
  expect(mergeTexts(BASE, ours, theirs)).toBe(expected);
});

test("edits of different paragraphs are all kept", async () => {
  const paragraphArbitrary = fc.record({
    editor: fc.constantFrom("ours", "theirs", "nobody"),
    word: fc.constantFrom("", "new ", "новое ", "新 "),
  });
  await fc.assert(
    fc.property(fc.array(paragraphArbitrary, { minLength: 1, maxLength: 8 }), (paragraphs) => {
      const createText = (...editors) =>
        paragraphs
          .map(
            ({ editor, word }, index) =>
              `Paragraph ${index} has ${editors.includes(editor) ? word : "old "}words in it.`,
          )
          .join("\n\n");
      expect(mergeTexts(createText(), createText("ours"), createText("theirs"))).toBe(createText("ours", "theirs"));
    }),
    { seed: 13, numRuns: 200 },
  );
});
