import { createInterner } from "./interner.ts";

test("equal strings share an id, and strings with equal hashes do not", () => {
  // A leading NUL does not change the hash.
  const texts = ["a", "b", "\0a", "a", "\0\0a", "\0a", "", "\0", "\0\0a"];
  expect(texts.map(createInterner())).toEqual([0, 1, 2, 0, 3, 2, 4, 5, 3]);
});
