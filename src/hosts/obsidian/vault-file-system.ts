import { FileSystemAdapter, type App, type DataAdapter } from "obsidian";
import { getBaseName } from "../../core/base/paths.ts";
import { createNotFoundError, type FileSystem } from "../../core/filesystem/file-system.ts";
import type { SkillSearchPaths } from "../../core/skills/sources/search-paths.ts";
import { toAbsolutePath } from "../node/disk-file-system.ts";
import { getDiskSearchPaths } from "../node/skill-sources.ts";
import { loadNodeHost } from "./node-host.ts";

/** Uses the adapter, because the Vault API does not list directories whose name starts with a dot. */
function createVaultFileSystem(adapter: DataAdapter): FileSystem {
  const stat: FileSystem["stat"] = async (path) => {
    const adapterStat = path === "" ? { type: "folder" as const, size: 0, mtime: 0 } : await adapter.stat(path);
    if (!adapterStat) throw createNotFoundError(path);
    return {
      kind: adapterStat.type === "folder" ? "directory" : "file",
      sizeBytes: adapterStat.size,
      modifiedMs: adapterStat.mtime,
    };
  };
  return {
    stat,
    async list(path) {
      const { files, folders } = await adapter.list(path || "/");
      return [
        ...files.map((each) => ({ name: getBaseName(each), kind: "file" as const })),
        ...folders.map((each) => ({ name: getBaseName(each), kind: "directory" as const })),
      ];
    },
    realPath: (path) => stat(path).then(() => path),
    readBytes: async (path) => new Uint8Array(await adapter.readBinary(path)),
  };
}

/**
 * On desktop the vault is read through Node, because the adapter follows symbolic links without exposing the target.
 */
export async function getVaultSearchPaths({ vault: { adapter } }: App): Promise<SkillSearchPaths> {
  const node = await loadNodeHost();
  return node && adapter instanceof FileSystemAdapter
    ? getDiskSearchPaths(node, { path: toAbsolutePath(node, adapter.getBasePath()), displayPath: "" })
    : { fileSystem: createVaultFileSystem(adapter), vault: { path: "", displayPath: "" }, home: null };
}
