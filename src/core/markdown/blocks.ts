import type { SyntaxNode, Tree } from "@lezer/common";
import { parser, type BlockContext, type Line } from "@lezer/markdown";
import { findLineEnd, findLineStart, splitOuterWhitespace } from "./lines.ts";
import type { BlockContainer, MarkdownBlock, MarkdownSpan } from "./nodes.ts";
import { findSpanFrom, mergeSpans, trimSpan } from "./spans.ts";
import { parseRow, TABLE_PARSER } from "./tables.ts";
import type { VerbatimScanner } from "./verbatim.ts";

// Blocks and verbatim spans depend on each other: a fence hides a `%%`, and a comment hides a fence. Each block is
// therefore scanned before Lezer starts the next one, which is skipped if a span is still open.

interface BlockParseState {
  readonly text: string;
  readonly scanner: VerbatimScanner;
  readonly indentedOffsets: Set<number>;
  /** The start of the last block that is not code, until it is scanned. */
  unscannedFrom: number | null;
  /** The end of the last run of indented lines. */
  indentedEnd: number;
}

/** Each line costs time for each open container, so deeper markers are text. A list level is two containers. */
const MAX_CONTAINER_DEPTH = 64;
const UNINDENTED_LINE = /\n(?![ \t\r\n])/g;

const parseStates = new WeakMap<object, BlockParseState>();

function scanLastBlock(state: BlockParseState, to: number): void {
  const { text, unscannedFrom: from } = state;
  if (from === null) return;
  state.unscannedFrom = null;
  const block = { from, to: to - splitOuterWhitespace(text.slice(from, to))[2].length };
  if (!state.indentedOffsets.has(from)) return state.scanner.scanBlock(block);
  // The block may be code, so its spans must close within the indented lines.
  if (state.indentedEnd < block.to) {
    UNINDENTED_LINE.lastIndex = block.to;
    state.indentedEnd = UNINDENTED_LINE.exec(text)?.index ?? text.length;
  }
  state.scanner.scanBlock(block, state.indentedEnd);
}

/** Runs first at each block start. Consumes the lines that belong to an open span, and a line that nests too deeply. */
function parseContinuation(context: BlockContext, line: Line): boolean {
  const state = parseStates.get(context);
  if (!state) return false;
  scanLastBlock(state, context.lineStart);
  const from = context.lineStart + line.pos;
  const spanEnd = state.scanner.getEnd();
  const isInSpan = spanEnd > from;
  if (!isInSpan && context.depth <= MAX_CONTAINER_DEPTH) return false;
  while (context.lineStart + line.text.length < spanEnd) context.nextLine();
  const to = context.lineStart + line.text.length;
  context.addElement(context.elt(isInSpan ? "Continuation" : "Paragraph", from, to));
  state.unscannedFrom = from;
  context.nextLine();
  return true;
}

/** Runs at the start of each block that is not a container, a fence or a rule. */
function recordTextBlock(context: BlockContext, line: Line): boolean {
  const state = parseStates.get(context);
  if (!state) return false;
  state.unscannedFrom = context.lineStart + line.pos;
  if (line.indent >= line.baseIndent + 4) state.indentedOffsets.add(state.unscannedFrom);
  return false;
}

const blockParser = parser.configure({
  defineNodes: [{ name: "Continuation", block: true }, { name: "Table", block: true }, "TableRow"],
  // Notes and skills indent prose and wrap it in tags such as <example>, and the Markdown in both still counts.
  remove: ["IndentedCode", "HTMLBlock", "LinkReference"],
  parseBlock: [
    { name: "Continuation", before: "FencedCode", parse: parseContinuation },
    { name: "TextBlock", before: "ATXHeading", parse: recordTextBlock },
    TABLE_PARSER,
  ],
  // Lezer's inline parsers take quadratic time on unclosed delimiters. inline.ts replaces them.
  parseInline: [{ name: "SkipInline", before: "Escape", parse: (context) => context.end }],
});

const CONTAINER_KINDS: Readonly<Record<string, BlockContainer["kind"]>> = {
  Blockquote: "quote",
  BulletList: "list",
  OrderedList: "list",
  ListItem: "item",
};

type BlockDetails = Pick<MarkdownBlock, "kind"> & Partial<MarkdownBlock>;

function describeCode(text: string, node: SyntaxNode): BlockDetails {
  const [open = node, close] = node.getChildren("CodeMark");
  const infoEnd = findLineEnd(text, open.to);
  const from = Math.min(infoEnd + 1, node.to);
  const lineBreak = close ? findLineStart(text, close.from) - 1 : node.to;
  const to = Math.max(from, text[lineBreak - 1] === "\r" ? lineBreak - 1 : lineBreak);
  const marker = text.slice(open.from, open.to);
  const fence = { marker, info: text.slice(open.to, infoEnd).trim(), isClosed: close !== undefined };
  return { kind: "code", content: { from, to }, fence };
}

function describeHeading(text: string, node: SyntaxNode): BlockDetails {
  const [first = node, last] = node.getChildren("HeaderMark");
  const content = node.name.startsWith("ATX")
    ? { from: first.to, to: last?.from ?? node.to }
    : { from: node.from, to: findLineStart(text, first.from) };
  return { kind: "heading", level: Number(node.name.at(-1)), content: trimSpan(text, content) };
}

function describeBlock(text: string, node: SyntaxNode, isLiteral: boolean): BlockDetails {
  if (node.name === "FencedCode") return describeCode(text, node);
  if (node.name === "HorizontalRule") return { kind: "rule" };
  if (node.name.includes("Heading") && !isLiteral) return describeHeading(text, node);
  const [header, delimiterRow, ...rows] = node.getChildren("TableRow").map((row) => parseRow(text, row));
  return header && delimiterRow
    ? { kind: "table", table: { rows: [header, ...rows], delimiterRow } }
    : { kind: "paragraph" };
}

const WHOLE_BLOCK_KINDS: Partial<Record<MarkdownSpan["kind"], MarkdownBlock["kind"]>> = {
  comment: "comment",
  "html-comment": "comment",
  maths: "maths",
};

/** Gives each paragraph that consists of one comment or formula that kind. */
function classifyParagraphs(text: string, blocks: MarkdownBlock[], spans: readonly MarkdownSpan[]): MarkdownBlock[] {
  const spansByOffset = new Map(spans.map((span) => [span.from, span]));
  return blocks.map((block) => {
    const span = block.kind === "paragraph" ? spansByOffset.get(block.from) : undefined;
    const kind = span && span.to >= trimSpan(text, block).to && WHOLE_BLOCK_KINDS[span.kind];
    return kind ? { ...block, kind } : block;
  });
}

function collectBlocks(tree: Tree, { text, scanner, indentedOffsets }: BlockParseState) {
  const blocks: MarkdownBlock[] = [];
  const containers: BlockContainer[] = [];
  const containerStack: (readonly BlockContainer[])[] = [[]];
  const verbatimRanges = mergeSpans(scanner.spans);
  const isVerbatim = (offset: number) => (findSpanFrom(verbatimRanges, offset + 1)?.from ?? Infinity) <= offset;
  tree.iterate({
    enter({ name, type, from, to: nodeEnd, node }) {
      if (type.isTop) return true;
      if (!type.is("Block")) return false;
      const to = text[nodeEnd - 1] === "\r" ? nodeEnd - 1 : nodeEnd;
      const parents = containerStack.at(-1) ?? [];
      const kind = CONTAINER_KINDS[name];
      if (kind) {
        const mark = (kind === "list" ? null : node.firstChild) ?? { from, to: from };
        const container = { kind, from, to, marker: { from: mark.from, to: mark.to } };
        containers.push(container);
        containerStack.push([...parents, container]);
        return true;
      }
      const previous = name === "Continuation" ? blocks.pop() : undefined;
      if (previous) {
        const content = previous.kind === "table" ? previous.content : { from: previous.content.from, to };
        blocks.push({ ...previous, to, content });
        return false;
      }
      const isIndented = indentedOffsets.has(from);
      // The underline of a heading means nothing in a comment or in maths.
      const details = describeBlock(text, node, isIndented || (name.startsWith("Setext") && isVerbatim(to - 1)));
      const { content = { from, to } } = details;
      const clippedContent = { from: Math.min(content.from, to), to: Math.min(content.to, to) };
      blocks.push({ from, to, containers: parents, isIndented, ...details, content: clippedContent });
      return false;
    },
    leave: ({ name }) => void (name in CONTAINER_KINDS && containerStack.pop()),
  });
  return { blocks: classifyParagraphs(text, blocks, scanner.spans), containers };
}

/** Parses the blocks of `text` from `bodyStart` on, and passes each one that can contain spans to `scanner`. */
export function parseBlocks(
  text: string,
  bodyStart: number,
  scanner: VerbatimScanner,
): { blocks: MarkdownBlock[]; containers: BlockContainer[] } {
  const state: BlockParseState = { text, scanner, indentedOffsets: new Set(), unscannedFrom: null, indentedEnd: 0 };
  const parse = blockParser.startParse("\n".repeat(bodyStart) + text.slice(bodyStart));
  parseStates.set(parse, state);
  let tree = parse.advance();
  while (!tree) tree = parse.advance();
  scanLastBlock(state, text.length);
  return collectBlocks(tree, state);
}
