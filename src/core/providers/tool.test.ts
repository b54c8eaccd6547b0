import * as z from "zod/mini";
import { createSuccess } from "../base/problem.ts";
import { defineTool, toToolSpec, validateToolArguments } from "./tool.ts";

const createTool = (input) =>
  defineTool({ name: "read", description: "Reads a file.", input, run: async () => createSuccess("") });

test("the model is sent the types, descriptions and required arguments, and nothing else", () => {
  const input = z.object({ path: z.string().check(z.describe("The path.")), heading: z.optional(z.string()) });
  expect(toToolSpec(createTool(input))).toEqual({
    name: "read",
    description: "Reads a file.",
    parameters: {
      type: "object",
      properties: { path: { type: "string", description: "The path." }, heading: { type: "string" } },
      required: ["path"],
    },
  });
});

test.each([
  [{}, 'argument "path" is missing'],
  [{ path: 7 }, 'argument "path" must be of type string'],
  [{ path: "" }, 'argument "path" has an invalid value (too_small)'],
  [{ path: "a", mode: "all" }, 'argument "mode" must be one of head, tail'],
  [{ path: "a", page: 2 }, "there is no argument page"],
  [{ mode: 1 }, 'argument "path" is missing; argument "mode" must be one of head, tail'],
  [[], "the arguments must be of type object"],
])("the problem for %j names the argument and the cause", (args, cause) => {
  const input = z.strictObject({ path: z.string().check(z.minLength(1)), mode: z.optional(z.enum(["head", "tail"])) });
  expect(validateToolArguments(createTool(input), args)).toMatchObject({
    problem: { code: "bad-arguments", message: `read was not run: ${cause}.` },
  });
});
