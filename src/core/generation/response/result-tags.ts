import { measureWordOverlap } from "../../diff/words.ts";
import { FENCE } from "../../markdown/lines.ts";
import { maskSpans } from "../../markdown/spans.ts";
import { findVerbatimTokens } from "../../markdown/syntax.ts";
import { findUnusedTag } from "../tags.ts";
import type { ReplySplit } from "./wrappers.ts";

/**
 * Parses the result tags, even if incomplete. A misspelt tag, such as `<results>`, counts only if `passage` has none.
 * If `ruleText` did not request the tags, they count only around whole lines and outside code.
 */
export function parseResultTags(
  passage: string,
  reply: string,
  ruleText: string,
): (ReplySplit & { untaggedText: string }) | null {
  const [tag, passageTag] = [findUnusedTag("result", passage), findUnusedTag("passage", passage)];
  const isRequested = ruleText.includes(`<${tag}>`);
  const hasSimilarTag = new RegExp(`< ?/? ?${tag}`, "i").test(passage);
  // Tags around the whole reply count whatever is inside, such as an unclosed comment that would hide the closing tag.
  const isEnclosed = reply.startsWith(`<${tag}>\n`) && reply.endsWith(`\n</${tag}>`);
  if ((hasSimilarTag && !isRequested && !isEnclosed) || !reply.toLowerCase().includes(tag)) return null;
  const mentionPattern = `<${tag}> and </${tag}>|\`</?${tag}>\`|</?${tag}> tags?\\b`;
  const tagPattern = hasSimilarTag
    ? `<(/?)${tag}>`
    : `\\*\\*<(/?)${tag}>\\*\\*|< ?(/?) ?${tag}(?:s| \\w+="[^"<>]*"| )?>|<(/)${tag}$`;
  const isFenceWrapper = FENCE.test(reply) && !FENCE.test(passage.trim());
  const searchedText =
    isRequested || isFenceWrapper || isEnclosed ? reply : maskSpans(reply, findVerbatimTokens(reply));
  const tags = [...searchedText.matchAll(new RegExp(`${mentionPattern}|${tagPattern}`, "gi"))].flatMap((match) => {
    const slash = match[1] ?? match[2] ?? match[3];
    return slash === undefined ? [] : [{ from: match.index, to: match.index + match[0].length, closes: slash === "/" }];
  });
  const enclosesLines = tags.some(({ from, to, closes }) => (reply[closes ? to : from - 1] ?? "\n") === "\n");
  if (tags.length === 0 || (!isRequested && !enclosesLines)) return null;
  const removeTags = (text: string) => text.replace(new RegExp(`${tagPattern}|</?${passageTag}>`, "gi"), "");
  const candidates = tags.flatMap(({ from, to, closes }, index) => {
    const next = tags[index + 1];
    if (closes && index > 0) return [];
    const span = closes ? { from: 0, to: from } : { from: to, to: next?.from ?? reply.length };
    return reply.slice(span.from, span.to).trim() === "" ? [] : [{ ...span, closed: next?.closes === true && !closes }];
  });
  const closed = candidates.some((block) => block.closed);
  const blocks = candidates.filter((block) => block.closed === closed);
  const [first, last] = [blocks[0], blocks.at(-1)];
  const untaggedText = removeTags(reply);
  // The tags are empty, and the result is outside them.
  if (!first || !last) return { text: untaggedText, untaggedText };

  // Multiple blocks are successive drafts, a result with alternatives, or the paragraphs of one result.
  const getBlockText = ({ from, to }: typeof first) =>
    reply
      .slice(from, to)
      .replace(/^ (?! )|^[ \t]*\n/, "")
      .trimEnd();
  const between = blocks
    .slice(1)
    .map(({ from }, index) => removeTags(reply.slice(blocks[index]?.to, from)).trim())
    .join("");
  const areVersions = between !== "" || measureWordOverlap(getBlockText(last), getBlockText(first)).ratio > 0.5;
  const chosen = !areVersions ? blocks : [/alternativ|another|option/i.test(between) ? first : last];
  return {
    before: removeTags(reply.slice(0, chosen[0]?.from)),
    text: chosen.map(getBlockText).join("\n\n"),
    after: removeTags(reply.slice(chosen.at(-1)?.to)),
    isCertain: isRequested && closed && blocks.length === 1,
    untaggedText,
  };
}
