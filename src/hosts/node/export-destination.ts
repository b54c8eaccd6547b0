import type { ExportRequest } from "../../core/authoring/export/exporter.ts";
import type { ExportDestination } from "../../core/authoring/export/plan.ts";
import { isReleaseVersion } from "../../core/authoring/export/plugin-json.ts";
import { isExportPath } from "../../core/authoring/plugin-layout.ts";
import { expandHomePath, getBaseName, getNameKey, getRelativePath, joinPath } from "../../core/base/paths.ts";
import { createFailure, createSuccess, type Result } from "../../core/base/problem.ts";
import { tryFileOperation } from "../../core/filesystem/file-system.ts";
import { createDiskFileSystem, toAbsolutePath } from "./disk-file-system.ts";
import type { NodeHost } from "./host.ts";
import { getDiskSearchPaths } from "./skill-sources.ts";

/** Resolves a directory setting: `~` is the home directory, and a relative path is relative to `vaultPath`. */
export const resolveConfiguredDirectory = (node: NodeHost, vaultPath: string, configuredPath: string): string =>
  toAbsolutePath(node, node.path.resolve(vaultPath, expandHomePath(configuredPath.trim(), node.home)));

/** Resolves the symbolic links in `path`. Segments that do not exist yet are kept unchanged. */
export async function resolveRealPath(node: NodeHost, path: string): Promise<string> {
  const realPath = await tryFileOperation(createDiskFileSystem(node).realPath(path), path);
  if (realPath.ok) return realPath.value;
  const parent = node.path.dirname(path);
  return parent === path ? path : joinPath(await resolveRealPath(node, parent), getBaseName(path));
}

/** Resolves the output directory of a request, and fails if exporting there is unsafe. `vaultPath` is a real path. */
export async function resolveExportDestination(
  node: NodeHost,
  vaultPath: string,
  { analysis, settings, target }: ExportRequest,
): Promise<Result<ExportDestination>> {
  const claudeDirectory = getDiskSearchPaths(node, null).home?.claude ?? "";
  const isRelease = target.kind === "release";
  const configuredPath = isRelease
    ? settings.releaseFolder.trim()
    : settings.outputFolder.trim() || `${claudeDirectory}/skills/vault-skills`;
  if (configuredPath === "")
    return createFailure("release-folder", "No release folder is set. Choose a git checkout in the settings.");
  if (isRelease && target.version !== undefined && !isReleaseVersion(target.version)) {
    return createFailure("release-version", `"${target.version}" is not a version. Give three numbers, such as 1.2.0.`);
  }
  const path = resolveConfiguredDirectory(node, vaultPath, configuredPath);
  const outputDirectory = await resolveRealPath(node, path);
  // In these directories and their ancestors, exported files would mix with the user's notes, skills or agents.
  for (const [protectedPath, description] of [
    [vaultPath, "the vault"],
    [toAbsolutePath(node, node.home), "the home folder"],
    [`${claudeDirectory}/skills`, "Claude Code's own skills folder"],
    [claudeDirectory, "Claude Code's own folder"],
  ] as const) {
    if (getRelativePath(outputDirectory, await resolveRealPath(node, protectedPath)) === null) continue;
    return createFailure(
      "output-too-wide",
      `An export needs a folder of its own, and this is or holds ${description}.`,
      outputDirectory,
    );
  }
  const stat = await tryFileOperation(node.fs.lstat(outputDirectory), outputDirectory);
  if (stat.ok && !stat.value.isDirectory()) {
    return createFailure(
      "output-blocked",
      "The output path is a file or a broken symbolic link. An export needs a folder.",
      outputDirectory,
    );
  }
  // A confirmed conflict would move such a note to the backup directory, which Obsidian does not list.
  const notePaths = analysis.notes.flatMap(({ path, embedded }) => [path, ...embedded]);
  const containedNote = notePaths.find((path) =>
    isExportPath(getRelativePath(getNameKey(outputDirectory), getNameKey(joinPath(vaultPath, path))) ?? ""),
  );
  if (containedNote)
    return createFailure(
      "output-too-wide",
      `An export needs a folder of its own, and this holds ${containedNote}.`,
      outputDirectory,
    );
  if (isRelease && !(await tryFileOperation(node.fs.lstat(joinPath(outputDirectory, ".git")), outputDirectory)).ok) {
    return createFailure("release-not-git", "This is not the root of a git checkout: it has no .git.", outputDirectory);
  }
  return createSuccess({
    vaultPath,
    outputDirectory,
    isInClaudeDirectory: !isRelease && getRelativePath(claudeDirectory, path) !== null,
  });
}
