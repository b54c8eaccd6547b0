/** The undo journals of a device: one for each batch in the plugin, and one for each `--write` on the command line. */
import type { DeviceStore } from "../../base/device-store.ts";
import { getBaseName } from "../../base/paths.ts";
import { createSuccess, type Result } from "../../base/problem.ts";
import type { NoteStore } from "./note-store.ts";
import { formatTimeKey, openUndoJournal, type UndoReport } from "./undo-journal.ts";

/** A record's key is `undo/JOURNAL/TIME-SEQUENCE`. */
const UNDO_DIRECTORY = "undo";
const RETENTION_MS = 30 * 24 * 60 * 60 * 1000;

export const createJournalId = (): string => `${formatTimeKey(Date.now())}-${crypto.randomUUID()}`;

/** Deletes the keys in `directory` whose last segment starts with a time that is past the retention period. */
export async function deleteExpiredKeys(store: DeviceStore, directory = UNDO_DIRECTORY): Promise<void> {
  const oldestTimeKey = formatTimeKey(Date.now() - RETENTION_MS);
  const keys = await store.listKeys(directory);
  const expiredKeys = keys.ok ? keys.value.filter((key) => getBaseName(key) < oldestTimeKey) : [];
  if (expiredKeys.length > 0) await store.delete(expiredKeys);
}

export function createUndoHistory(store: DeviceStore, notes: NoteStore) {
  const openJournal = (id: string) => openUndoJournal(store, notes, `${UNDO_DIRECTORY}/${id}`);

  /** The journals that have records. The one with the most recent write comes first. */
  async function listJournalIds(): Promise<Result<string[]>> {
    const keys = await store.listKeys(UNDO_DIRECTORY);
    if (!keys.ok) return keys;
    const newestFirst = keys.value.sort((a, b) => (getBaseName(a) < getBaseName(b) ? 1 : -1));
    return createSuccess([...new Set(newestFirst.map((key) => key.split("/")[1] ?? ""))]);
  }

  return {
    openJournal,
    listJournalIds,

    /** Undoes the first of `journalIds` that is not exhausted. If all are, the report is the first one's. */
    async undoFirst(journalIds: readonly string[]): Promise<UndoReport | undefined> {
      let firstReport: UndoReport | undefined;
      for (const id of journalIds) {
        const report = await openJournal(id).undo();
        if (!report.isExhausted) return report;
        firstReport ??= report;
      }
      return firstReport;
    },

    async clear(): Promise<Result<null>> {
      const keys = await store.listKeys(UNDO_DIRECTORY);
      return keys.ok ? store.delete(keys.value) : keys;
    },
  };
}
