import { createError, type Problem } from "../../core/base/problem.ts";
import { createFailureReport, escapeControlCharacters, type CommandReport } from "../report.ts";
import type { Terminal } from "../terminal.ts";
import { openUndoHistory } from "../undo-history.ts";

/** Undoes the most recent `--write` that has not been undone. Each further call goes back one more. */
export async function runUndoCommand(terminal: Terminal): Promise<CommandReport> {
  const history = openUndoHistory(terminal.node);
  const journalIds = await history.listJournalIds();
  if (!journalIds.ok) return createFailureReport("undo", journalIds.problem);
  // The handlers keep a signal from ending the process in the middle of a write.
  terminal.createInterruptSignal();
  const report = await history.undoFirst(journalIds.value);
  return report
    ? createUndoReport(report.restoredPaths, report.problems)
    : createUndoReport([], [createError("nothing-to-undo", "There is no --write to undo.")]);
}

function createUndoReport(restored: readonly string[], problems: readonly Problem[]): CommandReport {
  const ok = problems.length === 0;
  const lines = restored.map((path) => `Restored ${escapeControlCharacters(path)}\n`).join("");
  const text = lines || (ok ? "The files of the last --write already have their old text.\n" : "");
  return { ok, text, json: [{ ok, restored, problems }], problems };
}
