import { trimLines } from "../../markdown/lines.ts";
import { applyChanges } from "../../diff/changes.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { parseMarkdown } from "../../markdown/parser.ts";
import { findDocumentSection } from "../../markdown/sections.ts";
import type { Span } from "../../markdown/spans.ts";
import { findPrivateRanges } from "../../markdown/unpaired-marks.ts";
import { joinNote, type Passage } from "../../passage/passage.ts";

const PASSAGE_PLACEHOLDER = "[the passage is here]";

/** About 1,000 words, which leaves room for the skill and the reply in a context of 4,096 tokens. */
const MAX_TEXT_ABOVE_CHARS = 6000;

function sliceWithoutComments(doc: string, comments: readonly Span[], start: number, end: number): string {
  const overlapping = comments.filter((comment) => comment.to > start && comment.from < end);
  const deletions = overlapping.map((comment) => ({
    from: Math.max(0, comment.from - start),
    to: comment.to - start,
    insert: "",
  }));
  return applyChanges(doc.slice(start, end), deletions);
}

/** The text around the passage, without comments. A placeholder stands for the passage. Empty if there is none. */
export function getNoteContext(doc: string, from: number, to: number, scope: "section" | "note"): string {
  const contextRange =
    scope === "note" ? { from: 0, to: doc.length } : findDocumentSection(parseMarkdown(doc), { from, to });
  const comments = findPrivateRanges(doc);
  const before = sliceWithoutComments(doc, comments, contextRange.from, from);
  const after = sliceWithoutComments(doc, comments, to, contextRange.to);
  return (before + after).trim() === "" ? "" : trimLines(before + PASSAGE_PLACEHOLDER + after);
}

/** The end of the note's body above `passage`, without comments. A cut is at a line break, else at a space. */
export function getTextAbove(passage: Passage): string {
  const doc = joinNote(passage);
  const bodyStart = splitFrontMatter(doc).head.length;
  const text = sliceWithoutComments(doc, findPrivateRanges(doc), bodyStart, passage.noteBefore.length).trimEnd();
  if (text.length <= MAX_TEXT_ABOVE_CHARS) return text;
  const tail = text.slice(-MAX_TEXT_ABOVE_CHARS);
  const boundary = ["\n", " "].map((char) => tail.indexOf(char)).find((index) => index >= 0 && index < tail.length / 2);
  return boundary === undefined ? tail.replace(/^\p{Surrogate}/u, "") : tail.slice(boundary + 1);
}
