import { createFailure, createSuccess, getErrorMessage, type Result } from "../base/problem.ts";
import { createTaskQueue } from "../base/task-queue.ts";
import type { VaultAnalysis } from "./compile/analysis.ts";
import {
  type Exporter,
  type ExportPlan,
  type ExportRequest,
  type ExportResult,
  type ExportTarget,
} from "./export/exporter.ts";
import { rejectAllConflicts, rejectUnreviewedExport, type ExportPolicy } from "./export/policies.ts";
import type { NoteMark } from "./notes/mark.ts";
import type { ReplacedProperty } from "./notes/write-mark.ts";
import type { AuthoredNote } from "./notes/note.ts";
import type { VaultSnapshot } from "./notes/vault.ts";
import { getAuthoringDirectory, type AuthoringScope, type AuthoringSettings } from "./settings.ts";

export interface AuthoringHost {
  getSettings(): AuthoringSettings;
  /** Returns the same `vault` object until a file changes. The analysis is cached by that identity. */
  openVault(): Promise<{ readonly vault: VaultSnapshot; readonly sourceDirectories: readonly string[] }>;
  /** Returns null on mobile. */
  loadExporter(): Promise<Exporter | null>;
  /** Absent if the host cannot edit notes. */
  editNote?(path: string, edit: (text: string) => string): Promise<void>;
  /** Writes the unsaved text of every open note. Absent if the host has no editor. */
  saveEditors?(): Promise<void>;
}

/** The authoring operations, shared by the plugin's commands, the command line and the MCP server. */
export interface AuthoringService {
  /** Reads the saved notes, for callers that react to a save. The other operations save the editors first. */
  analyzeNotes(): Promise<Result<VaultAnalysis>>;
  validateNotes(): Promise<Result<VaultAnalysis>>;
  planExport(target: ExportTarget): Promise<Result<ExportPlan>>;
  exportNotes(target: ExportTarget, policy?: ExportPolicy): Promise<Result<ExportResult>>;
  /** The automatic export. It reads the saved notes, and refuses every change that needs a review. */
  exportSavedNotes(): Promise<Result<ExportResult>>;
  /** Fails if the note at `path` cannot be marked. */
  listParentCandidates(path: string): Promise<Result<AuthoredNote[]>>;
  /**
   * Fails with `mark-overwrites` unless `mayReplace` accepts each value from before the note was marked that `mark`
   * would replace. By default it accepts all but a `type`, which the caller did not ask to discard.
   */
  markNote(
    path: string,
    mark: NoteMark,
    mayReplace?: (property: ReplacedProperty) => boolean,
  ): Promise<Result<NoteMark & { readonly replaced: readonly ReplacedProperty[] }>>;
}

interface AnalyzedVault {
  readonly vault: VaultSnapshot;
  readonly scope: AuthoringScope;
  readonly settings: AuthoringSettings;
  readonly analysis: VaultAnalysis;
}

/** Valid while the host returns the same `hostVault`, and the settings and scope serialize to the same `key`. */
interface CachedAnalysis {
  readonly hostVault: VaultSnapshot;
  readonly key: string;
  readonly vault: VaultSnapshot;
  readonly analysis: Promise<VaultAnalysis>;
}

export const AUTHORING_OFF = createFailure(
  "authoring-off",
  "Authoring is off. Choose a folder or the whole vault in Skill Runner's settings, under Authoring.",
);

export function createAuthoringService(host: AuthoringHost): AuthoringService {
  let cached: CachedAnalysis | undefined;
  const queue = createTaskQueue();

  async function runWithAnalysis<T>(
    task: (analyzed: AnalyzedVault) => Result<T> | Promise<Result<T>>,
  ): Promise<Result<T>> {
    const settings = host.getSettings();
    const directory = getAuthoringDirectory(settings);
    if (directory === null) return AUTHORING_OFF;
    // Imported on first use, so that the Markdown and YAML parsers are not evaluated at startup.
    const [{ vault: hostVault, sourceDirectories }, { analyzeVault }, { excludeExportsFromLinks }] = await Promise.all([
      host.openVault(),
      import("./compile/analysis.ts"),
      import("./notes/vault.ts"),
    ]);
    const scope = { directory, sourceDirectories };
    const key = JSON.stringify([settings, scope]);
    if (cached?.hostVault !== hostVault || cached.key !== key) {
      const vault = excludeExportsFromLinks(hostVault);
      cached = { hostVault, key, vault, analysis: analyzeVault(vault, scope, settings) };
    }
    return task({ vault: cached.vault, scope, settings, analysis: await cached.analysis });
  }

  async function runWithEditorText<T>(task: (analyzed: AnalyzedVault) => Result<T> | Promise<Result<T>>) {
    try {
      if (getAuthoringDirectory(host.getSettings()) !== null) await host.saveEditors?.();
    } catch (error) {
      return createFailure("not-saved", `An open note could not be saved: ${getErrorMessage(error)}`);
    }
    return runWithAnalysis(task);
  }

  /** Serializes the tasks of all callers. Each task analyzes the notes when it starts, not when it is enqueued. */
  const enqueueTask = <T>(task: (analyzed: AnalyzedVault) => Promise<Result<T>>) =>
    queue.enqueue(() => runWithEditorText(task));

  const createExporterTask =
    <T>(target: ExportTarget, task: (exporter: Exporter, request: ExportRequest) => Promise<T>) =>
    async ({ analysis, settings }: AnalyzedVault): Promise<Result<T>> => {
      const exporter = await host.loadExporter();
      if (!exporter) return createFailure("desktop-only", "Exporting needs the desktop app.");
      return createSuccess(await task(exporter, { analysis, settings, target }));
    };

  const createExportTask = (target: ExportTarget, policy: ExportPolicy) =>
    createExporterTask(target, (exporter, request) => exporter.writeExport(request, policy));

  return {
    analyzeNotes: () => runWithAnalysis(({ analysis }) => createSuccess(analysis)),
    validateNotes: () => runWithEditorText(({ analysis }) => createSuccess(analysis)),
    planExport: (target) =>
      enqueueTask(createExporterTask(target, (exporter, request) => exporter.planExport(request))),
    exportNotes: (target, policy = rejectAllConflicts) => enqueueTask(createExportTask(target, policy)),
    exportSavedNotes: () =>
      queue.enqueue(() => runWithAnalysis(createExportTask({ kind: "export" }, rejectUnreviewedExport))),
    listParentCandidates: (path) =>
      runWithEditorText(async ({ vault, scope, analysis }) => {
        const { findParentCandidates, validateMarkableNote } = await import("./notes/mark.ts");
        const markable = validateMarkableNote(vault, scope, path);
        return markable.ok ? createSuccess(findParentCandidates(vault, analysis.notes, path)) : markable;
      }),
    markNote: (path, requestedMark, mayReplace = ({ key }) => key !== "type") =>
      enqueueTask(async ({ vault, scope, settings, analysis }) => {
        const { resolveMark, validateMarkableNote } = await import("./notes/mark.ts");
        const markable = validateMarkableNote(vault, scope, path);
        const mark = markable.ok ? resolveMark(vault, analysis.notes, path, requestedMark) : markable;
        if (!mark.ok) return mark;
        const { writeMark } = await import("./notes/write-mark.ts");
        let result: Awaited<ReturnType<AuthoringService["markNote"]>> = createFailure(
          "read-only",
          "Notes can be marked only in Obsidian.",
        );
        try {
          await host.editNote?.(path, (text) => {
            const written = writeMark(text, settings, mark.value, mayReplace);
            result = written.ok ? createSuccess({ ...mark.value, replaced: written.value.replaced }) : written;
            return written.ok ? written.value.text : text;
          });
        } catch (error) {
          return createFailure("mark-failed", `Its properties could not be changed: ${getErrorMessage(error)}`, path);
        }
        return result;
      }),
  };
}
