import { EditorView, type ViewUpdate } from "@codemirror/view";
import { debounce, type App, type TFile } from "obsidian";
import {
  followAnchors,
  getAnchorStatus,
  type AnchorSnapshot,
  type AnchorStatus,
} from "../../../core/generation/outputs/feedback/follow-anchors.ts";
import { moveSpan, type Span } from "../../../core/markdown/spans.ts";
import { getPassageSpan, joinNote, type Passage } from "../../../core/passage/passage.ts";
import { getOverlay, setOverlay } from "../../../hosts/obsidian/editor/overlay-field.ts";
import {
  listNoteEditors,
  type EditorPassageRange,
  type TrackedPassage,
} from "../../../hosts/obsidian/editor/tracked-passage.ts";
import type { NoteEditor } from "../history/open-note.ts";
import { findHidingBlocks } from "./hidden-marks.ts";
import { createMarksOverlay, type MarksOverlay } from "./marks-overlay.ts";

/** Transactions move the marks at once. Their text is compared only after this pause in typing. */
const REFRESH_DELAY_MS = 250;

/** The marks of one reply in its note. An anchor is identified by its index in the `ranges` that it was created with. */
export interface NoteMarks {
  /** Draws the marks in the note's editor, and updates their status. */
  refresh(): void;
  getStatus(anchorIndex: number): AnchorStatus;
  /** The passage as it is now. Null if no editor has it. */
  locatePassage(): EditorPassageRange | null;
  setActive(anchorIndices: readonly number[]): void;
  /** Opens the note and moves the cursor to the anchor. Resolves to false if the note has no editor. */
  reveal(anchorIndex: number): Promise<boolean>;
  dispose(): void;
}

interface NoteMarksOptions {
  readonly app: App;
  readonly file: TFile | null;
  readonly trackedPassage: TrackedPassage;
  readonly passage: Passage;
  /** Offsets in the text of `passage`. */
  readonly ranges: readonly Span[];
  onStatusChange(): void;
  /** The user moved the cursor into an anchor. */
  onCursorEnter(anchorIndex: number): void;
}

export function createNoteMarks(options: NoteMarksOptions): NoteMarks {
  const { app, trackedPassage, passage } = options;
  const anchorRanges = options.ranges.map((range) => moveSpan(range, passage.noteBefore.length));
  const original: AnchorSnapshot = { noteText: joinNote(passage), ranges: anchorRanges };
  const owner = {};
  let current = original;
  let activeIndices: readonly number[] = [];
  let markedView: EditorView | null = null;
  let isDisposed = false;

  const scheduleRefresh = debounce(() => void refresh(), REFRESH_DELAY_MS, true);

  function onUpdate(update: ViewUpdate): void {
    const overlay = getOwnOverlay(update.view);
    if (overlay && findHidingBlocks(update.view.state, overlay.ranges).join() !== overlay.blockStarts.join())
      drawMarks(update.view, overlay.ranges);
    if (update.docChanged) return void scheduleRefresh();
    if (!update.transactions.some((transaction) => transaction.isUserEvent("select"))) return;
    const { head } = update.state.selection.main;
    const index = getOwnRanges(update.view)?.findIndex(({ from, to }) => from < to && from <= head && head <= to) ?? -1;
    if (index >= 0) options.onCursorEnter(index);
  }

  const getOwnOverlay = (view: EditorView) => getOverlay(view.state, owner) as MarksOverlay | undefined;
  const getOwnRanges = (view: EditorView) => getOwnOverlay(view)?.ranges ?? null;

  function drawMarks(view: EditorView, ranges: readonly Span[]): void {
    const input = { ranges, activeIndices, blockStarts: findHidingBlocks(view.state, ranges) };
    view.dispatch({ effects: setOverlay.of({ owner, overlay: createMarksOverlay(view.state.doc, input, onUpdate) }) });
  }

  function removeMarks(): void {
    if (markedView && getOwnRanges(markedView))
      markedView.dispatch({ effects: setOverlay.of({ owner, overlay: null }) });
    markedView = null;
  }

  /** The marks can outlast the passage, so an editor in which it is lost also counts. */
  function findEditor(): NoteEditor | null {
    const { status, range } = trackedPassage.locate();
    if (status !== "lost") return range;
    return listNoteEditors(app).find(({ info }) => info.file === options.file && info.getMode() === "source") ?? null;
  }

  /** Updates `current` and the marks. Returns the editor that has them. */
  function refresh(): NoteEditor | null {
    const editor = isDisposed ? null : findEditor();
    if (editor?.view !== markedView) removeMarks();
    if (!editor) return null;
    markedView = editor.view;
    current = followAnchors(original, current, markedView.state.doc.toString(), getOwnRanges(markedView));
    drawMarks(markedView, current.ranges);
    options.onStatusChange();
    return editor;
  }

  // An editor's state is discarded when its tab opens another note.
  const workspaceListeners = [
    app.workspace.on("file-open", scheduleRefresh),
    app.workspace.on("layout-change", scheduleRefresh),
  ];

  return {
    refresh,
    getStatus: (anchorIndex) => getAnchorStatus(original, current, anchorIndex),
    locatePassage() {
      const { range } = trackedPassage.locate();
      const editor = findEditor();
      if (range || !editor) return range;
      // A sync replaced the note and changed the passage, so only the diff can follow it.
      const start = { ...original, ranges: [getPassageSpan(passage)] };
      const [followedRange] = followAnchors(start, start, editor.view.state.doc.toString(), null).ranges;
      return followedRange ? { ...editor, ...followedRange } : null;
    },
    setActive(anchorIndices) {
      activeIndices = anchorIndices;
      const ranges = markedView && getOwnRanges(markedView);
      if (markedView && ranges) drawMarks(markedView, ranges);
    },
    async reveal(anchorIndex) {
      if (!trackedPassage.isPartialEditor) await trackedPassage.revealNote();
      const view = refresh()?.view;
      const range = current.ranges[anchorIndex];
      if (!view || !range) return false;
      view.dispatch({
        selection: { anchor: range.from },
        effects: EditorView.scrollIntoView(range.from, { y: "center" }),
      });
      view.focus();
      return true;
    },
    dispose() {
      isDisposed = true;
      scheduleRefresh.cancel();
      for (const listener of workspaceListeners) app.workspace.offref(listener);
      removeMarks();
    },
  };
}
