import { encodeUtf8 } from "../base/bytes.ts";
import { getBaseName, getDirectoryName, joinPath } from "../base/paths.ts";
import { createNotFoundError, type FileKind, type FileSystem } from "./file-system.ts";

/** The keys of `files` are paths relative to `root`, and the values are file contents. */
export function createMemoryFileSystem(root: string, files: Readonly<Record<string, string>>): FileSystem {
  const texts = new Map<string, string>();
  const directories = new Map([[root, new Map<string, FileKind>()]]);
  for (const [relativePath, text] of Object.entries(files)) {
    texts.set(joinPath(root, relativePath), text);
    for (let path = relativePath; path !== ""; path = getDirectoryName(path)) {
      const parent = joinPath(root, getDirectoryName(path));
      const entries = directories.get(parent) ?? new Map<string, FileKind>();
      directories.set(parent, entries.set(getBaseName(path), path === relativePath ? "file" : "directory"));
    }
  }
  const requireEntry = <T>(path: string, value: T | undefined) =>
    value === undefined ? Promise.reject(createNotFoundError(path)) : Promise.resolve(value);
  const getKind = (path: string): FileKind | undefined =>
    texts.has(path) ? "file" : directories.has(path) ? "directory" : undefined;
  return {
    list: async (path) =>
      Array.from(await requireEntry(path, directories.get(path)), ([name, kind]) => ({ name, kind })),
    stat: async (path) => ({
      kind: await requireEntry(path, getKind(path)),
      sizeBytes: texts.get(path)?.length ?? 0,
      modifiedMs: 0,
    }),
    realPath: (path) => requireEntry(path, getKind(path) && path),
    readBytes: (path) => requireEntry(path, texts.get(path)).then(encodeUtf8),
  };
}
