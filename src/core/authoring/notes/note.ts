import { getBaseName, removeMarkdownExtension } from "../../base/paths.ts";
import { createError, createWarning, type Problem } from "../../base/problem.ts";
import { parseLineSpans } from "../../markdown/parser.ts";
import { isBlank, isRecord, PASSTHROUGH_KEYS, type NoteFields, type NoteKind } from "./convention.ts";
import { parseLink } from "../../markdown/links/note-link.ts";
import { hasUntransliterableLetters, slugifyName } from "./names.ts";

/** A marked note, with its keys parsed and its defaults applied. */
export interface AuthoredNote {
  readonly path: string;
  readonly kind: NoteKind;
  readonly name: string;
  readonly label: string;
  readonly description: string;
  /** The text after the front matter, with its embeds expanded. */
  readonly body: string;
  /** The paths of the notes that were inlined into `body`. */
  readonly embedded: readonly string[];
  /** Link targets. `buildAgentTree` reports an error if there is more than one. */
  readonly parents: readonly string[];
  readonly root: boolean;
  readonly crosscutting: boolean;
  readonly slot: string;
  /** Whether a policy has `severity: hard`. */
  readonly hard: boolean;
  /** Null inherits every tool, and an empty list allows none. */
  readonly tools: readonly string[] | null;
  readonly passthrough: NoteFields;
}

/** The keys that Claude Code or the convention defines. Dropping one is a warning, and any other key is ignored. */
const RECOGNIZED_KEYS = [
  ...PASSTHROUGH_KEYS.skill,
  ...["parent", "tools", "crosscutting", "hooks", "disallowedTools", "permissionMode", "mcpServers", "maxTurns"],
  ...["skills", "memory", "isolation", "background"],
];
const STRUCTURAL_KEYS: Readonly<Record<NoteKind, readonly string[]>> = {
  skill: ["parent"],
  agent: ["parent", "tools", "crosscutting"],
  policy: ["parent"],
  command: [],
};

const isScalar = (value: unknown): value is string | number | boolean =>
  ["string", "number", "boolean"].includes(typeof value);

const parseParentTargets = (value: unknown): string[] =>
  // YAML parses an unquoted [[Link]] as a nested list, split at each comma.
  [value]
    .flat()
    .map((item) => (Array.isArray(item) ? item.flat().join(", ") : item))
    .filter((item) => !isBlank(item))
    .map((item) => (isRecord(item) ? JSON.stringify(item) : String(item)))
    .flatMap((text) => {
      const links = parseLineSpans(text).filter(({ kind }) => kind === "wikilink" || kind === "embed");
      return links.length > 0 ? links.map(({ target = "" }) => target) : text;
    })
    .map((text) => parseLink(text).target);

export function parseAuthoredNote(
  { path, kind, body, embedded }: Pick<AuthoredNote, "path" | "kind" | "body" | "embedded">,
  fields: NoteFields,
): { note: AuthoredNote; problems: Problem[] } {
  const problems: Problem[] = [];
  const addWarning = (code: string, message: string) => problems.push(createWarning(code, message, path));

  const readString = (key: string) => {
    const value = fields[key];
    if (isScalar(value)) return String(value).trim();
    if (!isBlank(value)) addWarning("value-ignored", `"${key}" is not text, and is ignored. Put its value in quotes.`);
    return "";
  };
  const readBoolean = (key: string) => {
    const value = fields[key];
    if (typeof value === "boolean") return value;
    if (!isBlank(value)) addWarning("value-ignored", `"${key}" is ignored: it must be true or false, without quotes.`);
    return false;
  };
  const readTools = () => {
    if (isBlank(fields.tools)) return null;
    const entries: unknown[] = [fields.tools].flat();
    // A comma or a space inside parentheses is part of the tool's pattern.
    const splitToolNames = (entry: string) => entry.match(/(?:[^,(\s]|\([^()]*\)?)+/g) ?? [];
    if (entries.every((entry) => typeof entry === "string")) return entries.flatMap(splitToolNames);
    problems.push(
      createError("tools-invalid", '"tools" must be a list of names, or names with commas between them.', path),
    );
    return [];
  };

  const title = (kind !== "policy" && readString("name")) || removeMarkdownExtension(getBaseName(path));
  const name = slugifyName(kind === "skill" || kind === "agent" ? `${readString("id")}-${title}` : title);
  if (name !== "" && kind !== "policy" && hasUntransliterableLetters(title)) {
    addWarning("name-partial", `Only a to z and digits stay in a name, so it is called "${name}". Give it a "name".`);
  }
  const description = kind === "policy" ? "" : readString("description");
  if (description === "" && kind !== "policy") {
    addWarning("description-missing", "It has no description, which Claude needs to decide when to use it.");
  }
  if (body.trim() === "") addWarning("body-empty", "It has no text below its properties.");

  const version = kind === "skill" ? readString("version") : "";
  const passthrough: Record<string, unknown> = version ? { version } : {};
  for (const key of PASSTHROUGH_KEYS[kind].filter((item) => !isBlank(fields[item]))) {
    if ([fields[key]].flat().every(isScalar)) passthrough[key] = fields[key];
    else addWarning("value-nested", `"${key}" is not exported: only a simple value or a flat list can be.`);
  }
  // Claude Code's documentation writes `argument-hint: [file]`, which means a string and which YAML parses as a list.
  const hint = passthrough["argument-hint"];
  if (Array.isArray(hint)) passthrough["argument-hint"] = `[${hint.join(", ")}]`;
  for (const key of RECOGNIZED_KEYS) {
    if (isBlank(fields[key]) || PASSTHROUGH_KEYS[kind].includes(key) || STRUCTURAL_KEYS[kind].includes(key)) continue;
    addWarning("key-dropped", `"${key}" is not exported from ${kind === "agent" ? "an" : "a"} ${kind}.`);
  }

  const isAgent = kind === "agent";
  const root = readBoolean("root");
  const note: AuthoredNote = {
    path,
    kind,
    name,
    label: ((isAgent && readString("label")) || title).replace(/\s+/g, " "),
    description: description || name.replaceAll("-", " "),
    body: body.replace(/^\s*\n/, "").trimEnd(),
    embedded,
    parents: parseParentTargets(fields.parent),
    root,
    crosscutting: isAgent && !root && readBoolean("crosscutting"),
    slot: isAgent ? readString("slot") : "",
    hard: kind === "policy" && readString("severity").toLowerCase() === "hard",
    tools: isAgent ? readTools() : null,
    passthrough,
  };
  return { note, problems };
}

/** Claude Code silently skips such a skill in an agent's `skills`. It parses yes, on and 1 as true. */
export const isManualOnly = ({ passthrough }: AuthoredNote): boolean =>
  /^(true|yes|on|1)$/i.test(String(passthrough["disable-model-invocation"]));
