import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createMemoryDirectory } from "../filesystem/sandboxed-directory.ts";
import { getExpectedChanges, skillSettingsSchema, updateSkillPreference } from "./settings.ts";
import { parseSkill } from "./skill.ts";

const parseText = (text) =>
  parseSkill({
    text,
    directory: createMemoryDirectory("s", {}),
    file: "SKILL.md",
    source: "test",
    path: "s",
    fallbackName: "s",
  });
const parseMetadata = (yaml) => parseText(`---\nmetadata:\n  ${yaml}\n---\nDo it.`);

test.each([
  ["changes: shorter, Wording", ["wording", "shorter"]],
  ["changes: [language, typography]", ["language", "typography"]],
  ["changes:\n    - longer", ["longer"]],
  ["changes: none", []],
  ["changes: []", []],
  ["changes:", ["wording"]],
  ['keep-syntax: "true"', ["wording"]],
])("the metadata %j declares %j", (yaml, expected) => {
  const { skill, problems } = parseMetadata(yaml);
  expect([getExpectedChanges(skill), problems]).toEqual([expected, []]);
});

test.each(["shorter, shoter", "true", "{ a: 1 }"])("the invalid declaration %j is reported and ignored", (value) => {
  const { skill, problems } = parseMetadata(`changes: ${value}`);
  expect(getExpectedChanges(skill)).toEqual(["wording"]);
  expect(problems).toMatchObject([{ code: "invalid-changes", message: expect.stringContaining("metadata.changes") }]);
});

test("the user's choice outranks the declaration, also when it is empty", () => {
  const settings = updateSkillPreference(skillSettingsSchema.parse({}), "s", { changes: [] });
  expect(getExpectedChanges(parseMetadata("changes: shorter").skill, settings)).toEqual([]);
});

test("every built-in skill declares its changes or another output kind, and only summarize may leave things out", () => {
  const directory = join(import.meta.dirname, "../../../skills");
  const skills = readdirSync(directory).map(
    (name) => parseText(readFileSync(join(directory, name, "SKILL.md"), "utf8")).skill,
  );
  expect(skills.filter((skill) => !skill.declaredChanges).map((skill) => [skill.name, skill.declaredOutput])).toEqual([
    ["continue", "document"],
    ["critique", "feedback"],
    ["fill-properties", "properties"],
  ]);
  expect(skills.filter((skill) => skill.declaredChanges?.includes("shorter")).map(({ name }) => name)).toEqual([
    "summarize",
  ]);
});
