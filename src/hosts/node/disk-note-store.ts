import { encodeUtf8 } from "../../core/base/bytes.ts";
import { createFailure, createSuccess, getErrorCode, getErrorMessage, type Result } from "../../core/base/problem.ts";
import {
  NOTE_CHANGED_CODE,
  NOTE_MISSING_CODE,
  type NoteStat,
  type NoteStore,
} from "../../core/runs/batch/note-store.ts";
import { writeFileAtomically } from "./atomic-write.ts";
import { runWithLock } from "./directory-lock.ts";
import type { NodeHost } from "./host.ts";

const LOCK_DIRECTORY = ".skill-runner-lock";

/**
 * Files are compared byte by byte and replaced atomically. The comparison and the write hold a lock, so only one of
 * several concurrent runs succeeds.
 */
export function createDiskNoteStore(node: NodeHost): NoteStore {
  const { fs } = node;
  const resolvePath = (path: string) => fs.realpath(path).catch(() => node.path.resolve(path));

  async function compare(path: string, expectedText: string): Promise<Result<null>> {
    try {
      return (await fs.readFile(path)).equals(encodeUtf8(expectedText))
        ? createSuccess(null)
        : createFailure(NOTE_CHANGED_CODE, `${path} changed while the model worked, so it was not written.`, path);
    } catch (error) {
      return getErrorCode(error) === "ENOENT"
        ? createFailure(NOTE_MISSING_CODE, `${path} was renamed or deleted.`, path)
        : createFailure("unreadable", `${path} could not be read: ${getErrorMessage(error)}.`, path);
    }
  }

  async function replace(path: string, expectedText: string, text: string): Promise<Result<null>> {
    async function compareAndWrite(temporaryDirectory: string): Promise<Result<null>> {
      const comparison = await compare(path, expectedText);
      if (!comparison.ok) return comparison;
      // A rename replaces a file regardless of its write permission, so the mode is checked here.
      if (((await fs.stat(path)).mode & 0o222) === 0)
        return createFailure("not-written", `${path} is read-only.`, path);
      await writeFileAtomically(node, path, text, temporaryDirectory);
      return createSuccess(null);
    }

    // Taking the lock would recreate a directory that has been deleted.
    const comparison = await compare(path, expectedText);
    if (!comparison.ok || text === expectedText) return comparison;
    const lockDirectory = node.path.join(node.path.dirname(await resolvePath(path)), LOCK_DIRECTORY);
    return runWithLock(node, lockDirectory, compareAndWrite).catch((error) =>
      createFailure("not-written", `${path} could not be written: ${getErrorMessage(error)}`, path),
    );
  }

  /** Leaves out subdirectories, links and hidden files. */
  async function listNotes(directory: string): Promise<NoteStat[]> {
    const stats: NoteStat[] = [];
    for (const name of await fs.readdir(directory).catch(() => [])) {
      const path = node.path.join(directory, name);
      const stat = name.startsWith(".") ? null : await fs.lstat(path).catch(() => null);
      if (stat?.isFile()) stats.push({ path, sizeBytes: stat.size, modifiedAtMs: stat.mtimeMs });
    }
    return stats;
  }

  return { compare, replace, resolvePath, getRenameScope: (path) => node.path.dirname(path), listNotes };
}
