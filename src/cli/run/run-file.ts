/** The steps of `run` for one file, which a run on many files repeats. */
import { createFailure, createSuccess, type Problem, type Result } from "../../core/base/problem.ts";
import { findReviewReason, type ReviewReason } from "../../core/runs/batch/clean.ts";
import { listWriteActions, type FinishedNote } from "../../core/runs/batch/run-note.ts";
import { listDefaultRejections } from "../../core/runs/default-rejections.ts";
import { getUsableReview } from "../../core/runs/state.ts";
import type { CliArguments } from "../arguments.ts";
import { escapeControlCharacters, type CommandReport } from "../report.ts";
import type { Terminal } from "../terminal.ts";
import { createFileReport } from "./file-report.ts";
import { saveOutput } from "./save-output.ts";
import type { CliRunSetup } from "./setup.ts";

const WRITE_REFUSALS: Record<ReviewReason, string> = {
  unfinished: "the reply did not finish",
  uncertain: "it is uncertain which text of the reply is the result",
  questions: "the model asked questions",
  shorter: "the result is less than half as long. If that is meant, add --allow-shorter",
  findings: "the check has findings",
  unchecked: "the model did not check its meaning",
};

export function printStatus(terminal: Terminal, line: string): void {
  if (line) terminal.writeStderr(`${escapeControlCharacters(line)}\n`);
}

export const formatRunStart = ({ skill, target }: CliRunSetup): string =>
  `Running ${skill.name} on ${target.model.id} (${target.endpoint.connection.name})`;

async function writeIfClean({ values }: CliArguments, { session }: FinishedNote, path: string): Promise<Result<null>> {
  const action = listWriteActions(session.getState().input.outputKind).at(-1);
  const reason = await findReviewReason(session, values["allow-shorter"]);
  if (action && !reason) return session.writeResult(action);
  const refusal = reason ? WRITE_REFUSALS[reason] : "the result is no new version of it";
  return createFailure("not-written", `${path} was not written: ${refusal}.`, path);
}

async function acceptRejectedChanges({ session }: FinishedNote): Promise<void> {
  const changes = listDefaultRejections(getUsableReview(session.getState())).flatMap((rejection) => rejection.changes);
  session.dispatch({ type: "choose", changes, accept: true });
  await session.meaningCheck?.waitUntilIdle();
}

/** Writes the result for `--write` or `--out`, and reports it. `path` is null for standard input. `sharedProblems` come first. */
export async function finishFile(
  terminal: Terminal,
  args: CliArguments,
  note: FinishedNote,
  path: string | null,
  sharedProblems: readonly Problem[],
): Promise<CommandReport> {
  const { noteFile, session, generation } = note;
  if (args.values["accept-all"]) await acceptRejectedChanges(note);
  const { write, out } = args.values;
  const report = createFileReport(terminal, args, noteFile, session.getState(), generation);
  const review = report.ok ? getUsableReview(session.getState()) : null;
  let written = createSuccess(null);
  if (review && write && path !== null) written = await writeIfClean(args, note, path);
  else if (review && out !== undefined) written = await saveOutput(terminal.node, out, review);
  const problems = [...sharedProblems, ...report.problems, ...(written.ok ? [] : [written.problem])];
  return { ok: report.ok && written.ok, text: report.text, json: [{ ...report.fields, problems }], problems };
}
