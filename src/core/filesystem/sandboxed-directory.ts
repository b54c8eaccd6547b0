import { mapConcurrently } from "../base/concurrency.ts";
import {
  compareByName,
  confinePath,
  getDirectoryName,
  getRelativePath,
  isMarkdownPath,
  joinPath,
} from "../base/paths.ts";
import { createFailure, createSuccess, type Problem, type Result } from "../base/problem.ts";
import { isSkillFile } from "./file-names.ts";
import { readRegularFile, tryFileOperation, type FileSystem } from "./file-system.ts";
import { createMemoryFileSystem } from "./memory-file-system.ts";
import { parseTextLink, resolveTextLink } from "./text-link.ts";

const MAX_TEXT_LINK_HOPS = 8;

/** `path` is the entry's real path relative to the root, so a symbolic link and its target have the same `path`. */
export type SandboxEntry =
  | { readonly name: string; readonly kind: "file" | "directory"; readonly path: string }
  | { readonly name: string; readonly kind: "refused"; readonly problem: Problem };

/**
 * Lists directories and reads Markdown files under one real root, and nothing outside it. Paths are relative to the
 * root and use "/". A refused path fails with the code `outside` or `not-markdown`, and an absent one with `missing`.
 */
export interface SandboxedDirectory {
  readonly location: string;
  /** The entries are sorted by name. */
  list(directory: string): Promise<Result<readonly SandboxEntry[]>>;
  read(path: string): Promise<Result<string>>;
}

const createOutsideFailure = (path: string, reason: string) =>
  createFailure("outside", `${path} was refused: ${reason}.`, path);

export const createEscapeFailure = (path: string) => createOutsideFailure(path, "it is outside the skill's folder");

export const createNotMarkdownFailure = (path: string) =>
  createFailure("not-markdown", `${path} was not sent: only Markdown files are read.`, path);

/**
 * `root` must be a real path. Set `isShared` if `root` also contains other skills, as the directory of a single-file
 * skill does: every subdirectory with a SKILL.md is then outside the sandbox.
 */
export function openSandboxedDirectory(fileSystem: FileSystem, root: string, isShared = false): SandboxedDirectory {
  async function isInSiblingSkill(directory: string): Promise<boolean> {
    for (; directory !== ""; directory = getDirectoryName(directory)) {
      const entries = await tryFileOperation(fileSystem.list(joinPath(root, directory)), directory);
      if (entries.ok ? entries.value.some(({ name }) => isSkillFile(name)) : entries.problem.code !== "missing") {
        return true;
      }
    }
    return false;
  }

  /** Runs on every access, without a cache: a symbolic link may have changed since the skill was listed. */
  async function resolvePath(path: string) {
    const confinedPath = confinePath(path);
    if (confinedPath === null) return createEscapeFailure(path);
    const realPath = await tryFileOperation(fileSystem.realPath(joinPath(root, confinedPath)), path);
    if (!realPath.ok) return realPath;
    const relativePath = getRelativePath(root, realPath.value);
    if (relativePath === null) return createOutsideFailure(path, "it is a link that leads out of the skill's folder");
    const stat = await tryFileOperation(fileSystem.stat(realPath.value), path);
    if (!stat.ok) return stat;
    if (
      isShared &&
      (await isInSiblingSkill(stat.value.kind === "directory" ? relativePath : getDirectoryName(relativePath)))
    ) {
      return createOutsideFailure(path, "it belongs to another skill");
    }
    return createSuccess({ realPath: realPath.value, relativePath, stat: stat.value });
  }

  async function resolveLink(name: string, path: string): Promise<SandboxEntry> {
    const resolved = await resolvePath(path);
    if (!resolved.ok) return { name, kind: "refused", problem: resolved.problem };
    return {
      name,
      kind: resolved.value.stat.kind === "directory" ? "directory" : "file",
      path: resolved.value.relativePath,
    };
  }

  /** A file that holds only the path of a Markdown file is a link, and must resolve inside the sandbox. */
  async function readFile(path: string, hopCount: number): Promise<Result<string>> {
    const resolved = await resolvePath(path);
    if (!resolved.ok) return resolved;
    const { realPath, relativePath, stat } = resolved.value;
    if (!isMarkdownPath(realPath)) return createNotMarkdownFailure(path);
    const text = await readRegularFile(fileSystem, realPath, stat, path);
    const target = text.ok ? parseTextLink(text.value) : null;
    if (target === null || !isMarkdownPath(target)) return text;
    if (hopCount === MAX_TEXT_LINK_HOPS)
      return createFailure("unreadable", `${path} is in a chain of over ${MAX_TEXT_LINK_HOPS} links.`, path);
    const targetPath = resolveTextLink(getDirectoryName(realPath), target);
    const relativeTarget = targetPath === null ? null : getRelativePath(root, targetPath);
    return relativeTarget === null
      ? createOutsideFailure(relativePath, "it is a link that leads out of the skill's folder")
      : readFile(relativeTarget, hopCount + 1);
  }

  return {
    location: root,
    async list(directory) {
      const resolved = await resolvePath(directory);
      if (!resolved.ok) return resolved;
      const entries = await tryFileOperation(fileSystem.list(resolved.value.realPath), directory);
      if (!entries.ok) return entries;
      return createSuccess(
        await mapConcurrently([...entries.value].sort(compareByName), async ({ name, kind }): Promise<SandboxEntry> => {
          const path = joinPath(resolved.value.relativePath, name);
          return kind === "link" ? resolveLink(name, path) : { name, kind: kind === "directory" ? kind : "file", path };
        }),
      );
    },
    read: (path) => readFile(path, 0),
  };
}

export const createMemoryDirectory = (location: string, files: Readonly<Record<string, string>>): SandboxedDirectory =>
  openSandboxedDirectory(createMemoryFileSystem(location, files), location);
