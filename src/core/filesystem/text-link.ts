// Where symbolic links are unavailable, as on Windows by default, git checks one out as a file that holds its target.
import { confinePath, joinPath } from "../base/paths.ts";

export const MAX_TEXT_LINK_BYTES = 1024;

/** A path may contain spaces or other scripts only after `./` or `../`, so that a one-line instruction is no link. */
const RELATIVE_PATH = /^(?:\.\.?[\\/].+|[\w.@-][\w.@/\\-]*\.md)$/i;

/** Returns the target if `text` is nothing but a relative path, and null otherwise. */
export const parseTextLink = (text: string): string | null =>
  text.length <= MAX_TEXT_LINK_BYTES && RELATIVE_PATH.test(text.trim()) ? text.trim() : null;

/** Resolves `target` against `directory` without I/O. Returns null if it is above the root of `directory`. */
export function resolveTextLink(directory: string, target: string): string | null {
  const root = /^(?:[a-z]:)?\/+|^/i.exec(directory)?.[0] ?? "";
  const path = confinePath(joinPath(directory.slice(root.length), target));
  return path === null ? null : root + path;
}
