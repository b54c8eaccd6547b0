import type { EditorView } from "@codemirror/view";
import type { App, Editor, MarkdownFileInfo, TFile } from "obsidian";
import { createFailure, createInfo, createSuccess, type Problem, type Result } from "../../../core/base/problem.ts";
import { getNoteContext } from "../../../core/generation/prompt/note-context.ts";
import type { Span } from "../../../core/markdown/spans.ts";
import { joinSelections } from "../../../core/passage/gaps.ts";
import {
  createTooLargeFailure,
  MAX_PASSAGE_CHARS,
  selectPassage,
  type Passage,
} from "../../../core/passage/passage.ts";
import type { Settings } from "../../../core/settings/schema.ts";
import { getEditorView, getTableCellView } from "../private-api.ts";
import { trackPassage, type EditorPassageRange, type TrackedPassage } from "./tracked-passage.ts";

/** A passage that was read from an editor and is tracked there until `trackedPassage.release` is called. */
export interface CapturedPassage {
  readonly passage: Passage;
  /** Present if there were several selections. */
  readonly gaps?: readonly Span[];
  /** `passage` is the result of another run, and the tracked range still has the text that it will replace. */
  readonly isUnwritten?: boolean;
  readonly noteContext: string;
  readonly trackedPassage: TrackedPassage;
  /** Null in an editor without a file, such as a canvas card. */
  readonly file: TFile | null;
  readonly noteName: string;
  /** Notices about the selection, for the preview. */
  readonly problems: readonly Problem[];
}

/** The document of a table cell's editor has no table syntax, so only the DOM shows that it is a cell. */
export const isTableCellView = (view: EditorView): boolean => view.dom.closest("td, th, .table-cell-wrapper") !== null;

/** Reads the passage at a range from the editor's current document. */
export function readEditorPassage({
  view,
  from: anchor,
  to: head,
}: EditorPassageRange): ReturnType<typeof selectPassage> {
  const selection = selectPassage(view.state.doc.toString(), anchor, head);
  if (!isTableCellView(view)) return selection;
  // A cell's document has real line breaks, which are `<br>` in the note. The passage has the note's form.
  const source = view.state.doc.toString().replaceAll("\n", "<br>");
  const toSourceOffset = (offset: number) => view.state.sliceDoc(0, offset).replaceAll("\n", "<br>").length;
  const { passage } = selectPassage(source, toSourceOffset(selection.from), toSourceOffset(selection.to));
  return { ...selection, passage: { ...passage, blockContext: "cell" } };
}

export function captureRange(
  app: App,
  range: EditorPassageRange,
  scope: Settings["noteContext"],
): Result<CapturedPassage> {
  const { from, to, passage } = readEditorPassage(range);
  if (to - from > MAX_PASSAGE_CHARS) return createTooLargeFailure();
  return createSuccess({
    passage,
    noteContext: scope === "none" ? "" : getNoteContext(range.view.state.doc.toString(), from, to, scope),
    trackedPassage: trackPassage(app, { ...range, from, to }),
    file: range.info.file,
    noteName: range.info.file?.basename ?? "",
    problems: [],
  });
}

export function captureSelection(
  app: App,
  editor: Editor,
  ctx: MarkdownFileInfo,
  scope: Settings["noteContext"],
): Result<CapturedPassage> {
  const view = getTableCellView(editor) ?? getEditorView(editor);
  if (!view)
    return createFailure("no-editor", "This editor cannot be followed, so a result could not be written to it safely.");
  const { main, ranges } = view.state.selection;
  // The offsets in a cell's document are not those of its passage, which has `<br>` for each line break.
  const canJoin = ranges.length > 1 && !(isTableCellView(view) && view.state.doc.lines > 1);
  const joined = canJoin ? joinSelections(view.state.doc.toString(), ranges) : null;
  const { from, to } = joined ?? main;
  const captured = captureRange(app, { view, info: ctx, from, to }, scope);
  if (captured.ok && joined?.gaps.length) return createSuccess({ ...captured.value, gaps: joined.gaps });
  if (!captured.ok || joined || ranges.length === 1) return captured;
  const problem = createInfo(
    "selections",
    `There were ${ranges.length} selections. Only the main one is used and written.`,
  );
  return createSuccess({ ...captured.value, problems: [problem] });
}
