import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { getNextPatchVersion, validateVersionIncrease } from "../../src/core/authoring/export/plugin-json.ts";
import { requireReviewedPlan } from "../../src/core/authoring/export/policies.ts";
import { exportVault } from "../../src/cli/commands/authoring.ts";
import { compileNotes } from "../support/authoring/compile.ts";
import {
  createAgentNote,
  createNoteText,
  createPolicyNote,
  createSkillNote,
  NEWSROOM_FILES,
  NEWSROOM_NOTES,
} from "../support/authoring/sample-vault.ts";
import {
  confirmAllConflicts,
  createWorkspace,
  formatProblemCodes,
  readFiles,
  unwrapResult,
} from "../support/authoring/workspace.ts";
import { writeFiles } from "../support/write-files.ts";

const editNote = (path, from, to) => ({ [path]: NEWSROOM_NOTES[path].replace(from, to) });
const renameNote = (path, newPath) => ({ [path]: null, [newPath]: NEWSROOM_NOTES[path] });

async function createExportedWorkspace(settings = {}) {
  const workspace = await createWorkspace(NEWSROOM_NOTES, settings);
  await workspace.exportNotes();
  return workspace;
}

test.each([
  ["a deleted note", { "Team/Standup.md": null }],
  ["a new note", { "New.md": createSkillNote() }],
  ["other text in a file that was listed as changed", editNote("House style.md", "nine", "twelve")],
])("a reviewed plan does not cover %s", async (_, notes) => {
  const workspace = await createExportedWorkspace();
  await workspace.writeNotes(editNote("House style.md", "nine", "ten"));
  const [plan, before] = [await workspace.planExport(), await workspace.readOutput()];
  await workspace.writeNotes(notes);
  expect(formatProblemCodes(await workspace.exportNotes(requireReviewedPlan(plan)))).toEqual(["error plan-changed"]);
  expect(await workspace.readOutput()).toEqual(before);
});

test("a reviewed plan survives an edit that does not affect the export", async () => {
  const workspace = await createWorkspace(NEWSROOM_NOTES);
  const plan = await workspace.planExport();
  await workspace.writeNotes({ "Diary.md": "Today.", ...editNote("House style.md", "Not for", "Never for") });
  expect((await workspace.exportNotes(requireReviewedPlan(plan))).completed).toBe(true);
});

test.each([
  ["skills/trim/SKILL.md", editNote("Team/Skills/Trim.md", "type: skill", "type: Skill")],
  ["commands/standup.md", { "Team/Standup.md": null }],
  ["the policy Team/Policies/Quotes.md", editNote("Team/Policies/Quotes.md", "type: policy", "type: polcy")],
  ["the policy Team/Policies/Quotes.md", editNote("Team/Policies/Quotes.md", "severity: hard", "severity: hrad")],
  ["the policy Team/Policies/Spelling.md", { "Team/Policies/Spelling.md": createPolicyNote("parent: Fact checker") }],
  ["the embed House style.md#Numbers", editNote("House style.md", "## Numbers", "## Figures")],
  ["the embed House style.md#Numbers", { "House style.md": null }],
])("an automatic export does not remove %s (case %#)", async (removal, notes) => {
  const workspace = await createExportedWorkspace();
  const before = await workspace.readOutput();
  await workspace.writeNotes(notes);
  const { problems } = unwrapResult(await workspace.authoring.exportSavedNotes());
  expect(problems[0]).toMatchObject({ code: "removal-unconfirmed", message: `It would remove ${removal}.` });
  expect(await workspace.readOutput()).toEqual(before);
});

test.each([
  ["an edited policy", editNote("Team/Policies/Quotes.md", "Never change", "Do not alter")],
  ["a renamed policy", renameNote("Team/Policies/Quotes.md", "Team/Policies/Quotations.md")],
  ["a moved embedded note", renameNote("House style.md", "Guides/House style.md")],
  ["a new policy", { "Tone.md": createPolicyNote() }],
])("an automatic export writes %s", async (_, notes) => {
  const workspace = await createExportedWorkspace();
  await workspace.writeNotes(notes);
  expect(unwrapResult(await workspace.authoring.exportSavedNotes())).toMatchObject({ completed: true, problems: [] });
});

test("concurrent exports to one directory all succeed", async () => {
  const { state, vault, outputDirectory, readOutput } = await createWorkspace(NEWSROOM_NOTES);
  const location = { path: vault, configDir: ".obsidian" };
  const reports = await Promise.all(
    [1, 2, 3, 4].map(() => exportVault(state.node, location, outputDirectory, { force: false })),
  );
  expect(reports.map(formatProblemCodes)).toEqual([[], [], [], []]);
  expect(Object.keys(await readOutput())).toEqual(NEWSROOM_FILES);
  expect(await readdir(outputDirectory)).not.toContain(".vault-skills-staging");
});

test("an unrelated directory among the backups does not block a backup", async () => {
  const workspace = await createWorkspace({ "A.md": createSkillNote() });
  await writeFiles(workspace.outputDirectory, { "skills/a/SKILL.md": "Mine." });
  const backupDirectory = join(workspace.outputDirectory, ".vault-skills-replaced");
  await mkdir(join(backupDirectory, "any"), { recursive: true });
  expect((await workspace.exportNotes(confirmAllConflicts)).completed).toBe(true);
  expect(Object.values(await readFiles(backupDirectory))).toEqual(["Mine."]);
});

test("a name that was edited in a checkout's plugin.json is a conflict until the settings match it", async () => {
  const workspace = await createWorkspace(NEWSROOM_NOTES, { releaseFolder: "~/repo" });
  await writeFiles(workspace.home, { "repo/.git/HEAD": "" });
  await workspace.exportRelease();
  await writeFiles(workspace.home, { "repo/.claude-plugin/plugin.json": '{"name": "desk", "version": "0.1.0"}' });
  expect(formatProblemCodes(await workspace.exportRelease())).toEqual([
    "error conflict-edited .claude-plugin/plugin.json",
  ]);
  workspace.updateSettings({ pluginName: "desk" });
  expect(await workspace.exportRelease()).toMatchObject({ completed: true, version: "0.1.1" });
});

test.each([
  ["2.0.0-rc.1", "2.0.0"],
  ["1.2.3+build-5", "1.2.4"],
  ["v1.2", "1.2.1"],
])("the release after %s is %s, and a lower one is a warning", (previous, expected) => {
  expect(getNextPatchVersion(previous)).toBe(expected);
  expect(validateVersionIncrease(expected, previous)).toEqual([]);
  expect(validateVersionIncrease("0.1.0", previous)).toMatchObject([{ code: "version-not-raised" }]);
});

test.each([
  [1024, "", []],
  [1025, "", ["warning description-too-long A.md"]],
  [1020, "parent: Boss", ["warning description-too-long A.md"]],
])("a description of %i characters with the keys %j gives %j", async (length, keys, expected) => {
  const skill = createNoteText(`type: skill\ndescription: ${"𠮷".repeat(length)}\n${keys}`);
  expect((await compileNotes({ "A.md": skill, "Boss.md": createAgentNote() })).codes).toEqual(expected);
});
