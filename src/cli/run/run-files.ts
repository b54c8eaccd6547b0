/** `run` on several files or a directory. Each file's output is printed as soon as those before it have been. */
import { formatCount } from "../../core/base/format.ts";
import { createError, createInfo, createSuccess, type Problem, type Result } from "../../core/base/problem.ts";
import { getConcurrency } from "../../core/providers/concurrency.ts";
import { createBatch, formatRemainingTime } from "../../core/runs/batch/batch.ts";
import { createJournalWriter } from "../../core/runs/batch/journal-writer.ts";
import {
  isWithoutText,
  NO_TEXT_CODE,
  parseRunnableNote,
  runNoteAttempt,
  type FinishedNote,
} from "../../core/runs/batch/run-note.ts";
import type { UndoJournal } from "../../core/runs/batch/undo-journal.ts";
import { getUsableReview } from "../../core/runs/state.ts";
import type { CliArguments } from "../arguments.ts";
import { readInput } from "../input.ts";
import { createFailureReport, escapeControlCharacters, printReport, type CommandReport } from "../report.ts";
import type { Terminal } from "../terminal.ts";
import { openUndoHistory } from "../undo-history.ts";
import { formatProgress } from "./file-report.ts";
import { listInputFiles, type InputFile } from "./list-files.ts";
import { finishFile, formatRunStart, printStatus } from "./run-file.ts";
import { openRunSetup, type CliRunSetup } from "./setup.ts";

/** The most reports that wait in memory for an earlier file to finish. */
const MAX_BUFFERED_REPORTS = 256;

const STOPPED = createError("stopped", "Stopped before this file was sent.");
const ALREADY_WRITTEN = createInfo("already-written", "An interrupted run of this command has written this file.");
const EMPTY_NOTE = createInfo(NO_TEXT_CODE, "The note has no text to send, and was skipped.");

/** Returns a function that prints reports in the order of their indices. It waits while too many are buffered. */
function createOrderedPrinter(print: (report: CommandReport) => void) {
  const reports = new Map<number, CommandReport>();
  let nextIndex = 0;
  let flushed = Promise.withResolvers<void>();
  return async (index: number, report: CommandReport): Promise<void> => {
    reports.set(index, report);
    for (let next; (next = reports.get(nextIndex)); reports.delete(nextIndex++)) print(next);
    flushed.resolve();
    flushed = Promise.withResolvers();
    while (reports.has(index) && reports.size > MAX_BUFFERED_REPORTS) await flushed.promise;
  };
}

function addPath(report: CommandReport, path: string): CommandReport {
  const { ok, text, json, problems } = report;
  return {
    ok,
    text: text && `==> ${escapeControlCharacters(path)} <==\n${text}${text.endsWith("\n") ? "" : "\n"}`,
    json: json.map((line) => ({ path, ...line })),
    problems: problems.map((problem) => ({ path, ...problem })),
  };
}

function describeOutcome(args: CliArguments, report: CommandReport, outcome: Result<FinishedNote>): string {
  if (!outcome.ok) return report.ok ? "skipped" : "failed";
  const { session, generation } = outcome.value;
  if (generation.status !== "ready") return "failed";
  if (!args.values.write) return "done";
  if (!report.ok) return "not written";
  return getUsableReview(session.getState())?.getChanges().length === 0 ? "unchanged" : "written";
}

async function runBatch(
  terminal: Terminal,
  args: CliArguments,
  setup: CliRunSetup,
  files: readonly InputFile[],
  journal: UndoJournal | null,
): Promise<CommandReport> {
  const { interruptSignal, attemptOptions: attempt } = setup;
  const { resolvePath } = openUndoHistory(terminal.node);
  const writtenPaths = await journal?.listWrittenPaths();
  const filesByPath = new Map(files.map((file) => [file.path, file]));
  const reportedIndices = new Set<number>();
  const countsByOutcome = new Map<string, number>();
  let isSuccess = true;
  const printInOrder = createOrderedPrinter((report) => printReport(terminal, report, args.values.json ?? false));

  async function runNote(path: string, signal: AbortSignal): Promise<Result<FinishedNote>> {
    const { problem, isNamed } = filesByPath.get(path) ?? {};
    if (problem) return { ok: false, problem };
    if (writtenPaths?.size && writtenPaths.has(await resolvePath(path))) return { ok: false, problem: ALREADY_WRITTEN };
    const source = await readInput(terminal, path);
    const noteFile = source.ok ? parseRunnableNote(source.value, isNamed ? args.values.instruction : "") : source;
    if (!noteFile.ok)
      return noteFile.problem.code === NO_TEXT_CODE && !isNamed ? { ok: false, problem: EMPTY_NOTE } : noteFile;
    const session = setup.createSession(
      noteFile.value.passage,
      journal && createJournalWriter(journal, path, noteFile.value),
    );
    const note = await runNoteAttempt(noteFile.value, session, {
      signals: [signal],
      attempt,
      onProgress: (progress) =>
        printStatus(terminal, formatProgress(progress) && `${path}: ${formatProgress(progress)}`),
    });
    if (isNamed || !isWithoutText(note.generation.problem)) return createSuccess(note);
    session.dispose();
    return { ok: false, problem: EMPTY_NOTE };
  }

  /** The report of a file that was not sent. An `info` means that there was nothing to do. */
  async function createUnsentReport(file: InputFile, problem: Problem): Promise<CommandReport> {
    const source = file.problem ? null : await readInput(terminal, file.path);
    const ok = problem.severity === "info";
    const fields = { ...(ok && { status: "ready" }), output: setup.outputKind, text: source?.ok ? source.value : "" };
    return { ...createFailureReport("run", problem, fields), ok };
  }

  async function reportFile(index: number, outcome: Result<FinishedNote>): Promise<void> {
    const file = files[index];
    if (!file) return;
    const report = outcome.ok
      ? await finishFile(terminal, args, outcome.value, file.path, [])
      : await createUnsentReport(file, outcome.problem);
    const label = describeOutcome(args, report, outcome);
    reportedIndices.add(index);
    countsByOutcome.set(label, (countsByOutcome.get(label) ?? 0) + 1);
    isSuccess &&= report.ok;
    const remainingMs = reportedIndices.size < files.length ? batch.estimateRemainingMs() : null;
    const suffix = remainingMs === null ? "" : `, ${formatRemainingTime(remainingMs)}`;
    if (!interruptSignal.aborted)
      printStatus(terminal, `[${reportedIndices.size}/${files.length}] ${file.path}: ${label}${suffix}`);
    // Each JSON line is complete. Standard error has the skill's problems once.
    const json = report.json.map((line) => ({ ...line, problems: [...setup.problems, ...report.problems] }));
    await printInOrder(index, addPath({ ...report, json }, file.path));
  }

  const batch = createBatch(files, {
    timers: terminal.node.timers,
    getConcurrency: () => getConcurrency(setup.target.endpoint.connection),
    runNote,
    onNoteFinished: reportFile,
  });
  printStatus(terminal, `${formatRunStart(setup)}, for ${formatCount(files.length, "file")}…`);
  printReport(terminal, { ok: true, text: "", json: [], problems: setup.problems }, false);
  interruptSignal.addEventListener("abort", () => batch.cancel());
  if (!interruptSignal.aborted) batch.enqueue(files.keys());
  batch.resume();
  await batch.waitUntilIdle();
  for (const index of files.keys())
    if (!reportedIndices.has(index)) await reportFile(index, { ok: false, problem: STOPPED });

  const counts = [...countsByOutcome].map(([label, count]) => `${count.toLocaleString("en")} ${label}`);
  printStatus(terminal, `${formatCount(files.length, "file")}: ${counts.join(", ")}.`);
  if (journal && interruptSignal.aborted) printStatus(terminal, "To resume, run the same command again.");
  if (await journal?.hasRecords()) printStatus(terminal, "To restore the written files, run: skill-runner undo");
  return { ok: isSuccess, text: "", json: [], problems: [] };
}

export async function runSkillOnFiles(terminal: Terminal, args: CliArguments): Promise<CommandReport> {
  const { values, operands } = args;
  const [skillName, ...paths] = operands;
  if (values.out !== undefined)
    return createFailureReport(
      "run",
      createError("usage", "--out takes the result of one file. See skill-runner --help."),
    );
  const files = await listInputFiles(terminal.node, paths);
  if (files.length === 0)
    return createFailureReport("run", createError("no-files", `There is no .md file in ${paths.join(", ")}.`));
  const setup = await openRunSetup(terminal, args);
  if (!setup.ok) {
    const report = createFailureReport("run", setup.problem);
    return { ...report, json: files.flatMap(({ path }) => addPath(report, path).json) };
  }
  if (!values.write) return runBatch(terminal, args, setup.value, files, null);

  const command = [skillName, values.instruction, values.output, paths.map((path) => terminal.node.path.resolve(path))];
  const resumed = await openUndoHistory(terminal.node).resumeJournal(command);
  if (!resumed.ok) return createFailureReport("run", resumed.problem);
  const report = await runBatch(terminal, args, setup.value, files, resumed.value.journal);
  if (!setup.value.interruptSignal.aborted) await resumed.value.finish();
  return report;
}
