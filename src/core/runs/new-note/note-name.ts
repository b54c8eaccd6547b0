import { getNameKey, joinPath } from "../../base/paths.ts";
import { createFailure, createSuccess, type Result } from "../../base/problem.ts";
import { isPortableName } from "../../filesystem/file-names.ts";

/** A file system allows these, but a link to a note cannot contain them. */
const LINK_SYNTAX = /[#^[\]]/;
/** At 4 bytes each, this leaves space for a number and an extension in a file name of 255 bytes. */
const MAX_SUGGESTED_CHARS = 60;

const isValidSegment = (segment: string) =>
  segment !== "" && !segment.startsWith(".") && isPortableName(segment) && !LINK_SYNTAX.test(segment);

/**
 * Returns the vault path of a new file named `name`. A name with a slash is relative to the vault's root, and any other
 * to `directory`. `extension` has no dot, and `name` may end with it.
 */
export function resolveNotePath(name: string, extension: string, directory: string): Result<string> {
  const suffix = `.${extension}`;
  const trimmed = name.trim();
  const stem = getNameKey(trimmed).endsWith(suffix) ? trimmed.slice(0, -suffix.length) : trimmed;
  if (stem === "") return createFailure("invalid-name", "Enter a name.");
  const segments = (stem + suffix)
    .replace(/^\//, "")
    .split("/")
    .map((segment) => segment.trim());
  const invalidSegment = segments.find((segment) => !isValidSegment(segment));
  if (invalidSegment !== undefined) {
    return createFailure(
      "invalid-name",
      `"${invalidSegment}" is not a valid name. A name has at most 255 bytes, does not start with a dot, is not reserved by Windows, and contains none of \\ : * ? " < > | # ^ [ ]`,
    );
  }
  return createSuccess(joinPath(stem.includes("/") ? "" : directory, segments.join("/")));
}

/** Converts the untrusted `title` to a valid name without a directory, and numbers it until `isTaken` is false. */
export function suggestNoteName(title: string, isTaken: (name: string) => boolean): string {
  const chars = [...title.slice(0, 4 * MAX_SUGGESTED_CHARS)].map((char) => (isValidSegment(`a${char}a`) ? char : " "));
  const words = chars
    .join("")
    .replace(/^[\s.]+/, "")
    .split(/\s+/);
  const shortened = [...words.join(" ")]
    .slice(0, MAX_SUGGESTED_CHARS)
    .join("")
    .replace(/[\s.]+$/, "");
  const stem = isValidSegment(shortened) ? shortened : "Untitled";
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem} ${number}`;
  return name;
}
