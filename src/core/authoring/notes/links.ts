import { appendToGroup } from "../../base/collections.ts";
import { compareCodeUnits, getBaseName, getDirectoryName, isInsideDirectory } from "../../base/paths.ts";

/** Unlike `confinePath`, ignores a `..` at the root. */
function resolveRelativePath(directory: string, path: string): string {
  const parts = directory.split("/").filter(Boolean);
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/**
 * Implements Obsidian's link resolution for hosts without its metadata cache. Matching ignores case, and prefers the
 * full path, then a file under the directory of `sourcePath`, then the shortest path.
 */
export function createLinkResolver(paths: readonly string[]): (target: string, sourcePath: string) => string | null {
  const pathsByName = new Map<string, string[]>();
  for (const path of paths) appendToGroup(pathsByName, getBaseName(path).toLowerCase(), path);

  return (target, sourcePath) => {
    if (target === "") return sourcePath;
    const lowerCaseTarget = target.toLowerCase();
    const file =
      getBaseName(lowerCaseTarget).includes(".") && pathsByName.has(getBaseName(lowerCaseTarget))
        ? lowerCaseTarget
        : `${lowerCaseTarget}.md`;
    const candidates = pathsByName.get(getBaseName(file)) ?? [];
    const directory = getDirectoryName(sourcePath).toLowerCase();
    const fullPath = resolveRelativePath(/^\.\.?\//.test(file) ? directory : "", file.replace(/^\//, ""));
    const exactMatch = candidates.find((path) => path.toLowerCase() === fullPath);
    if (exactMatch !== undefined || file.startsWith("/")) return exactMatch ?? null;
    const matches = candidates.filter((path) => path.toLowerCase().endsWith(`/${fullPath}`));
    const nearbyMatches = matches.filter((path) => isInsideDirectory(path.toLowerCase(), directory));
    const preferredMatches = nearbyMatches.length > 0 ? nearbyMatches : matches;
    return preferredMatches.sort((a, b) => a.length - b.length || compareCodeUnits(a, b))[0] ?? null;
  };
}
