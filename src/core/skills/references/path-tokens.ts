import { isMarkdownPath, toForwardSlashes } from "../../base/paths.ts";

// Finds paths in prose, where they have no delimiters.

export const MAX_MENTION_CHARS = 260;
const MAX_NAME_WORDS = 7;

/** A URL, or a run of path characters that may contain a `<placeholder>`. */
const PATH_TOKEN =
  /https?:\/\/[^\s)>\]`]+|(?:\b[A-Za-z]:(?=[\\/]))?(?:<[\w -]{1,40}>(?=[./_-]\S)|\[[\w -]{1,40}\](?=[./_-]\w)|\{[\w, |-]{1,80}\}|(?:[(（][\p{L}\p{N}]{1,20}[)）]|#)(?=\.md)|[\p{L}\p{N}\p{M}_.\\/~@$*{}%+-])+/gu;

const MARKDOWN_PATH = /^.*?[^./]\.md(?![a-z\d]|[._-][a-z\d])/i;
const OTHER_FILE_PATH = /^.*[^./]\.[a-z][a-z\d]{0,4}(?=[.*_]*$)/i;
const DIRECTORY_PATH = /^.*\/[\w*-]*/;

/** An ellipsis, a list marker, braces or emphasis. Excludes the `*` of `*-guide.md` and the `_` of `_draft.md`. */
const LEADING_MARKUP =
  /^(?:[^/]*\.\.\.(?![./])|(?:[-+]+|\d+\.)(?=[a-z]+\/)|~~|\{+(?=[^{}]*\.md)|\*{1,3}(?=[^*/-])(?!\.md)|_{1,3}(?=.*\.md_))/i;

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]/u;

export const isWebAddress = (path: string): boolean =>
  /^(?!file:)(?:[a-z][a-z\d+.-]+:(?! )|\/\/|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai)\/)/i.test(path);

export const unescapePath = (path: string): string => toForwardSlashes(path.replace(/\\([_*()[\] -])/g, "$1"));

/** Returns the decoded path of a link `destination`, without its fragment or query. */
export function parseLinkPath(destination: string): string {
  const path = destination.replace(/^<|>$|[#?].*/g, "").replace(/^file:\/*/i, "/");
  try {
    return unescapePath(decodeURIComponent(path));
  } catch {
    return unescapePath(path);
  }
}

/** Yields each token or token part of `text` that looks like a file or directory path, with its offset. */
export function* findPathTokens(text: string): Generator<{ from: number; written: string }> {
  for (const { 0: word, index } of text.matchAll(PATH_TOKEN)) {
    if (word.length > MAX_MENTION_CHARS || !/[./]/.test(word) || isWebAddress(word)) continue;
    let rest = word.replace(LEADING_MARKUP, "");
    let written = (MARKDOWN_PATH.exec(rest) ?? OTHER_FILE_PATH.exec(rest) ?? DIRECTORY_PATH.exec(rest))?.[0];
    while (written) {
      yield { from: index + word.length - rest.length, written };
      // One token can contain several paths, as in `a.md/b.md` or a Chinese sentence.
      rest = rest.slice(written.length).replace(/^[*/+]+/, "");
      written = MARKDOWN_PATH.exec(rest)?.[0];
    }
  }
}

/** Returns the length of the unspaced-script prose that directly precedes a Latin path in `written`. */
export const measureUnspacedPrefix = (written: string): number =>
  UNSPACED_SCRIPT.test(written) ? (/^[^/]*?(?=[ -~]{4,}$)(?!\.md$|\/)/i.exec(written)?.[0].length ?? 0) : 0;

/** Returns the possible file names, longest first. One may start at a word of `before` or inside `path`. */
export function listPathCandidates(before: string, path: string): string[] {
  if (!isMarkdownPath(path)) return [path];
  // A name cannot extend backwards across Markdown syntax or another file name.
  const words = (before.split(/[`"*[\]:|]|\.md\b/i).pop() ?? "").split(" ");
  const prefix = /^[~/$.{]/.test(path) ? "" : words.slice(-MAX_NAME_WORDS).join(" ").trimStart();
  const fullCandidate = prefix + path;
  const end = prefix.length + (path.includes("/") ? path.indexOf("/") : path.length - ".md".length);
  const candidates = [fullCandidate];
  for (let offset = 1; offset < end || offset === prefix.length; offset++) {
    const previous = fullCandidate.charAt(offset - 1);
    if (offset === prefix.length || /[ ('“‘«]/.test(previous) || UNSPACED_SCRIPT.test(previous))
      candidates.push(fullCandidate.slice(offset));
  }
  return candidates;
}
