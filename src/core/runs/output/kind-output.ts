/** What a finished reply means for the input file, by output kind. */
import type { Problem } from "../../base/problem.ts";
import type { Change } from "../../diff/changes.ts";
import { listFeedbackComments } from "../../generation/outputs/feedback/points.ts";
import { mergeProperties } from "../../generation/outputs/properties/rows.ts";
import type { OutputKind } from "../../generation/request.ts";
import { diffWords } from "../../diff/diff.ts";
import type { NoteFile } from "../note-file.ts";
import { listAcceptedChanges, type Review } from "../review.ts";

export interface KindOutput {
  /** Against the file's content. */
  readonly changes: readonly Change[];
  /** What a diff is printed of. Null if standard output gets the reply instead. */
  readonly diff: { readonly text: string; readonly changes: readonly Change[] } | null;
  /** Points of feedback, with offsets in the file's content. */
  readonly comments: readonly { from: number; to: number; text: string }[];
  /** Why the result cannot be applied to the file, or null. */
  readonly problem: Problem | null;
}

export const NO_KIND_OUTPUT: KindOutput = { changes: [], diff: null, comments: [], problem: null };

function describeProperties({ source }: NoteFile, review: Review): KindOutput {
  const merged = mergeProperties(source, review.getResult());
  if (!merged.ok) return { ...NO_KIND_OUTPUT, problem: merged.problem };
  const changes = diffWords(source, merged.value);
  return { ...NO_KIND_OUTPUT, changes, diff: { text: source, changes } };
}

function describeFeedback(noteFile: NoteFile, review: Review): KindOutput {
  const comments = listFeedbackComments(noteFile.passage, review.getResult());
  // Quotations overlap and come in any order, whereas `mapChanges` needs ascending offsets.
  const offsets = comments.flatMap(({ from, to }) => [from, to]).sort((a, b) => a - b);
  const mapped = noteFile.mapChanges(offsets.map((offset) => ({ from: offset, to: offset, insert: "" })));
  const sourceOffsets = new Map(offsets.map((offset, index) => [offset, mapped[index]?.from]));
  const mapOffset = (offset: number) => sourceOffsets.get(offset) ?? offset;
  return {
    ...NO_KIND_OUTPUT,
    comments: comments.map(({ from, to, text }) => ({ from: mapOffset(from), to: mapOffset(to), text })),
  };
}

export const KIND_OUTPUTS: Record<OutputKind, (noteFile: NoteFile, review: Review) => KindOutput> = {
  rewrite: (noteFile, review) => ({
    ...NO_KIND_OUTPUT,
    changes: noteFile.mapChanges(listAcceptedChanges(review)),
    diff: { text: noteFile.passage.text, changes: listAcceptedChanges(review) },
  }),
  feedback: describeFeedback,
  document: () => NO_KIND_OUTPUT,
  properties: describeProperties,
};
