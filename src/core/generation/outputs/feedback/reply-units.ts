/** Splits a reply into the smallest parts that can be a point. */
import { findPartitionPoint } from "../../../base/binary-search.ts";
import { appendToGroup } from "../../../base/collections.ts";
import { findLineStart } from "../../../markdown/lines.ts";
import type { BlockContainer, MarkdownBlock, MarkdownTable } from "../../../markdown/nodes.ts";
import { findBlocks, findSpans, type MarkdownDocument } from "../../../markdown/parser.ts";
import { findSpanAt, findSpanFrom, type Span } from "../../../markdown/spans.ts";
import { isAnchored, type Quotation } from "./quotations.ts";

export interface ReplyUnit {
  /** A `title` is a heading or a paragraph in bold. An `excerpt` is a block quote or fenced code. */
  readonly kind: "title" | "paragraph" | "item" | "row" | "excerpt" | "rule";
  /** Can be rendered by itself. */
  readonly markdown: string;
  readonly quotations: readonly Quotation[];
  /** The words before an early colon, such as "Problem" or "Fix", or "" if there are none. */
  readonly label: string;
}

const SENTENCE_END = /\p{Sentence_Terminal}\P{L}*$/u;
const LABEL = /^[*_]*([\p{L}\p{M} ]{1,30})[*_]*[:：]/u;

/** Returns the `quotations`, which must ascend, that start in `range`. */
const sliceQuotations = (quotations: readonly Quotation[], { from, to }: Span) =>
  quotations.slice(
    findPartitionPoint(quotations, (quotation) => quotation.from >= from),
    findPartitionPoint(quotations, (quotation) => quotation.from >= to),
  );

/** Returns the text of `range` without the indentation that its first line has. */
function getDedentedText(text: string, { from, to }: Span): string {
  const indentation = new RegExp(`^[ \\t]{0,${from - findLineStart(text, from)}}`, "gm");
  return text.slice(from, to).replace(indentation, "").trimEnd();
}

/** The units have all the words of `reply`, in order. Only a table's header is repeated, as the labels of each row. */
export function splitReplyUnits(reply: MarkdownDocument, quotations: readonly Quotation[]): ReplyUnit[] {
  const { text } = reply;
  const getText = (range?: Span) => (range ? text.slice(range.from, range.to) : "");
  const getLabel = (range: Span) =>
    LABEL.exec(
      text.slice(Math.max(range.from, findSpanFrom(reply.blocks, range.from)?.from ?? 0), range.to),
    )?.[1]?.trim() ?? "";
  const createUnit = (kind: ReplyUnit["kind"], range: Span): ReplyUnit => ({
    kind,
    markdown: getDedentedText(text, range),
    quotations: sliceQuotations(quotations, range),
    label: kind === "row" || kind === "excerpt" ? "" : getLabel(range),
  });

  const splitRows = ({ rows: [header, ...rows] }: MarkdownTable) =>
    rows.map((row) => {
      const fields = Array.from({ length: Math.max(row.cells.length, header?.cells.length ?? 0) }, (_, index) => {
        const name = getText(header?.cells[index]).replaceAll("**", "");
        return (name && `**${name}:** `) + getText(row.cells[index]);
      });
      return { ...createUnit("row", row), markdown: fields.join("\n") };
    });

  /** A paragraph may be a list without Markdown's markers, such as lines that start with "•" or "Line 3:". */
  function splitParagraph(block: Span): Span[] {
    const starts = [block.from];
    let previous: Quotation | undefined;
    for (const quotation of sliceQuotations(quotations, block)) {
      const from = findLineStart(text, quotation.from);
      if (previous && previous.to < from) {
        const followsSentence = SENTENCE_END.test(text.slice(previous.to, from).trimEnd().slice(-4));
        const isParallel = text[from] === text[block.from] && text[from] !== "*";
        if (isAnchored(quotation) ? followsSentence || isParallel : followsSentence && isParallel) starts.push(from);
      }
      previous = quotation;
    }
    return starts.map((from, index) => ({ from, to: starts[index + 1] ?? block.to }));
  }

  function splitBlock(block: MarkdownBlock): ReplyUnit[] {
    if (block.table && block.table.rows.length > 1) return splitRows(block.table);
    const [span] = findSpans(reply, block);
    const isBold = span?.kind === "strong" && span.from === block.from && span.to >= block.to - 1;
    if (block.kind === "heading" || isBold) return [createUnit("title", block)];
    if (block.kind === "paragraph") return splitParagraph(block).map((range) => createUnit("paragraph", range));
    return [createUnit(block.kind === "code" ? "excerpt" : block.kind === "rule" ? "rule" : "paragraph", block)];
  }

  const childContainers = new Map<BlockContainer | undefined, BlockContainer[]>();
  const openContainers: BlockContainer[] = [];
  for (const node of reply.containers.filter(({ kind }) => kind !== "list")) {
    // A comment or maths that is never closed extends its block past the container.
    const container = { ...node, to: Math.max(node.to, findSpanAt(reply.blocks, node.to)?.to ?? 0) };
    while ((openContainers.at(-1)?.to ?? Infinity) <= container.from) openContainers.pop();
    appendToGroup(childContainers, openContainers.at(-1), container);
    openContainers.push(container);
  }

  /** An item is a category if it quotes nothing itself, and several of its items do. */
  function splitContainer(container: BlockContainer): ReplyUnit[] {
    if (container.kind === "quote") return [createUnit("excerpt", container)];
    const children = childContainers.get(container) ?? [];
    const hasAnchor = (range: Span) => sliceQuotations(quotations, range).some(isAnchored);
    const head = { from: container.from, to: children[0]?.from ?? container.to };
    if (hasAnchor(head) || children.filter((child) => child.kind === "item" && hasAnchor(child)).length < 2)
      return [createUnit("item", container)];
    return [createUnit("title", head), ...splitRange({ from: head.to, to: container.to }, children)];
  }

  function splitRange(range: Span, containers: readonly BlockContainer[]): ReplyUnit[] {
    const splitGap = (from: number, to: number) =>
      findBlocks(reply, { from, to })
        .filter((block) => block.from >= from && block.from < to)
        .flatMap(splitBlock);
    return [
      ...containers.flatMap((container, index) => [
        ...splitGap(containers[index - 1]?.to ?? range.from, container.from),
        ...splitContainer(container),
      ]),
      ...splitGap(containers.at(-1)?.to ?? range.from, range.to),
    ];
  }

  return splitRange({ from: 0, to: text.length }, childContainers.get(undefined) ?? []);
}
