import { decodeUtf8 } from "../../base/bytes.ts";

/** A policy or an embed whose text was copied into the compiled file at `path`. */
export interface Inclusion {
  readonly path: string;
  readonly kind: "policy" | "embed";
  /** The note's path, with the embed's subpath if it has one. */
  readonly source: string;
}

/** The comments that the compiler writes before a policy and around an embed. */
const SOURCE_COMMENT = /<!-- (policy from|begin|end) ([^<>\n]*) -->/g;

/** Maps each opening comment to its inclusion, whose `text` runs to the next source comment. */
function indexInclusions(bytes: Uint8Array) {
  const fileText = decodeUtf8(bytes).replaceAll("\r\n", "\n");
  const matches = [...fileText.matchAll(SOURCE_COMMENT)];
  const inclusions = new Map<string, Omit<Inclusion, "path"> & { readonly text: string }>();
  for (const [matchIndex, { 0: comment, 1: label, 2: source = "", index }] of matches.entries()) {
    const text = fileText.slice(index + comment.length, matches[matchIndex + 1]?.index);
    if (label !== "end") inclusions.set(comment, { kind: label === "begin" ? "embed" : "policy", source, text });
  }
  return inclusions;
}

/** Returns the inclusions of `before` that `after` lacks. One whose text has a new source was renamed, not removed. */
export function findRemovedInclusions(path: string, before: Uint8Array, after: Uint8Array): Inclusion[] {
  const [previous, current] = [indexInclusions(before), indexInclusions(after)];
  const addedTexts = new Set([...current].filter(([comment]) => !previous.has(comment)).map(([, { text }]) => text));
  return [...previous]
    .filter(([comment, { text }]) => !current.has(comment) && !addedTexts.has(text))
    .map(([, { kind, source }]) => ({ path, kind, source }));
}
