import fs from "node:fs/promises";
import { join } from "node:path";
import { createSkillNote } from "../../../tests/support/authoring/sample-vault.ts";
import { createWorkspace, formatProblemCodes } from "../../../tests/support/authoring/workspace.ts";
import { writeFiles } from "../../../tests/support/write-files.ts";
import { createAuthoredSkillLister } from "../../core/authoring/compile/authored-skills.ts";
import { resolveReferences } from "../../core/skills/references/resolver.ts";
import { readSupportingTexts } from "./supporting-files.ts";

async function createWorkspaceWithFiles(files) {
  const workspace = await createWorkspace(
    { "A/B.md": createSkillNote(), "Bare.md": createSkillNote() },
    { supportingRoot: "~/files" },
  );
  const sourceDirectory = join(workspace.home, "files/A/B");
  await writeFiles(sourceDirectory, files);
  const listCopies = async () =>
    Object.keys(await workspace.readOutput()).filter(
      (path) => path.startsWith("skills/b/") && path !== "skills/b/SKILL.md",
    );
  return { ...workspace, sourceDirectory, listCopies };
}

/** Puts a fake `brctl` on the host's PATH, because only macOS has the real one. */
async function installFakeBrctl(workspace, script) {
  await writeFiles(workspace.root, { "bin/brctl": `#!/bin/sh\n${script}\n` });
  await fs.chmod(join(workspace.root, "bin/brctl"), 0o755);
  workspace.state.node = { ...workspace.state.node, env: { PATH: `${join(workspace.root, "bin")}:/usr/bin:/bin` } };
}

function accelerateTimers(workspace) {
  const timers = { setTimeout: (callback, ms) => setTimeout(callback, ms / 30), clearTimeout };
  workspace.state.node = { ...workspace.state.node, timers };
}

test("files keep their bytes and permission bits, and are updated when their source changes", async () => {
  const bytes = Uint8Array.of(0, 255, 13, 10);
  const workspace = await createWorkspaceWithFiles({ "scripts/run.sh": "echo", "pic.bin": bytes, ".DS_Store": "" });
  await fs.chmod(join(workspace.sourceDirectory, "scripts/run.sh"), 0o775);
  expect(await workspace.exportNotes()).toMatchObject({ supportingFileCount: 2, problems: [] });
  const getMode = async () => (await fs.stat(join(workspace.outputDirectory, "skills/b/scripts/run.sh"))).mode & 0o777;
  expect([await getMode(), [...(await fs.readFile(join(workspace.outputDirectory, "skills/b/pic.bin")))]]).toEqual([
    0o775,
    [...bytes],
  ]);

  await fs.chmod(join(workspace.sourceDirectory, "scripts/run.sh"), 0o600);
  await fs.rename(join(workspace.sourceDirectory, "pic.bin"), join(workspace.sourceDirectory, "PIC.bin"));
  await workspace.exportNotes();
  expect([await getMode(), await workspace.listCopies()]).toEqual([
    0o600,
    ["skills/b/PIC.bin", "skills/b/scripts/run.sh"],
  ]);
});

test("a supporting SKILL.md does not replace the note's, and an oversized file is refused", async () => {
  const workspace = await createWorkspaceWithFiles({ "skill.md": "Impostor.", "big.bin": new Uint8Array(10_000_001) });
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual([
    "warning supporting-skipped A/B.md",
    "warning supporting-too-large A/B.md",
  ]);
  expect(await workspace.listCopies()).toEqual([]);
});

test("a skill's supporting directory that is a symbolic link is not followed", async () => {
  const workspace = await createWorkspaceWithFiles({ "a.txt": "A" });
  await fs.symlink(workspace.sourceDirectory, join(workspace.home, "files/Bare"));
  expect(await workspace.exportNotes()).toMatchObject({
    supportingFileCount: 1,
    problems: [{ code: "supporting-skipped", path: "Bare.md" }],
  });
});

test("a pre-existing file with the same bytes is never owned or deleted", async () => {
  const workspace = await createWorkspaceWithFiles({ "a.txt": "Original.", "b.txt": "B" });
  await writeFiles(workspace.outputDirectory, { "skills/b/a.txt": "Original." });
  await workspace.exportNotes();
  await writeFiles(workspace.sourceDirectory, { "a.txt": null });
  await workspace.exportNotes();
  expect(await workspace.listCopies()).toEqual(["skills/b/a.txt", "skills/b/b.txt"]);
});

test("a file that iCloud evicted is downloaded first", async () => {
  const workspace = await createWorkspaceWithFiles({ ".my $notes.md.icloud": "stub" });
  await installFakeBrctl(
    workspace,
    `[ "$1" = download ] && (sleep 0.3; echo Back > "$2.part"; mv "$2.part" "$2") >/dev/null 2>&1 &`,
  );
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual([]);
  expect((await workspace.readOutput())["skills/b/my $notes.md"]).toBe("Back\n");
});

test.each(["exit 0", "exit 1"])("when brctl downloads nothing (%s), the earlier copy is kept", async (script) => {
  const workspace = await createWorkspaceWithFiles({ "notes.md": "Earlier." });
  await workspace.exportNotes();
  await writeFiles(workspace.sourceDirectory, { "notes.md": null, ".notes.md.icloud": "stub" });
  await installFakeBrctl(workspace, script);
  accelerateTimers(workspace);
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual(["warning supporting-not-downloaded A/B.md"]);
  expect([await workspace.listCopies(), (await workspace.readOutput())["skills/b/notes.md"]]).toEqual([
    ["skills/b/notes.md"],
    "Earlier.",
  ]);
});

test("a read that never settles times out, and the earlier copy is kept", async () => {
  const workspace = await createWorkspaceWithFiles({ "notes.md": "Earlier." });
  await workspace.exportNotes();
  const readFile = (path) => (path.startsWith(workspace.sourceDirectory) ? new Promise(() => {}) : fs.readFile(path));
  workspace.state.node = { ...workspace.state.node, fs: { ...fs, readFile } };
  accelerateTimers(workspace);
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual(["warning supporting-unreadable A/B.md"]);
  expect(await workspace.listCopies()).toEqual(["skills/b/notes.md"]);
});

test.each([
  ["~/files", "rules.md was not downloaded from iCloud"],
  ["~/unmounted", "Supporting files are unavailable"],
])("reference resolution reports why a file under %s was not sent", async (root, reason) => {
  const workspace = await createWorkspaceWithFiles({ ".rules.md.icloud": "stub" });
  await installFakeBrctl(workspace, "exit 1");
  await workspace.writeNotes({ "A/B.md": createSkillNote("", "Follow rules.md.") });
  const { skills } = createAuthoredSkillLister(await workspace.analyzeNotes())((note) =>
    readSupportingTexts(workspace.state.node, workspace.vault, root, note),
  );
  const { references, problems } = await resolveReferences(skills[0], { budget: 1000 });
  expect(references).toEqual([]);
  expect(problems).toContainEqual(
    expect.objectContaining({ path: "rules.md", message: expect.stringContaining(reason) }),
  );
});

test("the comments of a Markdown file are not exported, and an unclosed one blocks the export", async () => {
  const script = "for %%i in (*) do echo %%i";
  const workspace = await createWorkspaceWithFiles({ "rules.md": "One.%%SECRET%%\r\nTwo.", "run.bat": script });
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual(["info comments-left-out A/B.md"]);
  const expected = { "skills/b/rules.md": "One.\r\nTwo.", "skills/b/run.bat": script };
  expect(await workspace.readOutput()).toMatchObject(expected);

  await writeFiles(workspace.sourceDirectory, { "rules.md": "One. %% SECRET" });
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual(["error unclosed-comment A/B.md"]);
  expect(await workspace.readOutput()).toMatchObject(expected);
});

test("a Markdown file in Latin-1 is copied unless it has comments, and is never decoded for a model", async () => {
  const bytes = Buffer.from("Résumé", "latin1");
  const workspace = await createWorkspaceWithFiles({ "rules.md": bytes });
  const { analysis } = await workspace.exportNotes();
  expect(await fs.readFile(join(workspace.outputDirectory, "skills/b/rules.md"))).toEqual(bytes);
  const skill = analysis.notes.find(({ path }) => path === "A/B.md");
  const { files, unavailable } = await readSupportingTexts(workspace.state.node, workspace.vault, "~/files", skill);
  expect([files, unavailable.get("rules.md").code]).toEqual([{}, "unreadable"]);

  await writeFiles(workspace.sourceDirectory, { "rules.md": Buffer.from("Résumé %%SECRET%%", "latin1") });
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual(["error unreadable A/B.md"]);
});
