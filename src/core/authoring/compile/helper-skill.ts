import { writeFrontMatter } from "../../markdown/front-matter.ts";
import { EXPORT_MANIFEST_PATH, formatComment } from "../../skills/export-markers.ts";
import {
  formatKindTag,
  getNestingKey,
  NOTE_KINDS,
  PASSTHROUGH_KEYS,
  type NoteConvention,
} from "../notes/convention.ts";
import { applyMark } from "../notes/write-mark.ts";
import { HELPER_SKILL_NAME, type CompiledFile } from "../plugin-layout.ts";

const GENERATED_COMMENT = formatComment("Generated from the vault's authoring settings. The next export rewrites it.");

const HELPER_INSTRUCTIONS = `Write one new skill, agent, policy or command as a note in the user's Obsidian vault.

1. Read \${CLAUDE_PLUGIN_ROOT}/${EXPORT_MANIFEST_PATH}. Its "vault" field is the vault's folder, and its "folder" field, unless empty, is the folder within the vault where such notes must be. If either is missing, ask the user.
2. Read conventions.md, which is beside this file.
3. Find out the kind, the name, a description that says when to use it, the parent agent and the instructions. Ask only for what the user has not said.
4. Write the note in the vault. Never write it into this plugin's folder, which is compiled from the notes.
5. Validate with the vault_skills_validate tool. Without that tool, ask the user to run "Validate authored notes" in Obsidian. Fix every error.
6. Export with the vault_skills_export tool, or ask the user to run "Export authored notes" in Obsidian.
7. Ask the user to run /reload-plugins.`;

function buildConventionsDocument(convention: NoteConvention): string {
  const prefix = convention.keyMode === "prefix" ? convention.keyPrefix.trim() : "";
  const formatKeys = (...names: readonly string[]) => names.map((name) => `\`${prefix}${name}\``).join(", ");
  const example: Record<string, unknown> = {};
  applyMark(example, convention, { kind: "skill", parent: "Editor", description: "Cuts words. Use on a long draft." });
  const markerText =
    convention.typeSource === "tag"
      ? `exactly one of these tags in its \`tags\` property: ${NOTE_KINDS.map((kind) => formatKindTag(kind, convention)).join(", ")}`
      : `${formatKeys("type")} set to one of: ${NOTE_KINDS.join(", ")}`;
  const nestingText =
    convention.keyMode === "nested" ? ` Every key below goes under \`${getNestingKey(convention)}\`.` : "";

  return `# How this vault marks its notes

A note counts when it has ${markerText}.${nestingText} Folders give no structure.

\`\`\`markdown
${writeFrontMatter(example, "The instructions go here.").trimEnd()}
\`\`\`

| Key | On | Meaning |
| --- | --- | --- |
| ${formatKeys("parent")} | skill, agent, policy | One quoted wikilink to an agent's note. Without it, the root |
| ${formatKeys("name")} | all but a policy | The file's name by default. Unique, with at least one letter a to z or digit |
| ${formatKeys("description")} | all but a policy | What it does, and when to use it |
| ${formatKeys("id")} | skill, agent | Put before the name |
| ${formatKeys("root")} | agent | true on one agent at most |
| ${formatKeys("label")} | agent | Shown in place of the name |
| ${formatKeys("tools")} | agent | A list. Without it every tool is inherited, and [] allows none |
| ${formatKeys("crosscutting", "slot")} | agent | true offers it to every ordinary agent, under that label |
| ${formatKeys("severity")} | policy | hard also copies it into the cross-cutting agents |

Copied as they are from a skill: ${formatKeys("version", ...PASSTHROUGH_KEYS.skill)}. From a command: ${formatKeys(...PASSTHROUGH_KEYS.command)}. From an agent: ${formatKeys(...PASSTHROUGH_KEYS.agent)}.

An agent preloads its skills and delegates to its agents. Keep agents within two levels of the root. A policy's text goes into its parent and every agent beneath. A command has no parent. Embedded notes, headings and blocks are copied in.`;
}

/** Returns the files of the skill that teaches Claude to add a note, with the keys that `convention` requires. */
export function compileHelperSkill(convention: NoteConvention): CompiledFile[] {
  const description =
    "Creates a skill, agent, policy or command as a note in the user's Obsidian vault, then exports it. Use when the user wants a new one in this plugin.";
  return [
    {
      path: `skills/${HELPER_SKILL_NAME}/SKILL.md`,
      text: writeFrontMatter(
        { name: HELPER_SKILL_NAME, description },
        `${GENERATED_COMMENT}\n\n${HELPER_INSTRUCTIONS}\n`,
      ),
    },
    {
      path: `skills/${HELPER_SKILL_NAME}/conventions.md`,
      text: `${GENERATED_COMMENT}\n\n${buildConventionsDocument(convention)}\n`,
    },
  ];
}
