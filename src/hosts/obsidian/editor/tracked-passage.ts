import type { StateEffect, Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { MarkdownView, TExternalFile, type App, type MarkdownFileInfo } from "obsidian";
import type { Span } from "../../../core/markdown/spans.ts";
import { relocateRange } from "../../../core/passage/relocate.ts";
import { getEditorView } from "../private-api.ts";
import { getTrackedRange, setTrackedRange, type RangeTracker } from "./range-field.ts";

/**
 * - intact: the range holds the text that the run read, or the text that it wrote last.
 * - changed: the range is known and holds other text.
 * - lost: the note is open, and the passage cannot be identified in it.
 * - away: the note exists, and no editor has it open for editing.
 * - gone: the note was deleted, or the editor belonged to a cell, an embed or a card and has closed.
 */
export type PassageStatus = "intact" | "changed" | "lost" | "away" | "gone";

export interface EditorPassageRange extends Span {
  readonly view: EditorView;
  readonly info: MarkdownFileInfo;
}

/** Follows a passage through edits, and from one editor of its note to another. It never changes the text. */
export interface TrackedPassage {
  /** A cell, an embed or a card has its own editor, which holds only a part of the note. */
  readonly isPartialEditor: boolean;
  /** `range` is null unless `status` is `intact` or `changed`. */
  locate(): { status: PassageStatus; range: EditorPassageRange | null };
  /** An effect that moves the passage to `range`, in the coordinates after the transaction that carries it. */
  createMoveEffect(range: Span): StateEffect<unknown>;
  /** Makes the text at `range` of `doc` count as intact, so that another attempt may replace it. */
  recordReplacement(range: Span, doc: Text): void;
  setHighlighted(isHighlighted: boolean): void;
  /** Collapses a selection that overlaps the passage to its end, so that the next keystroke deletes nothing. */
  collapseSelection(): void;
  /** Opens the note in a tab, in editing mode. */
  revealNote(): Promise<void>;
  release(): void;
}

/** In Reading view the editor exists but is hidden, and changes to it are not saved. */
const isEditing = (info: MarkdownFileInfo) => !(info instanceof MarkdownView) || info.getMode() === "source";

export function listNoteEditors(app: App): { view: EditorView; info: MarkdownView }[] {
  return app.workspace.getLeavesOfType("markdown").flatMap(({ view: info }) => {
    const view = info instanceof MarkdownView ? getEditorView(info.editor) : null;
    return view && info instanceof MarkdownView ? [{ view, info }] : [];
  });
}

/** An empty range is compared by its line. The NUL prefix keeps that distinct from a range with the line's text. */
const getComparisonText = ({ doc, from, to }: RangeTracker["lastSnapshot"]) =>
  from < to ? doc.sliceString(from, to) : `\0${doc.lineAt(from).text}`;

export function trackPassage(app: App, origin: EditorPassageRange): TrackedPassage {
  const { file } = origin.info;
  const isPartialEditor = !listNoteEditors(app).some(({ view }) => view === origin.view);
  const originalSnapshot = { from: origin.from, to: origin.to, doc: origin.view.state.doc };
  const tracker: RangeTracker = { lastSnapshot: originalSnapshot };
  /** The versions that may be overwritten: the one that the run read, and the one that it wrote last. */
  let intactSnapshots = [originalSnapshot];
  let editor = { view: origin.view, info: origin.info };
  let isHighlighted = false;

  const createEffect = (range: Span | null) =>
    setTrackedRange.of({ tracker, range: range && { ...range, isHighlighted } });
  const trackRange = (range: Span | null) => editor.view.dispatch({ effects: createEffect(range) });

  function stopTracking(): void {
    if (getTrackedRange(editor.view, tracker)) trackRange(null);
  }

  /** Points `editor` at an editor of the note, or returns false. A partial editor's offsets are valid in no other. */
  function attachEditor(): boolean {
    if (editor.view.dom.isConnected && editor.info.file === file && isEditing(editor.info)) return true;
    if (isPartialEditor) return false;
    const otherEditor = listNoteEditors(app).find(({ info }) => info.file === file && isEditing(info));
    if (!otherEditor) return false;
    stopTracking();
    editor = otherEditor;
    return true;
  }

  function findRange(): Span | null {
    const { doc } = editor.view.state;
    const trackedRange = getTrackedRange(editor.view, tracker);
    // Undoing an edit at the passage's boundary restores the text but not the tracked range, so snapshots come first.
    const match =
      intactSnapshots.find((snapshot) => snapshot.doc.eq(doc)) ??
      trackedRange ??
      relocateRange(tracker.lastSnapshot.doc.toString(), tracker.lastSnapshot, doc.toString());
    if (!match) return null;
    const range = { from: match.from, to: match.to };
    if (trackedRange?.from !== range.from || trackedRange.to !== range.to) trackRange(range);
    return range;
  }

  trackRange({ from: origin.from, to: origin.to });
  // An editor's state is discarded when its tab opens another note. Tracking must resume before the next edit.
  const fileOpenListener = app.workspace.on("file-open", (openedFile) => {
    if (openedFile === file && attachEditor()) findRange();
  });
  return {
    isPartialEditor,
    locate() {
      if (!attachEditor()) {
        // The vault's look-ups do not find a file outside it.
        const noteExists =
          file instanceof TExternalFile || (file !== null && app.vault.getFileByPath(file.path) === file);
        return { status: noteExists && !isPartialEditor ? "away" : "gone", range: null };
      }
      const range = findRange();
      if (!range) return { status: "lost", range: null };
      const currentText = getComparisonText({ ...range, doc: editor.view.state.doc });
      const isIntact = intactSnapshots.some((snapshot) => getComparisonText(snapshot) === currentText);
      return { status: isIntact ? "intact" : "changed", range: { ...editor, ...range } };
    },
    createMoveEffect: createEffect,
    recordReplacement(range, doc) {
      intactSnapshots = [{ ...range, doc }, originalSnapshot];
    },
    setHighlighted(value) {
      if (isHighlighted === value) return;
      isHighlighted = value;
      const range = getTrackedRange(editor.view, tracker);
      if (range) trackRange(range);
    },
    collapseSelection() {
      const range = getTrackedRange(editor.view, tracker);
      const { ranges, main } = editor.view.state.selection;
      if (range && ranges.some(({ from, to }) => from < to && from < range.to && to > range.from))
        editor.view.dispatch({ selection: { anchor: main.to } });
    },
    async revealNote() {
      const noteEditor = listNoteEditors(app).find(({ info }) => info.file === file);
      const leaf = noteEditor?.info.leaf ?? app.workspace.getLeaf(false);
      if (file) await leaf.openFile(file, { active: true, state: { mode: "source" } });
    },
    release() {
      app.workspace.offref(fileOpenListener);
      stopTracking();
    },
  };
}
