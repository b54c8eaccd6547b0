import * as z from "zod/mini";
import { createFailure, createSuccess, type Failure, type Result } from "../../../base/problem.ts";

export const createInvalidFileFailure = (format: "canvas" | "base", reason: string): Failure =>
  createFailure(`invalid-${format}`, `The ${format} is invalid: ${reason}. Edit it, or ask the model to correct it.`);

/** The failure names the first field of `value` that does not match `schema`. */
export function validateSchema<T>(format: "canvas" | "base", schema: z.ZodMiniType<T>, value: unknown): Result<T> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return createSuccess(parsed.data);
  const [issue] = parsed.error.issues;
  const field = issue?.path.map(String).join(".") || "the top level";
  const expected =
    issue?.code === "invalid_type"
      ? `must be of type ${issue.expected}`
      : issue?.code === "invalid_value"
        ? `must be one of ${issue.values.map(String).join(", ")}`
        : "has an unsupported value";
  return createInvalidFileFailure(format, `${field} ${expected}`);
}
