import * as fc from "fast-check";
import { createMemoryDirectory } from "../filesystem/sandboxed-directory.ts";
import {
  MAX_FRONT_MATTER_CHARS,
  readFrontMatter,
  splitFrontMatter,
  writeFrontMatter,
} from "../markdown/front-matter.ts";
import { parseSkill } from "./skill.ts";

const parseSkillText = (text) =>
  parseSkill({
    text,
    directory: createMemoryDirectory("f", {}),
    file: "SKILL.md",
    source: "s",
    path: "p",
    fallbackName: "folder",
  });

const VALID_SKILL = "---\nname: tone\ndescription: Use when asked\n---\n\n# Tone\n\nBe kind.\n";

test.each([
  ["clean", VALID_SKILL],
  ["a BOM", `\uFEFF${VALID_SKILL}`],
  ["CRLF", VALID_SKILL.replaceAll("\n", "\r\n")],
  ["CR", VALID_SKILL.replaceAll("\n", "\r")],
  ["spaces at the ends of the block's lines", VALID_SKILL.replace(/(---|tone|asked)\n/g, "$1 \n")],
  ["blank lines above", `\n\n${VALID_SKILL}`],
  ["a comment above", `<!-- generated -->\n${VALID_SKILL}`],
  ["a duplicate key", VALID_SKILL.replace("name:", "name: old\nname:")],
  ["an invalid field", VALID_SKILL.replace("name:", "argument-hint: [a] [b]\nname:")],
  ["an unclosed quote", VALID_SKILL.replace("name:", 'author: "Me\nname:')],
  ["tabs", VALID_SKILL.replace("name:", "metadata:\n\tname: other\nname:")],
  ["no space after a colon", VALID_SKILL.replace("name: ", "name:")],
  ["no space after any colon", VALID_SKILL.replaceAll(": ", ":")],
  ["keys in capitals", VALID_SKILL.replace("name", "Name").replace("description", "Description")],
  ["a folded value", VALID_SKILL.replace("Use when", ">\n  Use\n  when")],
  ["a wrapped value", VALID_SKILL.replace("Use when ", "Use when\n")],
  ["indented fields", VALID_SKILL.replace(/^(name|desc)/gm, "  $1")],
  ["blank lines and comments inside", VALID_SKILL.replace("desc", "\n# A comment\n\ndesc")],
  ["no closing line", VALID_SKILL.replace("asked\n---", "asked")],
  ["a closing line of dots", VALID_SKILL.replace("asked\n---", "asked\n...")],
  ["longer lines of dashes", VALID_SKILL.replaceAll("---", "-----")],
  ["an invisible character above", `\u200B${VALID_SKILL}`],
  ["no-break spaces after the dashes", VALID_SKILL.replaceAll("---", "---\u00A0")],
  ["no opening line", VALID_SKILL.slice(4)],
  ["its title above", `# Tone\n\n${VALID_SKILL.replace("# Tone\n\n", "")}`],
  ["the fence of a chat's answer around it", `\`\`\`\`markdown\n${VALID_SKILL}\`\`\`\`\n`],
  ["a fence around the block", `\`\`\`yaml\n${VALID_SKILL.replace("---\n\n", "---\n```\n\n")}`],
  ["the body on the closing line", VALID_SKILL.replace("---\n\n", "---")],
  [
    "a comment first, and no closing line",
    VALID_SKILL.replace("name:", "# Mine\nname:").replace("asked\n---", "asked"),
  ],
  ["a second block", VALID_SKILL.replace("# Tone", "---\nname: old\nallowed-tools: Read\n---\n# Tone")],
  ["a language", VALID_SKILL.replace("---", "---yaml")],
])("a SKILL.md with %s is the same skill", (_, text) => {
  const { skill, problems } = parseSkillText(text);
  expect(skill).toMatchObject({ name: "tone", description: "Use when asked", body: "# Tone\n\nBe kind." });
  expect(problems.filter(({ severity }) => severity !== "info")).toEqual([]);
});

test.each([
  "Use when: asked",
  "Fix #tags and #12",
  "[Beta] Does it",
  "[Beta]",
  "1.10",
  "2026-01-02",
  "*Bold* claim",
  "`x` first",
  '"Quoted" start and "end"',
  "改写：文本",
])("the description %s stays as typed", (description) =>
  expect(parseSkillText(`---\ndescription: ${description}\n---\nB`).skill.description).toBe(description),
);

test("a description of several paragraphs stays in the front matter", () => {
  for (const value of ["|\n  One.\n\n  Two.", '"One.\n\nTwo."', "One.\n\nTwo."]) {
    const { skill } = parseSkillText(`---\ndescription: ${value}\nname: x\n---\nBody`);
    expect([skill.name, skill.description.replace(/\s+/g, " "), skill.body]).toEqual(["x", "One. Two.", "Body"]);
  }
});

test("an unclosed block does not consume the instructions above a horizontal rule", () => {
  const { skill } = parseSkillText("---\nname: x\n\n# Title\n\nDo this first.\n\n---\n\nThen this.");
  expect([skill.name, skill.body]).toEqual(["x", "# Title\n\nDo this first.\n\n---\n\nThen this."]);
});

test("without front matter, the name is fallbackName and the description is the first paragraph", () => {
  expect(parseSkillText("# Title\nFirst\nparagraph.\n\nSecond.").skill).toMatchObject({
    name: "folder",
    description: "First paragraph.",
  });
  expect(parseSkillText("---\nBetween rules.\n---\nAfter.").skill.body).toContain("Between rules.");
  expect(parseSkillText("---\nname: x\n---\n").problems).toMatchObject([{ code: "empty-skill" }]);
});

test("argumentHint, invocable and unsupportedFeatures are parsed", () => {
  const { skill } = parseSkillText(
    "---\nargument-hint: [a] [b]\nuser-invocable: No\n---\nStatus: !`git status`\nRun scripts/x.py.",
  );
  expect(skill).toMatchObject({
    argumentHint: "[a] [b]",
    invocable: false,
    unsupportedFeatures: ["shell commands", "scripts"],
  });
  expect(parseSkillText("---\nargument-hint: [file]\n---\nGreat!`code` and Node.js").skill).toMatchObject({
    argumentHint: "[file]",
    invocable: true,
    unsupportedFeatures: [],
  });
});

test.each(["---js", "--- js", "---JS", "---javascript", "---coffee"])("%s front matter is never run", (opening) => {
  const { data, body, problems } = readFrontMatter(`${opening}\n{ name: (globalThis.ran = "yes") }\n---\nBody`);
  expect([globalThis.ran, data, body, problems[0].severity]).toEqual([undefined, {}, "Body", "warning"]);
});

test("YAML's function tags and __proto__ stay data", () => {
  const { data } = readFrontMatter("---\na: !!js/function 'function(){}'\n__proto__: { polluted: 1 }\n---\n");
  expect([typeof data.a, data.polluted, {}.polluted]).toEqual(["string", undefined, undefined]);
});

test("front matter past the limit is reported, and excluded from the body", () => {
  const { body, problems } = readFrontMatter(`---\na: ${"x".repeat(MAX_FRONT_MATTER_CHARS)}\n---\nBody`);
  expect([body, problems[0].message]).toEqual(["Body", expect.stringContaining("32,768")]);
});

const fragments = fc.constantFrom(..."\n\n\r\t :#-[]{}\"'|>&*!%@`\uFEFFé語", "---", "---\n", "name", ": ", "- ", "js");
const randomText = fc.array(fragments, { maxLength: 30 }).map((all) => all.join(""));

test("any text splits without loss, and parses", async () => {
  await fc.assert(
    fc.property(randomText, randomText, (a, b) => {
      for (const text of [a, `---\n${a}\n---\n${b}`]) {
        const { head, body } = splitFrontMatter(text);
        expect(head + body).toBe(text);
        expect(parseSkillText(text).skill.name).not.toBe("");
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("an invalid field changes neither the name, the description nor the body", async () => {
  await fc.assert(
    fc.property(randomText, (invalidValue) => {
      const { skill } = parseSkillText(
        `---\nname: tone\nextra: ${invalidValue.replace(/[\r\n]/g, " ")}\ndescription: Use it\n---\nBody`,
      );
      expect(skill).toMatchObject({ name: "tone", description: "Use it", body: "Body" });
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test("writeFrontMatter and readFrontMatter round-trip", async () => {
  await fc.assert(
    fc.property(randomText, randomText, (value, body) => {
      const data = { description: value, tools: [], paths: ["*.md"], flag: "true", long: "word ".repeat(50).trim() };
      expect(readFrontMatter(writeFrontMatter(data, `${body}\n`))).toMatchObject({
        data,
        body: `${body}\n`,
        problems: [],
      });
    }),
    { seed: 3, numRuns: 1000 },
  );
});

test("text that any YAML reader would take for a number is quoted", () => {
  expect(writeFrontMatter({ name: "08", tags: ["0o7", "-.5"], count: 8, none: undefined }, "Body")).toBe(
    '---\nname: "08"\ntags:\n  - "0o7"\n  - "-.5"\ncount: 8\n---\nBody\n',
  );
});
