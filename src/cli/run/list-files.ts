import { createError, createInfo, getErrorMessage, type Problem } from "../../core/base/problem.ts";
import type { BatchEntry } from "../../core/runs/batch/batch.ts";
import type { NodeHost } from "../../hosts/node/host.ts";

export interface InputFile extends BatchEntry {
  /** Whether an operand names the file itself, and not a directory that contains it. */
  readonly isNamed: boolean;
  /** Set for a directory that cannot be listed, and for a symbolic link inside one, which is not followed. */
  readonly problem?: Problem;
}

/** Expands each directory to its `.md` files, in name order and without hidden entries. A file is listed once. */
export async function listInputFiles({ fs, path }: NodeHost, operands: readonly string[]): Promise<InputFile[]> {
  const filesByRealPath = new Map<string, InputFile>();
  const getStat = (filePath: string) => fs.stat(filePath).catch(() => null);

  async function addFile(filePath: string, isNamed: boolean): Promise<void> {
    const realPath = await fs.realpath(filePath).catch(() => path.resolve(filePath));
    if (filesByRealPath.has(realPath)) return;
    filesByRealPath.set(realPath, { path: filePath, sizeBytes: (await getStat(filePath))?.size ?? 0, isNamed });
  }

  function addProblem(filePath: string, problem: Problem): void {
    filesByRealPath.set(`\0${path.resolve(filePath)}`, { path: filePath, sizeBytes: 0, isNamed: false, problem });
  }

  async function addDirectory(directory: string): Promise<void> {
    const entries = await fs.readdir(directory, { withFileTypes: true }).catch((error) => {
      const message = `${directory} could not be listed: ${getErrorMessage(error)}`;
      addProblem(directory, createError("unreadable", message, directory));
      return [];
    });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (entry.name.startsWith(".")) continue;
      const entryPath = path.join(directory, entry.name);
      const isMarkdown = path.extname(entry.name).toLowerCase() === ".md";
      if (entry.isDirectory()) await addDirectory(entryPath);
      else if (entry.isFile() && isMarkdown) await addFile(entryPath, false);
      else if (entry.isSymbolicLink() && (isMarkdown || (await getStat(entryPath))?.isDirectory())) {
        const message = `${entryPath} is a symbolic link, and was skipped. To include it, name it.`;
        addProblem(entryPath, createInfo("link-skipped", message, entryPath));
      }
    }
  }

  for (const operand of operands) {
    if ((await getStat(operand))?.isDirectory()) await addDirectory(operand);
    else await addFile(operand, true);
  }
  return [...filesByRealPath.values()];
}
