import { getNoteContext } from "./note-context.ts";

const doc = "---\na: 1\n---\nIntro.\n# A\nOne.\n## B\nTwo HERE.\n```\n# not a heading\n```\n### C\nThree.\n## D\nFour.";
const getContextAround = (word, scope) =>
  getNoteContext(doc, doc.indexOf(word), doc.indexOf(word) + word.length, scope);

test("a section runs to the next heading of its level", () => {
  expect(getContextAround("HERE", "section")).toBe(
    "## B\nTwo [the passage is here].\n```\n# not a heading\n```\n### C\nThree.",
  );
  expect(getContextAround("Intro", "section")).toBe("[the passage is here].");
});

test("the note scope gives the whole note, or nothing if the passage is the whole note", () => {
  expect(getContextAround("HERE", "note")).toBe(doc.replace("HERE", "[the passage is here]"));
  expect(getContextAround(doc, "note")).toBe("");
});
