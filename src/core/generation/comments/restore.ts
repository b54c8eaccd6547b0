/** Inserts the comments that `hide.ts` removed into a new version of the visible text. */
import { findPartitionPoint } from "../../base/binary-search.ts";
import { applyChanges, type Change } from "../../diff/changes.ts";
import { diffWords } from "../../diff/diff.ts";
import { findLineEnd, findLineStart } from "../../markdown/lines.ts";
import type { MarkdownBlock, MarkdownSpan } from "../../markdown/nodes.ts";
import { findSpans, parseInNote } from "../../markdown/parser.ts";
import { findSpanAt, findSpanFrom, mergeSpans } from "../../markdown/spans.ts";
import { isFixedAtStart, type HiddenComment, type VisiblePassage } from "./hide.ts";

/** A comment's offset in the result. `isInChange` means that the text around it was rewritten. */
interface MappedComment {
  readonly comment: HiddenComment;
  readonly offset: number;
  readonly isInChange: boolean;
}

/** A comment inside any other span would be shown, or would change a link's target. */
const TRANSPARENT_KINDS: ReadonlySet<MarkdownSpan["kind"]> = new Set([
  "emphasis",
  "strong",
  "strikethrough",
  "highlight",
  "inline-footnote",
]);
const LINE_MARKER_KINDS: ReadonlySet<MarkdownSpan["kind"]> = new Set(["task", "callout", "footnote-definition"]);

const SENTENCE_END = /\p{STerm}+(?=\s|$)|[。！？]|[^\s\p{STerm}](?=\r?\n|$)/gu;

const insertAt = (offset: number, insert: string): Change => ({ from: offset, to: offset, insert });

const findSentenceEnds = (text: string) => Array.from(text.matchAll(SENTENCE_END), (end) => end.index + end[0].length);

/** Returns a function that maps an offset in `removedText` to the end of the sentence of the same index in `insert`. */
function createSentenceMapper(removedText: string, insert: string): (offset: number) => number {
  const [oldEnds, newEnds] = [findSentenceEnds(removedText), findSentenceEnds(insert)];
  return (offset) => newEnds[findPartitionPoint(oldEnds, (end) => end >= offset)] ?? insert.trimEnd().length;
}

function mapComments(text: string, result: string, comments: readonly HiddenComment[]): MappedComment[] {
  const changes = diffWords(text, result);
  const sentenceMappers = new Map<Change, (offset: number) => number>();
  let [changeIndex, shift] = [0, 0];
  return comments.map((comment) => {
    const { offset } = comment;
    for (let passed; (passed = changes[changeIndex]) && passed.to < offset; changeIndex++)
      shift += passed.insert.length - (passed.to - passed.from);
    const change = changes[changeIndex];
    if (!change || change.from > offset) return { comment, offset: offset + shift, isInChange: false };
    const { from, to, insert } = change;
    const mapToInsert = (): number => {
      const startsLine = offset === 0 || text[offset - 1] === "\n";
      if (offset === from && (from < to || startsLine)) return 0;
      if (offset === to) return insert.length;
      const mapper = sentenceMappers.get(change) ?? createSentenceMapper(text.slice(from, to), insert);
      sentenceMappers.set(change, mapper);
      // A comment that starts a line follows the sentence before it.
      return mapper(text.slice(from, offset).trimEnd().length);
    };
    return { comment, offset: from + shift + mapToInsert(), isInChange: true };
  });
}

/** Whether `comment` can be inserted at `offset`, which is in `block`, and remain a comment in a valid block. */
function acceptsComment(block: MarkdownBlock, offset: number, { comment, isInChange }: MappedComment): boolean {
  if (block.kind === "code" || block.kind === "rule") return false;
  if (!isInChange) return true;
  if (block.table) return !(comment.text + comment.separator).includes("\n");
  return block.kind !== "front-matter" && offset <= block.content.to;
}

/** Returns a function that creates a comment's insertion into `result`, where it stays hidden and breaks no syntax. */
function createInsertionFactory({ passage }: VisiblePassage, result: string): (mapped: MappedComment) => Change {
  const { document, range } = parseInNote({ ...passage, text: result });
  const note = document.text;
  const spans = findSpans(document, range);
  const opaqueSpans = mergeSpans(spans.filter(({ kind }) => !TRANSPARENT_KINDS.has(kind)));
  const codeSpans = spans.filter(({ kind }) => kind === "code");
  const markerEnds = new Map(spans.flatMap(({ kind, from, to }) => (LINE_MARKER_KINDS.has(kind) ? [[from, to]] : [])));
  const insertInNote = (offset: number, insert: string) => insertAt(Math.min(offset, range.to) - range.from, insert);

  function insertAfterBlock(block: MarkdownBlock, { text }: HiddenComment): Change {
    const margin = note.slice(findLineStart(note, block.from), block.from).replace(/[^\s>]/g, " ");
    // Without a blank line, the comment would be a row of the table.
    const lineBreak = block.table ? `\n${margin.trimEnd()}\n` : "\n";
    return insertInNote(block.to, lineBreak + margin + text.slice(text.indexOf("%%")).trimEnd());
  }

  /** Moves `offset` into the nearest cell of a table, or after the markers of a heading, an item or a task. */
  function moveIntoContent({ table, content, to }: MarkdownBlock, offset: number): number {
    const cells = (table && findSpanFrom(table.rows, offset)?.cells) ?? [];
    const cell = findSpanFrom(cells, offset) ?? cells.at(-1);
    if (cell) return Math.min(Math.max(offset, cell.from), cell.to);
    const markerEnd = markerEnds.get(content.from);
    return Math.max(offset, markerEnd === undefined ? content.from : Math.min(to, markerEnd + 1));
  }

  return (mapped) => {
    const { comment, isInChange } = mapped;
    const { text, separator } = comment;
    let offset = range.from + mapped.offset;
    const block = findSpanFrom(document.blocks, offset);
    const startsLine = mapped.offset === 0 || note[offset - 1] === "\n";
    // An inline comment that is between two blocks joins the second.
    if (block && (separator && startsLine ? block.from < offset : isInChange || block.from <= offset)) {
      if (!acceptsComment(block, offset, mapped)) return insertAfterBlock(block, comment);
      if (isInChange && !separator) offset = moveIntoContent(block, offset);
    }
    const span = findSpanAt(isInChange ? opaqueSpans : codeSpans, offset);
    if (span && span.from < offset) offset = span.to;
    const precedesWord = isInChange && note.charAt(offset - 1).trim() === "" && note.charAt(offset).trim() !== "";
    if (!separator) return insertInNote(offset, precedesWord ? `${text.trim()} ` : text);
    if (startsLine && offset === range.from + mapped.offset) return insertInNote(offset, text + separator);
    const lineEnd = findLineEnd(note, offset);
    return insertInNote(note[lineEnd - 1] === "\r" ? lineEnd - 1 : lineEnd, separator + text);
  };
}

/** Returns `result` with each comment of `source` beside the text that it stood beside. */
export function restoreComments(source: VisiblePassage, result: string): string {
  const { passage, comments } = source;
  if (comments.length === 0 || result === passage.text) {
    return applyChanges(
      result,
      comments.map(({ offset, text, separator }) => insertAt(offset, text + separator)),
    );
  }
  const createInnerInsertion = createInsertionFactory(source, result);

  function createInsertion(mapped: MappedComment): Change {
    const { text, separator, isClipped, offset: visibleOffset } = mapped.comment;
    if (isFixedAtStart(mapped.comment)) return insertAt(0, text + separator);
    const isAfterLastLine = visibleOffset === passage.text.length && passage.text.endsWith("\n");
    if (isClipped || isAfterLastLine)
      return insertAt(result.length, (isAfterLastLine && !result.endsWith("\n") ? "\n" : "") + text + separator);
    return createInnerInsertion(mapped);
  }

  const insertions = mapComments(passage.text, result, comments).map(createInsertion);
  return applyChanges(
    result,
    insertions.sort((first, second) => first.from - second.from),
  );
}
