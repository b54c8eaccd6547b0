/** The layout of the prompt, for every output kind. Run `npm run eval` after any change to the wording. */
import { trimLines } from "../../markdown/lines.ts";
import type { ChatMessage, ChatRequest } from "../../providers/types.ts";
import { renderArgumentLines, renderStableBody } from "../../skills/arguments.ts";
import { hideRequestComments } from "../comments/hide.ts";
import type { RunInput, RunRequest } from "../request.ts";
import { findUnusedTag, wrapInTag } from "../tags.ts";
import { formatSourceBlocks } from "./source-blocks.ts";
import { selectSyntaxNotes, type SyntaxNote } from "./syntax-notes.ts";

/** Searches the passage's whole first and last line, because a selection may cover only part of a task or a field. */
export const getInputSyntaxNotes = ({ passage: { before, text, after }, instruction }: RunInput): SyntaxNote[] =>
  selectSyntaxNotes(before + text + after, instruction);

/** Independent of the passage and the instruction, so that a provider's prompt cache and a warm-up can hit. */
function formatSystemPrompt({ skill, resolution, promptRules: { role, systemRules } }: RunRequest): string {
  const files = resolution.references.map(({ path, text }) => `File ${path}:\n${text.trim()}`);
  const opening = skill ? [`${role}, following this skill.`, renderStableBody(skill).trim()] : [`${role}.`];
  return [...opening, ...files, systemRules].join("\n\n");
}

function formatUserPrompt(request: RunRequest, notes: readonly string[]): string {
  const { passage, skill, instruction, noteContext, promptRules } = request;
  const text = trimLines(passage.text);
  const tag = findUnusedTag("passage", text);
  const argumentLines = skill ? renderArgumentLines(skill, instruction) : [];
  const notice = text === "" ? "" : promptRules.getPassageNotice(request);
  // A single paragraph at the start of the message needs no delimiters.
  const needsTag = notice !== "" || noteContext !== "" || notes.length > 0 || /\n[ \t]*\n/.test(text);
  const taskSentences = [
    notes.length > 0 && text !== "" && `Work only on the text in <${tag}>.`,
    // A small model copies a heading that precedes the passage into its reply.
    request.headingTitle && `The text is from the section ${JSON.stringify(request.headingTitle)}.`,
    notice,
    skill && promptRules.describeTask(skill),
    instruction.trim() && `Instruction: ${instruction.trim().replace(/[\p{L}\d]$/u, "$&.")}`,
    ...promptRules.getConstraints(request),
  ];
  return [
    ...notes,
    noteContext &&
      `The note around the passage, to read only:\n${wrapInTag(findUnusedTag("note", noteContext), noteContext)}`,
    text === "" ? promptRules.emptyPassageText : needsTag ? wrapInTag(tag, text) : text,
    argumentLines.length > 0 &&
      `The skill's lines, with the writer's instruction filled in:\n${argumentLines.join("\n")}`,
    taskSentences.filter(Boolean).join(" "),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The result has no private comment. `extraNotes` are paragraphs that precede the passage, such as the list of files that the model may read. */
export function buildChatRequest(runRequest: RunRequest, extraNotes: readonly string[] = []): ChatRequest {
  const { request } = hideRequestComments(runRequest);
  const { followUps, promptRules } = request;
  const syntaxNotes = getInputSyntaxNotes(request).map(({ text }) => text);
  const notes = [...syntaxNotes, ...extraNotes, ...formatSourceBlocks(request.sources)];
  return {
    system: formatSystemPrompt(request),
    messages: [
      { role: "user", content: formatUserPrompt(request, notes) },
      ...followUps.flatMap(({ previousText, instruction, isAnswer }): ChatMessage[] => [
        { role: "assistant", content: previousText },
        { role: "user", content: isAnswer ? instruction : promptRules.formatFollowUp(instruction.trim()) },
      ]),
    ],
    expectedTokens: promptRules.estimateReplyTokens(request),
  };
}
