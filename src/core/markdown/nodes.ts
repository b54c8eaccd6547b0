import type { Span } from "./spans.ts";

export interface BlockContainer extends Span {
  /** A callout is a `quote` whose first block starts with a `callout` span. */
  readonly kind: "quote" | "list" | "item";
  /** The first `>` of a quote, or the `-` or `1.` of an item. Empty for a list. */
  readonly marker: Span;
}

export interface MarkdownRow extends Span {
  /** Without pipes and padding. An empty cell is an empty span. */
  readonly cells: readonly Span[];
}

export interface MarkdownTable {
  /** The header, then the body. Rows can differ in their cell count. */
  readonly rows: readonly MarkdownRow[];
  readonly delimiterRow: MarkdownRow;
}

/** A block that contains no other block. It starts after its containers' markers, and ends before its line break. */
export interface MarkdownBlock extends Span {
  /**
   * `code` is fenced. `maths` and `comment` consist of one such span. A span that continues over blank lines extends
   * its block, so no span crosses a block boundary.
   */
  readonly kind: "front-matter" | "paragraph" | "heading" | "code" | "table" | "rule" | "maths" | "comment";
  /** Outermost first. Blocks in the same container share its object. */
  readonly containers: readonly BlockContainer[];
  /** The block without a heading's markers or a code block's fence lines. */
  readonly content: Span;
  /** True if indented by four columns. Obsidian renders that as code, but in a fragment of a list it is prose. */
  readonly isIndented: boolean;
  /** The level of a heading, from 1 to 6. */
  readonly level?: number;
  /** `marker` is the opening run of backticks or tildes, and `info` the rest of its line. */
  readonly fence?: { readonly marker: string; readonly info: string; readonly isClosed: boolean };
  readonly table?: MarkdownTable;
}

/** Spans whose content is not Markdown. `comment` is Obsidian's `%%`, and `template` is Templater's `<% %>`. */
export type VerbatimKind = "code" | "maths" | "comment" | "html-comment" | "template";
export type EmphasisKind = "emphasis" | "strong" | "strikethrough" | "highlight";

export interface MarkdownSpan extends Span {
  readonly kind:
    | VerbatimKind
    | EmphasisKind
    | "wikilink" // [[target|content]]
    | "embed" // ![[target|content]]
    | "link" // [content](target)
    | "image" // ![content](target)
    | "reference-link" // [content][target]
    | "reference-image" // ![content][target], ![content]
    | "link-definition" // [content]: target
    | "url" // <target>, or a bare URL or email address
    | "footnote" // [^content]
    | "footnote-definition" // [^content]:
    | "inline-footnote" // ^[content]
    | "citation" // [@content]
    | "tag" // #content
    | "block-id" // ^content
    | "task" // [content]
    | "callout" // [!content]
    | "field" // content::
    | "placeholder" // {{content}}
    | "html" // One tag
    | "escape"
    | "hard-break"
    | "unclosed-comment"; // A `%%` or `<!--` that opens no comment
  /** The span without its delimiters. For a link it is the visible text. */
  readonly content: Span;
  /** The destination of a link as written, with its `#subpath` and without angle brackets. */
  readonly target?: string;
}

/** Creates the span from `from` to `to`, whose delimiters have the lengths `openLength` and `closeLength`. */
export const createSpan = (
  kind: MarkdownSpan["kind"],
  from: number,
  to: number,
  openLength = 0,
  closeLength = openLength,
): MarkdownSpan => ({ kind, from, to, content: { from: from + openLength, to: to - closeLength } });

/** Orders spans by their start, and an enclosing span before those inside it. */
export const compareSpans = (a: Span, b: Span): number => a.from - b.from || b.to - a.to;
