/** Compares proposed properties with a note's, and merges them. */
import { isMap } from "yaml";
import type { Result } from "../../../base/problem.ts";
import { readFrontMatter, updateFrontMatter } from "../../../markdown/front-matter.ts";
import { findLineStart } from "../../../markdown/lines.ts";
import { parseYamlDocument } from "../../../markdown/yaml.ts";
import { readProperties } from "./parse.ts";
import { convertValue, isEmptyValue } from "./types.ts";

export interface PropertyRow {
  /** The index of the review's change. A `choose` event with it ticks or unticks the row. */
  readonly index: number;
  readonly name: string;
  /** Undefined if the note lacks the property. */
  readonly oldValue: unknown;
  /** The value after the merge. A list keeps its old items. */
  readonly newValue: unknown;
  readonly isUnchanged: boolean;
}

/** One segment for each top-level key of `yaml`. The segments concatenate to `yaml`. */
export function splitProperties(yaml: string): string[] {
  const { contents } = parseYamlDocument(yaml);
  const keyOffsets = isMap(contents) && !contents.flow ? contents.items.map(({ key }) => key.range[0]) : [];
  const offsets = [0, ...keyOffsets.slice(1).map((offset) => findLineStart(yaml, offset))];
  return offsets.map((offset, index) => yaml.slice(offset, offsets[index + 1])).filter(Boolean);
}

/** The model does not see the note's values, so its list adds to the note's. */
function mergeValues(name: string, oldValue: unknown, value: unknown): unknown {
  if (isEmptyValue(oldValue) || !(Array.isArray(value) || Array.isArray(oldValue))) return value;
  const oldItems = [
    name.toLowerCase() === "tags" && typeof oldValue === "string" ? convertValue(name, oldValue, "list") : oldValue,
  ].flat();
  const getKey = (item: unknown) => JSON.stringify(item).toLowerCase().replace(/^"#/, '"');
  const oldKeys = new Set(oldItems.map(getKey));
  const newItems = [value].flat().filter((item) => !oldKeys.has(getKey(item)));
  return newItems.length === 0 ? oldValue : [...oldItems, ...newItems];
}

/** `yaml` is the proposed text of a review. `noteText` is the whole note. */
export function listPropertyRows(noteText: string, yaml: string): PropertyRow[] {
  const entries = Object.entries(readFrontMatter(noteText).data);
  const oldEntries = new Map(entries.map((entry) => [entry[0].toLowerCase(), entry]));
  return splitProperties(yaml).flatMap((segment, index) =>
    Array.from(readProperties(segment), ([key, value]) => {
      const [name, oldValue] = oldEntries.get(key.toLowerCase()) ?? [key];
      const newValue = mergeValues(name, oldValue, value);
      return { index, name, oldValue, newValue, isUnchanged: JSON.stringify(oldValue) === JSON.stringify(newValue) };
    }),
  );
}

/** Returns `noteText` with the properties of `yaml`. The lines of every other property keep their characters. */
export function mergeProperties(noteText: string, yaml: string): Result<string> {
  const rows = listPropertyRows(noteText, yaml).filter(({ isUnchanged }) => !isUnchanged);
  return updateFrontMatter(noteText, Object.fromEntries(rows.map(({ name, newValue }) => [name, newValue])));
}
