import { appendToGroup } from "../../base/collections.ts";
import { compareByPath, getAncestorDirectories, getNameKey } from "../../base/paths.ts";
import { createError, createWarning, type Problem } from "../../base/problem.ts";
import { EXPORT_MANIFEST_PATH } from "../../skills/export-markers.ts";
import { isExportPath } from "../plugin-layout.ts";
import { findRemovedInclusions, type Inclusion } from "./inclusions.ts";
import { listManifestPaths, type ExportManifest } from "./manifest.ts";

export interface ExpectedFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly hash: string;
  /** The permission bits of a supporting file. Absent for a compiled file. */
  readonly mode?: number;
}

/** The state of a path in the output directory. `blockingPath` is that path or the ancestor that prevents a write. */
export type OutputPathState =
  | { readonly kind: "absent" | "directory" }
  | { readonly kind: "file"; readonly hash: string; readonly mode: number; readonly bytes: Uint8Array }
  | { readonly kind: "link" | "blocked"; readonly blockingPath: string };

/** A destructive change that needs the user's confirmation. */
export interface ExportConflict extends Problem {
  /** Includes the file's state, so that a confirmation expires when the file changes. */
  readonly key: string;
}

export const createConflict = (code: string, message: string, path: string, state = ""): ExportConflict => ({
  ...createError(code, message, path),
  key: JSON.stringify([code, path, state]),
});

export interface FileChange {
  readonly path: string;
  readonly status: "added" | "changed" | "removed" | "conflict" | "unchanged" | "kept";
}

/** A path that the manifest lists and the export no longer contains. */
export interface StaleFile {
  readonly path: string;
  /** Whether an owned file is at `path`. If not, only its empty parent directories are deleted. */
  readonly exists: boolean;
  /** Whether an expected file needs this path. Such a file is deleted before the writes, and the others after. */
  readonly blocksWrite: boolean;
}

export interface ExportChanges {
  readonly files: readonly FileChange[];
  readonly conflicts: readonly ExportConflict[];
  readonly problems: readonly Problem[];
  readonly removedInclusions: readonly Inclusion[];
  readonly writes: readonly ExpectedFile[];
  /**
   * Hashes by path of the unowned files to replace or remove. They are moved to the backup directory, never deleted.
   */
  readonly backups: ReadonlyMap<string, string>;
  readonly staleFiles: readonly StaleFile[];
  /** Hashes by path of the owned files, before and after the export. */
  readonly hashesBefore: ReadonlyMap<string, string>;
  readonly hashesAfter: ReadonlyMap<string, string>;
}

/** Returns the error that prevents writing a file at `path`, or null if `state` allows the write. */
export function getObstructionProblem(path: string, state: OutputPathState): Problem | null {
  if (state.kind === "link") return createLinkProblem(state.blockingPath);
  if (state.kind !== "blocked" && state.kind !== "directory") return null;
  const blockingPath = state.kind === "blocked" ? state.blockingPath : path;
  const expectedKind = blockingPath === path ? "a regular file" : "a directory";
  const message = `Cannot write "${path}": "${blockingPath}" exists and is not ${expectedKind}. Move or delete it.`;
  return createError("output-blocked", message, blockingPath);
}

const createLinkProblem = (linkPath: string): Problem =>
  createError("output-link", "It is a symbolic link, which an export never follows. Remove it.", linkPath);

/**
 * Compares `expectedFiles` with the output directory. A file is owned if its hash is recorded in `manifest` or its
 * journal. Earlier copies at or under `retainedPaths`, whose source is unavailable, are not deleted.
 */
export function planChanges(
  expectedFiles: readonly ExpectedFile[],
  retainedPaths: ReadonlySet<string>,
  manifest: ExportManifest | null,
  getPathState: (path: string) => OutputPathState,
): ExportChanges {
  const files: FileChange[] = [];
  const conflicts: ExportConflict[] = [];
  const problems: Problem[] = [];
  const writes: ExpectedFile[] = [];
  const removedInclusions: Inclusion[] = [];
  const backups = new Map<string, string>();
  const hashesBefore = new Map<string, string>();
  const hashesAfter = new Map<string, string>();

  // Keyed by case-folded path, because Notes.md and notes.md are one file on Windows and macOS.
  const recordedHashes = new Map<string, string[]>();
  for (const hashes of [manifest?.hashes, manifest?.pending]) {
    for (const [path, hash] of Object.entries(hashes ?? {})) appendToGroup(recordedHashes, getNameKey(path), hash);
  }
  const isOwnedFile = (path: string, hash: string) => recordedHashes.get(getNameKey(path))?.includes(hash) ?? false;
  const addFileConflict = (path: string, hash: string, action: string) => {
    const [code, cause] = recordedHashes.has(getNameKey(path))
      ? ["conflict-edited", "was edited after the last export"]
      : ["conflict-foreign", "was not written by an export from Skill Runner"];
    conflicts.push(createConflict(code, `This file ${cause}, and would be ${action}.`, path, hash));
    files.push({ path, status: "conflict" });
    backups.set(path, hash);
  };

  const expectedPaths = new Set(expectedFiles.map(({ path }) => path));
  const expectedKeys = new Set(expectedFiles.map(({ path }) => getNameKey(path)));
  const expectedDirectories = new Set([...expectedKeys].flatMap(getAncestorDirectories));
  const staleFiles: StaleFile[] = [];
  const vacatedPaths = new Map<string, OutputPathState>();
  for (const path of listManifestPaths(manifest)) {
    if (!isExportPath(path)) {
      problems.push(
        createWarning(
          "manifest-outside",
          `The entry "${path}" is ignored, because it is not a path that an export writes.`,
          EXPORT_MANIFEST_PATH,
        ),
      );
      continue;
    }
    const state = getPathState(path);
    const isOwned = state.kind === "file" && isOwnedFile(path, state.hash);
    const hash = isOwned ? state.hash : recordedHashes.get(getNameKey(path))?.[0];
    if (hash !== undefined) hashesBefore.set(path, hash);
    if (expectedPaths.has(path)) continue;
    if ([path, ...getAncestorDirectories(path)].some((candidate) => retainedPaths.has(candidate))) {
      if (hash !== undefined) hashesAfter.set(path, hash);
      files.push({ path, status: "kept" });
      continue;
    }
    if (state.kind === "link") problems.push(createLinkProblem(state.blockingPath));
    else if (isOwned) files.push({ path, status: "removed" });
    else if (state.kind === "file") addFileConflict(path, state.hash, "removed");

    const key = getNameKey(path);
    const expectedAncestorFiles = getAncestorDirectories(key).filter((directory) => expectedKeys.has(directory));
    for (const directory of expectedAncestorFiles) vacatedPaths.set(directory, { kind: "directory" });
    if (state.kind === "file") vacatedPaths.set(key, state);
    staleFiles.push({
      path,
      exists: isOwned,
      blocksWrite: expectedKeys.has(key) || expectedDirectories.has(key) || expectedAncestorFiles.length > 0,
    });
  }

  /** Returns the state of `path` after the stale files with `blocksWrite` are deleted. */
  function getStateAfterRemovals(path: string): OutputPathState {
    const state = getPathState(path);
    const removedState = vacatedPaths.get(getNameKey(state.kind === "blocked" ? state.blockingPath : path));
    const isRemoved =
      state.kind === "file"
        ? removedState?.kind === "file" && removedState.hash === state.hash
        : removedState !== undefined;
    return isRemoved && state.kind !== "link" ? { kind: "absent" } : state;
  }

  for (const file of expectedFiles) {
    const { path, hash, mode } = file;
    const state = getStateAfterRemovals(path);
    const obstruction = getObstructionProblem(path, state);
    if (obstruction) {
      problems.push(obstruction);
    } else if (
      state.kind === "file" &&
      state.hash === hash &&
      ((mode ?? state.mode) === state.mode || !isOwnedFile(path, hash))
    ) {
      files.push({ path, status: "unchanged" });
      // A compiled file's text identifies it as exported. A file equal to a supporting file can be the user's original.
      if (mode === undefined || isOwnedFile(path, hash)) hashesAfter.set(path, hash);
    } else {
      if (state.kind === "file" && !isOwnedFile(path, state.hash)) addFileConflict(path, state.hash, "replaced");
      else files.push({ path, status: state.kind === "file" ? "changed" : "added" });
      if (state.kind === "file" && mode === undefined)
        removedInclusions.push(...findRemovedInclusions(path, state.bytes, file.bytes));
      writes.push(file);
      hashesAfter.set(path, hash);
    }
  }
  const uniqueProblems = [
    ...new Map(problems.map((problem) => [`${problem.path} ${problem.message}`, problem])).values(),
  ];
  return {
    files: files.sort(compareByPath),
    conflicts,
    problems: uniqueProblems,
    removedInclusions,
    writes,
    backups,
    staleFiles,
    hashesBefore,
    hashesAfter,
  };
}
