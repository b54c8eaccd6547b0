import { chmod, copyFile, mkdir, readdir, readFile, rename, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createCliFixture } from "../support/cli-fixture.ts";
import { createWordyNote, removeFiller, replyToEachNote } from "../support/servers/edit-replies.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";
import { waitUntil } from "../support/wait-until.ts";
import { writeFiles } from "../support/write-files.ts";

const NOTES = {
  "notes/1.md": createWordyNote(1),
  "notes/2.md": `\uFEFF---\r\ntags: a\r\n---\r\n${createWordyNote(2).replace("\n", "\r\n")}`,
  "notes/sub/3.md": createWordyNote(3),
};
const PATHS = Object.keys(NOTES);
const OLD_TEXTS = Object.values(NOTES);
const NEW_TEXTS = OLD_TEXTS.map(removeFiller);

let cli, model;
beforeEach(async () => {
  model = await startScriptedServer();
  replyToEachNote(model, removeFiller);
  cli = await createCliFixture(NOTES);
});
afterEach(() => Promise.all([cli.close(), model.close()]));

const buildRunArgs = (...args) => ["run", "tighten", ...args, "--base-url", model.url];
const getPath = (path) => join(cli.home, path);
const readNotes = (paths = PATHS) => Promise.all(paths.map((path) => readFile(getPath(path), "utf8")));
async function runJson(args, options) {
  const { stdout, ...result } = await cli.run([...args, "--json"], options);
  return {
    ...result,
    lines: stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  };
}

test("a directory gives one JSON line for each note, in order, whichever finishes first", async () => {
  await writeFiles(cli.home, { "notes/.trash/4.md": createWordyNote(4), "notes/5.txt": createWordyNote(5) });
  const lastRequest = Promise.withResolvers();
  replyToEachNote(model, (line, noteNumber) => {
    if (noteNumber === 3) lastRequest.resolve();
    return { text: removeFiller(line), until: noteNumber === 1 ? lastRequest.promise : undefined };
  });
  const { lines, code, stderr } = await runJson(buildRunArgs("notes", "./notes/1.md", "--concurrency", "2"));
  expect(lines.map(({ path }) => path)).toEqual(PATHS);
  expect(lines.map(({ text }) => text)).toEqual(NEW_TEXTS);
  expect(code).toBe(0);
  expect(stderr).toContain("[3/3]");
  expect(await readNotes()).toEqual(OLD_TEXTS);
});

test("each file succeeds or fails by itself", async () => {
  await writeFiles(cli.home, {
    "notes/empty.md": "",
    "notes/latin.md": Buffer.from([0xe9, 10]),
    "outside.md": "Text.",
  });
  await symlink(getPath("outside.md"), getPath("notes/link.md"));
  replyToEachNote(model, (line, noteNumber) => removeFiller(noteNumber === 1 ? line.replace("[[Plan]]", "it") : line));
  const { lines, code } = await runJson(buildRunArgs("notes", "missing.md", "--write", "--instruction", "Be brief"));
  expect(lines.map(({ path, status, problems }) => [path, status, problems.at(-1)?.code])).toEqual([
    ["notes/1.md", "ready", "not-written"],
    ["notes/2.md", "ready", undefined],
    ["notes/empty.md", "ready", "no-text"],
    ["notes/latin.md", "failed", "not-utf-8"],
    ["notes/link.md", "ready", "link-skipped"],
    ["notes/sub/3.md", "ready", undefined],
    ["missing.md", "failed", "unreadable"],
  ]);
  expect(code).toBe(1);
  expect(await readNotes()).toEqual([OLD_TEXTS[0], NEW_TEXTS[1], NEW_TEXTS[2]]);
});

test("a note that is edited or renamed while the model works is not written", async () => {
  const edited = Promise.withResolvers();
  replyToEachNote(model, (line) => ({ text: removeFiller(line), until: edited.promise }));
  const { result } = cli.start(buildRunArgs("notes", "--write", "--concurrency", "3"));
  await waitUntil(() => model.requests.length === 3, "three requests");
  await writeFile(getPath(PATHS[0]), "Mine.");
  await rename(getPath("notes/sub"), getPath("moved"));
  edited.resolve();
  expect((await result).stderr).toContain("notes/sub/3.md was renamed or deleted");
  expect(await readNotes([PATHS[0], PATHS[1], "moved/3.md"])).toEqual(["Mine.", NEW_TEXTS[1], OLD_TEXTS[2]]);
  expect(await readdir(getPath("notes"))).toEqual(["1.md", "2.md"]);
  expect((await cli.run(["undo"])).code).toBe(0);
});

test("undo restores the exact bytes, names an edited file, and goes back one --write each time", async () => {
  await cli.run(buildRunArgs(PATHS[2], "--write"));
  await cli.run(buildRunArgs("notes", "--write"));
  await writeFile(getPath(PATHS[0]), "Mine.");
  const { lines, code } = await runJson(["undo"]);
  expect(lines[0].restored).toEqual(PATHS.slice(1).map(getPath));
  expect(lines[0].problems).toMatchObject([{ code: "not-restored", path: getPath(PATHS[0]) }]);
  expect(code).toBe(1);
  expect(await readNotes()).toEqual(["Mine.", OLD_TEXTS[1], NEW_TEXTS[2]]);

  expect((await cli.run(["undo"])).code).toBe(0);
  await writeFile(getPath(PATHS[0]), NEW_TEXTS[0]);
  await cli.run(["undo"]);
  expect(await readNotes()).toEqual(OLD_TEXTS);
  expect((await runJson(["undo"])).lines[0].problems[0].code).toBe("nothing-to-undo");
});

test("undo restores a file that was renamed in its directory", async () => {
  await cli.run(buildRunArgs("notes", "--write"));
  await rename(getPath(PATHS[1]), getPath("notes/two.md"));
  const { lines, code } = await runJson(["undo"]);
  expect(lines[0].restored).toContain(getPath("notes/two.md"));
  expect(code).toBe(0);
  expect(await readNotes([PATHS[0], "notes/two.md", PATHS[2]])).toEqual(OLD_TEXTS);
  expect(await readdir(getPath("notes"))).toEqual(["1.md", "sub", "two.md"]);
});

test("undo takes no other file with the same text for a renamed one", async () => {
  const twinText = OLD_TEXTS[0].replace("really", "very");
  await writeFiles(cli.home, { "notes/older.md": NEW_TEXTS[0], "notes/twin.md": twinText });
  await cli.run(buildRunArgs(...PATHS, "notes/twin.md", "--write"));
  expect(await readNotes(["notes/twin.md"])).toEqual([NEW_TEXTS[0]]);
  await rm(getPath(PATHS[0]));
  await copyFile(getPath(PATHS[1]), getPath("notes/copy.md"));
  await rename(getPath(PATHS[1]), getPath("notes/two.md"));
  const { lines } = await runJson(["undo"]);
  expect(lines[0].problems.map(({ path }) => path)).toEqual(PATHS.slice(0, 2).map(getPath));
  expect(await readNotes(["older", "twin", "copy", "two"].map((name) => `notes/${name}.md`))).toEqual([
    NEW_TEXTS[0],
    twinText,
    NEW_TEXTS[1],
    NEW_TEXTS[1],
  ]);
});

test("a note with only a comment is skipped in a directory, and fails if it is named", async () => {
  await writeFile(getPath("notes/0.md"), "%%Ideas.%%\n");
  const { lines, code } = await runJson(buildRunArgs("notes"));
  expect(lines[0]).toMatchObject({ status: "ready", text: "%%Ideas.%%\n", problems: [{ code: "no-text" }] });
  expect(code).toBe(0);
  expect((await cli.run(buildRunArgs("notes/0.md", PATHS[0]))).code).toBe(1);
});

test("a write that fails leaves the earlier one as the last to undo", async () => {
  await cli.run(buildRunArgs(PATHS[0], "--write"));
  await chmod(getPath(PATHS[2]), 0o444);
  await cli.run(buildRunArgs(PATHS[2], "--write"));
  await cli.run(["undo"]);
  expect(await readNotes()).toEqual(OLD_TEXTS);
});

test("nothing is written if the old text cannot be stored", async () => {
  const env = { XDG_STATE_HOME: getPath(PATHS[0]) };
  const { code, stderr } = await cli.run(buildRunArgs(PATHS[2], "--write"), { env });
  expect(stderr).toContain("could not be saved for undo");
  expect(code).toBe(1);
  expect(await readNotes()).toEqual(OLD_TEXTS);
});

test("a directory without notes, and standard input among files, are refused before any request", async () => {
  await mkdir(getPath("empty"));
  expect((await cli.run(buildRunArgs("empty"))).stderr).toContain("no .md file in empty");
  expect((await cli.run(buildRunArgs("notes", "-"))).code).toBe(2);
  expect(model.all).toEqual([]);
});

describe("a run that ends early", () => {
  const paths = Array.from({ length: 8 }, (_, index) => `many/${index}.md`);
  const oldTexts = paths.map((_, index) => createWordyNote(index));
  const newTexts = oldTexts.map(removeFiller);
  const buildArgs = () => buildRunArgs("many", "--write", "--concurrency", "3");

  /** Sends `signal` as the request for note 5 arrives, while other notes are being written. */
  async function interruptRun(signal) {
    await writeFiles(cli.home, Object.fromEntries(paths.map((path, index) => [path, oldTexts[index]])));
    const { child, result } = cli.start([...buildArgs(), "--json"]);
    replyToEachNote(model, (line, noteNumber) => {
      if (noteNumber === 5) child.kill(signal);
      return { text: removeFiller(line), until: noteNumber >= 5 ? result : undefined };
    });
    const output = await result;
    replyToEachNote(model, removeFiller);
    return output;
  }

  test("leaves each note old or new after SIGKILL, and can be undone", async () => {
    await interruptRun("SIGKILL");
    const versions = (await readNotes(paths)).map((text, index) => [oldTexts[index], newTexts[index]].indexOf(text));
    expect(new Set(versions)).toEqual(new Set([0, 1]));
    await cli.run(["undo"]);
    expect(await readNotes(paths)).toEqual(oldTexts);
  });

  test("resumes after SIGKILL without rewriting a note twice, and one undo restores all", async () => {
    await interruptRun("SIGKILL");
    expect((await cli.run(buildArgs())).code).toBe(0);
    expect(await readNotes(paths)).toEqual(newTexts);
    expect(await readdir(getPath("many"))).toHaveLength(paths.length);
    await cli.run(["undo"]);
    expect(await readNotes(paths)).toEqual(oldTexts);
  });

  test("reports every file after SIGINT", async () => {
    const { stdout, code } = await interruptRun("SIGINT");
    expect(
      stdout
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line).path),
    ).toEqual(paths);
    expect(code).toBe(1);
  });
});
