// String operations on paths. The separator is "/" on every platform, and "" is the root of a relative path.

export const getBaseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const getDirectoryName = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The directories above `path`, outermost first, without the root. */
export const getAncestorDirectories = (path: string): string[] =>
  [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));

export const joinPath = (directory: string, rest: string): string =>
  directory === "" || rest === "" || directory.endsWith("/") ? directory + rest : `${directory}/${rest}`;

export const toForwardSlashes = (path: string): string => path.replaceAll("\\", "/");

/** True for POSIX, Windows and `~/` paths, whichever platform is running. */
export const isAbsolutePath = (path: string): boolean => /^(?:[\\/]|~[\\/]|[a-z]:[\\/])/i.test(path);

/** Whether the first segment of `path` is `~`. `~name` is an ordinary name. */
export const startsAtHome = (path: string): boolean => /^~(?:[\\/]|$)/.test(path);

/** Replaces a first segment `~` with `homeDirectory`. Returns any other path unchanged. */
export const expandHomePath = (path: string, homeDirectory: string): string =>
  startsAtHome(path) ? joinPath(homeDirectory, path.slice("~/".length)) : path;

/** Resolves the `.` and `..` segments of a relative path. Returns null if `path` is absolute or escapes its root. */
export function confinePath(path: string): string | null {
  if (isAbsolutePath(path)) return null;
  const segments: string[] = [];
  for (const segment of path.split(/[\\/]/)) {
    if (segment === "..") {
      if (segments.pop() === undefined) return null;
    } else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments.join("/");
}

/** Returns `path` relative to `root`: "" if they are equal, and null if `path` is outside `root`. */
export function getRelativePath(root: string, path: string): string | null {
  if (path === root) return "";
  const prefix = root === "" || root.endsWith("/") ? root : `${root}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : null;
}

/** Whether `path` is a descendant of `directory`. The root "" contains every path. */
export const isInsideDirectory = (path: string, directory: string): boolean =>
  directory === "" || path.startsWith(`${directory}/`);

export const isMarkdownPath = (path: string): boolean => /\.md$/i.test(path);

export const removeMarkdownExtension = (path: string): string => path.replace(/\.md$/i, "");

/** A comparison key for `name` that ignores letter case and Unicode normalization form. */
export const getNameKey = (name: string): string => name.normalize("NFC").toLowerCase();

/** Compares by code unit, so that the order is the same in every locale. */
export const compareCodeUnits = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const compareByPath = (a: { readonly path: string }, b: { readonly path: string }): number =>
  compareCodeUnits(a.path, b.path);

export const compareByName = (a: { readonly name: string }, b: { readonly name: string }): number =>
  compareCodeUnits(a.name, b.name);
