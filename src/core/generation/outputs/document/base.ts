/** The YAML of a `.base` file. Plugins add view types and fields, so unknown ones are valid. */
import * as z from "zod/mini";
import { getErrorMessage, type Result } from "../../../base/problem.ts";
import { parseYamlMap } from "../../../markdown/yaml.ts";
import { createInvalidFileFailure, validateSchema } from "./validation.ts";

const filterSchema: z.ZodMiniType = z.lazy(() =>
  z.union([z.string(), z.partialRecord(z.enum(["and", "or", "not"]), z.array(filterSchema))]),
);

const baseSchema = z.object({
  filters: z.nullish(filterSchema),
  formulas: z.nullish(z.record(z.string(), z.union([z.string(), z.number()]))),
  properties: z.nullish(z.record(z.string(), z.object({}))),
  views: z.array(
    z.object({
      type: z.string(),
      filters: z.nullish(filterSchema),
      order: z.nullish(z.array(z.string())),
      limit: z.nullish(z.number()),
    }),
  ),
});

/** Also true of a base with a syntax error, so that the error is reported. */
export const isBaseSource = (source: string): boolean =>
  /^(?:filters|formulas|properties|summaries|views):/.test(source.replace(/^#.*/gm, "").trimStart()) &&
  /^views:[ \t]*(?:\[|(?:#.*)?$)/m.test(source);

export function parseBase(source: string): Result<object> {
  try {
    return validateSchema("base", baseSchema, parseYamlMap(source));
  } catch (cause) {
    return createInvalidFileFailure("base", getErrorMessage(cause));
  }
}
