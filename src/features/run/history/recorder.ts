import { createFailure, getErrorMessage, type Result } from "../../../core/base/problem.ts";
import type { RunHistory } from "../../../core/runs/history/run-history.ts";
import { createRunLocation, updateRunLocation, type RunLocation } from "../../../core/runs/history/run-location.ts";
import { createRunSnapshot } from "../../../core/runs/history/snapshot.ts";
import { hasPendingAttempt } from "../../../core/runs/state.ts";
import { readEditorPassage } from "../../../hosts/obsidian/editor/capture.ts";
import { notifyProblems } from "../../components/notices.ts";
import type { ActiveRun, RunHost } from "../active-run.ts";

/** The first change after a pause is saved at once, and further ones at this interval. */
const MIN_SAVE_INTERVAL_MS = 400;

/** Saves every run of `host` to `history` as it changes. A failure is reported once, and never affects the run. */
export function createRunRecorder(host: RunHost, history: RunHistory) {
  const recordings = new Map<ActiveRun, ReturnType<typeof startRecording>>();
  /** The stored locations of runs that are being resumed. Their passages may no longer be in the note. */
  const storedLocationsById = new Map<string, RunLocation>();
  let reportedCode: string | null = null;

  function reportFailure(result: Result<null>): void {
    if (result.ok || result.problem.code === reportedCode) return;
    reportedCode = result.problem.code;
    notifyProblems([result.problem], "The run continues, but it is not saved in the history");
  }

  function startRecording(run: ActiveRun) {
    const { passage, trackedPassage, file, isUnwritten } = run.capture;
    const initialRange = isUnwritten ? trackedPassage.locate().range : null;
    const notePassage = initialRange ? readEditorPassage(initialRange).passage : passage;
    let location = storedLocationsById.get(run.id);
    storedLocationsById.delete(run.id);
    let previousState = run.session.getState();
    let savedJson = "";
    let savedAt = -MIN_SAVE_INTERVAL_MS;
    let timer: number | null = null;

    async function writeSnapshot(): Promise<Result<null>> {
      const state = run.session.getState();
      location ??= createRunLocation(state.input, notePassage);
      const range = trackedPassage.isPartialEditor ? null : trackedPassage.locate().range;
      if (range) location = updateRunLocation(location, state, range.view.state.doc.toString(), range);
      const snapshot = createRunSnapshot(state, location, run.getPresenterId());
      if (snapshot.recordJson === savedJson) return { ok: true, value: null };
      savedJson = snapshot.recordJson;
      const result = await history.saveRun(run.id, snapshot, file?.path);
      if (!result.ok) savedJson = "";
      return result;
    }

    /** Saves now if a save is scheduled. */
    async function flush(): Promise<void> {
      if (timer === null) return;
      window.clearTimeout(timer);
      timer = null;
      savedAt = performance.now();
      reportFailure(await writeSnapshot().catch((error) => createFailure("internal", getErrorMessage(error))));
    }

    function scheduleSave(isUrgent = false): void {
      if (!host.store.get().history.enabled || run.session.getState().attempts.length === 0) return;
      if (timer !== null && !isUrgent) return;
      window.clearTimeout(timer ?? undefined);
      timer = window.setTimeout(() => void flush(), isUrgent ? 0 : savedAt + MIN_SAVE_INTERVAL_MS - performance.now());
    }

    /** A finished attempt and a write cannot be repeated after a crash, so they do not wait for the interval. */
    function handleChange(): void {
      const state = run.session.getState();
      const isUrgent =
        state.writes !== previousState.writes || (hasPendingAttempt(previousState) && !hasPendingAttempt(state));
      previousState = state;
      scheduleSave(isUrgent);
    }

    scheduleSave();
    return { flush, scheduleSave, unsubscribe: run.session.subscribe(handleChange), presenterId: run.getPresenterId() };
  }

  host.subscribe(() => {
    const runs = host.listRuns();
    for (const [run, recording] of recordings) {
      if (recording.presenterId !== run.getPresenterId()) recording.scheduleSave();
      recording.presenterId = run.getPresenterId();
      if (runs.includes(run)) continue;
      recordings.delete(run);
      recording.unsubscribe();
      void recording.flush();
    }
    for (const run of runs) if (!recordings.has(run)) recordings.set(run, startRecording(run));
  });

  return {
    flush: () => Promise.all([...recordings.values()].map(({ flush }) => flush())),
    /** Call it before launching the stored run `id`. */
    setStoredLocation: (id: string, location: RunLocation) => void storedLocationsById.set(id, location),
  };
}
