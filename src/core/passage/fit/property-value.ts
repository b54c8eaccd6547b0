import { applyChanges, type Change } from "../../diff/changes.ts";
import { getIndent, getNonBlankLines } from "../../markdown/lines.ts";
import { parseLineMarkers } from "../line-markers.ts";
import { parseYamlSpan, type PropertyValue } from "../properties.ts";

const DOUBLE_QUOTED_SPECIAL = /\\(?:u[\da-f]{4}|[^])?|"/gi;

/** Returns the scalar that `source` is in the position of `value`, or undefined if it is anything else there. */
function parseScalar(source: string, { isInFlow }: PropertyValue): PropertyValue | undefined {
  const [open, close] = isInFlow ? ["k: [", "]"] : ["k: ", ""];
  const yaml = open + source + close;
  const { values, error } = parseYamlSpan(yaml, { from: 0, to: yaml.length });
  const [scalar] = values;
  return error === null && scalar?.from === open.length && scalar.to === open.length + source.length
    ? scalar
    : undefined;
}

/** Indents the continuation lines of `source` that would otherwise end the value. */
function indentContinuationLines(doc: string, value: PropertyValue, source: string): string {
  const isBlock = value.style === "block";
  const column = isBlock ? value.from - doc.lastIndexOf("\n", value.from) - 1 : value.parentColumn + 2;
  const minColumn = isBlock ? column : value.parentColumn + 1;
  const indentLine = (line: string, index: number) =>
    index > 0 && line.trim() !== "" && !line.startsWith(" ".repeat(minColumn))
      ? " ".repeat(column) + line.slice(getIndent(line).length)
      : line;
  return source.split("\n").map(indentLine).join("\n");
}

/** Returns the text of each item if every line of `text` is one list item, else null. */
export function splitListItems(text: string): string[] | null {
  const lines = getNonBlankLines(text).map((line) => ({ line, markers: parseLineMarkers(line) }));
  const isList = lines.length > 0 && lines.every(({ markers }) => markers.listItem !== "");
  return isList ? lines.map(({ line, markers }) => line.slice(markers.containers.length)) : null;
}

/** Escapes `content` for the quotes of `original`. An escape sequence that `original` has is taken as one. */
function requote(original: string, content: string): string {
  if (original.startsWith("'")) return `'${content.replace(/''?/g, "''")}'`;
  const knownEscapes = new Set(['\\"', "\\\\", ...(original.match(DOUBLE_QUOTED_SPECIAL) ?? [])]);
  const escape = (match: string) => (match.length > 1 && knownEscapes.has(match) ? match : `\\${match}`);
  return `"${content.replace(DOUBLE_QUOTED_SPECIAL, escape)}"`;
}

/**
 * Applies `changes`, which ascend within `value`, and returns one change for the whole value. Quotes and escapes are
 * added only where YAML would otherwise read another text, type or structure.
 */
export function changePropertyValue(doc: string, value: PropertyValue, changes: readonly Change[]): Change {
  const { from, to, style } = value;
  const original = doc.slice(from, to);
  const localChanges = changes.map((change) => ({ ...change, from: change.from - from, to: change.to - from }));
  const source = indentContinuationLines(doc, value, applyChanges(original, localChanges).trim());
  const createChange = (insert: string) => ({ from, to, insert });
  if (style === "block") return createChange(source);
  const items = style === "missing" && !value.isInFlow ? splitListItems(source) : null;
  if (items) {
    const encodeItem = (insert: string) => changePropertyValue(doc, value, [createChange(insert)]).insert.trimEnd();
    const marker = `\n${" ".repeat(value.parentColumn + 2)}-`;
    return createChange(items.map((item) => marker + encodeItem(item)).join("") + (doc[to] === "#" ? " " : ""));
  }

  const [replacesStart, replacesEnd] = [changes[0]?.from === from, changes.at(-1)?.to === to];
  const isWhole = style === "missing" || (replacesStart && replacesEnd);
  const scalar = parseScalar(source, value);
  const isQuotedByModel = isWhole && scalar?.style === "quoted";
  if (style === "quoted" && !isQuotedByModel) {
    const quote = original.charAt(0);
    const start = !isWhole && source.startsWith(quote) ? 1 : 0;
    const end = !isWhole && source.endsWith(quote) ? -1 : undefined;
    return createChange(requote(original, source.slice(start, end)));
  }

  const isValid = isQuotedByModel || (scalar?.style === "plain" && (scalar.isString || !value.isString));
  // Line breaks fold in double quotes as they do in a plain scalar.
  const encoded = isValid ? source : `"${source.replace(/[^\r\n]+/g, (line) => JSON.stringify(line).slice(1, -1))}"`;
  return createChange(style === "missing" ? ` ${encoded}${doc[to] === "#" ? " " : ""}` : encoded);
}
