import { join } from "node:path";
import { compileNotes } from "../support/authoring/compile.ts";
import { createAgentNote, createNoteText, createSkillNote } from "../support/authoring/sample-vault.ts";
import { confirmAllConflicts, createWorkspace, formatProblemCodes, readFiles } from "../support/authoring/workspace.ts";
import { writeFiles } from "../support/write-files.ts";

test.each(["Skill", "[skill]", '"[[Skill]]"', "[[skill]]"])(
  "type: %s does not mark a note, and gets a warning",
  async (type) => {
    const { counts, codes } = await compileNotes({
      "A.md": createNoteText(`type: ${type}`),
      "B.md": createNoteText("type: skills"),
    });
    expect([counts.skills, codes]).toEqual([0, ["warning kind-misspelt A.md"]]);
  },
);

test("a parent may be a Markdown link", async () => {
  const notes = {
    "T/Copy desk.md": createAgentNote(),
    "S.md": createSkillNote('parent: "[the desk](T/Copy%20desk.md)"'),
  };
  const { codes, getFrontMatter } = await compileNotes(notes);
  expect([codes, getFrontMatter("agents/copy-desk.md").skills]).toEqual([[], ["vault-skills:s"]]);
});

test("a name that loses letters gets a warning, and one that loses accents does not", async () => {
  const { codes } = await compileNotes({
    "Редактор v2.md": createSkillNote(),
    "校正.md": createSkillNote("id: 7"),
    "Œuvre é.md": createSkillNote(),
  });
  expect(codes).toEqual(["warning name-partial Редактор v2.md", "warning name-partial 校正.md"]);
});

test("a hint in brackets stays text, and tools may have spaces between them", async () => {
  const { getFrontMatter } = await compileNotes({
    "S.md": createSkillNote("argument-hint: [file]"),
    "A.md": createAgentNote("tools: Read Bash(git add, rm), Grep"),
  });
  expect(getFrontMatter("skills/s/SKILL.md")["argument-hint"]).toBe("[file]");
  expect(getFrontMatter("agents/a.md").tools).toEqual(["Read", "Bash(git add, rm)", "Grep"]);
});

test("an export inside the vault does not change link resolution for the next export", async () => {
  const notes = {
    "Our agents/Writing/Editor.md": createAgentNote(),
    "S.md": createSkillNote('parent: "[[Editor]]"', "![[Editor]]"),
  };
  const workspace = await createWorkspace(notes, { outputFolder: "out" });
  await workspace.exportNotes();
  const secondResult = await workspace.exportNotes();
  expect([formatProblemCodes(secondResult), secondResult.files.filter(({ status }) => status !== "unchanged")]).toEqual(
    [[], []],
  );
});

test("an export never moves an authored note to the backup directory, even when confirmed", async () => {
  const notes = { "repo/agents/editor.md": createAgentNote() };
  const workspace = await createWorkspace(notes, { outputFolder: "repo" });
  expect((await workspace.exportNotes(confirmAllConflicts)).problems).toMatchObject([{ code: "output-too-wide" }]);
  expect(await readFiles(workspace.vault)).toEqual(notes);
});

test("files that git checked out with CRLF are still owned, unless they were edited too", async () => {
  const workspace = await createWorkspace({
    "A.md": createSkillNote(),
    "B.md": createSkillNote(),
    "C.md": createSkillNote(),
  });
  await workspace.exportNotes();
  const files = Object.entries(await workspace.readOutput()).map(([path, text]) => [
    path,
    text.replaceAll("\n", "\r\n"),
  ]);
  await writeFiles(workspace.outputDirectory, Object.fromEntries(files));
  await workspace.writeNotes({ "A.md": createSkillNote("", "New."), "B.md": null });
  const { completed, files: changes } = await workspace.exportNotes();
  expect([completed, changes.filter(({ status }) => status !== "unchanged").map(({ status }) => status)]).toEqual([
    true,
    ["changed", "changed", "removed"],
  ]);
  await writeFiles(join(workspace.outputDirectory, "skills/c"), { "SKILL.md": "Mine.\r\n" });
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual(["error conflict-edited skills/c/SKILL.md"]);
});

test("an output path that is a file is rejected in the plan", async () => {
  const workspace = await createWorkspace({ "A.md": createSkillNote(), taken: "Mine." }, { outputFolder: "taken" });
  expect((await workspace.planExport()).problems).toMatchObject([{ code: "output-blocked" }]);
});
