import { computeSha256, decodeUtf8, encodeUtf8 } from "../../base/bytes.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { compareByPath } from "../../base/paths.ts";
import { createSuccess, type Problem, type Result } from "../../base/problem.ts";
import { EXPORT_MANIFEST_PATH } from "../../skills/export-markers.ts";
import { emitPluginFiles } from "../compile/emit.ts";
import type { NoteFields } from "../notes/convention.ts";
import type { AuthoredNote } from "../notes/note.ts";
import { getBackupPath, isExportPath, PLUGIN_JSON_PATH, STAGING_DIRECTORY } from "../plugin-layout.ts";
import { formatCount } from "../../base/format.ts";
import { isError, sortProblems } from "../report.ts";
import { getAuthoringDirectory } from "../settings.ts";
import {
  createConflict,
  getObstructionProblem,
  planChanges,
  type ExportChanges,
  type ExportConflict,
  type FileChange,
  type OutputPathState,
} from "./changes.ts";
import type { ExportPlan, ExportRequest } from "./exporter.ts";
import {
  computeVaultId,
  listManifestPaths,
  parseExportManifest,
  serializeExportManifest,
  type ExportManifest,
} from "./manifest.ts";
import { getNextPatchVersion, parsePluginJson, serializePluginJson, validateVersionIncrease } from "./plugin-json.ts";

/** Both paths are absolute, with symbolic links resolved. */
export interface ExportDestination {
  readonly vaultPath: string;
  readonly outputDirectory: string;
  /** An export in Claude Code's config directory stays on this machine, so its manifest may record `vaultPath`. */
  readonly isInClaudeDirectory: boolean;
}

/** Every path is relative to the output directory. */
export interface SupportingFiles {
  readonly files: { readonly path: string; readonly bytes: Uint8Array<ArrayBuffer>; readonly mode: number }[];
  /** Files and directories whose source is unavailable, with the cause. Their earlier copies must not be deleted. */
  readonly retainedPaths: Map<string, Problem>;
  readonly problems: Problem[];
}

/** All the disk access that planning needs. It is read-only, so planning cannot write. */
export interface ExportReader {
  /** `path` is relative to the output directory. */
  readonly inspectPath: (path: string) => Promise<OutputPathState>;
  readonly readSupportingFiles: (skills: readonly AuthoredNote[]) => Promise<SupportingFiles>;
}

export interface ExportWriteSteps {
  readonly changes: ExportChanges;
  /** Null if plugin.json is unchanged. */
  readonly pluginJson: { readonly text: string; readonly isNew: boolean } | null;
  /** The manifest's text while the export is in progress. */
  readonly journal: string;
  /** The manifest's text after the export. */
  readonly manifest: string;
}

export interface PreparedExport {
  readonly plan: ExportPlan;
  /** Absent if the output is up to date, or if planning stopped at an error. */
  readonly steps?: ExportWriteSteps;
  /** Resolves to whether another export has changed the manifest since it was read. Absent if it was not read. */
  readonly isOutdated?: () => Promise<boolean>;
}

/** The manifest and plugin.json in the output directory. A null text means that the file does not exist. */
interface ExistingMetadata {
  readonly manifestText: string | null;
  /** Null if the manifest is absent or damaged. */
  readonly manifest: ExportManifest | null;
  /** Set if the manifest is damaged. */
  readonly manifestProblem: Problem | null;
  readonly pluginJsonText: string | null;
  readonly pluginJson: NoteFields | null;
}

/** Compares the compiled plugin with the output directory. Rejects if `reader` does. */
export async function prepareExport(
  request: ExportRequest,
  { vaultPath, outputDirectory, isInClaudeDirectory }: ExportDestination,
  reader: ExportReader,
): Promise<PreparedExport> {
  const { analysis, settings } = request;
  if (analysis.problems.some(isError)) return createBlockedExport(request, outputDirectory);
  const metadata = await readExistingMetadata(reader);
  if (!metadata.ok) return createBlockedExport(request, outputDirectory, metadata.problem);
  const existing = metadata.value;

  const supporting = await reader.readSupportingFiles(analysis.tree.agents.flatMap((agent) => agent.skills));
  const changes = await compareOutputFiles(request, supporting, existing.manifest, reader);
  const backupProblems = await findBackupObstructions(changes, reader);
  const pluginJson = planPluginJson(request, existing);
  const vaultId = await computeVaultId(vaultPath);
  const noteCount = Object.values(analysis.counts).reduce((sum, kindCount) => sum + kindCount);

  const conflicts = [
    ...findManifestConflicts(existing, vaultId, noteCount),
    ...changes.conflicts,
    ...pluginJson.conflicts,
  ];
  const plan: ExportPlan = {
    analysis,
    outputDirectory,
    files: [{ path: PLUGIN_JSON_PATH, status: pluginJson.status }, ...changes.files].sort(compareByPath),
    removedInclusions: changes.removedInclusions,
    fingerprint: JSON.stringify([
      outputDirectory,
      changes.files,
      changes.writes.map(({ hash, mode }) => [hash, mode]),
      conflicts.map(({ key }) => key),
      [existing.pluginJsonText, settings.pluginName, settings.author],
    ]),
    conflicts,
    problems: sortProblems([
      ...analysis.problems,
      ...supporting.problems,
      ...changes.problems,
      ...backupProblems,
      ...pluginJson.problems,
    ]),
    supportingFileCount: supporting.files.length,
    hasPreviousExport: existing.manifest?.vaultId === vaultId,
    version: pluginJson.version,
    previousVersion: pluginJson.previousVersion,
  };

  const isOutdated = async () => {
    const manifestText = await readOptionalText(reader, EXPORT_MANIFEST_PATH);
    return !manifestText.ok || manifestText.value !== existing.manifestText;
  };
  const location = { vault: vaultPath, folder: getAuthoringDirectory(settings) ?? "" };
  const origin = { vaultId, pluginName: settings.pluginName, ...(isInClaudeDirectory && { location }) };
  const manifest = serializeExportManifest(origin, noteCount, changes.hashesAfter);
  const isUpToDate = pluginJson.text === null && changes.writes.length === 0 && manifest === existing.manifestText;
  // A staging directory that an interrupted export left behind still has to be deleted.
  if (isUpToDate && (await reader.inspectPath(STAGING_DIRECTORY)).kind === "absent") return { plan };
  const pendingHashes = new Map(changes.writes.map(({ path, hash }) => [path, hash]));
  return {
    plan,
    isOutdated,
    steps: {
      changes,
      pluginJson: pluginJson.text === null ? null : { text: pluginJson.text, isNew: existing.pluginJson === null },
      // An existing plugin.json is updated last, so it has the previous name while the journal is current.
      journal: serializeExportManifest(
        { ...origin, pluginName: existing.manifest?.pluginName ?? origin.pluginName },
        noteCount,
        changes.hashesBefore,
        pendingHashes,
      ),
      manifest,
    },
  };
}

/** Returns a plan with no files, which reports `problems` and those of the analysis. */
export const createBlockedExport = (
  { analysis }: ExportRequest,
  outputDirectory: string,
  ...problems: Problem[]
): PreparedExport => ({
  plan: {
    analysis,
    outputDirectory,
    files: [],
    removedInclusions: [],
    fingerprint: "",
    conflicts: [],
    problems: sortProblems([...problems, ...analysis.problems]),
    supportingFileCount: 0,
    hasPreviousExport: false,
    previousVersion: null,
  },
});

/** A damaged manifest is not a failure, because the user can confirm its replacement. A newer manifest is one. */
async function readExistingMetadata(reader: ExportReader): Promise<Result<ExistingMetadata>> {
  const [manifestText, pluginJsonText] = await Promise.all([
    readOptionalText(reader, EXPORT_MANIFEST_PATH),
    readOptionalText(reader, PLUGIN_JSON_PATH),
  ]);
  if (!manifestText.ok) return manifestText;
  if (!pluginJsonText.ok) return pluginJsonText;
  const manifest = manifestText.value === null ? createSuccess(null) : parseExportManifest(manifestText.value);
  if (!manifest.ok && manifest.problem.code === "manifest-newer") return manifest;
  const pluginJson = pluginJsonText.value === null ? createSuccess(null) : parsePluginJson(pluginJsonText.value);
  if (!pluginJson.ok) return pluginJson;
  return createSuccess({
    manifestText: manifestText.value,
    manifest: manifest.ok ? manifest.value : null,
    manifestProblem: manifest.ok ? null : manifest.problem,
    pluginJsonText: pluginJsonText.value,
    pluginJson: pluginJson.value,
  });
}

/** The value is null if nothing exists at `path`. */
async function readOptionalText(reader: ExportReader, path: string): Promise<Result<string | null>> {
  const state = await reader.inspectPath(path);
  const problem = getObstructionProblem(path, state);
  return problem ? { ok: false, problem } : createSuccess(state.kind === "file" ? decodeUtf8(state.bytes) : null);
}

/** Returns one error for each path that prevents a backup. */
async function findBackupObstructions({ backups }: ExportChanges, reader: ExportReader): Promise<Problem[]> {
  const problems = await mapConcurrently([...backups], async ([path, hash]) => {
    const backupPath = getBackupPath(path, hash);
    return getObstructionProblem(backupPath, await reader.inspectPath(backupPath));
  });
  return [...new Map(problems.flatMap((problem) => (problem ? [[problem.path, problem]] : []))).values()];
}

async function compareOutputFiles(
  { analysis, settings }: ExportRequest,
  supporting: SupportingFiles,
  manifest: ExportManifest | null,
  reader: ExportReader,
): Promise<ExportChanges> {
  const compiledFiles = emitPluginFiles(analysis.tree, settings).map(({ path, text }) => ({
    path,
    bytes: encodeUtf8(text),
  }));
  const expectedFiles = await mapConcurrently([...compiledFiles, ...supporting.files], async (file) => ({
    ...file,
    hash: await computeSha256(file.bytes),
  }));
  const paths = new Set([
    ...expectedFiles.map(({ path }) => path),
    ...listManifestPaths(manifest).filter(isExportPath),
  ]);
  const pathStates = new Map<string, OutputPathState>(
    await mapConcurrently([...paths], async (path) => [
      path,
      await normalizeLineEndingHash(await reader.inspectPath(path), manifest?.hashes[path]),
    ]),
  );
  const retainedPaths = new Set(supporting.retainedPaths.keys());
  return planChanges(expectedFiles, retainedPaths, manifest, (path) => pathStates.get(path) ?? { kind: "absent" });
}

/**
 * Substitutes `recordedHash` if the file differs from the exported one only by CRLF line endings, which Git on Windows
 * adds on checkout.
 */
async function normalizeLineEndingHash(
  state: OutputPathState,
  recordedHash: string | undefined,
): Promise<OutputPathState> {
  if (state.kind !== "file" || recordedHash === undefined || state.hash === recordedHash) return state;
  const lfBytes = state.bytes.filter((byte, index, bytes) => byte !== 13 || bytes[index + 1] !== 10);
  return (await computeSha256(lfBytes)) === recordedHash ? { ...state, hash: recordedHash } : state;
}

function findManifestConflicts(
  { manifest, manifestProblem }: ExistingMetadata,
  vaultId: string,
  noteCount: number,
): ExportConflict[] {
  if (manifestProblem) {
    const message = `${manifestProblem.message} It would be replaced.`;
    return [createConflict("conflict-manifest", message, EXPORT_MANIFEST_PATH)];
  }
  if (!manifest) return [];
  if (manifest.vaultId !== vaultId) {
    const message =
      "This folder holds the export of another vault, or of this vault at another path. This export would replace it.";
    return [createConflict("conflict-other-vault", message, EXPORT_MANIFEST_PATH, manifest.vaultId)];
  }
  if (noteCount > 0 || manifest.count === 0) return [];
  const message = `No note is marked now, so the ${formatCount(manifest.count, "note")} of the last export would be removed.`;
  return [createConflict("conflict-emptying", message, EXPORT_MANIFEST_PATH)];
}

/** In the result, `text` is null if plugin.json is unchanged, and `version` is set only for a release. */
function planPluginJson(
  { settings, target }: ExportRequest,
  { manifest, pluginJson, pluginJsonText }: ExistingMetadata,
) {
  const previousVersion = typeof pluginJson?.version === "string" ? pluginJson.version : null;
  const version = target.kind === "release" ? (target.version ?? getNextPatchVersion(previousVersion)) : undefined;
  const problems = version ? validateVersionIncrease(version, previousVersion) : [];
  const identity = { name: settings.pluginName, author: settings.author.trim() };
  const text = serializePluginJson(pluginJson, { ...identity, version });
  const conflicts: ExportConflict[] = [];
  const existingName = typeof pluginJson?.name === "string" ? pluginJson.name : identity.name;
  if (pluginJson && !manifest && serializePluginJson(pluginJson, identity) !== null) {
    const message = `It describes another plugin, whose name or author would become that of "${identity.name}".`;
    conflicts.push(createConflict("conflict-foreign", message, PLUGIN_JSON_PATH, pluginJsonText ?? ""));
  } else if (existingName !== identity.name && existingName !== manifest?.pluginName) {
    const message = `The plugin's name here is "${existingName}", and would become "${identity.name}". To keep it, enter it as the plugin name in the settings.`;
    conflicts.push(createConflict("conflict-edited", message, PLUGIN_JSON_PATH, existingName));
  }
  const status: FileChange["status"] =
    conflicts.length > 0 ? "conflict" : text === null ? "unchanged" : pluginJson ? "changed" : "added";
  return { text, status, conflicts, problems, version, previousVersion };
}
