import { debounce, Notice, type App, type Plugin } from "obsidian";
import type { ExportPlan, ExportResult, ExportTarget } from "../../core/authoring/export/exporter.ts";
import { REMOVAL_UNCONFIRMED_CODE, requireReviewedPlan } from "../../core/authoring/export/policies.ts";
import { formatNoteCounts, isError, RELOAD_REMINDER } from "../../core/authoring/report.ts";
import type { AuthoringService } from "../../core/authoring/service.ts";
import { getAuthoringDirectory } from "../../core/authoring/settings.ts";
import type { Result } from "../../core/base/problem.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import type { VaultWatcher } from "../../hosts/obsidian/vault-watcher.ts";
import { notifyProblems, showNotice } from "../components/notices.ts";
import { ExportPlanModal } from "./export-plan-modal.ts";

const EXPORT_DEBOUNCE_MS = 750;

function notifyExportResult(result: Result<ExportResult>): void {
  if (!result.ok) return notifyProblems([result.problem], "Not exported");
  const { completed, problems, analysis, version, outputDirectory } = result.value;
  if (!completed) return notifyProblems(problems.filter(isError), "Not exported");
  const counts = formatNoteCounts(analysis.counts);
  new Notice(
    version
      ? `Released ${version} to ${outputDirectory}: ${counts}. Commit it to publish it.`
      : `Exported ${counts}. ${RELOAD_REMINDER}`,
    8000,
  );
}

/** Opens the plan of an export or a release, and executes it when the user confirms. */
export function showExportPlan(
  app: App,
  authoring: AuthoringService,
  kind: ExportTarget["kind"],
  openNote: (path: string) => void,
): void {
  const createTarget = (version?: string): ExportTarget => (kind === "release" ? { kind, version } : { kind });
  new ExportPlanModal(app, kind, {
    createPlan: () => authoring.planExport(createTarget()),
    openNote,
    async confirmPlan(reviewedPlan: ExportPlan, version) {
      const result = await authoring.exportNotes(createTarget(version), requireReviewedPlan(reviewedPlan));
      notifyExportResult(result);
      return result.ok && result.value.completed;
    },
  }).open();
}

export function registerExportOnSave(
  plugin: Plugin,
  store: SettingsStore,
  authoring: AuthoringService,
  vaultWatcher: VaultWatcher,
  showPlan: () => void,
): void {
  const isEnabled = () => store.get().authoring.exportOnSave && getAuthoringDirectory(store.get().authoring) !== null;
  let exportedFingerprint = "";
  let reportedErrors = "";

  async function exportIfChanged(): Promise<void> {
    const analysis = isEnabled() ? await authoring.analyzeNotes() : null;
    if (!analysis?.ok) return;
    // Most saves do not affect authored notes. The fingerprint avoids reading the output directory for them.
    const fingerprint = JSON.stringify([store.get().authoring, analysis.value.notes, analysis.value.problems]);
    if (fingerprint === exportedFingerprint) return;
    const result = await authoring.exportSavedNotes();
    const errors = result.ok ? result.value.problems.filter(isError) : [result.problem];
    exportedFingerprint = errors.length === 0 ? fingerprint : "";
    if (JSON.stringify(errors) === reportedErrors) return;
    reportedErrors = JSON.stringify(errors);
    const removal = errors.find(({ code }) => code === REMOVAL_UNCONFIRMED_CODE);
    if (removal) showNotice(`Not exported on save. ${removal.message}`, { label: "Review", onClick: showPlan });
    else notifyProblems(errors, "Not exported on save");
  }

  const scheduleExport = debounce(() => void exportIfChanged(), EXPORT_DEBOUNCE_MS, true);
  plugin.register(vaultWatcher.subscribe(() => isEnabled() && scheduleExport()));
  plugin.register(() => scheduleExport.cancel());
}
