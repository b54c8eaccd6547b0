import { findPartitionPoint } from "../../base/binary-search.ts";
import { isMarkdownPath } from "../../base/paths.ts";
import { createError, createInfo, createWarning, type Problem } from "../../base/problem.ts";
import { BLOCK_ID, parseEmbedOutline, resolveSubpath, type EmbedOutline } from "../../markdown/embeds.ts";
import { formatComment } from "../../skills/export-markers.ts";
import { parseLink } from "../../markdown/links/note-link.ts";
import { createUnclosedCommentError } from "./unclosed-comment.ts";
import type { VaultSnapshot } from "./vault.ts";

/**
 * The two forms that Claude Code executes when it invokes a skill or command: !`command`, and a fence opened with `!`.
 */
const INLINE_SHELL_COMMAND = /(^|\s)!(?=`)/g;
const FENCED_SHELL_COMMAND = /```!/g;

/** Inserts a space beside the `!` of each shell command, so that it stays readable and is not executed. */
const escapeShellCommands = (text: string): string =>
  text.replace(INLINE_SHELL_COMMAND, "$1! ").replace(FENCED_SHELL_COMMAND, "``` !");

export const hasShellCommand = (text: string): boolean => escapeShellCommands(text) !== text;

const MAX_EMBED_DEPTH = 5;
/** Five levels of ten embeds each expand to 100,000 copies. Both limits far exceed a model's context window. */
const MAX_EMBEDDED_CHARS = 2_000_000;
const MAX_EMBED_COUNT = 2_000;

export interface EmbedExpansion {
  readonly body: string;
  /** The sorted paths of the other notes whose text was inlined into `body`. */
  readonly embedded: readonly string[];
  readonly problems: readonly Problem[];
}

/**
 * Returns a function that inlines the embeds in a note's `body` and removes its `%%` comments. Each embedded note is
 * read and parsed at most once.
 */
export function createEmbedExpander(
  vault: VaultSnapshot,
  isImported: (path: string) => boolean,
): (path: string, body: string) => Promise<EmbedExpansion> {
  const outlines = new Map<string, Promise<EmbedOutline | Problem>>();
  const loadOutline = (path: string) => {
    const outline =
      outlines.get(path) ??
      vault
        .readNote(path)
        .then((note) =>
          note.ok ? (note.value.encodingProblem ?? parseEmbedOutline(note.value.parse().body)) : note.problem,
        );
    outlines.set(path, outline);
    return outline;
  };

  return async (notePath, body) => {
    if (!body.includes("![") && !body.includes("%%")) return { body, embedded: [], problems: [] };
    const embedded = new Set<string>();
    const problems = new Map<string, Problem>();
    let charCount = 0;
    let embedCount = 0;
    const isTooLarge = () => charCount > MAX_EMBEDDED_CHARS || embedCount > MAX_EMBED_COUNT;

    /** Returns the text that replaces the embed, or null if the embed stays unchanged. */
    async function inlineEmbed(
      link: string,
      sourcePath: string,
      embedStack: readonly string[],
    ): Promise<string | null> {
      const addWarning = (code: string, reason: string) => {
        const message = `!${link}${sourcePath === notePath ? "" : ` in ${sourcePath}`} ${reason}`;
        problems.set(message, createWarning(code, message, notePath));
        return null;
      };
      const { target, subpath } = parseLink(link);
      const path = target === "" ? sourcePath : vault.resolveLink(target, sourcePath);
      if (path === null) return addWarning("embed-missing", "names no file in the vault.");
      if (!isMarkdownPath(path)) return null;
      if (isImported(sourcePath))
        return addWarning("embed-imported", "is not followed: an imported skill may not read notes.");
      const embedKey = subpath ? `${path}#${subpath}` : path;
      if (embedStack.includes(embedKey)) return addWarning("embed-cycle", "embeds itself, and is left as it is.");
      if (embedStack.length > MAX_EMBED_DEPTH)
        return addWarning("embed-too-deep", `is over ${MAX_EMBED_DEPTH} embeds deep, and is left as it is.`);
      const outline = await loadOutline(path);
      if ("code" in outline) return addWarning("embed-missing", `could not be read. ${outline.message}`);
      embedCount++;
      const section = resolveSubpath(outline, subpath);
      if (!section) return addWarning("embed-section", `names a heading or block that ${path} does not have.`);

      charCount += section.to - section.from;
      if (path !== notePath) embedded.add(path);
      let text = await expandRange(outline, section, path, [...embedStack, embedKey]);
      if (subpath.startsWith("^")) text = text.replace(BLOCK_ID, "");
      // An embedded note can be untrusted, such as a web clip. Only the marked note's own commands may be executed.
      if (hasShellCommand(text))
        addWarning("embed-shell", "holds an inline shell command, which is exported so that it cannot run.");
      return [
        formatComment(`begin ${embedKey}`),
        escapeShellCommands(text).replace(/^\n+/, "").trimEnd(),
        formatComment(`end ${embedKey}`),
      ].join("\n");
    }

    async function expandRange(
      outline: EmbedOutline,
      range: { from: number; to: number },
      path: string,
      embedStack: readonly string[],
    ) {
      if (outline.hadComments) {
        problems.set(path, createInfo("comments-left-out", `The %% comments of ${path} are not exported.`, notePath));
      }
      // A section's range can end before the blank lines that precede a removed comment.
      const mark =
        outline.unpairedMarks[findPartitionPoint(outline.unpairedMarks, ({ offset }) => offset >= range.from)];
      if (mark && outline.body.slice(range.to, mark.offset).trim() === "") {
        const location = `line ${mark.line} of the body of ${path}`;
        problems.set(location, createUnclosedCommentError(location, notePath));
      }
      let text = "";
      let offset = range.from;
      for (const { from, to, link } of outline.embeds) {
        if (from < range.from || to > range.to || isTooLarge()) continue;
        text +=
          outline.body.slice(offset, from) +
          ((await inlineEmbed(link, path, embedStack)) ?? outline.body.slice(from, to));
        offset = to;
      }
      return text + outline.body.slice(offset, range.to);
    }

    const noteOutline = parseEmbedOutline(body);
    const expanded = await expandRange(noteOutline, { from: 0, to: noteOutline.body.length }, notePath, [notePath]);
    if (!isTooLarge()) return { body: expanded, embedded: [...embedded].sort(), problems: [...problems.values()] };
    const message = `Its embeds exceed ${MAX_EMBED_COUNT} notes or ${MAX_EMBEDDED_CHARS} characters. Embed less.`;
    return { body, embedded: [], problems: [createError("embed-too-large", message, notePath)] };
  };
}
