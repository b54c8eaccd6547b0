import type { Problem } from "../../base/problem.ts";
import type { VaultAnalysis } from "../compile/analysis.ts";
import type { AuthoringSettings } from "../settings.ts";
import type { ExportConflict, FileChange } from "./changes.ts";
import type { Inclusion } from "./inclusions.ts";

/** The output directory, or the release checkout. A release without `version` gets the next patch version. */
export type ExportTarget = { readonly kind: "export" } | { readonly kind: "release"; readonly version?: string };

export interface ExportRequest {
  readonly analysis: VaultAnalysis;
  readonly settings: AuthoringSettings;
  readonly target: ExportTarget;
}

/** The effect of an export. An error in `problems` blocks it, and so does a conflict until it is confirmed. */
export interface ExportPlan {
  readonly analysis: VaultAnalysis;
  readonly outputDirectory: string;
  readonly files: readonly FileChange[];
  /** The policies and embeds that a changed file loses. */
  readonly removedInclusions: readonly Inclusion[];
  /** Equal for two plans with the same effect, apart from the version of a release. */
  readonly fingerprint: string;
  readonly conflicts: readonly ExportConflict[];
  readonly problems: readonly Problem[];
  readonly supportingFileCount: number;
  /** Whether the manifest in `outputDirectory` was written by this vault. */
  readonly hasPreviousExport: boolean;
  /** The version that a release writes to plugin.json. */
  readonly version?: string;
  /** The version in the existing plugin.json. */
  readonly previousVersion: string | null;
}

export interface ExportResult extends ExportPlan {
  /** False if the export was blocked or interrupted. `problems` then includes the conflicts that blocked it. */
  readonly completed: boolean;
}

export interface Exporter {
  planExport(request: ExportRequest): Promise<ExportPlan>;
  /** Writes nothing if `policy` returns a problem for the plan. */
  writeExport(request: ExportRequest, policy: (plan: ExportPlan) => readonly Problem[]): Promise<ExportResult>;
}
