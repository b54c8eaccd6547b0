import {
  confinePath,
  getBaseName,
  getDirectoryName,
  getNameKey,
  getRelativePath,
  isAbsolutePath,
  isMarkdownPath,
  joinPath,
} from "../../base/paths.ts";
import { createError, createFailure, type Problem } from "../../base/problem.ts";
import { isSkillFile, isStandardDocumentName } from "../../filesystem/file-names.ts";
import { createEscapeFailure, type SandboxEntry } from "../../filesystem/sandboxed-directory.ts";
import type { Skill } from "../skill.ts";
import type { SkillFileIndex } from "./file-index.ts";
import { classifyMentionVerb, isInResourceDirectory, isUserFileMention } from "./mention-intent.ts";
import type { FileMention } from "./mentions.ts";
import { createPatternMatcher, hasPlaceholder, isSpecificPattern } from "./path-patterns.ts";

/** The result of resolving one mention. */
export type MentionTarget =
  | { readonly kind: "file"; readonly path: string }
  /** The files that match a directory, a pattern or an ambiguous name. The author may have meant only one. */
  | { readonly kind: "set"; readonly paths: readonly string[] }
  /** The path exists, and the sandbox or a limit refuses it. */
  | { readonly kind: "refused"; readonly problem: Problem }
  /** No file matches. `skillRelativePath` is the path after a prefix that names the skill or plugin directory. */
  | {
      readonly kind: "absent";
      readonly problem: Problem;
      readonly skillRelativePath: string | null;
      readonly hasTopDirectory: boolean;
    }
  /** The mention is not a path. */
  | null;

const SKILL_DIRECTORY_VARIABLE =
  /^(?:\$?\{{1,2}|[$<[])(?:(?:claude[_-]?)?(?:this[_ -])?skill[_ -]?(?:dir|directory|root|path|folder|home|base[_-]?dir)?|base[_-]?dir)(?:\}{1,2}|[>\]])?\//i;

const PLUGIN_ROOT_VARIABLE = /^\$\{?CLAUDE_PLUGIN_ROOT\}?\//;

/**
 * A first segment that may denote the skill directory: empty, an ellipsis, or a variable that names no other location.
 */
const UNKNOWN_ROOT_PREFIX =
  /^(?![^/]*(?:project|repo|out|work|cwd|home))(?:\.{3}|[$<{[][^/]+|\w+_(?:dir|root|path))?\//i;

/** Each pattern costs one pass over the skill's files. A real skill has a few dozen at most. */
export const MAX_PATTERNS = 500;

const escapeRegExp = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** Returns a function that resolves a `mention` in the file `from` of `skill`. */
export function createTargetResolver(
  skill: Skill,
  index: SkillFileIndex,
): (mention: FileMention, from: string) => Promise<MentionTarget> {
  const names = [skill.name, skill.alias ?? "", getBaseName(skill.directory.location)].filter((name) => name !== "");
  const namePattern = names.map((name) => escapeRegExp(name.slice(name.lastIndexOf(":") + 1))).join("|");
  const skillDirectoryPrefix = new RegExp(`^(?:.*\\bskills/(?:[^/.]+/)?|.*[>}]/|(?:\\.\\./)+)(?:${namePattern})/`, "i");
  const skillNamePrefix = new RegExp(`^(?:${namePattern})/|${PLUGIN_ROOT_VARIABLE.source}`, "i");
  const skillNameSegment = new RegExp(`^.*?/(?:${namePattern})/`, "i");
  const targetsByPattern = new Map<string, MentionTarget>();
  const targetsByAmbiguousName = new Map<string, MentionTarget>();

  /** Removes a prefix that names this skill's directory. Returns null if `path` has none. */
  function stripSkillRoot(path: string): string | null {
    const prefix = SKILL_DIRECTORY_VARIABLE.exec(path) ?? skillDirectoryPrefix.exec(path);
    return prefix
      ? path.slice(prefix[0].length)
      : isAbsolutePath(path)
        ? getRelativePath(skill.directory.location, path)
        : null;
  }

  /** Returns the confined paths that `path` can mean: relative to `from`, then relative to the root. */
  function listCandidatePaths(path: string, from: string): string[] {
    const rootRelativePath = stripSkillRoot(path);
    const relativeCandidates = isAbsolutePath(path)
      ? []
      : [joinPath(getDirectoryName(from), path), path, path.replace(skillNamePrefix, "")];
    const candidates =
      rootRelativePath === null
        ? relativeCandidates
        : path.startsWith("../")
          ? [...relativeCandidates, rootRelativePath]
          : [rootRelativePath];
    return [...new Set(candidates.map(confinePath))].filter((each) => each !== null);
  }

  async function findExactEntry(path: string, from: string): Promise<SandboxEntry | undefined> {
    for (const candidate of listCandidatePaths(path, from)) {
      const entry = await index.findEntry(candidate);
      if (entry) return entry;
    }
    return undefined;
  }

  async function resolvePattern(pattern: string, mention: FileMention): Promise<MentionTarget> {
    if (classifyMentionVerb(mention) === "write") return null;
    if (targetsByPattern.has(pattern)) return targetsByPattern.get(pattern) ?? null;
    if (targetsByPattern.size >= MAX_PATTERNS) {
      const message = `The skill names over ${MAX_PATTERNS} folders and patterns. The rest were not resolved.`;
      return { kind: "refused", problem: createError("too-large", message, skill.file) };
    }
    const matchesKey = createPatternMatcher(pattern);
    const files = (await index.listFiles()).filter(({ key }) => matchesKey(key));
    const paths = files.map(({ path }) => path).filter((path) => isMarkdownPath(path) && !isStandardDocumentName(path));
    const target: MentionTarget = paths.length > 0 ? { kind: "set", paths } : null;
    targetsByPattern.set(pattern, target);
    return target;
  }

  async function resolveEntry(entry: SandboxEntry, mention: FileMention): Promise<MentionTarget> {
    if (entry.kind === "refused") return { kind: "refused", problem: { ...entry.problem, path: mention.path } };
    if (entry.kind === "file") return { kind: "file", path: entry.path };
    const namesDirectory = mention.path.includes("/") || mention.form === "link";
    return entry.path !== "" && namesDirectory ? resolvePattern(`${entry.path}/**`, mention) : null;
  }

  /** Matches `path` as a file name or path suffix anywhere in the skill directory. */
  async function resolveSuffix(path: string, mention: FileMention, from: string): Promise<MentionTarget> {
    const [suffix] = listCandidatePaths(path, "");
    const entries = suffix && !isStandardDocumentName(suffix) ? await index.findBySuffix(suffix) : [];
    if (entries.length <= 1) return entries[0] ? resolveEntry(entries[0], mention) : null;
    const key = `${getDirectoryName(from)}\0${suffix}`;
    if (!targetsByAmbiguousName.has(key)) {
      const paths = entries.flatMap((each) => (each.kind === "file" ? [each.path] : []));
      const [nearestPath, ...others] = paths.filter((each) => getRelativePath(getDirectoryName(from), each) !== null);
      const markdown: MentionTarget = isMarkdownPath(path) ? { kind: "set", paths } : null;
      targetsByAmbiguousName.set(
        key,
        nearestPath !== undefined && others.length === 0 ? { kind: "file", path: nearestPath } : markdown,
      );
    }
    return targetsByAmbiguousName.get(key) ?? null;
  }

  /** Whether the first segment of `path` is a directory of the skill. */
  async function hasTopDirectory(path: string): Promise<boolean> {
    const [name = "", ...rest] = confinePath(path)?.split("/") ?? [];
    return rest.length > 0 && (await index.findEntry(name))?.kind === "directory";
  }

  async function resolveMarkdownFile(
    mention: FileMention,
    from: string,
    candidates: readonly string[],
  ): Promise<MentionTarget> {
    for (const candidate of candidates) {
      const entry = await findExactEntry(candidate, from);
      const target = entry && entry.kind !== "directory" ? await resolveEntry(entry, mention) : null;
      const found = target ?? (await resolveSuffix(candidate, mention, from));
      if (found) return found;
    }
    // Fall back to the base name, in case the path names the wrong subdirectory of the skill.
    const [path = ""] = listCandidatePaths(mention.path, "");
    const targetsSkillFile =
      isInResourceDirectory(path) || (await hasTopDirectory(path)) || (mention.form === "link" && path !== "");
    if (!targetsSkillFile || classifyMentionVerb(mention) === "write") return null;
    const baseNameTarget = await resolveSuffix(getBaseName(path), mention, from);
    return baseNameTarget?.kind === "file" ? baseNameTarget : null;
  }

  /** Resolves a path with a prefix from the author's machine or tools, if the remainder exists in the skill. */
  async function resolveForeignPath(mention: FileMention): Promise<MentionTarget> {
    const { path } = mention;
    const prefix = path.startsWith("../") ? null : (skillNameSegment.exec(path) ?? UNKNOWN_ROOT_PREFIX.exec(path));
    const rest = prefix && confinePath(path.slice(prefix[0].length));
    const entry =
      rest && !isStandardDocumentName(rest) && classifyMentionVerb(mention) !== "write"
        ? await index.findEntry(rest)
        : undefined;
    return entry && entry.kind !== "directory" ? resolveEntry(entry, mention) : null;
  }

  async function createAbsentTarget({ path, form }: FileMention, from: string): Promise<MentionTarget> {
    if (form === "label") return null;
    const rootRelativePath = stripSkillRoot(path);
    const isPluginPath = rootRelativePath === null && PLUGIN_ROOT_VARIABLE.test(path);
    const skillRelativePath = isPluginPath ? path.replace(PLUGIN_ROOT_VARIABLE, "") : rootRelativePath;
    const { problem } =
      isPluginPath || listCandidatePaths(path, from).length === 0
        ? createEscapeFailure(path)
        : createFailure("missing", `${path} was not found in the skill's folder.`, path);
    return { kind: "absent", problem, skillRelativePath, hasTopDirectory: await hasTopDirectory(path) };
  }

  return async (mention, from) => {
    const { path, form } = mention;
    const isLink = form === "link" || form === "wikilink";
    if (isUserFileMention(mention))
      return getNameKey(path) === getNameKey(skill.file) ? null : createAbsentTarget(mention, from);

    const entry = isMarkdownPath(path) ? undefined : await findExactEntry(path, from);
    if (entry && !(form === "wikilink" && entry.kind === "directory")) return resolveEntry(entry, mention);

    if (
      hasPlaceholder(stripSkillRoot(path) ?? path.replace(skillNamePrefix, "")) &&
      !(await findExactEntry(path, from))
    ) {
      for (const candidate of isSpecificPattern(path) ? listCandidatePaths(path, from) : []) {
        const set = await resolvePattern(path.endsWith("/") ? `${candidate}/**` : candidate, mention);
        if (set) return set;
      }
      return isMarkdownPath(path) ? ((await resolveForeignPath(mention)) ?? createAbsentTarget(mention, from)) : null;
    }

    if (isMarkdownPath(path)) {
      return (
        (await resolveMarkdownFile(mention, from, mention.candidates)) ??
        (await resolveForeignPath(mention)) ??
        createAbsentTarget(mention, from)
      );
    }

    const hasExtension = /\.[a-z][a-z\d]{0,4}$/i.test(path);
    // For a single-file skill, a sibling file with that name is another skill.
    const isStem = form === "code" && !hasExtension && (isSkillFile(skill.file) ? /[/_-]/ : /\//).test(path);
    if (isLink || isStem) {
      const found = await resolveMarkdownFile(mention, from, [`${path}.md`]);
      // A word in a code span may match a file name by coincidence, so it gets a set's low priority.
      if (found?.kind === "file" && !isLink && !path.includes("/")) return { kind: "set", paths: [found.path] };
      if (found) return found;
    }
    const other = hasExtension ? await resolveSuffix(path, mention, from) : null;
    if (other?.kind === "file") return other;
    const isReadRequest = form === "attachment" || classifyMentionVerb(mention) === "read";
    // A path that starts with "/" is excluded: it is usually a URL path or a slash command.
    const escapesDirectory =
      isReadRequest && (form === "attachment" || !path.startsWith("/")) && listCandidatePaths(path, from).length === 0;
    return isLink || escapesDirectory || (hasExtension && isInResourceDirectory(path))
      ? createAbsentTarget(mention, from)
      : null;
  };
}
