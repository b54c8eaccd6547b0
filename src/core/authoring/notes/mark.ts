import { getBaseName, isInsideDirectory, isMarkdownPath, removeMarkdownExtension } from "../../base/paths.ts";
import { createFailure, createSuccess, type Result } from "../../base/problem.ts";
import { createImportedNoteMatcher, type AuthoringScope } from "../settings.ts";
import type { NoteKind } from "./convention.ts";
import { parseLink } from "../../markdown/links/note-link.ts";
import type { AuthoredNote } from "./note.ts";
import type { VaultSnapshot } from "./vault.ts";

export interface NoteMark {
  readonly kind: NoteKind;
  /** A link target. Null removes the parent, which attaches the note to the root. Undefined leaves it unchanged. */
  readonly parent?: string | null;
  /** Whether an agent is the root. Undefined leaves that unchanged, unless `parent` is set. */
  readonly root?: boolean;
  readonly description?: string;
}

/** Returns every agent except the note at `path` and its descendants, which would form a cycle. */
export function findParentCandidates(
  vault: VaultSnapshot,
  notes: readonly AuthoredNote[],
  path: string,
): AuthoredNote[] {
  const agents = new Map(notes.filter(({ kind }) => kind === "agent").map((note) => [note.path, note]));
  const isSelfOrDescendant = (startPath: string) => {
    const visited = new Set<string | null>();
    for (let currentPath: string | null = startPath; currentPath !== null && !visited.has(currentPath);) {
      visited.add(currentPath);
      const agent = agents.get(currentPath);
      const target = agent?.root ? undefined : agent?.parents[0];
      currentPath = target === undefined ? null : vault.resolveLink(target, currentPath);
    }
    return visited.has(path);
  };
  return [...agents.values()].filter((agent) => !isSelfOrDescendant(agent.path));
}

export function validateMarkableNote(vault: VaultSnapshot, scope: AuthoringScope, path: string): Result<null> {
  if (!isMarkdownPath(path) || !vault.paths.includes(path))
    return createFailure("missing", "The vault has no such note.", path);
  if (!isInsideDirectory(path, scope.directory)) {
    return createFailure(
      "out-of-scope",
      `Only notes in ${scope.directory} count as authored. Move it there first.`,
      path,
    );
  }
  if (createImportedNoteMatcher(vault.paths, scope.sourceDirectories)(path)) {
    return createFailure(
      "note-imported",
      "A note in a skill's folder never counts as authored. Move it out first.",
      path,
    );
  }
  return createSuccess(null);
}

/** Validates `mark.parent`, and replaces it with the shortest link target that resolves to it from `path`. */
export function resolveMark(
  vault: VaultSnapshot,
  notes: readonly AuthoredNote[],
  path: string,
  mark: NoteMark,
): Result<NoteMark> {
  const otherRoot = notes.find((note) => note.kind === "agent" && note.root && note.path !== path);
  if (mark.root && otherRoot)
    return createFailure("root-duplicate", `${otherRoot.path} is the root already, and there is only one.`, path);
  if (!mark.parent) return createSuccess(mark.parent === undefined ? mark : { ...mark, parent: null });
  if (mark.kind === "command")
    return createFailure("parent-not-allowed", "A command is not part of the agent tree, so it cannot have a parent.");
  const { target } = parseLink(mark.parent);
  const agents = notes.filter(({ kind }) => kind === "agent");
  const parentPath = vault.resolveLink(target, path) ?? agents.find(({ name }) => name === target)?.path;
  if (parentPath === undefined)
    return createFailure("parent-unresolved", `The parent [[${target}]] is not in the vault.`, path);
  if (!agents.some((agent) => agent.path === parentPath)) {
    return createFailure(
      "parent-not-agent",
      `The parent ${parentPath} is not an agent among the authored notes.`,
      path,
    );
  }
  if (!findParentCandidates(vault, notes, path).some((agent) => agent.path === parentPath)) {
    return createFailure("cycle", `With ${parentPath} as its parent, the note would be its own ancestor.`, path);
  }
  const shortTarget = removeMarkdownExtension(getBaseName(parentPath));
  return createSuccess({
    ...mark,
    parent: vault.resolveLink(shortTarget, path) === parentPath ? shortTarget : removeMarkdownExtension(parentPath),
  });
}
