import { createNodeHost } from "../../../../scripts/node-host.ts";
import {
  CLAUDE_PLUGIN_CASES,
  createClaudePluginFiles,
  filterCaseNames,
} from "../../../../tests/support/skills/claude-plugin-cases.ts";
import { createFileTree, writeFileTree } from "../../../../tests/support/skills/file-tree.ts";
import { summarizeResolution } from "../../../../tests/support/skills/resolve-references.ts";
import { SKILL_SOURCE_CASES } from "../../../../tests/support/skills/source-cases.ts";
import { createDiskSources } from "../../../hosts/node/skill-sources.ts";
import { listSkills } from "../catalog.ts";
import { resolveReferences } from "../references/resolver.ts";

const listSkillsIn = async (home, vault) => listSkills(await createDiskSources(createNodeHost(home, {}), { vault }));
const listVaultSkills = (files) => listSkillsIn(createFileTree({}), createFileTree(files));

test("each Claude Code plugin layout has the expected skills", async () => {
  const home = createFileTree({});
  writeFileTree(home, createClaudePluginFiles(home));
  const names = (await listSkillsIn(home, createFileTree({}))).skills.map(({ name }) => name);
  expect(CLAUDE_PLUGIN_CASES.map(({ title }, index) => [title, filterCaseNames(names, index)])).toEqual(
    CLAUDE_PLUGIN_CASES.map(({ title, expectedNames }) => [title, expectedNames]),
  );
  expect(names.filter((name) => !name.includes(":"))).toEqual(["whole"]);
});

test.each([
  ["it is installed for another project", { projectPath: "/elsewhere" }, "{}"],
  ["the settings are unreadable", {}, "{"],
])("a plugin is not enabled by default if %s", async (_, installation, settings) => {
  const plugins = { "kit@market": [{ installPath: "cache/kit", ...installation }] };
  const home = createFileTree({
    ".claude/settings.json": settings,
    ".claude/plugins/installed_plugins.json": JSON.stringify({ plugins }),
    ".claude/plugins/cache/kit/skills/edit/SKILL.md": "Edit.",
  });
  expect((await listSkillsIn(home, createFileTree({}))).skills).toEqual([]);
});

test.each(SKILL_SOURCE_CASES)("$title", async ({ files, expectedBodies, expectedCodes }) => {
  const { skills, problems } = await listVaultSkills(files);
  expect(Object.fromEntries(skills.map(({ name, body }) => [name, body]))).toEqual(expectedBodies);
  expect(problems.map(({ code }) => code)).toEqual(expectedCodes);
});

test("a reference that holds only a path is a link, and one in Latin-1 is unreadable", async () => {
  const { skills } = await listVaultSkills({
    "_skills/x/SKILL.md": "Read inner.md, outer.md and old.md.",
    "_skills/x/inner.md": "docs/real.md",
    "_skills/x/docs/real.md": "Real.",
    "_skills/x/outer.md": "../../Diary.md",
    "_skills/x/old.md": Buffer.from("Résumé", "latin1"),
    "Diary.md": "Private",
  });
  const resolution = await resolveReferences(skills[0], { budget: 1000 });
  expect(resolution.references.map(({ text }) => text)).toEqual(["Real."]);
  expect(summarizeResolution(resolution).warnings).toEqual(["outside outer.md", "unreadable old.md"]);
});
