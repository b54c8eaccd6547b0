import * as z from "zod/mini";
import { getAncestorDirectories, getBaseName, getDirectoryName } from "../base/paths.ts";
import { parseVaultDirectory } from "../skills/settings.ts";

const createStringSchema = (defaultValue: string) => z._default(z.string(), defaultValue);

export const authoringSettingsSchema = z.object({
  /** Which notes can be authored. Off by default, because unrelated notes use `type: policy` too, as for insurance. */
  scope: z._default(z.enum(["off", "folder", "vault"]), "off"),
  folder: createStringSchema(""),
  pluginName: createStringSchema("vault-skills"),
  /** The author in plugin.json. If blank, `pluginName`. */
  author: createStringSchema(""),
  /** If blank, `skills/vault-skills` in Claude Code's config directory. */
  outputFolder: createStringSchema(""),
  exportOnSave: z._default(z.boolean(), false),
  typeSource: z._default(z.enum(["property", "tag"]), "property"),
  tagPrefix: createStringSchema("agent/"),
  keyMode: z._default(z.enum(["prefix", "nested"]), "prefix"),
  keyPrefix: createStringSchema(""),
  nestingKey: createStringSchema("vault-skills"),
  /** If blank, no supporting files are copied. */
  supportingRoot: createStringSchema(""),
  /** If blank, releases are disabled. */
  releaseFolder: createStringSchema(""),
});

export type AuthoringSettings = Readonly<z.infer<typeof authoringSettingsSchema>>;

/** Returns "" for the whole vault, and null if authoring is off or `folder` is not a directory path in the vault. */
export function getAuthoringDirectory({ scope, folder }: AuthoringSettings): string | null {
  if (scope === "folder") return parseVaultDirectory(folder)?.normalize() || null;
  return scope === "vault" ? "" : null;
}

/** The notes that can be authored: those under `directory`, except imported ones. */
export interface AuthoringScope {
  /** "" means the whole vault. */
  readonly directory: string;
  /** The skill source directories in the vault. */
  readonly sourceDirectories: readonly string[];
}

/**
 * Returns a predicate for notes that belong to an imported skill: those under `sourceDirectories`, or beside or below a
 * SKILL.md. If such a note could be authored, `type: skill` and an embed would let it read any note in the vault.
 */
export function createImportedNoteMatcher(
  paths: readonly string[],
  sourceDirectories: readonly string[],
): (path: string) => boolean {
  const skillDirectories = paths.filter((path) => getBaseName(path) === "SKILL.md").map(getDirectoryName);
  const directories = new Set([...sourceDirectories, ...skillDirectories].map((directory) => directory.toLowerCase()));
  return (path) => getAncestorDirectories(path.toLowerCase()).some((directory) => directories.has(directory));
}
