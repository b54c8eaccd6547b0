import { toForwardSlashes } from "../../base/paths.ts";
import { getErrorMessage, createError, type Problem } from "../../base/problem.ts";
import { readFileFollowingLinks, type FileSystem } from "../../filesystem/file-system.ts";

export const getJsonField = (value: unknown, key: string): unknown =>
  typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;

export const getJsonEntries = (value: unknown): [string, unknown][] =>
  typeof value === "object" && value !== null ? Object.entries(value) : [];

export const parseJsonPath = (path: unknown) => (typeof path === "string" ? toForwardSlashes(path) : undefined);

/** Returns undefined if `path` does not exist. Any other failure is also appended to `problems`. */
export async function readOptionalJson(fileSystem: FileSystem, path: string, problems: Problem[]): Promise<unknown> {
  const text = await readFileFollowingLinks(fileSystem, path);
  try {
    if (text.ok) return JSON.parse(text.value.trim());
    if (text.problem.code !== "missing") problems.push(text.problem);
  } catch (error) {
    problems.push(createError("unreadable", `${path} is not valid JSON: ${getErrorMessage(error)}`, path));
  }
  return undefined;
}
