/** Edits one top-level field of YAML source, and keeps the characters of everything else, comments included. */
import { isMap, isNode, isScalar, isSeq, type YAMLSeq } from "yaml";
import { findLineEnd, findLineStart } from "../lines.ts";
import { trimSpan } from "../spans.ts";
import { formatYaml, parseYamlDocument } from "../yaml.ts";

const formatLines = (data: object, indent: string): string[] =>
  formatYaml(data)
    .split("\n")
    .slice(0, -1)
    .map((line) => indent + line);

const getIndentAt = (yaml: string, offset: number): string => " ".repeat(offset - findLineStart(yaml, offset));

/** In a flow sequence, a plain scalar ends at a comma or a bracket. */
function formatFlowItem(item: unknown): string {
  const source = formatYaml([item]).slice(2, -1);
  return typeof item === "object" || /[\n,[\]{}]/.test(source) ? JSON.stringify(item) : source;
}

/** Adds the further items of `items` in the style of `list`. Null unless `items` starts with those of `list`. */
function appendItems(yaml: string, list: YAMLSeq.Parsed, items: readonly unknown[], lineEnding: string): string | null {
  const lastItem = list.items.at(-1);
  const keptItems = items.slice(0, list.items.length);
  if (!isNode(lastItem) || JSON.stringify(list.toJSON()) !== JSON.stringify(keptItems)) return null;
  const newItems = items.slice(list.items.length);
  if (newItems.length === 0) return yaml;
  const { to } = trimSpan(yaml, { from: list.range[0], to: lastItem.range[1] });
  const offset = list.flow ? to : findLineEnd(yaml, to) + 1;
  const additions = list.flow
    ? newItems.map((item) => `, ${formatFlowItem(item)}`)
    : formatLines(newItems, getIndentAt(yaml, list.range[0])).map((line) => line + lineEnding);
  return yaml.slice(0, offset) + additions.join("") + yaml.slice(offset);
}

/** Replaces the lines of the top-level `key` in `yaml`, appends them, or deletes them if `value` is undefined. */
export function replaceField(yaml: string, key: string, value: unknown, lineEnding: string): string {
  const { contents } = parseYamlDocument(yaml);
  const pairs = isMap(contents) ? contents.items : [];
  const pair = pairs.find((each) => isScalar(each.key) && String(each.key.value) === key);
  const lines =
    value === undefined ? [] : formatLines({ [key]: value }, getIndentAt(yaml, pairs[0]?.key.range[0] ?? 0));
  const joinLines = (comment = "") =>
    lines.map((line, index) => line + (index === 0 ? comment : "") + lineEnding).join("");
  if (!pair) return yaml + joinLines();
  const extended = isSeq(pair.value) && Array.isArray(value) ? appendItems(yaml, pair.value, value, lineEnding) : null;
  if (extended !== null) return extended;
  const { to } = trimSpan(yaml, { from: pair.key.range[0], to: (isNode(pair.value) ? pair.value : pair.key).range[1] });
  const lineEnd = findLineEnd(yaml, to);
  const comment = yaml.slice(to, lineEnd).trimEnd();
  return yaml.slice(0, findLineStart(yaml, pair.key.range[0])) + joinLines(comment) + yaml.slice(lineEnd + 1);
}
