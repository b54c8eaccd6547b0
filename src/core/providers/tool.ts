/** The one tool type, for the tool loop and for the MCP server. A zod schema declares and validates the arguments. */
import * as z from "zod/mini";
import { createFailure, createSuccess, type Result } from "../base/problem.ts";
import type { ToolSpec } from "./types.ts";

export type ToolArguments = Record<string, unknown>;

export interface ToolDefinition<Output, Input extends z.ZodMiniObject = z.ZodMiniObject> {
  readonly name: string;
  readonly description: string;
  readonly input: Input;
  /** The caller validates `args` against `input` first. */
  run(args: z.infer<Input>): Promise<Result<Output>>;
}

/** A tool that a chat model calls. Its output is sent to the model as text. */
export type Tool = ToolDefinition<string>;

/** Infers the argument type of `run` from `input`, then erases it, so that different tools fit in one array. */
export const defineTool = <Output, Input extends z.ZodMiniObject>(
  tool: ToolDefinition<Output, Input>,
): ToolDefinition<Output> => tool;

/** The JSON Schema of the tool's arguments. */
export const createInputSchema = ({ input }: ToolDefinition<unknown>) => ({
  ...(z.toJSONSchema(input, { io: "input" }) as Record<string, unknown>),
  type: "object" as const,
});

/** Omits `$schema`, which costs prompt tokens and tells a model nothing. */
export function toToolSpec(tool: Tool): ToolSpec {
  const parameters: Record<string, unknown> = createInputSchema(tool);
  delete parameters.$schema;
  return { name: tool.name, description: tool.description, parameters };
}

/** Returns null unless `json` is a JSON object. Blank text is `{}`: models send it for a call without arguments. */
export function parseToolArguments(json: string): ToolArguments | null {
  try {
    const value: unknown = JSON.parse(json.trim() || "{}");
    return typeof value === "object" && !Array.isArray(value) ? (value as ToolArguments | null) : null;
  } catch {
    return null;
  }
}

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") return `there is no argument ${issue.keys.join(" or ")}`;
  const argument = issue.path.length ? `argument "${issue.path.join(".")}"` : "the arguments";
  if (issue.input === undefined) return `${argument} is missing`;
  if (issue.code === "invalid_type") return `${argument} must be of type ${issue.expected}`;
  if (issue.code === "invalid_value") return `${argument} must be one of ${issue.values.map(String).join(", ")}`;
  return `${argument} has an invalid value (${issue.code})`;
}

/** Fails with "bad-arguments" and a message that names every invalid argument. */
export function validateToolArguments({ name, input }: ToolDefinition<unknown>, args: unknown): Result<ToolArguments> {
  const parsed = input.safeParse(args, { reportInput: true });
  if (parsed.success) return createSuccess(parsed.data);
  return createFailure("bad-arguments", `${name} was not run: ${parsed.error.issues.map(describeIssue).join("; ")}.`);
}
