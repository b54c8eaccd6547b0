/** The last step before a write: the change to the note for a reviewed text, and whether the front matter survives it. */
import { createError, type Problem } from "../../base/problem.ts";
import { applyChanges, type Change } from "../../diff/changes.ts";
import { diffWords } from "../../diff/diff.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { findSpanAt } from "../../markdown/spans.ts";
import { getPassageSpan, joinNote, type Passage } from "../passage.ts";
import { findEnclosingValue, parseProperties, type ParsedProperties, type PropertyValue } from "../properties.ts";
import { changePropertyValue } from "./property-value.ts";

/** Returns one change that has the effect of the ascending `changes` and covers at least the range of `base`. */
function mergeChanges(doc: string, base: Change, changes: readonly Change[]): Change {
  const from = Math.min(base.from, changes[0]?.from ?? base.from);
  const to = Math.max(base.to, changes.at(-1)?.to ?? base.to);
  return { from, to, insert: applyChanges(doc.slice(0, to), changes).slice(from) };
}

/** Limits `change`, whose outer whitespace can lie outside `value`, to the range of `value`. */
function clipChange({ from, to, insert }: Change, value: PropertyValue): Change {
  const text = from < value.from ? insert.trimStart() : insert;
  return {
    from: Math.max(from, value.from),
    to: Math.min(to, value.to),
    insert: to > value.to ? text.trimEnd() : text,
  };
}

/** Splits `change` into word changes, and widens those within one line of a value to that whole value. */
function widenWordChanges(doc: string, { values }: ParsedProperties, change: Change): Change[] {
  const groups: { value: PropertyValue | undefined; changes: Change[] }[] = [];
  for (const { from, to, insert } of diffWords(doc.slice(change.from, change.to), change.insert)) {
    const wordChange = { from: change.from + from, to: change.from + to, insert };
    const candidate = findSpanAt(values, wordChange.from);
    const value = candidate && wordChange.to <= candidate.to && !insert.includes("\n") ? candidate : undefined;
    const lastGroup = groups.at(-1);
    if (value && lastGroup?.value === value) lastGroup.changes.push(wordChange);
    else groups.push({ value, changes: [wordChange] });
  }
  const widened = groups.flatMap(({ value, changes }) =>
    value ? [changePropertyValue(doc, value, changes)] : changes,
  );
  const hasOverlap = widened.some(({ from }, index) => from < (widened[index - 1]?.to ?? 0));
  return hasOverlap ? [change] : widened;
}

/** Parses the note again after `change`. Returns why its front matter, which was valid, no longer is, or null. */
function findFrontMatterError(doc: string, properties: ParsedProperties, change: Change): string | null {
  if (properties.error !== null) return null;
  const changed = parseProperties(applyChanges(doc, [change]));
  const fenceEnd = doc.slice(0, properties.bodyStart).trimEnd().length;
  if (!changed && change.from === 0 && change.to >= fenceEnd) return null;
  const maxBodyStart = change.from + change.insert.length + Math.max(0, properties.bodyStart - change.to);
  const hasFences =
    changed && changed.to < maxBodyStart && (change.to >= properties.to || changed.bodyStart === maxBodyStart);
  return hasFences ? changed.error : "A --- line is missing or misplaced";
}

function planReplacement(passage: Passage, text: string): { change: Change; error: string | null } {
  const doc = joinNote(passage);
  const change = { ...getPassageSpan(passage), insert: text };
  const isInFrontMatter = text !== passage.text && change.from < splitFrontMatter(doc).head.length;
  const properties = isInFrontMatter ? parseProperties(doc) : null;
  if (!properties) return { change, error: null };
  const createPlan = (changes: readonly Change[]) => {
    const merged = mergeChanges(doc, change, changes);
    return { change: merged, error: findFrontMatterError(doc, properties, merged) };
  };
  const value = findEnclosingValue(doc, properties, change);
  if (value) return createPlan([changePropertyValue(doc, value, [clipChange(change, value)])]);
  const directPlan = createPlan([change]);
  if (directPlan.error === null) return directPlan;
  const widenedPlan = createPlan(widenWordChanges(doc, properties, change));
  return widenedPlan.error === null ? widenedPlan : directPlan;
}

/**
 * Returns the change to the note that replaces `passage` with `text`. In front matter, its range extends to each whole
 * value that has to be quoted.
 */
export const createReplacement = (passage: Passage, text: string): Change => planReplacement(passage, text).change;

/** Returns the reason not to write `createReplacement(passage, text)`, or null. */
export function findReplacementProblem(passage: Passage, text: string): Problem | null {
  const { error } = planReplacement(passage, text);
  return error === null
    ? null
    : createError("front-matter-invalid", `The front matter would no longer be valid YAML. ${error}.`);
}
