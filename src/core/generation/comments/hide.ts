/** Removes `%%` comments, which are private, from the text of a request. `restore.ts` is the inverse. */
import { findPartitionPoint } from "../../base/binary-search.ts";
import type { TextInNote } from "../../markdown/parser.ts";
import { mergeSpans, moveSpan, trimSpan, type Span } from "../../markdown/spans.ts";
import { findPrivateRanges } from "../../markdown/unpaired-marks.ts";
import type { Passage } from "../../passage/passage.ts";
import type { RunRequest } from "../request.ts";

export interface HiddenComment {
  /** An offset in the visible text. */
  readonly offset: number;
  /** The removed text, with the spaces or the line prefix that only the comment needed. */
  readonly text: string;
  /** The removed line breaks after a comment that has its lines to itself. Otherwise empty. */
  readonly separator: string;
  /** Whether the comment continues outside the passage, and so cannot move. */
  readonly isClipped: boolean;
}

export interface VisiblePassage {
  readonly passage: Passage;
  readonly comments: readonly HiddenComment[];
}

const SPACES = " \t";
const MARGIN_CHARS = " \t>";
const BULLET_CHARS = "-*+";
const CLOSING_PUNCTUATION = /[\s\p{Term}\p{Pe}]/u;

/** Returns the comments of the note, as offsets in it, without the one that the passage lies strictly inside. */
export function findPrivateSpans({ noteBefore, text, noteAfter }: TextInNote): Span[] {
  const note = noteBefore + text + noteAfter;
  const { from, to } = trimSpan(note, { from: noteBefore.length, to: noteBefore.length + text.length });
  const containsPassage = (comment: Span) =>
    comment.from <= from && to <= comment.to && to - from < note.slice(comment.from, comment.to).trimEnd().length;
  return findPrivateRanges(note).filter((comment) => !containsPassage(comment));
}

/** The comments and the gaps, as offsets in the note. A gap's outer whitespace stays, to separate the selections. */
export function findUnsentSpans(passage: Passage, gaps: readonly Span[] = []): Span[] {
  const comments = findPrivateSpans(passage);
  const gapSpans = gaps.map((gap) => moveSpan(trimSpan(passage.text, gap), passage.noteBefore.length));
  return gaps.length === 0 ? comments : mergeSpans([...comments, ...gapSpans]);
}

/** Whether `comment` precedes any result: it opens before the passage, or is its first line. */
export const isFixedAtStart = ({ offset, isClipped, separator }: HiddenComment): boolean =>
  offset === 0 && (isClipped || separator !== "");

function skipForward(text: string, offset: number, chars: string): number {
  while (offset < text.length && chars.includes(text.charAt(offset))) offset++;
  return offset;
}

function skipBackward(text: string, offset: number, chars: string, minOffset = 0): number {
  while (offset > minOffset && chars.includes(text.charAt(offset - 1))) offset--;
  return offset;
}

/** Returns the start of the next line if only `chars` precede it from `offset` on, and otherwise null. */
function skipLineEnd(text: string, offset: number, chars: string): number | null {
  const end = skipForward(text, offset, `${chars}\r`);
  return end === text.length ? end : text[end] === "\n" ? end + 1 : null;
}

/** Returns the ranges of `spans` in the passage's text. Comments with only spaces between them become one range. */
function clipSpans({ noteBefore, text }: TextInNote, spans: readonly Span[]): (Span & { isClipped: boolean })[] {
  const start = noteBefore.length;
  const firstIndex = findPartitionPoint(spans, ({ to }) => to > start);
  const endIndex = findPartitionPoint(spans, ({ from }) => from >= start + text.length);
  const ranges: (Span & { isClipped: boolean })[] = [];
  for (const span of spans.slice(firstIndex, endIndex)) {
    const [from, to] = [Math.max(0, span.from - start), Math.min(text.length, span.to - start)];
    const last = ranges.at(-1);
    const previous = last && skipForward(text, last.to, SPACES) >= from ? ranges.pop() : undefined;
    const isClipped = to - from < span.to - span.from || previous?.isClipped === true;
    if (from < to) ranges.push({ from: previous?.from ?? from, to, isClipped });
  }
  return ranges;
}

/**
 * Widens `comment` so that its removal leaves no double space, empty item or extra blank line. The result starts at or
 * after `minOffset`. The line breaks from `to` to `end` are the comment's `separator`.
 */
function widenComment(text: string, comment: Span, minOffset: number): Span & { end: number } {
  const lineStart = skipBackward(text, comment.from, MARGIN_CHARS + BULLET_CHARS, minOffset);
  const startsLine = lineStart === 0 || text[lineStart - 1] === "\n";
  const nextLineStart = skipLineEnd(text, comment.to, SPACES);
  if (startsLine && nextLineStart !== null) {
    const previousLineStart = skipBackward(text, Math.max(0, lineStart - 1), `${MARGIN_CHARS}\r`);
    const followsBlankLine = previousLineStart === 0 || text[previousLineStart - 1] === "\n";
    const end = (followsBlankLine ? skipLineEnd(text, nextLineStart, MARGIN_CHARS) : null) ?? nextLineStart;
    return { from: lineStart, to: comment.to, end };
  }
  const to = startsLine ? skipForward(text, comment.to, SPACES) : comment.to;
  const ownsPreviousSpace = !startsLine && (to === text.length || CLOSING_PUNCTUATION.test(text.charAt(to)));
  return { from: ownsPreviousSpace ? skipBackward(text, comment.from, SPACES, minOffset) : comment.from, to, end: to };
}

/** Removes `privateSpans`, which are offsets in the note, from the text of `passage`. */
export function hideComments(
  passage: Passage,
  privateSpans: readonly Span[] = findPrivateSpans(passage),
): VisiblePassage {
  const { text } = passage;
  const ranges = clipSpans(passage, privateSpans);
  const comments: HiddenComment[] = [];
  let [visibleText, offset] = ["", 0];
  for (const { isClipped, ...range } of ranges) {
    const { from, to, end } = widenComment(text, range, offset);
    visibleText += text.slice(offset, from);
    comments.push({
      offset: visibleText.length,
      text: text.slice(from, to),
      separator: text.slice(to, end),
      isClipped,
    });
    offset = end;
  }
  if (comments.length === 0) return { passage, comments };
  visibleText += text.slice(offset);

  // A comment that cannot move joins the surrounding note, which then has no half of a comment.
  const joinComments = (isIncluded: (comment: HiddenComment) => boolean) =>
    comments.flatMap((comment) => (isIncluded(comment) ? comment.text + comment.separator : [])).join("");
  const head = joinComments(isFixedAtStart);
  const tail = joinComments((comment) => comment.isClipped && !isFixedAtStart(comment));
  const visiblePassage = {
    ...passage,
    text: visibleText,
    before: head.endsWith("\n") ? "" : passage.before,
    noteBefore: passage.noteBefore + head,
    noteAfter: tail + passage.noteAfter,
  };
  return { passage: visiblePassage, comments };
}

/** Removes the comments and `gaps` from `text`, a version of the text of `passage`. `gaps` are offsets in `text`. */
export function hideInVersion(passage: Passage, text: string, gaps?: readonly Span[]): VisiblePassage {
  const version = { ...passage, text };
  return hideComments(version, findUnsentSpans(version, gaps));
}

/**
 * Returns `request` as a model may see it. `source` is the text that the reply revises, whose comments the result gets:
 * the last previous result, or the passage.
 */
export function hideRequestComments(request: RunRequest): { request: RunRequest; source: VisiblePassage } {
  const original = hideComments(request.passage, request.privateSpans);
  const previousResults = request.followUps.map((followUp) => ({
    followUp,
    visible: hideInVersion(request.passage, followUp.previousText, followUp.gaps),
  }));
  const followUps = previousResults.map(({ followUp, visible }) => ({
    ...followUp,
    previousText: visible.passage.text,
    gaps: undefined,
  }));
  return {
    request: { ...request, passage: original.passage, privateSpans: [], followUps },
    source: previousResults.filter(({ followUp }) => !followUp.isAnswer).at(-1)?.visible ?? original,
  };
}

/** Whether nothing is left to send of a passage that is not blank. */
export function hasOnlyComments(request: RunRequest): boolean {
  const { passage, comments } = hideComments(request.passage, request.privateSpans);
  return comments.length > 0 && passage.text.trim() === "";
}
