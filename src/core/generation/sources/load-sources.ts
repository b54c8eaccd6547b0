/** Reads the text of each `SourceLink`. Links and embeds in that text stay text, and are never followed. */
import { formatCount } from "../../base/format.ts";
import { isMarkdownPath } from "../../base/paths.ts";
import { createFailure, createSuccess, createWarning, type Problem, type Result } from "../../base/problem.ts";
import { MAX_FILE_BYTES, normalizeFileText } from "../../filesystem/file-system.ts";
import { parseEmbedOutline, resolveSubpath, type EmbedOutline } from "../../markdown/embeds.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { trimLines } from "../../markdown/lines.ts";
import { removePrivateText } from "../../markdown/unpaired-marks.ts";
import type { Passage } from "../../passage/passage.ts";
import { getTextAbove } from "../prompt/note-context.ts";
import { deduplicateLinks, getLinkLabel, type SourceLink } from "./source-links.ts";

export interface NoteSource extends SourceLink {
  /** Null for the text above, and for a link that resolves to no file. */
  readonly path: string | null;
  /** Without comments. Empty if `problem` is set. */
  readonly text: string;
  /** The length of the text, also if it is over the budget. */
  readonly chars: number;
  /** Why the source is not sent. Null if it is sent. */
  readonly problem: Problem | null;
}

/** A host's access to notes. */
export interface SourceReader {
  /** Returns the path of the file that `target` names, or null. An empty `target` names the passage's note. */
  resolveLink(target: string): string | null;
  readNote(path: string): Promise<Result<string>>;
  /** Whether to read `path` although it is no Markdown note. */
  isTextFile?(path: string): boolean;
}

export const createOversizeFailure = (path: string) =>
  createFailure("too-large", `${path} is over ${MAX_FILE_BYTES.toLocaleString("en")} bytes.`);

export interface SourceLoadOptions {
  readonly reader: SourceReader;
  /** Needed only for the text above. */
  readonly passage?: Passage;
  /** The maximum number of characters of all sources together. */
  readonly budget: number;
}

/** A note without its comments. */
interface PublicNote {
  readonly text: string;
  getOutline(): EmbedOutline;
}

export async function readPublicNote(reader: SourceReader, path: string): Promise<Result<PublicNote>> {
  const rawText = await reader.readNote(path);
  if (!rawText.ok) return rawText;
  const text = removePrivateText(normalizeFileText(rawText.value));
  let outline: EmbedOutline | undefined;
  return createSuccess({ text, getOutline: () => (outline ??= parseEmbedOutline(splitFrontMatter(text).body)) });
}

function selectSubpath(note: PublicNote, subpath: string, path: string): Result<string> {
  if (subpath === "") return createSuccess(note.text);
  const outline = note.getOutline();
  const span = resolveSubpath(outline, subpath);
  return span
    ? createSuccess(outline.body.slice(span.from, span.to))
    : createFailure("source-not-found", `${path} has no such ${subpath.startsWith("^") ? "block" : "heading"}.`);
}

/**
 * Returns one entry for each distinct link, in the order of `links`. A source is sent whole or not at all: one that
 * exceeds the remaining budget gets a `problem`, and later ones may still fit. Each note is read once.
 */
export async function loadSources(
  links: readonly SourceLink[],
  { reader, passage, budget }: SourceLoadOptions,
): Promise<NoteSource[]> {
  const notes = new Map<string, Result<PublicNote>>();

  async function readSource({ link, origin }: SourceLink): Promise<{ path: string | null; text: Result<string> }> {
    if (origin === "text-above") return { path: null, text: createSuccess(passage ? getTextAbove(passage) : "") };
    const [target = "", ...subpath] = link.split("#");
    const path = reader.resolveLink(target);
    if (path === null) return { path, text: createFailure("source-not-found", "No note has that name.") };
    if (!isMarkdownPath(path) && !reader.isTextFile?.(path))
      return { path, text: createFailure("source-not-note", "It is not a Markdown note.") };
    const note = notes.get(path) ?? (await readPublicNote(reader, path));
    notes.set(path, note);
    return { path, text: note.ok ? selectSubpath(note.value, subpath.join("#"), path) : note };
  }

  const sources: NoteSource[] = [];
  let remainingChars = budget;
  for (const link of deduplicateLinks(links)) {
    const { path, text: result } = await readSource(link);
    const text = result.ok ? trimLines(result.value) : "";
    const omitSource = (code: string, reason: string) => {
      const problem = createWarning(code, `“${getLinkLabel(link)}” is not sent. ${reason}`);
      sources.push({ ...link, path, text: "", chars: text.length, problem });
    };
    if (!result.ok) omitSource(result.problem.code, result.problem.message);
    else if (text.trim() === "") omitSource("source-empty", "It has no text outside comments.");
    // Two spellings of one link, such as a name and a path.
    else if (sources.some((source) => source.path === path && source.text === text)) continue;
    else if (text.length > remainingChars) {
      const [remaining, total] = [remainingChars, budget].map((count) => count.toLocaleString("en"));
      const size = formatCount(text.length, "character");
      const reason = `It has ${size}, and ${remaining} of the budget of ${total} are left. Link to one of its headings.`;
      omitSource("source-over-budget", reason);
    } else {
      remainingChars -= text.length;
      sources.push({ ...link, path, text, chars: text.length, problem: null });
    }
  }
  return sources;
}

export const listSourceProblems = (sources: readonly NoteSource[]): Problem[] =>
  sources.flatMap(({ problem }) => problem ?? []);
