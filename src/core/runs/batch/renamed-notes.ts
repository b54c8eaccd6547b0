/** Finds a written note that has been renamed, whether in the app, by a sync or in a file manager. */
import { encodeUtf8 } from "../../base/bytes.ts";
import { normalizeFileText } from "../../filesystem/file-system.ts";
import type { NoteStat, NoteStore } from "./note-store.ts";

/** A file system's clock can lag behind `Date.now()` by one scheduler tick. */
const CLOCK_TOLERANCE_MS = 20;

/**
 * Returns a function that finds the new path of the note that was given `text` at `path`, at `writtenAtMs`. A rename
 * keeps the text and the modification time, so an older note with the same text never matches. The function resolves to
 * null unless exactly one note matches. Each scope is listed once.
 */
export function createRenameFinder(notes: NoteStore) {
  const statsByScope = new Map<string, NoteStat[]>();
  return async (path: string, text: string, writtenAtMs: number): Promise<string | null> => {
    // Every new note is blank, so a blank text identifies none.
    if (text.trim() === "") return null;
    const scope = notes.getRenameScope(path);
    const stats = statsByScope.get(scope) ?? (await notes.listNotes(scope));
    statsByScope.set(scope, stats);
    // An editor saves a note without its byte order mark and carriage returns.
    const sizes = [text, normalizeFileText(text)].map((each) => encodeUtf8(each).length);
    const matches: string[] = [];
    for (const stat of stats) {
      const isCandidate = sizes.includes(stat.sizeBytes) && stat.modifiedAtMs >= writtenAtMs - CLOCK_TOLERANCE_MS;
      if (isCandidate && (await notes.compare(stat.path, text)).ok) matches.push(stat.path);
    }
    return matches.length === 1 ? (matches[0] ?? null) : null;
  };
}
