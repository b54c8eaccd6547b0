import { formatNoteCounts, formatProblemSummary, RELOAD_REMINDER } from "../core/authoring/report.ts";
import { createError, getErrorMessage } from "../core/base/problem.ts";
import { isCommandName, parseArguments, USAGE, type CliArguments } from "./arguments.ts";
import type { AuthoringReport } from "./commands/authoring.ts";
import { createFailureReport, escapeControlCharacters, printReport, type CommandReport } from "./report.ts";
import type { Terminal } from "./terminal.ts";

const toCommandReport = (report: AuthoringReport, suffix: string): CommandReport => ({
  ok: report.ok,
  text: `${escapeControlCharacters(`${formatNoteCounts(report.counts)}. ${formatProblemSummary(report.problems)}${suffix}`)}\n`,
  json: [report],
  problems: report.problems,
});

/** Imports the command's module on demand, so that the other commands are not evaluated. */
async function executeCommand(terminal: Terminal, args: CliArguments): Promise<CommandReport> {
  const vault = { path: args.operands[0] ?? "", configDir: args.values["config-dir"] ?? terminal.configDir };
  const { out = "", force = false, scope } = args.values;
  switch (args.command) {
    case "list":
      return (await import("./commands/list.ts")).runListCommand(terminal, args);
    case "inspect":
      return (await import("./commands/inspect.ts")).runInspectCommand(terminal, args);
    case "run":
      return (await import("./commands/run.ts")).runSkillCommand(terminal, args);
    case "undo":
      return (await import("./commands/undo.ts")).runUndoCommand(terminal);
    case "check":
      return (await import("./commands/check.ts")).runCheckCommand(terminal, args);
    case "install":
      return (await import("./commands/install.ts")).installPlugin(terminal, vault);
    case "validate":
      return toCommandReport(
        await (await import("./commands/authoring.ts")).validateVault(terminal.node, vault, scope),
        "",
      );
    case "export": {
      const report = await (
        await import("./commands/authoring.ts")
      ).exportVault(terminal.node, vault, out, { force, scope });
      return toCommandReport(report, report.ok ? ` Exported to ${out}. ${RELOAD_REMINDER}` : " Nothing was exported.");
    }
  }
}

async function executeArguments(terminal: Terminal, argv: string[]): Promise<CommandReport> {
  const args = parseArguments(terminal.parseArgs, argv);
  if (!args.ok) return createFailureReport(argv.find(isCommandName), args.problem);
  if (typeof args.value === "object") {
    const { command } = args.value;
    return executeCommand(terminal, args.value).catch((error) =>
      createFailureReport(command, createError("internal", getErrorMessage(error))),
    );
  }
  const text = args.value === "help" ? USAGE : `${terminal.version}\n`;
  return { ok: true, text, json: [{ [args.value]: text.trim(), problems: [] }], problems: [] };
}

/** Runs the command in `argv` and returns the exit code: 0 for success, 1 for a failure or refusal, 2 for a usage error. */
export async function runCommandLine(terminal: Terminal, argv: string[]): Promise<number> {
  const report = await executeArguments(terminal, argv);
  printReport(terminal, report, argv.includes("--json"));
  if (report.ok) return 0;
  return report.problems.some((problem) => problem.code === "usage") ? 2 : 1;
}
