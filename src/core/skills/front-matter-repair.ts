// Repairs malformed front matter in a skill file, which would otherwise be sent in the prompt. Never use it on a note.

const OPENING_DELIMITER = /^-{3,}[^\S\n]*\n/;
const FIELD = /^\s*["']?[\w-]+["']?[ \t]*:|^\s*(?:#[^\n]*\n+){1,5}(?:name|description):/;
/** If the opening delimiter is missing or not at the top, only these keys identify a block as front matter. */
const SKILL_FIELD = /^\s*(?:name|description|allowed-tools|argument-hint):/;

/** Text before the block: invisible characters, an HTML comment and a code fence are removed, and a title is kept. */
const PREAMBLE = /^[\s\u200B-\u200D\u2060]*(?:<!--[^]{0,2000}?-->\s*)?(# [^\n]*\n\s*)?(?:(`{3,})[\w-]*\n)?/;
const CLOSING_DELIMITER = /\n(?:[ \t]?-{3,}|\.\.\.)[^\S\n]*(?=\n|$)|\n---(?=[#\p{L}])/u;
/** A paragraph or heading that cannot be a continuation of the YAML. */
const PROSE_START = /\n\n(?![\s#]|[\w-]+:|- |$)|\n\n(?:#+ [^\n]*\n+){1,5}(?![\s#]|[\w-]+:|$)/;

/** `start` is the text after the opening delimiter. */
function splitAtClosingDelimiter(start: string): { block: string; body: string } {
  const end = CLOSING_DELIMITER.exec(start);
  // After a blank line, the dashes may be a horizontal rule in the instructions.
  const isUnclosed = !end || start.charAt(end.index - 1) === "\n";
  const prose = isUnclosed ? PROSE_START.exec(start.slice(0, end?.index)) : null;
  const blankLineIndex = start.indexOf("\n\n");
  const splitIndex = prose?.index ?? end?.index ?? (blankLineIndex < 0 ? start.length : blankLineIndex);
  return { block: start.slice(0, splitIndex), body: start.slice(splitIndex + (!prose && end ? end[0].length : 0)) };
}

/** Returns `text` with its front matter at the top, between `---` delimiters. */
export function repairFrontMatter(text: string): string {
  const [preamble = "", title = "", fence = ""] = PREAMBLE.exec(text) ?? [];
  const dashes = OPENING_DELIMITER.exec(text.slice(preamble.length))?.[0] ?? "";
  const start = text.slice(preamble.length + dashes.length);
  const startsAtTop = dashes !== "" && title + fence === "";
  const lacksDelimiter = /^name:.*\ndescription:/.test(start);
  if (!(startsAtTop ? FIELD.test(start) : dashes ? SKILL_FIELD.test(start) : lacksDelimiter && !fence))
    return text.trimStart();
  const { block, body } = splitAtClosingDelimiter(start);
  // Fast path for valid front matter: joining the parts would copy the text of each of thousands of skills.
  if (preamble === "" && dashes === "---\n" && start.startsWith("\n---\n", block.length)) return text;
  const unfenced = fence ? body.replace(new RegExp(`^\\s*${fence}(?=\\n|$)|\\n${fence}\\s*$`), "") : body;
  return `---\n${block}\n---\n${title}${title ? unfenced.trimStart() : unfenced}`;
}

/** Tools that repackage a skill prepend their own front matter, which leaves the author's at the start of `body`. */
export function removeSecondFrontMatter(body: string): string {
  const start = body.slice(OPENING_DELIMITER.exec(body)?.[0].length ?? body.length);
  return SKILL_FIELD.test(start) ? splitAtClosingDelimiter(start).body.trim() : body;
}
