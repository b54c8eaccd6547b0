import { appendToGroup } from "../../base/collections.ts";
import { createError, type Problem } from "../../base/problem.ts";
import { HELPER_SKILL_NAME } from "../plugin-layout.ts";
import type { NoteKind } from "./convention.ts";

const MAX_NAME_LENGTH = 64;

/** Characters that NFKD does not decompose into an ASCII letter and a combining mark. */
const TRANSLITERATIONS: Readonly<Record<string, string>> = {
  "&": " and ",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  þ: "th",
  ı: "i",
};

export const slugifyName = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[&ßæœøłđðþı]/g, (letter) => TRANSLITERATIONS[letter] ?? letter)
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-/, "")
    .slice(0, MAX_NAME_LENGTH)
    .replace(/-$/, "");

export const hasUntransliterableLetters = (text: string): boolean =>
  (text.match(/[^\P{L}a-zA-Z]/gu) ?? []).some((letter) => slugifyName(letter) === "");

/** The name of the root agent that is generated when no note has `root: true`. */
export const DEFAULT_ROOT_NAME = "vault";

interface NamedNote {
  readonly path: string;
  readonly kind: NoteKind;
  readonly name: string;
}

/** Windows cannot create a file or directory with these names, so it could not check out the plugin. */
const WINDOWS_DEVICE_NAME = /^(con|prn|aux|nul|com\d|lpt\d)$/;

function getReservedNameOwner({ kind, name }: NamedNote, hasRoot: boolean): string | null {
  if (WINDOWS_DEVICE_NAME.test(name)) return "Windows";
  if (kind === "agent") return name === DEFAULT_ROOT_NAME && !hasRoot ? "the stand-in root agent" : null;
  // Claude Code treats commands/skill.md as a SKILL.md, and then loads no other command.
  if (kind === "command" && name === "skill") return "Claude Code";
  return name === HELPER_SKILL_NAME ? "the bundled helper skill" : null;
}

/** Returns an error for each of `notes`, which share a namespace, whose name is empty, reserved or a duplicate. */
export function validateNoteNames(notes: readonly NamedNote[], hasRoot: boolean): Problem[] {
  const pathsByName = new Map<string, string[]>();
  for (const { name, path } of notes) appendToGroup(pathsByName, name, path);
  return notes.flatMap((note) => {
    const { name, path } = note;
    if (name === "") {
      return createError(
        "name-empty",
        'Its name has no letters a to z and no digits. Set a "name" that has some.',
        path,
      );
    }
    const owner = getReservedNameOwner(note, hasRoot);
    if (owner)
      return createError("name-reserved", `The name "${name}" is reserved by ${owner}. Rename the note.`, path);
    const paths = pathsByName.get(name) ?? [];
    if (paths.length === 1) return [];
    const otherPaths = paths.slice(0, 4).filter((otherPath) => otherPath !== path);
    const remainingCount = paths.length - 1 - otherPaths.length;
    const pathList = otherPaths.join(", ") + (remainingCount > 0 ? ` and ${remainingCount} more` : "");
    return createError("name-duplicate", `The name "${name}" is also used by ${pathList}. Rename one of them.`, path);
  });
}

export function validatePluginName(name: string): Problem | null {
  if (name === "" || slugifyName(name) !== name) {
    const advice = `Use up to ${MAX_NAME_LENGTH} lowercase letters, digits and single hyphens.`;
    return createError("plugin-name", `"${name}" cannot be the plugin's name. ${advice}`);
  }
  const prefix = /^(claude|anthropic|cc-plugin)(-|$)/.exec(name)?.[1];
  return prefix ? createError("plugin-name", `Claude Code reserves plugin names that start with "${prefix}".`) : null;
}
