import { mkdtemp, readdir, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createNodeHost } from "../../../scripts/node-host.ts";
import { createStateDirectoryStore, getStateDirectory } from "./state-directory-store.ts";

let home, store;
beforeEach(async () => {
  home = await mkdtemp(join(tmpdir(), "skill-runner-state-"));
  store = createStateDirectoryStore(createNodeHost(home, { XDG_STATE_HOME: home }));
});
afterEach(() => rm(home, { recursive: true }));

test("an unused store is empty, and reading it creates nothing", async () => {
  expect((await store.read("a/b")).value).toBeNull();
  expect((await store.listKeys("a")).value).toEqual([]);
  expect(await readdir(home)).toEqual([]);
});

test("a directory has the keys below it, in order, until they are deleted", async () => {
  for (const key of ["a/z", "a/b/c", "a/b", "a/gone", "a-b/c"]) await store.write(key, `é ${key}`);
  await store.delete(["a/gone", "a/missing"]);
  expect([...(await store.readAll("a")).value]).toEqual(["a/b", "a/b/c", "a/z"].map((key) => [key, `é ${key}`]));
});

test("only the user can open the directory", async () => {
  await store.write("a/b", "text");
  expect((await stat(join(home, "skill-runner"))).mode & 0o077).toBe(0);
});

test.each(["../a", "a/../b", "/a", "A/b", "a//b", ""])("the key %j is refused", async (key) => {
  expect((await store.write(key, "text")).problem.message).toContain("Invalid key");
});

test("an unusable directory is a failure that names it", async () => {
  await writeFile(join(home, "skill-runner"), "");
  expect((await store.write("a/b", "text")).problem.message).toContain(join(home, "skill-runner"));
});

test.each([
  ["linux", {}, "/home/.local/state/skill-runner"],
  ["linux", { XDG_STATE_HOME: "relative" }, "/home/.local/state/skill-runner"],
  ["darwin", {}, "/home/Library/Application Support/skill-runner"],
  ["darwin", { XDG_STATE_HOME: "/state" }, "/state/skill-runner"],
  ["win32", { LOCALAPPDATA: "/local" }, "/local/skill-runner"],
])("on %s with %j the state directory is %s", (platform, env, expected) => {
  expect(getStateDirectory({ ...createNodeHost("/home", env), process: { platform } })).toBe(expected);
});
