import { createLinkResolver } from "../../core/authoring/notes/links.ts";
import { createVaultNote, type VaultSnapshot } from "../../core/authoring/notes/vault.ts";
import { decodeUtf8 } from "../../core/base/bytes.ts";
import { mapConcurrently } from "../../core/base/concurrency.ts";
import { getRelativePath, joinPath } from "../../core/base/paths.ts";
import { createSuccess } from "../../core/base/problem.ts";
import { decodeFileText, tryFileOperation } from "../../core/filesystem/file-system.ts";
import { createDiskFileSystem } from "./disk-file-system.ts";
import type { NodeHost } from "./host.ts";

const isOverlapping = (a: string, b: string) => getRelativePath(a, b) !== null || getRelativePath(b, a) !== null;

/**
 * Lists the vault at the real path `root` as Obsidian would: without dot-files, with NFC paths, and following a
 * symbolic link unless its target overlaps a directory that is already listed. Rejects if a directory cannot be listed.
 */
export async function loadDiskVault(node: NodeHost, root: string): Promise<VaultSnapshot> {
  const fileSystem = createDiskFileSystem(node);
  /** The on-disk spelling of each NFC path. */
  const diskPaths = new Map<string, string>();
  const visitedRoots = [root];

  async function resolveLinkKind(linkPath: string) {
    const realPath = await tryFileOperation(fileSystem.realPath(linkPath), linkPath);
    if (!realPath.ok) return null;
    const { kind } = await fileSystem.stat(realPath.value);
    if (kind !== "directory") return kind;
    if (visitedRoots.some((visitedRoot) => isOverlapping(visitedRoot, realPath.value))) return null;
    visitedRoots.push(realPath.value);
    return kind;
  }

  for (let directories = [""]; directories.length > 0;) {
    const listings = await mapConcurrently(directories, async (directory) => ({
      directory,
      entries: await fileSystem.list(joinPath(root, directory)),
    }));
    directories = [];
    for (const { directory, entries } of listings) {
      for (const { name, kind: listedKind } of entries.filter(({ name }) => !name.startsWith("."))) {
        const path = joinPath(directory, name);
        const kind = listedKind === "link" ? await resolveLinkKind(joinPath(root, path)) : listedKind;
        if (kind === "directory") directories.push(path);
        if (kind === "file") diskPaths.set(path.normalize(), path);
      }
    }
  }

  const paths = [...diskPaths.keys()];
  return {
    paths,
    getCachedFrontMatter: () => null,
    async readNote(path) {
      const bytes = await tryFileOperation(node.fs.readFile(joinPath(root, diskPaths.get(path) ?? path)), path);
      if (!bytes.ok) return bytes;
      const text = decodeFileText(bytes.value, path);
      return createSuccess(
        text.ok
          ? createVaultNote(text.value)
          : { ...createVaultNote(decodeUtf8(bytes.value)), encodingProblem: text.problem },
      );
    },
    resolveLink: createLinkResolver(paths),
  };
}
