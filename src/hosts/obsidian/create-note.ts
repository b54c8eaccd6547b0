import { TFolder, type App, type TAbstractFile, type TFile } from "obsidian";
import { getDirectoryName, getNameKey } from "../../core/base/paths.ts";
import { createFailure, createSuccess, getErrorMessage, type Result } from "../../core/base/problem.ts";
import { resolveNotePath } from "../../core/runs/new-note/note-name.ts";

/** What determines the path of a new file, besides its name. */
export interface NewNoteLocation {
  /** The path of the note that the run read, or "". */
  readonly sourcePath: string;
  /** Without the dot. */
  readonly extension: string;
}

/**
 * Returns the path for `name` in the user's directory for new notes. Fails if it is taken in any letter case, since the
 * vault may sync to a file system that ignores case. An existing directory keeps its own spelling.
 */
export function resolveNewNotePath(app: App, name: string, { sourcePath, extension }: NewNoteLocation): Result<string> {
  const directory = app.fileManager.getNewFileParent(sourcePath, `Untitled.${extension}`);
  const path = resolveNotePath(name, extension, directory.isRoot() ? "" : directory.path);
  if (!path.ok) return path;
  const segments = path.value.split("/");
  let parent = app.vault.getRoot();
  for (const [index, segment] of segments.entries()) {
    const key = getNameKey(segment);
    const entry: TAbstractFile | undefined = parent.children.find((child) => getNameKey(child.name) === key);
    if (!entry) break;
    if (!(entry instanceof TFolder) || index === segments.length - 1)
      return createFailure("name-taken", `"${entry.path}" already exists. Enter another name.`);
    segments[index] = entry.name;
    parent = entry;
  }
  return createSuccess(segments.join("/"));
}

/** Creates the file and its directories. `Vault.create` rejects an existing file, so nothing is overwritten. */
export async function createNote(app: App, path: string, content: string): Promise<Result<TFile>> {
  const directory = getDirectoryName(path);
  try {
    if (directory !== "" && !app.vault.getFolderByPath(directory)) await app.vault.createFolder(directory);
    return createSuccess(await app.vault.create(path, content));
  } catch (error) {
    return createFailure("not-created", `Cannot create "${path}": ${getErrorMessage(error)}`);
  }
}
