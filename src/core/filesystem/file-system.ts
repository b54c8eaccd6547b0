import {
  createFailure,
  createSuccess,
  getErrorCode,
  getErrorMessage,
  type Failure,
  type Result,
} from "../base/problem.ts";

export type FileKind = "file" | "directory" | "link" | "other";

export interface FileStat {
  readonly kind: FileKind;
  readonly sizeBytes: number;
  readonly modifiedMs: number;
  /** The ctime. It and `inode` are absent where the host does not report them. */
  readonly changedMs?: number;
  readonly inode?: number;
}

export const isSameStat = (a: FileStat, b: FileStat): boolean =>
  a.modifiedMs === b.modifiedMs && a.sizeBytes === b.sizeBytes && a.changedMs === b.changedMs && a.inode === b.inode;

/**
 * Read access to a disk or a vault, without a sandbox. Never pass one to code that resolves a skill's paths: that gets
 * a SandboxedDirectory. The methods reject with Node's error codes.
 */
export interface FileSystem {
  list(path: string): Promise<readonly { readonly name: string; readonly kind: FileKind }[]>;
  /** Does not follow a symbolic link, like `lstat`. */
  stat(path: string): Promise<FileStat>;
  realPath(path: string): Promise<string>;
  readBytes(path: string): Promise<Uint8Array>;
}

export const MAX_FILE_BYTES = 4_000_000;

/** The error with which a FileSystem rejects when `path` does not exist. */
export const createNotFoundError = (path: string): Error =>
  Object.assign(new Error(`No such file: ${path}`), { code: "ENOENT" });

function toFileFailure(error: unknown, displayPath: string): Failure {
  const code = getErrorCode(error);
  return code === "ENOENT" || code === "ENOTDIR"
    ? createFailure("missing", `${displayPath} was not found.`, displayPath)
    : createFailure("unreadable", `${displayPath} could not be read: ${getErrorMessage(error)}`, displayPath);
}

/** Converts a rejection of `operation` to a `missing` or `unreadable` failure that names `displayPath`. */
export const tryFileOperation = <T>(operation: Promise<T>, displayPath: string): Promise<Result<T>> =>
  operation.then(createSuccess, (error) => toFileFailure(error, displayPath));

/** Removes a byte order mark and converts line endings to LF. */
export const normalizeFileText = (text: string): string =>
  (text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text).replace(/^\uFEFF/, "");

/** Decodes UTF-8. Fails on an invalid sequence, and on the NUL bytes of UTF-16 and binary files. */
export function decodeFileText(bytes: Uint8Array, displayPath: string): Result<string> {
  const createEncodingFailure = () =>
    createFailure("unreadable", `${displayPath} is not UTF-8 text. Save it as UTF-8.`, displayPath);
  if (bytes.includes(0)) return createEncodingFailure();
  try {
    return createSuccess(new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes));
  } catch {
    return createEncodingFailure();
  }
}

/** Reads a regular text file of at most `MAX_FILE_BYTES`. Checks `stat` first, because reading a FIFO blocks. */
export async function readRegularFile(
  fileSystem: FileSystem,
  path: string,
  stat: FileStat,
  displayPath: string,
): Promise<Result<string>> {
  if (stat.kind !== "file") return createFailure("unreadable", `${displayPath} is not a regular file.`, displayPath);
  if (stat.sizeBytes > MAX_FILE_BYTES) {
    return createFailure(
      "too-large",
      `${displayPath} is over the limit of ${MAX_FILE_BYTES / 1e6} MB for one file.`,
      displayPath,
    );
  }
  const bytes = await tryFileOperation(fileSystem.readBytes(path), displayPath);
  return bytes.ok ? decodeFileText(bytes.value, displayPath) : bytes;
}

/** Follows symbolic links to any location. Use it for settings and manifests, never for a path from a skill. */
export async function readFileFollowingLinks(fileSystem: FileSystem, path: string): Promise<Result<string>> {
  const realPath = await tryFileOperation(fileSystem.realPath(path), path);
  if (!realPath.ok) return realPath;
  const stat = await tryFileOperation(fileSystem.stat(realPath.value), path);
  return stat.ok ? readRegularFile(fileSystem, realPath.value, stat.value, path) : stat;
}
