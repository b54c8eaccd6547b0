import * as fc from "fast-check";
import { resolveNotePath, suggestNoteName } from "./note-name.ts";

test.each([
  ["Plan", "md", "Inbox/Plan.md"],
  [" Plan.MD ", "md", "Inbox/Plan.md"],
  ["Plan v1.2", "canvas", "Inbox/Plan v1.2.canvas"],
  ["Work / Plan", "base", "Work/Plan.base"],
  ["/Plan", "md", "Plan.md"],
])("the name %j with the extension %s resolves to %s", (name, extension, expectedPath) => {
  expect(resolveNotePath(name, extension, "Inbox")).toEqual({ ok: true, value: expectedPath });
});

test.each([
  "",
  ".md",
  "../Plan",
  ".obsidian/app",
  "a//b",
  "Work/",
  "a\\b",
  "a#b",
  "[a]",
  "What?",
  "NUL",
  "é".repeat(200),
])("the name %j is rejected", (name) =>
  expect(resolveNotePath(name, "md", "")).toMatchObject({ problem: { code: "invalid-name" } }),
);

test.each([
  ["Q3: plan / budget?", "Q3 plan budget"],
  ["../../.obsidian/app", "obsidian app"],
  ["計画 v1.2", "計画 v1.2"],
  ["con", "Untitled"],
  ["???", "Untitled"],
])("the title %j suggests the name %j", (title, expectedName) => {
  expect(suggestNoteName(title, () => false)).toBe(expectedName);
});

test("a suggested name that is taken gets the first free number", () => {
  expect(suggestNoteName("Plan", (name) => ["Plan", "Plan 2"].includes(name))).toBe("Plan 3");
});

test("any title suggests a valid name in the given directory", async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.string({ unit: "binary", size: "large" }), fc.string()), (title) => {
      const name = suggestNoteName(title, () => false);
      expect(resolveNotePath(name, "canvas", "Inbox")).toEqual({ ok: true, value: `Inbox/${name}.canvas` });
    }),
    { seed: 1, numRuns: 300 },
  );
});
