import { prepareFuzzySearch, type App } from "obsidian";
import { removeMarkdownExtension } from "../../../core/base/paths.ts";
import { readPublicNote, type SourceReader } from "../../../core/generation/sources/load-sources.ts";
import { BLOCK_ID, type EmbedOutline } from "../../../core/markdown/embeds.ts";
import { HEADING_MARKER } from "../../../core/markdown/lines.ts";

export interface LinkSuggestion {
  /** The text between the brackets. */
  readonly link: string;
  readonly title: string;
  readonly detail: string;
}

const MAX_SUGGESTIONS = 30;
const MAX_TITLE_CHARS = 200;

/** The best matches of `query`. Ties keep the order of `items`. */
function filterByQuery<T>(items: readonly T[], query: string, getText: (item: T) => string): T[] {
  const search = prepareFuzzySearch(query);
  const matches = items.flatMap((item) => {
    const match = query === "" ? { score: 0 } : search(getText(item));
    return match ? { item, score: match.score } : [];
  });
  return matches
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ item }) => item);
}

function suggestNotes({ vault, metadataCache }: App, reader: SourceReader, query: string): LinkSuggestion[] {
  const files = vault.getMarkdownFiles().sort((a, b) => b.stat.mtime - a.stat.mtime);
  const byName = filterByQuery(files, query, ({ basename }) => basename);
  const byPath = byName.length < MAX_SUGGESTIONS ? filterByQuery(files, query, ({ path }) => path) : [];
  return [...new Set([...byName, ...byPath])].slice(0, MAX_SUGGESTIONS).map((file) => ({
    link: metadataCache.fileToLinktext(file, reader.resolveLink("") ?? ""),
    title: file.basename,
    detail: file.parent?.isRoot() ? "" : removeMarkdownExtension(file.path),
  }));
}

const listHeadings = ({ body, headings }: EmbedOutline, target: string): LinkSuggestion[] =>
  headings.map(({ from, to, level }) => {
    const [title = ""] = body.slice(from, to).replace(HEADING_MARKER, "").split("\n", 1);
    // These characters end a link or its subpath. A heading matches regardless of punctuation.
    return { link: `${target}#${title.replace(/[#|^\\[\]%`\s]+/g, " ").trim()}`, title, detail: `Heading ${level}` };
  });

/** Only blocks that have an id, because adding one would change the note. */
const listBlocks = ({ body, blocks }: EmbedOutline, target: string): LinkSuggestion[] =>
  [...blocks].map(([id, { from, to }]) => ({
    link: `${target}#^${id}`,
    title: body.slice(from, to).replace(BLOCK_ID, "").slice(0, MAX_TITLE_CHARS),
    detail: `^${id}`,
  }));

/** Completes the text after `[[`: a note, after `#` its headings and blocks, and after `^` its blocks. */
export async function suggestLinks(app: App, reader: SourceReader, query: string): Promise<LinkSuggestion[]> {
  const [, target = "", separator, subpathQuery = ""] = /^([^#^]*)(#?\^|#)?(.*)$/.exec(query) ?? [];
  if (!separator) return suggestNotes(app, reader, query.trim());
  const path = reader.resolveLink(target.trim());
  const note = path?.endsWith(".md") ? await readPublicNote(reader, path) : null;
  if (!note?.ok) return [];
  const outline = note.value.getOutline();
  const suggestions = [...(separator === "#" ? listHeadings(outline, target) : []), ...listBlocks(outline, target)];
  return filterByQuery(suggestions, subpathQuery.trim(), ({ title, link }) => `${title} ${link.slice(target.length)}`);
}
