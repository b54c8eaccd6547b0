import { findSection, parseSections } from "./sections.ts";

const HEADINGS = [
  { from: 10, level: 1 },
  { from: 20, level: 2 },
  { from: 30, level: 3 },
  { from: 40, level: 2 },
  { from: 50, level: 1 },
];

test.each([
  ["before the first heading", 6, 8, 5, 10],
  ["before the bounds", 0, 2, 0, 10],
  ["that is empty and at a heading", 20, 20, 20, 40],
  ["in a section with subsections", 12, 14, 10, 50],
  ["that ends at the next heading", 32, 40, 30, 40],
  ["that crosses a heading of the same level", 22, 42, 20, 50],
  ["in the last section", 52, 54, 50, 60],
])("findSection returns the section of a target %s", (_, from, to, expectedFrom, expectedTo) => {
  expect(findSection(HEADINGS, { from, to }, { from: 5, to: 60 })).toEqual({ from: expectedFrom, to: expectedTo });
});

test("parseSections ignores headings in front matter and code", () => {
  const text = "---\n# a: 1\n---\n# A\n```\n# code\n```\n## B ##\nb\n# C";
  expect(parseSections(text).map(({ title, from, to }) => [title, text.slice(from, to)])).toEqual([
    ["A", "# A\n```\n# code\n```\n## B ##\nb\n"],
    ["B", "## B ##\nb\n"],
    ["C", "# C"],
  ]);
});
