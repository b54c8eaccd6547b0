import type { Problem, Result } from "../../base/problem.ts";
import { normalizeFileText } from "../../filesystem/file-system.ts";
import { readFrontMatter, splitFrontMatter, type FrontMatter } from "../../markdown/front-matter.ts";
import { HELPER_SKILL_NAME, isExportPath } from "../plugin-layout.ts";
import type { NoteFields } from "./convention.ts";
import { createLinkResolver } from "./links.ts";

export interface VaultNote {
  /** The unparsed front matter. A search in it rules out most notes without a call to `parse`. */
  readonly rawFrontMatter: string;
  /** Set if the file is not UTF-8. Its text then tells whether it is marked, but must not be exported. */
  readonly encodingProblem?: Problem;
  parse(): FrontMatter;
}

/** The compiler's view of a vault, backed by Obsidian or by the disk. */
export interface VaultSnapshot {
  /** The path of every file outside dot-directories. */
  readonly paths: readonly string[];
  /** An optimization that avoids `readNote`. Returns null if no up-to-date front matter is cached for `path`. */
  getCachedFrontMatter(path: string): NoteFields | null;
  readNote(path: string): Promise<Result<VaultNote>>;
  resolveLink(target: string, sourcePath: string): string | null;
}

/**
 * Returns a snapshot whose links prefer notes to exported files. Otherwise `[[Editor]]` could resolve to
 * `agents/editor.md` of an export inside the vault. An export is detected by its helper skill, because Obsidian does
 * not list the manifest, which is a dot-file.
 */
export function excludeExportsFromLinks(vault: VaultSnapshot): VaultSnapshot {
  const markerPath = `skills/${HELPER_SKILL_NAME}/conventions.md`;
  const exportDirectories = vault.paths.flatMap((path) =>
    path.endsWith(`/${markerPath}`) ? path.slice(0, -markerPath.length) : [],
  );
  if (exportDirectories.length === 0) return vault;
  const isExported = (path: string) =>
    exportDirectories.some((directory) => path.startsWith(directory) && isExportPath(path.slice(directory.length)));
  const resolveOutsideExports = createLinkResolver(vault.paths.filter((path) => !isExported(path)));
  return {
    ...vault,
    resolveLink(target, sourcePath) {
      const resolvedPath = vault.resolveLink(target, sourcePath);
      return resolvedPath !== null && isExported(resolvedPath)
        ? (resolveOutsideExports(target, sourcePath) ?? resolvedPath)
        : resolvedPath;
    },
  };
}

export function createVaultNote(rawText: string): VaultNote {
  const text = normalizeFileText(rawText);
  let parsed: FrontMatter | undefined;
  return { rawFrontMatter: splitFrontMatter(text).head, parse: () => (parsed ??= readFrontMatter(text)) };
}
