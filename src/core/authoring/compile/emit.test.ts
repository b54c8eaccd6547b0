import * as fc from "fast-check";
import { compileNotes } from "../../../../tests/support/authoring/compile.ts";
import {
  createAgentNote,
  createCommandNote,
  createNoteText,
  createSkillNote,
  NEWSROOM_NOTES,
} from "../../../../tests/support/authoring/sample-vault.ts";
import { resolveReferences } from "../../skills/references/resolver.ts";
import { createAuthoredSkillLister } from "./authored-skills.ts";

test("a skill is its front matter, a comment naming its note, and its body", async () => {
  const { files, codes } = await compileNotes(NEWSROOM_NOTES);
  expect(codes).toEqual([]);
  expect(files["skills/trim/SKILL.md"]).toBe(`---
name: trim
description: '[Editor] Cuts a draft to length.'
argument-hint: '[words]'
---
<!-- Compiled from Team/Skills/Trim.md. Edit that note, not this file. -->

Cut what the reader can do without.

<!-- begin House style.md#Numbers -->
## Numbers

Spell out one to nine.
<!-- end House style.md#Numbers -->
`);
});

test("an agent preloads its skills, and gains the tools to use them and to delegate", async () => {
  const { files, getFrontMatter } = await compileNotes(NEWSROOM_NOTES);
  expect(getFrontMatter("agents/editor.md")).toEqual({
    name: "editor",
    description: "Edits drafts for print.",
    tools: ["Read", "Edit", "Agent", "Skill"],
    skills: ["vault-skills:trim"],
  });
  expect(getFrontMatter("agents/vault.md")).toEqual({
    name: "vault",
    description: expect.any(String),
    skills: ["vault-skills:resume"],
  });
  expect(files["agents/editor.md"].match(/^## .*/gm)).toEqual([
    "## The vault",
    "## Policies",
    "## Your skills",
    "## Delegation",
    "## Specialists",
  ]);
  expect(files["agents/editor.md"]).toContain(
    "- `vault-skills:copy-desk` (Copy desk): Checks spelling and house style.",
  );
  expect(files["agents/editor.md"]).toContain("- `vault-skills:fact-checker` (Fact checker, facts): Checks claims");
});

test("a subtree inherits policies, outermost first; a specialist gets hard policies and an index of the rest", async () => {
  const { files } = await compileNotes(NEWSROOM_NOTES);
  const listPolicyNames = (path) =>
    [...files[path].matchAll(/policy from Team\/Policies\/(.*)\.md/g)].map(([, name]) => name);
  expect(listPolicyNames("agents/vault.md")).toEqual(["Name sources"]);
  expect(listPolicyNames("agents/copy-desk.md")).toEqual(["Name sources", "Quotes", "Spelling"]);
  expect(listPolicyNames("agents/fact-checker.md")).toEqual(["Name sources", "Quotes"]);
  expect(files["agents/fact-checker.md"]).toContain("- Copy desk: Team/Policies/Spelling.md");
  expect(files["agents/fact-checker.md"]).not.toMatch(/British|## Specialists/);
  expect(files["skills/trim/SKILL.md"] + files["commands/standup.md"]).not.toContain("Name the source");
});

test("only the documented keys pass through", async () => {
  const keys =
    "version: 1.10\nmodel: haiku\ncontext: fork\narguments: [a, b]\nallowed-tools: Read\nhooks: {Stop: x}\naliases: [z]";
  const compiled = await compileNotes({ "S.md": createSkillNote(keys), "C.md": createCommandNote(keys) });
  const shared = { model: "haiku", "allowed-tools": "Read" };
  expect(compiled.getFrontMatter("skills/s/SKILL.md")).toEqual({
    name: "s",
    description: "A skill.",
    version: "1.10",
    context: "fork",
    arguments: ["a", "b"],
    ...shared,
  });
  expect(compiled.getFrontMatter("commands/c.md")).toEqual({ description: "A command.", ...shared });
});

test("a comma inside a tool's pattern does not split it, and a manual skill is not preloaded", async () => {
  const { getFrontMatter } = await compileNotes({
    "A.md": createAgentNote("tools: Bash(git add, git diff), Read"),
    "S.md": createSkillNote("parent: A\ndisable-model-invocation: true"),
  });
  expect(getFrontMatter("agents/a.md")).toEqual({
    name: "a",
    description: "A agent.",
    tools: ["Bash(git add, git diff)", "Read", "Skill"],
  });
});

test("the order in which a vault lists its files changes nothing", async () => {
  const reversed = Object.fromEntries(Object.entries(NEWSROOM_NOTES).reverse());
  expect(Object.entries((await compileNotes(reversed)).files)).toEqual(
    Object.entries((await compileNotes(NEWSROOM_NOTES)).files),
  );
});

test("a file name cannot close the origin comment or inject a command", async () => {
  const { files } = await compileNotes({ "x --> !`id` $ARGUMENTS.md": createSkillNote("name: x") });
  expect(files["skills/x/SKILL.md"]).toContain("<!-- Compiled from x --%3E !%60id%60 %24ARGUMENTS.md. Edit");
});

test("any description round-trips through another YAML parser", async () => {
  const piece = fc.constantFrom(
    "a",
    ": ",
    " #",
    "\n",
    "---",
    "'",
    '"',
    "\\",
    "*",
    "&",
    "[",
    "{",
    "no",
    "0o7",
    "08",
    "1e3",
    "é",
    "😀",
    "~",
    "|",
  );
  const texts = fc
    .array(piece, { minLength: 1, maxLength: 6 })
    .map((pieces) => pieces.join("").trim())
    .filter(Boolean);
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      const { getFrontMatter, files } = await compileNotes({
        "S.md": createNoteText(`type: skill\ndescription: ${JSON.stringify(text)}`),
      });
      expect(getFrontMatter("skills/s/SKILL.md")).toEqual({ name: "s", description: text });
      // Claude Code ends front matter at any three dashes.
      expect(files["skills/s/SKILL.md"].match(/---/g)).toHaveLength(2);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test("the picker's skill has the exported text, its supporting files, and no access to the vault", async () => {
  const { analysis, files } = await compileNotes({
    ...NEWSROOM_NOTES,
    "Team/Skills/Trim.md": createSkillNote("", "Follow rules.md and [[House style]].\n\n![[House style#Numbers]]"),
  });
  const trim = createAuthoredSkillLister(analysis)(async () => ({
    files: { "rules.md": "Cut adverbs." },
    unavailable: new Map(),
  })).skills.find(({ name }) => name === "trim");
  expect(files["skills/trim/SKILL.md"].endsWith(`\n---\n${trim.body}\n`)).toBe(true);
  expect(trim.embedded).toEqual(["House style.md"]);
  const { references } = await resolveReferences(trim, { budget: 1000 });
  expect(references.map(({ path, text }) => [path, text])).toEqual([["rules.md", "Cut adverbs."]]);
});
