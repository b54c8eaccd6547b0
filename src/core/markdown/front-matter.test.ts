import { readFrontMatter, updateFrontMatter } from "./front-matter.ts";

test.each([
  ["Body", { a: "b: c" }, "---\na: 'b: c'\n---\nBody"],
  ["\uFEFFA\r\nB", { a: [1] }, "\uFEFF---\r\na:\r\n  - 1\r\n---\r\nA\r\nB"],
  ["Body", { a: undefined }, "Body"],
  ["---\n---\nBody", { a: true }, "---\na: true\n---\nBody"],
  ['---\n# note\na:   "x" # why\nb: 1\n---\n', { b: 2 }, '---\n# note\na:   "x" # why\nb: 2\n---\n'],
  ["---\na:\n- x\n- y\n\n# note\nb: 1.10\n---\n", { a: undefined }, "---\n\n# note\nb: 1.10\n---\n"],
  ["---\r\na: |\r\n  x\r\nb:\r\nc: 1\r\n---", { a: "w", b: "z" }, "---\r\na: w\r\nb: z\r\nc: 1\r\n---"],
  ["---\n  a: 1\n---\n", { b: { c: "[[D]]" } }, "---\n  a: 1\n  b:\n    c: '[[D]]'\n---\n"],
])("updateFrontMatter changes only the given keys of %j", (text, changes, expected) => {
  expect(updateFrontMatter(text, changes)).toEqual({ ok: true, value: expected });
});

test.each([
  ["is invalid", "---\nb: c: d\n---\n"],
  ["is not a map", "---\nprose\n---\n"],
  ["has an alias of the key", "---\na: &x 1\nb: *x\n---\n"],
  ["has another key on the key's line", "---\n{ a: 1, b: 2 }\n---\n"],
])("updateFrontMatter fails if the front matter %s", (_, text) => {
  expect(updateFrontMatter(text, { a: 3 })).toMatchObject({ ok: false, problem: { code: "front-matter" } });
});

test.each(["!important note", "*emphasis*", "2026-01-02", "1.10"])("readFrontMatter reads %s as typed", (value) => {
  expect(readFrontMatter(`---\na: ${value}\n---\n`).data).toEqual({ a: value });
});

test("readFrontMatter keeps a long run of blank lines in a value", () => {
  const blankLines = "\n".repeat(200);
  expect(readFrontMatter(`---\na: |\n  b${blankLines}  c\n---\n`).data).toEqual({ a: `b${blankLines}c\n` });
});

test("readFrontMatter reports a duplicate key", () => {
  expect(readFrontMatter("---\na:\n  b: 1\n  b: 2\n---\n").problems).toMatchObject([{ code: "front-matter" }]);
});

test("readFrontMatter reads the last value before a CRLF delimiter", () => {
  expect(readFrontMatter("---\r\na: true\r\n---\r\n").data).toEqual({ a: true });
});
