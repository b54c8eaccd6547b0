/** Where the skills and commands of one Claude Code plugin are. `npm run test:claude` verifies these rules. */
import { confinePath, getBaseName, isMarkdownPath, joinPath } from "../../base/paths.ts";
import { createWarning, type Problem } from "../../base/problem.ts";
import { tryFileOperation, type FileSystem } from "../../filesystem/file-system.ts";
import { createMemoryDirectory } from "../../filesystem/sandboxed-directory.ts";
import { parseSkill, type Skill } from "../skill.ts";
import { getJsonEntries, getJsonField, readOptionalJson } from "./json-file.ts";
import type { SkillRoot } from "./search-paths.ts";

const MANIFEST_PATH = ".claude-plugin/plugin.json";

/** The marketplace name in the id of a plugin that is a subdirectory of `.claude/skills`. */
export const SKILLS_DIRECTORY_SUFFIX = "@skills-dir";

/** Reads the manifest of the plugin at `root`. `manifest` is undefined if it has none. */
export async function readPlugin(fileSystem: FileSystem, root: SkillRoot, problems: Problem[]) {
  const manifest = await readOptionalJson(fileSystem, joinPath(root.path, MANIFEST_PATH), problems);
  const declaredName = getJsonField(manifest, "name");
  const name = (typeof declaredName === "string" && declaredName) || (root.plugin ?? getBaseName(root.displayPath));
  const entry = root.installation?.marketplaceEntry;
  const isEnabled =
    !root.enabledPlugins ||
    (root.enabledPlugins.get(root.installation?.id ?? name + SKILLS_DIRECTORY_SUFFIX) ??
      getJsonField(entry, "defaultEnabled") ??
      getJsonField(manifest, "defaultEnabled")) !== false;
  return { name, manifest, entry, isEnabled };
}

const listDeclaredPaths = (value: unknown): string[] => [value].flat().filter((each) => typeof each === "string");

/** Returns the roots of the plugin at `root`, and the commands whose text is in its manifest. */
export async function listPluginComponents(
  fileSystem: FileSystem,
  root: SkillRoot,
  source: string,
): Promise<{ roots: SkillRoot[]; skills: Skill[]; problems: Problem[] }> {
  const [roots, skills, problems]: [SkillRoot[], Skill[], Problem[]] = [[], [], []];
  const { name: plugin, manifest, entry, isEnabled } = await readPlugin(fileSystem, root, problems);
  if (!isEnabled) return { roots, skills, problems };
  const declaresComponents = ["skills", "commands"].some((key) => getJsonField(entry, key) !== undefined);
  if (manifest !== undefined && declaresComponents && getJsonField(entry, "strict") === false) {
    const message = `The plugin "${plugin}" was not loaded: it has a plugin.json, and its marketplace entry lists components with "strict": false.`;
    return { roots, skills, problems: [createWarning("unreadable", message, root.displayPath)] };
  }

  const hasPath = async (path: string) => (await tryFileOperation(fileSystem.stat(joinPath(root.path, path)), path)).ok;
  const seenPaths = new Set<string>();

  async function addRoot(layout: "skills" | "commands", declaredPath: string, name?: string): Promise<void> {
    const path = confinePath(declaredPath);
    if (path === null || !(await hasPath(path))) {
      const [code, reason] = path === null ? ["outside", "outside the plugin"] : ["missing", "which does not exist"];
      problems.push(createWarning(code, `The plugin's manifest names ${declaredPath}, ${reason}.`, root.displayPath));
      return;
    }
    if (seenPaths.has(path)) return;
    seenPaths.add(path);
    const isOneSkill = isMarkdownPath(path) || (layout === "skills" && (await hasPath(joinPath(path, "SKILL.md"))));
    roots.push({
      path: joinPath(root.path, path),
      displayPath: joinPath(root.displayPath, path),
      layout: isOneSkill ? "one" : layout,
      plugin,
      fallbackName: name ?? (path === "" ? plugin : undefined),
    });
  }

  async function addSkillRoots(paths: readonly string[]): Promise<void> {
    for (const path of paths) await addRoot("skills", path);
  }

  // Entries whose source is the marketplace's root share one directory, so each has only the skills that it lists.
  const entrySource = getJsonField(entry, "source");
  const isSharedRoot = typeof entrySource === "string" && confinePath(entrySource) === "";
  await addSkillRoots(listDeclaredPaths(getJsonField(entry, "skills")));
  if (!isSharedRoot || roots.length === 0) {
    if (await hasPath("skills")) await addSkillRoots(["skills"]);
    await addSkillRoots(listDeclaredPaths(getJsonField(manifest, "skills")));
    if (roots.length === 0 && (await hasPath("SKILL.md"))) await addSkillRoots([""]);
  }

  // The manifest's commands replace the default directory, and the entry's are added.
  const manifestCommands = getJsonField(manifest, "commands") ?? ((await hasPath("commands")) ? "commands" : []);
  for (const commands of [manifestCommands, getJsonField(entry, "commands")]) {
    for (const path of listDeclaredPaths(commands)) await addRoot("commands", path);
    for (const [name, command] of Array.isArray(commands) ? [] : getJsonEntries(commands)) {
      const [path, text] = [getJsonField(command, "source"), getJsonField(command, "content")];
      if (typeof path === "string") await addRoot("commands", path, name);
      else if (typeof text === "string") {
        const displayPath = `${joinPath(root.displayPath, MANIFEST_PATH)}#${name}`;
        const directory = createMemoryDirectory(displayPath, { "SKILL.md": text });
        const parsed = parseSkill({
          text,
          directory,
          file: "SKILL.md",
          source,
          path: displayPath,
          fallbackName: name,
          plugin,
        });
        skills.push(parsed.skill);
        problems.push(...parsed.problems);
      }
    }
  }
  return { roots, skills, problems };
}
