/** Finds the editors in which a run's suggestions are drawn. */
import type { EditorView } from "@codemirror/view";
import type { App } from "obsidian";
import type { Span } from "../../../core/markdown/spans.ts";
import { getPassageSpan, joinNote } from "../../../core/passage/passage.ts";
import type { CapturedPassage } from "../../../hosts/obsidian/editor/capture.ts";
import { listNoteEditors } from "../../../hosts/obsidian/editor/tracked-passage.ts";
import { findCellOffset } from "../../../hosts/obsidian/editor/write-changes.ts";
import { getTableCellView } from "../../../hosts/obsidian/private-api.ts";

export interface PassageEditors {
  /** The passage when the review began. */
  readonly origin: Span & { readonly view: EditorView };
  listViews(): EditorView[];
  /** Whether `view` still shows the passage's note. A tab reuses its view for the next note. */
  includesView(view: EditorView): boolean;
  getOpenCellView(view: EditorView): EditorView | null;
  /** Brings an editor of the note to the front, and returns it. */
  revealView(): Promise<EditorView | undefined>;
}

/** Returns null while no editor has the passage. A passage in a table cell is reviewed in the note's editor. */
export function findPassageEditors(
  app: App,
  { trackedPassage, passage, file }: CapturedPassage,
): PassageEditors | null {
  const listEditors = () => listNoteEditors(app).filter(({ info }) => info.file === file);

  function locateCell(): PassageEditors["origin"] | undefined {
    const { from, to } = getPassageSpan(passage);
    return listEditors().flatMap(({ view }) => {
      const offset = findCellOffset(view, joinNote(passage));
      return offset === null ? [] : { view, from: offset + from, to: offset + to };
    })[0];
  }

  const { isPartialEditor } = trackedPassage;
  const isCell = isPartialEditor && passage.blockContext === "cell";
  const cellOrigin = isCell ? locateCell() : undefined;
  const origin = cellOrigin ?? trackedPassage.locate().range;
  // A cell's own document has line breaks where the passage has `<br>`.
  if (!origin || (isCell && !cellOrigin && origin.view.state.doc.lines > 1)) return null;
  const isConfined = isPartialEditor && !cellOrigin;
  const listViews = () => (isConfined ? [origin.view] : listEditors().map(({ view }) => view));
  return {
    origin,
    listViews,
    includesView: (view) => listViews().includes(view),
    getOpenCellView(view) {
      const editor = listEditors().find((candidate) => candidate.view === view)?.info.editor;
      return editor ? getTableCellView(editor) : null;
    },
    async revealView() {
      const findActiveView = () =>
        listEditors().find(({ info }) => info === app.workspace.activeEditor && info.getMode() === "source")?.view;
      if (!isConfined && !findActiveView()) await trackedPassage.revealNote();
      return findActiveView() ?? listViews()[0];
    },
  };
}
