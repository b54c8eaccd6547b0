/** The label of every source, in order of precedence. */
export const SOURCE_LABELS = {
  vault: "Vault skills folder",
  authored: "Skill notes",
  "vault-claude": "Vault .claude/skills",
  "vault-agents": "Vault .agents/skills",
  "vault-obsidian-agent": "Vault .obsidian-agent/skills",
  "vault-opencode": "Vault .opencode/skills",
  claude: "~/.claude/skills",
  agents: "~/.agents/skills",
  codex: "~/.codex/skills",
  "claude-plugins": "Claude Code plugins",
  commands: "Claude Code commands",
  extra: "Extra folders",
  "built-in": "Built-in",
  generated: "Installed plugins",
} as const;

export type SkillSourceId = keyof typeof SOURCE_LABELS;

export const getSourceLabel = (id: string): string =>
  Object.entries(SOURCE_LABELS).find(([key]) => key === id)?.[1] ?? id;
