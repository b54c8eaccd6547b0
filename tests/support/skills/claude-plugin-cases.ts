/** Plugin layouts with their skills' names. `npm run test:claude` compares them with what Claude Code lists. */
export interface ClaudePluginCase {
  readonly title: string;
  /** The fields of the plugin's entry in marketplace.json. Without it, the plugin is in `~/.claude/skills`. */
  readonly entry?: object;
  /** The fields of plugin.json. Without it, the plugin has no manifest. */
  readonly manifest?: object;
  /** The plugin's value in `enabledPlugins`. */
  readonly enabled?: boolean;
  /** Defaults to `DEFAULT_FILES`. */
  readonly files?: readonly string[];
  /** Without the `plugin:` prefix, sorted. */
  readonly expectedNames: readonly string[];
  /** What Claude Code lists, where it differs from `expectedNames`. */
  readonly claudeNames?: readonly string[];
}

const DEFAULT_FILES = [
  "skills/edit/SKILL.md",
  "skills/trim/SKILL.md",
  "memo/SKILL.md",
  "commands/go.md",
  "more/stop.md",
];
const ROOT_ENTRY = { source: "./", strict: false };

// prettier-ignore
export const CLAUDE_PLUGIN_CASES: readonly ClaudePluginCase[] = [
  { title: "a root entry's skills replace skills/", entry: { ...ROOT_ENTRY, skills: ["./memo"] }, enabled: true, expectedNames: ["go", "memo"] },
  { title: "a root entry selects from skills/", entry: { ...ROOT_ENTRY, skills: ["./skills/edit"] }, enabled: true, expectedNames: ["edit", "go"] },
  { title: "a root entry names skills/ as a string", entry: { ...ROOT_ENTRY, skills: "./skills/" }, enabled: true, expectedNames: ["edit", "go", "trim"] },
  { title: "a root entry without skills", entry: ROOT_ENTRY, enabled: true, expectedNames: ["edit", "go", "trim"] },
  { title: "a root entry whose skills do not exist", entry: { ...ROOT_ENTRY, skills: ["./absent"] }, enabled: true, expectedNames: ["edit", "go", "trim"] },
  { title: "a root entry with an empty skill list", entry: { ...ROOT_ENTRY, skills: [] }, enabled: true, expectedNames: ["edit", "go", "trim"] },
  { title: "a strict root entry without a manifest", entry: { source: "./", skills: ["./memo"] }, enabled: true, expectedNames: ["go", "memo"] },
  { title: "a strict root entry with a manifest", entry: { source: "./", skills: ["./memo"] }, manifest: {}, enabled: true, expectedNames: ["go", "memo"] },
  { title: "a strict root entry and a manifest with skills", entry: { source: "./", skills: ["./skills/edit"] }, manifest: { skills: ["./memo"] }, enabled: true, expectedNames: ["edit", "go"] },
  { title: "a subdirectory entry's skills", entry: { strict: false, skills: ["./memo"] }, enabled: true, expectedNames: ["edit", "go", "memo", "trim"] },
  { title: "a subdirectory entry selects from skills/", entry: { strict: false, skills: ["./skills/edit"] }, enabled: true, expectedNames: ["edit", "go", "trim"] },
  { title: "an entry's commands without a manifest", entry: { strict: false, commands: ["./more/stop.md"] }, enabled: true, expectedNames: ["edit", "go", "stop", "trim"] },
  { title: "an entry's commands with a manifest", entry: { commands: ["./more/stop.md"] }, manifest: {}, enabled: true, expectedNames: ["edit", "go", "stop", "trim"] },
  { title: "a non-strict entry with components and a manifest", entry: { strict: false, skills: ["./memo"] }, manifest: {}, enabled: true, expectedNames: [] },
  { title: "a non-strict entry without components and a manifest", entry: { strict: false }, manifest: { skills: ["./memo"] }, enabled: true, expectedNames: ["edit", "go", "memo", "trim"] },
  { title: "a manifest's skills add to skills/", entry: {}, manifest: { skills: ["./memo"] }, enabled: true, expectedNames: ["edit", "go", "memo", "trim"] },
  { title: "a manifest's commands replace commands/", entry: {}, manifest: { commands: ["./more"] }, enabled: true, expectedNames: ["edit", "stop", "trim"] },
  { title: "a manifest's command file", entry: {}, manifest: { commands: "./more/stop.md" }, enabled: true, expectedNames: ["edit", "stop", "trim"] },
  { title: "a manifest's empty command list", entry: {}, manifest: { commands: [] }, enabled: true, expectedNames: ["edit", "trim"] },
  { title: "a manifest's command map", entry: {}, manifest: { commands: { halt: { source: "./more/stop.md" }, inline: { content: "Do it." } } }, enabled: true, expectedNames: ["edit", "halt", "inline", "trim"] },
  { title: "a root SKILL.md beside skills/", entry: {}, manifest: {}, files: ["SKILL.md", "skills/edit/SKILL.md"], enabled: true, expectedNames: ["edit"] },
  { title: "a root SKILL.md alone", entry: {}, manifest: {}, files: ["SKILL.md"], enabled: true, expectedNames: ["whole"] },
  { title: "a root SKILL.md and an entry's skills", entry: { ...ROOT_ENTRY, skills: ["./memo"] }, files: ["SKILL.md", "memo/SKILL.md"], enabled: true, expectedNames: ["memo"] },
  { title: "an entry names the root as its skill", entry: { ...ROOT_ENTRY, skills: ["./"] }, files: ["SKILL.md", "memo/SKILL.md"], enabled: true, expectedNames: ["whole"] },
  { title: "loose files and categories in skills/", entry: {}, manifest: {}, files: ["skills/edit/SKILL.md", "skills/loose.md", "skills/group/deep/SKILL.md", "commands/blog/intro.md"], enabled: true, expectedNames: ["blog:intro", "deep", "edit", "loose"], claudeNames: ["blog:intro", "edit"] },
  { title: "no enabledPlugins entry", entry: {}, manifest: {}, expectedNames: ["edit", "go", "trim"], claudeNames: [] },
  { title: "defaultEnabled is false in the manifest", entry: {}, manifest: { defaultEnabled: false }, expectedNames: [] },
  { title: "defaultEnabled is false in the entry", entry: { defaultEnabled: false }, manifest: { defaultEnabled: true }, expectedNames: [] },
  { title: "enabledPlugins outranks defaultEnabled", entry: {}, manifest: { defaultEnabled: false }, enabled: true, expectedNames: ["edit", "go", "trim"] },
  { title: "a disabled plugin", entry: {}, manifest: {}, enabled: false, expectedNames: [] },
  { title: "a plugin in the skills directory", manifest: {}, expectedNames: ["edit", "go", "trim"] },
  { title: "a root SKILL.md in the skills directory", manifest: {}, files: ["SKILL.md", "skills/edit/SKILL.md", "commands/go.md"], expectedNames: [], claudeNames: ["edit", "go"] },
  { title: "a disabled root SKILL.md in the skills directory", manifest: { skills: ["./"] }, files: ["SKILL.md", "skills/edit/SKILL.md"], enabled: false, expectedNames: [] },
  { title: "a declared skill contains another SKILL.md", entry: { ...ROOT_ENTRY, skills: ["./memo"] }, files: ["memo/SKILL.md", "memo/sample/SKILL.md"], enabled: true, expectedNames: ["memo"] },
  { title: "a root entry's commands", entry: { ...ROOT_ENTRY, commands: ["./more"] }, enabled: true, expectedNames: ["edit", "go", "stop", "trim"] },
  { title: "a disabled plugin in the skills directory", manifest: {}, enabled: false, expectedNames: [] },
  { title: "defaultEnabled is false in the skills directory", manifest: { defaultEnabled: false }, expectedNames: [] },
  { title: "enabledPlugins outranks defaultEnabled in the skills directory", manifest: { defaultEnabled: false }, enabled: true, expectedNames: ["edit", "go", "trim"] },
];

export const getCasePluginName = (index: number) => `kit${index}`;

/** Returns the files, relative to `home`, that install every case as Claude Code installs from a git marketplace. */
export function createClaudePluginFiles(home: string): Record<string, string> {
  const files: Record<string, string> = {};
  const writeJson = (path: string, value: object) => (files[`.claude/${path}`] = JSON.stringify(value));
  const [entries, installations, enabledPlugins] = [[], {}, {}];
  for (const [index, { entry, manifest, enabled, files: paths = DEFAULT_FILES }] of CLAUDE_PLUGIN_CASES.entries()) {
    const name = getCasePluginName(index);
    const id = `${name}@${entry ? "market" : "skills-dir"}`;
    const directory = entry ? `plugins/cache/market/${name}/1.0.0` : `skills/${name}-checkout`;
    for (const path of paths)
      files[`.claude/${directory}/${path}`] =
        `---\n${path === "SKILL.md" ? "name: whole\n" : ""}description: A sample.\n---\nDo it.\n`;
    if (manifest) writeJson(`${directory}/.claude-plugin/plugin.json`, { name, ...manifest });
    enabledPlugins[id] = enabled;
    if (!entry) continue;
    entries.push({ name, source: `./plugins/${name}`, ...entry });
    installations[id] = [{ scope: "user", installPath: `${home}/.claude/${directory}`, version: "1.0.0" }];
  }
  writeJson("settings.json", { enabledPlugins });
  writeJson("plugins/installed_plugins.json", { version: 2, plugins: installations });
  writeJson("plugins/known_marketplaces.json", {
    market: {
      source: { source: "git", url: "http://127.0.0.1/market.git" },
      installLocation: `${home}/.claude/plugins/marketplaces/market`,
      lastUpdated: "2026-01-01T00:00:00.000Z",
    },
  });
  writeJson("plugins/marketplaces/market/.claude-plugin/marketplace.json", {
    name: "market",
    owner: { name: "Test" },
    plugins: entries,
  });
  return files;
}

/** Returns the sorted names that belong to the case at `index`, without the plugin prefix. */
export function filterCaseNames(names: readonly string[], index: number): string[] {
  const prefix = `${getCasePluginName(index)}:`;
  return names.flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : [])).sort();
}
