import fs from "node:fs/promises";
import { join } from "node:path";
import { createSkillNote, NEWSROOM_FILES, NEWSROOM_NOTES } from "../../../tests/support/authoring/sample-vault.ts";
import {
  confirmAllConflicts,
  createWorkspace,
  formatProblemCodes,
  readFiles,
} from "../../../tests/support/authoring/workspace.ts";
import { writeFiles } from "../../../tests/support/write-files.ts";
import { requireReviewedPlan } from "../../core/authoring/export/policies.ts";
import { parseExportManifest } from "../../core/authoring/export/manifest.ts";
import { PLUGIN_JSON_PATH } from "../../core/authoring/plugin-layout.ts";
import { EXPORT_MANIFEST_PATH } from "../../core/skills/export-markers.ts";
import { isVaultExport } from "./disk-exporter.ts";

const listChanges = ({ files }) =>
  files.filter(({ status }) => status !== "unchanged").map(({ status, path }) => `${status} ${path}`);

test("the plan lists the changes that the export makes, and writes nothing", async () => {
  const workspace = await createWorkspace(NEWSROOM_NOTES);
  await workspace.planExport();
  expect(await fs.readdir(workspace.home)).toEqual([]);
  await workspace.exportNotes();
  expect(Object.keys(await workspace.readOutput())).toEqual(NEWSROOM_FILES);

  await workspace.writeNotes({ "Team/Standup.md": null, "New.md": createSkillNote() });
  const expected = ["changed agents/vault.md", "removed commands/standup.md", "added skills/new/SKILL.md"];
  expect([listChanges(await workspace.planExport()), listChanges(await workspace.exportNotes())]).toEqual([
    expected,
    expected,
  ]);
  expect(await fs.readdir(workspace.outputDirectory)).toEqual([
    ".claude-plugin",
    EXPORT_MANIFEST_PATH,
    "agents",
    "skills",
  ]);
});

test("an unchanged export calls no write function", async () => {
  const workspace = await createWorkspace(NEWSROOM_NOTES, { supportingRoot: "~/files" });
  await writeFiles(workspace.home, { "files/Team/Skills/Trim/a.txt": "A" });
  await workspace.exportNotes();
  const { readFile, readdir, lstat, realpath } = fs;
  workspace.state.node = { ...workspace.state.node, fs: { readFile, readdir, lstat, realpath } };
  expect(await workspace.exportNotes()).toMatchObject({ completed: true, problems: [] });
});

test("CLAUDE_CONFIG_DIR changes the default output directory", async () => {
  const workspace = await createWorkspace(NEWSROOM_NOTES);
  workspace.state.node = { ...workspace.state.node, env: { CLAUDE_CONFIG_DIR: join(workspace.root, "config") } };
  expect((await workspace.exportNotes()).outputDirectory).toBe(join(workspace.root, "config/skills/vault-skills"));
});

test("a manual edit is a conflict, and is backed up once confirmed", async () => {
  const workspace = await createWorkspace({ "A.md": createSkillNote(), "B.md": createSkillNote() });
  await workspace.exportNotes();
  await writeFiles(workspace.outputDirectory, { "skills/a/SKILL.md": "Edit one.", "skills/b/SKILL.md": "Edit two." });
  await workspace.writeNotes({ "B.md": null });
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual([
    "error conflict-edited skills/a/SKILL.md",
    "error conflict-edited skills/b/SKILL.md",
  ]);
  expect((await workspace.exportNotes(requireReviewedPlan(await workspace.planExport()))).completed).toBe(true);
  const output = await workspace.readOutput();
  expect([output["skills/a/SKILL.md"], output["skills/b/SKILL.md"]]).toEqual([
    expect.stringContaining("Some text."),
    undefined,
  ]);
  expect(Object.values(await readFiles(join(workspace.outputDirectory, ".vault-skills-replaced"))).sort()).toEqual([
    "Edit one.",
    "Edit two.",
  ]);
});

test("a confirmation does not cover an edit made after the plan was shown", async () => {
  const workspace = await createWorkspace({ "A.md": createSkillNote() });
  await writeFiles(workspace.outputDirectory, { "skills/a/SKILL.md": "Seen." });
  const confirmedPlan = await workspace.planExport();
  await writeFiles(workspace.outputDirectory, { "skills/a/SKILL.md": "Not seen." });
  expect((await workspace.exportNotes(requireReviewedPlan(confirmedPlan))).completed).toBe(false);
});

test("emptying a populated export needs confirmation", async () => {
  const workspace = await createWorkspace({ "A.md": createSkillNote() });
  await workspace.exportNotes();
  await workspace.writeNotes({ "A.md": "No longer marked." });
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual([
    `error conflict-emptying ${EXPORT_MANIFEST_PATH}`,
  ]);
  expect(listChanges(await workspace.exportNotes(confirmAllConflicts))).toContain("removed skills/a/SKILL.md");
});

test.each(["skills", "skills/a", "skills/a/SKILL.md", ".claude-plugin", EXPORT_MANIFEST_PATH])(
  "a link at %s is refused, confirmed or not",
  async (path) => {
    const workspace = await createWorkspace({ "A.md": createSkillNote() });
    await writeFiles(workspace.root, { "target/file": "Precious." });
    await fs.mkdir(join(workspace.outputDirectory, path, ".."), { recursive: true });
    await fs.symlink(
      join(workspace.root, /\.(md|json)$/.test(path) ? "target/file" : "target"),
      join(workspace.outputDirectory, path),
    );
    expect(formatProblemCodes(await workspace.exportNotes(confirmAllConflicts))).toEqual([`error output-link ${path}`]);
    expect(await readFiles(join(workspace.root, "target"))).toEqual({ file: "Precious." });
  },
);

test("the output directory may be a symbolic link, and a link at the staging path is not followed", async () => {
  const workspace = await createWorkspace({ "A.md": createSkillNote() }, { outputFolder: "~/link" });
  await writeFiles(workspace.home, { "real/README.md": "Mine.", "other/file": "Precious." });
  await fs.symlink(join(workspace.home, "real"), join(workspace.home, "link"));
  await fs.symlink(join(workspace.home, "other"), join(workspace.home, "real/.vault-skills-staging"));
  expect(await workspace.exportNotes()).toMatchObject({
    completed: true,
    outputDirectory: join(workspace.home, "real"),
  });
  expect(await readFiles(join(workspace.home, "other"))).toEqual({ file: "Precious." });
});

test.each(["~", ".", "..", "~/.claude", "~/.claude/skills/"])(
  "%s is rejected as the output directory",
  async (outputFolder) => {
    const workspace = await createWorkspace({ "A.md": createSkillNote() }, { outputFolder });
    expect(formatProblemCodes(await workspace.exportNotes(confirmAllConflicts))).toEqual(
      ["error output-too-wide"].map((code) => expect.stringContaining(code)),
    );
    expect(Object.keys(await readFiles(workspace.root))).toEqual(["vault/A.md"]);
  },
);

test("a file at the path of a required directory is reported", async () => {
  const workspace = await createWorkspace({ "A.md": createSkillNote() });
  await writeFiles(workspace.outputDirectory, { agents: "A file." });
  const result = await workspace.exportNotes(confirmAllConflicts);
  expect(formatProblemCodes(result)).toEqual(["error output-blocked agents"]);
  expect(result.problems[0].message).toContain('"agents/vault.md": "agents" exists and is not a directory');
});

test("a directory at the path of an exported file is reported", async () => {
  const workspace = await createWorkspace({ "A.md": createSkillNote() });
  await writeFiles(workspace.outputDirectory, { "agents/vault.md/a.txt": "A" });
  const result = await workspace.exportNotes(confirmAllConflicts);
  expect(formatProblemCodes(result)).toEqual(["error output-blocked agents/vault.md"]);
  expect(result.problems[0].message).toContain("exists and is not a regular file");
});

test("a file at the path of the backup directory blocks an export that needs a backup", async () => {
  const workspace = await createWorkspace({ "A.md": createSkillNote() });
  const files = { ".vault-skills-replaced": "A file.", "skills/a/SKILL.md": "Mine." };
  await writeFiles(workspace.outputDirectory, files);
  const result = await workspace.exportNotes(confirmAllConflicts);
  expect(formatProblemCodes(result)).toEqual(["error output-blocked .vault-skills-replaced"]);
  expect(result.problems[0].message).toContain("exists and is not a directory");
  expect(await workspace.readOutput()).toEqual(files);
});

describe("the manifest", () => {
  const samples = join(import.meta.dirname, "../../../tests/authoring/samples");

  test("a saved export of format 1 parses, and its files are owned", async () => {
    const saved = await readFiles(join(samples, "export-1"));
    expect(parseExportManifest(saved[EXPORT_MANIFEST_PATH])).toMatchObject({
      ok: true,
      value: { count: 1, files: expect.arrayContaining(["skills/old/SKILL.md"]) },
    });
    const workspace = await createWorkspace({ "New.md": createSkillNote() });
    await writeFiles(workspace.outputDirectory, saved);
    const plan = await workspace.planExport();
    expect(plan.conflicts.map(({ code }) => code)).toEqual(["conflict-other-vault"]);
    expect(listChanges(plan)).toEqual(
      expect.arrayContaining(["changed agents/vault.md", "removed skills/old/SKILL.md"]),
    );
  });

  test("it has a format version, and identifies the vault that wrote it", async () => {
    const workspace = await createWorkspace(NEWSROOM_NOTES, { scope: "folder", folder: "Team" });
    await workspace.exportNotes();
    const text = (await workspace.readOutput())[EXPORT_MANIFEST_PATH];
    expect(JSON.parse(text)).toMatchObject({
      formatVersion: 1,
      vault: workspace.vault,
      folder: "Team",
      count: 9,
      files: NEWSROOM_FILES.slice(2),
    });
    expect([
      await isVaultExport(workspace.state.node, workspace.vault, text),
      await isVaultExport(workspace.state.node, workspace.home, text),
    ]).toEqual([true, false]);
  });

  test.each([
    ["manifest-newer", '{"formatVersion": 2, "files": {}}', false],
    ["conflict-manifest", "<<<<<<< HEAD", true],
    ["conflict-other-vault", '{"generatedFrom": "another tool", "files": ["skills/a/SKILL.md"]}', true],
  ])("%s", async (code, text, confirmable) => {
    const workspace = await createWorkspace({ "A.md": createSkillNote() });
    await writeFiles(workspace.outputDirectory, { [EXPORT_MANIFEST_PATH]: text });
    expect(formatProblemCodes(await workspace.exportNotes())).toEqual([`error ${code} ${EXPORT_MANIFEST_PATH}`]);
    expect(await workspace.readOutput()).toEqual({ [EXPORT_MANIFEST_PATH]: text });
    expect((await workspace.exportNotes(confirmAllConflicts)).completed).toBe(confirmable);
  });
});

describe("a release", () => {
  async function createCheckout(files) {
    const workspace = await createWorkspace(NEWSROOM_NOTES, { releaseFolder: "~/repo" });
    await writeFiles(join(workspace.home, "repo"), files);
    return { ...workspace, readRepository: () => readFiles(join(workspace.home, "repo")) };
  }

  test("is the same plugin, with the version stamped and the other fields kept", async () => {
    const json = { name: "vault-skills", version: "1.9.9", homepage: "h" };
    const workspace = await createCheckout({
      ".git": "gitdir: elsewhere",
      [PLUGIN_JSON_PATH]: `\uFEFF${JSON.stringify(json)}`,
    });
    await workspace.exportNotes();
    expect(await workspace.exportRelease()).toMatchObject({
      completed: true,
      version: "1.9.10",
      previousVersion: "1.9.9",
      problems: [],
    });
    const [repo, output] = [await workspace.readRepository(), await workspace.readOutput()];
    for (const path of NEWSROOM_FILES.slice(2)) expect(repo[path]).toBe(output[path]);
    expect(JSON.parse(repo[PLUGIN_JSON_PATH])).toEqual({ ...json, version: "1.9.10" });
    expect(formatProblemCodes(await workspace.exportRelease("1.9.10"))).toEqual(["warning version-not-raised"]);
    expect(formatProblemCodes(await workspace.exportRelease("1.10.0"))).toEqual([]);
  });

  test("starts at 0.1.0", async () => {
    expect((await (await createCheckout({ ".git/HEAD": "" })).exportRelease()).version).toBe("0.1.0");
  });

  test.each([
    ["release-not-git", { "README.md": "" }, "1.0.0"],
    ["release-version", { ".git/HEAD": "" }, "v1.0"],
    ["plugin-json-damaged", { ".git/HEAD": "", [PLUGIN_JSON_PATH]: "{" }, "1.0.0"],
    ["conflict-foreign", { ".git/HEAD": "", [PLUGIN_JSON_PATH]: '{"name": "another"}' }, "1.0.0"],
  ])("is refused for %s", async (code, files, version) => {
    const workspace = await createCheckout(files);
    expect(await workspace.exportRelease(version)).toMatchObject({ completed: false, problems: [{ code }] });
    expect(await workspace.readRepository()).toEqual(files);
  });
});
