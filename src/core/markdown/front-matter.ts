import matter from "gray-matter";
import { createFailure, createInfo, createSuccess, createWarning, type Problem, type Result } from "../base/problem.ts";
import { replaceField } from "./yaml-edit/replace-field.ts";
import { formatYaml, parseYamlMap } from "./yaml.ts";

export interface FrontMatter {
  readonly data: Record<string, unknown>;
  /** The source text of each top-level value, for string fields that YAML would parse as a list or a number. */
  readonly rawValues: ReadonlyMap<string, string>;
  readonly body: string;
  readonly problems: Problem[];
}

export const MAX_FRONT_MATTER_CHARS = 32_768;

function findFrontMatterBlock(text: string) {
  const openingMatch = /^\uFEFF?---[ \t]*(?:(ya?ml|json|js|javascript|coffee|toml)[ \t]*)?\r?\n/i.exec(text);
  if (!openingMatch) return null;
  const closingPattern = /\n---[ \t]*(?:\r?\n|$)/g;
  closingPattern.lastIndex = openingMatch[0].length - 1;
  const closingMatch = closingPattern.exec(text);
  return (
    closingMatch && {
      language: openingMatch[1] ?? "yaml",
      block: text.slice(openingMatch[0].length, closingMatch.index + 1),
      from: openingMatch[0].length,
      to: closingMatch.index + 1,
      end: closingPattern.lastIndex,
    }
  );
}

/** `head + body` equals `text`. `head` contains the BOM, the front matter block and its final line ending. */
export function splitFrontMatter(text: string): { head: string; body: string } {
  const end = findFrontMatterBlock(text)?.end ?? (text.startsWith("\uFEFF") ? 1 : 0);
  return { head: text.slice(0, end), body: text.slice(end) };
}

/** gray-matter looks for comments in time quadratic in a run of blank lines. A NUL, which YAML forbids, splits the run. */
const splitWhitespaceRuns = (yaml: string) => yaml.replace(/\s{64}/g, "$&\0");
const joinWhitespaceRuns = (yaml: string) => yaml.replace(/(\s{64})\0/g, "$1");

/** Passing options also disables gray-matter's cache, which returns `{}` for YAML that threw on an earlier call. */
const MATTER_OPTIONS = {
  engines: { yaml: { parse: (yaml: string) => parseYamlMap(joinWhitespaceRuns(yaml)), stringify: formatYaml } },
};

/** Returns null unless `yaml` is empty or a valid map. */
function parseYaml(yaml: string): Record<string, unknown> | null {
  try {
    // The delimiters are added here, so `yaml` cannot select another engine.
    return matter(`---\n${splitWhitespaceRuns(yaml)}\n---`, MATTER_OPTIONS).data;
  } catch {
    return null;
  }
}

/** Maps each top-level key to its source text, up to the next key. The last duplicate of a key wins. */
function splitFields(block: string): Map<string, string> {
  const fields = new Map<string, string>();
  const lines = block.split(/\r?\n/);
  const indent = lines.find((line) => line.trim() !== "")?.search(/\S/) ?? 0;
  let key: string | undefined;
  for (const indented of lines) {
    const line = indented.slice(Math.min(indent, Math.max(0, indented.search(/\S/))));
    const start = /^["']?([\p{L}_][\p{L}\p{N}_.-]*)["']?[ \t]*[:：](?!\/\/)/u.exec(line);
    key = start?.[1] ?? key;
    if (key === undefined || line.startsWith("#")) continue;
    fields.set(key, start ? line.slice(start[0].length).trimStart() : `${fields.get(key)}\n${line}`);
  }
  return fields;
}

const toRawValue = (source: string): string =>
  source
    .replace(/^[>|][+-]?[ \t]*\n/, "")
    .split("\n")
    .map((line) => line.trim())
    .join(" ")
    .trim()
    .replace(/^(["'])(.*)\1$/, (all, quote: string, inner: string) =>
      // In `"One" and "two"`, the first quote closes before any opens.
      inner.charAt(inner.indexOf(quote) - 1).trim() === "" || inner.includes(`\\${quote}`) || quote === "'"
        ? inner
        : all,
    );

/** YAML parses 1.10 as 1.1, and treats the rest of a line from " #tag" as a comment. */
const isMisread = (value: unknown, source: string): boolean =>
  (typeof value === "number" && /^[\d.:_]+$/.test(source.trim()) && String(value) !== source.trim()) ||
  (typeof value === "string" && source.startsWith(value) && /^ #\S/.test(source.slice(value.length)));

/** Parses front matter leniently: a field with invalid YAML is kept as a string and affects no other field. */
export function readFrontMatter(text: string): FrontMatter {
  const frontMatter = findFrontMatterBlock(text);
  const createEmptyResult = (body: string, ...problems: Problem[]) => ({
    data: {},
    rawValues: new Map(),
    body,
    problems,
  });
  if (!frontMatter) return createEmptyResult(splitFrontMatter(text).body);
  const body = text.slice(frontMatter.end);
  if (!/^(?:ya?ml|json)$/i.test(frontMatter.language)) {
    return createEmptyResult(
      body,
      createWarning("front-matter", `Front matter in ${frontMatter.language} is never run or read. Use YAML.`),
    );
  }
  if (frontMatter.block.length > MAX_FRONT_MATTER_CHARS) {
    const limit = MAX_FRONT_MATTER_CHARS.toLocaleString("en");
    return createEmptyResult(
      body,
      createWarning("front-matter", `The front matter is over ${limit} characters, and was not read.`),
    );
  }

  const fields = splitFields(frontMatter.block);
  const parsedBlock = parseYaml(frontMatter.block);
  // The block is prose between two horizontal rules, not front matter.
  if (!parsedBlock && fields.size === 0) return createEmptyResult(text.replace(/^\uFEFF/, ""));

  const rawValues = new Map(Array.from(fields, ([key, source]) => [key, toRawValue(source)]));
  const data = new Map(Object.entries(parsedBlock ?? {}));
  for (const [key, source] of fields) {
    const value = parsedBlock ? data.get(key) : parseYaml(`value: ${source.replaceAll("\n\t", "\n  ")}`)?.value;
    if (parsedBlock && value === undefined) continue;
    data.set(key, value === undefined || isMisread(value, source) ? rawValues.get(key) : value);
  }
  const problems = parsedBlock
    ? []
    : [createInfo("front-matter", "The front matter is not valid YAML, and was read as typed.")];
  return { data: Object.fromEntries(data), rawValues, body, problems };
}

/** Omits undefined fields of `data`. Keeps `body` unchanged, except for adding a missing final newline. */
export function writeFrontMatter(data: Record<string, unknown>, body: string): string {
  const text = body.endsWith("\n") ? body : `${body}\n`;
  if (Object.values(data).every((value) => value === undefined))
    return findFrontMatterBlock(text) ? `---\n---\n${text}` : text;
  // `body` is not passed, because gray-matter would search it for more front matter.
  return `${matter.stringify("", data, MATTER_OPTIONS).trimEnd()}\n${text}`;
}

/**
 * Sets the top-level keys of `changes` in the front matter of `text`, and deletes those whose value is undefined. Every
 * other line keeps its characters. Fails if the front matter is invalid, or would not have exactly the expected values.
 */
export function updateFrontMatter(text: string, changes: Record<string, unknown>): Result<string> {
  const frontMatter = findFrontMatterBlock(text);
  const original = frontMatter?.block ?? "";
  const isReadable =
    original.length <= MAX_FRONT_MATTER_CHARS && /^(?:ya?ml|json)$/i.test(frontMatter?.language ?? "yaml");
  const data = isReadable ? parseYaml(original) : null;
  if (!data) {
    const limit = MAX_FRONT_MATTER_CHARS.toLocaleString("en");
    return createFailure(
      "front-matter",
      `The front matter is not valid YAML of at most ${limit} characters. Correct it first.`,
    );
  }
  const lineEnding = text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
  const yaml = Object.entries(changes).reduce(
    (source, [key, value]) => replaceField(source, key, value, lineEnding),
    original,
  );
  const updated = parseYaml(yaml);
  if (!updated || formatYaml(updated) !== formatYaml({ ...data, ...changes })) {
    const keys = Object.keys(changes).join(", ");
    return createFailure(
      "front-matter",
      `Cannot set ${keys} without changing other properties. Edit the front matter by hand.`,
    );
  }
  if (frontMatter) return createSuccess(text.slice(0, frontMatter.from) + yaml + text.slice(frontMatter.to));
  const { head, body } = splitFrontMatter(text);
  return createSuccess(yaml === "" ? text : `${head}---${lineEnding}${yaml}---${lineEnding}${body}`);
}
