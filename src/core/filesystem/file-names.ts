import { getNameKey } from "../base/paths.ts";

export const isSkillFile = (name: string): boolean => name.toLowerCase() === "skill.md";

const STANDARD_DOCUMENT_NAME =
  /^(?:readme|changelog|changes|history|licen[cs]e|notice|contributing|code_of_conduct|claude|agents?|gemini|skill|copilot-instructions)(?:[._-][a-z]{2}(?:[_-][a-z]{2,4})?|\.local)?\.(?:md|txt)$/i;

/** In lower case these are ordinary names, such as a command `changelog.md` or a reference `history.md`. */
const LOWERCASE_COMMON_NOUN = /^(?:change|history|notice|contributing|claude|agent|gemini)/;

/** Whether `name` is a document that any repository may have, such as README.md or README.zh-CN.md. */
export const isStandardDocumentName = (name: string): boolean =>
  STANDARD_DOCUMENT_NAME.test(name) && !LOWERCASE_COMMON_NOUN.test(name);

/** Dependency and tool directories. They can be very large and never contain a skill's references. */
export const isVendorDirectory = (name: string): boolean =>
  /^(?:node_modules|__pycache__|__MACOSX|\.git|\.?venv)$/.test(name);

const WINDOWS_RESERVED_NAME = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** Whether `name` is a valid file name on every platform that a vault can sync to. */
export const isPortableName = (name: string): boolean =>
  !/[\p{Cc}\p{Bidi_Control}<>:"|?*\\/]|[. ]$/u.test(name) &&
  !WINDOWS_RESERVED_NAME.test(name) &&
  new TextEncoder().encode(name).length <= 255;

/** Returns a portable slug of `name`, without transliteration. Returns "" if `name` has no letter or digit. */
export function toSkillDirectoryName(name: string): string {
  const words = getNameKey(name).match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const slug = [...words.join("-")].slice(0, 60).join("").replace(/-$/, "");
  return WINDOWS_RESERVED_NAME.test(slug) ? `${slug}-skill` : slug;
}
