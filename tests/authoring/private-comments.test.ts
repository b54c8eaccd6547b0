import * as fc from "fast-check";
import { compileNotes } from "../support/authoring/compile.ts";
import {
  createAgentNote,
  createNoteText,
  createPolicyNote,
  createSkillNote,
} from "../support/authoring/sample-vault.ts";
import { createWorkspace, formatProblemCodes } from "../support/authoring/workspace.ts";
import { createBlockArbitrary } from "../support/markdown-arbitraries.ts";

const compileSkillBody = async (body) => (await compileNotes({ "A.md": createSkillNote("", body) })).notes[0].body;

test.each([
  ["Do it. %% SECRET don`t tell %% Use `x` here.", "Do it.  Use `x` here."],
  ["Do it. %% SECRET in C:\\Users\\%% Go.", "Do it.  Go."],
  ["<!-- todo --> %% SECRET %%", "<!-- todo -->"],
  ["%%\nIdea\n\n\tmore %%\n\nKEEP this rule.", "KEEP this rule."],
  ["%%\r\nIdea\r\n\r\n    more %%\r\n\r\nKEEP this rule.", "KEEP this rule."],
  ["> - Item %% SECRET\n>   秘密 %% stays.", "> - Item  stays."],
])("the body %j is exported as %j", async (body, expected) => {
  expect(await compileSkillBody(body)).toBe(expected);
});

test("a comment mark in a fenced block inside tags is code", async () => {
  const body = "<example>\n```mermaid\n%% a line\ngraph TD\n```\n</example>\n\nKEEP this rule.";
  expect(await compileSkillBody(body)).toBe(body);
});

test.each([
  "description: Does a thing %%SECRET%%",
  "description: Does a thing %% SECRET # and: more %%",
  'description: "Does a thing %% "SECRET" %%"',
  "description: |\n  Does a thing %% SECRET\n  continued %%",
  "description: Does a thing\nname: a %%SECRET%%\nwhen_to_use: Now %%SECRET%%\npaths: [a, b %%SECRET, SECRET%%]",
])("a comment in the properties %j is not exported", async (keys) => {
  const { files, getFrontMatter } = await compileNotes({ "A.md": createNoteText(`type: skill\n${keys}`) });
  expect(JSON.stringify(files)).not.toMatch(/secret/i);
  expect(getFrontMatter("skills/a/SKILL.md").description).toBe("Does a thing");
});

test("comment marks in two values do not remove the keys between them", async () => {
  const { getFrontMatter } = await compileNotes({ "A.md": createAgentNote("label: 5%%\ntools: []\nmodel: 6%%") });
  expect(getFrontMatter("agents/a.md").tools).toEqual([]);
});

test("no comment's text reaches an export, and the text after it does", async () => {
  const fragment = fc.constantFrom("`", "``", "\\", "$", "*", "[[", "<!--", "<b>", "# ", ": ", '"', "é", "![[Shared]]");
  const createComment = (fragments) =>
    fc.array(fragments, { maxLength: 4 }).map((parts) => `%%SECRET${parts.join("SECRET")}%%`);
  const block = createBlockArbitrary({ hasComments: false });
  const bodyComment = createComment(fc.oneof(fragment, fc.constantFrom("\n", "\n\n", "\n\n\t", "\n- ")));
  const body = fc
    .tuple(block, fc.constantFrom("", "Text ", "- ", "> ", "## "), bodyComment, block)
    .map(([before, prefix, comment, after]) => `${before}\n\n${prefix}${comment}\n\n${after}\n\nKEPT`);
  await fc.assert(
    fc.asyncProperty(
      body,
      createComment(fragment),
      fc.constantFrom("\n", "\r\n"),
      async (text, comment, lineEnding) => {
        const notes = {
          "Agent.md": createAgentNote(`label: Boss ${comment}`, text),
          "Skill.md": createSkillNote(`parent: Agent\nwhen_to_use: Now ${comment}`, "![[Shared]]"),
          "Policy.md": createPolicyNote("", text),
          "Shared.md": text,
        };
        const { files } = await compileNotes(
          Object.fromEntries(Object.entries(notes).map(([path, note]) => [path, note.replaceAll("\n", lineEnding)])),
        );
        expect(JSON.stringify(files)).not.toContain("SECRET");
        for (const path of ["agents/agent.md", "agents/vault.md", "skills/skill/SKILL.md"])
          expect(files[path]).toContain("KEPT");
      },
    ),
    { seed: 13, numRuns: 200 },
  );
});

test.each([
  ["A.\n\n%%\nIdea\n\nA rule.", 3],
  ["%%a\nb%%\r\nA. %% SECRET\r\n\r\nA rule.", 3],
  ["> %% SECRET\n\nA rule.", 1],
  ["Don`t %%SECRET`%% go.", 1],
  ["Loop with %%i.\n\nA rule.\n\nOr `%%j`.", 1],
  ["A\nUse %% here.\n\n```mermaid\n%% a line\n```\n\nA rule.", 2],
])("the unpaired mark in %j is an error that names line %i", async (body, line) => {
  const { problems } = await compileNotes({ "A.md": createSkillNote("", body) });
  const errors = problems.filter(({ severity }) => severity === "error");
  expect(errors).toMatchObject([{ code: "unclosed-comment", path: "A.md" }]);
  expect(errors[0].message).toContain(`line ${line} of the body of A.md`);
  expect(errors[0].message).not.toContain("SECRET");
});

test.each([
  ["![[Shared]]", true],
  ["![[Shared#Two]]", true],
  ["![[Shared#One]]", false],
])("an unpaired mark is an error only in the text that %s embeds", async (body, isError) => {
  const shared = "# One\nA %%long comment%%.\n\n# Two\nB.\n\n%%\nIdea\n\nA rule.";
  const { codes } = await compileNotes({ "A.md": createSkillNote("", body), "Shared.md": shared });
  expect(codes.includes("error unclosed-comment A.md")).toBe(isError);
});

test.each([
  ["when_to_use: Now %% SECRET", true],
  ["paths: [a, b %% SECRET]", true],
  ["when_to_use: At 100%% load", false],
  ["draft: Not exported %% at all", false],
])("an unpaired mark in %j is an error only if it would be exported", async (keys, isError) => {
  const { codes } = await compileNotes({ "A.md": createSkillNote(keys) });
  expect(codes.includes("error unclosed-comment A.md")).toBe(isError);
});

test("an unclosed comment leaves the earlier export as it was", async () => {
  const workspace = await createWorkspace({ "A.md": createSkillNote("", "One.\n\nTwo.") });
  await workspace.exportNotes();
  const expected = await workspace.readOutput();
  await workspace.writeNotes({ "A.md": createSkillNote("", "One.\n\n%% Idea\n\nTwo.") });
  expect(formatProblemCodes(await workspace.exportNotes())).toContain("error unclosed-comment A.md");
  expect(await workspace.readOutput()).toEqual(expected);
});
