import * as fc from "fast-check";
import { diffWords } from "./diff.ts";
import { buildDiffRows } from "./rows.ts";

const textArbitrary = fc.constantFrom(
  "word ",
  "\n",
  "\n\n",
  "漢字",
  "👨‍👩‍👧",
  "plain words again ".repeat(50),
  "😀".repeat(500),
  "長".repeat(900),
);
const editsArbitrary = fc.array(fc.tuple(textArbitrary, fc.option(fc.constantFrom("", "other ", "\n"), { freq: 2 })), {
  maxLength: 12,
});

test("the rows contain all of the passage and every change once, and a fold splits no character", async () => {
  let foldCount = 0;
  await fc.assert(
    fc.property(editsArbitrary, (edits) => {
      const passage = edits.map(([text]) => text).join("");
      const changes = diffWords(passage, edits.map(([text, replacement]) => replacement ?? text).join(""));
      const segments = buildDiffRows(passage, changes).flatMap((row) =>
        "folded" in row ? (foldCount++, [row.folded]) : row.segments,
      );
      expect(segments.filter((segment) => typeof segment === "number")).toEqual(changes.map((_, index) => index));
      const texts = segments.map((segment) =>
        typeof segment === "number" ? passage.slice(changes[segment].from, changes[segment].to) : segment,
      );
      expect(texts.join("").replaceAll("\n", "")).toBe(passage.replaceAll("\n", ""));
      expect(texts.filter((text) => /\p{Cs}|^\u200d/u.test(text))).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(foldCount).toBeGreaterThan(20);
});
