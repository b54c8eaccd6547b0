import { createTestEndpoint, useScriptedServer } from "../../../tests/support/provider-fixtures.ts";
import { selectPassage } from "../passage/passage.ts";
import { createRunRequest } from "./create-request.ts";
import { generateOutput } from "./generate-output.ts";
import { generate } from "./generate.ts";
import { resolveTarget } from "./target.ts";

const NOTE = "> One is big. Two is small.";
const REPLY = "<result>\nOne is large.\nTwo is tiny.\n</result>";

const server = useScriptedServer();
const request = createRunRequest({ skill: null, passage: selectPassage(NOTE, 2, NOTE.length).passage });
const options = { signal: new AbortController().signal };

let target;
beforeEach(async () => {
  server().reply(REPLY);
  target = (await resolveTarget(createTestEndpoint(server().url, { kind: "ollama" }))).value;
});

test("generate returns the reply unmodified", async () => {
  expect((await generate(request, target, options)).text).toBe(REPLY);
});

test("generate sends only the request's own prompt rules", async () => {
  const promptRules = {
    ...request.promptRules,
    role: "You review text",
    systemRules: "List its faults.",
    getPassageNotice: () => "It is a draft.",
    getConstraints: () => ["Quote each fault."],
  };
  await generate({ ...request, promptRules }, target, options);
  expect(server().requests[0].body.messages.map(({ content }) => content)).toEqual([
    "You review text.\n\nList its faults.",
    "<passage>\nOne is big. Two is small.\n</passage>\n\nIt is a draft. Quote each fault.",
  ]);
});

test("generateOutput cleans a rewrite and fits it to the passage's block", async () => {
  expect(await generateOutput(request, target, options)).toMatchObject({
    status: "ready",
    text: "One is large.\n> Two is tiny.",
    rawText: REPLY,
  });
});
