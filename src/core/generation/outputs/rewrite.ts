/** The output kind whose reply is a new version of the passage. */
import { createError, createInfo } from "../../base/problem.ts";
import { getParseContext } from "../../checks/check-input.ts";
import { REWRITE_CHECKS } from "../../checks/rewrite-checks.ts";
import { restoreSyntax } from "../../checks/syntax/restore-syntax.ts";
import { splitWords } from "../../diff/words.ts";
import { fitReply } from "../../passage/fit/fit.ts";
import { fitSentenceFragment } from "../../passage/fit/fragment.ts";
import { splitAddedFrontMatter } from "../../passage/fit/front-matter.ts";
import { createInsertBelowChange } from "../../passage/fit/insert-below.ts";
import { fitEditedText, refitText, unfitText } from "../../passage/fit/refit.ts";
import { createReplacement, findReplacementProblem } from "../../passage/fit/replacement.ts";
import type { Passage } from "../../passage/passage.ts";
import type { RunRequest } from "../request.ts";
import { cleanReply, SET_ASIDE_WARNING, type CleanedReply } from "../response/clean.ts";
import { restoreTypography } from "../response/typography.ts";
import { TYPOGRAPHY_RESTORED_CODE, type ParsedReply, type RawReply } from "../result.ts";
import { findUnusedTag, wrapInTag } from "../tags.ts";
import type { CopyAction, OutputHandler, ReviewedOutput, WriteAction } from "./output-handler.ts";
import { REMOVAL_INSTRUCTION, REWRITE_PROMPT_RULES } from "./rewrite-prompt.ts";

/**
 * An instruction of one word names a tone or a language. A longer one may ask for links to be removed, in a language
 * that `REMOVAL_INSTRUCTION` does not cover.
 */
const shouldRestoreSyntax = ({ skill, instruction, followUps, passage }: RunRequest) =>
  skill?.keepsSyntax &&
  followUps.length === 0 &&
  splitWords(instruction).length <= 1 &&
  !REMOVAL_INSTRUCTION.test(instruction) &&
  ["blocks", "line", "cell", "rows"].includes(passage.blockContext);

const TYPOGRAPHY_NOTICE = createInfo(
  TYPOGRAPHY_RESTORED_CODE,
  "Kept your punctuation, spaces and line breaks where the model replaced them with plain ones.",
);

function setAsideFrontMatter(passage: Passage, cleaned: CleanedReply): CleanedReply {
  const { frontMatter, text } = splitAddedFrontMatter(passage, cleaned.text);
  if (frontMatter === "") return cleaned;
  const commentary = [frontMatter, cleaned.commentary].filter(Boolean).join("\n\n");
  return { ...cleaned, text, commentary, warnings: [...new Set([...cleaned.warnings, SET_ASIDE_WARNING])] };
}

/** A small model may copy the read-only context of its prompt before the passage. */
const removeEchoedContext = ({ noteContext }: RunRequest, text: string): string =>
  noteContext ? text.replace(wrapInTag(findUnusedTag("note", noteContext), noteContext), "") : text;

/** Removes reasoning, commentary and wrappers, restores syntax and typography, and fits the text to its block. */
function parseReply(request: RunRequest, reply: RawReply): ParsedReply {
  const { passage, expectedChanges, promptRules } = request;
  const { status, problem } = reply;
  const ruleText = [
    promptRules.systemRules,
    promptRules.getPassageNotice(request),
    ...promptRules.getConstraints(request),
  ].join("\n");
  const cleaned = setAsideFrontMatter(
    passage,
    cleanReply(passage, removeEchoedContext(request, reply.text), { expectedChanges, ruleText }),
  );
  const fitText = (text: string) => {
    const fragment = fitSentenceFragment(passage, text);
    return fragment.trim() === "" ? "" : fitReply(passage, fragment);
  };
  const { commentary } = cleaned;
  const reasoning = [reply.reasoning, cleaned.reasoning].filter(Boolean).join("\n\n");
  const isRefused = status === "refused" || cleaned.refused;
  const emptyReply = {
    text: "",
    standaloneText: null,
    modelTypographyText: null,
    uncutText: commentary || isRefused ? fitText(cleaned.uncutText) || null : null,
    reasoning,
    commentary,
    problem,
    warnings: reply.warnings,
  };
  if (status === "refused") return { ...emptyReply, status };
  if (cleaned.refused) {
    const refusal = createError("refused", `The model declined: “${cleaned.text.trim()}”`);
    return { ...emptyReply, status: "refused", problem: refusal };
  }
  const warnings = [...reply.warnings, ...cleaned.warnings];
  if (status !== "finished") return { ...emptyReply, status, text: fitText(cleaned.text), warnings };

  const { text: modelText, repairs } = shouldRestoreSyntax(request)
    ? restoreSyntax(passage.text, cleaned.text, getParseContext(passage))
    : { text: cleaned.text, repairs: [] };
  const restoredText = restoreTypography(passage.text, modelText, expectedChanges);
  const text = fitText(restoredText);
  if (text === "") {
    const content = reasoning ? "only reasoning" : commentary ? "only commentary" : "nothing";
    const message = `The model answered with ${content}. Run it again.`;
    return { ...emptyReply, status: "failed", problem: createError("empty", message) };
  }
  const modelTypographyText = restoredText === modelText ? text : fitText(modelText);
  if (repairs.length > 0) warnings.push(createInfo("restored", `Put back what the model lost: ${repairs.join(", ")}.`));
  if (modelTypographyText !== text) warnings.push(TYPOGRAPHY_NOTICE);
  return {
    ...emptyReply,
    status: "ready",
    text,
    standaloneText: fitSentenceFragment(passage, restoredText) === restoredText ? null : restoredText,
    modelTypographyText: modelTypographyText === text ? null : modelTypographyText,
    warnings,
  };
}

/** The text for use outside the passage's sentence: with the model's capital and full stop, unless the user changed it. */
function getWholeSentenceText({ passage, generation, text }: ReviewedOutput): string {
  const { standaloneText } = generation;
  return standaloneText !== null && text === generation.text ? fitReply(passage, standaloneText) : text;
}

const COPY_ACTION: CopyAction = {
  id: "copy",
  label: "Copy",
  effect: "copy",
  getText: (output) => unfitText(output.passage, getWholeSentenceText(output)),
};

const INSERT_BELOW_ACTION: WriteAction = {
  id: "insertBelow",
  label: "Insert below",
  effect: "insert",
  createChange: (output, { noteText, from, to }) =>
    createInsertBelowChange(noteText, from, to, getWholeSentenceText(output)),
};

/** Writes the reviewed text as it is, unless the block around the passage has changed since the run started. */
export const REPLACE_ACTION: WriteAction = {
  id: "replace",
  label: "Replace",
  effect: "replace",
  findProblem: ({ passage, text }) => findReplacementProblem(passage, text),
  createChange(output, { from, passage }) {
    const change = createReplacement(passage, refitText(output.passage, passage, output.text));
    // The writer's text can start after the front matter, which `passage.noteBefore` includes.
    const offset = from - passage.noteBefore.length;
    return { ...change, from: change.from + offset, to: change.to + offset };
  },
};

export const REWRITE_HANDLER: OutputHandler = {
  promptRules: REWRITE_PROMPT_RULES,
  parseReply,
  parseEdit: (passage, parsedText, typedText) => fitEditedText(passage, parsedText || passage.text, typedText),
  splitText: null,
  checks: REWRITE_CHECKS,
  actions: [COPY_ACTION, INSERT_BELOW_ACTION, REPLACE_ACTION],
};
