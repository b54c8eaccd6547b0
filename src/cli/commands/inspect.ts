import { createPlaceholderRequest } from "../../core/generation/create-request.ts";
import { buildChatRequest } from "../../core/generation/prompt/chat-request.ts";
import { estimateTokens } from "../../core/providers/tokens.ts";
import { needsAgent } from "../../core/skills/output/needs-agent.ts";
import type { CliArguments } from "../arguments.ts";
import { createFailureReport, escapeControlCharacters, type CommandReport } from "../report.ts";
import { openSkillLibrary, type SkillLibrary } from "../skill-library.ts";
import type { Terminal } from "../terminal.ts";

async function inspectSkill(library: SkillLibrary, nameOrPath: string): Promise<CommandReport> {
  const opened = await library.open(nameOrPath);
  if (!opened.ok) return createFailureReport("inspect", opened.problem, { name: nameOrPath, path: nameOrPath });
  const { skill, resolution, outputKind, problems } = opened.value;
  const { name, description, path } = skill;
  const system = buildChatRequest(createPlaceholderRequest({ skill, resolution, outputKind })).system;
  const references = resolution.references.map((file) => ({ path: file.path, hop: file.hop, chars: file.chars }));
  const text = [
    `${name} (${path})`,
    `  output: ${outputKind}${needsAgent(skill) ? ", needs an agent" : ""}`,
    ...references.map((file) => `  sends ${file.path}: hop ${file.hop}, ${file.chars} characters`),
    ...resolution.omitted.map((file) => `  leaves out ${file.path}: ${file.reason}, ${file.chars} characters`),
    `  about ${estimateTokens(system)} tokens in all\n\n${system}\n\n`,
  ];
  return {
    ok: true,
    text: escapeControlCharacters(text.join("\n")),
    json: [
      { name, description, path, output: outputKind, needsAgent: needsAgent(skill), references, problems, system },
    ],
    problems,
  };
}

export async function runInspectCommand(terminal: Terminal, args: CliArguments): Promise<CommandReport> {
  const library = await openSkillLibrary(terminal, args);
  if (!library.ok) return createFailureReport("inspect", library.problem);
  const reports: CommandReport[] = [];
  for (const nameOrPath of args.operands) reports.push(await inspectSkill(library.value, nameOrPath));
  return {
    ok: reports.every((report) => report.ok),
    text: reports.map((report) => report.text).join(""),
    json: reports.flatMap((report) => report.json),
    problems: reports.flatMap((report) => report.problems),
  };
}
