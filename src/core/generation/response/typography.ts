/** Restores the punctuation, spaces and line breaks of a passage where a reply has their plain equivalents. */
import { createInterner } from "../../base/interner.ts";
import { alignTokens } from "../../diff/align.ts";
import { getWordSet, measureWordOverlap } from "../../diff/words.ts";
import { scanSyntax } from "../../markdown/syntax.ts";
import type { ExpectedChange } from "../../skills/expected-changes.ts";

/** The ASCII equivalents that Unicode's compatibility normalisation lacks. */
const PLAIN_FORMS = {
  '"': "“”„‟«»「」『』",
  "'": "‘’‚‛‹›ʼ′",
  "-": "‐‒–—―−",
  ".": "。",
  ",": "、،",
  ";": "؛",
  "?": "؟",
};
const PLAIN_FORM_BY_CHAR = new Map(
  Object.entries(PLAIN_FORMS).flatMap(([plain, chars]) => Array.from(chars, (char) => [char, plain] as const)),
);

const UNSPACED_CHAR = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
const WORD = `(?:(?!${UNSPACED_CHAR.source}|ʼ)[\\p{L}\\p{N}\\p{M}])+`;
const SYMBOL = "\\n|[-‐-―]+|…+|\\.{3,}|(?!\\\\\\n)[^\\s\\p{Cf}]\\p{M}*";
const WORD_TOKEN = new RegExp(`${WORD}|${SYMBOL}`, "gu");
/** For a passage with invisible characters inside words, whose position must be found within the word. */
const CHAR_TOKEN = new RegExp(SYMBOL, "gu");

const TYPOGRAPHIC_CHAR = /[^\t\n\r -~]/;
const HARD_BREAK = /(?: {2}|\\)$/;
/** Below this share of common words, the reply is a different text, such as a translation. */
const MIN_WORD_OVERLAP = 0.3;

interface TypographyToken {
  /** The spaces and invisible characters before the token. Before a line break, also a backslash. */
  gap: string;
  text: string;
  readonly isProse: boolean;
  readonly plainText: string;
  /** Equal for tokens that are equivalent. It separates opening from closing quotes, and prose from syntax. */
  readonly key: string;
}

const isWordToken = (token?: TypographyToken) => /^[\p{L}\p{N}]/u.test(token?.plainText ?? "");

const isHardBreak = (token?: TypographyToken) => token?.text === "\n" && HARD_BREAK.test(token.gap);
const hasTypographicGap = ({ gap }: TypographyToken) => gap !== " " && TYPOGRAPHIC_CHAR.test(gap);

/** Returns the keys of the `tokens` that have a different plain form. */
const getTypographicKeys = (tokens: readonly TypographyToken[]) =>
  new Set(tokens.filter(({ text, plainText }) => text !== plainText).map(({ key }) => key));

const flattenText = (text: string) =>
  text.normalize("NFKC").replace(/[^ -~]/gu, (char) => PLAIN_FORM_BY_CHAR.get(char) ?? char);

/** The gaps and texts of the tokens concatenate to `text`. The last token is empty. */
function splitTokens(text: string, pattern: RegExp): TypographyToken[] {
  const { prose } = scanSyntax(text);
  const tokens: TypographyToken[] = [];
  let [offset, quoteCount] = [0, 0];
  for (const { 0: source, index: from } of text.matchAll(pattern)) {
    const plainText = TYPOGRAPHIC_CHAR.test(source) ? flattenText(source) : source;
    const previousText = tokens.at(-1)?.text ?? "\n";
    const isLineStart = previousText === "\n";
    let key = plainText.startsWith("...") && /^\.+$/.test(plainText) ? "..." : plainText;
    // A hyphen at the start of a line is a list marker or a rule.
    if (key === "-" || key === "--") key = isLineStart ? "\n-" : "-";
    const isEscaped = text[from - 1] === "\\" && source !== "\n";
    const isProse = prose[from] === text[from] && !isEscaped;
    // Before a space, `3.` and `3)` can be list markers.
    const followsFirstNumber = (tokens.at(-2)?.text ?? "\n") === "\n" && /^\d+$/.test(previousText);
    if (followsFirstNumber) key = `marker ${source}`;
    if (!isProse) key = `syntax ${key}`;
    else if (key === '"') key += quoteCount++ % 2;
    if (source === "\n" && isLineStart) quoteCount = 0;
    tokens.push({ gap: text.slice(offset, from), text: source, isProse, plainText, key });
    offset = from + source.length;
  }
  return [...tokens, { gap: text.slice(offset), text: "", isProse: true, plainText: "", key: "" }];
}

/** Returns the index in `passage` of each token of `reply`, or -1. Unequal runs of one length are paired in order. */
function pairTokens(passage: readonly TypographyToken[], reply: readonly TypographyToken[]): Int32Array {
  const getId = createInterner();
  const encode = ({ key }: TypographyToken) => getId(key);
  const passageIndices = new Int32Array(reply.length).fill(-1);
  let [nextA, nextB] = [0, 0];
  for (const [a, b] of alignTokens(passage.map(encode), reply.map(encode))) {
    if (a - nextA === b - nextB) while (nextB < b) passageIndices[nextB++] = nextA++;
    passageIndices[b] = a;
    [nextA, nextB] = [a + 1, b + 1];
  }
  return passageIndices;
}

/** Maps each of `keys` to the index of a token that shows how `passage` writes it, if it always writes it the same way. */
function findPrecedents(passage: readonly TypographyToken[], keys: ReadonlySet<string>): Map<string, number> {
  const precedents = new Map<string, number>();
  passage.forEach(({ key, text }, index) => {
    if (!keys.has(key)) return;
    const precedent = precedents.get(key) ?? index;
    precedents.set(key, passage[precedent]?.text === text ? precedent : -1);
  });
  return precedents;
}

/** The two texts as tokens. The functions below modify the tokens of `reply`. */
interface TokenAlignment {
  readonly passage: readonly TypographyToken[];
  readonly reply: readonly TypographyToken[];
  readonly passageIndices: Int32Array;
}

/** Whether the tokens at `offset` from reply token `b` and from its counterpart are paired too. */
function isNeighborPaired({ passageIndices }: TokenAlignment, b: number, offset: number): boolean {
  const a = passageIndices[b] ?? -1;
  return a >= 0 && (passageIndices[b + offset] ?? -1) === a + offset;
}

const isFlattened = (original: TypographyToken, token: TypographyToken) =>
  original.key === token.key &&
  TYPOGRAPHIC_CHAR.test(original.text) &&
  original.text !== token.text &&
  token.text === token.plainText;

/** Restores aligned characters. A quote, an apostrophe or CJK punctuation in new text follows the passage's usage. */
function restoreCharacters(alignment: TokenAlignment, keepsListMarkers: boolean): void {
  const { passage, reply, passageIndices } = alignment;
  const typographicKeys = getTypographicKeys(passage);
  const precedents = findPrecedents(passage, typographicKeys);
  reply.forEach((token, b) => {
    if (!typographicKeys.has(token.key)) return;
    const [previous, next] = [reply[b - 1], reply[b + 1]];
    const isApostrophe = token.key === "'" && isWordToken(previous) && isWordToken(next) && !token.gap && !next?.gap;
    const followsUsage =
      token.isProse &&
      (isApostrophe || token.text === '"' || (!isWordToken(token) && UNSPACED_CHAR.test(previous?.text ?? "")));
    const pairedIndex = passageIndices[b] ?? -1;
    const isAnchored =
      passage[pairedIndex]?.key === token.key &&
      (isNeighborPaired(alignment, b, -1) || isNeighborPaired(alignment, b, 1));
    const a = isAnchored ? pairedIndex : followsUsage ? (precedents.get(token.key) ?? -1) : -1;
    const original = passage[a];
    if (!original || !isFlattened(original, token) || (keepsListMarkers && token.key === "\n-")) return;
    const followsOtherScript =
      UNSPACED_CHAR.test(passage[a - 1]?.text ?? "") &&
      isWordToken(previous) &&
      !UNSPACED_CHAR.test(previous?.text ?? "");
    if (followsOtherScript && !token.key.startsWith('"')) return;
    token.text = original.text;
    if (isWordToken(token)) return;
    // The spacing of a punctuation mark depends on its form, as in `a—b` and `a - b`.
    const hasSameNeighbor = (offset: number) =>
      passage[a + offset]?.key === reply[b + offset]?.key ||
      (isWordToken(passage[a + offset]) && isWordToken(reply[b + offset]));
    if (previous && previous.text !== "\n" && hasSameNeighbor(-1)) token.gap = original.gap;
    if (next && next.text !== "\n" && hasSameNeighbor(1)) next.gap = passage[a + 1]?.gap ?? "";
  });
}

/** Restores no-break and other special spaces, and invisible characters. */
function restoreSpaces(alignment: TokenAlignment): void {
  const { passage, reply, passageIndices } = alignment;
  if (!passage.some(hasTypographicGap)) return;
  const isEqual = (b: number) => passage[passageIndices[b] ?? -1]?.key === reply[b]?.key;
  const isEqualPunctuation = (b: number) => isEqual(b) && !isWordToken(reply[b]) && reply[b]?.text !== "\n";
  reply.forEach((token, b) => {
    const isBetweenPairs = isNeighborPaired(alignment, b, -1);
    let a = isBetweenPairs || isEqualPunctuation(b) ? (passageIndices[b] ?? -1) : -1;
    if (a < 0 && b > 0 && isEqualPunctuation(b - 1) && isWordToken(token)) a = (passageIndices[b - 1] ?? 0) + 1;
    const gap = passage[a]?.gap ?? "";
    if (!TYPOGRAPHIC_CHAR.test(gap) || !/^ *$/.test(token.gap)) return;
    const isBetweenWords = isWordToken(reply[b - 1]) && isWordToken(token);
    const isInvisible = /^\p{Cf}+$/u.test(gap);
    // Single characters are equal by chance, and two words may have been joined on purpose.
    const isSamePosition = isInvisible
      ? isBetweenPairs && [b - 2, b - 1, b, b + 1].filter(isEqual).length >= 3
      : token.gap !== "" || (!isBetweenWords && isBetweenPairs);
    if (isSamePosition) token.gap = gap;
  });
}

/** Restores the hard line breaks that became soft, or, if `splitsLines`, a space. */
function restoreHardBreaks({ passage, reply, passageIndices }: TokenAlignment, splitsLines: boolean): void {
  reply.forEach((token, b) => {
    const a = passageIndices[b] ?? -1;
    if (token.text === "\n") {
      const continuesParagraph = isWordToken(reply[b + 1]) || reply[b + 1]?.key === passage[a + 1]?.key;
      if (isHardBreak(passage[a]) && !isHardBreak(token) && continuesParagraph) token.gap = passage[a]?.gap ?? "";
    } else if (splitsLines && token.gap === " " && passageIndices[b - 1] === a - 2 && isHardBreak(passage[a - 1])) {
      token.gap = `${passage[a - 1]?.gap}\n${passage[a]?.gap}`;
    }
  });
}

function sharesWords(passage: string, reply: string): boolean {
  const getPlainWords = (text: string) => getWordSet(flattenText(text).replace(/\p{Cf}/gu, ""));
  const [a, b] = [getPlainWords(passage), getPlainWords(reply)];
  const [smaller, larger] = a.size < b.size ? [a, b] : [b, a];
  return measureWordOverlap([...smaller], larger).ratio >= MIN_WORD_OVERLAP;
}

/** Returns `reply` with the typography of `passage`. Words, and characters that `reply` made richer, are unchanged. */
export function restoreTypography(passage: string, reply: string, expectedChanges: readonly ExpectedChange[]): string {
  const hasTypography = TYPOGRAPHIC_CHAR.test(passage) || /(?: {2}|\\)\n/.test(passage);
  if (!hasTypography || expectedChanges.includes("typography") || reply === passage.trim()) return reply;
  const pattern = /[\p{L}\p{M}]\p{Cf}+\p{L}/u.test(passage) ? CHAR_TOKEN : WORD_TOKEN;
  const [passageTokens, replyTokens] = [splitTokens(passage.trim(), pattern), splitTokens(reply, pattern)];
  const typographicKeys = getTypographicKeys(passageTokens);
  const canRestore =
    passageTokens.some((token) => hasTypographicGap(token) || isHardBreak(token)) ||
    replyTokens.some(({ key, text, plainText }) => text === plainText && typographicKeys.has(key));
  if (!canRestore) return reply;
  const alignment = {
    passage: passageTokens,
    reply: replyTokens,
    passageIndices: pairTokens(passageTokens, replyTokens),
  };
  const isSameLanguage = !expectedChanges.includes("language") && sharesWords(passage, reply);
  const changesStructure = expectedChanges.includes("structure");
  if (isSameLanguage) {
    restoreCharacters(alignment, changesStructure);
    restoreSpaces(alignment);
  }
  restoreHardBreaks(alignment, isSameLanguage && !changesStructure);
  return replyTokens.map(({ gap, text }) => gap + text).join("");
}
