/**
 * Separates a model's remarks from its result. Resemblance only proposes a cut: the alignment with the passage decides.
 * A remark that is not proposed stays in the result, where the checks report it as an unaligned paragraph.
 */
import { findLetterFrame } from "../../base/letter.ts";
import { alignSentences } from "../../diff/alignment/alignment.ts";
import { splitBlocks, splitSentences } from "../../diff/alignment/segments.ts";
import { getWordSet, measureWordOverlap, splitWords } from "../../diff/words.ts";
import { parseMarkdown } from "../../markdown/parser.ts";
import { findLineEnd } from "../../markdown/lines.ts";
import { maskSpans } from "../../markdown/spans.ts";
import { findVerbatimTokens } from "../../markdown/syntax.ts";
import type { ExpectedChange } from "../../skills/expected-changes.ts";
import type { ReplySplit } from "./wrappers.ts";

/** What a reply is read against, besides its passage. */
export interface ReplyContext {
  readonly expectedChanges: readonly ExpectedChange[];
  /** The rules that the prompt stated, which small models repeat. */
  readonly ruleText: string;
}

/** Whether the result is expected to have text that corresponds to nothing in `passage`. */
export const expectsNewText = (passage: string, { expectedChanges }: ReplyContext): boolean =>
  expectedChanges.includes("longer") || passage.trim() === "";

const EDITED =
  "(?:re(?:vised|written|worded|phrased)|edited|corrected|tightened|simplified|proofread|shortened|expanded|translated)";
/** Names the result of the editing task. */
const RESULT_NAME = new RegExp(
  `\\b(?:(?:${EDITED}|final|tighter|shorter|concise) (?:text|version|passage|paragraph|sentence)|(?:the|your) passage|rewrite|` +
    `(?:text (?:has been|was)|I(?:['’]ve| have)?) ${EDITED}|(?:the|a|my) (?:\\w+ )?(?:translation|summary):)|^(?:${EDITED}|translation):`,
  "i",
);
/** Describes an edit. A text that the skill lengthens can contain these words too. */
const EDIT_DESCRIPTION =
  /\b(?:changes|edits|corrections|what (?:I )?changed|this version|filler|(?:the|original) meaning)\b/i;
/** Addresses the user about the task, which even a lengthened text rarely does. */
const CLOSING_REMARK = new RegExp(
  `^(?:let me know if you(?:['’]d| would) like|would you like me to|this ${EDITED} version|I(?:['’]ve| have)? ${EDITED} (?:the|your) (?:text|passage))\\b`,
  "i",
);
const QUOTATION = /["“„«「]([^"“”„«»「」\n]{1,80})["”“»」]/g;
const HORIZONTAL_RULE = /^(?:-{3,}|\*{3,}|_{3,})$/;

const MAX_LINE_CHARS = 400;
/** Each candidate costs one alignment. */
const MAX_CANDIDATES = 3;
const MAX_REMARK_LINES = 40;
const MAX_SECTION_CHARS = 2000;
/** A result that is shorter, relative to its passage, probably continues in the text that resembles a remark. */
const MIN_KEPT_RATIO = 0.2;
const ECHO_WORD_COUNT = 5;
const MIN_CONTENT_WORD_CHARS = 4;

interface ReplyLine {
  readonly from: number;
  readonly to: number;
  /** The first `MAX_LINE_CHARS` of the line, without heading or emphasis markers. */
  readonly plainText: string;
  /** A heading, or the text up to and including a colon, or "". The text that it labels starts at `bodyStart`. */
  readonly label: string;
  readonly bodyStart: number;
  readonly startsParagraph: boolean;
}

/** Returns the lines that are neither blank nor a horizontal rule. Code, maths and comments are masked. */
function parseReplyLines(text: string): ReplyLine[] {
  const removeMarkup = (source: string) => source.replace(/^\s*(?:#+ |\()|[*_]/g, "").trim();
  const lines: ReplyLine[] = [];
  let [from, startsParagraph] = [0, true];
  for (const line of maskSpans(text, findVerbatimTokens(text)).split("\n")) {
    const start = line.slice(0, MAX_LINE_CHARS);
    const plainText = removeMarkup(start);
    const isSeparator = start.trim() === "" || HORIZONTAL_RULE.test(start.trim());
    const isWholeLineLabel = endsWithColon(plainText) || /^(?:#+ |\*\*[^*]*\*\*\s*$|Here\b[^.:]{1,60}\.$)/.test(start);
    const label = isWholeLineLabel ? start : (/^[^:：]{1,60}(?::[*_]* |：)/.exec(start)?.[0] ?? "");
    const [to, bodyStart] = [from + line.length, from + label.length];
    if (!isSeparator) lines.push({ from, to, plainText, label: removeMarkup(label), bodyStart, startsParagraph });
    [from, startsParagraph] = [to + 1, isSeparator];
  }
  return lines;
}

const endsWithColon = (text: string) => /[:：]$/.test(text);

const startsWithLabel = (text: string) => /^(?:#|.*[:：][*_ ]*(?:\n|$)|.{1,60}(?::[*_]* |：))/.test(text.trimStart());

/** Whether the first line of `text` ends with a colon and introduces prose, which a list's lead-in does not. */
export function startsWithIntroduction(text: string): boolean {
  const lineEnd = findLineEnd(text, 0);
  const firstLine = text.slice(0, lineEnd).replace(/[*_]/g, "").trimEnd();
  return endsWithColon(firstLine) && /^\n\n+[\p{L}"“«]/u.test(text.slice(lineEnd));
}

/**
 * How the rest of a reply relates to the passage after a cut at one end.
 * - `complete`: it shares words with the passage's sentence at that end, and with as many others as the whole reply.
 * - `plausible`: it shares few words with the passage, as a translation does, and has no fewer blocks and sentences.
 * - `incomplete`: the passage could account for the text that is cut.
 */
type Coverage = "complete" | "plausible" | "incomplete";

function measureCoverage(
  passage: string,
  { text, kept, remark, end }: { text: string; kept: string; remark: string; end: "first" | "last" },
  { expectedChanges }: ReplyContext,
): Coverage {
  const [passageWords, keptWords] = [getWordSet(passage), getWordSet(kept)];
  const remarkWords = [...getWordSet(remark.replace(QUOTATION, ""))].filter(
    (word) => word.length >= MIN_CONTENT_WORD_CHARS,
  );
  const passageWordCount = remarkWords.filter((word) => passageWords.has(word) && !keptWords.has(word)).length;
  const losesLabel = end === "first" && startsWithLabel(passage) && !startsWithLabel(kept);
  const isTooShort =
    keptWords.size === 0 || (!expectedChanges.includes("shorter") && kept.length < MIN_KEPT_RATIO * passage.length);
  if (losesLabel || isTooShort || passageWordCount > 0.2 * remarkWords.length) return "incomplete";

  const findLinkedSentences = (result: string) =>
    alignSentences(passage, result).flatMap((group) => (group.isLinkedByContent ? group.passage : []));
  const [passageBlocks, keptBlocks] = [splitBlocks(parseMarkdown(passage)), splitBlocks(parseMarkdown(kept))];
  const passageSentences = passageBlocks.flatMap(splitSentences);
  const endSentence = passageSentences.at(end === "first" ? 0 : -1);
  const linked = findLinkedSentences(kept);
  const isTranslation = expectedChanges.includes("language");
  if (!isTranslation && linked.length < findLinkedSentences(text).length) return "incomplete";
  if (!isTranslation && linked.some(({ from }) => from === endSentence?.from)) return "complete";
  if (expectedChanges.includes("shorter")) return "plausible";
  // A translation has the passage's blocks, so remarks can start only directly after them.
  if (isTranslation && end === "last" && keptBlocks.length > passageBlocks.length) return "incomplete";
  const hasSameShape =
    keptBlocks.length >= passageBlocks.length && keptBlocks.flatMap(splitSentences).length >= passageSentences.length;
  return hasSameShape ? "plausible" : "incomplete";
}

/** Keeps `from` to `to` as the result, without a horizontal rule that separates it from the commentary. */
function splitReplyAt(passage: string, text: string, from: number, to: number): ReplySplit {
  const lines = text.slice(from, to).trimEnd().split("\n");
  const passageLines = passage.trim().split("\n");
  const first = lines.findIndex((line) => line.trim() !== "");
  const hasOpeningRule =
    from > 0 && HORIZONTAL_RULE.test(lines[first] ?? "") && !HORIZONTAL_RULE.test(passageLines[0] ?? "");
  const hasClosingRule =
    (hasOpeningRule || to < text.length) &&
    HORIZONTAL_RULE.test(lines.at(-1) ?? "") &&
    !HORIZONTAL_RULE.test(passageLines.at(-1) ?? "");
  const result = lines.slice(hasOpeningRule ? first + 1 : 0, hasClosingRule ? -1 : undefined).join("\n");
  return { before: text.slice(0, from), text: result, after: text.slice(to) };
}

/** Cuts an introduction, or the drafts before a final version. */
function splitPreamble(
  passage: string,
  text: string,
  lines: readonly ReplyLine[],
  context: ReplyContext,
): ReplySplit | null {
  const canGrow = expectsNewText(passage, context);
  const canHaveDrafts = !canGrow && !context.expectedChanges.includes("language");
  const isLetter = context.expectedChanges.includes("tone") && findLetterFrame(text).bodyFrom > 0;
  const candidates = (canHaveDrafts ? lines : lines.slice(0, 1)).filter(({ label }, index) =>
    canGrow
      ? endsWithColon(label) && RESULT_NAME.test(label)
      : RESULT_NAME.test(label) || (index === 0 && !isLetter && startsWithIntroduction(text)),
  );
  for (const line of candidates.slice(-MAX_CANDIDATES).reverse()) {
    const kept = text.slice(line.bodyStart);
    const coverage = measureCoverage(passage, { text, kept, remark: line.label, end: "first" }, context);
    // Without shared words, only the form of a label distinguishes it from a translated sentence.
    const isSentence = line.label.endsWith(".") || (line.bodyStart < line.to && splitWords(line.label).length > 2);
    if (coverage === "incomplete" || (coverage === "plausible" && isSentence)) continue;
    const isCertain =
      coverage === "complete" && line === lines[0] && endsWithColon(line.label) && RESULT_NAME.test(line.label);
    return { ...splitReplyAt(passage, text, line.bodyStart, text.length), isCertain };
  }
  return null;
}

function getWordSequences(text: string): string[] {
  const words = splitWords(text.toLowerCase());
  return words.slice(ECHO_WORD_COUNT - 1).map((_, index) => words.slice(index, index + ECHO_WORD_COUNT).join(" "));
}

/** Cuts the remarks after the result. */
function splitPostamble(
  passage: string,
  text: string,
  lines: readonly ReplyLine[],
  context: ReplyContext,
): ReplySplit | null {
  const canGrow = expectsNewText(passage, context);
  // A letter, whose greeting ends with a comma, addresses its reader in the same words as a remark.
  const isLetter = /[,，、،]$/.test(lines[0]?.plainText ?? "") && lines[1]?.startsParagraph;
  const ruleSequences = new Set(context.ruleText.split(/[\n.,]/).flatMap(getWordSequences));
  const passageLines = new Set(parseReplyLines(passage).map(({ plainText }) => plainText));
  let passageWords: Set<string> | undefined;
  const getPassageWords = () => (passageWords ??= getWordSet(passage));
  function resemblesRemark({ from, plainText, label, startsParagraph }: ReplyLine, isLast: boolean): boolean {
    if (passageLines.has(plainText)) return false;
    const repeatedSequences = getWordSequences(plainText).filter((sequence) => ruleSequences.has(sequence));
    // The rules also list the passage's links, which are no echo.
    const isNewToPassage = (sequence: string) => measureWordOverlap(sequence, getPassageWords()).ratio < 0.8;
    if (repeatedSequences.some(isNewToPassage)) return true;
    if (isLetter) return false;
    if (canGrow) return isLast && startsParagraph && CLOSING_REMARK.test(plainText);
    if (RESULT_NAME.test(plainText) || (startsParagraph && EDIT_DESCRIPTION.test(isLast ? plainText : label)))
      return true;
    // In any language, a remark cites the words that the edit removed: in a last paragraph, or in a labelled section.
    const remarkText = isLast ? plainText : label === plainText ? text.slice(from, from + MAX_SECTION_CHARS) : "";
    const citesRemovedWords = [...remarkText.matchAll(QUOTATION)].some(
      ([quotation, words = ""]) =>
        passage.includes(words) && !passage.includes(quotation) && text.indexOf(words) > from,
    );
    return startsParagraph && citesRemovedWords && (isLast || !hasLaterLabel(from));
  }
  const hasLaterLabel = (offset: number) =>
    lines.some((line) => line.from > offset && line.startsParagraph && line.label === line.plainText);
  const tail = lines.slice(1).slice(-MAX_REMARK_LINES);
  const candidates = tail.filter((line) => resemblesRemark(line, line === tail.at(-1)));
  for (const line of candidates.slice(0, MAX_CANDIDATES)) {
    const cut = { text, kept: text.slice(0, line.from), remark: line.plainText, end: "last" } as const;
    if (measureCoverage(passage, cut, context) !== "incomplete") return splitReplyAt(passage, text, 0, line.from);
  }
  return null;
}

/** Splits one preamble or postamble from `text`, unless `passage` could account for it. */
export function splitCommentary(passage: string, text: string, context: ReplyContext): ReplySplit | null {
  const lines = parseReplyLines(text);
  return splitPreamble(passage, text, lines, context) ?? splitPostamble(passage, text, lines, context);
}
