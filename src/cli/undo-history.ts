/** The undo journals of the command line: one for each `--write`, in the state directory. */
import { computeSha256, encodeUtf8 } from "../core/base/bytes.ts";
import { getBaseName } from "../core/base/paths.ts";
import { createSuccess, type Result } from "../core/base/problem.ts";
import { createJournalId, createUndoHistory, deleteExpiredKeys } from "../core/runs/batch/undo-history.ts";
import type { UndoJournal } from "../core/runs/batch/undo-journal.ts";
import { createDiskNoteStore } from "../hosts/node/disk-note-store.ts";
import type { NodeHost } from "../hosts/node/host.ts";
import { createStateDirectoryStore } from "../hosts/node/state-directory-store.ts";

/** The key `unfinished/COMMAND/JOURNAL` exists from the start of a command on many files until its regular end. */
const UNFINISHED_DIRECTORY = "unfinished";

export function openUndoHistory(node: NodeHost) {
  const store = createStateDirectoryStore(node);
  const notes = createDiskNoteStore(node);
  const history = createUndoHistory(store, notes);
  const deleteExpiredRecords = () =>
    Promise.all([deleteExpiredKeys(store), deleteExpiredKeys(store, UNFINISHED_DIRECTORY)]);

  return {
    ...history,
    resolvePath: (path: string) => notes.resolvePath(path),

    async createJournal(): Promise<UndoJournal> {
      await deleteExpiredRecords();
      return history.openJournal(createJournalId());
    },

    /** Continues the journal of an equal `command` that was interrupted, or creates one. `finish` marks its regular end. */
    async resumeJournal(command: object): Promise<Result<{ journal: UndoJournal; finish(): Promise<unknown> }>> {
      await deleteExpiredRecords();
      const directory = `${UNFINISHED_DIRECTORY}/${await computeSha256(encodeUtf8(JSON.stringify(command)))}`;
      const keys = await store.listKeys(directory);
      if (!keys.ok) return keys;
      const key = keys.value.at(-1) ?? `${directory}/${createJournalId()}`;
      const stored = await store.write(key, "{}");
      if (!stored.ok) return stored;
      return createSuccess({ journal: history.openJournal(getBaseName(key)), finish: () => store.delete([key]) });
    },
  };
}
