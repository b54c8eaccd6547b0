import * as z from "zod/mini";
import { confinePath, expandHomePath, getRelativePath, isAbsolutePath, toForwardSlashes } from "../base/paths.ts";
import { DEFAULT_EXPECTED_CHANGES, EXPECTED_CHANGES, type ExpectedChange } from "./expected-changes.ts";
import { guessOutputKind } from "./output/guess.ts";
import { OUTPUT_KINDS, type OutputKind } from "./output/kind.ts";
import type { Skill } from "./skill.ts";

const pathListSchema = z._default(z.array(z.string()), []);

export const DOCUMENT_ACTION_IDS = ["copy", "insertTop", "insertAbove", "insertBelow", "newNote"] as const;

const preferenceSchema = z.object({
  hidden: z._default(z.boolean(), false),
  pinned: z._default(z.boolean(), false),
  /** Whether the skill has a palette command of its own. */
  command: z._default(z.boolean(), false),
  /** Overrides the connection id and the model. "" selects the default. */
  connection: z._default(z.string(), ""),
  model: z._default(z.string(), ""),
  /** `excluded` references are never sent. `included` references are sent regardless of `budget`. */
  excluded: pathListSchema,
  included: pathListSchema,
  /** Standing notes, as links: `Note`, `Note#Heading` or `Note#^block`. */
  sources: pathListSchema,
  /** Protected terms, in addition to those of the vault. */
  terms: z._default(z.array(z.string()), []),
  /** Overrides the skill's `metadata.changes`, unless it is null. */
  changes: z._default(z.nullable(z.array(z.enum(EXPECTED_CHANGES))), null),
  /** Overrides the skill's `metadata.by-block`, unless it is null. */
  byBlock: z._default(z.nullable(z.boolean()), null),
  /** Overrides the skill's `metadata.output` and the guess, unless it is null. */
  output: z._default(z.nullable(z.enum(OUTPUT_KINDS)), null),
  /** The action that the user last applied to a document of this skill. */
  lastAction: z._default(z.nullable(z.enum(DOCUMENT_ACTION_IDS)), null),
});

export const skillSettingsSchema = z.object({
  vaultFolder: z._default(z.string(), "_skills"),
  extraFolders: pathListSchema,
  /** The ids of the disabled sources. */
  disabledSources: z._default(z.array(z.string()), []),
  /** The maximum number of reference characters in one request. */
  budget: z._default(z.number(), 40_000),
  /** The maximum number of characters of source notes in one request. */
  sourceBudget: z._default(z.number(), 40_000),
  /** The protected terms of every run. */
  terms: z._default(z.array(z.string()), []),
  /** A list, not a map by name: a skill may be called `constructor` or `__proto__`. */
  preferences: z._default(z.array(z.extend(preferenceSchema, { name: z.string() })), []),
});

export type SkillSettings = Readonly<z.infer<typeof skillSettingsSchema>>;
export type SkillPreference = Readonly<z.infer<typeof preferenceSchema>>;

const DEFAULT_PREFERENCE: SkillPreference = preferenceSchema.parse({});

export const getSkillPreference = (settings: SkillSettings, name: string): SkillPreference =>
  settings.preferences.find((each) => each.name === name) ?? DEFAULT_PREFERENCE;

/** The user's choice for `skill`, else its declaration, else the default. */
export const getExpectedChanges = (skill: Skill | null, settings?: SkillSettings): readonly ExpectedChange[] =>
  (skill && settings && getSkillPreference(settings, skill.name).changes) ??
  skill?.declaredChanges ??
  DEFAULT_EXPECTED_CHANGES;

/** `override`, else the user's choice for `skill`, else its declaration, else a guess from its text. */
export const getOutputKind = (
  skill: Skill | null,
  settings?: SkillSettings,
  override?: OutputKind | null,
): OutputKind =>
  override ??
  (skill && settings && getSkillPreference(settings, skill.name).output) ??
  skill?.declaredOutput ??
  (skill ? guessOutputKind(skill) : "rewrite");

/** Whether `skill` works on each block by itself: the user's choice, else its declaration. */
export const worksByBlock = (skill: Skill | null, settings?: SkillSettings): boolean =>
  (skill && settings && getSkillPreference(settings, skill.name).byBlock) ?? skill?.declaresByBlock ?? false;

export const updateSkillPreference = (
  settings: SkillSettings,
  name: string,
  change: Partial<SkillPreference>,
): SkillSettings => ({
  ...settings,
  preferences: [
    ...settings.preferences.filter((each) => each.name !== name),
    { ...getSkillPreference(settings, name), ...change, name },
  ],
});

/**
 * Returns the configured skill directories that are inside the vault, as vault-relative paths. `vaultPath` and `home`
 * are null on mobile.
 */
export function listVaultSourceDirectories(
  settings: SkillSettings,
  vaultPath: string | null,
  home: string | null,
): string[] {
  const normalizePath = (path: string) => toForwardSlashes(path.trim());
  const toVaultPath = (configuredPath: string) => {
    const path = normalizePath(home === null ? configuredPath : expandHomePath(configuredPath.trim(), home));
    const relative = isAbsolutePath(path) ? vaultPath && getRelativePath(normalizePath(vaultPath), path) : path;
    return relative && confinePath(relative);
  };
  return [parseVaultDirectory(settings.vaultFolder), ...settings.extraFolders.map(toVaultPath)].flatMap(
    (path) => path || [],
  );
}

/** Normalizes `configuredPath` to a vault-relative path. Returns null if it escapes the vault. */
export const parseVaultDirectory = (configuredPath: string): string | null =>
  confinePath(configuredPath.trim().replace(/^\/+/, ""));
