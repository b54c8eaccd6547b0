import { applyChanges, type Change } from "../diff/changes.ts";
import { diffWords } from "../diff/diff.ts";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { parseMarkdown } from "../markdown/parser.ts";
import { createPassage, type Passage } from "../passage/passage.ts";
import type { NoteEdit } from "./note-writer.ts";

/** A file whose whole body is the passage. Its front matter and byte order mark are never sent, and a rewrite never changes them. */
export interface NoteFile {
  /** The file's content. */
  readonly source: string;
  /** The body, with LF line ends. */
  readonly passage: Passage;
  /** Maps ascending changes against the passage to changes against `source`, with the file's line ends. */
  mapChanges(changes: readonly Change[]): Change[];
}

export function parseNoteFile(source: string): NoteFile {
  const { head, body } = splitFrontMatter(source);
  const text = body.replace(/\r\n?/g, "\n");
  const lineEnd = /\r\n?|\n/.exec(body || head)?.[0] ?? "\n";
  // Front matter that ends the file may lack its last line end.
  const missingLineEnd = head.endsWith("\n") || head.length < 2 || body ? "" : lineEnd;
  const noteBefore = (head + missingLineEnd).replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  return {
    source,
    passage: createPassage(parseMarkdown(noteBefore + text), noteBefore.length, noteBefore.length + text.length),
    mapChanges(changes) {
      let [textOffset, bodyOffset] = [0, 0];
      const mapOffset = (position: number) => {
        for (; textOffset < position; textOffset++) bodyOffset += body.startsWith("\r\n", bodyOffset) ? 2 : 1;
        return head.length + bodyOffset;
      };
      return changes.map(({ from, to, insert }) => ({
        from: mapOffset(from),
        to: mapOffset(to),
        insert: missingLineEnd + insert.replaceAll("\n", lineEnd),
      }));
    },
  };
}

/** Returns the file's content after `edit`. */
export function applyNoteEdit(noteFile: NoteFile, edit: NoteEdit): string {
  const { source, passage } = noteFile;
  if (edit.editsFrontMatter) {
    const from = splitFrontMatter(source).head.length;
    return applyChanges(source, [edit.createChange({ noteText: source, from, to: source.length, passage })]);
  }
  const noteText = passage.text;
  const change = edit.createChange({ noteText, from: 0, to: noteText.length, passage });
  // The file may mix line ends. A minimal diff leaves those of the unchanged lines as they are.
  const changes = source.includes("\r") ? diffWords(noteText, applyChanges(noteText, [change])) : [change];
  return applyChanges(source, noteFile.mapChanges(changes));
}
