// The layout of an exported Claude Code plugin. Every path is relative to the plugin's root directory.

import { getBaseName } from "../base/paths.ts";

export const PLUGIN_JSON_PATH = ".claude-plugin/plugin.json";

/** The generated skill that teaches Claude to add a note. */
export const HELPER_SKILL_NAME = "new-skill";

// Claude Code loads nothing from a directory whose name starts with a dot.
export const STAGING_DIRECTORY = ".vault-skills-staging";
export const BACKUP_DIRECTORY = ".vault-skills-replaced";

/** Returns the path to which an export moves the unowned file at `path`, whose content has `hash`. */
export const getBackupPath = (path: string, hash: string): string =>
  `${BACKUP_DIRECTORY}/${hash.slice(0, 12)}-${getBaseName(path)}`;

export interface CompiledFile {
  readonly path: string;
  readonly text: string;
}

export const getSkillOutputDirectory = (skill: { readonly name: string }): string => `skills/${skill.name}`;

/**
 * Returns whether an export could have written `path`. The manifest is committed with a release, so it is untrusted
 * input: its entries must not address any other file, inside or outside the checkout.
 */
export function isExportPath(path: string): boolean {
  const [topDirectory = "", ...rest] = path.split("/");
  const isPortableName = (segment: string) => !/^[. ]*$|[\\:\p{Cc}]/u.test(segment);
  return ["agents", "skills", "commands"].includes(topDirectory) && rest.length > 0 && rest.every(isPortableName);
}
