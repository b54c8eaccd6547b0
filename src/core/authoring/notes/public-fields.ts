import { readFrontMatter } from "../../markdown/front-matter.ts";
import { findComments, removeComments } from "../../markdown/parser.ts";
import { isRecord, type NoteFields } from "./convention.ts";

const removeValueComments = (value: unknown): unknown => {
  if (typeof value === "string") return removeComments(value, { isBody: true });
  if (Array.isArray(value)) return value.map(removeValueComments);
  return isRecord(value) ? removeFieldComments(value) : value;
};

const removeFieldComments = (fields: NoteFields): NoteFields =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, removeValueComments(value)]));

/**
 * Parses `rawFrontMatter` without its `%%` comments, or returns null if it has none. A comment on one line is removed
 * before parsing, because YAML would split it at a `#`, a comma or a quote. A longer one is removed from its value, so
 * that `%%` in two values cannot remove the keys between them.
 */
export function readFieldsWithoutComments(rawFrontMatter: string): NoteFields | null {
  const comments = findComments(rawFrontMatter);
  if (comments.length === 0) return null;
  let text = "";
  let offset = 0;
  for (const { from, to } of comments) {
    if (rawFrontMatter.slice(from, to).includes("\n")) continue;
    text += rawFrontMatter.slice(offset, from);
    offset = to;
  }
  return removeFieldComments(readFrontMatter(text + rawFrontMatter.slice(offset)).data);
}
