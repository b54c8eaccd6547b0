import type { AuthoringSettings } from "../settings.ts";

export const NOTE_KINDS = ["skill", "agent", "policy", "command"] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];

export type NoteFields = Readonly<Record<string, unknown>>;

/** The settings that define where front matter holds a note's kind and its authoring keys. */
export type NoteConvention = Pick<
  AuthoringSettings,
  "typeSource" | "tagPrefix" | "keyMode" | "keyPrefix" | "nestingKey"
>;

const COMMAND_KEYS = ["argument-hint", "allowed-tools", "disallowed-tools", "model"];

/** The keys that are copied unchanged from a note to its compiled file. */
export const PASSTHROUGH_KEYS: Readonly<Record<NoteKind, readonly string[]>> = {
  skill: [
    ...["when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable", "allowed-tools"],
    ...["disallowed-tools", "model", "effort", "context", "agent", "paths", "shell"],
  ],
  command: COMMAND_KEYS,
  agent: ["model"],
  policy: [],
};

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);

/** Obsidian's Properties panel keeps a key, with an empty value, when the user clears it. */
export const isBlank = (value: unknown): boolean => value === undefined || value === null || value === "";

export const getNestingKey = (convention: NoteConvention): string => convention.nestingKey.trim() || "vault-skills";

/** Returns the authoring keys of `frontMatter`, with `keyPrefix` removed or unwrapped from `nestingKey`. */
export function getConventionFields(frontMatter: NoteFields, convention: NoteConvention): NoteFields {
  if (convention.keyMode === "nested") {
    const nested = frontMatter[getNestingKey(convention)];
    return isRecord(nested) ? nested : {};
  }
  const prefix = convention.keyPrefix.trim();
  if (prefix === "") return frontMatter;
  const prefixedEntries = Object.entries(frontMatter).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(prefixedEntries.map(([key, value]) => [key.slice(prefix.length), value]));
}

export const TAG_KEYS = ["tags", "tag"];

/** Parses a `tags` value, which is a list or a string delimited by commas or whitespace. */
export const parseTagList = (value: unknown): unknown[] =>
  typeof value === "string" ? value.split(/[,\s]+/).filter(Boolean) : [value ?? []].flat();

const stripTagMarker = (tag: string) => tag.trim().replace(/^#/, "");

export const formatKindTag = (kind: NoteKind, convention: NoteConvention): string =>
  stripTagMarker(convention.tagPrefix) + kind;

export const parseKindTag = (tag: unknown, convention: NoteConvention): NoteKind | undefined =>
  typeof tag === "string"
    ? NOTE_KINDS.find((kind) => formatKindTag(kind, convention).toLowerCase() === stripTagMarker(tag).toLowerCase())
    : undefined;

/** Finds a kind in `type`, ignoring case, link brackets and list nesting. Only an exact `type` marks a note. */
export function findMisspeltKind(frontMatter: NoteFields, convention: NoteConvention): NoteKind | undefined {
  const { type } = convention.typeSource === "property" ? getConventionFields(frontMatter, convention) : { type: null };
  if (!type) return undefined;
  const candidates = [type]
    .flat(2)
    .map((value) => typeof value === "string" && value.toLowerCase().replace(/[[\]\s]/g, ""));
  return NOTE_KINDS.find((kind) => candidates.includes(kind));
}

/** Returns no kind for an unmarked note. More than one is possible only if `typeSource` is "tag". */
export function getDeclaredKinds(frontMatter: NoteFields, convention: NoteConvention): NoteKind[] {
  if (convention.typeSource === "property") {
    const { type } = getConventionFields(frontMatter, convention);
    return NOTE_KINDS.filter((kind) => kind === type);
  }
  const tags = TAG_KEYS.flatMap((key) => parseTagList(frontMatter[key]));
  return [...new Set(tags.flatMap((tag) => parseKindTag(tag, convention) ?? []))];
}
