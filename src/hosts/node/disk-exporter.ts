import type { Exporter, ExportRequest, ExportResult } from "../../core/authoring/export/exporter.ts";
import { computeVaultId, parseExportManifest } from "../../core/authoring/export/manifest.ts";
import {
  createBlockedExport,
  prepareExport,
  type ExportWriteSteps,
  type PreparedExport,
} from "../../core/authoring/export/plan.ts";
import type { ExportPolicy } from "../../core/authoring/export/policies.ts";
import { BACKUP_DIRECTORY, STAGING_DIRECTORY } from "../../core/authoring/plugin-layout.ts";
import { isError, sortProblems } from "../../core/authoring/report.ts";
import { joinPath } from "../../core/base/paths.ts";
import { createError, createInfo, getErrorMessage, type Problem } from "../../core/base/problem.ts";
import { runWithLock } from "./directory-lock.ts";
import { resolveExportDestination, resolveRealPath } from "./export-destination.ts";
import type { NodeHost } from "./host.ts";
import { createPathInspector, writeExportFiles } from "./output-directory.ts";
import { readSupportingFiles } from "./supporting-files.ts";

export function createDiskExporter(node: NodeHost, vaultPath: string): Exporter {
  async function prepareDiskExport(request: ExportRequest): Promise<PreparedExport> {
    try {
      const realVaultPath = await resolveRealPath(node, vaultPath);
      const destination = await resolveExportDestination(node, realVaultPath, request);
      if (!destination.ok) return createBlockedExport(request, "", destination.problem);
      return await prepareExport(request, destination.value, {
        inspectPath: createPathInspector(node, destination.value.outputDirectory),
        readSupportingFiles: (skills) =>
          readSupportingFiles(node, realVaultPath, request.settings.supportingRoot, skills),
      });
    } catch (error) {
      const message = `The output folder could not be read: ${getErrorMessage(error)}`;
      return createBlockedExport(request, "", createError("output-unreadable", message));
    }
  }

  /** Plans without the lock, so that a blocked or unchanged export writes nothing. Repeats if the plan is outdated. */
  async function writeExport(request: ExportRequest, policy: ExportPolicy): Promise<ExportResult> {
    const { plan, steps, isOutdated } = await prepareDiskExport(request);
    const createResult = (completed: boolean, extraProblems: readonly Problem[]) => ({
      ...plan,
      completed,
      problems: sortProblems([...extraProblems, ...plan.problems]),
    });
    const hasErrors = plan.problems.some(isError);
    const rejections = hasErrors ? [] : policy(plan).map(toPlainProblem);
    const isBlocked = hasErrors || rejections.length > 0;
    try {
      if (isBlocked && !(await isOutdated?.())) return createResult(false, rejections);
      const isWritten = !isBlocked && (!steps || (await writeUnlessOutdated(plan.outputDirectory, steps, isOutdated)));
      if (!isWritten) return await writeExport(request, policy);
    } catch (error) {
      const message = `The export was interrupted (${getErrorMessage(error)}). The next export completes it.`;
      return createResult(false, [createError("export-failed", message, plan.outputDirectory)]);
    }
    return createResult(true, [...(steps?.changes.backups.keys() ?? [])].map(createBackupNotice));
  }

  /** Returns whether it wrote. */
  const writeUnlessOutdated = (root: string, steps: ExportWriteSteps, isOutdated: PreparedExport["isOutdated"]) =>
    runWithLock(node, joinPath(root, STAGING_DIRECTORY), async (stagingDirectory) => {
      if (await isOutdated?.()) return false;
      await writeExportFiles(node, root, stagingDirectory, steps);
      return true;
    });

  return { planExport: async (request) => (await prepareDiskExport(request)).plan, writeExport };
}

/** Drops a conflict's `key`, which is internal: problems are printed as JSON. */
const toPlainProblem = ({ severity, code, path, message }: Problem): Problem => ({ severity, code, path, message });

const createBackupNotice = (path: string): Problem =>
  createInfo("file-set-aside", `The previous file was moved to ${BACKUP_DIRECTORY}.`, path);

/** Returns whether `manifestText` was written by an export of the vault at `vaultPath`. */
export async function isVaultExport(node: NodeHost, vaultPath: string, manifestText: string): Promise<boolean> {
  const manifest = parseExportManifest(manifestText);
  return manifest.ok && manifest.value.vaultId === (await computeVaultId(await resolveRealPath(node, vaultPath)));
}
