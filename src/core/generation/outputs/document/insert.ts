/** The actions that insert a document into the note. None deletes or reinterprets the note's own text. */
import { createError, type Problem } from "../../../base/problem.ts";
import type { Change } from "../../../diff/changes.ts";
import { splitFrontMatter } from "../../../markdown/front-matter.ts";
import { findLineStart, trimLines } from "../../../markdown/lines.ts";
import { findSpans, listTopLevelBlocks, parseMarkdown } from "../../../markdown/parser.ts";
import { trimSpan } from "../../../markdown/spans.ts";
import { createInsertBelowChange } from "../../../passage/fit/insert-below.ts";
import type { PassageLocation, ReviewedOutput, WriteAction } from "../output-handler.ts";

/** Closes a code block that is open at the end of `body`, which would otherwise contain the text that follows. */
export function closeOpenFence(body: string): string {
  const { fence, containers } = parseMarkdown(body, { isBody: true }).blocks.at(-1) ?? {};
  return fence?.isClosed === false && containers?.length === 0 ? `${body}\n${fence.marker}` : body;
}

/** Closes an open code block, and fences front matter, which inside a note would be a rule and a heading. */
function toInsertableText(text: string): string {
  const { head, body } = splitFrontMatter(text);
  const properties = head.trim() && `\`\`\`\`yaml\n${head.trim()}\n\`\`\`\``;
  return [properties, closeOpenFence(trimLines(body))].filter(Boolean).join("\n\n");
}

function findProblem({ text }: ReviewedOutput): Problem | null {
  if (text.trim() === "") return createError("empty", "No text is left to insert.");
  const document = parseMarkdown(text);
  return findSpans(document, { from: 0, to: text.length }).some(({ kind }) => kind === "unclosed-comment")
    ? createError("unclosed-comment", "The text opens a comment that could hide the rest of the note. Edit it first.")
    : null;
}

/** Inserts `text` at the line start `offset`, with a blank line on each side that has text. */
function createBlockInsertion(noteText: string, offset: number, text: string): Change {
  const [before, after] = [noteText.slice(0, offset), noteText.slice(offset)];
  const isAtTop = splitFrontMatter(before).body === "";
  const lineEnd = before.trim() === "" || before.endsWith("\n") ? "" : "\n";
  const head = lineEnd + (isAtTop || before.endsWith("\n\n") ? "" : "\n");
  // At the very start of a note, a rule would open front matter.
  const guard = before.trim() === "" && text.startsWith("---") ? "\n" : "";
  return { from: offset, to: offset, insert: head + guard + text + (/^(?:\n|$)/.test(after) ? "\n" : "\n\n") };
}

/** The start of the top-level block in which the passage starts, or of the passage's line if that is blank. */
function findOffsetAbove({ noteText, from, to }: PassageLocation): number {
  const note = parseMarkdown(noteText);
  const start = noteText.slice(from, to).trim() === "" ? from : trimSpan(noteText, { from, to }).from;
  const block = listTopLevelBlocks(note).find(
    (each) => findLineStart(noteText, each.from) <= start && start <= each.to,
  );
  return Math.max(splitFrontMatter(noteText).head.length, findLineStart(noteText, block?.from ?? start));
}

/** The position of the rewrite's Insert below. The text is not fitted to the passage's block, so it is not unfitted. */
function createChangeBelow({ noteText, from, to }: PassageLocation, text: string): Change {
  const placeholder = "\uFFFC";
  const change = createInsertBelowChange(noteText, from, to, placeholder);
  const [before = "", after = ""] = change.insert.split(placeholder);
  const guard = change.from === 0 && text.startsWith("---") ? "\n" : "";
  return { ...change, insert: before.slice(0, before.lastIndexOf("\n") + 1) + guard + text + after };
}

const createInsertAction = (
  id: WriteAction["id"],
  label: string,
  createChange: (location: PassageLocation, text: string) => Change,
): WriteAction => ({
  id,
  label,
  effect: "insert",
  findProblem,
  createChange: ({ text }, location) => createChange(location, toInsertableText(text)),
});

export const INSERT_DOCUMENT_ACTIONS: readonly WriteAction[] = [
  createInsertAction("insertTop", "Top of note", ({ noteText }, text) =>
    createBlockInsertion(noteText, splitFrontMatter(noteText).head.length, text),
  ),
  createInsertAction("insertAbove", "Insert above", (location, text) =>
    createBlockInsertion(location.noteText, findOffsetAbove(location), text),
  ),
  createInsertAction("insertBelow", "Insert below", createChangeBelow),
];
