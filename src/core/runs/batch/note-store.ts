import type { Result } from "../../base/problem.ts";

/** The code of the failure for a note that differs from the expected text. */
export const NOTE_CHANGED_CODE = "changed";
/** The code of the failure for a path that has no note. */
export const NOTE_MISSING_CODE = "missing";

export interface NoteStat {
  readonly path: string;
  readonly sizeBytes: number;
  readonly modifiedAtMs: number;
}

/** Whole notes by path: files on the command line, and the vault with its open editors in the plugin. No method rejects. */
export interface NoteStore {
  /** Succeeds if the note exists and has `expectedText`. */
  compare(path: string, expectedText: string): Promise<Result<null>>;
  /** Compares as `compare` does, then writes `text` in one step. Never creates a note. */
  replace(path: string, expectedText: string, text: string): Promise<Result<null>>;
  /** A path that identifies the note in a later process too. */
  resolvePath(path: string): Promise<string>;
  /** The directory in which the note at the resolved `path` is searched for after a rename. */
  getRenameScope(path: string): string;
  /** The notes of a directory that `getRenameScope` returned. */
  listNotes(scope: string): Promise<NoteStat[]>;
}

export interface ReadableNoteStore extends NoteStore {
  /** The note's content, with its byte order mark and line ends. Fails unless it is UTF-8 and within the size limit. */
  read(path: string): Promise<Result<string>>;
}
