import { formatCount } from "../base/format.ts";
import { compareByPath } from "../base/paths.ts";
import type { Problem } from "../base/problem.ts";

/** Counts the notes in the agent tree. The default root and the helper skill are generated, and are not counted. */
export type NoteCounts = Readonly<Record<"skills" | "agents" | "policies" | "commands", number>>;

export const ZERO_NOTE_COUNTS: NoteCounts = { skills: 0, agents: 0, policies: 0, commands: 0 };

export const isError = (problem: Problem): boolean => problem.severity === "error";

const SEVERITY_RANK = { error: 0, warning: 1, info: 2 };

/** Returns a copy sorted by severity, errors first, and then by path. */
export const sortProblems = (problems: readonly Problem[]): Problem[] =>
  [...problems].sort(
    (a, b) =>
      SEVERITY_RANK[a.severity] - SEVERITY_RANK[b.severity] || compareByPath({ path: "", ...a }, { path: "", ...b }),
  );

/** Returns text such as "2 skills, 1 agent and 1 policy". */
export function formatNoteCounts({ skills, agents, policies, commands }: NoteCounts): string {
  const parts = [
    formatCount(skills, "skill"),
    formatCount(agents, "agent"),
    formatCount(policies, "policy", "policies"),
    ...(commands > 0 ? [formatCount(commands, "command")] : []),
  ];
  return `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}`;
}

export const RELOAD_REMINDER = "Run /reload-plugins in Claude Code to load it.";

export function formatProblemSummary(problems: readonly Problem[], conflictCount = 0): string {
  const errorCount = problems.filter(isError).length;
  const warningCount = problems.filter(({ severity }) => severity === "warning").length;
  const sentences = [
    errorCount > 0 && `${formatCount(errorCount, "error blocks", "errors block")} the export.`,
    conflictCount > 0 && `${formatCount(conflictCount, "conflict")}.`,
    warningCount > 0 && `${formatCount(warningCount, "warning")}.`,
  ];
  return sentences.filter(Boolean).join(" ") || "No problems.";
}
