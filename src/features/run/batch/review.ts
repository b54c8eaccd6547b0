import { createFailure, createSuccess, type Result } from "../../../core/base/problem.ts";
import { splitFrontMatter } from "../../../core/markdown/front-matter.ts";
import type { NoteResult } from "../../../core/runs/batch/batch-records.ts";
import type { StoredBatch } from "../../../core/runs/batch/stored-batch.ts";
import { captureRange } from "../../../hosts/obsidian/editor/capture.ts";
import type { ActiveRun, RunHost } from "../active-run.ts";
import { openNoteEditor } from "../history/open-note.ts";
import { markAsChanged } from "../history/resume.ts";

/** Opens the stored result of a note as an ordinary run on its body, whose writes go through the batch's undo journal. */
export async function launchReview(
  host: RunHost,
  batch: StoredBatch,
  index: number,
  { noteFile, state }: NoteResult,
): Promise<Result<ActiveRun | null>> {
  const path = batch.definition.entries[index]?.path ?? "";
  const editor = await openNoteEditor(host.app, path);
  if (!editor) return createFailure("missing", `${path} was renamed or deleted.`);
  const text = editor.view.state.doc.toString();
  const capture = captureRange(
    host.app,
    { ...editor, from: splitFrontMatter(text).head.length, to: text.length },
    "none",
  );
  if (!capture.ok) return capture;
  const { passage, trackedPassage } = capture.value;
  const isIntact = passage.text === noteFile.passage.text;
  const run = await host.launchRun({
    capture: { ...capture.value, trackedPassage: isIntact ? trackedPassage : markAsChanged(trackedPassage) },
    skillName: batch.definition.job.skillName,
    restored: { id: `${state.attempts[0]?.startedAt.toString(36)}-batch-${index}`, state },
    writer: batch.results.createReviewWriter(index, noteFile),
    // A review in the note writes each change by itself, which "Undo batch" could not take back.
    presenterId: state.input.outputKind === "feedback" ? undefined : "dialog",
  });
  return createSuccess(run);
}
