/** JSON Canvas 1.0: https://jsoncanvas.org/spec/1.0/ */
import * as z from "zod/mini";
import { createSuccess, getErrorMessage, type Result } from "../../../base/problem.ts";
import { createInvalidFileFailure, validateSchema } from "./validation.ts";

const nodeFields = {
  id: z.string(),
  x: z.number(),
  y: z.number(),
  width: z.number(),
  height: z.number(),
  color: z.optional(z.string()),
};
const sideSchema = z.optional(z.enum(["top", "right", "bottom", "left"]));
const endSchema = z.optional(z.enum(["none", "arrow"]));

const canvasSchema = z.object({
  nodes: z.array(
    z.discriminatedUnion("type", [
      z.object({ ...nodeFields, type: z.literal("text"), text: z.string() }),
      z.object({ ...nodeFields, type: z.literal("file"), file: z.string() }),
      z.object({ ...nodeFields, type: z.literal("link"), url: z.string() }),
      z.object({ ...nodeFields, type: z.literal("group"), label: z.optional(z.string()) }),
    ]),
  ),
  edges: z._default(
    z.array(
      z.object({
        id: z.string(),
        fromNode: z.string(),
        toNode: z.string(),
        fromSide: sideSchema,
        toSide: sideSchema,
        fromEnd: endSchema,
        toEnd: endSchema,
        label: z.optional(z.string()),
      }),
    ),
    [],
  ),
});

export type Canvas = z.infer<typeof canvasSchema>;

/** Also true of a canvas with a syntax error, so that the error is reported. */
export const isCanvasSource = (source: string): boolean =>
  source.trimStart().startsWith("{") && /"nodes"\s*:\s*\[/.test(source) && /"(?:edges|x)"\s*:/.test(source);

export function parseCanvas(source: string): Result<Canvas> {
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch (cause) {
    return createInvalidFileFailure("canvas", getErrorMessage(cause));
  }
  const canvas = validateSchema("canvas", canvasSchema, value);
  if (!canvas.ok) return canvas;
  const { nodes, edges } = canvas.value;
  for (const items of [nodes, edges]) {
    const lastIndices = new Map(items.map(({ id }, index) => [id, index]));
    const duplicate = items.find(({ id }, index) => lastIndices.get(id) !== index);
    if (duplicate) return createInvalidFileFailure("canvas", `the id "${duplicate.id}" is used twice`);
  }
  const nodeIds = new Set(nodes.map(({ id }) => id));
  const missingId = edges.flatMap(({ fromNode, toNode }) => [fromNode, toNode]).find((id) => !nodeIds.has(id));
  return missingId === undefined
    ? createSuccess(canvas.value)
    : createInvalidFileFailure("canvas", `an edge refers to the node "${missingId}", which does not exist`);
}

/** What the cards show, as Markdown. A link card loads its page as a frame does. */
export const listCardTexts = ({ nodes }: Canvas): string[] =>
  nodes.flatMap((node) =>
    node.type === "text" ? node.text : node.type === "link" ? `<iframe src=${JSON.stringify(node.url)}>` : [],
  );
