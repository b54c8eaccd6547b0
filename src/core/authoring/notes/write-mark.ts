import { createFailure, createSuccess, type Result } from "../../base/problem.ts";
import { readFrontMatter, updateFrontMatter } from "../../markdown/front-matter.ts";
import {
  findMisspeltKind,
  formatKindTag,
  getDeclaredKinds,
  getNestingKey,
  isBlank,
  isRecord,
  parseKindTag,
  parseTagList,
  TAG_KEYS,
  type NoteConvention,
  type NoteFields,
} from "./convention.ts";
import type { NoteMark } from "./mark.ts";

/** A property that a mark replaces or deletes, with its previous value as JSON. */
export interface ReplacedProperty {
  readonly key: string;
  readonly value: string;
}

/** Writes `mark` into `frontMatter` by mutation. Keeps all other keys. */
export function applyMark(
  frontMatter: Record<string, unknown>,
  convention: NoteConvention,
  mark: NoteMark,
): Result<null> {
  const isNested = convention.keyMode === "nested";
  const fields = isNested ? (frontMatter[getNestingKey(convention)] ?? {}) : frontMatter;
  if (!isRecord(fields)) {
    return createFailure(
      "nesting-key-taken",
      `The property "${getNestingKey(convention)}" holds a value that a mark would erase.`,
    );
  }
  const prefix = isNested ? "" : convention.keyPrefix.trim();

  if (convention.typeSource === "tag") {
    const getOtherTags = (key: string) =>
      parseTagList(frontMatter[key]).filter((tag) => !parseKindTag(tag, convention));
    for (const key of TAG_KEYS) if (key in frontMatter) frontMatter[key] = getOtherTags(key);
    frontMatter.tags = [...getOtherTags("tags"), formatKindTag(mark.kind, convention)];
  } else fields[`${prefix}type`] = mark.kind;

  if (mark.parent) fields[`${prefix}parent`] = `[[${mark.parent}]]`;
  if (mark.description !== undefined) fields[`${prefix}description`] = mark.description;
  if (mark.root) fields[`${prefix}root`] = true;
  const clearedKeys = [
    ...(mark.parent === null || mark.kind === "command" ? ["parent"] : []),
    ...(mark.parent || mark.root === false || mark.kind !== "agent" ? ["root"] : []),
    ...(mark.kind !== "agent" ? ["crosscutting", "slot"] : []),
  ];
  for (const key of clearedKeys) delete fields[prefix + key];
  if (isNested && Object.keys(fields).length > 0) frontMatter[getNestingKey(convention)] = fields;
  return createSuccess(null);
}

/** Returns whether the authoring keys of `frontMatter` can have another meaning: it is unmarked, and they are bare. */
const hasForeignKeys = (frontMatter: NoteFields, convention: NoteConvention): boolean =>
  convention.keyMode === "prefix" &&
  convention.keyPrefix.trim() === "" &&
  getDeclaredKinds(frontMatter, convention).length === 0 &&
  !findMisspeltKind(frontMatter, convention);

/** Returns the note `text` with `mark`. Only the lines of the changed properties differ. */
export function writeMark(
  text: string,
  convention: NoteConvention,
  mark: NoteMark,
  mayReplace: (property: ReplacedProperty) => boolean,
): Result<{ readonly text: string; readonly replaced: readonly ReplacedProperty[] }> {
  const before = readFrontMatter(text).data;
  const after = structuredClone(before);
  const applied = applyMark(after, convention, mark);
  if (!applied.ok) return applied;
  const changedKeys = Object.keys({ ...before, ...after }).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
  const updated = updateFrontMatter(text, Object.fromEntries(changedKeys.map((key) => [key, after[key]])));
  if (!updated.ok) return updated;

  const replaced = (hasForeignKeys(before, convention) ? changedKeys : [])
    .filter((key) => !TAG_KEYS.includes(key) && !isBlank(before[key]))
    .map((key) => ({ key, value: JSON.stringify(before[key]) }));
  const refused = replaced.filter((property) => !mayReplace(property));
  if (refused.length === 0) return createSuccess({ text: updated.value, replaced });
  const list = refused.map(({ key, value }) => `${key}: ${value}`).join(" and ");
  const remedy = "To keep what the note has, set a key prefix in Skill Runner's settings, under Authoring.";
  return createFailure("mark-overwrites", `Marking would overwrite ${list}. ${remedy}`);
}
