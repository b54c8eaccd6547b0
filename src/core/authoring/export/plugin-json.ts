import {
  createFailure,
  createSuccess,
  createWarning,
  getErrorMessage,
  type Problem,
  type Result,
} from "../../base/problem.ts";
import { isRecord, type NoteFields } from "../notes/convention.ts";
import { PLUGIN_JSON_PATH } from "../plugin-layout.ts";

const INITIAL_VERSION = "0.1.0";

export const isReleaseVersion = (version: string): boolean => /^(0|[1-9]\d{0,8})(\.(0|[1-9]\d{0,8})){2}$/.test(version);

/** Accepts more than `isReleaseVersion`, because other tools write plugin.json too: `v1.2`, `2.0.0-rc.1+build`. */
function parseVersion(version: string | null) {
  const match = /^v?(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?(?:(-)|\+|$)/i.exec(version?.trim() ?? "");
  if (!match) return null;
  const [, major, minor = 0, patch = 0, hyphen] = match;
  return { major: Number(major), minor: Number(minor), patch: Number(patch), isPrerelease: hyphen !== undefined };
}

/** Returns the lowest release version above `previousVersion`. For a prerelease, that is its own release. */
export function getNextPatchVersion(previousVersion: string | null): string {
  const previous = parseVersion(previousVersion);
  if (!previous) return INITIAL_VERSION;
  return `${previous.major}.${previous.minor}.${previous.patch + (previous.isPrerelease ? 0 : 1)}`;
}

export function validateVersionIncrease(version: string, previousVersion: string | null): Problem[] {
  const [next, previous] = [parseVersion(version), parseVersion(previousVersion)];
  if (!next || !previous) return [];
  const difference = next.major - previous.major || next.minor - previous.minor || next.patch - previous.patch;
  if (difference > 0 || (difference === 0 && previous.isPrerelease)) return [];
  return [
    createWarning(
      "version-not-raised",
      `${version} is not above ${previousVersion}, so installed copies will not update.`,
    ),
  ];
}

export function parsePluginJson(text: string): Result<NoteFields> {
  const createPluginJsonFailure = (cause: string) =>
    createFailure("plugin-json-damaged", `It cannot be read (${cause}). Repair or delete it.`, PLUGIN_JSON_PATH);
  try {
    const json: unknown = JSON.parse(text);
    return isRecord(json) ? createSuccess(json) : createPluginJsonFailure("it is not a JSON object");
  } catch (error) {
    return createPluginJsonFailure(getErrorMessage(error));
  }
}

/** Returns the new text of plugin.json, or null if it equals `existing`. Keeps all other fields of `existing`. */
export function serializePluginJson(
  existing: NoteFields | null,
  { name, author, version }: { readonly name: string; readonly author: string; readonly version?: string },
): string | null {
  const description = "Skills and agents written as notes in an Obsidian vault.";
  const base = existing ?? { name, description, version: INITIAL_VERSION, author: { name } };
  const updated = {
    ...base,
    name,
    ...(version && { version }),
    ...(author && { author: { ...(isRecord(base.author) && base.author), name: author } }),
  };
  return JSON.stringify(updated) === JSON.stringify(existing) ? null : `${JSON.stringify(updated, null, 2)}\n`;
}
