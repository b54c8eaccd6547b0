import { createTestEndpoint, useScriptedServer } from "../../../../tests/support/provider-fixtures.ts";
import { createTestSkill } from "../../../../tests/support/skills/resolve-references.ts";
import { createMemoryDirectory } from "../../filesystem/sandboxed-directory.ts";
import { selectPassage } from "../../passage/passage.ts";
import { resolveReferences } from "../../skills/references/resolver.ts";
import { parseSkill } from "../../skills/skill.ts";
import { createRunRequest } from "../create-request.ts";
import { createTaskQueue } from "../../base/task-queue.ts";
import { generateInParts } from "../generate-in-parts.ts";
import { generateOutput } from "../generate-output.ts";
import { resolveTarget } from "../target.ts";

const server = useScriptedServer();
const options = { signal: new AbortController().signal };

let target;
beforeEach(async () => {
  target = (await resolveTarget(createTestEndpoint(server().url, { kind: "ollama" }))).value;
});

const createRequest = (doc, parameters = {}, from = 0) =>
  createRunRequest({ skill: null, passage: selectPassage(doc, from, doc.length).passage, ...parameters });
const getSentText = () => JSON.stringify(server().requests.map(({ body }) => body));

test("a passage's comments are not sent, and are in the result", async () => {
  server().reply("> The hall was cold.\n>\n> We left.");
  const request = createRequest("> Teh hall was cold. %%SECRET one%%\n>\n> %%SECRET two%%\n>\n> We left.\n");
  const { text } = await generateOutput(request, target, options);
  expect(text).toBe("> The hall was cold. %%SECRET one%%\n>\n> %%SECRET two%%\n>\n> We left.\n");
  expect(getSentText()).not.toContain("SECRET");
});

test("a follow-up keeps the comments of the previous result, as the user edited them", async () => {
  server().reply("The hall was icy.");
  const followUps = [{ previousText: "The hall %%SECRET new%% was cold.", instruction: "stronger" }];
  const request = createRequest("Teh hall was cold. %%SECRET old%%", { followUps });
  expect((await generateOutput(request, target, options)).text).toBe("The hall %%SECRET new%% was icy.");
  expect(getSentText()).not.toContain("SECRET");
});

test("a passage that has only comments fails without a request", async () => {
  const { problem } = await generateOutput(createRequest("%%SECRET%%\n"), target, options);
  expect(problem.code).toBe("only-comments");
  expect(server().requests).toEqual([]);
});

test("no part of a long run has a comment, even one that opens before the selection", async () => {
  const paragraphs = Array.from({ length: 40 }, (_, index) => `Room ${index} ${"is cold and ".repeat(30)}dark.`);
  const comment = "SECRET words here.\n\n".repeat(900);
  const doc = `%%\n${comment}%%\n\n${paragraphs.join(" %%SECRET%%\n\n")}\n\n%%\n${comment}%%`;
  const smallTarget = { ...target, model: { ...target.model, contextTokens: 4096 } };
  const onProgress = (progress) => {
    if (progress.type === "request")
      server().reply(/<passage>\n([^]*)\n<\/passage>/.exec(progress.request.messages[0].content)[1]);
  };
  const { enqueue } = createTaskQueue();
  const queuePart = (partOptions, send) => enqueue(() => send(partOptions));
  const { status, text } = await generateInParts(createRequest(doc, {}, 10), smallTarget, {
    ...options,
    onProgress,
    queuePart,
  });
  expect([status, text]).toEqual(["ready", doc.slice(10)]);
  expect(server().requests.length).toBeGreaterThan(1);
  expect(getSentText()).not.toMatch(/SECRET|words here/);
});

test("no comment of a skill is sent: from its description, its body, a reference or the read tool", async () => {
  const directory = createMemoryDirectory("s", {
    "small.md": "Be brief. %%SECRET%%",
    "large.md": `%%\n# SECRET heading\n%%\n# Rules\n${"Be kind. ".repeat(50)}%%SECRET%%`,
    "private.md": "SECRET",
  });
  const text = "---\ndescription: Fix %%SECRET%% it.\n---\nFollow small.md and large.md. %%SECRET: see private.md%%";
  const skill = createTestSkill(text, directory);
  const resolution = await resolveReferences(skill, { budget: 100 });
  server().reply({ toolCalls: [{ name: "read_skill_file", args: { path: "large.md" } }] }, "Text.");
  await generateOutput(createRequest("Txet.", { skill, resolution, filesOnDemand: true }), target, options);
  expect(getSentText()).toMatch(/Be brief[^]*Be kind/);
  expect(getSentText()).not.toContain("SECRET");
});

test("a comment that is never closed in a skill's file is reported, since it hides the rest", async () => {
  const skill = createTestSkill("Follow a.md.", createMemoryDirectory("s", { "a.md": "One.\n\n%% idea\n\nTwo." }));
  expect(await resolveReferences(skill, { budget: 100 })).toMatchObject({
    references: [{ text: "One.\n\n" }],
    problems: [{ code: "unclosed-comment", path: "a.md" }],
  });
});

test("a comment in a skill's name or argument hint is removed", () => {
  const text = "---\nname: trim %%SECRET%%\nargument-hint: length %% SECRET # more %%\n---\nTrim.";
  const directory = createMemoryDirectory("a", {});
  const { skill } = parseSkill({ text, directory, file: "SKILL.md", source: "path", path: "a", fallbackName: "a" });
  expect(skill).toMatchObject({ name: "trim", argumentHint: "length" });
});
