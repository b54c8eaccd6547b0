import type { OutputPathState, StaleFile } from "../../core/authoring/export/changes.ts";
import type { ExportWriteSteps } from "../../core/authoring/export/plan.ts";
import { getBackupPath, PLUGIN_JSON_PATH } from "../../core/authoring/plugin-layout.ts";
import { computeSha256, encodeUtf8 } from "../../core/base/bytes.ts";
import { mapConcurrently } from "../../core/base/concurrency.ts";
import { getAncestorDirectories, getBaseName, getDirectoryName, joinPath } from "../../core/base/paths.ts";
import { isSkillFile } from "../../core/filesystem/file-names.ts";
import { tryFileOperation } from "../../core/filesystem/file-system.ts";
import { EXPORT_MANIFEST_PATH } from "../../core/skills/export-markers.ts";
import type { NodeHost } from "./host.ts";

/** Returns a function that reads the state of a path under `root`. It follows no link, and stats each ancestor once. */
export function createPathInspector({ fs }: NodeHost, root: string): (path: string) => Promise<OutputPathState> {
  /** Returns null if `path` does not exist, which a concurrent export can cause between two reads. */
  async function readOptional<T>(path: string, read: (absolutePath: string) => Promise<T>): Promise<T | null> {
    const result = await tryFileOperation(read(joinPath(root, path)), path);
    if (result.ok) return result.value;
    if (result.problem.code === "missing") return null;
    throw new Error(result.problem.message);
  }
  const statPath = (path: string) => readOptional(path, (absolutePath) => fs.lstat(absolutePath));
  const directoryStats = new Map<string, ReturnType<typeof statPath>>();

  return async (path) => {
    for (const ancestor of getAncestorDirectories(path)) {
      if (!directoryStats.has(ancestor)) directoryStats.set(ancestor, statPath(ancestor));
      const stat = await directoryStats.get(ancestor);
      if (!stat) return { kind: "absent" };
      if (!stat.isDirectory()) return { kind: stat.isSymbolicLink() ? "link" : "blocked", blockingPath: ancestor };
    }
    const stat = await statPath(path);
    if (!stat) return { kind: "absent" };
    if (stat.isDirectory()) return { kind: "directory" };
    if (!stat.isFile()) return { kind: stat.isSymbolicLink() ? "link" : "blocked", blockingPath: path };
    const content = await readOptional(path, (absolutePath) => fs.readFile(absolutePath));
    if (!content) return { kind: "absent" };
    const bytes = new Uint8Array(content);
    return { kind: "file", bytes, hash: await computeSha256(bytes), mode: stat.mode & 0o777 };
  };
}

/** Runs `task` on all `items`, and throws the first failure only after all have settled, so no two exports overlap. */
async function runAllSettled<T>(items: readonly T[], task: (item: T) => Promise<unknown>): Promise<void> {
  const failures: unknown[] = [];
  await mapConcurrently(items, (item) => task(item).catch((error) => failures.push(error)));
  if (failures.length > 0) throw failures[0];
}

/**
 * Executes `steps` so that the process can be killed at any point. Each file is staged and renamed, so none is partial.
 * The journal records each file before its rename, so the next export owns it. Deletions come last.
 * `stagingDirectory` is the absolute path of an empty directory on the same file system as `root`.
 */
export async function writeExportFiles(
  { fs }: NodeHost,
  root: string,
  stagingDirectory: string,
  steps: ExportWriteSteps,
): Promise<void> {
  const { writes, staleFiles, backups } = steps.changes;
  const toAbsolutePath = (path: string) => joinPath(root, path);
  let stagedCount = 0;

  const createdDirectories = new Map<string, Promise<unknown>>();
  async function moveFile(absoluteFrom: string, to: string): Promise<void> {
    const directory = toAbsolutePath(getDirectoryName(to));
    if (!createdDirectories.has(directory)) createdDirectories.set(directory, fs.mkdir(directory, { recursive: true }));
    await createdDirectories.get(directory);
    await fs.rename(absoluteFrom, toAbsolutePath(to));
  }

  /** Writes `bytes` to the staging directory, and returns the function that renames the file to `path`. */
  async function stageFile(path: string, bytes: Uint8Array, mode?: number): Promise<() => Promise<void>> {
    const stagedPath = `${stagingDirectory}/${stagedCount++}`;
    await fs.writeFile(stagedPath, bytes, { flag: "wx", mode });
    if (mode !== undefined) await fs.chmod(stagedPath, mode);
    return () => moveFile(stagedPath, path);
  }
  const writeTextFile = async (path: string, text: string) => (await stageFile(path, encodeUtf8(text)))();

  async function removeStaleFiles(files: readonly StaleFile[]): Promise<void> {
    const existingPaths = files.filter((file) => file.exists).map(({ path }) => path);
    // SKILL.md is deleted first, so that no skill exists without the files that it references.
    for (const isSkillPass of [true, false]) {
      await runAllSettled(
        existingPaths.filter((path) => isSkillFile(getBaseName(path)) === isSkillPass),
        (path) => fs.rm(toAbsolutePath(path), { force: true }),
      );
    }
    const directories = [...new Set(files.flatMap(({ path }) => getAncestorDirectories(path)))].sort(
      (a, b) => b.length - a.length,
    );
    // `rmdir` fails for a directory that is not empty, which must then stay.
    for (const directory of directories) await tryFileOperation(fs.rmdir(toAbsolutePath(directory)), directory);
  }

  const commitsByPath = new Map<string, () => Promise<void>>();
  await runAllSettled(writes, async ({ path, bytes, mode }) =>
    commitsByPath.set(path, await stageFile(path, bytes, mode)),
  );
  // Claude Code loads nothing without plugin.json, so a new one is written first. An existing one is updated last, so
  // that only a complete release gets the new version.
  if (steps.pluginJson?.isNew) await writeTextFile(PLUGIN_JSON_PATH, steps.pluginJson.text);
  await writeTextFile(EXPORT_MANIFEST_PATH, steps.journal);
  await runAllSettled([...backups], ([path, hash]) => moveFile(toAbsolutePath(path), getBackupPath(path, hash)));
  await removeStaleFiles(staleFiles.filter(({ blocksWrite }) => blocksWrite));
  // Dependencies are renamed first: supporting files, then skills, then agents and commands.
  const getCommitPhase = (path: string) => (!path.startsWith("skills/") ? 2 : isSkillFile(getBaseName(path)) ? 1 : 0);
  for (const phase of [0, 1, 2]) {
    await runAllSettled(
      [...commitsByPath].filter(([path]) => getCommitPhase(path) === phase),
      ([, commitFile]) => commitFile(),
    );
  }
  await removeStaleFiles(staleFiles.filter(({ blocksWrite }) => !blocksWrite));
  if (steps.pluginJson?.isNew === false) await writeTextFile(PLUGIN_JSON_PATH, steps.pluginJson.text);
  await writeTextFile(EXPORT_MANIFEST_PATH, steps.manifest);
}
