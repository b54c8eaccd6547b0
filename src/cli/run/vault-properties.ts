import { mapConcurrently } from "../../core/base/concurrency.ts";
import type { Result } from "../../core/base/problem.ts";
import { tryFileOperation } from "../../core/filesystem/file-system.ts";
import { isPropertySource, summarizeProperties } from "../../core/generation/outputs/properties/vault-properties.ts";
import type { PropertyDefinition } from "../../core/generation/request.ts";
import type { NodeHost } from "../../hosts/node/host.ts";

async function readVaultProperties(node: NodeHost, vaultPath: string): Promise<PropertyDefinition[]> {
  const { loadDiskVault } = await import("../../hosts/node/disk-vault.ts");
  const vault = await loadDiskVault(node, await node.fs.realpath(vaultPath));
  const frontMatters = await mapConcurrently(vault.paths.filter(isPropertySource), async (path) => {
    const note = await vault.readNote(path);
    return note.ok ? note.value.parse().data : {};
  });
  return summarizeProperties(frontMatters);
}

/** The names and types of the properties in the readable notes of the vault at `vaultPath`. */
export const loadVaultProperties = (node: NodeHost, vaultPath: string): Promise<Result<PropertyDefinition[]>> =>
  tryFileOperation(readVaultProperties(node, vaultPath), vaultPath);
