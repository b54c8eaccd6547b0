import { selectPassage } from "../passage/passage.ts";
import { createRunRequest } from "./create-request.ts";

const { passage } = selectPassage("Some text.", 0, 10);

test.each([
  [null, "Translate into German", true],
  [null, "bitte übersetzen", true],
  [{ name: "kit:doc-translator", description: "", body: "" }, "", true],
  [null, "Do not translate the names", false],
  [null, "Use British English", false],
  [{ name: "translation-glossary", declaredChanges: [] }, "", false],
])("the skill %j with the instruction %j may change the language: %s", (skill, instruction, expected) => {
  expect(createRunRequest({ skill, instruction, passage }).expectedChanges.includes("language")).toBe(expected);
});
