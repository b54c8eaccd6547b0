import type { Plugin, TFile } from "obsidian";
import type { VaultNote, VaultSnapshot } from "../../core/authoring/notes/vault.ts";
import { createListenerSet } from "../../core/base/listeners.ts";
import { createFailure, createSuccess, getErrorMessage, type Result } from "../../core/base/problem.ts";

/** With more unindexed notes than this, waiting for Obsidian's metadata cache is faster than reading them. */
const MAX_UNINDEXED_NOTES = 200;
const INDEX_TIMEOUT_MS = 10_000;

export interface VaultWatcher {
  /** Returns the same snapshot until a file changes. */
  getSnapshot(): Promise<VaultSnapshot>;
  /** Calls `listener` after a file is created, modified, renamed or deleted. Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void;
}

/** Snapshots use Obsidian's metadata cache to skip unmarked notes, and read any note whose cache entry can be stale. */
export function createVaultWatcher(plugin: Plugin): VaultWatcher {
  const { vault, metadataCache, workspace } = plugin.app;
  const listeners = createListenerSet();
  /** The metadata cache is updated with a delay, and an agent can query a note immediately after writing it. */
  const changedPaths = new Set<string>();
  let noteCache = new Map<string, Promise<Result<VaultNote>>>();
  /** The previous snapshot's reads, which the current one reuses. Older reads are released. */
  let previousNoteCache = noteCache;
  let currentSnapshot: Promise<VaultSnapshot> | null = null;

  function invalidatePaths(...paths: string[]): void {
    for (const path of paths) {
      changedPaths.add(path);
      noteCache.delete(path);
      previousNoteCache.delete(path);
    }
    currentSnapshot = null;
    listeners.notify();
  }

  // Until the layout is ready, the file list is incomplete and every existing file fires "create".
  const layoutReady = new Promise<void>((resolve) =>
    workspace.onLayoutReady(() => {
      plugin.registerEvent(vault.on("create", ({ path }) => invalidatePaths(path)));
      plugin.registerEvent(vault.on("modify", ({ path }) => invalidatePaths(path)));
      plugin.registerEvent(vault.on("delete", ({ path }) => invalidatePaths(path)));
      plugin.registerEvent(vault.on("rename", ({ path }, oldPath) => invalidatePaths(path, oldPath)));
      resolve();
    }),
  );

  /** Obsidian resolves links last, so a note in `resolvedLinks` has no cache entry from before an edit. */
  const isIndexed = ({ path }: TFile) => path in metadataCache.resolvedLinks;

  async function waitForIndex(): Promise<void> {
    if (vault.getMarkdownFiles().filter((file) => !isIndexed(file)).length <= MAX_UNINDEXED_NOTES) return;
    await new Promise<void>((resolve) => {
      const finishWaiting = () => {
        metadataCache.offref(eventRef);
        window.clearTimeout(timer);
        resolve();
      };
      const eventRef = metadataCache.on("resolved", finishWaiting);
      const timer = window.setTimeout(finishWaiting, INDEX_TIMEOUT_MS);
    });
  }

  async function createSnapshot(): Promise<VaultSnapshot> {
    const [{ createVaultNote }] = await Promise.all([
      import("../../core/authoring/notes/vault.ts"),
      layoutReady.then(waitForIndex),
    ]);
    const files = new Map(vault.getFiles().map((file) => [file.path, file]));
    previousNoteCache = noteCache;
    noteCache = new Map();

    async function loadNote(path: string): Promise<Result<VaultNote>> {
      const file = files.get(path);
      try {
        return file
          ? createSuccess(createVaultNote(await vault.cachedRead(file)))
          : createFailure("missing", `${path} was not found.`, path);
      } catch (error) {
        noteCache.delete(path);
        return createFailure("unreadable", `${path} could not be read: ${getErrorMessage(error)}`, path);
      }
    }

    return {
      paths: [...files.keys()],
      getCachedFrontMatter(path) {
        const file = files.get(path);
        const cache = file && isIndexed(file) && !changedPaths.has(path) ? metadataCache.getFileCache(file) : null;
        // Front matter that Obsidian could not parse has no cached properties, but can still mark the note.
        return cache && (cache.frontmatter ?? (cache.sections?.[0]?.type === "yaml" ? null : {}));
      },
      readNote(path) {
        const note = noteCache.get(path) ?? previousNoteCache.get(path) ?? loadNote(path);
        noteCache.set(path, note);
        return note;
      },
      resolveLink: (target, sourcePath) => metadataCache.getFirstLinkpathDest(target, sourcePath)?.path ?? null,
    };
  }

  return {
    getSnapshot: () => (currentSnapshot ??= createSnapshot()),
    subscribe: listeners.subscribe,
  };
}
