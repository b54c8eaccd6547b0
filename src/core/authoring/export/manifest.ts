import * as z from "zod/mini";
import { computeSha256, encodeUtf8 } from "../../base/bytes.ts";
import { compareCodeUnits } from "../../base/paths.ts";
import { createFailure, createSuccess, type Result } from "../../base/problem.ts";
import { parseVersionedJson } from "../../base/versioned-json.ts";
import { EXPORT_MANIFEST_PATH } from "../../skills/export-markers.ts";

const MANIFEST_FORMAT_VERSION = 1;

const hashesSchema = z._default(z.record(z.string(), z.string()), {});

const manifestSchema = z.object({
  /** Absent from manifests that other tools write under the same name, so those never match this vault. */
  vaultId: z._default(z.string(), ""),
  /** The name that the last export wrote to plugin.json. Any other name there is a manual edit. */
  pluginName: z.optional(z.string()),
  /** The number of exported notes. */
  count: z._default(z.number(), 0),
  files: z.array(z.string()),
  hashes: hashesSchema,
  /** The journal: the hashes of the files that an unfinished export was about to write. */
  pending: hashesSchema,
});

export type ExportManifest = Readonly<z.infer<typeof manifestSchema>>;

export interface ExportOrigin {
  readonly vaultId: string;
  readonly pluginName: string;
  /** The vault's path and the authoring directory. Set only for an export that stays on this machine. */
  readonly location?: { readonly vault: string; readonly folder: string };
}

/** Derived from `realPath`, not stored: a copy of a vault would share a stored id, and delete the original's export. */
export const computeVaultId = async (realPath: string): Promise<string> =>
  (await computeSha256(encodeUtf8(realPath))).slice(0, 16);

export function parseExportManifest(text: string): Result<ExportManifest> {
  const format = { versionKey: "formatVersion", version: MANIFEST_FORMAT_VERSION, schema: manifestSchema };
  const parsed = parseVersionedJson(text, format);
  if (parsed.status === "valid") return createSuccess(parsed.value);
  if (parsed.status === "newer") {
    const message = "A newer Skill Runner wrote this export. Update before exporting here.";
    return createFailure("manifest-newer", message, EXPORT_MANIFEST_PATH);
  }
  return createFailure("manifest-damaged", `The export manifest is damaged (${parsed.reason}).`, EXPORT_MANIFEST_PATH);
}

/** Returns the paths of the last export and those in the journal. They are untrusted: check `isExportPath`. */
export const listManifestPaths = (manifest: ExportManifest | null): string[] =>
  manifest ? [...new Set([...manifest.files, ...Object.keys(manifest.pending)])] : [];

const toSortedRecord = (map: ReadonlyMap<string, string>) =>
  Object.fromEntries([...map].sort(([a], [b]) => compareCodeUnits(a, b)));

export function serializeExportManifest(
  { vaultId, pluginName, location }: ExportOrigin,
  noteCount: number,
  ownedHashes: ReadonlyMap<string, string>,
  pendingHashes?: ReadonlyMap<string, string>,
): string {
  const manifest = {
    formatVersion: MANIFEST_FORMAT_VERSION,
    generatedFrom: "skill-runner",
    vaultId,
    pluginName,
    ...location,
    count: noteCount,
    files: [...ownedHashes.keys()].sort(),
    hashes: toSortedRecord(ownedHashes),
    ...(pendingHashes && { pending: toSortedRecord(pendingHashes) }),
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}
