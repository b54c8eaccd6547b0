import { encodeUtf8 } from "../../base/bytes.ts";
import type { DeviceStore } from "../../base/device-store.ts";
import { formatCount } from "../../base/format.ts";
import { createListenerSet } from "../../base/listeners.ts";
import { createFailure, createSuccess, createWarning, type Problem, type Result } from "../../base/problem.ts";
import { createTaskQueue } from "../../base/task-queue.ts";
import { parseVersionedJson, type VersionedFormat } from "../../base/versioned-json.ts";
import { HISTORY_VERSION, RECORD_FORMAT, SUMMARY_FORMAT, type RunRecord, type StoredSummary } from "./record-format.ts";
import type { HistorySettings } from "./settings.ts";
import type { RunSnapshot } from "./snapshot.ts";

const ROOT_DIRECTORY = "history";
const SUMMARY_DIRECTORY = `${ROOT_DIRECTORY}/summaries`;
const RECORD_DIRECTORY = `${ROOT_DIRECTORY}/records`;
const DAY_MS = 86_400_000;
const MEGABYTE = 1_000_000;

export type RunSummary = StoredSummary & { readonly id: string };

export interface HistoryListing {
  /** Newest first. */
  readonly runs: readonly RunSummary[];
  /** The entries that cannot be read. */
  readonly problems: readonly Problem[];
}

interface HistoryIndex {
  readonly summariesById: Map<string, StoredSummary>;
  /** Entries that are damaged or from a newer release. Only `clear` removes them. */
  readonly unreadableById: Map<string, Problem>;
}

export const getSummaryKey = (id: string): string => `${SUMMARY_DIRECTORY}/${id}`;
export const getRecordKey = (id: string): string => `${RECORD_DIRECTORY}/${id}`;
const getRunId = (key: string) => key.slice(key.lastIndexOf("/") + 1);

function parseEntry<T>(text: string | null, format: VersionedFormat<T>): Result<T> {
  const parsed = text === null ? null : parseVersionedJson(text, format);
  if (parsed?.status === "valid") return createSuccess(parsed.value);
  return parsed?.status === "newer"
    ? createFailure("history-newer", "A newer Skill Runner saved this run. Update the plugin to open it.")
    : createFailure("history-damaged", `This stored run is damaged (${parsed?.reason ?? "its record is missing"}).`);
}

function summarizeUnreadable({ unreadableById }: HistoryIndex): Problem[] {
  const causes = { "history-newer": "saved by a newer Skill Runner", "history-damaged": "damaged" };
  return Object.entries(causes).flatMap(([code, cause]) => {
    const count = [...unreadableById.values()].filter((problem) => problem.code === code).length;
    const runs = `${formatCount(count, "run")} in the history ${count === 1 ? "is" : "are"} ${cause}`;
    return count === 0 ? [] : createWarning(code, `${runs} and cannot be opened. Only Clear deletes such a run.`);
  });
}

/** The stored runs of one vault. It reads nothing until it is used, and its operations run in the order of the calls. */
export function createRunHistory(store: DeviceStore, getSettings: () => HistorySettings, getTime = () => Date.now()) {
  const queue = createTaskQueue();
  const listeners = createListenerSet();
  let loadedIndex: HistoryIndex | null = null;

  async function loadIndex(): Promise<Result<HistoryIndex>> {
    const texts = await store.readAll(SUMMARY_DIRECTORY);
    if (!texts.ok) return texts;
    const index: HistoryIndex = { summariesById: new Map(), unreadableById: new Map() };
    for (const [key, text] of texts.value) {
      const summary = parseEntry(text, SUMMARY_FORMAT);
      if (summary.ok) index.summariesById.set(getRunId(key), summary.value);
      else index.unreadableById.set(getRunId(key), summary.problem);
    }
    return createSuccess((loadedIndex = index));
  }

  const useIndex = <T>(operation: (index: HistoryIndex) => Result<T> | Promise<Result<T>>) =>
    queue.enqueue(async () => {
      const index = loadedIndex ? createSuccess(loadedIndex) : await loadIndex();
      return index.ok ? operation(index.value) : index;
    });

  const changeIndex = (operation: (index: HistoryIndex) => Promise<Result<null>>) =>
    useIndex(operation).finally(listeners.notify);

  async function deleteRuns({ summariesById }: HistoryIndex, ids: readonly string[]): Promise<Result<null>> {
    if (ids.length === 0) return createSuccess(null);
    const result = await store.delete(ids.flatMap((id) => [getRecordKey(id), getSummaryKey(id)]));
    if (result.ok) for (const id of ids) summariesById.delete(id);
    return result;
  }

  /** Deletes the expired runs, and the least recently saved ones that exceed the size limit. */
  function pruneRuns(index: HistoryIndex): Promise<Result<null>> {
    const { retentionDays, maxMegabytes } = getSettings();
    const expiredBefore = getTime() - retentionDays * DAY_MS;
    let remainingBytes = maxMegabytes * MEGABYTE;
    const excessIds = [...index.summariesById]
      .sort(([, first], [, second]) => second.savedAt - first.savedAt)
      .filter(([, { savedAt, byteCount }]) => savedAt < expiredBefore || (remainingBytes -= byteCount) < 0)
      .map(([id]) => id);
    return deleteRuns(index, excessIds);
  }

  async function writeSummary(index: HistoryIndex, id: string, summary: StoredSummary): Promise<Result<null>> {
    const result = await store.write(getSummaryKey(id), JSON.stringify(summary));
    if (result.ok) index.summariesById.set(id, summary);
    return result;
  }

  async function saveRun(index: HistoryIndex, id: string, snapshot: RunSnapshot, notePath?: string) {
    const unreadableProblem = index.unreadableById.get(id);
    if (unreadableProblem) return { ok: false, problem: unreadableProblem } as const;
    const { maxMegabytes } = getSettings();
    const byteCount = encodeUtf8(snapshot.recordJson).length;
    if (byteCount > maxMegabytes * MEGABYTE)
      return createFailure("history-too-large", `The run is larger than the history's limit of ${maxMegabytes} MB.`);
    const previous = index.summariesById.get(id);
    const summary: StoredSummary = {
      ...previous,
      ...snapshot.summary,
      version: HISTORY_VERSION,
      notePath: notePath ?? previous?.notePath ?? "",
      savedAt: getTime(),
      isRestored: previous?.isRestored === true && previous.appliedCount === snapshot.summary.appliedCount,
      byteCount,
    };
    // Both writes start at once, so that an app that is closing does not end between them.
    const results = await Promise.all([
      store.write(getRecordKey(id), snapshot.recordJson),
      writeSummary(index, id, summary),
    ]);
    const failure = results.find(({ ok }) => !ok);
    if (!failure) return pruneRuns(index);
    await (previous ? writeSummary(index, id, previous) : deleteRuns(index, [id]));
    return failure;
  }

  return {
    /** Calls `listener` after each change. Returns a function that unsubscribes. */
    subscribe: listeners.subscribe,

    /** Also deletes the runs that are over a limit. */
    listRuns: (): Promise<Result<HistoryListing>> =>
      useIndex(async (index) => {
        const pruned = await pruneRuns(index);
        const runs = [...index.summariesById].map(([id, summary]) => ({ ...summary, id }));
        return createSuccess({
          runs: runs.sort((first, second) => second.startedAt - first.startedAt),
          problems: [...summarizeUnreadable(index), ...(pruned.ok ? [] : [pruned.problem])],
        });
      }),

    /** Without `notePath`, the run keeps the one that it has. On a failure, the earlier version of the run remains. */
    saveRun: (id: string, snapshot: RunSnapshot, notePath?: string): Promise<Result<null>> =>
      changeIndex((index) => saveRun(index, id, snapshot, notePath)),

    async readRecord(id: string): Promise<Result<RunRecord>> {
      await queue.waitUntilIdle();
      const text = await store.read(getRecordKey(id));
      return text.ok ? parseEntry(text.value, RECORD_FORMAT) : text;
    },

    /** Reads every record in one operation. The returned function parses the record of one run. */
    async readAllRecords(): Promise<(id: string) => Result<RunRecord>> {
      await queue.waitUntilIdle();
      const texts = await store.readAll(RECORD_DIRECTORY);
      return (id) => (texts.ok ? parseEntry(texts.value.get(getRecordKey(id)) ?? null, RECORD_FORMAT) : texts);
    },

    markRestored: (id: string): Promise<Result<null>> =>
      changeIndex(async (index) => {
        const summary = index.summariesById.get(id);
        return summary ? writeSummary(index, id, { ...summary, isRestored: true }) : createSuccess(null);
      }),

    /** `oldPath` is a note, or a directory of notes. */
    renamePath: (oldPath: string, newPath: string): Promise<Result<null>> =>
      useIndex(async (index) => {
        const directoryPrefix = `${oldPath}/`;
        const writes: Promise<Result<null>>[] = [];
        for (const [id, summary] of index.summariesById) {
          if (summary.notePath !== oldPath && !summary.notePath.startsWith(directoryPrefix)) continue;
          writes.push(
            writeSummary(index, id, { ...summary, notePath: newPath + summary.notePath.slice(oldPath.length) }),
          );
        }
        const results = await Promise.all(writes);
        if (results.length > 0) listeners.notify();
        return results.find(({ ok }) => !ok) ?? createSuccess(null);
      }),

    deleteRun: (id: string): Promise<Result<null>> => changeIndex((index) => deleteRuns(index, [id])),

    /** Deletes every run, including the unreadable ones. */
    clear: (): Promise<Result<null>> =>
      queue
        .enqueue(async () => {
          loadedIndex = null;
          const keys = await store.listKeys(ROOT_DIRECTORY);
          return keys.ok ? store.delete(keys.value) : keys;
        })
        .finally(listeners.notify),
  };
}

export type RunHistory = ReturnType<typeof createRunHistory>;
