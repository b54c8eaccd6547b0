import type { DeviceStore } from "../../src/core/base/device-store.ts";
import { createFailure, createSuccess } from "../../src/core/base/problem.ts";
import { openBatchRecords } from "../../src/core/runs/batch/batch-records.ts";
import type { BatchDefinition } from "../../src/core/runs/batch/formats.ts";
import { NOTE_CHANGED_CODE, type ReadableNoteStore } from "../../src/core/runs/batch/note-store.ts";
import type { StoredBatchDependencies } from "../../src/core/runs/batch/stored-batch.ts";
import { createSessionFixture } from "./session-fixture.ts";

export function createMemoryNoteStore(texts: Map<string, string>): ReadableNoteStore {
  const compare = (path: string, expectedText: string) =>
    texts.get(path) === expectedText ? createSuccess(null) : createFailure(NOTE_CHANGED_CODE, "Changed.", path);
  return {
    read: async (path) => createSuccess(texts.get(path) ?? ""),
    compare: async (path, expectedText) => compare(path, expectedText),
    async replace(path, expectedText, text) {
      const comparison = compare(path, expectedText);
      if (comparison.ok) texts.set(path, text);
      return comparison;
    },
    resolvePath: async (path) => path,
    getRenameScope: () => "",
    listNotes: async () => [],
  };
}

export const createBatchDefinition = (texts: ReadonlyMap<string, string>): BatchDefinition => ({
  job: { skillName: null, instruction: "shorter", outputKind: "rewrite", sourceLinks: [], overrides: {} },
  scopeLabel: "Folder: Notes",
  destinationLabel: "Ollama",
  entries: Array.from(texts, ([path, text]) => ({ path, sizeBytes: text.length })),
  isCancelled: false,
  journalId: "journal",
});

/** Real sessions, connected to the Ollama API at `baseUrl`. */
export const createBatchDependencies = (
  baseUrl: string,
  store: DeviceStore,
  notes: ReadableNoteStore,
  concurrency = 1,
): StoredBatchDependencies => ({
  records: openBatchRecords(store, notes),
  notes,
  timers: globalThis,
  prepareJob: async () =>
    createSuccess({
      concurrency,
      createSession: ({ passage }) =>
        createSessionFixture(baseUrl, { parameters: { passage }, isPrefetchEnabled: () => false }).session,
    }),
});
