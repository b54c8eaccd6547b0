import { mapConcurrently } from "../../base/concurrency.ts";
import {
  compareByName,
  getBaseName,
  getDirectoryName,
  getRelativePath,
  isMarkdownPath,
  joinPath,
  removeMarkdownExtension,
} from "../../base/paths.ts";
import { createError, createInfo, createWarning, type Problem } from "../../base/problem.ts";
import { isSkillFile, isStandardDocumentName, isVendorDirectory } from "../../filesystem/file-names.ts";
import {
  readFileFollowingLinks,
  readRegularFile,
  tryFileOperation,
  type FileKind,
  type FileStat,
  type FileSystem,
} from "../../filesystem/file-system.ts";
import { MAX_TEXT_LINK_BYTES, parseTextLink, resolveTextLink } from "../../filesystem/text-link.ts";
import type { LoadedSkills } from "../catalog.ts";
import { EXPORT_MANIFEST_PATH } from "../export-markers.ts";
import type { Skill } from "../skill.ts";
import { listPluginComponents, readPlugin, SKILLS_DIRECTORY_SUFFIX } from "./plugin-components.ts";
import type { SkillRoot } from "./search-paths.ts";
import { createSkillFileCache, resolveMirrorLink } from "./skill-file-cache.ts";

/** Limits of one scan: the depth below a root, and the number of visited directories that are not skills. */
const MAX_DEPTH = 5;
const MAX_DIRECTORIES = 2000;

type ScanStep = () => Promise<ScanResult>;

interface ScanResult {
  readonly skill?: Skill;
  readonly problems?: readonly Problem[];
  readonly nextSteps?: readonly ScanStep[];
}

/** A directory at `depth` levels below `root`. `root.path` is a real path here. */
interface ScanLocation {
  readonly root: SkillRoot;
  readonly realPath: string;
  readonly displayPath: string;
  readonly depth: number;
}

const reportBrokenLink = (displayPath: string): ScanResult => ({
  problems: [createWarning("broken-link", "This link leads nowhere.", displayPath)],
});

const rejectProtectedDirectory = (displayPath: string): ScanResult => ({
  problems: [
    createError(
      "outside",
      "A skill's folder cannot be the vault's root, the home folder or a parent of either. Move the skill to its own folder.",
      displayPath,
    ),
  ],
});

/**
 * Returns a function that scans each of `roots` breadth-first. No skill directory may equal or contain one of
 * `protectedPaths`. A repeated scan costs one `stat` per unchanged skill.
 */
export function createSkillScanner(
  fileSystem: FileSystem,
  source: string,
  isOwnExport?: (manifest: string) => Promise<boolean>,
) {
  const fileCache = createSkillFileCache(fileSystem, source);

  /** This vault's own export is skipped, because the authored source lists the same skills. */
  async function isOwnExportDirectory(directory: string): Promise<boolean> {
    if (!isOwnExport) return false;
    const manifest = await readFileFollowingLinks(fileSystem, joinPath(directory, EXPORT_MANIFEST_PATH));
    return manifest.ok && isOwnExport(manifest.value);
  }

  return async function scanRoots(
    roots: readonly SkillRoot[],
    protectedPaths: readonly string[],
  ): Promise<LoadedSkills> {
    const visitedPaths = new Set<string>();
    const rootsWithDisabledPlugins = new Set(
      roots
        .filter(({ enabledPlugins = [] }) =>
          [...enabledPlugins].some(([id, isEnabled]) => isEnabled === false && id.endsWith(SKILLS_DIRECTORY_SUFFIX)),
        )
        .map(({ displayPath }) => displayPath),
    );
    const containsProtectedPath = (realPath: string) =>
      protectedPaths.some((each) => getRelativePath(realPath, each) !== null);

    /** Returns null if the file `name` does not exist. */
    async function loadSkillFile(location: ScanLocation, name: string, isShared: boolean): Promise<ScanResult | null> {
      const { root, realPath } = location;
      const displayPath = joinPath(location.displayPath, name);
      const stat = await tryFileOperation(fileSystem.stat(joinPath(realPath, name)), displayPath);
      if (!stat.ok) return stat.problem.code === "missing" ? null : { problems: [stat.problem] };
      // A command in a subdirectory is sandboxed to the commands root and named `subdirectory:command`.
      const isMainFile = isSkillFile(name);
      const file = isMainFile ? name : (getRelativePath(root.path, joinPath(realPath, name)) ?? name);
      const fallbackName =
        root.fallbackName ??
        (isMainFile ? getBaseName(location.displayPath) : removeMarkdownExtension(file).replaceAll("/", ":"));

      /** `targetPath` is null unless the file is a link. With `isTextLink`, the sandbox follows any further link. */
      async function loadTarget(
        fileStat: FileStat,
        targetPath: string | null,
        isTextLink = false,
      ): Promise<ScanResult> {
        const mirror = targetPath === null ? null : await resolveMirrorLink(fileSystem, realPath, name, targetPath);
        const directory = mirror?.directory ?? (file === name ? realPath : root.path);
        if (containsProtectedPath(directory)) return rejectProtectedDirectory(displayPath);
        const parsed = await fileCache.load({
          root: directory,
          file: mirror ? name : file,
          stat: isTextLink ? fileStat : (mirror?.stat ?? fileStat),
          isShared,
          displayPath,
          fallbackName,
          plugin: root.plugin,
        });
        if (!parsed.ok) return { problems: [parsed.problem] };
        if (!("linkTarget" in parsed.value)) return parsed.value;
        return loadTarget(
          { ...fileStat, kind: "link" },
          resolveTextLink(mirror?.directory ?? realPath, parsed.value.linkTarget),
          true,
        );
      }
      return loadTarget(stat.value, stat.value.kind === "link" ? joinPath(realPath, name) : null);
    }

    async function scanChild(parent: ScanLocation, name: string, kind: FileKind): Promise<ScanResult> {
      const displayPath = joinPath(parent.displayPath, name);
      let realPath = joinPath(parent.realPath, name);
      if (kind === "link") {
        const target = await tryFileOperation(fileSystem.realPath(realPath), displayPath);
        if (!target.ok) return reportBrokenLink(displayPath);
        realPath = target.value;
      }
      const location = { root: parent.root, realPath, displayPath, depth: parent.depth + 1 };
      if (await isDisabledPlugin(location)) return {};
      return (await loadSkillFile(location, "SKILL.md", false)) ?? scanDirectory(location);
    }

    /** Reads a manifest only if the settings disable a plugin of this kind, which keeps a scan at one `stat` per skill. */
    async function isDisabledPlugin({ root, realPath, displayPath }: ScanLocation): Promise<boolean> {
      if (!rootsWithDisabledPlugins.has(root.displayPath)) return false;
      const { manifest, isEnabled } = await readPlugin(fileSystem, { ...root, path: realPath, displayPath }, []);
      return manifest !== undefined && !isEnabled;
    }

    /** Loads the skill whose directory is the target of the file `name`, if that file stands for a symbolic link. */
    async function scanTextLink(parent: ScanLocation, name: string): Promise<ScanResult> {
      const [path, displayPath] = [joinPath(parent.realPath, name), joinPath(parent.displayPath, name)];
      const stat = await tryFileOperation(fileSystem.stat(path), displayPath);
      if (!stat.ok || stat.value.sizeBytes > MAX_TEXT_LINK_BYTES) return {};
      const text = await readRegularFile(fileSystem, path, stat.value, displayPath);
      const target = text.ok ? parseTextLink(text.value) : null;
      if (target === null) return {};
      const targetPath = resolveTextLink(parent.realPath, target);
      const realPath =
        targetPath === null ? null : await tryFileOperation(fileSystem.realPath(targetPath), displayPath);
      if (!realPath?.ok) return reportBrokenLink(displayPath);
      const location = { root: parent.root, realPath: realPath.value, displayPath, depth: parent.depth + 1 };
      const result = await loadSkillFile(location, "SKILL.md", false);
      return result ?? { problems: [createInfo("no-skill", "This link's target has no SKILL.md.", displayPath)] };
    }

    async function scanDirectory(location: ScanLocation): Promise<ScanResult> {
      const { root, realPath, displayPath, depth } = location;
      if (visitedPaths.has(realPath) || visitedPaths.size > MAX_DIRECTORIES) return {};
      if (visitedPaths.add(realPath).size > MAX_DIRECTORIES) {
        return {
          problems: [
            createWarning("too-large", `The search for skills stopped at ${MAX_DIRECTORIES} folders.`, displayPath),
          ],
        };
      }
      if (depth > MAX_DEPTH) {
        return {
          problems: [createInfo("too-deep", `Skills are looked for only ${MAX_DEPTH} folders deep.`, displayPath)],
        };
      }
      const listed = await tryFileOperation(fileSystem.list(realPath), displayPath);
      if (!listed.ok) return listed.problem.code === "missing" && depth > 0 ? {} : { problems: [listed.problem] };
      const entries = [...listed.value].sort(compareByName);
      if (entries.some(({ name }) => name === EXPORT_MANIFEST_PATH) && (await isOwnExportDirectory(realPath)))
        return {};
      const mainFile = entries.find(({ name }) => isSkillFile(name));
      if (mainFile && (depth > 0 || root.layout === "one"))
        return (await loadSkillFile(location, mainFile.name, false)) ?? {};
      if (root.layout === "one")
        return { problems: [createError("missing", "This folder has no SKILL.md.", displayPath)] };

      const isPlugin = root.plugin === undefined && entries.some(({ name }) => name === ".claude-plugin");
      if (isPlugin && depth > 0)
        return scanRoot({ path: realPath, displayPath, layout: "plugin", enabledPlugins: root.enabledPlugins });

      const visible = entries.filter(({ name }) => !name.startsWith(".") && !isVendorDirectory(name));
      const isMarkdownFile = ({ name, kind }: (typeof visible)[number]) => kind !== "directory" && isMarkdownPath(name);
      const standaloneFiles = visible.filter((each) => isMarkdownFile(each) && !isStandardDocumentName(each.name));
      const subdirectories = visible.filter(
        (each) => !isMarkdownFile(each) && (each.kind === "directory" || each.kind === "link"),
      );
      const nextSteps: ScanStep[] = subdirectories.map(
        ({ name, kind }) =>
          () =>
            scanChild(location, name, kind),
      );
      if (root.layout === "skills") {
        const linkCandidates = visible.filter(({ name, kind }) => kind === "file" && !name.includes("."));
        nextSteps.push(
          ...linkCandidates.map(
            ({ name }) =>
              () =>
                scanTextLink(location, name),
          ),
        );
      }
      if (depth > 0 && root.layout !== "commands") {
        const lacksSkillFile = depth === 1 && standaloneFiles.length > 0 && subdirectories.length === 0;
        return lacksSkillFile
          ? {
              nextSteps,
              problems: [createInfo("no-skill", "This folder is not a skill: it has no SKILL.md.", displayPath)],
            }
          : { nextSteps };
      }
      if (containsProtectedPath(realPath))
        return mainFile || standaloneFiles.length > 0
          ? { ...rejectProtectedDirectory(displayPath), nextSteps }
          : { nextSteps };
      // Markdown files next to a SKILL.md are its references, except in the vault source, where they are skills too.
      const skillFileEntries = mainFile ? [mainFile, ...(source === "vault" ? standaloneFiles : [])] : standaloneFiles;
      return {
        nextSteps: [
          ...nextSteps,
          ...skillFileEntries.map(
            ({ name }) =>
              async () =>
                (await loadSkillFile(location, name, true)) ?? {},
          ),
        ],
      };
    }

    async function scanRoot(root: SkillRoot): Promise<ScanResult> {
      const isFile = root.layout === "one" && isMarkdownPath(root.path);
      const resolvedPath = await tryFileOperation(
        fileSystem.realPath(isFile ? getDirectoryName(root.path) : root.path),
        root.displayPath,
      );
      if (!resolvedPath.ok)
        return resolvedPath.problem.code === "missing" && !root.isRequired ? {} : { problems: [resolvedPath.problem] };
      const resolvedRoot = { ...root, path: resolvedPath.value };
      if (root.layout === "plugin") {
        if (await isOwnExportDirectory(resolvedPath.value)) return {};
        const { roots, skills, problems } = await listPluginComponents(fileSystem, resolvedRoot, source);
        const inlineSteps = skills.map((skill) => () => Promise.resolve({ skill }));
        return { problems, nextSteps: [...roots.map((each) => () => scanRoot(each)), ...inlineSteps] };
      }
      const location = {
        root: resolvedRoot,
        realPath: resolvedPath.value,
        displayPath: isFile ? getDirectoryName(root.displayPath) : root.displayPath,
        depth: 0,
      };
      if (!isFile) return scanDirectory(location);
      const name = getBaseName(root.path);
      const result = await loadSkillFile(location, name, !isSkillFile(name));
      return result ?? { problems: [createError("missing", `${root.displayPath} was not found.`, root.displayPath)] };
    }

    const skills: Skill[] = [];
    const problems: Problem[] = [];
    for (const root of roots) {
      for (let steps: readonly ScanStep[] = [() => scanRoot(root)]; steps.length > 0;) {
        const level = await mapConcurrently(steps, (step) => step());
        for (const result of level) {
          if (result.skill) skills.push(result.skill);
          if (result.problems) problems.push(...result.problems);
        }
        steps = level.flatMap((result) => result.nextSteps ?? []);
      }
    }
    fileCache.evictUnused();
    return { skills, problems };
  };
}
