/** Stores the inventory in the vault: `vault-dna.json`, and one file for each plugin skill. */
import * as z from "zod/mini";
import {
  createFailure,
  createSuccess,
  createWarning,
  getErrorMessage,
  type Problem,
  type Result,
} from "../base/problem.ts";
import { parseVersionedJson } from "../base/versioned-json.ts";
import { normalizeFileText } from "../filesystem/file-system.ts";
import { inventoryEntrySchema, isSameInventory, type Inventory, type InventoryEntry } from "./inventory.ts";
import { getPluginSkillsDirectory } from "./plugin-skill-names.ts";
import { formatPluginSkillFile, isGeneratedSkillFile } from "./plugin-skill.ts";

const SCHEMA_VERSION = 1;

const inventoryFileSchema = z.object({
  schemaVersion: z.literal(SCHEMA_VERSION),
  plugins: z.array(inventoryEntrySchema),
  archived: z.array(inventoryEntrySchema),
});

/** Returns null for a damaged file, which the next save replaces. Fails for a newer format, which must be preserved. */
function parseInventory(text: string, path: string): Result<Inventory | null> {
  const parsed = parseVersionedJson(text, {
    versionKey: "schemaVersion",
    version: SCHEMA_VERSION,
    schema: inventoryFileSchema,
  });
  if (parsed.status === "invalid") return createSuccess(null);
  if (parsed.status === "newer") {
    const message =
      "A newer Skill Runner wrote this file, so it and the plugin skills are left as they are. Update the plugin.";
    return createFailure("discovery-newer", message, path);
  }
  return createSuccess({ plugins: parsed.value.plugins, archived: parsed.value.archived });
}

export const serializeInventory = (inventory: Inventory, agentVersion: string, scannedAt: Date): string =>
  `${JSON.stringify({ schemaVersion: SCHEMA_VERSION, scannedAt, agentVersion, mode: "local", ...inventory }, null, 2)}\n`;

/** The part of Obsidian's vault adapter that discovery uses. */
export interface InventoryFileAdapter {
  exists(path: string): Promise<boolean>;
  read(path: string): Promise<string>;
  write(path: string, text: string): Promise<void>;
  remove(path: string): Promise<void>;
  mkdir(path: string): Promise<void>;
  list(path: string): Promise<{ files: string[] }>;
}

const getInventoryPath = (directory: string) => `${directory}/vault-dna.json`;

/** Returns null if the file in `directory` is missing or damaged. */
export async function readStoredInventory(
  files: InventoryFileAdapter,
  directory: string,
): Promise<Result<Inventory | null>> {
  const path = getInventoryPath(directory);
  try {
    return (await files.exists(path)) ? parseInventory(await files.read(path), path) : createSuccess(null);
  } catch (error) {
    return createFailure(
      "discovery-unreadable",
      `The list of plugins could not be read: ${getErrorMessage(error)}`,
      path,
    );
  }
}

/**
 * Writes the skill files of `entries` to `directory` and removes the others. Never modifies a non-empty file without
 * the generated marker. Does not read the file of an entry that is identical in `storedEntries`.
 */
async function syncSkillFiles(
  files: InventoryFileAdapter,
  directory: string,
  entries: readonly InventoryEntry[],
  storedEntries: readonly InventoryEntry[],
): Promise<Problem[]> {
  const problems: Problem[] = [];
  const existingPaths = new Set((await files.exists(directory)) ? (await files.list(directory)).files : []);
  const expectedEntries = new Map(
    entries.filter((entry) => entry.skillFile).map((entry) => [`${directory}/${entry.skillFile}`, entry]),
  );
  const unchangedEntries = new Set(storedEntries.map((entry) => JSON.stringify(entry)));
  for (const path of existingPaths) {
    if (path.endsWith(".skill.md") && !expectedEntries.has(path) && isGeneratedSkillFile(await files.read(path)))
      await files.remove(path);
  }
  for (const [path, entry] of expectedEntries) {
    if (existingPaths.has(path) && unchangedEntries.has(JSON.stringify(entry))) continue;
    const text = formatPluginSkillFile(entry);
    const existingText = (await files.exists(path)) ? normalizeFileText(await files.read(path)) : "";
    if (existingText === text) continue;
    // An interrupted write can leave an empty file, so an empty file is overwritten too.
    if (existingText === "" || isGeneratedSkillFile(existingText)) await files.write(path, text);
    else
      problems.push(
        createWarning("not-generated", "Skill Runner did not write this file, so it is not updated.", path),
      );
  }
  return problems;
}

async function catchWriteFailure(directory: string, write: () => Promise<Problem[]>): Promise<Problem[]> {
  try {
    return await write();
  } catch (error) {
    return [
      createWarning("discovery-unsaved", `The plugin skills were not saved: ${getErrorMessage(error)}`, directory),
    ];
  }
}

/** Writes only changed files. Without `verifyFiles`, skill files are assumed to match the stored inventory. */
export const saveInventory = (
  files: InventoryFileAdapter,
  directory: string,
  inventory: Inventory,
  { version, verifyFiles }: { version: string; verifyFiles: boolean },
): Promise<Problem[]> =>
  catchWriteFailure(directory, async () => {
    const stored = await readStoredInventory(files, directory);
    if (!stored.ok) return [stored.problem];
    const skillsDirectory = getPluginSkillsDirectory(directory);
    if (!(await files.exists(skillsDirectory))) await files.mkdir(skillsDirectory);
    const problems = await syncSkillFiles(
      files,
      skillsDirectory,
      inventory.plugins,
      verifyFiles ? [] : (stored.value?.plugins ?? []),
    );
    // Written last, so that the stored inventory never lists a skill file whose write failed.
    if (!stored.value || !isSameInventory(stored.value, inventory)) {
      await files.write(getInventoryPath(directory), serializeInventory(inventory, version, new Date()));
    }
    return problems;
  });

/** Removes the inventory and the generated skill files from a `directory` that is no longer used. */
export const removeInventoryFiles = (files: InventoryFileAdapter, directory: string): Promise<Problem[]> =>
  catchWriteFailure(directory, async () => {
    const stored = await readStoredInventory(files, directory);
    if (!stored.ok) return [stored.problem];
    if (stored.value) await files.remove(getInventoryPath(directory));
    return syncSkillFiles(files, getPluginSkillsDirectory(directory), [], []);
  });
