import { spawnSync } from "node:child_process";
import fs from "node:fs/promises";
import { join } from "node:path";
import { createAgentNote, createSkillNote } from "../support/authoring/sample-vault.ts";
import { createWorkspace, readFiles } from "../support/authoring/workspace.ts";
import { writeFiles } from "../support/write-files.ts";

const EXITED_PID = spawnSync(process.execPath, ["--version"], { env: {} }).pid;
const WRITE_FUNCTIONS = ["writeFile", "mkdir", "rename", "rm", "rmdir", "chmod"];
const READ_FUNCTIONS = ["readFile", "readdir", "lstat", "realpath"];

/**
 * Simulates a process that is killed at write number `crashIndex`: that file is half written, and every later write
 * fails, cleanup included. Only the listed functions exist, so the exporter cannot use an untested kind of write.
 */
function createCrashingFileSystem(crashIndex) {
  let writeCount = 0;
  const wrapWriteFunction =
    (name) =>
    async (path, ...rest) => {
      const writeIndex = ++writeCount;
      if (writeIndex < crashIndex) return fs[name](path, ...rest);
      if (writeIndex === crashIndex && name === "writeFile")
        await fs.writeFile(path, rest[0].slice(0, rest[0].length / 2));
      throw new Error("killed");
    };
  const functions = [
    ...READ_FUNCTIONS.map((name) => [name, fs[name]]),
    ...WRITE_FUNCTIONS.map((name) => [name, wrapWriteFunction(name)]),
  ];
  return { fs: Object.fromEntries(functions), hasCrashed: () => writeCount >= crashIndex };
}

const VERSIONS = [
  {
    notes: { "Boss.md": createAgentNote(), "Kept.md": createSkillNote("parent: Boss"), "Old.md": createSkillNote() },
    files: { "Old/deep/a.txt": "A", "Kept/swap": "A file.", "Kept/back/x.txt": "X" },
  },
  {
    notes: {
      "Boss.md": createAgentNote("", "Changed."),
      "Kept.md": createSkillNote("", "Changed."),
      "New.md": createSkillNote("parent: Boss"),
    },
    files: { "New/b.txt": "B", "Kept/swap/in.txt": "A folder.", "Kept/back": "A file." },
  },
  { notes: { "Kept.md": createSkillNote("", "Changed again.") }, files: { "unused.txt": "" } },
];

const isPluginContent = ([path]) => !path.startsWith(".vault-skills-");

async function createCrashFixture() {
  const workspace = await createWorkspace({}, { supportingRoot: "~/files" });
  const originalHost = workspace.state.node;
  const listOutput = async () => ({
    files: await readFiles(workspace.outputDirectory),
    entries: (await fs.readdir(workspace.outputDirectory, { recursive: true })).sort(),
  });
  async function loadVersion(version) {
    for (const [directory, files] of [
      [workspace.vault, VERSIONS[version].notes],
      [join(workspace.home, "files"), VERSIONS[version].files],
    ]) {
      await fs.rm(directory, { recursive: true, force: true });
      await writeFiles(directory, files);
    }
  }
  async function resetOutput(files) {
    await fs.rm(workspace.outputDirectory, { recursive: true, force: true });
    await writeFiles(workspace.outputDirectory, { ...files, "README.md": "Not ours." });
  }
  async function exportWithCrash(crashIndex) {
    const crashing = createCrashingFileSystem(crashIndex);
    workspace.state.node = { ...originalHost, fs: crashing.fs, process: { ...originalHost.process, pid: EXITED_PID } };
    await workspace.exportNotes();
    workspace.state.node = originalHost;
    return crashing.hasCrashed();
  }
  const expectedOutputs = [];
  for (const version of VERSIONS.keys()) {
    await loadVersion(version);
    await resetOutput({});
    await workspace.exportNotes();
    expectedOutputs.push(await listOutput());
  }
  return { workspace, expectedOutputs, listOutput, loadVersion, resetOutput, exportWithCrash };
}

/**
 * Asserts that each file equals its `before` or `after` text, that no file common to both is missing, and that every
 * preloaded skill exists.
 */
function expectLoadable(files, before, after) {
  for (const [path, text] of Object.entries(files).filter(isPluginContent))
    expect([before[path], after[path]]).toContain(text);
  for (const path of Object.keys(before).filter((candidate) => candidate in after))
    expect(Object.keys(files)).toContain(path);
  const components = Object.keys(files).filter((path) => /^(agents|skills)\//.test(path));
  if (components.length > 0) expect(JSON.parse(files[".claude-plugin/plugin.json"]).name).toBe("vault-skills");
  for (const path of components.filter((candidate) => candidate.startsWith("agents/"))) {
    for (const [, name] of files[path].matchAll(/^ {2}- '?vault-skills:([\w-]+)/gm))
      expect(components).toContain(`skills/${name}/SKILL.md`);
  }
  expect(Object.keys(files).filter((path) => path.startsWith(".vault-skills-staging") && path.endsWith(".md"))).toEqual(
    [],
  );
}

test.each([
  ["a first export", null, 1],
  ["an update", 0, 1],
  ["an update whose notes then change again", 0, 2],
  ["an update whose notes then change back", 0, 0],
])("%s, killed at every write, leaves a plugin that loads and that the next export repairs", async (_, from, next) => {
  const { workspace, expectedOutputs, listOutput, loadVersion, resetOutput, exportWithCrash } =
    await createCrashFixture();
  const before = from === null ? {} : expectedOutputs[from].files;
  let crashIndex = 1;
  for (; ; crashIndex++) {
    await resetOutput(before);
    await loadVersion(1);
    if (!(await exportWithCrash(crashIndex))) break;
    expectLoadable(await readFiles(workspace.outputDirectory), before, expectedOutputs[1].files);
    await loadVersion(next);
    expect({ crashIndex, ...(await workspace.exportNotes()) }).toMatchObject({
      crashIndex,
      completed: true,
      conflicts: [],
    });
    expect({ crashIndex, ...(await listOutput()) }).toEqual({ crashIndex, ...expectedOutputs[next] });
  }
  expect(crashIndex).toBeGreaterThan(25);
});

test("an export recovers from two consecutive interrupted exports", async () => {
  const { workspace, expectedOutputs, listOutput, loadVersion, resetOutput, exportWithCrash } =
    await createCrashFixture();
  for (let first = 12; first < 45; first += 4) {
    for (let second = 4; second < 30; second += 5) {
      await resetOutput(expectedOutputs[0].files);
      await loadVersion(1);
      await exportWithCrash(first);
      await loadVersion(2);
      await exportWithCrash(second);
      await loadVersion(0);
      expect((await workspace.exportNotes()).completed).toBe(true);
      expect(await listOutput()).toEqual(expectedOutputs[0]);
    }
  }
});
