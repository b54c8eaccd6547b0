import type { App } from "obsidian";
import { isPropertySource, summarizeProperties } from "../../core/generation/outputs/properties/vault-properties.ts";
import type { PropertyDefinition } from "../../core/generation/request.ts";
import { getAssignedPropertyType } from "./private-api.ts";

/** The names and types of the vault's properties, the most used first. Reads Obsidian's index, and no file. */
export function listVaultProperties(app: App): PropertyDefinition[] {
  const frontMatters = app.vault
    .getMarkdownFiles()
    .filter(({ path }) => isPropertySource(path))
    .flatMap((file) => app.metadataCache.getFileCache(file)?.frontmatter ?? []);
  return summarizeProperties(frontMatters).map(({ name, type }) => ({
    name,
    type: getAssignedPropertyType(app, name) ?? type,
  }));
}
