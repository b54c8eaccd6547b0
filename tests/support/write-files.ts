import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

/** File contents by relative path. `null` deletes the file. */
export type FileContents = Readonly<Record<string, string | Uint8Array | null>>;

/** Writes `files` under `directory`, creating it and any missing parent directories. */
export async function writeFiles(directory: string, files: FileContents = {}): Promise<void> {
  await mkdir(directory, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(directory, path)), { recursive: true });
    await (content === null ? rm(join(directory, path)) : writeFile(join(directory, path), content));
  }
}
