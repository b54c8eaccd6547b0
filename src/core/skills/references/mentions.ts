import type { MarkdownSpan } from "../../markdown/nodes.ts";
import { parseLineSpans, parseMarkdown } from "../../markdown/parser.ts";
import { findSpanFrom } from "../../markdown/spans.ts";
import { removeOriginComments } from "../export-markers.ts";
import {
  findPathTokens,
  isWebAddress,
  listPathCandidates,
  MAX_MENTION_CHARS,
  measureUnspacedPrefix,
  parseLinkPath,
  unescapePath,
} from "./path-tokens.ts";

/** A span of a skill's text that may name a file. */
export interface FileMention {
  /** The path as written, without a heading, an alias or escapes. */
  readonly path: string;
  /** `path` and its longer and shorter variants: in prose, the start of a name with spaces is ambiguous. */
  readonly candidates: readonly string[];
  /** A `label` is the text of a link to the web. */
  readonly form: "link" | "wikilink" | "attachment" | "code" | "prose" | "label";
  /** True in a code block or a command, and for link syntax inside a code span. */
  readonly isSample: boolean;
  /** Up to `CONTEXT_CHARS` characters on each side of the mention. */
  readonly before: string;
  readonly after: string;
}

const CONTEXT_CHARS = 100;

/** In backticks, `references/house style.md` and `Notes (old).md` are names, where `cat style.md` is a command. */
const SPACED_NAME =
  /^(?=\S* )(?!.*\.md )(?:[\p{L}\p{N}_-]+\/|\p{Lu}|(?=.*\)))[\p{L}\p{N}\p{M}\p{So}_/ ()（）&',.-]+\.md$/u;
const LINK_LABEL = /^\[[`*]*([^\s[\]`*]+\.md)[`*]*\]\(/i;
/** A file name without an extension, in a code span. */
const FILE_STEM = /^[\p{L}\p{N}_-]+$/u;

const isWikilink = ({ kind }: MarkdownSpan) => kind === "wikilink" || kind === "embed";

/** `leadingContext` is the end of the previous line, or of the line that introduces this line's list. */
function findMentionsInLine(text: string, leadingContext: string, fenced: boolean): FileMention[] {
  const found: { from: number; mention: FileMention }[] = [];
  const getTextBefore = (offset: number) => text.slice(Math.max(0, offset - CONTEXT_CHARS), offset);
  function addMention(
    from: number,
    to: number,
    fields: Pick<FileMention, "path" | "form"> & Partial<FileMention>,
  ): void {
    const { path, form, candidates = [path], isSample = false } = fields;
    if (path === "" || path.length > MAX_MENTION_CHARS || isWebAddress(path)) return;
    const [before, after] = [
      (leadingContext + getTextBefore(from)).slice(-CONTEXT_CHARS),
      text.slice(to, to + CONTEXT_CHARS),
    ];
    found.push({ from, mention: { path, form, candidates, isSample: isSample || fenced, before, after } });
  }

  /** The kind of span at each offset. `taken` marks characters that already belong to a mention. */
  const spanKinds = new Array<"code" | "command" | "taken" | undefined>(text.length);
  function addWikilink({ from, to, target = "" }: MarkdownSpan, isSample: boolean): void {
    // `table[["a", "b"]]` is code, and names no note.
    if (/^["'\d].*,/.test(target) && /[\w)\]]/.test(text.charAt(from - 1))) return;
    addMention(from, to, { path: target.replace(/\\?[#^].*/, "").trim(), form: "wikilink", isSample });
    spanKinds.fill("taken", from, to);
  }
  for (const span of /`|\][\](:]/.test(text) ? parseLineSpans(text) : []) {
    const { kind, from, to, content, target = "" } = span;
    if (isWikilink(span)) addWikilink(span, false);
    // A span in a link's text is part of that link.
    else if (spanKinds[from] === "taken") continue;
    else if (kind === "link" || kind === "image" || kind === "link-definition") {
      spanKinds.fill("taken", from, to);
      const path = parseLinkPath(target);
      if (!isWebAddress(path)) addMention(from, to, { path, form: "link" });
      else addMention(from, to, { path: LINK_LABEL.exec(text.slice(from, to))?.[1] ?? "", form: "label" });
    } else if (kind === "code") {
      const code = text.slice(content.from, content.to).trim();
      const isName = FILE_STEM.test(code) || (code.length <= MAX_MENTION_CHARS && SPACED_NAME.test(code));
      spanKinds.fill(isName ? "taken" : code.includes(" ") ? "command" : "code", from, to);
      if (isName) addMention(from, to, { path: code, form: "code", candidates: listPathCandidates("", code) });
      for (const sample of code.includes("]]") ? parseLineSpans(text, content) : [])
        if (isWikilink(sample)) addWikilink(sample, true);
    }
  }
  for (const { from, written } of findPathTokens(text)) {
    const spanKind = spanKinds[from];
    if (spanKind === "taken") continue;
    const start = measureUnspacedPrefix(written);
    const isAttachment = written.charAt(start) === "@";
    const path = unescapePath(written.slice(start + Number(isAttachment)));
    const isCommand = spanKind === "command" && (path.includes("/") || /`\/[^`]*$/.test(getTextBefore(from)));
    addMention(from + start, from + written.length, {
      path,
      form: isAttachment ? "attachment" : spanKind ? "code" : "prose",
      candidates: isAttachment ? [path] : listPathCandidates(getTextBefore(from + start), path),
      isSample: spanKind !== undefined && (getTextBefore(from).endsWith("](") || isCommand),
    });
  }
  return found.sort((a, b) => a.from - b.from).map(({ mention }) => mention);
}

/** Returns the mentions in document order. Runs in time linear in the length of `text`. */
export function findMentions(text: string): FileMention[] {
  const source = removeOriginComments(text);
  const codeBlocks = parseMarkdown(source).blocks.filter((block) => block.kind === "code");
  const lines = source.split("\n");
  let lineEnd = -1;
  let listIntroduction = "";
  return lines.flatMap((line, index) => {
    lineEnd += line.length + 1;
    const isItem = /^\s*(?:[-*+]|\d+[.)]) /.test(line);
    if (!isItem && /^\S/.test(line)) listIntroduction = /^#|[:：][*_\s]*$/.test(line) ? line.slice(-CONTEXT_CHARS) : "";
    if (!/\.[a-z]|[/`]|\]\]|\][(:]/i.test(line)) return [];
    const previous = /^\s*[|#]/.test(line) ? "" : (lines[index - 1]?.slice(-CONTEXT_CHARS) ?? "");
    // A list item that starts with a file name takes its verb from the list's introduction.
    const leadingContext = `${!isItem ? previous : /^\s*\S+ +\S+\.md\b/i.test(line) ? listIntroduction : ""} `;
    const isFenced = (findSpanFrom(codeBlocks, lineEnd - line.length)?.from ?? Infinity) <= lineEnd;
    return findMentionsInLine(line, leadingContext, isFenced);
  });
}
