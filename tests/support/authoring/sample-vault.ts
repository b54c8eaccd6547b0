/** `frontMatter` is raw YAML. */
export const createNoteText = (frontMatter: string, body = "Some text.") => `---\n${frontMatter}\n---\n${body}\n`;

const createNoteFactory =
  (type: string) =>
  (keys = "", body?: string) =>
    createNoteText(
      [`type: ${type}`, type === "policy" ? "" : `description: A ${type}.`, keys].filter(Boolean).join("\n"),
      body,
    );

export const createSkillNote = createNoteFactory("skill");
export const createAgentNote = createNoteFactory("agent");
export const createPolicyNote = createNoteFactory("policy");
export const createCommandNote = createNoteFactory("command");

/** A vault that has every kind of note, and validates without a warning. */
export const NEWSROOM_NOTES = {
  "Team/Editor.md": createNoteText(
    "type: agent\ndescription: Edits drafts for print.\ntools: Read, Edit",
    "You edit drafts, and keep the writer's voice.",
  ),
  "Team/Copy desk.md": createNoteText(
    'type: agent\nparent: "[[Editor]]"\ndescription: Checks spelling and house style.\ntools: []',
    "You check the copy.",
  ),
  "Team/Fact checker.md": createNoteText(
    "type: agent\ncrosscutting: true\nslot: facts\ndescription: Checks claims against their sources.",
    "You check each claim.",
  ),
  "Team/Skills/Trim.md": createNoteText(
    'type: skill\nparent: "[[Editor]]"\ndescription: Cuts a draft to length.\nargument-hint: "[words]"',
    "Cut what the reader can do without.\n\n![[House style#Numbers]]",
  ),
  "Team/Skills/Résumé.md": createNoteText(
    "type: skill\ndescription: Sums up a story in three lines.",
    "Sum the story up.",
  ),
  "Team/Policies/Name sources.md": createNoteText("type: policy", "Name the source of every claim."),
  "Team/Policies/Quotes.md": createNoteText(
    'type: policy\nparent: "[[Editor]]"\nseverity: hard',
    "Never change a quotation.",
  ),
  "Team/Policies/Spelling.md": createNoteText('type: policy\nparent: "[[Copy desk]]"', "Use British spelling."),
  "Team/Standup.md": createNoteText(
    "type: command\ndescription: Lists today's stories.",
    "List today's stories on $ARGUMENTS.",
  ),
  "House style.md": "# House style\n\n## Numbers\n\nSpell out one to nine.\n\n## Salaries\n\nNot for export.\n",
};

export const NEWSROOM_FILES = [
  ".claude-plugin/plugin.json",
  ".vault-skills-manifest.json",
  "agents/copy-desk.md",
  "agents/editor.md",
  "agents/fact-checker.md",
  "agents/vault.md",
  "commands/standup.md",
  "skills/new-skill/SKILL.md",
  "skills/new-skill/conventions.md",
  "skills/resume/SKILL.md",
  "skills/trim/SKILL.md",
];
