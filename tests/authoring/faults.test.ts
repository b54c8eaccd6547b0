/**
 * Regression tests for data loss and data leaks in the compiler. Those that need the app are in the browser tests too.
 */
import { createHash } from "node:crypto";
import { mkdir, readFile, rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import { createNodeHost } from "../../scripts/node-host.ts";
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
  parseFrontMatterYaml,
  readFiles,
  unwrapResult,
} from "../support/authoring/workspace.ts";
import { writeFiles } from "../support/write-files.ts";

const MANIFEST_PATH = ".vault-skills-manifest.json";

test("1. a foreign file is neither overwritten nor, later, deleted", async () => {
  const workspace = await createWorkspace({ "Mine.md": createSkillNote(), "Other.md": createSkillNote() });
  const foreign = { "hooks/hooks.json": "{}", "skills/mine/SKILL.md": "Written by hand." };
  await writeFiles(workspace.outputDirectory, foreign);
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual(["error conflict-foreign skills/mine/SKILL.md"]);
  expect(await workspace.readOutput()).toEqual(foreign);

  await workspace.writeNotes({ "Mine.md": null });
  expect((await workspace.exportNotes()).completed).toBe(true);
  expect(await workspace.readOutput()).toMatchObject(foreign);
});

test("2. neither an id nor a manifest entry can address a file outside the export's paths", async () => {
  const workspace = await createWorkspace({ "S.md": createSkillNote("id: ../../x") });
  await workspace.exportNotes();
  expect(Object.keys(await workspace.readOutput())).toContain("skills/x-s/SKILL.md");

  const targets = [
    "../victim.md",
    "skills/../../victim.md",
    join(workspace.outputDirectory, "../victim.md"),
    "skills\\..\\..\\victim.md",
    ".git/config",
  ];
  const manifest = JSON.parse((await workspace.readOutput())[MANIFEST_PATH]);
  for (const path of targets) {
    manifest.files.push(path);
    manifest.hashes[path] = createHash("sha256").update("Precious.").digest("hex");
  }
  await writeFiles(workspace.outputDirectory, {
    "../victim.md": "Precious.",
    ".git/config": "Precious.",
    [MANIFEST_PATH]: JSON.stringify(manifest),
  });
  expect(formatProblemCodes(await workspace.exportNotes(confirmAllConflicts))).toEqual(
    targets.map(() => `warning manifest-outside ${MANIFEST_PATH}`),
  );
  expect(await readFiles(join(workspace.outputDirectory, ".."))).toMatchObject({
    "victim.md": "Precious.",
    "vault-skills/.git/config": "Precious.",
  });
});

test.each([createSkillNote, createPolicyNote])(
  "3. one mistyped parent blocks the export and the release, even when confirmed",
  async (createNote) => {
    const workspace = await createWorkspace(
      { "Boss.md": createAgentNote(), "N.md": createNote("parent: Boss") },
      { releaseFolder: "~/repo" },
    );
    await writeFiles(workspace.home, { "repo/.git/HEAD": "" });
    await workspace.exportNotes();
    const before = await readFiles(workspace.home);
    await workspace.writeNotes({ "N.md": createNote("parent: Bos") });
    expect([
      (await workspace.exportNotes(confirmAllConflicts)).completed,
      (await workspace.exportRelease("1.0.0")).completed,
    ]).toEqual([false, false]);
    expect(await readFiles(workspace.home)).toEqual(before);
  },
);

test("4. accents fold, and empty, reserved and duplicate names are errors that cite the notes", async () => {
  const { files, codes, problems } = await compileNotes({
    "日本語.md": createSkillNote(),
    "Résumé.md": createSkillNote(),
    "a/Twin.md": createSkillNote(),
    "b/twin.md": createSkillNote(),
    "New skill.md": createSkillNote(),
  });
  expect(codes).toEqual([
    "error name-reserved New skill.md",
    "error name-duplicate a/Twin.md",
    "error name-duplicate b/twin.md",
    "error name-empty 日本語.md",
  ]);
  expect(problems[1].message).toContain("b/twin.md");
  expect(Object.keys(files).filter((path) => path.endsWith("SKILL.md"))).toEqual([
    "skills/new-skill/SKILL.md",
    "skills/resume/SKILL.md",
  ]);
});

test("5. an empty tool list stays empty, and an invalid one does not grant all tools", async () => {
  const { getFrontMatter, codes } = await compileNotes({
    "None.md": createAgentNote("tools: []"),
    "All.md": createAgentNote(),
    "Odd.md": createAgentNote("tools: {Read: true}"),
  });
  expect([getFrontMatter("agents/none.md").tools, getFrontMatter("agents/all.md").tools, codes]).toEqual([
    [],
    undefined,
    ["error tools-invalid Odd.md"],
  ]);
});

test("6. front matter values keep their YAML types, and a numeric id is used", async () => {
  const { getFrontMatter } = await compileNotes({
    "S.md": createSkillNote('id: 12\npaths: ["*.md"]\nwhen_to_use: "true"\nuser-invocable: false'),
  });
  expect(getFrontMatter("skills/12-s/SKILL.md")).toMatchObject({
    paths: ["*.md"],
    when_to_use: "true",
    "user-invocable": false,
  });
});

test("7. secrets and links are not bundled, and an unmounted root deletes nothing", async () => {
  const workspace = await createWorkspace({ "A/B.md": createSkillNote() }, { supportingRoot: "~/files" });
  await writeFiles(workspace.home, {
    "key.txt": "SECRET",
    "files/A/B/ok.txt": "Fine.",
    "files/A/B/.env.local": "SECRET",
    "files/A/B/deep/.git/config": "SECRET",
  });
  await symlink(join(workspace.home, "key.txt"), join(workspace.home, "files/A/B/link.txt"));
  await symlink(workspace.home, join(workspace.home, "files/A/B/home"));
  expect(formatProblemCodes(await workspace.exportNotes())).toEqual(Array(4).fill("warning supporting-skipped A/B.md"));
  const before = await workspace.readOutput();
  expect([before["skills/b/ok.txt"], JSON.stringify(before).includes("SECRET")]).toEqual(["Fine.", false]);

  await rename(join(workspace.home, "files"), join(workspace.home, "away"));
  for (const leaveMountPoint of [false, true]) {
    if (leaveMountPoint) await mkdir(join(workspace.home, "files"));
    expect(await workspace.exportNotes()).toMatchObject({
      completed: true,
      problems: [{ code: "supporting-unreachable" }],
    });
    expect(await workspace.readOutput()).toEqual(before);
  }
});

test("8. the vault's path is only in the manifest, and only of an export in Claude Code's config directory", async () => {
  const workspace = await createWorkspace(NEWSROOM_NOTES, { releaseFolder: "~/repo" });
  await writeFiles(workspace.home, { "repo/.git/HEAD": "" });
  await workspace.exportNotes();
  await workspace.exportRelease("1.0.0");
  workspace.updateSettings({ outputFolder: "~/elsewhere" });
  await workspace.exportNotes();
  const filesWithVaultPath = Object.entries(await readFiles(workspace.home)).filter(([, text]) =>
    text.includes(workspace.root),
  );
  expect(filesWithVaultPath.map(([path]) => path)).toEqual([`.claude/skills/vault-skills/${MANIFEST_PATH}`]);
});

test("9. an export contains no hook, writes no other file, and spawns no process", async () => {
  const workspace = await createWorkspace(NEWSROOM_NOTES);
  workspace.state.node = { ...createNodeHost(workspace.home), childProcess: null };
  expect((await workspace.exportNotes()).completed).toBe(true);
  expect(Object.keys(await readFiles(workspace.home))).toEqual(
    NEWSROOM_FILES.map((path) => `.claude/skills/vault-skills/${path}`),
  );
});

describe("10.", () => {
  test("concurrent exports run sequentially", async () => {
    const workspace = await createWorkspace(NEWSROOM_NOTES);
    const results = await Promise.all([workspace.exportNotes(), workspace.exportNotes(), workspace.exportNotes()]);
    const statuses = results.map(({ completed, files }) => [completed, ...new Set(files.map(({ status }) => status))]);
    expect(statuses).toEqual([
      [true, "added"],
      [true, "unchanged"],
      [true, "unchanged"],
    ]);
  });

  test("a second vault does not delete the first one's export without confirmation", async () => {
    const first = await createWorkspace({ "One.md": createSkillNote() });
    const second = await createWorkspace({ "Two.md": createSkillNote() }, { outputFolder: first.outputDirectory });
    await first.exportNotes();
    const before = await first.readOutput();
    expect(formatProblemCodes(await second.exportNotes())).toEqual([`error conflict-other-vault ${MANIFEST_PATH}`]);
    expect(await first.readOutput()).toEqual(before);
    await second.exportNotes(confirmAllConflicts);
    expect(Object.keys(await first.readOutput()).filter((path) => /one|two/.test(path))).toEqual([
      "skills/two/SKILL.md",
    ]);
  });
});

test("11. marking keeps nested keys, clears a prefixed parent, and checks a new one", async () => {
  const nested = await createWorkspace(
    { "N.md": createNoteText("vault-skills:\n  tools: []\n  label: L") },
    { keyMode: "nested" },
  );
  unwrapResult(await nested.authoring.markNote("N.md", { kind: "agent" }));
  expect(parseFrontMatterYaml(await readFile(join(nested.vault, "N.md"), "utf8"))).toEqual({
    "vault-skills": { tools: [], label: "L", type: "agent" },
  });

  const prefixed = await createWorkspace(
    { "N.md": createNoteText("vs-parent: Old\nparent: Mother") },
    { keyPrefix: "vs-" },
  );
  expect((await prefixed.authoring.markNote("N.md", { kind: "skill", parent: "Nobody" })).ok).toBe(false);
  unwrapResult(await prefixed.authoring.markNote("N.md", { kind: "skill", parent: "" }));
  expect(parseFrontMatterYaml(await readFile(join(prefixed.vault, "N.md"), "utf8"))).toEqual({
    parent: "Mother",
    "vs-type": "skill",
  });
});

test("12. renaming the plugin renames it in plugin.json too, and keeps the user's fields", async () => {
  const workspace = await createWorkspace(NEWSROOM_NOTES);
  await workspace.exportNotes();
  const json = { ...JSON.parse((await workspace.readOutput())[".claude-plugin/plugin.json"]), license: "MIT" };
  await writeFiles(workspace.outputDirectory, { ".claude-plugin/plugin.json": JSON.stringify(json) });
  workspace.updateSettings({ pluginName: "newsroom" });
  await workspace.exportNotes();
  const output = await workspace.readOutput();
  expect(JSON.parse(output[".claude-plugin/plugin.json"])).toEqual({ ...json, name: "newsroom" });
  expect(parseFrontMatterYaml(output["agents/editor.md"]).skills).toEqual(["newsroom:trim"]);
});

test("13. the descendants of a second root are excluded with an error", async () => {
  const { codes, files } = await compileNotes({
    "A.md": createAgentNote("root: true"),
    "B.md": createAgentNote("root: true"),
    "C.md": createAgentNote("parent: B"),
    "D.md": createSkillNote("parent: C"),
  });
  expect(codes).toEqual(["error root-duplicate B.md", "error unreachable C.md", "error unreachable D.md"]);
  expect(Object.keys(files).filter((path) => !path.includes("new-skill"))).toEqual(["agents/a.md"]);
});

describe("14.", () => {
  test("no note is authored until a scope is set, and then only notes in that scope", async () => {
    const workspace = await createWorkspace(
      {
        "Team/A.md": createAgentNote(),
        "Teams/Car.md": createPolicyNote("", "Insured."),
        "Estate.md": createAgentNote(),
      },
      { scope: "off" },
    );
    expect(await workspace.authoring.exportNotes({ kind: "export" })).toMatchObject({
      problem: { code: "authoring-off" },
    });
    workspace.updateSettings({ scope: "folder", folder: "" });
    expect(await workspace.authoring.analyzeNotes()).toMatchObject({ problem: { code: "authoring-off" } });
    workspace.updateSettings({ folder: "Team" });
    expect((await workspace.analyzeNotes()).notes.map(({ path }) => path)).toEqual(["Team/A.md"]);
  });

  test("a shell command in an embedded note cannot run", async () => {
    const { files, codes } = await compileNotes({
      "S.md": createSkillNote("allowed-tools: Bash", "![[Clip]]"),
      "Clip.md": "!`touch a`\n\n```!\ntouch b\n```",
    });
    expect(codes).toEqual(["warning embed-shell S.md"]);
    expect(files["skills/s/SKILL.md"]).toContain("! `touch a`\n\n``` !\ntouch b");
  });
});

test.each([
  [{ typeSource: "tag", tagPrefix: "cc/" }, "cc/skill"],
  [{ keyPrefix: "vs-" }, "`vs-parent`"],
  [{ keyMode: "nested", nestingKey: "claude" }, "under `claude`"],
])("15. with %j the helper skill's example is a valid note", async (settings, spelling) => {
  const { files } = await compileNotes({}, settings);
  const conventions = files["skills/new-skill/conventions.md"];
  const { notes } = await compileNotes({ "N.md": /```markdown\n([^]*?)```/.exec(conventions)[1] }, settings);
  expect(notes).toMatchObject([{ kind: "skill", parents: ["Editor"] }]);
  expect(conventions).toContain(spelling);
  expect(files["skills/new-skill/SKILL.md"]).toMatch(/vault_skills_validate[^]*vault_skills_export/);
});

test("16. depth is reported from Claude Code's default of three levels, and again past the cap of five", async () => {
  const chain = [1, 2, 3, 4, 5].map((level) => [
    `L${level}.md`,
    createAgentNote(level > 1 ? `parent: L${level - 1}` : ""),
  ]);
  expect((await compileNotes(Object.fromEntries(chain))).codes).toEqual([
    "warning depth-default L3.md",
    "warning depth-default L4.md",
    "warning depth-cap L5.md",
  ]);
});
