import * as z from "zod/mini";
import { getErrorMessage } from "./problem.ts";

export interface VersionedFormat<T> {
  /** The top-level key that holds the format's version number. */
  readonly versionKey: string;
  /** The highest version that this release can read. */
  readonly version: number;
  readonly schema: z.ZodMiniType<T>;
}

export type VersionedJson<T> =
  | { readonly status: "valid"; readonly value: T }
  /** A later release wrote the file, so the caller must not overwrite it. */
  | { readonly status: "newer" }
  /** `reason` is a clause: the JSON syntax error, or the first key that fails the schema. */
  | { readonly status: "invalid"; readonly reason: string };

export function parseVersionedJson<T>(text: string, format: VersionedFormat<T>): VersionedJson<T> {
  let json: unknown;
  try {
    // `trim` also removes a byte order mark.
    json = JSON.parse(text.trim());
  } catch (error) {
    return { status: "invalid", reason: getErrorMessage(error) };
  }
  const newerSchema = z.object({ [format.versionKey]: z.number().check(z.gt(format.version)) });
  if (newerSchema.safeParse(json).success) return { status: "newer" };
  const parsed = format.schema.safeParse(json, { reportInput: true });
  if (parsed.success) return { status: "valid", value: parsed.data };
  return { status: "invalid", reason: parsed.error.issues.slice(0, 1).map(describeIssue).join("") };
}

/** Names the received type and not the value, which can be private. */
function describeIssue(issue: z.core.$ZodIssue): string {
  const location = issue.path.length > 0 ? `"${issue.path.join(".")}"` : "the top level";
  if (issue.code === "invalid_value") return `invalid value at ${location}: expected ${issue.values.join(" or ")}`;
  if (issue.code !== "invalid_type") return `invalid value at ${location}`;
  const receivedType = issue.input === null ? "null" : Array.isArray(issue.input) ? "array" : typeof issue.input;
  return `invalid value at ${location}: expected ${issue.expected}, received ${receivedType}`;
}
