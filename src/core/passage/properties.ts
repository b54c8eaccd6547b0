/** The source positions of the front matter's YAML nodes. */
import { isCollection, isMap, isNode, isPair, isScalar, type Scalar } from "yaml";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { findLineEnd, findLineStart } from "../markdown/lines.ts";
import { trimSpan, type Span } from "../markdown/spans.ts";
import { parseYamlDocument } from "../markdown/yaml.ts";

/** A scalar that is not a key. The span includes quotes. For a missing value, it is the whitespace after `:` or `-`. */
export interface PropertyValue extends Span {
  readonly style: "plain" | "quoted" | "block" | "missing";
  /** The span without quotes. */
  readonly content: Span;
  readonly isString: boolean;
  /** Whether it is inside `[]` or `{}`. */
  readonly isInFlow: boolean;
  /** The column of the enclosing block collection. Continuation lines must be indented further. */
  readonly parentColumn: number;
}

/** The span is the YAML between the fences. Both arrays ascend. */
export interface ParsedProperties extends Span {
  /** The offset after the closing fence and its line end. */
  readonly bodyStart: number;
  readonly values: readonly PropertyValue[];
  /** The content of each value that has a key, with the offset of that key. */
  readonly pairValues: readonly (Span & { readonly keyOffset: number })[];
  /** Why the YAML is not a valid map, or null. */
  readonly error: string | null;
}

type ScalarPosition = Pick<PropertyValue, "isInFlow" | "parentColumn">;

function createValue(doc: string, { from, to }: Span, scalar: Scalar, position: ScalarPosition): PropertyValue {
  const create = (style: PropertyValue["style"], span: Span, content = span) => ({
    ...span,
    ...position,
    style,
    content,
    isString: typeof scalar.value === "string",
  });
  if (scalar.type?.startsWith("QUOTE")) return create("quoted", { from, to }, { from: from + 1, to: to - 1 });
  if (scalar.type?.startsWith("BLOCK"))
    return create("block", trimSpan(doc, { from: Math.min(findLineEnd(doc, from), to), to }));
  if (from < to) return create("plain", { from, to });
  while (doc[from - 1] === " ") from--;
  while (doc[to] === " ") to++;
  return create("missing", { from, to });
}

/** Parses the YAML in `span` of `doc`. Nodes are also located in invalid YAML, as far as the parser recovers. */
export function parseYamlSpan(doc: string, span: Span): Pick<ParsedProperties, "values" | "pairValues" | "error"> {
  const { contents, errors } = parseYamlDocument(doc.slice(span.from, span.to));
  const getSpan = ({ range }: { range?: readonly number[] | null }) => ({
    from: span.from + (range?.[0] ?? 0),
    to: span.from + (range?.[1] ?? 0),
  });
  const values: PropertyValue[] = [];
  const pairValues: ParsedProperties["pairValues"][number][] = [];
  // An explicit stack, because nesting can be deeper than the call stack.
  const stack: [unknown, ScalarPosition][] = isMap(contents) ? [[contents, { isInFlow: false, parentColumn: 0 }]] : [];
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    const [node, position] = entry;
    if (isScalar(node)) values.push(createValue(doc, getSpan(node), node, position));
    else if (isPair(node)) {
      const { key, value } = node;
      if (isNode(key) && isNode(value)) {
        const content = isScalar(value) ? createValue(doc, getSpan(value), value, position).content : getSpan(value);
        pairValues.push({ ...content, keyOffset: getSpan(key).from });
      }
      stack.push([value, position]);
    } else if (isCollection(node)) {
      const { from } = getSpan(node);
      const itemPosition = node.flow
        ? { ...position, isInFlow: true }
        : { ...position, parentColumn: from - findLineStart(doc, from) };
      for (const item of [...node.items].reverse()) stack.push([item, itemPosition]);
    }
  }
  const shapeError = contents === null || isMap(contents) ? null : "Expected keys with values";
  return { values, pairValues, error: errors[0]?.message ?? shapeError };
}

/** Returns null if `doc` has no front matter. */
export function parseProperties(doc: string): ParsedProperties | null {
  const { head } = splitFrontMatter(doc);
  if (!head.includes("\n")) return null;
  const span = { from: findLineEnd(head, 0) + 1, to: findLineStart(head, head.trimEnd().length) };
  return { ...span, bodyStart: head.length, ...parseYamlSpan(doc, span) };
}

/** Returns the value that contains `span`, ignoring the outer whitespace of a span that has other characters. */
export function findEnclosingValue(doc: string, properties: ParsedProperties, span: Span): PropertyValue | undefined {
  const trimmed = trimSpan(doc, span);
  const { from, to } = trimmed.from < trimmed.to ? trimmed : span;
  return properties.values.find((value) => value.from <= from && to <= value.to);
}
