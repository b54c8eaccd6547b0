/** Finds the changes that leave a valid note only if they are all accepted or all rejected. */
import { findPartitionPoint } from "../base/binary-search.ts";
import { findLineEnd, findLineStart } from "../markdown/lines.ts";
import type { MarkdownBlock } from "../markdown/nodes.ts";
import { narrowNote, parseMarkdown, type MarkdownDocument, type TextInNote } from "../markdown/parser.ts";
import { findSpanAt, findSpanFrom, type Span } from "../markdown/spans.ts";
import type { Change } from "./changes.ts";
import { createEditedText, type AppliedChange, type BySide, type TextSide } from "./edited-text.ts";

const SIDES = ["passage", "result"] as const;

/** Returns the offset and the key of each top-level property. */
const listProperties = (text: string, { content }: MarkdownBlock) =>
  Array.from(text.slice(content.from, content.to).matchAll(/^[^\s#-][^:\n]*/gm), ({ 0: key, index }) => ({
    from: content.from + index,
    key,
  }));

/**
 * Returns a function that describes how the text at an offset is parsed. Where both texts have the same description,
 * the start of either can continue with the end of either.
 */
function createStateReader({ text, blocks }: MarkdownDocument): (offset: number) => string {
  const [first] = blocks;
  const properties = first?.kind === "front-matter" ? listProperties(text, first) : [];
  // A renamed or moved key could occur twice, and an alias needs its anchor.
  const hasAliases = first?.kind === "front-matter" && /[:-] +[&*]\S/.test(text.slice(first.from, first.to));
  const keyList = hasAliases ? text.slice(first.from, first.to) : properties.map(({ key }) => key).join("\n");
  return (offset) => {
    const block = findSpanFrom(blocks, offset);
    if (!block) return "";
    if (block.kind === "front-matter")
      return `${findPartitionPoint(properties, ({ from }) => from > offset)} ${keyList}`;
    const containers = block.containers
      .filter(({ from }) => from <= findLineEnd(text, offset))
      // The last character of a marker is a list's bullet, the delimiter after its number, or a quote's `>`.
      .map(({ kind, marker }) =>
        kind === "list" ? "" : `${text.charAt(marker.to - 1)}${marker.to - findLineStart(text, marker.to)}`,
      )
      .join();
    if (block.from > findLineEnd(text, offset)) return containers;
    if (!block.table)
      return block.kind === "paragraph" ? containers : `${containers} ${block.kind} ${block.fence?.marker}`;
    const { delimiterRow } = block.table;
    const isHeader = findLineEnd(text, offset) < delimiterRow.from;
    return `${containers} table ${delimiterRow.cells.length} ${isHeader}`;
  };
}

/** Whether `span` is within the text of one cell or one line of a block, where it cannot affect the structure. */
function isInlineEdit({ text, blocks }: MarkdownDocument, span: Span): boolean {
  const block = findSpanAt(blocks, span.from);
  if (!block || block.kind === "front-matter" || /[\n|\\`]/.test(text.slice(span.from, span.to))) return false;
  const row = block.table && findSpanAt(block.table.rows, span.from);
  const content = block.table ? row && findSpanAt(row.cells, span.from) : block.content;
  const isAfterText = /[^\s>]/.test(
    text
      .slice(Math.max(block.from, span.from - 8), span.from)
      .split("\n")
      .at(-1) ?? "",
  );
  const isAtBlockStart = span.from === block.from && span.from < span.to;
  return content !== undefined && content.from <= span.from && span.to <= content.to && (isAfterText || isAtBlockStart);
}

/**
 * Returns the sets of two or more `changes`, as ascending indices, that must be accepted or rejected together: a table's
 * column, a list's markers, the fences of a block, a property's value. No index is in two sets.
 */
export function groupChanges(passage: TextInNote, changes: readonly Change[]): number[][] {
  if (changes.length < 2) return [];
  const { noteBefore, text, noteAfter } = passage.noteBefore + passage.noteAfter === "" ? passage : narrowNote(passage);
  const edited = createEditedText(
    noteBefore + text + noteAfter,
    changes.map(({ from, to, insert }) => ({ from: from + noteBefore.length, to: to + noteBefore.length, insert })),
  );
  const documents = { passage: parseMarkdown(edited.passage), result: parseMarkdown(edited.result) };
  const readState = { passage: createStateReader(documents.passage), result: createStateReader(documents.result) };
  const isSameState = (offsets: BySide<number>) =>
    readState.passage(offsets.passage) === readState.result(offsets.result);
  const getBlock = (side: TextSide, offset: number) => findSpanAt(documents[side].blocks, offset);

  /** Whether the unchanged text between `previous` and `next` has a point where both texts are in the same state. */
  function hasSyncPoint(previous: AppliedChange, next: AppliedChange): boolean {
    const gap = edited.passage.slice(previous.passage.to, next.passage.from);
    const getOffsets = (distance: number) => ({
      passage: previous.passage.to + distance,
      result: previous.result.to + distance,
    });
    for (let index = -1; index < gap.length; index++) {
      const [lineEnd, lineStart] = [getOffsets(index), getOffsets(index + 1)];
      if (SIDES.some((side) => edited[side][lineEnd[side]] !== "\n")) continue;
      const isInProperty = SIDES.some(
        (side) =>
          getBlock(side, lineStart[side])?.kind === "front-matter" &&
          readState[side](lineEnd[side]) === readState[side](lineStart[side]),
      );
      if (!isInProperty && isSameState(lineEnd) && isSameState(lineStart)) return true;
    }
    // Within a line, only prose has such a point: a row or a property is valid as a whole.
    const middle = getOffsets(gap.length >> 1);
    return (
      gap !== "" &&
      isSameState(middle) &&
      SIDES.every((side) => {
        const block = getBlock(side, middle[side]);
        return block?.kind === "paragraph" && block.from < middle[side];
      })
    );
  }

  const groups: number[][] = [];
  let isOpen = false;
  edited.appliedChanges.forEach((change, index) => {
    const previous = edited.appliedChanges[index - 1];
    if (isOpen && previous && hasSyncPoint(previous, change)) isOpen = false;
    if (SIDES.every((side) => isInlineEdit(documents[side], change[side]))) return;
    if (isOpen) groups.at(-1)?.push(index);
    else groups.push([index]);
    isOpen = true;
  });
  return groups.filter((group) => group.length > 1);
}
