/** What `run` prints about one file. */
import { createInfo, type Problem } from "../../core/base/problem.ts";
import type { Change } from "../../core/diff/changes.ts";
import { SKIPPED_BLOCKS_CODE } from "../../core/generation/blocks/join-parts.ts";
import type { OutputKind } from "../../core/generation/request.ts";
import { TYPOGRAPHY_RESTORED_CODE, type GenerationResult } from "../../core/generation/result.ts";
import type { NoteFile } from "../../core/runs/note-file.ts";
import { describeRunResult } from "../../core/runs/output/run-result.ts";
import type { AttemptProgress, RunState } from "../../core/runs/state.ts";
import type { CliArguments } from "../arguments.ts";
import { escapeControlCharacters } from "../report.ts";
import type { Terminal } from "../terminal.ts";

const PROBLEM_ADVICE: Partial<Record<string, string>> = {
  "too-long": "The flag for parts is --parts.",
  questions: "Answer them in --instruction.",
  [TYPOGRAPHY_RESTORED_CODE]: "To take the model's, list typography in --changes.",
  [SKIPPED_BLOCKS_CODE]: "To send them too, add --all-blocks.",
};

const REJECTION_ADVICE = createInfo("rejected", "To accept the rejected changes too, add --accept-all.");

/** The `[-…-]` and `{+…+}` markers are printed with colour too, for readers who cannot distinguish the colours. */
function formatDiff(passageText: string, changes: readonly Change[], useColor: boolean): string {
  function formatEdit(text: string, ansiColor: number, opening: string, closing: string): string {
    if (text === "") return "";
    const markedText = opening + escapeControlCharacters(text) + closing;
    return useColor ? `\x1b[${ansiColor}m${markedText}\x1b[0m` : markedText;
  }
  let [output, offset] = ["", 0];
  for (const { from, to, insert } of changes) {
    output +=
      escapeControlCharacters(passageText.slice(offset, from)) +
      formatEdit(passageText.slice(from, to), 31, "[-", "-]") +
      formatEdit(insert, 32, "{+", "+}");
    offset = to;
  }
  return `${(output + escapeControlCharacters(passageText.slice(offset))).trimEnd()}\n`;
}

/** Returns an empty string for an event that is not printed. */
export function formatProgress(progress: AttemptProgress): string {
  if (progress.type === "part") return `Part ${progress.index + 1} of ${progress.count}`;
  if (progress.type === "retry") return `${progress.problem.message} Trying again in ${progress.seconds} s.`;
  if (progress.type === "tool") return `The model called ${progress.call.name} ${progress.call.args}`;
  return "";
}

function addAdvice(problem: Problem, kind: OutputKind): Problem {
  const advice = problem.code === "too-long" && kind !== "rewrite" ? undefined : PROBLEM_ADVICE[problem.code];
  return advice ? { ...problem, message: `${problem.message} ${advice}` } : problem;
}

export interface FileReport {
  /** The reply finished, and its result applies to the file. */
  readonly ok: boolean;
  /** What standard output gets without `--json`. */
  readonly text: string;
  /** The fields of the JSON line, except `path` and `problems`. */
  readonly fields: object;
  readonly problems: readonly Problem[];
}

/** `generation` is that of the selected attempt of `state`. */
export function createFileReport(
  terminal: Terminal,
  { values }: CliArguments,
  noteFile: NoteFile,
  state: RunState,
  generation: GenerationResult,
): FileReport {
  const { fields, problems, diff, hasOutput } = describeRunResult(noteFile, state, generation);
  const { text, reply } = fields;
  const useColor = terminal.isStdoutTty && !terminal.node.env.NO_COLOR;
  const isDiff = terminal.isStdoutTty || values.diff;
  const formatOutput = () => {
    if (diff) return isDiff ? formatDiff(diff.text, diff.changes, useColor) : text;
    return `${terminal.isStdoutTty ? escapeControlCharacters(reply) : reply}\n`;
  };
  return {
    ok: fields.status === "ready",
    text: hasOutput ? formatOutput() : "",
    fields,
    problems: [
      ...problems.map((problem) => addAdvice(problem, fields.output)),
      ...(fields.rejected ? [REJECTION_ADVICE] : []),
    ],
  };
}
