/** What the output kinds share whose reply stands beside the passage, as the skill's author meant it. */
import { createError } from "../../base/problem.ts";
import { trimLines } from "../../markdown/lines.ts";
import { estimateTokens } from "../../providers/tokens.ts";
import type { PromptRules, RunRequest } from "../request.ts";
import { removeProtocolMarkers, type ReplyChannels } from "../response/protocol-markers.ts";
import type { ParsedReply, RawReply } from "../result.ts";
import type { CopyAction, OutputHandler } from "./output-handler.ts";

/** An answer's length does not follow from the passage's: a sentence can ask for an essay. */
const MIN_ANSWER_TOKENS = 1000;
const MAX_ANSWER_TOKENS = 3000;

export const ANSWER_PROMPT_RULES: PromptRules = {
  role: "You work with a writer on their Markdown notes",
  systemRules:
    "The writer's instruction outranks the skill. You cannot run commands or save files, so give the content itself " +
    "in your reply. Use the language of the writer's text unless asked for another.",
  emptyPassageText: "The writer has selected no text.",
  getPassageNotice: () => "The passage is the writer's material.",
  describeTask: () => "Do what the skill says. If it says to ask the writer first, ask and wait for the answers.",
  getConstraints: () => [],
  formatFollowUp: (instruction) => `${instruction}\n\nReply with the whole new version.`,
  estimateReplyTokens: ({ passage }) =>
    Math.min(MAX_ANSWER_TOKENS, Math.max(MIN_ANSWER_TOKENS, estimateTokens(passage.text))),
};

/** Splits `rawText` into what the model said and its reasoning. Nothing else is removed. */
export function splitAnswer(passageText: string, rawText: string): ReplyChannels {
  const { answer, reasoning } = removeProtocolMarkers(passageText, rawText.replaceAll("\r\n", "\n"));
  return { answer: trimLines(answer), reasoning };
}

/** The reply as the model wrote it, without reasoning. */
export function parseAnswer({ passage }: RunRequest, reply: RawReply): ParsedReply {
  const { answer, reasoning: inlineReasoning } = splitAnswer(passage.text, reply.text);
  const reasoning = [reply.reasoning, inlineReasoning].filter(Boolean).join("\n\n");
  const parsed: ParsedReply = {
    status: reply.status === "finished" ? "ready" : reply.status,
    text: answer,
    standaloneText: null,
    modelTypographyText: null,
    uncutText: null,
    reasoning,
    commentary: "",
    problem: reply.problem,
    warnings: reply.warnings,
  };
  if (parsed.status !== "ready" || answer.trim() !== "") return parsed;
  const message = `The model answered with ${reasoning ? "only reasoning" : "nothing"}. Run it again.`;
  return { ...parsed, status: "failed", problem: createError("empty", message) };
}

export const COPY_ANSWER_ACTION: CopyAction = {
  id: "copy",
  label: "Copy",
  effect: "copy",
  getText: ({ text }) => text,
};

/** The defaults of every kind but `rewrite`. */
export const ANSWER_HANDLER: OutputHandler = {
  promptRules: ANSWER_PROMPT_RULES,
  parseReply: parseAnswer,
  parseEdit: (_passage, _parsedText, typedText) => typedText,
  splitText: (text) => [text],
  checks: [],
  actions: [COPY_ANSWER_ACTION],
};
