import { splitWords } from "../../diff/words.ts";
import { findSpans, parseInNote } from "../../markdown/parser.ts";
import { parseLineMarkers } from "../line-markers.ts";
import { joinNote, type Passage } from "../passage.ts";

const ARTICLE = /^(?:an?|the)$/;
/** Function words that, unlike an article, do not start a name. */
const NON_NAME_WORD = /^(?:it|its|is|are|was|were|we|he|she|they|you|this|that|to|in|on|of|for|and|but|has|have)$/;
/** Abbreviations whose form is that of a word. */
const TRUNCATED_WORD =
  /^(?:etc|vs|cf|bzw|ecc|usw|enz|osv|itd|itp|al|approx|ca|co|corp|inc|dept|ave|jun|prof|др|пр|руб)$/iu;

function startsMidSentence({ before, text }: Passage): boolean {
  if (!/^[ \t]*\p{Ll}/u.test(text)) return false;
  const { containers, heading } = parseLineMarkers(before);
  return /[\p{L}\d,;] *$/u.test(before.slice(containers.length + heading.length).slice(-20));
}

const endsMidSentence = ({ text, after }: Passage) =>
  /[\p{L}\d\])`*] *$/u.test(text.slice(-20)) && /^[*_=~\]]*(?:[.,;:!?。，]| *\p{Ll})/u.test(after);

export const isSentenceFragment = (passage: Passage): boolean => startsMidSentence(passage) || endsMidSentence(passage);

/** Removes the delimiters of the spans that enclose `passage` if `reply` repeats them. */
function removeEnclosingDelimiters(passage: Passage, reply: string): string {
  const { document, range } = parseInNote(passage);
  for (const { from, to } of findSpans(document, range)) {
    if (from >= range.from || to <= range.to) continue;
    const [open, close] = [document.text.slice(from, range.from), document.text.slice(range.to, to)];
    const inner = reply.slice(open.length, -close.length);
    const isRepeated = inner !== "" && reply === open + inner + close && !inner.includes(open);
    if (isRepeated && !passage.text.includes(open)) return inner;
  }
  return reply;
}

/** Whether `word`, which precedes a full stop, is an abbreviation: by its form, or by its use in the note. */
function isAbbreviation(passage: Passage, word: string): boolean {
  const isInitialism = /^\p{L}$|\p{L}\.\p{L}{1,2}$/u.test(word);
  const isContraction = /^[A-Z][^\W\d_A-Zaeiouy]{1,3}$/.test(word);
  const isUsedMidSentence = joinNote(passage)
    .split(` ${word}.`)
    .some((rest, index) => index > 0 && /^(?:[,;]| \p{Ll})/u.test(rest));
  return isInitialism || isContraction || isUsedMidSentence || TRUNCATED_WORD.test(word);
}

function removeFullStop(passage: Passage, text: string): string {
  const ending = /[\p{L}\d\])][.。]$/u.test(text) ? text.slice(-1) : "";
  if (ending === "") return text;
  const lastWord = text.slice(text.lastIndexOf(" ") + 1, -1);
  const isKept = ending === "." && !passage.after.startsWith(".") && isAbbreviation(passage, lastWord);
  return isKept ? text : text.slice(0, -1);
}

/** Keeps the capital unless the first word is known to be common, since it may be a name or start one. */
function removeCapital(original: string, text: string): string {
  const [, firstWord = "", nextName] = /^(\p{Lu}\p{Ll}*)(?: (\p{Lu}\p{Ll}+)|(?=[\s,]|$))/u.exec(text) ?? [];
  const word = firstWord.toLowerCase();
  const originalWords = splitWords(original);
  const startsName = nextName !== undefined && !original.includes(nextName) && !NON_NAME_WORD.test(word);
  const isCommon = ARTICLE.test(word) || NON_NAME_WORD.test(word) || (word !== "i" && originalWords.includes(word));
  const isNameInOriginal = nextName !== undefined && original.includes(`${firstWord} ${nextName}`);
  return isCommon && !startsName && !isNameInOriginal ? word + text.slice(word.length) : text;
}

/**
 * Removes what models add to a sentence fragment and the note already has: a capital, a full stop, enclosing
 * delimiters.
 */
export function fitSentenceFragment(passage: Passage, reply: string): string {
  const { text: original, blockContext } = passage;
  let text = blockContext === "line" ? removeEnclosingDelimiters(passage, reply) : reply;
  if (blockContext === "verbatim") return text;
  if (endsMidSentence(passage) && !text.includes("\n")) text = removeFullStop(passage, text);
  return startsMidSentence(passage) ? removeCapital(original, text) : text;
}
