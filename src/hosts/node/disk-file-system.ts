import type { FileKind, FileSystem } from "../../core/filesystem/file-system.ts";
import type { NodeHost } from "./host.ts";

const getFileKind = (entry: { isFile(): boolean; isDirectory(): boolean; isSymbolicLink(): boolean }): FileKind =>
  entry.isFile() ? "file" : entry.isDirectory() ? "directory" : entry.isSymbolicLink() ? "link" : "other";

/** Resolves `inputPath` and uses "/" as the separator, which Windows also accepts. */
export const toAbsolutePath = ({ path }: NodeHost, inputPath: string): string =>
  path.resolve(inputPath).replaceAll(path.sep, "/");

export const createDiskFileSystem = ({ fs, path: { sep } }: NodeHost): FileSystem => ({
  list: async (path) =>
    (await fs.readdir(path, { withFileTypes: true })).map((entry) => ({ name: entry.name, kind: getFileKind(entry) })),
  async stat(path) {
    const stat = await fs.lstat(path);
    return {
      kind: getFileKind(stat),
      sizeBytes: stat.size,
      modifiedMs: stat.mtimeMs,
      changedMs: stat.ctimeMs,
      inode: stat.ino,
    };
  },
  realPath: async (path) => (await fs.realpath(path)).replaceAll(sep, "/"),
  readBytes: (path) => fs.readFile(path),
});
