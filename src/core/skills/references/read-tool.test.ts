import * as fc from "fast-check";
import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createNodeEndpoint } from "../../../../scripts/node-endpoint.ts";
import { createNodeHost } from "../../../../scripts/node-host.ts";
import { startScriptedServer } from "../../../../tests/support/servers/scripted.ts";
import { createDiskFileSystem } from "../../../hosts/node/disk-file-system.ts";
import { createMemoryDirectory, openSandboxedDirectory } from "../../filesystem/sandboxed-directory.ts";
import { completeWithTools, MAX_TOOL_ROUNDS } from "../../providers/tool-loop.ts";
import { toToolSpec } from "../../providers/tool.ts";
import { parseSkill } from "../skill.ts";
import { createReadTool } from "./read-tool.ts";
import { resolveReferences } from "./resolver.ts";

const createFillerText = (chars) => `${"Plain words. ".repeat(chars / 13)}\n`;

const GUIDE = `---
# a comment
title: Guide
---
# Guide
## 1. Commas
Use the serial comma.
### Lists
Keep them parallel.
## Dashes
\`\`\`sh
# not a heading
\`\`\`
${createFillerText(3000)}
Numbers
-------
Spell out one to nine.
`;

async function createOffer(directory, text, { allowance = 10_000, ...options } = {}) {
  const { skill } = parseSkill({
    text,
    directory,
    file: "SKILL.md",
    source: "vault",
    path: "style",
    fallbackName: "style",
  });
  return createReadTool(skill, await resolveReferences(skill, { budget: 100, ...options }), allowance);
}

const createOfferForFiles = (files, options?) => {
  const mentions = Object.keys(files).map((path) => `Read [this](${path}).`);
  return createOffer(createMemoryDirectory("style", files), mentions.join("\n"), options);
};

const formatResult = (result) => (result.ok ? result.value : `${result.problem.code}: ${result.problem.message}`);

test("offers no tool when every file fits, the omitted files are excluded, or the allowance is too small", async () => {
  expect(await createOfferForFiles({ "guide.md": GUIDE }, { budget: 40_000 })).toBeNull();
  expect(await createOfferForFiles({ "guide.md": GUIDE }, { excluded: ["guide.md"] })).toBeNull();
  expect(await createOfferForFiles({ "guide.md": GUIDE }, { allowance: 500 })).toBeNull();
});

test.each([
  ["as written", GUIDE],
  ["saved on Windows", `\uFEFF${GUIDE.replaceAll("\n", "\r\n")}`],
])("lists a file's headings and reads by them, %s", async (_, guide) => {
  const { note, tool } = await createOfferForFiles({ "refs/guide.md": guide });
  expect(note).toContain(
    `- "refs/guide.md" (${GUIDE.length} characters). Headings: "Guide", "1. Commas", "Lists", "Dashes", "Numbers"`,
  );
  const readText = async (path, heading?) => formatResult(await tool.run({ path, heading }));
  expect(await readText("refs/guide.md", "## commas")).toBe(
    "## 1. Commas\nUse the serial comma.\n### Lists\nKeep them parallel.\n",
  );
  expect(await readText("./refs/Guide.md", "Numbers")).toBe("Numbers\n-------\nSpell out one to nine.\n");
  expect(await readText("guide.md")).toBe(GUIDE);
  expect(await readText("guide.md", "not a heading")).toMatch(/^unknown-heading.*"Dashes"/);
});

test("a file over the allowance is read by heading, or truncated with a notice if it has no headings", async () => {
  const { tool } = await createOfferForFiles(
    { "guide.md": GUIDE, "flat.md": createFillerText(5000) },
    { allowance: 2000 },
  );
  expect(formatResult(await tool.run({ path: "guide.md" }))).toMatch(/^over-allowance.*Ask for one heading.*"Dashes"/);
  expect(formatResult(await tool.run({ path: "flat.md" }))).toMatch(
    /^Plain words[^]*\[Cut off here\. That is \d+ characters/,
  );
  expect(formatResult(await tool.run({ path: "guide.md", heading: "Lists" }))).toMatch(/^over-allowance.*Answer with/);
});

test("the model receives the JSON Schema of the tool's arguments", async () => {
  const { tool } = await createOfferForFiles({ "guide.md": GUIDE });
  expect(toToolSpec(tool).parameters).toEqual({
    type: "object",
    properties: {
      path: { type: "string", description: "The path as it is listed." },
      heading: { type: "string", description: "A heading of that file. Leave it out to read the whole file." },
    },
    required: ["path"],
  });
});

test("the note and all reads together stay within the allowance", async () => {
  const section = fc.tuple(fc.integer({ min: 1, max: 4 }), fc.constantFrom("A", "B", "C".repeat(150)), fc.nat(1500));
  const file = fc
    .array(section, { maxLength: 30 })
    .map(
      (all) =>
        createFillerText(200) +
        all.map(([level, title, size]) => `${"#".repeat(level)} ${title}\n${createFillerText(size)}`).join(""),
    );
  const call = fc.record({ path: fc.constantFrom("f0.md", "f1.md"), heading: fc.constantFrom("", "A", "B") });
  const allowances = fc.integer({ min: 1000, max: 9000 });
  await fc.assert(
    fc.asyncProperty(fc.array(file, { minLength: 1 }), fc.array(call), allowances, async (texts, calls, allowance) => {
      const { note, tool } = await createOfferForFiles(Object.fromEntries(texts.map((text, n) => [`f${n}.md`, text])), {
        allowance,
      });
      let used = note.length;
      for (const args of calls) used += (await tool.run(args)).value?.length ?? 0;
      expect(used).toBeLessThanOrEqual(allowance);
    }),
    { seed: 7, numRuns: 40 },
  );
});

describe.each(["ollama", "openai", "anthropic"] as const)("a scripted model on %s", (kind) => {
  let root, server, offered;
  beforeEach(async () => {
    root = await mkdtemp(join(tmpdir(), "read-tool-"));
    const files = {
      "style/guide.md": GUIDE,
      "style/private.md": `SECRET unticked ${createFillerText(200)}`,
      "style/unmentioned.md": "SECRET unmentioned",
      "style/keys.txt": "SECRET text",
      "neighbour/SKILL.md": "SECRET neighbour",
      "outside.md": "SECRET outside",
    };
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await writeFile(join(root, path), text);
    }
    await symlink(join(root, "neighbour/SKILL.md"), join(root, "style/link.md"));
    await symlink(join(root, "style/private.md"), join(root, "style/alias.md"));
    const directory = openSandboxedDirectory(
      createDiskFileSystem(createNodeHost(root)),
      await realpath(join(root, "style")),
    );
    const body = "Read guide.md, private.md, alias.md, link.md, keys.txt and ../neighbour/SKILL.md.";
    offered = await createOffer(directory, body, { excluded: ["private.md"] });
    server = await startScriptedServer();
  });
  afterEach(() => Promise.all([server.close(), rm(root, { recursive: true })]));

  const runToolLoop = () =>
    completeWithTools(
      createNodeEndpoint({ kind, baseUrl: server.url, model: "scripted" }),
      { system: "Edit.", messages: [{ role: "user", content: offered.note }], expectedTokens: 50 },
      [offered.tool],
      { signal: new AbortController().signal },
    );
  const createReadCall = (path, heading?) => ({ name: "read_skill_file", args: { path, heading } });

  test("can read a listed file, and no parent, sibling, excluded or unlisted path", async () => {
    const refused = [
      "../outside.md",
      "..\\outside.md",
      "guide.md/../../outside.md",
      join(root, "outside.md"),
      "../neighbour/SKILL.md",
      "link.md",
      "private.md",
      "PRIVATE.md",
      "alias.md",
      "unmentioned.md",
      "keys.txt",
      "",
    ];
    server.reply(
      { toolCalls: [...refused.map((path) => createReadCall(path)), createReadCall("guide.md", "Commas")] },
      "Done.",
    );
    const reply = await runToolLoop();
    expect(reply.calls.map(({ outcome }) => outcome.ok)).toEqual([...refused.map(() => false), true]);
    const sent = JSON.stringify(server.requests.map(({ body }) => body));
    expect(sent).toContain("Use the serial comma.");
    expect(sent).not.toContain("SECRET");
    expect(offered.note).not.toMatch(/private|alias|link|keys|neighbour/);
  });

  test("that never stops reading hits the round limit, and receives at most the allowance", async () => {
    server.reply(...Array.from({ length: 50 }, () => ({ toolCalls: [createReadCall("guide.md")] })));
    const reply = await runToolLoop();
    expect(reply).toMatchObject({ status: "failed", problem: { code: "tool-limit" } });
    expect(server.requests).toHaveLength(MAX_TOOL_ROUNDS + 2);
    expect(reply.calls.filter(({ outcome }) => outcome.ok)).toHaveLength(3);
  });
});
