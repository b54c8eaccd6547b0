// The markers in an exported plugin. Authoring writes them, and skill loading recognizes them.

/** Relative to the root of the exported plugin. */
export const EXPORT_MANIFEST_PATH = ".vault-skills-manifest.json";

/**
 * Percent-encodes the characters of `text` that are unsafe in a compiled file. Claude Code interprets `$` and backticks
 * even inside a comment, and a file name can contain those, or `-->`.
 */
export const escapeCommentText = (text: string): string => text.replace(/[<>`$\p{Cc}]/gu, encodeURIComponent);

export const formatComment = (text: string): string => `<!-- ${escapeCommentText(text)} -->`;

/** Removes the comments that name a source note, so that their paths are not taken for references to skill files. */
export const removeOriginComments = (text: string): string =>
  text.replace(/<!-- (?:Compiled from|begin|end) [^<>\n]* -->/g, "");
