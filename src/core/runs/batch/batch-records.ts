/** Where the plugin's batch is stored. A device keeps one batch for each vault. */
import type { DeviceStore } from "../../base/device-store.ts";
import { createFailure, createSuccess, type Result } from "../../base/problem.ts";
import { decodeRunState, encodeRunState } from "../history/record.ts";
import { parseNoteFile, type NoteFile } from "../note-file.ts";
import type { RunState } from "../state.ts";
import { DEFINITION_FORMAT, RESULT_FORMAT, SUMMARY_FORMAT, type BatchDefinition, type NoteSummary } from "./formats.ts";
import type { NoteStore } from "./note-store.ts";
import { summarizeProblem } from "./note-summary.ts";
import { parseRecord, readRecord, writeRecord } from "./records.ts";
import { createUndoHistory, deleteExpiredKeys } from "./undo-history.ts";

const DEFINITION_KEY = "batch/definition";
const SUMMARY_DIRECTORY = "batch/summaries";
const getSummaryKey = (index: number) => `${SUMMARY_DIRECTORY}/${index}`;
const getResultKey = (index: number) => `batch/results/${index}`;

export interface NoteResult {
  /** The note as the run read it. */
  readonly noteFile: NoteFile;
  readonly state: RunState;
}

export const openBatchRecords = (store: DeviceStore, notes: NoteStore) => ({
  undoHistory: createUndoHistory(store, notes),
  readDefinition: () => readRecord(store, DEFINITION_KEY, DEFINITION_FORMAT),
  writeDefinition: (definition: BatchDefinition) => writeRecord(store, DEFINITION_KEY, DEFINITION_FORMAT, definition),
  writeSummary: (index: number, summary: NoteSummary) =>
    writeRecord(store, getSummaryKey(index), SUMMARY_FORMAT, summary),
  writeResult: (index: number, { noteFile, state }: NoteResult) =>
    writeRecord(store, getResultKey(index), RESULT_FORMAT, { source: noteFile.source, state: encodeRunState(state) }),
  deleteNotes: (indices: readonly number[]) =>
    store.delete([...indices.map(getSummaryKey), ...indices.map(getResultKey)]),

  async readResult(index: number): Promise<Result<NoteResult>> {
    const result = await readRecord(store, getResultKey(index), RESULT_FORMAT);
    if (!result.ok) return result;
    if (!result.value) return createFailure("no-result", "The note has no stored result.");
    const noteFile = parseNoteFile(result.value.source);
    return createSuccess({ noteFile, state: decodeRunState(result.value, { ...noteFile.passage, noteContext: "" }) });
  },

  /** By the index of the note. A summary that cannot be read becomes a failure of its note. */
  async readSummaries(): Promise<Result<Map<number, NoteSummary>>> {
    const texts = await store.readAll(SUMMARY_DIRECTORY);
    if (!texts.ok) return texts;
    const entries = Array.from(texts.value, ([key, text]) => {
      const summary = parseRecord(key, text, SUMMARY_FORMAT);
      const index = Number(key.slice(SUMMARY_DIRECTORY.length + 1));
      return [index, summary.ok ? summary.value : summarizeProblem(summary.problem)] as const;
    });
    return createSuccess(new Map(entries));
  },

  /** Keeps the undo records that have not expired. The definition goes first, so that a crash leaves no partial batch. */
  async clear(): Promise<Result<null>> {
    await deleteExpiredKeys(store);
    const deleted = await store.delete([DEFINITION_KEY]);
    const keys = deleted.ok ? await store.listKeys("batch") : deleted;
    return keys.ok ? store.delete(keys.value) : keys;
  },
});

export type BatchRecords = ReturnType<typeof openBatchRecords>;
