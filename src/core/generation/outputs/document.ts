/** The output kind whose reply is new text, a canvas or a base. */
import { trimLines } from "../../markdown/lines.ts";
import { parseMarkdown } from "../../markdown/parser.ts";
import { mergeSpans } from "../../markdown/spans.ts";
import { createActiveContentCheck, findActiveTokens } from "./active-content.ts";
import { ANSWER_HANDLER, COPY_ANSWER_ACTION, parseAnswer } from "./answer.ts";
import { listCardTexts, parseCanvas } from "./document/canvas.ts";
import { parseDocumentFile } from "./document/file.ts";
import { INSERT_DOCUMENT_ACTIONS } from "./document/insert.ts";
import type { OutputHandler } from "./output-handler.ts";

/** Models nest code blocks in such a fence without lengthening it, so its end is the reply's last line. */
const MARKDOWN_FENCE = /^(`{3,})(?:markdown|md)[ \t]*\n([^]*)\n\1$/i;

function removeMarkdownFence(text: string): string {
  const content = MARKDOWN_FENCE.exec(text)?.[2];
  if (content === undefined) return text;
  const hasOpenFence = parseMarkdown(content).blocks.some(({ fence }) => fence?.isClosed === false);
  return hasOpenFence || /^`{3,}(?:markdown|md)\b/im.test(content) ? text : trimLines(content);
}

/** Each piece of active content is a segment of its own, so that it can be rejected. A canvas or a base is indivisible. */
function splitText(text: string): string[] {
  if (parseDocumentFile(text).extension !== "md") return [text];
  const offsets = [0, ...mergeSpans(findActiveTokens(text)).flatMap(({ from, to }) => [from, to])];
  return offsets.map((offset, index) => text.slice(offset, offsets[index + 1])).filter(Boolean);
}

/** The Markdown that a canvas or a base is equivalent to. A `base` block is scanned with the rest of the reply. */
function listFileTexts(segment: string): string[] {
  const { extension, content } = parseDocumentFile(segment);
  if (extension === "base" && findActiveTokens(segment).length === 0)
    return [`~~~base\n${content.replaceAll("~~~", "")}~~~`];
  const canvas = extension === "canvas" ? parseCanvas(content) : null;
  return canvas?.ok ? listCardTexts(canvas.value) : [];
}

export const DOCUMENT_HANDLER: OutputHandler = {
  ...ANSWER_HANDLER,
  parseReply(request, reply) {
    const parsed = parseAnswer(request, reply);
    return { ...parsed, text: removeMarkdownFence(parsed.text) };
  },
  splitText,
  checks: [createActiveContentCheck(listFileTexts)],
  actions: [COPY_ANSWER_ACTION, ...INSERT_DOCUMENT_ACTIONS],
};
