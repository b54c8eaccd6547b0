import { getErrorMessage } from "../../core/base/problem.ts";
import type { NodeHost } from "./host.ts";

/**
 * Writes `content` so that `filePath` has either its old or its new content if the process is killed. Follows a
 * symbolic link, and keeps the permissions of an existing file.
 *
 * A rename would detach a file from its other hard links, so such a file is overwritten in place. The temporary file is
 * then a recovery copy, which stays until that write has succeeded. Any other temporary file goes in
 * `temporaryDirectory`, which must be on the same file system and defaults to the file's own directory.
 */
export async function writeFileAtomically(
  { fs, path }: NodeHost,
  filePath: string,
  content: string | Uint8Array,
  temporaryDirectory?: string,
): Promise<void> {
  const targetPath = await fs.realpath(filePath).catch(() => filePath);
  const { mode, nlink: linkCount = 1 } = (await fs.stat(targetPath).catch(() => null)) ?? {};
  const directory = (linkCount <= 1 && temporaryDirectory) || path.dirname(targetPath);
  const temporaryPath = path.join(directory, `.skill-runner-${crypto.randomUUID()}.tmp`);
  try {
    await fs.writeFile(temporaryPath, content, { flag: "wx", flush: true, mode });
    // `writeFile` applies the umask to `mode`, so `chmod` restores the original permissions.
    if (mode !== undefined) await fs.chmod(temporaryPath, mode);
    if (linkCount <= 1) return await fs.rename(temporaryPath, targetPath);
  } catch (error) {
    await fs.rm(temporaryPath, { force: true });
    throw error;
  }
  await fs.writeFile(targetPath, content, { flush: true }).catch((error) => {
    throw new Error(`${getErrorMessage(error)}. The complete new content is in "${temporaryPath}".`);
  });
  await fs.rm(temporaryPath);
}
