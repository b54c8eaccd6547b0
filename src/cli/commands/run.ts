import type { Problem } from "../../core/base/problem.ts";
import { createJournalWriter } from "../../core/runs/batch/journal-writer.ts";
import { parseRunnableNote, runNoteAttempt } from "../../core/runs/batch/run-note.ts";
import type { CliArguments } from "../arguments.ts";
import { readInput } from "../input.ts";
import { createFailureReport, type CommandReport } from "../report.ts";
import { formatProgress } from "../run/file-report.ts";
import { finishFile, formatRunStart, printStatus } from "../run/run-file.ts";
import { openRunSetup } from "../run/setup.ts";
import type { Terminal } from "../terminal.ts";
import { openUndoHistory } from "../undo-history.ts";
import { isDirectory } from "../vault.ts";

/** `path` is null for standard input. */
async function runSkillOnFile(terminal: Terminal, args: CliArguments, path: string | null): Promise<CommandReport> {
  const input = await readInput(terminal, path);
  if (!input.ok) return createFailureReport("run", input.problem);
  const reportFailure = (problem: Problem) => createFailureReport("run", problem, { text: input.value });
  const noteFile = parseRunnableNote(input.value, args.values.instruction);
  if (!noteFile.ok) return reportFailure(noteFile.problem);
  const setup = await openRunSetup(terminal, args);
  if (!setup.ok) return reportFailure(setup.problem);

  const writer =
    args.values.write && path !== null
      ? createJournalWriter(await openUndoHistory(terminal.node).createJournal(), path, noteFile.value)
      : null;
  printStatus(terminal, `${formatRunStart(setup.value)}…`);
  const note = await runNoteAttempt(noteFile.value, setup.value.createSession(noteFile.value.passage, writer), {
    signals: [setup.value.interruptSignal],
    attempt: setup.value.attemptOptions,
    onProgress: (progress) => printStatus(terminal, formatProgress(progress)),
  });
  return finishFile(terminal, args, note, path, setup.value.problems);
}

export async function runSkillCommand(terminal: Terminal, args: CliArguments): Promise<CommandReport> {
  const [, path = "-", ...otherPaths] = args.operands;
  if (path === "-") return runSkillOnFile(terminal, args, null);
  return otherPaths.length > 0 || (await isDirectory(terminal.node, path))
    ? (await import("../run/run-files.ts")).runSkillOnFiles(terminal, args)
    : runSkillOnFile(terminal, args, path);
}
