import { findPartitionPoint } from "../../core/base/binary-search.ts";
import { findLineStart, getQuoteDepth, removeQuoteMarkers } from "../../core/markdown/lines.ts";
import type { BlockContainer, MarkdownBlock, MarkdownTable } from "../../core/markdown/nodes.ts";
import { findSpans, parseMarkdown, type MarkdownDocument } from "../../core/markdown/parser.ts";
import type { Span } from "../../core/markdown/spans.ts";
import { renderSpans } from "./markdown-spans.ts";

const HEADING_TAGS = ["h1", "h2", "h3", "h4", "h5", "h6"] as const;

/** Returns the lines of `range` in `block` without their quote markers, and without at most `maxIndent` blanks. */
function readBlockText(text: string, block: MarkdownBlock, range: Span, maxIndent = Infinity): string {
  const quoteDepth = block.containers.filter(({ kind }) => kind === "quote").length;
  const lines = text.slice(range.from, range.to).split(/\r?\n/);
  return lines
    .map((line, index) => {
      if (index === 0 && text[range.from - 1] !== "\n") return line;
      const unquoted = removeQuoteMarkers(line, quoteDepth);
      return unquoted.slice(Math.min(maxIndent, unquoted.length - unquoted.trimStart().length));
    })
    .join("\n");
}

function renderSourceBlock(parent: HTMLElement, text: string, block: MarkdownBlock): void {
  const margin = text.slice(findLineStart(text, block.from), block.from);
  const indent = removeQuoteMarkers(margin, getQuoteDepth(margin)).length;
  const pre = parent.createEl("pre");
  const label = block.kind === "front-matter" ? "Properties" : block.fence?.info;
  if (label) pre.createDiv({ cls: "skill-runner-label", text: label });
  pre.createEl("code", { text: readBlockText(text, block, block.content, indent).trimEnd() });
}

function renderTable(
  parent: HTMLElement,
  text: string,
  { rows, delimiterRow }: MarkdownTable,
  renderInline: (el: HTMLElement, range: Span) => void,
): void {
  const table = parent.createDiv({ cls: "skill-runner-markdown-table" }).createEl("table");
  rows.forEach(({ cells }, rowIndex) => {
    const row = table.createEl("tr");
    cells.forEach((cell, columnIndex) => {
      const el = row.createEl(rowIndex === 0 ? "th" : "td");
      const delimiter = delimiterRow.cells[columnIndex];
      if (delimiter && text[delimiter.to - 1] === ":")
        el.dataset.align = text[delimiter.from] === ":" ? "center" : "end";
      renderInline(el, cell);
    });
  });
}

function renderBlock(parent: HTMLElement, document: MarkdownDocument, block: MarkdownBlock): void {
  const { text } = document;
  if (block.kind === "rule") return void parent.createEl("hr");
  if (block.kind === "code" || block.kind === "front-matter" || block.kind === "maths")
    return renderSourceBlock(parent, text, block);
  const blockSpans = findSpans(document, block);
  function renderInline(el: HTMLElement, range: Span): void {
    const spans = blockSpans.slice(
      findPartitionPoint(blockSpans, (span) => span.from >= range.from),
      findPartitionPoint(blockSpans, (span) => span.from >= range.to),
    );
    renderSpans(el, range, { text, spans, readText: (part) => readBlockText(text, block, part) });
  }
  if (block.table) renderTable(parent, text, block.table, renderInline);
  else renderInline(parent.createEl(HEADING_TAGS[(block.level ?? 0) - 1] ?? "p"), block.content);
}

function renderContainer(parent: HTMLElement, text: string, { kind, from }: BlockContainer): HTMLElement {
  if (kind === "quote") return parent.createEl("blockquote");
  if (kind === "item") return parent.createEl("li");
  const start = Number.parseInt(text.slice(from, from + 16), 10);
  return Number.isNaN(start) ? parent.createEl("ul") : parent.createEl("ol", { attr: { start } });
}

/**
 * Renders untrusted Markdown as inert elements. No element has a URL, so nothing loads or navigates: a link shows its
 * destination as a tooltip, an image or embed is a placeholder, and HTML, code, maths and templates are text.
 * Obsidian's `MarkdownRenderer` would load remote images and run other plugins' code blocks.
 */
export function renderMarkdown(parent: HTMLElement, text: string): HTMLElement {
  const root = createDiv({ cls: "skill-runner-markdown" });
  const document = parseMarkdown(text);
  // The sort is stable, so a container precedes the containers and the block that start at the same offset.
  const nodes = [...document.containers, ...document.blocks].sort((a, b) => a.from - b.from);
  const openContainers: { to: number; el: HTMLElement }[] = [];
  for (const node of nodes) {
    while ((openContainers.at(-1)?.to ?? Infinity) <= node.from) openContainers.pop();
    const parentEl = openContainers.at(-1)?.el ?? root;
    if ("marker" in node) openContainers.push({ to: node.to, el: renderContainer(parentEl, text, node) });
    else renderBlock(parentEl, document, node);
  }
  // `dir="auto"` ignores descendants that have a `dir`, and is computed again for each child that is added later.
  for (const child of Array.from(root.children)) child.setAttr("dir", "auto");
  // Attached last, so that the browser computes styles and list numbers once.
  return parent.appendChild(root);
}
