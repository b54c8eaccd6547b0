import { symlink } from "node:fs/promises";
import { join } from "node:path";
import {
  createAgentNote,
  createNoteText,
  createSkillNote,
  NEWSROOM_FILES,
  NEWSROOM_NOTES,
} from "../../../tests/support/authoring/sample-vault.ts";
import { createWorkspace, formatProblemCodes, readFiles } from "../../../tests/support/authoring/workspace.ts";
import { writeFiles } from "../../../tests/support/write-files.ts";
import { exportVault, validateVault } from "./authoring.ts";

const SETTINGS_PATH = ".obsidian/plugins/skill-runner/data.json";

async function createCliWorkspace(notes) {
  const workspace = await createWorkspace(notes);
  const vault = { path: workspace.vault, configDir: ".obsidian" };
  const outputDirectory = join(workspace.root, "out");
  return {
    ...workspace,
    outputDirectory,
    validateNotes: (path = vault.path) => validateVault(workspace.state.node, { ...vault, path }),
    exportNotes: (force = false) => exportVault(workspace.state.node, vault, outputDirectory, { force }),
  };
}

test("a vault needs no settings, and its dot-directories and skill directories are excluded", async () => {
  const workspace = await createCliWorkspace({
    ...NEWSROOM_NOTES,
    ".trash/Old.md": createSkillNote(),
    "_skills/x.md": createSkillNote(),
  });
  const counts = { skills: 2, agents: 3, policies: 3, commands: 1 };
  const report = { ok: true, counts, problems: [expect.objectContaining({ code: "note-imported" })] };
  expect([await workspace.validateNotes(), await workspace.exportNotes()]).toEqual([report, report]);
  expect(Object.keys(await readFiles(workspace.outputDirectory))).toEqual(NEWSROOM_FILES);
});

test("the vault's stored settings are used, and damaged settings fail the command", async () => {
  const settings = { version: 1, authoring: { scope: "folder", folder: "In", keyPrefix: "vs-" } };
  const markedNote = createNoteText("vs-type: skill\nvs-description: d");
  const workspace = await createCliWorkspace({
    [SETTINGS_PATH]: JSON.stringify(settings),
    "In/A.md": markedNote,
    "In/B.md": createSkillNote(),
    "C.md": markedNote,
  });
  expect(await workspace.validateNotes()).toMatchObject({
    ok: true,
    counts: { skills: 1 },
    problems: [{ code: "folder-limit" }],
  });
  await workspace.writeNotes({ [SETTINGS_PATH]: "{" });
  expect(await workspace.exportNotes()).toMatchObject({ ok: false, problems: [{ code: "settings-damaged" }] });
});

test("force confirms a conflict, and never an error", async () => {
  const workspace = await createCliWorkspace({ "A.md": createSkillNote() });
  await writeFiles(workspace.outputDirectory, { "skills/a/SKILL.md": "Mine." });
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual([
    "error conflict-foreign skills/a/SKILL.md",
    "info needs-force",
  ]);
  expect((await workspace.exportNotes(true)).ok).toBe(true);
  await workspace.writeNotes({ "A.md": createSkillNote("parent: Nobody") });
  expect((await workspace.exportNotes(true)).ok).toBe(false);
});

test("a name with decomposed accents is found, a linked directory is followed, and a link cycle terminates", async () => {
  const workspace = await createCliWorkspace({
    "Re\u0301dacteur.md": createAgentNote(),
    "S.md": createSkillNote('parent: "[[R\u00e9dacteur]]"'),
  });
  await writeFiles(workspace.home, { "shared/T.md": createSkillNote() });
  await symlink(join(workspace.home, "shared"), join(workspace.vault, "shared"));
  await symlink(workspace.vault, join(workspace.home, "shared/back"));
  expect(await workspace.validateNotes()).toMatchObject({ ok: true, counts: { skills: 2, agents: 1 }, problems: [] });
});

test("a missing vault is an error", async () => {
  const workspace = await createCliWorkspace({});
  expect(await workspace.validateNotes(join(workspace.root, "none"))).toMatchObject({
    ok: false,
    problems: [{ code: "no-vault" }],
  });
});
