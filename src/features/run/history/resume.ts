import { EditorView } from "@codemirror/view";
import { getNoteContext } from "../../../core/generation/prompt/note-context.ts";
import type { RunRecord } from "../../../core/runs/history/record-format.ts";
import { decodeRunState } from "../../../core/runs/history/record.ts";
import type { RunSummary } from "../../../core/runs/history/run-history.ts";
import { locateRun } from "../../../core/runs/history/run-location.ts";
import { trackPassage, type TrackedPassage } from "../../../hosts/obsidian/editor/tracked-passage.ts";
import type { PresenterId, RunHost, RunLaunch } from "../active-run.ts";
import { PRESENTER_FACTORIES } from "../presenters.ts";
import { getNoteName } from "./labels.ts";
import { openNoteEditor } from "./open-note.ts";

const doNothing = () => {};

/** A passage that is in no editor. Its run can be read, copied and sent again, and never writes. */
const createDetachedPassage = (status: "lost" | "gone"): TrackedPassage => ({
  isPartialEditor: true,
  locate: () => ({ status, range: null }),
  createMoveEffect: () => EditorView.announce.of(""),
  recordReplacement: doNothing,
  setHighlighted: doNothing,
  collapseSelection: doNothing,
  revealNote: () => Promise.resolve(),
  release: doNothing,
});

/** `trackedPassage` began on text that the user had edited, which no attempt may replace. */
export function markAsChanged(trackedPassage: TrackedPassage): TrackedPassage {
  let isReplaced = false;
  return {
    ...trackedPassage,
    locate() {
      const { status, range } = trackedPassage.locate();
      return { status: status === "intact" && !isReplaced ? "changed" : status, range };
    },
    recordReplacement(range, doc) {
      isReplaced = true;
      trackedPassage.recordReplacement(range, doc);
    },
  };
}

const isPresenterId = (id: string): id is PresenterId => id in PRESENTER_FACTORIES;

/** Opens the note of a stored run, finds its passage, and returns the launch that continues the run. */
export async function prepareResume(host: RunHost, summary: RunSummary, record: RunRecord): Promise<RunLaunch> {
  const { app, store } = host;
  const editor = await openNoteEditor(app, summary.notePath);
  const note = editor?.view.state.doc.toString() ?? "";
  const range = editor && locateRun(record, note);
  const scope = store.get().noteContext;
  const state = decodeRunState(record, {
    noteBefore: range ? note.slice(0, range.from) : "",
    noteAfter: range ? note.slice(range.to) : "",
    noteContext: range && scope !== "none" ? getNoteContext(note, range.from, range.to, scope) : "",
  });
  const { passage, noteContext } = state.input;
  const launch = { skillName: summary.skillName, restored: { id: summary.id, state } };
  const [file, isUnwritten] = [editor?.info.file ?? null, passage.text !== record.location.anchor.text];
  const capture = { passage, noteContext, file, isUnwritten, noteName: getNoteName(summary), problems: [] };
  if (!range) {
    return {
      ...launch,
      capture: { ...capture, trackedPassage: createDetachedPassage(editor ? "lost" : "gone") },
      // Without the rest of the note, a comment that opens before the passage could not be recognized.
      parameters: { privateSpans: record.location.privateSpans },
      presenterId: "dialog",
    };
  }
  const { from, to, isIntact } = range;
  editor.view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "center" }) });
  const trackedPassage = trackPassage(app, { ...editor, from, to });
  return {
    ...launch,
    capture: { ...capture, trackedPassage: isIntact ? trackedPassage : markAsChanged(trackedPassage) },
    presenterId: isPresenterId(record.presenterId) ? record.presenterId : "dialog",
  };
}
