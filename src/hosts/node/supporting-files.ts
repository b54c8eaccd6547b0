import type { SupportingFileTexts } from "../../core/authoring/compile/authored-skills.ts";
import type { SupportingFiles } from "../../core/authoring/export/plan.ts";
import { removeSupportingComments } from "../../core/authoring/export/supporting-comments.ts";
import type { AuthoredNote } from "../../core/authoring/notes/note.ts";
import { getSkillOutputDirectory, isExportPath } from "../../core/authoring/plugin-layout.ts";
import { mapConcurrently } from "../../core/base/concurrency.ts";
import {
  compareByPath,
  getAncestorDirectories,
  isMarkdownPath,
  joinPath,
  removeMarkdownExtension,
} from "../../core/base/paths.ts";
import { createSuccess, createWarning, getErrorMessage } from "../../core/base/problem.ts";
import { awaitUnlessAborted, scheduleTimeout, waitForDelay } from "../../core/base/timers.ts";
import { isSkillFile } from "../../core/filesystem/file-names.ts";
import { decodeFileText, tryFileOperation } from "../../core/filesystem/file-system.ts";
import { createDiskFileSystem } from "./disk-file-system.ts";
import { resolveConfiguredDirectory } from "./export-destination.ts";
import type { NodeHost } from "./host.ts";

const READ_TIMEOUT_MS = 30_000;
const DOWNLOAD_POLL_INTERVAL_MS = 250;
const MAX_SUPPORTING_FILE_BYTES = 10_000_000;
const MAX_TOTAL_BYTES = 250_000_000;
const MAX_FILES_PER_SKILL = 2_000;

const RETAINED_COPY_MESSAGE = "An export keeps any earlier copy.";

/** Aborts the signal of `task` after READ_TIMEOUT_MS. Reading a file that a cloud drive evicted can block forever. */
async function runWithTimeout<T>({ timers }: NodeHost, task: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const cancelTimeout = scheduleTimeout(timers, READ_TIMEOUT_MS, () => controller.abort());
  return task(controller.signal).finally(cancelTimeout);
}

async function rejectOnTimeout<T>(signal: AbortSignal, promise: Promise<T>): Promise<T> {
  const value = await awaitUnlessAborted(signal, promise);
  if (value === null) throw new Error(`timed out after ${READ_TIMEOUT_MS / 1000} seconds`);
  return value;
}

/** Requests the download of a file that iCloud replaced with a stub, and polls until the file exists. */
async function downloadEvictedFile(node: NodeHost, file: string, signal: AbortSignal): Promise<void> {
  const exitError = new Promise<Error | false>((resolve) => {
    node.childProcess.execFile("brctl", ["download", file], { env: node.env }, (failure) => resolve(failure ?? false));
  });
  const failure = await rejectOnTimeout(signal, exitError);
  if (failure) throw failure;
  while (!(await rejectOnTimeout(signal, tryFileOperation(node.fs.lstat(file), file))).ok)
    await waitForDelay(node.timers, DOWNLOAD_POLL_INTERVAL_MS, signal);
}

/**
 * Reads the files under `<configuredRoot>/A/B/` for each skill note `A/B.md`. `configuredRoot` is the `supportingRoot`
 * setting: if it is blank, there are no files.
 */
export async function readSupportingFiles(
  node: NodeHost,
  vaultPath: string,
  configuredRoot: string,
  skills: readonly AuthoredNote[],
): Promise<SupportingFiles> {
  const result: SupportingFiles = { files: [], retainedPaths: new Map(), problems: [] };
  if (configuredRoot.trim() === "") return result;
  const root = resolveConfiguredDirectory(node, vaultPath, configuredRoot);
  const fileSystem = createDiskFileSystem(node);
  let totalBytes = 0;

  // An unmounted drive often leaves an empty directory at its mount point.
  const rootListing = await runWithTimeout(node, (signal) =>
    tryFileOperation(rejectOnTimeout(signal, fileSystem.list(root)), root),
  );
  if (!rootListing.ok || rootListing.value.length === 0) {
    const cause = rootListing.ok ? `${root} is empty.` : rootListing.problem.message;
    const problem = createWarning(
      "supporting-unreachable",
      `Supporting files are unavailable: ${cause} ${RETAINED_COPY_MESSAGE}`,
      root,
    );
    return {
      files: [],
      retainedPaths: new Map(skills.map((skill) => [getSkillOutputDirectory(skill), problem])),
      problems: [problem],
    };
  }

  async function collectSkillFiles(skill: AuthoredNote, signal: AbortSignal): Promise<void> {
    const sourceDirectory = removeMarkdownExtension(skill.path);
    const toDiskPath = (path: string) => joinPath(root, joinPath(sourceDirectory, path));
    const toPluginPath = (path: string) => joinPath(getSkillOutputDirectory(skill), path);
    const createFileWarning = (code: string, path: string, reason: string) =>
      createWarning(code, `The supporting ${path ? `file ${path}` : "folder"} ${reason}`, skill.path);
    const skipPath = (code: string, path: string, reason: string) =>
      void result.problems.push(createFileWarning(code, path, reason));
    const retainPath = (code: string, path: string, reason: string) => {
      result.retainedPaths.set(toPluginPath(path), createFileWarning(code, path, reason));
      skipPath(code, path, `${reason} ${RETAINED_COPY_MESSAGE}`);
    };
    const createReadErrorHandler = (path: string) => (error: unknown) =>
      retainPath("supporting-unreadable", path, `could not be read (${getErrorMessage(error)}).`);
    const skipLink = (path: string) =>
      skipPath("supporting-skipped", path, "is behind a symbolic link, and is not copied.");

    async function readSupportingFile(path: string): Promise<void> {
      const stat = await rejectOnTimeout(signal, node.fs.lstat(toDiskPath(path)));
      if (!stat.isFile()) return skipPath("supporting-skipped", path, "is not an ordinary file, and is not copied.");
      if (stat.size > MAX_SUPPORTING_FILE_BYTES)
        return retainPath("supporting-too-large", path, `is over ${MAX_SUPPORTING_FILE_BYTES / 1e6} MB.`);
      if (totalBytes + stat.size > MAX_TOTAL_BYTES) {
        return retainPath("supporting-too-large", path, `would take the plugin over ${MAX_TOTAL_BYTES / 1e6} MB.`);
      }
      totalBytes += stat.size;
      const source = new Uint8Array(await rejectOnTimeout(signal, node.fs.readFile(toDiskPath(path))));
      const { bytes, problems } = removeSupportingComments(path, source, skill.path);
      result.problems.push(...problems);
      result.files.push({ path: toPluginPath(path), bytes, mode: stat.mode & 0o777 });
    }

    const files: { path: string; isEvicted: boolean }[] = [];
    async function walkDirectory(directory: string): Promise<void> {
      const entries = await rejectOnTimeout(signal, fileSystem.list(toDiskPath(directory)));
      for (const { name: listedName, kind } of entries) {
        const name = /^\.(.+)\.icloud$/.exec(listedName)?.[1] ?? listedName;
        const path = joinPath(directory, name);
        const isEvicted = name !== listedName;
        if (files.length > MAX_FILES_PER_SKILL || name === ".DS_Store") continue;
        if (isEvicted && entries.some((entry) => entry.name === name)) continue;
        if (kind === "link") skipLink(path);
        else if (/^\.(git$|env)/i.test(name))
          skipPath("supporting-skipped", path, "may hold secrets, and is not copied.");
        else if (isSkillFile(name))
          skipPath("supporting-skipped", path, "is not copied: the note is the skill's SKILL.md.");
        else if (!isExportPath(toPluginPath(path)))
          skipPath("supporting-skipped", path, "has a name that is invalid on Windows.");
        else if (kind === "directory") await walkDirectory(path).catch(createReadErrorHandler(path));
        else files.push({ path, isEvicted });
      }
    }

    for (const directory of [...getAncestorDirectories(sourceDirectory), sourceDirectory]) {
      const stat = await tryFileOperation(
        rejectOnTimeout(signal, fileSystem.stat(joinPath(root, directory))),
        directory,
      );
      if (!stat.ok) return stat.problem.code === "missing" ? undefined : createReadErrorHandler("")(stat.problem);
      if (stat.value.kind === "link") return skipLink("");
      if (stat.value.kind !== "directory") return;
    }
    await walkDirectory("").catch(createReadErrorHandler(""));
    if (files.length > MAX_FILES_PER_SKILL)
      return retainPath("supporting-too-large", "", `holds more than ${MAX_FILES_PER_SKILL} files.`);

    for (const { path } of files.filter(({ isEvicted }) => !isEvicted))
      await readSupportingFile(path).catch(createReadErrorHandler(path));
    await mapConcurrently(
      files.filter(({ isEvicted }) => isEvicted),
      ({ path }) =>
        downloadEvictedFile(node, toDiskPath(path), signal).then(
          () => readSupportingFile(path).catch(createReadErrorHandler(path)),
          (error) =>
            retainPath(
              "supporting-not-downloaded",
              path,
              `was not downloaded from iCloud (${getErrorMessage(error)}).`,
            ),
        ),
    );
  }

  await mapConcurrently(skills, (skill) => runWithTimeout(node, (signal) => collectSkillFiles(skill, signal)));
  result.files.sort(compareByPath);
  return result;
}

/** Returns the supporting files of `skill`, keyed by path relative to its SKILL.md. Only Markdown files have text. */
export async function readSupportingTexts(
  node: NodeHost,
  vaultPath: string,
  configuredRoot: string,
  skill: AuthoredNote,
): Promise<SupportingFileTexts> {
  const { files, retainedPaths } = await readSupportingFiles(node, vaultPath, configuredRoot, [skill]);
  const toSkillPath = (path: string) => path.slice(getSkillOutputDirectory(skill).length + 1);
  const texts = new Map<string, string>();
  const unavailable = new Map([...retainedPaths].map(([path, problem]) => [toSkillPath(path), problem]));
  for (const file of files) {
    const path = toSkillPath(file.path);
    const text = isMarkdownPath(path) ? decodeFileText(file.bytes, path) : createSuccess("");
    if (text.ok) texts.set(path, text.value);
    else unavailable.set(path, text.problem);
  }
  return { files: Object.fromEntries(texts), unavailable };
}
