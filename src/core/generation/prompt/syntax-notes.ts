export interface SyntaxNote {
  readonly name: string;
  readonly text: string;
}

interface SyntaxNoteRule extends SyntaxNote {
  /** Matches a use of the syntax, in the passage or the instruction. */
  readonly syntaxPattern: RegExp;
  /** Matches an instruction that requests the syntax. */
  readonly instructionPattern: RegExp;
}

const SYNTAX_RULES: readonly SyntaxNoteRule[] = [
  {
    name: "Tasks syntax",
    syntaxPattern: /(?:[-*+]|\d[.)]) \[.\] .{0,500}?[📅⏳🛫✅➕❌🔁🔺⏫🔼🔽⏬🆔⛔🏁]|(?:```|~~~) ?tasks\b/u,
    instructionPattern:
      /\btasks (?:plugin|syntax|format|query|block)|\b(?:recurring|repeating) task|\b(?:tasks?|to-?dos?)\b.{0,80}\b(?:due|priorit)/i,
    text: `A task is one line: "- [ ] description", then its fields. "[x]" is done, "[/]" in progress, "[-]" cancelled.
Fields stand at the end of the line, with nothing but tags or a ^block-id after them: 📅 due, ⏳ scheduled, 🛫 start, ➕ created, ✅ done and ❌ cancelled, each with a YYYY-MM-DD date; 🔁 with a rule such as "every week"; one priority of 🔺 ⏫ 🔼 🔽 ⏬; 🆔 with an id and ⛔ with the ids it waits for.
Reword only the description. Keep the checkbox and every field exactly, and invent no date.
A \`\`\`tasks block is a query with one instruction on each line, such as "not done", "due before tomorrow" or "sort by priority". It is not prose.`,
  },
  {
    name: "Dataview syntax",
    syntaxPattern: /(?:```|~~~) ?dataview|`\$?= ?[^`=\s]|[\p{L}\p{N}*_]::(?:[ \t]|\[\[)|\[[\p{L}\p{N} _-]{1,40}::/u,
    instructionPattern: /\bdataview|\binline fields?\b/i,
    text: `"key:: value" on a line of its own, and "[key:: value]" or "(key:: value)" within a sentence, are fields that queries read. Keep each key, its two colons, its brackets and its value exactly.
Inline code that starts with "=" or "$=", such as \`= this.file.name\`, is a query.
A \`\`\`dataview block starts with LIST, TABLE, TASK or CALENDAR, then at most one FROM (#tag, "folder" or [[note]]), then any of WHERE, SORT, GROUP BY, FLATTEN and LIMIT. A \`\`\`dataviewjs block is JavaScript. Leave queries as they are unless asked to change them.`,
  },
  {
    name: "Templater syntax",
    syntaxPattern: /<%[*+_-]?[\s\w]/,
    instructionPattern: /\btemplater\b/i,
    text: `"<% expression %>" inserts a value and "<%* statements %>" runs JavaScript. A "-" or "_" just inside a tag trims the whitespace beside it.
Common calls: tp.file.title, tp.date.now("YYYY-MM-DD"), tp.file.cursor(), tp.frontmatter.key.
Copy each tag character for character, with its straight quotes and in its order, and reword only the text between tags. Never replace a tag by the value it would give.`,
  },
  {
    name: "Callout syntax",
    syntaxPattern: /> ?\[![\w-]{1,40}[\]|]/,
    instructionPattern: /\b(?:callout|admonition)s?\b/i,
    text: `A callout is a quote whose first line is "> [!type] Optional title". Types include note, tip, info, question, warning, danger, example and quote. A "-" or "+" right after the bracket makes it foldable.
Every line of it starts with ">", empty ones too. Keep the type and the fold sign as they are, untranslated.`,
  },
];

/** Selects the notes on plugin syntax that a rewrite must preserve or produce, whatever plugins are installed. */
export const selectSyntaxNotes = (passage: string, instruction: string): SyntaxNote[] =>
  SYNTAX_RULES.filter(
    ({ syntaxPattern, instructionPattern }) =>
      syntaxPattern.test(passage) || syntaxPattern.test(instruction) || instructionPattern.test(instruction),
  ).map(({ name, text }) => ({ name, text }));
