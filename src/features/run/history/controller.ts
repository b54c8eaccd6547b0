import { formatCount } from "../../../core/base/format.ts";
import { createFailure, getErrorMessage, type Result } from "../../../core/base/problem.ts";
import type { RunRecord } from "../../../core/runs/history/record-format.ts";
import type { RunHistory, RunSummary } from "../../../core/runs/history/run-history.ts";
import { notifyProblems } from "../../components/notices.ts";
import type { RunHost } from "../active-run.ts";
import type { RunPickerItem } from "../picker/run-picker.ts";
import { formatRunTime, getNoteName, getRunTitle } from "./labels.ts";
import { createRunRecorder } from "./recorder.ts";
import { restoreOriginal } from "./restore.ts";
import { prepareResume } from "./resume.ts";

function reportFailure(result: Result<unknown>): void {
  if (!result.ok) notifyProblems([result.problem], "History");
}

/** Joins the runs of `host` to `history`: records them, and acts on the stored ones. */
export function createHistoryController(host: RunHost, history: RunHistory) {
  const recorder = createRunRecorder(host, history);
  /** Keeps a double click from resuming or restoring a run twice. */
  const busyIds = new Set<string>();
  const findActiveRun = (id: string) => host.listRuns().find((run) => run.id === id);

  async function useRecord(id: string, action: (record: RunRecord) => Promise<unknown>): Promise<void> {
    if (busyIds.has(id)) return;
    busyIds.add(id);
    try {
      await recorder.flush();
      const record = await history.readRecord(id);
      reportFailure(record);
      if (record.ok) await action(record.value);
    } catch (error) {
      reportFailure(createFailure("history-damaged", `This stored run cannot be opened: ${getErrorMessage(error)}`));
    } finally {
      busyIds.delete(id);
    }
  }

  async function openRun(summary: RunSummary): Promise<void> {
    const activeRun = findActiveRun(summary.id);
    if (activeRun) return activeRun.present();
    await useRecord(summary.id, async (record) => {
      const launch = await prepareResume(host, summary, record);
      recorder.setStoredLocation(summary.id, record.location);
      await host.launchRun(launch);
    });
  }

  return {
    flush: recorder.flush,
    openRun,

    restoreOriginal: (summary: RunSummary): Promise<void> =>
      useRecord(summary.id, (record) =>
        restoreOriginal(host.app, summary, record, () => void history.markRestored(summary.id).then(reportFailure)),
      ),

    /** The newest `maxCount` stored runs that are not in memory. */
    async listStoredRuns(maxCount: number): Promise<RunPickerItem[]> {
      if (maxCount <= 0) return [];
      const listing = await history.listRuns();
      if (host.listRuns().length === 0)
        notifyProblems(listing.ok ? listing.value.problems : [listing.problem], "History");
      const summaries = listing.ok ? listing.value.runs.filter(({ id }) => !findActiveRun(id)) : [];
      return summaries.slice(0, maxCount).map((summary) => ({
        title: [
          getRunTitle(summary),
          getNoteName(summary),
          formatCount(summary.attemptCount, "attempt"),
          formatRunTime(summary),
        ]
          .filter(Boolean)
          .join(" · "),
        passage: summary.excerpt || summary.instruction,
        open: () => void openRun(summary),
      }));
    },
  };
}

export type HistoryController = ReturnType<typeof createHistoryController>;
