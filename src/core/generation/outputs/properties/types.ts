import { readFrontMatter } from "../../../markdown/front-matter.ts";
import { joinNote, type Passage } from "../../../passage/passage.ts";
import type { PropertyDefinition } from "../../request.ts";

/** Obsidian's own properties, which are lists in every vault. */
const DEFAULT_LIST_NAMES = ["tags", "aliases", "cssclasses"];
const LIST_TYPES = ["list", "multitext", ...DEFAULT_LIST_NAMES];

export const isEmptyValue = (value: unknown): boolean =>
  value === null || value === undefined || value === "" || (Array.isArray(value) && value.length === 0);

export const readNoteProperties = (passage: Passage): Map<string, unknown> =>
  new Map(Object.entries(readFrontMatter(joinNote(passage)).data));

export function inferType(value: unknown): string {
  if (Array.isArray(value)) return "list";
  if (typeof value === "boolean") return "checkbox";
  if (typeof value === "number") return "number";
  const match = typeof value === "string" ? /^\d{4}-\d\d-\d\d(T\d\d:\d\d)?/.exec(value) : null;
  return match ? (match[1] ? "datetime" : "date") : "text";
}

/**
 * The note's properties, then the vault's others, by lower-case name: Obsidian ignores the case. The note's spelling and
 * the vault's type take precedence.
 */
export function getPropertyDefinitions(
  passage: Passage,
  vaultProperties: readonly PropertyDefinition[] = [],
): Map<string, PropertyDefinition> {
  const definitions = new Map<string, PropertyDefinition>();
  const noteProperties = Array.from(readNoteProperties(passage), ([name, value]) => ({ name, type: inferType(value) }));
  for (const { name, type } of [...noteProperties, ...vaultProperties]) {
    const key = name.toLowerCase();
    const isList = LIST_TYPES.includes(type) || DEFAULT_LIST_NAMES.includes(key);
    definitions.set(key, { name: definitions.get(key)?.name ?? name, type: isList ? "list" : type });
  }
  return definitions;
}

/** Converts `value` to `type` where that loses nothing. A list's items may be separated by commas. */
export function convertValue(name: string, value: unknown, type: string | undefined): unknown {
  const key = name.toLowerCase();
  if (type === "list" || DEFAULT_LIST_NAMES.includes(key)) {
    const items: unknown[] =
      typeof value === "string" && !value.includes("[[")
        ? value.replace(/^\[(.*)\]$/, "$1").split(key === "tags" ? /,| (?=#)/ : ",")
        : [value].flat();
    const cleanItem = (item: string) => (key === "tags" ? item.replace(/^#/, "").replace(/\s+/g, "-") : item);
    return items
      .map((item) => (typeof item === "string" ? cleanItem(item.trim()) : item))
      .filter((item) => !isEmptyValue(item));
  }
  if (typeof value !== "string") return value;
  if (type === "number" && String(Number(value)) === value) return Number(value);
  return type === "checkbox" && /^(?:true|false|yes|no)$/i.test(value) ? /^[ty]/i.test(value) : value;
}
