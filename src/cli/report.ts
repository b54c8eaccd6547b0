import { formatProblem, type Problem } from "../core/base/problem.ts";
import type { Terminal } from "./terminal.ts";

/** A command's output: `text` by default, or one line per element of `json` with `--json`. */
export interface CommandReport {
  readonly ok: boolean;
  readonly text: string;
  readonly json: readonly object[];
  readonly problems: readonly Problem[];
}

/** Replaces control characters other than tab and newline with visible symbols, so that untrusted `text` cannot emit escape sequences. */
export const escapeControlCharacters = (text: string): string =>
  text.replace(/\r\n|[^\P{Cc}\t\n]/gu, (match) => {
    const code = match.charCodeAt(0);
    return match === "\r\n" ? "\n" : String.fromCharCode(code < 32 ? 0x2400 + code : 0xfffd);
  });

const formatStderrLine = (problem: Problem): string =>
  `${problem.severity}: ${escapeControlCharacters(formatProblem(problem))}\n`;

export function printReport(terminal: Terminal, report: CommandReport, isJson: boolean): void {
  terminal.writeStdout(isJson ? report.json.map((line) => `${JSON.stringify(line)}\n`).join("") : report.text);
  terminal.writeStderr(report.problems.map(formatStderrLine).join(""));
}

const EMPTY_AUTHORING_JSON = { ok: false, counts: { skills: 0, agents: 0, policies: 0, commands: 0 } };

const EMPTY_JSON_BY_COMMAND: Record<string, object> = {
  list: { skills: [] },
  inspect: { name: "", description: "", path: "", output: "rewrite", needsAgent: false, references: [], system: "" },
  run: { status: "failed", text: "", changes: [], output: "rewrite", reply: "", comments: [] },
  undo: { ok: false, restored: [] },
  validate: EMPTY_AUTHORING_JSON,
  export: EMPTY_AUTHORING_JSON,
};

/** Creates a failure report whose JSON has the same fields as a success of `command`, so that scripts parse one shape. */
export function createFailureReport(
  command: string | undefined,
  problem: Problem,
  knownFields: object = {},
): CommandReport {
  const problems = [problem];
  return {
    ok: false,
    text: "",
    json: [{ ...(EMPTY_JSON_BY_COMMAND[command ?? ""] ?? { ok: false }), ...knownFields, problems }],
    problems,
  };
}
