import { mapConcurrently } from "../../base/concurrency.ts";
import { getNameKey } from "../../base/paths.ts";
import { createWarning, type Problem, type Result } from "../../base/problem.ts";
import { isVendorDirectory } from "../../filesystem/file-names.ts";
import type { SandboxedDirectory, SandboxEntry } from "../../filesystem/sandboxed-directory.ts";

/** A search by name or pattern covers at most this many entries. The limit does not apply to `findEntry`. */
const MAX_ENTRIES = 20_000;

interface IndexedTree {
  readonly files: readonly { readonly path: string; readonly key: string }[];
  /** Entries by the name key of each path suffix: `a/b.md` is under `b.md` and `a/b.md`. */
  readonly bySuffix: ReadonlyMap<string, readonly SandboxEntry[]>;
}

export interface SkillFileIndex {
  /** Returns the entry at a confined `path`. Prefers an exact match to a case-insensitive one. */
  findEntry(path: string): Promise<SandboxEntry | undefined>;
  /** Returns the files whose path ends with `path`, shallowest first. */
  findBySuffix(path: string): Promise<readonly SandboxEntry[]>;
  /** Returns every file, shallowest first. */
  listFiles(): Promise<IndexedTree["files"]>;
  readonly problems: readonly Problem[];
}

/** Indexes `skillDirectory` for one resolution. Each subdirectory is listed lazily and at most once. */
export function createFileIndex(skillDirectory: SandboxedDirectory): SkillFileIndex {
  const problems: Problem[] = [];
  const listings = new Map<
    string,
    Promise<{ listResult: Result<readonly SandboxEntry[]>; entriesByName: Map<string, SandboxEntry> }>
  >();
  let tree: Promise<IndexedTree> | undefined;

  function listDirectory(directory: string) {
    const listing =
      listings.get(directory) ??
      skillDirectory.list(directory).then((listResult) => {
        const entries = listResult.ok ? listResult.value : [];
        const keyed = entries.map((entry) => [getNameKey(entry.name), entry] as const);
        return {
          listResult,
          entriesByName: new Map([...keyed, ...entries.map((entry) => [entry.name, entry] as const)]),
        };
      });
    listings.set(directory, listing);
    return listing;
  }

  async function buildTree(): Promise<IndexedTree> {
    const files: { path: string; key: string }[] = [];
    const bySuffix = new Map<string, SandboxEntry[]>();
    const queue = [""];
    let entryCount = 0;
    for (let queueIndex = 0; queueIndex < queue.length;) {
      if (entryCount > MAX_ENTRIES) {
        const limit = MAX_ENTRIES.toLocaleString("en");
        problems.push(createWarning("too-large", `Only the first ${limit} files of the skill's folder were searched.`));
        break;
      }
      const directories = queue.slice(queueIndex, queueIndex + 256);
      queueIndex += directories.length;
      for (const { dir: directory, listResult } of await mapConcurrently(directories, async (directory) => ({
        dir: directory,
        ...(await listDirectory(directory)),
      }))) {
        for (const entry of listResult.ok ? listResult.value : []) {
          entryCount++;
          const path = directory === "" ? entry.name : `${directory}/${entry.name}`;
          if (entry.kind === "directory") {
            // A link to a directory is skipped: its target is inside the sandbox and is traversed anyway.
            if (entry.path === path && !isVendorDirectory(entry.name)) queue.push(path);
            continue;
          }
          const key = getNameKey(path);
          files.push({ path, key });
          const parts = key.split("/");
          for (const suffix of parts.map((_, index) => parts.slice(index).join("/"))) {
            if (!bySuffix.get(suffix)?.push(entry)) bySuffix.set(suffix, [entry]);
          }
        }
      }
    }
    return { files, bySuffix };
  }

  return {
    problems,
    async findEntry(path) {
      let entry: SandboxEntry | undefined = { name: "", kind: "directory", path: "" };
      for (const name of path === "" ? [] : path.split("/")) {
        if (entry?.kind !== "directory") return entry?.kind === "refused" ? entry : undefined;
        const { listResult, entriesByName }: Awaited<ReturnType<typeof listDirectory>> = await listDirectory(
          entry.path,
        );
        if (!listResult.ok) return { name, kind: "refused", problem: listResult.problem };
        entry = entriesByName.get(name) ?? entriesByName.get(getNameKey(name));
      }
      return entry;
    },
    findBySuffix: async (path) => (await (tree ??= buildTree())).bySuffix.get(getNameKey(path)) ?? [],
    listFiles: async () => (await (tree ??= buildTree())).files,
  };
}
