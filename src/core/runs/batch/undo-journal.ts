/**
 * A write-ahead log of note writes. A note's old text is stored before the note changes, so whenever the process is
 * killed, each note that has its new text has a record.
 */
import * as z from "zod/mini";
import type { DeviceStore } from "../../base/device-store.ts";
import { getBaseName } from "../../base/paths.ts";
import { createError, createFailure, createSuccess, type Problem, type Result } from "../../base/problem.ts";
import { NOTE_CHANGED_CODE, NOTE_MISSING_CODE, type NoteStore } from "./note-store.ts";
import { readRecord, writeRecord } from "./records.ts";
import { createRenameFinder } from "./renamed-notes.ts";

const RECORD_FORMAT = {
  versionKey: "version",
  version: 1,
  schema: z.object({
    path: z.string(),
    oldText: z.string(),
    newText: z.string(),
    /** Set once an undo has reported that it could not restore the note. */
    wasSkipped: z.optional(z.boolean()),
  }),
};

type UndoRecord = z.infer<typeof RECORD_FORMAT.schema>;

export interface UndoReport {
  readonly restoredPaths: readonly string[];
  /** One for each note that was left alone. Its record is kept, so a later undo tries again. */
  readonly problems: readonly Problem[];
  /** True if no note was restored, and an earlier undo has reported each of `problems`. */
  readonly isExhausted: boolean;
}

export interface UndoJournal {
  /** Records `oldText`, then replaces it with `newText`. Writes nothing if the note differs or the record fails. */
  write(path: string, oldText: string, newText: string): Promise<Result<null>>;
  /** The resolved paths of the notes that still have the text that was written. */
  listWrittenPaths(): Promise<Set<string>>;
  hasRecords(): Promise<boolean>;
  /**
   * Restores the newest write first, also in a note that has been renamed. `onRestored` receives the path that was
   * written, and is awaited before the record is deleted.
   */
  undo(onRestored?: (path: string) => Promise<unknown>): Promise<UndoReport>;
}

/** A key segment that sorts by `timeMs`. */
export const formatTimeKey = (timeMs: number): string => timeMs.toString(36).padStart(10, "0");

const parseKeyTime = (key: string) => parseInt(getBaseName(key), 36);

/** The journal whose records have the keys `${directory}/TIME-SEQUENCE`. */
export function openUndoJournal(store: DeviceStore, notes: NoteStore, directory: string): UndoJournal {
  let [lastTimeMs, sequence] = [0, 0];

  function createKey(): string {
    lastTimeMs = Math.max(lastTimeMs, Date.now());
    return `${directory}/${formatTimeKey(lastTimeMs)}-${String(sequence++).padStart(7, "0")}`;
  }

  /** Newest first, and one at a time, so that memory does not grow with the notes' text. */
  async function* readRecords() {
    const keys = await store.listKeys(directory);
    if (!keys.ok) yield { key: directory, record: keys };
    for (const key of keys.ok ? keys.value.reverse() : [])
      yield { key, record: await readRecord(store, key, RECORD_FORMAT) };
  }

  return {
    async write(path, oldText, newText) {
      if (newText === oldText) return notes.replace(path, oldText, newText);
      const comparison = await notes.compare(path, oldText);
      if (!comparison.ok) return comparison;
      const key = createKey();
      const record = { path: await notes.resolvePath(path), oldText, newText };
      const stored = await writeRecord(store, key, RECORD_FORMAT, record);
      if (!stored.ok) {
        const message = `${path} was not written, because its text could not be saved for undo. ${stored.problem.message}`;
        return createFailure("not-written", message, path);
      }
      const written = await notes.replace(path, oldText, newText);
      if (written.ok) return createSuccess(null);
      // After a write that failed midway, the record may be the only copy of the old text.
      if (written.problem.code === NOTE_CHANGED_CODE || (await notes.compare(path, oldText)).ok)
        await store.delete([key]);
      return written;
    },

    async listWrittenPaths() {
      const paths = new Set<string>();
      for await (const { record } of readRecords()) {
        if (record.ok && record.value && (await notes.compare(record.value.path, record.value.newText)).ok)
          paths.add(record.value.path);
      }
      return paths;
    },

    async hasRecords() {
      const keys = await store.listKeys(directory);
      return keys.ok && keys.value.length > 0;
    },

    async undo(onRestored) {
      const restoredPaths = new Set<string>();
      const problems = new Map<string, Problem>();
      let hasNewProblem = false;

      /** Resolves to the failure of the write, or null. `currentPath` is where the note is now. */
      async function restoreNote(key: string, { path, oldText, newText }: UndoRecord, currentPath: string) {
        const restored = await notes.replace(currentPath, newText, oldText);
        // A note has its old text if the process was killed before the write, or the user has reverted it.
        if (!restored.ok && !(await notes.compare(currentPath, oldText)).ok) return restored.problem;
        if (restored.ok) restoredPaths.add(currentPath);
        problems.delete(path);
        await onRestored?.(path);
        await store.delete([key]);
        return null;
      }

      async function skipRecord(key: string, record: UndoRecord, { code, message }: Problem): Promise<void> {
        const { path, wasSkipped } = record;
        const reason = code === NOTE_CHANGED_CODE ? `${path} has been edited since it was written.` : message;
        problems.set(path, createError("not-restored", `${reason} It was not restored.`, path));
        hasNewProblem ||= !wasSkipped;
        if (!wasSkipped) await writeRecord(store, key, RECORD_FORMAT, { ...record, wasSkipped: true });
      }

      const missingKeys: string[] = [];
      for await (const { key, record } of readRecords()) {
        if (!record.ok) problems.set(key, record.problem);
        hasNewProblem ||= !record.ok;
        if (!record.ok || !record.value) continue;
        const problem = await restoreNote(key, record.value, record.value.path);
        if (problem?.code === NOTE_MISSING_CODE) missingKeys.push(key);
        else if (problem) await skipRecord(key, record.value, problem);
      }

      // These come last, so that another note of this journal with the same new text is not taken for a renamed one.
      const findRenamedNote = createRenameFinder(notes);
      const newPaths = new Map<string, string>();
      for (const key of missingKeys) {
        const record = await readRecord(store, key, RECORD_FORMAT);
        if (!record.ok) problems.set(key, record.problem);
        if (!record.ok || !record.value) continue;
        const { path, newText } = record.value;
        const newPath = newPaths.get(path) ?? (await findRenamedNote(path, newText, parseKeyTime(key)));
        if (newPath !== null) newPaths.set(path, newPath);
        const problem = await restoreNote(key, record.value, newPath ?? path);
        if (problem) await skipRecord(key, record.value, problem);
      }
      return {
        restoredPaths: [...restoredPaths].reverse(),
        problems: [...problems.values()].reverse(),
        isExhausted: problems.size > 0 && restoredPaths.size === 0 && !hasNewProblem,
      };
    },
  };
}
