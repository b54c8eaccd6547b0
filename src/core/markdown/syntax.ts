import { describeActiveBlock } from "./active-blocks.ts";
import { compareSpans, type MarkdownBlock, type MarkdownSpan } from "./nodes.ts";
import { findBlocks, findSpans, parseInNote, parseMarkdown, type MarkdownDocument, type TextInNote } from "./parser.ts";
import { maskSpans, mergeSpans, moveSpan, type Span } from "./spans.ts";

/** The kinds of Markdown syntax that a rewrite must preserve, with the name of each in a finding's message. */
export const SYNTAX_NAMES = {
  code: "code",
  "code-block": "code block",
  maths: "formula",
  comment: "comment",
  embed: "embed",
  link: "link",
  url: "address",
  footnote: "footnote mark",
  "block-id": "block id",
  tag: "tag",
  task: "task box",
  callout: "callout marker",
  html: "HTML",
  properties: "front matter",
  field: "field",
  citation: "citation",
  table: "table's header line",
  omission: "stand-in for left-out text",
} as const;

/**
 * One occurrence of protected syntax. Tokens with equal `kind` and `key` are equivalent, even if their source differs.
 */
export interface SyntaxToken extends Span {
  readonly kind: keyof typeof SYNTAX_NAMES;
  readonly key: string;
  /** Describes the token if rendering the note would execute it or fetch a resource. */
  readonly activeContent?: string;
}

export interface SyntaxScan {
  /** Ascending. */
  readonly tokens: readonly SyntaxToken[];
  /** The text with every token masked. Offsets are preserved. */
  readonly prose: string;
  /** The text with its note. */
  readonly document: MarkdownDocument;
  /** The spans of the text's blocks, with offsets in `document`. */
  readonly spans: readonly MarkdownSpan[];
}

/** Returns a string that is equal for equivalent tokens. */
export const getSyntaxTokenId = ({ kind, key }: SyntaxToken): string => `${kind} ${key}`;

const REMOTE_URL = /^<?(?:[a-z][a-z\d+.-]*:|\/\/)/i;
const SCRIPT_URL = /^<?(?:javascript|vbscript|data):/i;
/** Models use `<br>` where Markdown has no line break. It has no attributes, so it is not active content. */
const LINE_BREAK = /^<br ?\/?>$/i;

/** Text that Markdown does not parse, but that a rewrite must neither lose nor add. */
const TEXT_TOKENS = [
  // The signs of the Tasks plugin.
  ["field", /[📅⏳🛫🔁⏫🔼🔽⏬]/gu],
  [
    "omission",
    /[[(][.… ]{0,5}(?:the )?(?:rest|remainder|remaining) [^[\]()\n]{0,60}(?:unchanged|same|omitted|continues)[^[\]()\n]{0,20}[\])]/gi,
  ],
] as const;

/** Also removes the quote markers that follow a line break. */
const collapseWhitespace = (text: string) =>
  text
    .replace(/\n[\s>]*/g, " ")
    .replace(/\s+/g, " ")
    .trim();

const describeTemplate = (source: string) => (source.includes("<%") ? "Templater command" : undefined);

function createBlockToken(text: string, { kind, from, to, content, fence, table }: MarkdownBlock): SyntaxToken | null {
  if (table) return { kind: "table", key: "", from: table.delimiterRow.from, to: table.delimiterRow.to };
  const source = text.slice(from, to);
  if (kind === "front-matter" && source.includes(":"))
    return { kind: "properties", key: collapseWhitespace(source), from, to, activeContent: describeTemplate(source) };
  if (!fence) return null;
  const lines = text.slice(content.from, content.to).split("\n");
  const key = [fence.info, ...lines.map((line) => line.trimEnd()), ...(fence.isClosed ? [] : [""])].join("\n");
  return {
    kind: "code-block",
    key,
    from,
    to,
    activeContent: describeActiveBlock(fence.info, lines.join("\n")) ?? describeTemplate(source),
  };
}

/** A token omits the visible text of a link or an inline footnote, which a rewrite may change. */
function createSpanToken(text: string, span: MarkdownSpan): SyntaxToken | null {
  const { from, to, content, target = "" } = span;
  const create = (kind: SyntaxToken["kind"], key: string, activeContent?: string) => ({
    kind,
    key,
    from,
    to,
    activeContent,
  });
  const source = text.slice(from, to);
  const inner = text.slice(content.from, content.to);
  switch (span.kind) {
    case "code": {
      const activeContent = /^\s*\$?= ?[^\s=]|<%/.test(inner) ? "inline script" : undefined;
      return create("code", inner.trim().replaceAll("\\|", "|"), activeContent);
    }
    case "template":
      return create("code", source, describeTemplate(source));
    case "comment":
    case "html-comment":
      return create("comment", collapseWhitespace(inner), describeTemplate(inner));
    case "unclosed-comment":
      return create("comment", source);
    case "maths":
      return create("maths", collapseWhitespace(inner).replaceAll(" ", ""), describeTemplate(inner));
    // Obsidian resolves notes and tags case-insensitively.
    case "wikilink":
      return create("link", target.toLowerCase());
    case "embed":
      return create("embed", (content.from > from + 3 ? `${target}|${inner.trim()}` : target).toLowerCase());
    case "image":
      return create("embed", target, REMOTE_URL.test(target) ? "remote image" : undefined);
    case "reference-image":
      return create("embed", `[${target || inner}]`, "image");
    case "reference-link":
      return { ...create("link", `[${target.toLowerCase()}]`), from: content.to + 1 };
    case "link":
    case "link-definition":
    case "url": {
      // `[Note]: remember` is a definition too, but of nothing that a link could open.
      if (span.kind === "link-definition" && !/[./#]/.test(target)) return null;
      const token = create("url", target, SCRIPT_URL.test(target) ? "script link" : undefined);
      return span.kind === "link" ? { ...token, from: content.to } : token;
    }
    case "inline-footnote":
      return { ...create("footnote", "^["), to: content.from };
    case "footnote-definition":
      return create("footnote", source.toLowerCase());
    case "placeholder":
      return create("field", source.toLowerCase());
    case "footnote":
    case "citation":
    case "tag":
    case "task":
    case "callout":
    case "field":
      return create(span.kind, source.toLowerCase());
    case "block-id":
      return create("block-id", source);
    case "html":
      return create("html", collapseWhitespace(source), source.startsWith("</") ? undefined : "HTML");
    default:
      return null;
  }
}

/** Sorts `tokens`, and drops each one that lies in another, unless only it has active content. */
function removeNestedTokens(tokens: (SyntaxToken | null)[]): SyntaxToken[] {
  let outer: SyntaxToken | undefined;
  return tokens
    .filter((token) => token !== null)
    .sort(compareSpans)
    .filter((token) => {
      if (!outer || token.from >= outer.to) outer = token;
      return outer === token || (token.activeContent !== undefined && outer.activeContent === undefined);
    });
}

/** Returns the tokens whose content is not Markdown (code, maths, comments, template commands), ascending. */
export function findVerbatimTokens(text: string): SyntaxToken[] {
  const { blocks, verbatimSpans } = parseMarkdown(text);
  return removeNestedTokens([
    ...blocks.map((block) => (block.fence ? createBlockToken(text, block) : null)),
    ...verbatimSpans.map((span) => (span.kind === "unclosed-comment" ? null : createSpanToken(text, span))),
  ]);
}

/** Returns the part of `token` in `range`, with offsets in that range. A token that `range` cuts has that part as its key. */
function clipToken(text: string, token: SyntaxToken | null, range: Span): SyntaxToken | null {
  if (!token) return null;
  const [from, to] = [Math.max(token.from, range.from), Math.min(token.to, range.to)];
  // The user selected the content of a token that encloses `range`, so it is theirs to rewrite.
  if (from >= to || (token.from < range.from && token.to > range.to)) return null;
  const key = from === token.from && to === token.to ? token.key : collapseWhitespace(text.slice(from, to));
  return { ...token, key, ...moveSpan({ from, to }, -range.from) };
}

/** Finds the protected syntax in `text`, which is parsed in `note`. Offsets refer to `text`. */
export function scanSyntax(text: string, note: Partial<Omit<TextInNote, "text">> = {}): SyntaxScan {
  const { document, range } = parseInNote({ noteBefore: note.noteBefore ?? "", text, noteAfter: note.noteAfter ?? "" });
  const spans = findSpans(document, range);
  const parsedTokens = removeNestedTokens(
    [
      ...findBlocks(document, range).map((block) => createBlockToken(document.text, block)),
      ...spans.map((span) => createSpanToken(document.text, span)),
    ].map((token) => clipToken(document.text, token, range)),
  );
  const masked = maskSpans(text, mergeSpans(parsedTokens));
  const textTokens = TEXT_TOKENS.flatMap(([kind, pattern]) =>
    Array.from(masked.matchAll(pattern), ({ 0: source, index }) => ({
      kind,
      key: source.toLowerCase(),
      from: index,
      to: index + source.length,
    })),
  );
  const tokens = [...parsedTokens, ...textTokens].sort(compareSpans);
  const prose = maskSpans(text, mergeSpans(tokens));
  return { tokens: tokens.filter(({ key }) => !LINE_BREAK.test(key)), prose, document, spans };
}
