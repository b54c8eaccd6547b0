import { joinPath } from "../../core/base/paths.ts";
import { tryFileOperation } from "../../core/filesystem/file-system.ts";
import type { NodeHost } from "./host.ts";

const MAX_RETRY_DELAY_MS = 50;
/** An entry that is unmodified for this long is stale even if its process id exists, because ids are reused. */
const MAX_ENTRY_AGE_MS = 60_000;

function isProcessRunning({ process }: NodeHost, pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as { code?: string }).code === "EPERM";
  }
}

/**
 * Runs `task` while no other caller, in any process, runs one for `lockDirectory`. Each contender creates an entry
 * there that is named after its process, and holds the lock if it then finds no other live entry. Entry names are
 * unique, so deleting a killed process's entry cannot release a later holder's lock.
 *
 * `task` receives its entry, an empty directory for temporary files. The entry and `lockDirectory` are deleted after.
 */
export async function runWithLock<T>(
  node: NodeHost,
  lockDirectory: string,
  task: (temporaryDirectory: string) => Promise<T>,
): Promise<T> {
  const { fs } = node;
  const entryName = `${node.process.pid}_${crypto.randomUUID()}`;
  const entryPath = joinPath(lockDirectory, entryName);
  const removeTree = (path: string) => fs.rm(path, { recursive: true, force: true });

  /** Deletes the entry `name` if it is stale. */
  async function isLiveEntry(name: string): Promise<boolean> {
    const path = joinPath(lockDirectory, name);
    const stat = await tryFileOperation(fs.lstat(path), path);
    const isRecent = stat.ok && Math.abs(Date.now() - stat.value.mtimeMs) < MAX_ENTRY_AGE_MS;
    if (isRecent && isProcessRunning(node, Number(name.split("_")[0]))) return true;
    if (stat.ok) await removeTree(path);
    return false;
  }

  async function tryAcquireLock(): Promise<boolean> {
    // The previous holder can delete `lockDirectory` between the two levels of the first `mkdir`.
    const createEntry = () => fs.mkdir(entryPath, { recursive: true });
    await createEntry().catch(createEntry);
    const otherNames = (await fs.readdir(lockDirectory)).filter((name) => name !== entryName);
    if (!(await Promise.all(otherNames.map(isLiveEntry))).includes(true)) return true;
    await removeTree(entryPath);
    return false;
  }

  // A symbolic link at `lockDirectory` is deleted, so that no file in its target is taken for a stale entry.
  const stat = await tryFileOperation(fs.lstat(lockDirectory), lockDirectory);
  if (stat.ok && !stat.value.isDirectory()) await fs.rm(lockDirectory, { force: true });
  try {
    while (!(await tryAcquireLock()))
      await new Promise<void>((resolve) => node.timers.setTimeout(resolve, Math.random() * MAX_RETRY_DELAY_MS));
    return await task(entryPath);
  } finally {
    await removeTree(entryPath);
    // `rmdir` fails while another contender has an entry. That contender deletes the directory.
    await tryFileOperation(fs.rmdir(lockDirectory), lockDirectory);
  }
}
