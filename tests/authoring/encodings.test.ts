import { createSkillNote } from "../support/authoring/sample-vault.ts";
import { createWorkspace, formatProblemCodes } from "../support/authoring/workspace.ts";

const encodeLatin1 = (text) => Buffer.from(text, "latin1");

test.each([
  ["a marked note", { "A.md": encodeLatin1(createSkillNote("", "Résumé")) }, ["error unreadable A.md"]],
  [
    "an embedded note",
    { "A.md": createSkillNote("", "![[B]]"), "B.md": encodeLatin1("Résumé") },
    ["warning embed-missing A.md"],
  ],
  ["an unrelated note", { "A.md": createSkillNote(), "B.md": encodeLatin1("Résumé") }, []],
])("%s in Latin-1 is never exported with replacement characters", async (_, notes, expectedCodes) => {
  const workspace = await createWorkspace(notes);
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual(expectedCodes);
  expect(JSON.stringify(await workspace.readOutput())).not.toContain("\uFFFD");
});
