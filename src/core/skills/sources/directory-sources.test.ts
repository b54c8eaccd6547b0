import { jest } from "@jest/globals";
import fs from "node:fs";
import { join } from "node:path";
import { createNodeHost } from "../../../../scripts/node-host.ts";
import { createFileTree, renderSkillText, writeFileTree } from "../../../../tests/support/skills/file-tree.ts";
import { waitUntil } from "../../../../tests/support/wait-until.ts";
import { createDiskSources, getDiskSearchPaths, loadSkillAtPath } from "../../../hosts/node/skill-sources.ts";
import { findSkill, listMenuSkills, listSkills } from "../catalog.ts";
import { resolveReferences } from "../references/resolver.ts";
import { listVaultSourceDirectories, skillSettingsSchema } from "../settings.ts";
import { createBuiltInSource } from "./built-in.ts";
import { createDirectorySources } from "./directory-sources.ts";

const parseSettings = (overrides) => skillSettingsSchema.parse(overrides);
const createSources = (root, settings = {}, env = {}) =>
  createDiskSources(createNodeHost(`${root}/home`, env), { vault: `${root}/vault`, settings: parseSettings(settings) });
const listSkillsIn = async (...args) => listSkills(await createSources(...args));
const getNames = ({ skills }) => skills.map(({ name }) => name);
const getWarningsAndErrors = ({ problems }) => problems.filter(({ severity }) => severity !== "info");

test("sources take precedence in order, and each can be disabled", async () => {
  const files = {
    vault: "vault/_skills/x.md",
    "vault-claude": "vault/.claude/skills/x/SKILL.md",
    "vault-agents": "vault/.agents/skills/x/SKILL.md",
    "vault-obsidian-agent": "vault/.obsidian-agent/skills/x/SKILL.md",
    "vault-opencode": "vault/.opencode/skills/x/SKILL.md",
    claude: "home/.claude/skills/x/SKILL.md",
    agents: "home/.agents/skills/x/SKILL.md",
    codex: "home/.codex/skills/x/SKILL.md",
    commands: "home/.claude/commands/x.md",
    extra: "home/more/x/SKILL.md",
  };
  const paths = [...Object.values(files), "vault/.obsidian-agent/plugin-skills/generated/SKILL.md"];
  const root = createFileTree(Object.fromEntries(paths.map((path) => [path, "Do it."])));
  const ids = Object.keys(files);
  for (const [index, id] of ids.entries()) {
    const listing = await listSkillsIn(root, { extraFolders: ["~/more"], disabledSources: ids.slice(0, index) });
    expect(listing.skills).toMatchObject([{ name: "x", source: id, path: `${root}/${files[id]}` }]);
    expect(listing.shadowed.map(({ skill }) => skill.source)).toEqual(ids.slice(index + 1));
    expect(getWarningsAndErrors(listing)).toEqual([]);
  }
});

test("a linked skill is listed once, and one broken skill is one problem", async () => {
  const root = createFileTree({
    "home/.agents/skills/linked/SKILL.md": renderSkillText("linked"),
    "home/.claude/skills/linked": { link: "/home/.agents/skills/linked" },
    "home/.claude/skills/dead": { link: "/nowhere" },
    "home/.claude/skills/circle": { link: "." },
    "home/.claude/skills/binary/SKILL.md": "\0\0",
    "home/.claude/skills/moved/SKILL.md": { link: "/nowhere/SKILL.md" },
    "home/.claude/skills/thief/SKILL.md": { link: "/home/diary.md" },
    "home/diary.md": "Private",
  });
  const listing = await listSkillsIn(root);
  expect([listing.skills.map(({ name, source }) => [name, source]), listing.shadowed]).toEqual([
    [["linked", "claude"]],
    [],
  ]);
  expect(listing.problems.map(({ code }) => code)).toEqual(["unreadable", "broken-link", "broken-link", "outside"]);
});

test("files that a dotfile manager linked one by one are skills, sandboxed to the target directory", async () => {
  const targetFiles = {
    "skills/voice/SKILL.md": renderSkillText("voice", "Follow BRAND.md and ../other/secret.md."),
    "skills/voice/BRAND.md": "Brand",
    "skills/other/secret.md": "Secret",
    "commands/blog/intro.md": "Write an intro.",
  };
  const root = createFileTree({
    ...Object.fromEntries(Object.entries(targetFiles).map(([path, text]) => [`home/dotfiles/${path}`, text])),
    ...Object.fromEntries(
      Object.keys(targetFiles).map((path) => [`home/.claude/${path}`, { link: `/home/dotfiles/${path}` }]),
    ),
    "home/notes/diary.md": "Private",
    "home/.claude/commands/diary.md": { link: "/home/notes/diary.md" },
    "home/SKILL.md": "Read notes/diary.md",
    "home/.claude/skills/wide/SKILL.md": { link: "/home/SKILL.md" },
  });
  const listing = await listSkillsIn(root);
  expect(getNames(listing)).toEqual(["voice", "blog:intro"]);
  expect(getWarningsAndErrors(listing).map(({ code }) => code)).toEqual(["outside", "outside"]);
  expect(await resolveReferences(listing.skills[0], { budget: 100 })).toMatchObject({
    references: [{ path: "BRAND.md", text: "Brand" }],
    problems: [{ code: "outside", path: "../other/secret.md" }],
  });
});

test("a scan finds nested, plugin and command skills, and skips documents, hidden and vendor directories", async () => {
  const prefixClaudeDirectory = (tree) =>
    Object.fromEntries(Object.entries(tree).map(([path, text]) => [`home/.claude/${path}`, text]));
  const root = createFileTree(
    prefixClaudeDirectory({
      "skills/README.md": "About",
      "skills/README.zh-CN.md": "About",
      "skills/改写/SKILL.md": "A",
      "skills/润色/SKILL.md": "B",
      "skills/lower/skill.md": "C",
      "skills/lower/examples/inner/SKILL.md": "An example",
      "skills/writing/poems/SKILL.md": "D",
      "skills/synced/lower/SKILL.md": "From the web",
      "skills/synced/web/SKILL.md": "E",
      "skills/kit/.claude-plugin/plugin.json": '{"name":"toolkit"}',
      "skills/kit/skills/edit/SKILL.md": renderSkillText("edit"),
      "skills/node_modules/x/SKILL.md": "No",
      "skills/.trash/y/SKILL.md": "No",
      "skills/CHANGELOG.md": "No",
      "commands/blog/intro.md": "F",
      "commands/changelog.md": "G",
    }),
  );
  const listing = await listSkillsIn(root);
  expect(getNames(listing).sort()).toEqual([
    "blog:intro",
    "changelog",
    "lower",
    "poems",
    "toolkit:edit",
    "web",
    "改写",
    "润色",
  ]);
  expect(findSkill(listing.skills, "LOWER").body).toBe("C");
  expect(getWarningsAndErrors(listing)).toEqual([]);
});

test("only the installed version of an enabled plugin is listed, under CLAUDE_CONFIG_DIR too", async () => {
  const cache = "config/plugins/cache/market";
  const root = createFileTree({
    [`${cache}/on/1/skills/stale/SKILL.md`]: "Old",
    [`${cache}/on/2/skills/edit/SKILL.md`]: "New",
    [`${cache}/on/2/commands/go.md`]: "Go",
    [`${cache}/on/2/more/extra/SKILL.md`]: "Extra",
    [`${cache}/on/2/.claude-plugin/plugin.json`]: JSON.stringify({ skills: ["./more/extra", "../1/skills"] }),
    [`${cache}/single/1/SKILL.md`]: "Single",
    [`${cache}/off/1/skills/no/SKILL.md`]: "Off",
    "config/skills/own/SKILL.md": "Own",
    "config/settings.json": `\uFEFF${JSON.stringify({ enabledPlugins: { "on@market": true, "single@market": true, "off@market": true } })}`,
    "vault/.claude/settings.local.json": JSON.stringify({ enabledPlugins: { "off@market": false } }),
  });
  const createInstallation = (path) => ({ installPath: `${root}/${cache}/${path}` });
  const plugins = {
    "on@market": [createInstallation("on/2")],
    "single@market": createInstallation("single/1"),
    "off@market": [createInstallation("off/1")],
  };
  writeFileTree(root, { "config/plugins/installed_plugins.json": JSON.stringify({ plugins }) });
  const env = { CLAUDE_CONFIG_DIR: `${root}/config` };
  const listing = await listSkillsIn(root, {}, env);
  expect(getNames(listing).sort()).toEqual(["on:edit", "on:extra", "on:go", "own", "single:single"]);
  expect(listing.problems).toMatchObject([{ code: "outside" }]);

  writeFileTree(root, { "config/plugins/installed_plugins.json": "{" });
  expect(await listSkillsIn(root, {}, env)).toMatchObject({
    skills: [{ name: "own" }],
    problems: [{ code: "unreadable" }],
  });
});

test("the vault root and the home directory are never a skill directory", async () => {
  const root = createFileTree({
    "vault/Diary.md": "Private",
    "vault/Team/fine/SKILL.md": "Fine",
    "vault/all": { link: "." },
    "home/notes.md": "Private",
    "home/SKILL.md": "Wide",
    "home/.claude/skills/wide": { link: "/home" },
  });
  for (const vaultFolder of ["", "/", ".", "all", "_skills/.."]) {
    const listing = await listSkillsIn(root, { vaultFolder, extraFolders: ["~"] });
    expect(getNames(listing)).toEqual(["fine"]);
    expect(getWarningsAndErrors(listing).map(({ code }) => code)).toEqual(["outside", "outside", "outside"]);
  }
  expect((await listSkillsIn(root, { vaultFolder: "../home" })).problems[0].message).toMatch(/inside the vault/);
  expect((await loadSkillAtPath(createNodeHost(`${root}/home`), `${root}/home/notes.md`)).problem.code).toBe("outside");
});

test("an extra directory may be one skill, and is reported if it is missing", async () => {
  const root = createFileTree({ "home/one/SKILL.md": "See FORMS.md", "home/one/FORMS.md": "Forms" });
  const listing = await listSkillsIn(root, { extraFolders: ["~/one", "~/gone"] });
  expect([getNames(listing), listing.problems]).toMatchObject([
    ["one"],
    [{ code: "missing", path: `${root}/home/gone` }],
  ]);
});

test("a listing is current, and reads only what changed", async () => {
  const getSkillPath = (name) => `home/.claude/skills/${name}/SKILL.md`;
  const root = createFileTree({
    [getSkillPath("a")]: "One",
    [getSkillPath("b")]: "Two",
    [getSkillPath("c")]: "Three",
    "x/SKILL.md": "X",
    "home/.claude/skills/e": { link: "/x" },
  });
  const readFile = jest.fn(fs.promises.readFile);
  const sources = await createDiskSources({ ...createNodeHost(`${root}/home`), fs: { ...fs.promises, readFile } }, {});
  await listSkills(sources);
  readFile.mockClear();
  await listSkills(sources);
  expect(readFile).not.toHaveBeenCalled();

  // Keeps the size and mtime, as a sync tool does. The write repeats until the file system's ctime has advanced.
  const getChangeTime = () => fs.statSync(join(root, getSkillPath("a"))).ctimeMs;
  const originalChangeTime = getChangeTime();
  await waitUntil(() => {
    writeFileTree(root, { [getSkillPath("a")]: "Uno", [getSkillPath("d")]: "Four" });
    return getChangeTime() > originalChangeTime;
  });
  fs.rmSync(`${root}/home/.claude/skills/b`, { recursive: true });
  fs.renameSync(`${root}/x`, `${root}/y`);
  fs.rmSync(`${root}/home/.claude/skills/e`);
  writeFileTree(root, { "home/.claude/skills/e": { link: "/y" } });
  const { skills } = await listSkills(sources);
  expect(skills.map(({ body }) => body)).toEqual(["Uno", "Three", "Four", "X"]);
  expect(skills[3].directory.location).toBe(`${root}/y`);
  expect(readFile).toHaveBeenCalledTimes(3);
});

test("this vault's own export is skipped, and another vault's is listed", async () => {
  const createExportFiles = (name) => ({
    [`home/.claude/skills/${name}/.vault-skills-manifest.json`]: name,
    [`home/.claude/skills/${name}/.claude-plugin/plugin.json`]: "{}",
    [`home/.claude/skills/${name}/skills/x/SKILL.md`]: "X",
  });
  const searchPaths = getDiskSearchPaths(
    createNodeHost(`${createFileTree({ ...createExportFiles("mine"), ...createExportFiles("theirs") })}/home`),
    null,
  );
  const sources = createDirectorySources(
    searchPaths,
    () => parseSettings({}),
    async (manifest) => manifest === "mine",
  );
  expect(getNames(await listSkills(sources))).toEqual(["theirs:x"]);
});

test("a source that throws does not affect the other sources", async () => {
  const broken = { id: "b", label: "Broken", load: () => Promise.reject(new Error("Boom")) };
  const listing = await listSkills([broken, createBuiltInSource({ "a/SKILL.md": "A" })]);
  expect([getNames(listing), listing.problems[0].message]).toEqual([["a"], expect.stringContaining("Boom")]);
});

test("a menu has the pinned skills first, and none that is hidden", async () => {
  const files = { "a.md": "A", "b.md": "B", "c.md": "C", "d.md": "---\nuser-invocable: false\n---\nD" };
  const { skills } = await listSkills([createBuiltInSource(files)]);
  const preferences = [
    { name: "c", pinned: true },
    { name: "b", hidden: true },
  ];
  expect(getNames({ skills: listMenuSkills(skills, parseSettings({ preferences })) })).toEqual(["c", "a"]);
});

test("relative, absolute and home paths of source directories are converted to vault paths", () => {
  const settings = parseSettings({
    vaultFolder: "/My skills/",
    extraFolders: ["./Team", "~/vault/A", "/home/me/vault/B", "/elsewhere", "../up"],
  });
  expect(listVaultSourceDirectories(settings, "/home/me/vault", "/home/me")).toEqual(["My skills", "Team", "A", "B"]);
});

test("an extra directory of ~ is the home directory, not a vault directory named ~", () => {
  const settings = parseSettings({ extraFolders: ["~"] });
  expect(listVaultSourceDirectories(settings, "/home/me/vault", "/home/me")).toEqual(["_skills"]);
});

test("every built-in skill loads, is short, and sends all of its files without a problem", async () => {
  const directory = join(import.meta.dirname, "../../../../skills");
  const paths = fs.readdirSync(directory, { recursive: true }).filter((path) => path.endsWith(".md"));
  const files = Object.fromEntries(paths.map((path) => [path, fs.readFileSync(join(directory, path), "utf8")]));
  const { skills, problems } = await listSkills([createBuiltInSource(files)]);
  expect([skills.length, problems]).toEqual([11, []]);
  const sent = [];
  for (const skill of skills) {
    const resolution = await resolveReferences(skill, { budget: 600 });
    expect([skill.name, skill.body.length < 800, skill.unsupportedFeatures, resolution.problems]).toEqual([
      skill.alias,
      true,
      [],
      [],
    ]);
    sent.push(`${skill.name}/SKILL.md`, ...resolution.references.map(({ path }) => `${skill.name}/${path}`));
  }
  expect(sent.sort()).toEqual(paths.sort());
});
