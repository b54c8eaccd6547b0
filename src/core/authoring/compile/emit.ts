import { compareByPath } from "../../base/paths.ts";
import { writeFrontMatter } from "../../markdown/front-matter.ts";
import { formatComment } from "../../skills/export-markers.ts";
import type { NoteConvention, NoteFields } from "../notes/convention.ts";
import type { AuthoredNote } from "../notes/note.ts";
import { getSkillOutputDirectory, type CompiledFile } from "../plugin-layout.ts";
import { buildAgentPrompt, createProfileResolver, resolveAgentTools } from "./agent-prompt.ts";
import { compileHelperSkill } from "./helper-skill.ts";
import { getAncestorChain, type AgentNode, type AgentTree } from "./tree.ts";

/**
 * Claude Code ends front matter at the first `---`, even inside a value. The later keys would be lost, and an agent
 * without `tools` has every tool. If `fields` contains `---`, the values are therefore written as JSON, which is valid
 * YAML, with the dashes escaped.
 */
function serializeDocument(fields: NoteFields, body: string): string {
  if (!JSON.stringify(fields).includes("---")) return writeFrontMatter(fields, body);
  const lines = Object.entries(fields).map(
    ([key, value]) => `${key}: ${JSON.stringify(value).replace(/-(?=--)|[\x7f-\x9f\ufffe\uffff]/g, escapeJsonChar)}\n`,
  );
  return `---\n${lines.join("")}---\n${body}`;
}

const escapeJsonChar = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

function createCompiledFile(path: string, frontMatter: NoteFields, note: AuthoredNote, body = note.body): CompiledFile {
  const origin = note.path
    ? `Compiled from ${note.path}. Edit that note, not this file.`
    : "Generated, because no agent note is the root. Make one the root instead of editing this file.";
  return { path, text: serializeDocument(frontMatter, `${formatComment(origin)}\n\n${body}\n`) };
}

/**
 * Prefixes `description` with the labels of the agents from below the root down to `owner`, to tell Claude its area.
 */
export function formatDescription({ description }: AuthoredNote, owner: AgentNode | null): string {
  const ancestors = owner ? getAncestorChain(owner).slice(1) : [];
  return ancestors.length > 0 ? `[${ancestors.map(({ note }) => note.label).join(" / ")}] ${description}` : description;
}

export function compileSkill(skill: AuthoredNote, owner: AgentNode): CompiledFile {
  const frontMatter = { name: skill.name, description: formatDescription(skill, owner), ...skill.passthrough };
  return createCompiledFile(`${getSkillOutputDirectory(skill)}/SKILL.md`, frontMatter, skill);
}

/** Returns the plugin's compiled files, sorted by path. Their content depends on neither the machine nor the time. */
export function emitPluginFiles(
  tree: AgentTree,
  settings: NoteConvention & { readonly pluginName: string },
): CompiledFile[] {
  const { pluginName } = settings;
  const resolveProfile = createProfileResolver(tree);

  function compileAgent(agent: AgentNode): CompiledFile {
    const { note } = agent;
    const profile = resolveProfile(agent);
    const tools = resolveAgentTools(agent, profile);
    const skills = profile.preloadedSkills.map(({ name }) => `${pluginName}:${name}`);
    const frontMatter = {
      name: note.name,
      description: formatDescription(note, agent.parent),
      ...(tools && { tools }),
      ...note.passthrough,
      ...(skills.length > 0 && { skills }),
    };
    return createCompiledFile(
      `agents/${note.name}.md`,
      frontMatter,
      note,
      buildAgentPrompt(agent, profile, pluginName),
    );
  }

  const compileCommand = (note: AuthoredNote) =>
    createCompiledFile(`commands/${note.name}.md`, { description: note.description, ...note.passthrough }, note);

  return [
    ...tree.agents.flatMap((agent) => [
      compileAgent(agent),
      ...agent.skills.map((skill) => compileSkill(skill, agent)),
    ]),
    ...tree.commands.map(compileCommand),
    ...compileHelperSkill(settings),
  ].sort(compareByPath);
}
