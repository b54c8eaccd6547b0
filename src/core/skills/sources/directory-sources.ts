import {
  confinePath,
  expandHomePath,
  isAbsolutePath,
  joinPath,
  startsAtHome,
  toForwardSlashes,
} from "../../base/paths.ts";
import { createError, type Problem } from "../../base/problem.ts";
import type { SkillSource } from "../catalog.ts";
import { parseVaultDirectory } from "../settings.ts";
import { SOURCE_LABELS, type SkillSourceId } from "../source-labels.ts";
import { listInstalledPlugins, readEnabledPlugins } from "./claude-plugins.ts";
import { createSkillScanner } from "./scanner.ts";
import { listProtectedPaths, type SkillRoot, type SkillSearchPaths } from "./search-paths.ts";

interface SkillDirectorySettings {
  readonly vaultFolder: string;
  readonly extraFolders: readonly string[];
}

type SourceRoots = { roots: SkillRoot[]; problems?: Problem[] };

/** Creates the sources that scan directories, in order of precedence. Each load calls `getSettings` again. */
export function createDirectorySources(
  searchPaths: SkillSearchPaths,
  getSettings: () => SkillDirectorySettings,
  isOwnExport?: (manifest: string) => Promise<boolean>,
): SkillSource[] {
  const { fileSystem, vault, home } = searchPaths;
  const getVaultRoots = (path: string, layout: SkillRoot["layout"] = "skills"): SkillRoot[] =>
    vault ? [{ path: joinPath(vault.path, path), displayPath: joinPath(vault.displayPath, path), layout }] : [];
  const getDiskRoots = (base: string | undefined, rest: string, layout: SkillRoot["layout"] = "skills"): SkillRoot[] =>
    base === undefined ? [] : [{ path: joinPath(base, rest), displayPath: joinPath(base, rest), layout }];

  function getVaultSkillRoots(): SourceRoots {
    const configuredPath = getSettings().vaultFolder;
    const path = parseVaultDirectory(configuredPath);
    if (path !== null) return { roots: getVaultRoots(path) };
    return {
      roots: [],
      problems: [createError("outside", "The vault's skills folder must be inside the vault.", configuredPath)],
    };
  }

  /** Mobile and desktop share their settings, so mobile skips paths outside the vault without a problem. */
  function getExtraRoots(configuredPath: string): SkillRoot[] {
    const path = toForwardSlashes(configuredPath.trim());
    if (path === "") return [];
    if (startsAtHome(path) || isAbsolutePath(path))
      return home ? getDiskRoots(expandHomePath(path, home.path), "") : [];
    return home || confinePath(path) !== null ? getVaultRoots(confinePath(path) ?? path) : [];
  }

  /** Plugins may be subdirectories of Claude Code's `roots`. The `claude-plugins` source reports unreadable settings. */
  async function getClaudeRoots(roots: SkillRoot[]): Promise<SourceRoots> {
    const enabledPlugins = await readEnabledPlugins(searchPaths, []);
    return { roots: roots.map((root) => ({ ...root, enabledPlugins })) };
  }

  const rootFinders: [SkillSourceId, () => SourceRoots | Promise<SourceRoots>][] = [
    ["vault", getVaultSkillRoots],
    ["vault-claude", () => getClaudeRoots(getVaultRoots(".claude/skills"))],
    ["vault-agents", () => ({ roots: getVaultRoots(".agents/skills") })],
    ["vault-obsidian-agent", () => ({ roots: getVaultRoots(".obsidian-agent/skills") })],
    ["vault-opencode", () => ({ roots: getVaultRoots(".opencode/skills") })],
    ["claude", () => getClaudeRoots(getDiskRoots(home?.claude, "skills"))],
    ["agents", () => ({ roots: getDiskRoots(home?.path, ".agents/skills") })],
    ["codex", () => ({ roots: getDiskRoots(home?.codex, "skills") })],
    ["claude-plugins", () => listInstalledPlugins(searchPaths)],
    [
      "commands",
      () => ({
        roots: [
          ...getVaultRoots(".claude/commands", "commands"),
          ...getDiskRoots(home?.claude, "commands", "commands"),
        ],
      }),
    ],
    [
      "extra",
      () => ({
        roots: getSettings()
          .extraFolders.flatMap(getExtraRoots)
          .map((root) => ({ ...root, isRequired: true })),
      }),
    ],
  ];

  return rootFinders.map(([id, findRoots]) => {
    const scanRoots = createSkillScanner(fileSystem, id, isOwnExport);
    return {
      id,
      label: SOURCE_LABELS[id],
      async load() {
        const { roots, problems = [] } = await findRoots();
        const loaded = await scanRoots(roots, roots.length > 0 ? await listProtectedPaths(searchPaths) : []);
        return { skills: loaded.skills, problems: [...problems, ...loaded.problems] };
      },
    };
  });
}
