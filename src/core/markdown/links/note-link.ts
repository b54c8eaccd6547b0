import { parseLineSpans } from "../parser.ts";

export interface NoteLink {
  readonly target: string;
  /** The text after the first `#`: a heading, headings joined by `#`, or `^block`. */
  readonly subpath: string;
}

/** Like Obsidian, keeps a `%` that starts no escape sequence, where `decodeURIComponent` would throw. */
const decodeLinkUrl = (url: string) =>
  url.replace(/(%[\da-f]{2})+/gi, (run) => new URLSearchParams(`=${run}`).get("") ?? run);

/**
 * Parses `[[Target#Subpath|Alias]]`, with or without its brackets, and `[Alias](Target.md#Subpath)`. The `|` may be
 * escaped, as it is in a table.
 */
export function parseLink(text: string): NoteLink {
  // An image's destination may contain spaces, as Obsidian allows for a note.
  const source = `!${text.trim()}`;
  const span = parseLineSpans(source).find(({ from, to }) => from === 0 && to === source.length);
  const destination =
    span?.kind === "image"
      ? decodeLinkUrl(source.slice(span.content.to + 2, -1).replace(/^<|>$/g, ""))
      : span?.kind === "embed"
        ? (span.target ?? "")
        : (text.split(/\\?\|/)[0] ?? "");
  const [target = "", ...subpath] = destination.split("#");
  return { target: target.trim().normalize(), subpath: subpath.join("#").trim() };
}
