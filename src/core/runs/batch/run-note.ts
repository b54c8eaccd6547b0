/** One attempt on a whole note, with no user interface. */
import { createFailure, createSuccess, type Problem, type Result } from "../../base/problem.ts";
import { ONLY_COMMENTS_CODE } from "../../generation/generate-output.ts";
import type { WriteAction } from "../../generation/outputs/output-handler.ts";
import { getOutputHandler } from "../../generation/outputs/registry.ts";
import type { OutputKind } from "../../generation/request.ts";
import type { GenerationResult } from "../../generation/result.ts";
import { createTooLargeFailure, MAX_PASSAGE_CHARS } from "../../passage/passage.ts";
import { parseNoteFile, type NoteFile } from "../note-file.ts";
import type { RunSession } from "../session.ts";
import type { AttemptOptions, AttemptProgress } from "../state.ts";

export const NO_TEXT_CODE = "no-text";

/** Whether `problem` means that a note has nothing to send. Among many notes, that is no failure. */
export const isWithoutText = (problem: Problem | null): boolean =>
  problem?.code === NO_TEXT_CODE || problem?.code === ONLY_COMMENTS_CODE;

export interface FinishedNote {
  readonly noteFile: NoteFile;
  readonly session: RunSession;
  readonly generation: GenerationResult;
}

/** Fails if the body of `source` is too long, or if it is blank and there is no `instruction` to write from. */
export function parseRunnableNote(source: string, instruction = ""): Result<NoteFile> {
  const noteFile = parseNoteFile(source);
  const { text } = noteFile.passage;
  if (text.length > MAX_PASSAGE_CHARS) return createTooLargeFailure();
  return text.trim() || instruction.trim()
    ? createSuccess(noteFile)
    : createFailure(NO_TEXT_CODE, "There is no text to work on, and no instruction.");
}

/** Runs one attempt of `session` and its checks, which stop when one of `signals` aborts. */
export async function runNoteAttempt(
  noteFile: NoteFile,
  session: RunSession,
  options: {
    signals: readonly AbortSignal[];
    attempt?: AttemptOptions;
    onProgress?: (progress: AttemptProgress) => void;
  },
): Promise<FinishedNote> {
  const { signals, attempt, onProgress } = options;
  const pendingResult = session.startAttempt(attempt, onProgress);
  const stopAttempt = () => {
    session.stopAttempt();
    session.meaningCheck?.stop();
  };
  if (signals.some(({ aborted }) => aborted)) stopAttempt();
  for (const signal of signals) signal.addEventListener("abort", stopAttempt);
  const { generation } = await pendingResult;
  if (signals.some(({ aborted }) => aborted)) stopAttempt();
  await session.meaningCheck?.waitUntilIdle();
  for (const signal of signals) signal.removeEventListener("abort", stopAttempt);
  return { noteFile, session, generation };
}

/** The actions of `kind` that change the note. The last is the default. Empty for feedback. */
export const listWriteActions = (kind: OutputKind): WriteAction[] =>
  getOutputHandler(kind).actions.filter((action) => action.effect !== "copy");
