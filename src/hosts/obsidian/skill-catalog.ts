import type { App } from "obsidian";
import { createTaskQueue } from "../../core/base/task-queue.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import { listSkills, type SkillListing, type SkillSource } from "../../core/skills/catalog.ts";

export interface SkillCatalog {
  /** Scans the sources. The result reflects every change made before the call. */
  list(): Promise<SkillListing>;
  /** Returns the previous result of `list` synchronously, for the first render. */
  getLastListing(): SkillListing | null;
}

/** Creating the catalog performs no I/O and evaluates no parser module. */
export function createSkillCatalog(
  app: App,
  store: SettingsStore,
  featureSources: {
    authored: SkillSource & { isOwnExport?: (manifest: string) => Promise<boolean> };
    generated: SkillSource;
  },
): SkillCatalog {
  let sources: Promise<[id: string, source: SkillSource][]> | undefined;
  let lastListing: SkillListing | null = null;
  const queue = createTaskQueue();

  async function openSources(): Promise<[string, SkillSource][]> {
    const [{ getVaultSearchPaths }, { createDirectorySources }, { createBuiltInSource }, files] = await Promise.all([
      import("./vault-file-system.ts"),
      import("../../core/skills/sources/directory-sources.ts"),
      import("../../core/skills/sources/built-in.ts"),
      import("bundled:skills"),
    ]);
    const isOwnExport = async (manifest: string) =>
      !store.get().skills.disabledSources.includes("authored") &&
      (await featureSources.authored.isOwnExport?.(manifest)) === true;
    const fileSources = [
      ...createDirectorySources(await getVaultSearchPaths(app), () => store.get().skills, isOwnExport),
      createBuiltInSource(files.default),
    ];
    const sourceEntries = fileSources.map((source): [string, SkillSource] => [source.id, source]);
    sourceEntries.splice(1, 0, ["authored", featureSources.authored]);
    return [...sourceEntries, ["generated", featureSources.generated]];
  }

  async function loadListing(): Promise<SkillListing> {
    const sourceEntries = await (sources ??= openSources());
    const { disabledSources } = store.get().skills;
    lastListing = await listSkills(
      sourceEntries.filter(([id]) => !disabledSources.includes(id)).map(([, source]) => source),
    );
    return lastListing;
  }

  return {
    // Each call queues its own scan: one that is in progress may have started before a change on disk.
    list: () => queue.enqueue(loadListing),
    getLastListing: () => lastListing,
  };
}
