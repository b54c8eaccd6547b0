/** Which Claude Code plugins are installed and enabled. */
import { isAbsolutePath, joinPath } from "../../base/paths.ts";
import type { Problem } from "../../base/problem.ts";
import type { FileSystem } from "../../filesystem/file-system.ts";
import { getJsonEntries, getJsonField, parseJsonPath, readOptionalJson } from "./json-file.ts";
import type { SkillRoot, SkillSearchPaths } from "./search-paths.ts";

const MARKETPLACE_PATH = ".claude-plugin/marketplace.json";

/** Merges `enabledPlugins` of the user's and the vault's settings. Appends unreadable files to `problems`. */
export async function readEnabledPlugins(
  { fileSystem, home, vault }: SkillSearchPaths,
  problems: Problem[],
): Promise<ReadonlyMap<string, unknown>> {
  const paths = [
    ...(home ? [joinPath(home.claude, "settings.json")] : []),
    ...(vault ? ["settings.json", "settings.local.json"].map((name) => joinPath(vault.path, `.claude/${name}`)) : []),
  ];
  const settings = await Promise.all(paths.map((path) => readOptionalJson(fileSystem, path, problems)));
  return new Map(settings.flatMap((each) => getJsonEntries(getJsonField(each, "enabledPlugins"))));
}

/** Returns a function that finds a plugin's entry in its marketplace. Each marketplace is read once. */
function createEntryFinder(fileSystem: FileSystem, pluginsDirectory: string, problems: Problem[]) {
  const files = new Map<string, Promise<unknown>>();
  const readJson = (path: string) => {
    if (!files.has(path)) files.set(path, readOptionalJson(fileSystem, path, problems));
    return files.get(path);
  };

  return async function findEntry(id: string, installPath: string): Promise<unknown> {
    const [name, marketplace = ""] = id.split("@");
    const known = getJsonField(await readJson(joinPath(pluginsDirectory, "known_marketplaces.json")), marketplace);
    const location =
      parseJsonPath(getJsonField(known, "installLocation")) ?? `${pluginsDirectory}/marketplaces/${marketplace}`;
    const isFile = getJsonField(getJsonField(known, "source"), "source") === "url" || location.endsWith(".json");
    // A plugin whose source is the marketplace's root also contains a copy of the marketplace.
    for (const path of [
      isFile ? location : joinPath(location, MARKETPLACE_PATH),
      joinPath(installPath, MARKETPLACE_PATH),
    ]) {
      const entries: unknown[] = [getJsonField(await readJson(path), "plugins")].flat();
      const entry = entries.find((each) => getJsonField(each, "name") === name);
      if (entry) return entry;
    }
    return undefined;
  };
}

/**
 * Returns a root for each plugin that is installed for the vault and not disabled in the settings. The plugin cache
 * also contains old versions, so this reads installed_plugins.json and never lists the cache.
 */
export async function listInstalledPlugins(
  searchPaths: SkillSearchPaths,
): Promise<{ roots: SkillRoot[]; problems: Problem[] }> {
  const { fileSystem, home, vault } = searchPaths;
  const [roots, problems]: [SkillRoot[], Problem[]] = [[], []];
  if (!home) return { roots, problems };
  const file = await readOptionalJson(fileSystem, joinPath(home.claudePlugins, "installed_plugins.json"), problems);
  const installed = getJsonEntries(getJsonField(file, "plugins"));
  if (installed.length === 0) return { roots, problems };
  const enabledPlugins = await readEnabledPlugins(searchPaths, problems);
  const areSettingsComplete = problems.length === 0;
  const findEntry = createEntryFinder(fileSystem, home.claudePlugins, problems);

  for (const [id, record] of installed) {
    // Version 1 of installed_plugins.json has one installation per plugin, and version 2 has an array.
    const installations = [record].flat();
    const ownInstallation =
      installations.find((each) => vault && parseJsonPath(getJsonField(each, "projectPath")) === vault.path) ??
      installations.find((each) => getJsonField(each, "projectPath") === undefined);
    // The default applies neither to another project's plugin nor to one that unreadable settings may disable.
    if (!(enabledPlugins.get(id) ?? (ownInstallation && areSettingsComplete))) continue;
    const installPath = parseJsonPath(getJsonField(ownInstallation ?? installations[0], "installPath"));
    if (installPath === undefined) continue;
    const path = isAbsolutePath(installPath) ? installPath : joinPath(home.claudePlugins, installPath);
    roots.push({
      path,
      displayPath: path,
      layout: "plugin",
      plugin: id.split("@")[0],
      isRequired: true,
      enabledPlugins,
      installation: { id, marketplaceEntry: await findEntry(id, path) },
    });
  }
  return { roots, problems };
}
