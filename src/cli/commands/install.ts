import * as z from "zod/mini";
import { createError, createFailure, createSuccess, getErrorMessage, type Result } from "../../core/base/problem.ts";
import { writeFileAtomically } from "../../hosts/node/atomic-write.ts";
import { createFailureReport, type CommandReport } from "../report.ts";
import type { Terminal } from "../terminal.ts";
import { checkVaultExists, getPluginDirectory, PLUGIN_ID, readOptionalFile, type VaultLocation } from "../vault.ts";

const PLUGIN_FILES = ["main.js", "styles.css", "manifest.json"];

function parseEnabledPlugins(text: string | null, path: string): Result<string[]> {
  try {
    return createSuccess(z.array(z.string()).parse(JSON.parse(text?.trim() || "[]")));
  } catch {
    return createFailure(
      "damaged",
      `${path} is not a JSON list of plugin ids, so nothing was installed. Repair or delete it.`,
      path,
    );
  }
}

async function copyPlugin({ node, packageDirectory }: Terminal, vault: VaultLocation): Promise<Result<string>> {
  const { fs, path } = node;
  const listPath = path.join(vault.path, vault.configDir, "community-plugins.json");
  const enabled =
    (await checkVaultExists(node, vault)) ?? parseEnabledPlugins(await readOptionalFile(node, listPath), listPath);
  if (!enabled.ok) return enabled;
  // Reads every file before the first write, so that an incomplete build cannot cause a partial install.
  const files = await Promise.all(
    PLUGIN_FILES.map(async (name) => [name, await fs.readFile(path.join(packageDirectory, name))] as const),
  );
  const pluginDirectory = getPluginDirectory(node, vault);
  await fs.mkdir(pluginDirectory, { recursive: true });
  for (const [name, content] of files) await writeFileAtomically(node, path.join(pluginDirectory, name), content);
  if (!enabled.value.includes(PLUGIN_ID)) {
    await writeFileAtomically(node, listPath, JSON.stringify([...enabled.value, PLUGIN_ID], null, 2));
  }
  return createSuccess(pluginDirectory);
}

export async function installPlugin(terminal: Terminal, vault: VaultLocation): Promise<CommandReport> {
  try {
    const copied = await copyPlugin(terminal, vault);
    if (!copied.ok) return createFailureReport("install", copied.problem);
    const text = `Installed in ${copied.value}. Open or reload the vault, with community plugins turned on.\n`;
    return { ok: true, text, json: [{ ok: true, path: copied.value, problems: [] }], problems: [] };
  } catch (error) {
    return createFailureReport(
      "install",
      createError("not-installed", `The plugin could not be installed: ${getErrorMessage(error)}`),
    );
  }
}
