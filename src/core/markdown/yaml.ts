import { Document, isMap, isScalar, parseDocument, visit, YAMLParseError } from "yaml";

// The one YAML dialect: gray-matter's engine, and the source ranges for edits in front matter.

/** The parser's own check takes time quadratic in the number of keys. */
function reportDuplicateKeys(document: Document.Parsed): void {
  visit(document, {
    Map(_, { items }) {
      const keys = items.flatMap(({ key }) => (isScalar(key) ? [key.value] : []));
      if (new Set(keys).size < keys.length)
        document.errors.push(new YAMLParseError([0, 0], "DUPLICATE_KEY", "Map keys must be unique"));
    },
  });
}

/** Parses YAML 1.2 with source ranges. It never throws, and resolves no tag outside the core schema. */
export function parseYamlDocument(yaml: string): Document.Parsed {
  const document = parseDocument(yaml, {
    logLevel: "error",
    merge: true,
    prettyErrors: false,
    resolveKnownTags: false,
    uniqueKeys: false,
  });
  if (document.errors.length === 0) reportDuplicateKeys(document);
  return document;
}

/** A key that starts with a letter, and on the same line a quoted string without escapes or a plain scalar of that form. */
const STRING_FIELD = /^([a-z][\w-]{0,99}): +(?:"([^"\\]*)"|'([^']*)'|(\p{L}(?:.*[^\s:])?)) *$/iu;
/** The only scalars of the core schema that start with a letter and are not strings. */
const CORE_KEYWORD = /^(?:null|true|false)$/i;
const NESTED_SYNTAX = /: | #/;
const CONTROL_CHAR = /[\p{Cc}\u2028\u2029\uFEFF]/u;

/**
 * Reads a map of one-line strings, which most front matter is, many times faster than the parser. Returns null for
 * anything else.
 */
export function readStringFields(yaml: string): Record<string, string> | null {
  const fields = new Map<string, string>();
  for (const line of yaml.split(/\r?\n/)) {
    if (line === "") continue;
    const [, key, doubleQuoted, singleQuoted, plain = ""] = (!CONTROL_CHAR.test(line) && STRING_FIELD.exec(line)) || [];
    if (!key || fields.has(key) || CORE_KEYWORD.test(key) || CORE_KEYWORD.test(plain) || NESTED_SYNTAX.test(plain))
      return null;
    fields.set(key, doubleQuoted ?? singleQuoted ?? plain);
  }
  return Object.fromEntries(fields);
}

/** Throws unless `yaml` is empty or a valid map. */
export function parseYamlMap(yaml: string): object {
  const stringFields = readStringFields(yaml);
  if (stringFields) return stringFields;
  const document = parseYamlDocument(yaml);
  // An unknown tag, as in `!important note`, is only a warning, and the parser drops it.
  const error = document.errors[0] ?? document.warnings[0];
  if (error) throw error;
  if (document.contents === null) return {};
  if (!isMap(document.contents)) throw new TypeError("Expected front matter to be a map of keys and values.");
  return document.toJS() as object;
}

const LEADING_ZERO_NUMBER = /^[-+]?(?:0[o\d]|\.\d)[\d.e]*$/;

/** Quotes each string that a reader of YAML 1.1 or 1.2 would take for another type. Omits undefined values. */
export function formatYaml(data: object): string {
  const document = new Document(data, { aliasDuplicateObjects: false, compat: "yaml-1.1" });
  visit(document, {
    Scalar(_, node) {
      const { value } = node;
      // Readers disagree about these numbers, and a block scalar does not keep all whitespace at its ends.
      if (
        typeof value === "string" &&
        (LEADING_ZERO_NUMBER.test(value) || value !== value.trim() || value.includes("\uFEFF"))
      )
        node.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0, singleQuote: true, doubleQuotedAsJSON: true });
}
