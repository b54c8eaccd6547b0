import { getBaseName, getDirectoryName, isMarkdownPath, joinPath } from "../../base/paths.ts";
import { createFailure, createSuccess, type Problem, type Result } from "../../base/problem.ts";
import { isSkillFile } from "../../filesystem/file-names.ts";
import {
  isSameStat,
  readRegularFile,
  tryFileOperation,
  type FileStat,
  type FileSystem,
} from "../../filesystem/file-system.ts";
import { openSandboxedDirectory } from "../../filesystem/sandboxed-directory.ts";
import { parseTextLink } from "../../filesystem/text-link.ts";
import { parseSkill, type Skill } from "../skill.ts";

/** A skill file that the scanner has found and not yet read. */
interface SkillFileLocation {
  /** The real path of the skill's sandbox root. */
  readonly root: string;
  readonly file: string;
  readonly stat: FileStat;
  /** Whether `root` also contains other skills. */
  readonly isShared: boolean;
  readonly displayPath: string;
  readonly fallbackName: string;
  readonly plugin: string | undefined;
}

/** `linkTarget` is the content of a regular file that stands for a symbolic link. */
type ParsedSkillFile = Result<{ skill: Skill; problems: Problem[] } | { linkTarget: string }>;

/** Some file systems round mtime to two seconds, so a newer file can change again without a new mtime. */
const MTIME_RESOLUTION_MS = 2000;

/**
 * Dotfile managers link each file to the file of the same name in a mirror tree. That is equivalent to a link to the
 * target's directory, which is allowed, so that directory becomes the sandbox root. Returns null for any other link,
 * which must then resolve inside the original sandbox. `targetPath` is the link or its target.
 */
export async function resolveMirrorLink(
  fileSystem: FileSystem,
  linkDirectory: string,
  name: string,
  targetPath: string,
) {
  const realPath = await tryFileOperation(fileSystem.realPath(targetPath), name);
  if (!realPath.ok || getBaseName(realPath.value) !== name) return null;
  const directory = getDirectoryName(realPath.value);
  // A single-file skill can read its whole directory, so the target must mirror a skills directory, not hold notes.
  if (!isSkillFile(name) && getBaseName(directory) !== getBaseName(linkDirectory)) return null;
  const stat = await tryFileOperation(fileSystem.stat(realPath.value), name);
  return stat.ok ? { directory, stat: stat.value } : null;
}

/** Caches parsed skill files. `load` reads a file again only if its stat, root, name or plugin has changed. */
export function createSkillFileCache(fileSystem: FileSystem, source: string) {
  const cache = new Map<string, { location: SkillFileLocation; parsed: ParsedSkillFile; isUsed: boolean }>();

  async function readSkillFile(location: SkillFileLocation): Promise<ParsedSkillFile> {
    const { root, file, stat, displayPath, fallbackName, plugin } = location;
    const isCacheable = stat.kind === "file" && Date.now() - stat.modifiedMs > MTIME_RESOLUTION_MS;
    const directory = openSandboxedDirectory(fileSystem, root, location.isShared);
    const realPath = joinPath(root, file);
    const text = await (stat.kind === "link"
      ? directory.read(file)
      : readRegularFile(fileSystem, realPath, stat, displayPath));
    if (!text.ok) {
      const { code, message } = text.problem;
      if (stat.kind === "link" && code === "missing")
        return createFailure("broken-link", "This link leads nowhere.", displayPath);
      return createFailure(
        code,
        code === "outside" ? `${message} Link the skill's whole folder instead.` : message,
        displayPath,
      );
    }
    const linkTarget = parseTextLink(text.value);
    if (linkTarget !== null && isMarkdownPath(linkTarget)) return createSuccess({ linkTarget });
    const parsed = createSuccess(
      parseSkill({ text: text.value, directory, file, source, path: displayPath, fallbackName, plugin, realPath }),
    );
    if (isCacheable) cache.set(displayPath, { location, parsed, isUsed: true });
    return parsed;
  }

  return {
    load(location: SkillFileLocation): ParsedSkillFile | Promise<ParsedSkillFile> {
      const cached = cache.get(location.displayPath);
      const isCurrent =
        cached &&
        isSameStat(cached.location.stat, location.stat) &&
        cached.location.root === location.root &&
        cached.location.fallbackName === location.fallbackName &&
        cached.location.plugin === location.plugin;
      if (!isCurrent) return readSkillFile(location);
      cached.isUsed = true;
      return cached.parsed;
    },
    /** Evicts the entries that `load` has not returned since the previous call. */
    evictUnused(): void {
      for (const [displayPath, each] of cache) {
        if (each.isUsed) each.isUsed = false;
        else cache.delete(displayPath);
      }
    },
  };
}
