import { escapeCommentText, EXPORT_MANIFEST_PATH, formatComment } from "../../skills/export-markers.ts";
import { isManualOnly, type AuthoredNote } from "../notes/note.ts";
import { getAncestorChain, type AgentNode, type AgentTree } from "./tree.ts";

export interface AgentProfile {
  /** The policies whose full text is in the prompt: the root's first, then those of each level below. */
  readonly policies: readonly AuthoredNote[];
  /** For a cross-cutting agent: the policies of other subtrees, which the prompt lists by path only. */
  readonly referencedPolicies: readonly { readonly policy: AuthoredNote; readonly scope: AgentNode }[];
  readonly preloadedSkills: readonly AuthoredNote[];
  readonly delegates: readonly AgentNode[];
  readonly specialists: readonly AgentNode[];
}

/** Returns a function that computes an agent's policies, its preloaded skills and the agents that it can call. */
export function createProfileResolver(tree: AgentTree): (agent: AgentNode) => AgentProfile {
  const specialists = tree.agents.filter(({ note }) => note.crosscutting);
  return (agent) => {
    const ancestors = getAncestorChain(agent);
    const externalPolicies = (agent.note.crosscutting ? tree.agents : [])
      .filter((scope) => !ancestors.includes(scope))
      .flatMap((scope) => scope.policies.map((policy) => ({ policy, scope })));
    return {
      policies: [
        ...ancestors.flatMap(({ policies }) => policies),
        ...externalPolicies.map(({ policy }) => policy).filter(({ hard }) => hard),
      ],
      referencedPolicies: externalPolicies.filter(({ policy }) => !policy.hard),
      preloadedSkills: agent.skills.filter((skill) => !isManualOnly(skill)),
      delegates: agent.children.filter(({ note }) => !note.crosscutting),
      specialists: agent.note.crosscutting ? [] : specialists,
    };
  };
}

/** Returns `note.tools`, plus Agent if it can delegate and Skill if it has skills. Null inherits every tool. */
export function resolveAgentTools(
  { note, skills }: AgentNode,
  { delegates, specialists }: AgentProfile,
): string[] | null {
  if (!note.tools) return null;
  const tools = [...note.tools];
  const isMissingTool = (name: RegExp) => !tools.some((tool) => name.test(tool));
  if (delegates.length + specialists.length > 0 && isMissingTool(/^(Agent|Task)(\(|$)/)) tools.push("Agent");
  if (skills.length > 0 && isMissingTool(/^Skill(\(|$)/)) tools.push("Skill");
  return tools;
}

const collapseWhitespace = (text: string) => text.replace(/\s+/g, " ");

const formatSection = (title: string, introduction: string, items: readonly string[], separator = "\n") =>
  items.length > 0 ? [`## ${title}`, introduction, items.join(separator)] : [];

/** Refers to the manifest instead of containing the vault's path, because agent files are shared between machines. */
const VAULT_LOCATION_TEXT =
  "These instructions come from notes in an Obsidian vault, and note paths are relative to it. If you need the vault, " +
  `its folder is the "vault" field of \${CLAUDE_PLUGIN_ROOT}/${EXPORT_MANIFEST_PATH}. If there is no such field, ask.`;

export function buildAgentPrompt({ note }: AgentNode, profile: AgentProfile, pluginName: string): string {
  const formatAgentItem = ({ note: { name, label, slot, description } }: AgentNode) =>
    collapseWhitespace(`- \`${pluginName}:${name}\` (${label}${slot && `, ${slot}`}): ${description}`);
  return [
    note.body,
    "## The vault",
    VAULT_LOCATION_TEXT,
    ...formatSection(
      "Policies",
      "Follow each of these in everything that you do.",
      profile.policies.map(({ path, body }) => `${formatComment(`policy from ${path}`)}\n${body}`),
      "\n\n",
    ),
    ...formatSection(
      "Your skills",
      "These are loaded already. Use them where they apply.",
      profile.preloadedSkills.map(({ name }) => `- \`${pluginName}:${name}\``),
    ),
    ...formatSection(
      "Delegation",
      "When a task belongs to one of these agents, hand it over with the Agent tool, under the name given here.",
      profile.delegates.map(formatAgentItem),
    ),
    ...formatSection(
      "Specialists",
      "These work across all areas. Call one with the Agent tool when a task needs it, and say which area it is for.",
      profile.specialists.map(formatAgentItem),
    ),
    ...formatSection(
      "Policies of other areas",
      "Before you work in one of these areas, or one beneath it, read its policy in the vault and follow it.",
      profile.referencedPolicies.map(({ policy, scope }) => `- ${scope.note.label}: ${escapeCommentText(policy.path)}`),
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}
