import { measureWordOverlap } from "./words.ts";

test.each([
  ["counts distinct words regardless of case", "The cat, the CAT", "A cat", 1, 0.5],
  ["is relative to the source", "cat", "The cat sat", 1, 1],
  ["is 0 for a source without words", "…", "cat", 0, 0],
  ["accepts precomputed words", ["cat", "dog"], new Set(["dog"]), 1, 0.5],
])("measureWordOverlap %s", (_, source, reference, sharedCount, ratio) => {
  expect(measureWordOverlap(source, reference)).toEqual({ sharedCount, ratio });
});
