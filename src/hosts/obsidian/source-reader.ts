import { MarkdownView, type App } from "obsidian";
import { createFailure, createSuccess, getErrorMessage } from "../../core/base/problem.ts";
import { MAX_FILE_BYTES } from "../../core/filesystem/file-system.ts";
import { createOversizeFailure, type SourceReader } from "../../core/generation/sources/load-sources.ts";

/** Resolves links as they resolve in the note at `getNotePath()`. An open note is read from its editor, with unsaved edits. */
export function createSourceReader(app: App, getNotePath: () => string): SourceReader {
  const { vault, metadataCache, workspace } = app;
  return {
    resolveLink: (target) => metadataCache.getFirstLinkpathDest(target, getNotePath())?.path ?? null,
    async readNote(path) {
      const file = vault.getFileByPath(path);
      if (!file) return createFailure("source-not-found", `${path} no longer exists.`);
      if (file.stat.size > MAX_FILE_BYTES) return createOversizeFailure(path);
      for (const { view } of workspace.getLeavesOfType("markdown"))
        if (view instanceof MarkdownView && view.file === file) return createSuccess(view.getViewData());
      try {
        return createSuccess(await vault.cachedRead(file));
      } catch (error) {
        return createFailure("unreadable", `${path} could not be read: ${getErrorMessage(error)}`);
      }
    },
  };
}
