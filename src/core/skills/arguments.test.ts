import { createMemoryDirectory } from "../filesystem/sandboxed-directory.ts";
import { renderArgumentLines, renderStableBody } from "./arguments.ts";
import { parseSkill } from "./skill.ts";

const createSkill = (frontMatter, body) =>
  parseSkill({
    text: `---\n${frontMatter}\n---\n${body}`,
    directory: createMemoryDirectory("", {}),
    file: "",
    source: "",
    path: "",
    fallbackName: "x",
  }).skill;

test("$ARGUMENTS takes the instruction, as text", () => {
  const skill = createSkill("", "Translate into $ARGUMENTS.\nKeep \\$ARGUMENTS.");
  expect(renderStableBody(skill)).toBe("Translate into (the writer's instruction).\nKeep $ARGUMENTS.");
  expect(renderArgumentLines(skill, "French $& $1")).toEqual(["Translate into French $& $1."]);
  expect(renderArgumentLines(skill, " ")).toEqual([]);
});

test("a price is not a placeholder", () => {
  const prices = "From $100, $1.50, $1,000, $1k, $1/month or $1 million. $HOME";
  expect(renderStableBody(createSkill("", `${prices} $1 $0`))).toBe(`${prices} $1 $0`);
  expect(renderStableBody(createSkill("argument-hint: [a] [b]", `${prices} $5`))).toBe(`${prices} $5`);
});

test.each([
  ["argument-hint: [from] [to]", "$0 > $1"],
  ["argument-hint: [from] [to]", "$1 > $2"],
  ["arguments: [from, to]", "$from > $to"],
  ["arguments: from to", "$from > $1"],
  ["arguments:\n  - name: from\n  - name: to", "$from > $to"],
  ["", "$ARGUMENTS[0] > $ARGUMENTS[1]"],
])("with %j, %s receives the positional arguments in order", (frontMatter, body) => {
  expect(renderArgumentLines(createSkill(frontMatter, body), '"Old English" writer\'s')).toEqual([
    "Old English > writer's",
  ]);
});
