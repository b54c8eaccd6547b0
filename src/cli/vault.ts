import { createFailure, type Result } from "../core/base/problem.ts";
import type { Settings } from "../core/settings/schema.ts";
import { loadSettings } from "../core/settings/store.ts";
import type { NodeHost } from "../hosts/node/host.ts";

export const PLUGIN_ID = "skill-runner";

export interface VaultLocation {
  readonly path: string;
  /** The name of the vault's config directory. */
  readonly configDir: string;
}

export const getPluginDirectory = ({ path }: NodeHost, vault: VaultLocation): string =>
  path.join(vault.path, vault.configDir, "plugins", PLUGIN_ID);

/** Returns null if `path` does not exist, and rejects on any other error. */
export const readOptionalFile = ({ fs }: NodeHost, path: string): Promise<string | null> =>
  fs.readFile(path, "utf8").catch((error: { code?: string }) => {
    if (error.code === "ENOENT") return null;
    throw error as Error;
  });

export const isDirectory = async ({ fs }: NodeHost, path: string): Promise<boolean> =>
  (await fs.stat(path).catch(() => null))?.isDirectory() ?? false;

export async function checkVaultExists(node: NodeHost, { path }: VaultLocation) {
  return (await isDirectory(node, path)) ? null : createFailure("no-vault", `${path} is not a folder.`, path);
}

/** Returns the plugin's stored settings in `vault`, or the defaults if it has none. */
export async function loadVaultSettings(node: NodeHost, vault: VaultLocation): Promise<Result<Settings>> {
  const path = node.path.join(getPluginDirectory(node, vault), "data.json");
  return (await checkVaultExists(node, vault)) ?? loadSettings({ path, read: () => readOptionalFile(node, path) });
}
