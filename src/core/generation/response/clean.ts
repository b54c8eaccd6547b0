import { createWarning, type Problem } from "../../base/problem.ts";
import { trimLines } from "../../markdown/lines.ts";
import type { Passage } from "../../passage/passage.ts";
import { DEFAULT_EXPECTED_CHANGES } from "../../skills/expected-changes.ts";
import { SET_ASIDE_CODE, UNCERTAIN_TEXT_CODE } from "../result.ts";
import { expectsNewText, splitCommentary, startsWithIntroduction, type ReplyContext } from "./commentary.ts";
import { normalizeMathDelimiters } from "./math-delimiters.ts";
import { classifyNonAnswer } from "./non-answers.ts";
import { findUnknownMarker, removeProtocolMarkers } from "./protocol-markers.ts";
import { parseResultTags } from "./result-tags.ts";
import { unwrapReply, type ReplySplit } from "./wrappers.ts";

export interface CleanedReply {
  readonly text: string;
  /** The reply without reasoning, protocol markers and result tags. */
  readonly uncutText: string;
  readonly reasoning: string;
  readonly commentary: string;
  /** The text is a refusal, although the provider reported a normal finish. */
  readonly refused: boolean;
  /** Not empty if it is uncertain which text is the result. */
  readonly warnings: readonly Problem[];
}

export const SET_ASIDE_WARNING = createWarning(
  SET_ASIDE_CODE,
  "Text that looks like the model's commentary was set aside. It may belong to the result.",
);

const DEFAULT_CONTEXT: ReplyContext = { expectedChanges: DEFAULT_EXPECTED_CHANGES, ruleText: "" };

/** Wrappers can be nested, such as a fence inside tags after a preamble. */
const MAX_UNWRAP_ROUNDS = 4;

/** Warns of text that stays in the result, and that the checks have no reason to report. */
function findUncertainText(passage: string, text: string, context: ReplyContext): Problem[] {
  const marker = findUnknownMarker(passage, text);
  const hasNewIntroduction =
    expectsNewText(passage, context) && startsWithIntroduction(text) && !startsWithIntroduction(passage.trim());
  return [
    marker && `The result contains “${marker}”, which may be a special token of the model.`,
    classifyNonAnswer(passage, text) === "refusal" && "The result may be a refusal, and not a translation.",
    hasNewIntroduction && "The first line of the result may be the model's introduction.",
  ].flatMap((message) => (message ? [createWarning(UNCERTAIN_TEXT_CODE, message)] : []));
}

/**
 * Splits `reply` into result, reasoning and commentary. Only markers and wrapper delimiters are discarded: every word
 * of `reply` is in one of the three. Text that `passage` could account for stays in the result.
 */
export function cleanReply(passage: Passage, reply: string, context = DEFAULT_CONTEXT): CleanedReply {
  let text = trimLines(passage.text.includes("\r") ? reply : reply.replaceAll("\r\n", "\n"));
  if (text.trim() === passage.text.trim())
    return { text, uncutText: text, reasoning: "", commentary: "", refused: false, warnings: [] };
  const { answer, reasoning } = removeProtocolMarkers(passage.text, text);
  text = trimLines(answer);
  const tagged = parseResultTags(passage.text, text, context.ruleText);
  const uncutText = trimLines(tagged?.untaggedText ?? text);

  const before: string[] = [];
  const after: string[] = [];
  let isCutUncertain = false;
  const applySplit = (split: ReplySplit | null): boolean => {
    if (!split) return false;
    const [head, tail] = [split.before?.trim() ?? "", split.after?.trim() ?? ""];
    if (head) before.push(head);
    if (tail) after.unshift(tail);
    isCutUncertain ||= !split.isCertain && head + tail !== "";
    text = trimLines(split.text);
    return true;
  };
  applySplit(tagged);
  // A translation shares no words with its passage, so any sentence could be one.
  const nonAnswerKind = context.expectedChanges.includes("language") ? null : classifyNonAnswer(passage.text, text);
  if (nonAnswerKind === "no-change") applySplit({ before: text, text: passage.text });
  for (let round = 0; round < MAX_UNWRAP_ROUNDS && !nonAnswerKind && text.trim() !== passage.text.trim(); round++) {
    if (!applySplit(unwrapReply(passage, text, before.length > 0) ?? splitCommentary(passage.text, text, context)))
      break;
  }
  const isResult = !nonAnswerKind && text.trim() !== passage.text.trim();
  return {
    text: isResult ? normalizeMathDelimiters(passage, text) : text,
    uncutText,
    reasoning,
    commentary: [...before, ...after].join("\n\n"),
    refused: nonAnswerKind === "refusal",
    warnings: [
      ...(isCutUncertain ? [SET_ASIDE_WARNING] : []),
      ...(isResult ? findUncertainText(passage.text, text, context) : []),
    ],
  };
}
