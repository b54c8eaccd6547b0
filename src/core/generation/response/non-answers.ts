/**
 * Recognises the two stock replies that have a status of their own. Any other reply that is no version of the passage
 * stays the result, and the checks report it in any language.
 */
import { getWordSet, measureWordOverlap } from "../../diff/words.ts";

export type NonAnswerKind = "refusal" | "no-change";

const MAX_NON_ANSWER_CHARS = 300;
/** A shorter word is too common to show that two texts are related. */
const MIN_CONTENT_WORD_CHARS = 5;

const REFUSAL =
  /^(?:[^\n]{0,40}[,.] (?:but )?)?I(?: can(?:not|['’]t)| won['’]t|(?:['’]m| am) (?:unable|not able) to) (?:help|assist|comply|fulfil+|provide)\b.{0,40}\b(?:(?:that|this)(?=[.!])|request|content)/i;
const NO_CHANGE =
  /^no (?:\w+ )?(?:changes|corrections|edits|errors) (?:\w+ )?(?:needed|necessary|required|found)[.!]?$/i;

/** Returns null if `reply` is neither, or if it shares a content word with a passage that it could be a version of. */
export function classifyNonAnswer(passage: string, reply: string): NonAnswerKind | null {
  if (reply.length > MAX_NON_ANSWER_CHARS) return null;
  const kind = REFUSAL.test(reply) ? "refusal" : NO_CHANGE.test(reply) ? "no-change" : null;
  if (!kind || passage.length > 2 * MAX_NON_ANSWER_CHARS) return kind;
  const contentWords = [...getWordSet(reply)].filter((word) => word.length >= MIN_CONTENT_WORD_CHARS);
  const isRelated =
    measureWordOverlap(contentWords, passage).sharedCount > 0 || measureWordOverlap(reply, passage).ratio >= 0.4;
  return isRelated ? null : kind;
}
