import { needsAgent } from "../../core/skills/output/needs-agent.ts";
import { getOutputKind } from "../../core/skills/settings.ts";
import { toAbsolutePath } from "../../hosts/node/disk-file-system.ts";
import type { CliArguments } from "../arguments.ts";
import { createFailureReport, escapeControlCharacters, type CommandReport } from "../report.ts";
import { openSkillLibrary } from "../skill-library.ts";
import type { Terminal } from "../terminal.ts";

const MAX_NAME_WIDTH = 28;
const MAX_DESCRIPTION_WIDTH = 90;

export async function runListCommand(terminal: Terminal, args: CliArguments): Promise<CommandReport> {
  const library = await openSkillLibrary(terminal, args);
  if (!library.ok) return createFailureReport("list", library.problem);
  const { skills: all, problems } = await library.value.list();
  const skills = all
    .filter((skill) => skill.invocable)
    .map((skill) => {
      const { name, description, path, source } = skill;
      // Only the JSON has the guesses, which read each skill's body.
      const guesses = args.values.json && {
        output: getOutputKind(skill, library.value.settings),
        needsAgent: needsAgent(skill),
      };
      return { name, description, path, source, ...guesses };
    });
  const width = Math.min(
    MAX_NAME_WIDTH,
    skills.reduce((maxLength, { name }) => Math.max(maxLength, name.length), 0),
  );
  const lines = skills.map(({ name, description, source }) => {
    const line = description.replace(/\s+/g, " ");
    const truncated = line.length > MAX_DESCRIPTION_WIDTH ? `${line.slice(0, MAX_DESCRIPTION_WIDTH - 1)}…` : line;
    return `${name.padEnd(width)}  [${source}] ${truncated}\n`;
  });
  // A broken skill does not fail the command. A `--skills` directory that cannot be opened does.
  const requestedPaths = (args.values.skills ?? []).map((directory) => toAbsolutePath(terminal.node, directory));
  const isComplete = !problems.some(({ severity, path = "" }) => severity === "error" && requestedPaths.includes(path));
  return { ok: isComplete, text: escapeControlCharacters(lines.join("")), json: [{ skills, problems }], problems };
}
