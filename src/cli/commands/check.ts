import { mapConcurrently } from "../../core/base/concurrency.ts";
import { formatCount } from "../../core/base/format.ts";
import {
  createError,
  createSuccess,
  createWarning,
  getErrorMessage,
  type Problem,
  type Result,
} from "../../core/base/problem.ts";
import { resolveTarget } from "../../core/generation/target.ts";
import { createTooLargeFailure, MAX_PASSAGE_CHARS, selectPassage } from "../../core/passage/passage.ts";
import { judgeReview, UNCHECKED_CODE, type MeaningModel } from "../../core/runs/meaning/judge-edits.ts";
import { CANNOT_JUDGE_CODE, createMeaningJudge } from "../../core/runs/meaning/judge.ts";
import { createReview } from "../../core/runs/review.ts";
import { createRequestScheduler } from "../../core/runs/scheduler.ts";
import { DEFAULT_EXPECTED_CHANGES } from "../../core/skills/expected-changes.ts";
import type { CliArguments } from "../arguments.ts";
import { createCliEndpoint } from "../endpoint.ts";
import { readInput } from "../input.ts";
import { createFailureReport, type CommandReport } from "../report.ts";
import type { Terminal } from "../terminal.ts";

const MAX_PAIRS_BYTES = 100_000_000;

/** A byte order mark and the kind of line end are no part of an edit. */
const normalizeText = (text: string) => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

/** Returns why the model did not judge every sentence, if so, after the findings. */
type PairChecker = (before: string, after: string) => Promise<Problem[]>;

function createPairChecker(args: CliArguments, model: MeaningModel | null): PairChecker {
  const expectedChanges = args.expectedChanges ?? DEFAULT_EXPECTED_CHANGES;
  return async (before, after) => {
    const [passageText, result] = [normalizeText(before), normalizeText(after)];
    if (Math.max(passageText.length, result.length) > MAX_PASSAGE_CHARS) return [createTooLargeFailure().problem];
    const { passage } = selectPassage(passageText, 0, passageText.length);
    const unjudged = createReview({ passage, outputKind: "rewrite", expectedChanges }, result);
    const { review, problem } = model ? await judgeReview(model, unjudged) : { review: unjudged, problem: null };
    return [
      ...review.getFindings().map(({ code, message }) => createWarning(code, message)),
      ...(problem ? [problem] : []),
    ];
  };
}

/** Tests the model before any pair is read, so that a server which is down or a model which is too weak is reported once. */
async function openMeaningModel(terminal: Terminal, args: CliArguments): Promise<Result<MeaningModel>> {
  const unresolved = createCliEndpoint(terminal.node, args);
  if (!unresolved.ok) return unresolved;
  const signal = terminal.createInterruptSignal();
  const target = await resolveTarget(unresolved.value, signal);
  if (!target.ok) return target;
  const { endpoint } = target.value;
  const judge = createMeaningJudge(createRequestScheduler(endpoint.timers));
  const calibration = await judge.calibrate(endpoint, signal);
  return calibration.ok ? createSuccess({ judge, endpoint, signal }) : calibration;
}

/** A line without an `id` is identified by its number. An invalid line is a problem of that line alone. */
async function checkLine(line: string, lineNumber: number, checkPair: PairChecker) {
  const createInvalidPair = (cause: string) => [createError("invalid-pair", `Line ${lineNumber} ${cause}.`)];
  let pair: unknown;
  try {
    pair = JSON.parse(line);
  } catch (error) {
    return { id: lineNumber, problems: createInvalidPair(`is not valid JSON: ${getErrorMessage(error)}`) };
  }
  const { id = lineNumber, before, after } = Object(pair) as Record<string, unknown>;
  const isValid = typeof before === "string" && typeof after === "string";
  return {
    id,
    problems: isValid ? await checkPair(before, after) : createInvalidPair('needs the strings "before" and "after"'),
  };
}

/** Runs the checks of a rewrite on two files, or on each line of `--pairs`. The path "-" is standard input. */
export async function runCheckCommand(terminal: Terminal, args: CliArguments): Promise<CommandReport> {
  const { pairs, meaning } = args.values;
  const texts: string[] = [];
  for (const path of pairs === undefined ? args.operands : [pairs]) {
    const input = await readInput(
      terminal,
      path === "-" ? null : path,
      pairs === undefined ? undefined : MAX_PAIRS_BYTES,
    );
    if (!input.ok) return createFailureReport("check", input.problem);
    texts.push(input.value);
  }
  const model = meaning ? await openMeaningModel(terminal, args) : createSuccess(null);
  if (!model.ok && model.problem.code !== CANNOT_JUDGE_CODE) return createFailureReport("check", model.problem);
  const modelProblems = model.ok ? [] : [model.problem];
  const checkPair = createPairChecker(args, model.ok ? model.value : null);
  const [firstText = "", secondText = ""] = texts;
  if (pairs !== undefined) {
    const lines = [...normalizeText(firstText).split("\n").entries()].filter(([, line]) => line.trim() !== "");
    const json = await mapConcurrently(lines, ([index, line]) => checkLine(line, index + 1, checkPair));
    const text = json.map((line) => `${JSON.stringify(line)}\n`).join("");
    return { ok: model.ok && json.every(({ problems }) => problems.length === 0), text, json, problems: modelProblems };
  }
  const problems = [...(await checkPair(firstText, secondText)), ...modelProblems];
  const ok = problems.length === 0;
  const error = problems.find(({ severity }) => severity === "error");
  if (error) return createFailureReport("check", error);
  const findingCount = problems.filter(({ code }) => code !== CANNOT_JUDGE_CODE && code !== UNCHECKED_CODE).length;
  return {
    ok,
    text: `${findingCount === 0 ? "No findings" : formatCount(findingCount, "finding")}.\n`,
    json: [{ ok, problems }],
    problems,
  };
}
