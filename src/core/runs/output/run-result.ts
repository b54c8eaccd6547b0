/** The result of a run on a whole note, as the command line and `api.run` return it. */
import { createError, createInfo, createWarning, type Problem } from "../../base/problem.ts";
import { applyChanges, type Change } from "../../diff/changes.ts";
import type { OutputKind } from "../../generation/request.ts";
import type { GenerationResult } from "../../generation/result.ts";
import { listMeaningProblems } from "../meaning/status.ts";
import { listDefaultRejections } from "../default-rejections.ts";
import type { NoteFile } from "../note-file.ts";
import type { Review } from "../review.ts";
import { getUsableReview, type RunState } from "../state.ts";
import { getQuestions, getReplyText } from "./conversation.ts";
import { KIND_OUTPUTS, NO_KIND_OUTPUT, type KindOutput } from "./kind-output.ts";

const JSON_STATUSES = {
  ready: "ready",
  "cut-off": "cut-off",
  refused: "refused",
  partial: "failed",
  failed: "failed",
  stopped: "failed",
} as const;

export interface RunResultFields extends Pick<KindOutput, "changes" | "comments"> {
  readonly status: (typeof JSON_STATUSES)[GenerationResult["status"]];
  /** The note's content with `changes` applied. */
  readonly text: string;
  readonly output: OutputKind;
  readonly reply: string;
  /** The changes that started rejected and are not in `changes`. Absent if there are none. */
  readonly rejected?: readonly (Change & Pick<Problem, "code" | "message">)[];
}

export interface RunResult extends Pick<KindOutput, "diff"> {
  readonly fields: RunResultFields;
  readonly problems: readonly Problem[];
  /** Whether there is finished text that applies to the note. Otherwise `fields.text` is the input. */
  readonly hasOutput: boolean;
}

function listRejectedChanges(noteFile: NoteFile, review: Review | null): NonNullable<RunResultFields["rejected"]> {
  const entries = listDefaultRejections(review)
    .flatMap(({ code, message, changes }) => changes.map((index) => ({ index, code, message })))
    .sort((first, second) => first.index - second.index);
  const changes = noteFile.mapChanges(entries.flatMap(({ index }) => review?.getChanges()[index] ?? []));
  return entries.map(({ code, message }, index) => ({ ...(changes[index] as Change), code, message }));
}

/** `generation` is that of the selected attempt of `state`. */
export function describeRunResult(noteFile: NoteFile, state: RunState, generation: GenerationResult): RunResult {
  const review = getUsableReview(state);
  const output = state.input.outputKind;
  const { changes, diff, comments, problem } = review ? KIND_OUTPUTS[output](noteFile, review) : NO_KIND_OUTPUT;
  const problems = [...generation.warnings];
  if (generation.commentary) problems.push(createInfo("commentary", `The model also said: ${generation.commentary}`));
  if (generation.status !== "ready")
    problems.push(generation.problem ?? createError("stopped", "Stopped before the reply was complete."));
  problems.push(...(review?.getFindings().map(({ code, message }) => createWarning(code, message)) ?? []));
  problems.push(...listMeaningProblems(state.meaningStatus));
  problems.push(...listDefaultRejections(review).map(({ code, message }) => createWarning(code, message)));
  if (getQuestions(state) !== null) problems.push(createWarning("questions", "The model asked questions."));
  if (problem) problems.push(problem);
  const status = problem ? "failed" : JSON_STATUSES[generation.status];
  const [text, reply] = [applyChanges(noteFile.source, changes), getReplyText(state, generation)];
  const rejected = listRejectedChanges(noteFile, review);
  return {
    fields: { status, text, changes, output, reply, ...(rejected.length > 0 && { rejected }), comments },
    problems,
    diff,
    hasOutput: !!review && !problem,
  };
}
