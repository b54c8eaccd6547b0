import { rejectAllConflicts } from "../../core/authoring/export/policies.ts";
import { isError, ZERO_NOTE_COUNTS, type NoteCounts } from "../../core/authoring/report.ts";
import { createAuthoringService, type AuthoringService } from "../../core/authoring/service.ts";
import { getAuthoringDirectory } from "../../core/authoring/settings.ts";
import { confinePath } from "../../core/base/paths.ts";
import { createFailure, createInfo, createSuccess, type Problem, type Result } from "../../core/base/problem.ts";
import { tryFileOperation } from "../../core/filesystem/file-system.ts";
import type { SkillSource } from "../../core/skills/catalog.ts";
import { listVaultSourceDirectories } from "../../core/skills/settings.ts";
import { createAuthoredSkillSource, type AuthoredSkillSource } from "../../hosts/node/authored-source.ts";
import { createDiskExporter } from "../../hosts/node/disk-exporter.ts";
import { toAbsolutePath } from "../../hosts/node/disk-file-system.ts";
import { loadDiskVault } from "../../hosts/node/disk-vault.ts";
import { resolveRealPath } from "../../hosts/node/export-destination.ts";
import type { NodeHost } from "../../hosts/node/host.ts";
import { isDirectory, loadVaultSettings, type VaultLocation } from "../vault.ts";

export interface AuthoringReport {
  readonly ok: boolean;
  readonly counts: NoteCounts;
  readonly problems: readonly Problem[];
}

/**
 * Returns the vault-relative directory whose notes count: `scope`, or else the stored one. A directory that is not an
 * Obsidian vault has no settings, and counts whole.
 */
async function resolveAuthoringDirectory(
  node: NodeHost,
  vault: VaultLocation,
  storedDirectory: string | null,
  scope: string | undefined,
): Promise<Result<string>> {
  if (scope !== undefined) {
    const directory = scope === "" ? null : confinePath(scope);
    if (directory !== null && (await isDirectory(node, node.path.join(vault.path, directory))))
      return createSuccess(directory.normalize());
    return createFailure("scope-invalid", `--scope "${scope}" is not a folder in the vault, relative to its root.`);
  }
  if (storedDirectory !== null) return createSuccess(storedDirectory);
  if (!(await isDirectory(node, node.path.join(vault.path, vault.configDir)))) return createSuccess("");
  const remedy = "Pass --scope DIR to take the notes in a folder, or --scope . to take all of them.";
  return createFailure("authoring-off", `Authoring is off in this vault, so no note counts. ${remedy}`);
}

/** Uses the vault's stored settings, so that the output equals the plugin's. */
async function openAuthoring(
  node: NodeHost,
  vaultLocation: VaultLocation,
  { scope, outputDirectory = "" }: { scope?: string; outputDirectory?: string } = {},
): Promise<Result<{ authoring: AuthoringService; source: AuthoredSkillSource; notices: Problem[] }>> {
  const storedSettings = await loadVaultSettings(node, vaultLocation);
  if (!storedSettings.ok) return storedSettings;
  const storedDirectory = getAuthoringDirectory(storedSettings.value.authoring);
  const directory = await resolveAuthoringDirectory(node, vaultLocation, storedDirectory, scope);
  if (!directory.ok) return directory;
  const root = await resolveRealPath(node, toAbsolutePath(node, vaultLocation.path));
  const vault = await tryFileOperation(loadDiskVault(node, root), vaultLocation.path);
  if (!vault.ok) return vault;
  const settings = {
    ...storedSettings.value.authoring,
    scope: directory.value ? "folder" : "vault",
    folder: directory.value,
    outputFolder: outputDirectory,
  } as const;
  const sourceDirectories = listVaultSourceDirectories(storedSettings.value.skills, root, node.home);
  const authoring = createAuthoringService({
    getSettings: () => settings,
    openVault: () => Promise.resolve({ vault: vault.value, sourceDirectories }),
    loadExporter: () => Promise.resolve(createDiskExporter(node, root)),
  });
  return createSuccess({
    authoring,
    source: createAuthoredSkillSource(
      authoring,
      () => settings,
      () => Promise.resolve({ node, vaultPath: root }),
    ),
    notices:
      storedDirectory && scope === undefined
        ? [createInfo("folder-limit", "The vault's settings limit authoring to this folder.", storedDirectory)]
        : [],
  });
}

/** Returns the source of authored skills. If `vault` cannot be opened, the source is empty and reports the problem. */
export async function loadAuthoredSource(
  node: NodeHost,
  vault: VaultLocation,
): Promise<SkillSource & Partial<AuthoredSkillSource>> {
  const opened = await openAuthoring(node, vault);
  if (opened.ok) return opened.value.source;
  return { id: "authored", label: "", load: () => Promise.resolve({ skills: [], problems: [opened.problem] }) };
}

const createFailureReport = (problem: Problem): AuthoringReport => ({
  ok: false,
  counts: ZERO_NOTE_COUNTS,
  problems: [problem],
});

export async function validateVault(node: NodeHost, vault: VaultLocation, scope?: string): Promise<AuthoringReport> {
  const opened = await openAuthoring(node, vault, { scope });
  if (!opened.ok) return createFailureReport(opened.problem);
  const analysis = await opened.value.authoring.analyzeNotes();
  if (!analysis.ok) return createFailureReport(analysis.problem);
  const { counts, problems } = analysis.value;
  return { ok: !problems.some(isError), counts, problems: [...problems, ...opened.value.notices] };
}

/** `force` confirms every conflict. It overrides no error. */
export async function exportVault(
  node: NodeHost,
  vault: VaultLocation,
  outputDirectory: string,
  { force, scope }: { force: boolean; scope?: string },
): Promise<AuthoringReport> {
  const opened = await openAuthoring(node, vault, { scope, outputDirectory: toAbsolutePath(node, outputDirectory) });
  if (!opened.ok) return createFailureReport(opened.problem);
  const result = await opened.value.authoring.exportNotes({ kind: "export" }, force ? () => [] : rejectAllConflicts);
  if (!result.ok) return createFailureReport(result.problem);
  const { completed, analysis, problems, conflicts } = result.value;
  const hint =
    !completed && !force && conflicts.length > 0
      ? [createInfo("needs-force", "Nothing was written. --force confirms the conflicts.")]
      : [];
  return { ok: completed, counts: analysis.counts, problems: [...problems, ...opened.value.notices, ...hint] };
}
