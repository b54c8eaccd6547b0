import { existsSync, readdirSync, readFileSync, realpathSync, statSync, type Dirent, type Stats } from "node:fs";
import fs from "node:fs/promises";
import type { FileHandle } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { BridgeHandlers } from "./channel.ts";

const TWO_PATH_METHODS = ["rename", "copyFile", "cp", "link"];
const NO_FOLLOW_METHODS = ["lstat", "readlink", "unlink", "rm", "rename", "symlink"];
/** These read no content, so they are also allowed on ancestors of the allowed directories, for walks to the root. */
const METADATA_METHODS = ["stat", "lstat", "realpath", "access"];

const containsPath = (directory: string, path: string) =>
  path === directory || path.startsWith(directory.replace(/\/?$/, sep));

const resolveRealPath = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : join(resolveRealPath(dirname(path)), basename(path));

/** JSON drops the methods of Stats and Dirent, so the page restores them from `$kind`. */
function serializeResult(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(serializeResult);
  if (typeof value !== "object" || value === null || !("isDirectory" in value)) return value;
  const entry = value as Stats | Dirent;
  const $kind = entry.isSymbolicLink() ? "link" : entry.isDirectory() ? "directory" : entry.isFile() ? "file" : "other";
  return { ...entry, $kind };
}

const invokeMethod = async (target: object, method: string, args: unknown[]) =>
  Reflect.apply(Reflect.get(target, method), target, args) as unknown;

/** Lists the entries that Obsidian indexes (all except dot-files), with the text of each note. */
function scanVault(vaultPath: string, directory = "", ancestors: readonly string[] = []): object[] {
  const realPath = realpathSync(join(vaultPath, directory));
  if (ancestors.includes(realPath)) return [];
  return readdirSync(realPath).flatMap((name) => {
    const path = directory ? `${directory}/${name}` : name;
    if (name.startsWith(".") || !existsSync(join(realPath, name))) return [];
    const stats = statSync(join(realPath, name));
    if (stats.isDirectory()) return [{ path }, ...scanVault(vaultPath, path, [...ancestors, realPath])];
    const stat = { ctime: Math.round(stats.birthtimeMs), mtime: Math.round(stats.mtimeMs), size: stats.size };
    return [{ path, stat, text: name.endsWith(".md") ? readFileSync(join(realPath, name), "utf8") : "" }];
  });
}

/** `node:fs/promises` for the page, confined to the real paths under `allowedDirectories`. */
export function createFileSystemBridge(
  allowedDirectories: readonly string[],
  vaultPath: string,
): { handlers: BridgeHandlers; close(): Promise<unknown> } {
  const handles = new Map<number, FileHandle>();

  function assertAllowedPath(method: string, requestedPath: string): void {
    const path = resolve("/", requestedPath);
    const realPath = NO_FOLLOW_METHODS.includes(method)
      ? join(resolveRealPath(dirname(path)), basename(path))
      : resolveRealPath(path);
    const isAllowedBy = (directory: string) =>
      containsPath(directory, realPath) || (METADATA_METHODS.includes(method) && containsPath(realPath, directory));
    if (requestedPath.startsWith("/") && allowedDirectories.some(isAllowedBy)) return;
    const message = `EACCES: path is outside the stand-in host's temporary directories, ${method} '${requestedPath}'`;
    throw Object.assign(new Error(message), { code: "EACCES" });
  }

  return {
    handlers: {
      async callFs(method: string, ...args: string[]) {
        const paths =
          method === "symlink" ? args.slice(1, 2) : args.slice(0, TWO_PATH_METHODS.includes(method) ? 2 : 1);
        for (const path of paths) assertAllowedPath(method, path);
        const result = await invokeMethod(fs, method, args);
        if (method !== "open") return serializeResult(result);
        const handle = result as FileHandle;
        handles.set(handle.fd, handle);
        return handle.fd;
      },
      async callFileHandle(fd: number, method: string, ...args: unknown[]) {
        const handle = handles.get(fd);
        if (!handle) throw Object.assign(new Error("file closed"), { code: "EBADF" });
        if (method === "close") handles.delete(fd);
        return serializeResult(await invokeMethod(handle, method, args));
      },
      scanVault: () => scanVault(vaultPath),
    },
    close: () => Promise.all([...handles.values()].map((handle) => handle.close())),
  };
}
