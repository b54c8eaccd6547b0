import * as z from "zod/mini";
import { parseVersionedJson } from "./versioned-json.ts";

const format = { versionKey: "version", version: 1, schema: z.object({ version: z.literal(1), name: z.string() }) };

test.each([
  ['{"version":1,"name":"a"}', { status: "valid", value: { version: 1, name: "a" } }],
  ['\uFEFF{"version":1,"name":"a"}\r\n', { status: "valid", value: { version: 1, name: "a" } }],
  ['{"version":2,"name":[]}', { status: "newer" }],
  [
    '{"version":1,"name":7}',
    { status: "invalid", reason: 'invalid value at "name": expected string, received number' },
  ],
  ['{"version":0,"name":"a"}', { status: "invalid", reason: 'invalid value at "version": expected 1' }],
  ["[]", { status: "invalid", reason: "invalid value at the top level: expected object, received array" }],
  ['{"version":', { status: "invalid", reason: expect.stringContaining("JSON") }],
])("parses %j", (text, expected) => {
  expect(parseVersionedJson(text, format)).toEqual(expected);
});
