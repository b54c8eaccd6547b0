import { measureWordOverlap } from "../../diff/words.ts";
import {
  CALLOUT_MARKER,
  CONTAINER_MARKERS,
  findLineEnd,
  getNonBlankLines,
  isBlankLine,
  MARGIN,
  matchPrefix,
  splitOuterWhitespace,
  TASK_BOX,
} from "../../markdown/lines.ts";
import type { TextInNote } from "../../markdown/parser.ts";
import type { Span } from "../../markdown/spans.ts";
import { getSyntaxTokenId, scanSyntax, type SyntaxScan, type SyntaxToken } from "../../markdown/syntax.ts";

export interface RestoredText {
  readonly text: string;
  /** A user-facing description of each repair. */
  readonly repairs: readonly string[];
}

interface ScannedText extends SyntaxScan {
  readonly text: string;
  readonly note: NoteContext;
}

type NoteContext = Partial<Omit<TextInNote, "text">>;

/** A reply that lost more tokens is a different text, and is left to the syntax check. */
const MAX_LOST_TOKENS = 12;
/** Each repair scans the reply again. In a longer text that would delay the preview, and few words are unique. */
const MAX_RESTORE_CHARS = 20_000;
/** A shorter name, such as `if`, can occur in prose by chance. */
const MIN_NAME_CHARS = 4;
const SPACED_SCRIPT_CHAR = /[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\d_]/u;

const scanText = (text: string, note: NoteContext): ScannedText => ({ text, note, ...scanSyntax(text, note) });
const getSourceText = ({ text }: ScannedText, { from, to }: Span) => text.slice(from, to);

/** Returns the tokens of `source` that have no equivalent in `other`. */
function findMissingTokens(source: ScannedText, other: ScannedText): SyntaxToken[] {
  const knownIds = new Set(other.tokens.map(getSyntaxTokenId));
  return source.tokens.filter((token) => !knownIds.has(getSyntaxTokenId(token)));
}

/** Returns the rendered text of `token`, in lower case. */
function getDisplayName(side: ScannedText, token: SyntaxToken): string {
  const link = /^\[\[(?:[^|]*\|)?(.*)\]\]$/.exec(getSourceText(side, token));
  return (link?.[1] ?? token.key.replace(/^#/, "")).trim().toLowerCase();
}

const containsName = ({ prose }: ScannedText, name: string) => prose.toLowerCase().includes(name);

/** Returns the only whole-word occurrence of `name` in the prose, including enclosing single brackets, or null. */
function findUniqueOccurrence({ text, prose }: ScannedText, name: string): Span | null {
  const lower = prose.toLowerCase();
  const [from, to] = [lower.indexOf(name), lower.indexOf(name) + name.length];
  if (from < 0 || lower.length !== prose.length || lower.includes(name, to)) return null;
  const isInLinkText = /^[^[\]]*\][([]/.test(text.slice(to, findLineEnd(text, to)));
  if (isInLinkText || SPACED_SCRIPT_CHAR.test(text.charAt(from - 1) + text.charAt(to))) return null;
  const bracketWidth = text[from - 1] === "[" && text[to] === "]" ? 1 : 0;
  return { from: from - bracketWidth, to: to + bracketWidth };
}

/** Returns the span where `reply` has the text of `token` without its delimiters. */
function findStrippedToken(passage: ScannedText, reply: ScannedText, token: SyntaxToken): Span | null {
  const name = getDisplayName(passage, token);
  const wrapsText = /^(?:\[\[|`)/.test(getSourceText(passage, token)) && token.kind !== "code-block";
  return wrapsText && name.length >= MIN_NAME_CHARS && !containsName(passage, name)
    ? findUniqueOccurrence(reply, name)
    : null;
}

/**
 * Returns the token that replaced `token`, if exactly one of its kind was removed and one was added at the same index.
 */
function findAlteredToken(passage: ScannedText, reply: ScannedText, token: SyntaxToken): Span | null {
  const createKindFilter = (side: ScannedText) => (candidate: SyntaxToken) =>
    candidate.kind === token.kind && /^(?:!?\[\[|\[!|[#`$](?!``))/.test(getSourceText(side, candidate));
  const [removed, added] = [
    findMissingTokens(passage, reply).filter(createKindFilter(passage)),
    findMissingTokens(reply, passage).filter(createKindFilter(reply)),
  ];
  const [replacement] = added;
  if (!replacement || added.length > 1 || removed.length > 1 || removed[0]?.from !== token.from) return null;
  const getIndexInKind = (side: ScannedText, candidate: SyntaxToken) =>
    side.tokens.filter(createKindFilter(side)).indexOf(candidate);
  const isDifferentTarget =
    containsName(passage, getDisplayName(reply, replacement)) || containsName(reply, getDisplayName(passage, token));
  return !isDifferentTarget && getIndexInKind(passage, token) === getIndexInKind(reply, replacement)
    ? replacement
    : null;
}

function restoreTokens(passage: ScannedText, reply: ScannedText): RestoredText {
  const repairs: string[] = [];
  const lost = findMissingTokens(passage, reply);
  for (const token of lost.length <= MAX_LOST_TOKENS ? lost : []) {
    const span = findStrippedToken(passage, reply, token) ?? findAlteredToken(passage, reply, token);
    if (!span) continue;
    repairs.push(`${getSourceText(passage, token)} for “${getSourceText(reply, span)}”`);
    reply = scanText(
      reply.text.slice(0, span.from) + getSourceText(passage, token) + reply.text.slice(span.to),
      reply.note,
    );
  }
  return { text: reply.text, repairs };
}

/** Returns the tags, footnote references and block id after the last word, and the offset of the space before them. */
function findTrailingTokens({ text, tokens }: ScannedText): { from: number; tokens: SyntaxToken[] } {
  const tail: SyntaxToken[] = [];
  let from = text.trimEnd().length;
  for (const token of [...tokens].reverse()) {
    if (token.to !== from || !/^(?:#|\^[^[]|\[\^.*\]$)/.test(text.slice(token.from, token.to))) break;
    tail.push(token);
    for (from = token.from; text[from - 1] === " ";) from--;
  }
  return { from, tokens: tail };
}

function restoreTrailingTokens(passage: ScannedText, reply: ScannedText): RestoredText {
  const { text } = reply;
  const [passageTail, replyTail] = [findTrailingTokens(passage), findTrailingTokens(reply)];
  const lost = new Set(findMissingTokens(passage, reply));
  const [passageIds, replyIds] = [
    new Set(passageTail.tokens.map(getSyntaxTokenId)),
    new Set(replyTail.tokens.map(getSyntaxTokenId)),
  ];
  const missing = passageTail.tokens.filter((token) => !replyIds.has(getSyntaxTokenId(token))).reverse();
  const isOnlyDropped = missing.every((token) => lost.has(token)) && [...replyIds].every((id) => passageIds.has(id));
  // Tokens on their own line, or after a different line, would refer to different text.
  const isSameLastLine =
    passage.text[passageTail.from - 1] !== "\n" &&
    getNonBlankLines(passage.text).length === getNonBlankLines(text).length;
  const endsInProse = /[\p{L}\d.!?。！？]$/u.test(reply.prose.slice(Math.max(0, replyTail.from - 2), replyTail.from));
  if (missing.length === 0 || passageTail.from === 0 || !isOnlyDropped || !isSameLastLine || !endsInProse)
    return { text, repairs: [] };
  return {
    text: text.slice(0, replyTail.from) + passage.text.slice(passageTail.from).trimEnd(),
    repairs: missing.map((token) => getSourceText(passage, token)),
  };
}

/** Restores the task boxes of a list that matches the passage line by line and has lost all of them. */
function restoreTaskBoxes(passage: ScannedText, { text }: ScannedText): RestoredText {
  if (!passage.tokens.some(({ kind }) => kind === "task")) return { text, repairs: [] };
  const splitListItem = (line: string) => {
    const marker = matchPrefix(CONTAINER_MARKERS, line);
    const box = isBlankLine(marker) ? "" : matchPrefix(TASK_BOX, line.slice(marker.length));
    return { marker, box, words: line.slice(marker.length + box.length) };
  };
  const [passageItems, replyItems] = [
    passage.text.trim().split("\n").map(splitListItem),
    text.split("\n").map(splitListItem),
  ];
  const isAligned = replyItems.every(({ marker, box, words }, index) => {
    const measureOverlap = (other = passageItems[index]) => (other ? measureWordOverlap(words, other.words).ratio : 0);
    const isSameItem =
      measureOverlap() >= 0.5 &&
      [passageItems[index - 1], passageItems[index + 1]].every(
        (next) => !next || measureOverlap(next) < measureOverlap(),
      );
    return !box && (!passageItems[index]?.box || (!isBlankLine(marker) && isSameItem));
  });
  if (passageItems.length !== replyItems.length || !isAligned) return { text, repairs: [] };
  const lines = replyItems.map(({ marker, words }, index) => marker + (passageItems[index]?.box ?? "") + words);
  return { text: lines.join("\n"), repairs: ["the task boxes"] };
}

/** Restores the line break of a callout that was joined into one line, which would turn its body into its title. */
function restoreCallout(passage: ScannedText, { text }: ScannedText): RestoredText {
  const [first = "", second] = passage.text.trim().split("\n");
  const head = first.trimEnd();
  const margin = matchPrefix(MARGIN, head);
  const isCallout = margin.includes(">") && CALLOUT_MARKER.test(head.slice(margin.length)) && second?.startsWith(">");
  const body = isCallout && text.startsWith(head) && /^[.:]? +([^\n]+)$/.exec(text.slice(head.length))?.[1];
  return body ? { text: `${head}\n${margin}${body}`, repairs: ["the callout's second line"] } : { text, repairs: [] };
}

/** Restores the syntax of `passage` in `text` where its position is unambiguous. The syntax check reports the rest. */
export function restoreSyntax(passage: string, text: string, note: NoteContext = {}): RestoredText {
  if (Math.max(passage.length, text.length) > MAX_RESTORE_CHARS) return { text, repairs: [] };
  const scannedPassage = scanText(passage, note);
  const repairs: string[] = [];
  // The reply has lost the line breaks around the passage, without which its words would join those of the note.
  const [head, , tail] = splitOuterWhitespace(passage);
  const replyNote = { noteBefore: (note.noteBefore ?? "") + head, noteAfter: tail + (note.noteAfter ?? "") };
  let reply = scanText(text, replyNote);
  for (const restoreStep of [restoreTokens, restoreCallout, restoreTrailingTokens, restoreTaskBoxes]) {
    const next = restoreStep(scannedPassage, reply);
    if (next.text === reply.text) continue;
    repairs.push(...next.repairs);
    reply = scanText(next.text, replyNote);
  }
  return { text: reply.text, repairs };
}
