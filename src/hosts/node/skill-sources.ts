import { expandHomePath } from "../../core/base/paths.ts";
import { createFailure, createSuccess, type Problem, type Result } from "../../core/base/problem.ts";
import type { SkillSource } from "../../core/skills/catalog.ts";
import { skillSettingsSchema } from "../../core/skills/settings.ts";
import type { Skill } from "../../core/skills/skill.ts";
import { createDirectorySources } from "../../core/skills/sources/directory-sources.ts";
import { createSkillScanner } from "../../core/skills/sources/scanner.ts";
import { listProtectedPaths, type SkillSearchPaths } from "../../core/skills/sources/search-paths.ts";
import { createDiskFileSystem, toAbsolutePath } from "./disk-file-system.ts";
import type { NodeHost } from "./host.ts";

export function getDiskSearchPaths(node: NodeHost, vault: SkillSearchPaths["vault"]): SkillSearchPaths {
  const home = toAbsolutePath(node, node.home);
  const resolveDirectory = (variable: string, defaultPath: string) =>
    toAbsolutePath(node, expandHomePath(node.env[variable] || defaultPath, home));
  const claude = resolveDirectory("CLAUDE_CONFIG_DIR", `${home}/.claude`);
  return {
    fileSystem: createDiskFileSystem(node),
    vault,
    home: {
      path: home,
      claude,
      claudePlugins: resolveDirectory("CLAUDE_CODE_PLUGIN_CACHE_DIR", `${claude}/plugins`),
      codex: resolveDirectory("CODEX_HOME", `${home}/.codex`),
    },
  };
}

function getVaultSearchPath(node: NodeHost, vaultPath: string | undefined): SkillSearchPaths["vault"] {
  const path = vaultPath === undefined ? null : toAbsolutePath(node, vaultPath);
  return path === null ? null : { path, displayPath: path };
}

interface DiskSourceOptions {
  readonly vault?: string;
  /** Directories that replace every other source. */
  readonly only?: readonly string[];
  /** The vault's stored settings, if any. */
  readonly settings?: { vaultFolder: string; extraFolders: readonly string[]; disabledSources: readonly string[] };
  readonly isOwnExport?: (manifest: string) => Promise<boolean>;
}

/** The command line's sources, without the built-in skills. */
export function createDiskSources(node: NodeHost, options: DiskSourceOptions): Promise<SkillSource[]> {
  const { only = [], settings = skillSettingsSchema.parse({}) } = options;
  const extraDirectories = only.length > 0 ? only.map((each) => toAbsolutePath(node, each)) : settings.extraFolders;
  const searchPaths = getDiskSearchPaths(node, getVaultSearchPath(node, options.vault));
  const isEnabled = ({ id }: SkillSource) =>
    only.length > 0 ? id === "extra" : !settings.disabledSources.includes(id);
  return Promise.resolve(
    createDirectorySources(
      searchPaths,
      () => ({ ...settings, extraFolders: extraDirectories }),
      options.isOwnExport,
    ).filter(isEnabled),
  );
}

/** Loads the one skill whose directory or Markdown file is `inputPath`. Its directory may not contain `vaultPath`. */
export async function loadSkillAtPath(
  node: NodeHost,
  inputPath: string,
  vaultPath?: string,
): Promise<Result<{ skill: Skill; problems: Problem[] }>> {
  const searchPaths = getDiskSearchPaths(node, getVaultSearchPath(node, vaultPath));
  const path = toAbsolutePath(node, inputPath);
  const scanRoots = createSkillScanner(searchPaths.fileSystem, "path");
  const { skills, problems } = await scanRoots(
    [{ path, displayPath: path, layout: "one", isRequired: true }],
    await listProtectedPaths(searchPaths),
  );
  if (skills[0]) return createSuccess({ skill: skills[0], problems: [...problems] });
  return problems[0]
    ? { ok: false, problem: problems[0] }
    : createFailure("missing", `${inputPath} holds no skill.`, inputPath);
}
