import { createCliFixture } from "../support/cli-fixture.ts";
import {
  CLAUDE_PLUGIN_CASES,
  createClaudePluginFiles,
  filterCaseNames,
} from "../support/skills/claude-plugin-cases.ts";
import { createFileTree, writeFileTree } from "../support/skills/file-tree.ts";
import { SKILL_SOURCE_CASES } from "../support/skills/source-cases.ts";

let cli;
beforeEach(async () => {
  cli = await createCliFixture();
});
afterEach(() => cli.close());

const listVault = async (files) =>
  JSON.parse((await cli.run(["list", "--json", "--vault", createFileTree(files)])).stdout);

test("each Claude Code plugin layout has the expected skills", async () => {
  writeFileTree(cli.home, createClaudePluginFiles(cli.home));
  const names = (await listVault({})).skills.map(({ name }) => name);
  expect(CLAUDE_PLUGIN_CASES.map(({ title }, index) => [title, filterCaseNames(names, index)])).toEqual(
    CLAUDE_PLUGIN_CASES.map(({ title, expectedNames }) => [title, expectedNames]),
  );
});

test.each(SKILL_SOURCE_CASES)("$title", async ({ files, expectedBodies, expectedCodes }) => {
  const { skills, problems } = await listVault(files);
  // A skill without front matter is described by its first paragraph.
  const descriptions = skills.flatMap(({ name, description, source }) =>
    source === "built-in" ? [] : [[name, description]],
  );
  expect(Object.fromEntries(descriptions)).toEqual(expectedBodies);
  expect(problems.map(({ code }) => code)).toEqual(expectedCodes);
});
