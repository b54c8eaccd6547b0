import { mapConcurrently } from "../../base/concurrency.ts";
import { getBaseName, isMarkdownPath } from "../../base/paths.ts";
import { createInfo, createWarning, type Problem } from "../../base/problem.ts";
import { isStandardDocumentName } from "../../filesystem/file-names.ts";
import { normalizeFileText } from "../../filesystem/file-system.ts";
import { createNotMarkdownFailure } from "../../filesystem/sandboxed-directory.ts";
import { removeFileComments } from "../private-comments.ts";
import type { Skill } from "../skill.ts";
import { createFileIndex } from "./file-index.ts";
import { classifyUnresolvedMention, isProgramOrImage } from "./mention-intent.ts";
import { createTargetResolver, type MentionTarget } from "./mention-targets.ts";
import { findMentions, type FileMention } from "./mentions.ts";
import { createOutputMatcher } from "./output-paths.ts";

export interface SkillReference {
  /** Relative to the skill directory. */
  readonly path: string;
  readonly hop: 1 | 2;
  readonly chars: number;
  readonly text: string;
}

export interface OmittedReference {
  readonly path: string;
  readonly chars: number;
  readonly reason: "over-budget" | "offered" | "unticked";
}

export interface ReferenceResolution {
  readonly references: readonly SkillReference[];
  readonly omitted: readonly OmittedReference[];
  readonly problems: readonly Problem[];
}

interface ReferenceOptions {
  /** The maximum total number of reference characters. */
  readonly budget: number;
  /** `excluded` files are never sent. `included` files are sent regardless of `budget` and do not count against it. */
  readonly excluded?: readonly string[];
  readonly included?: readonly string[];
}

interface ResolvedMention {
  readonly mention: FileMention;
  readonly target: MentionTarget;
  readonly from: string;
  /** The distance of `target` from the skill's main file, in references. */
  readonly hop: number;
}

const formatNumber = (count: number): string => count.toLocaleString("en");

/** Returns the problem for a mention that added no reference, or null if there is nothing to report. */
function getMentionProblem(
  { mention, target, from, hop }: ResolvedMention,
  isOutputPath: (path: string) => boolean,
  file: string,
): Problem | null {
  const originSuffix = from === file ? "" : ` It is named in ${from}.`;
  const annotateProblem = (problem: Problem, isWarning: boolean): Problem => ({
    ...problem,
    severity: isWarning && hop <= 2 ? "warning" : "info",
    message: problem.message + originSuffix,
  });
  if (target?.kind === "refused") return annotateProblem(target.problem, true);
  if (target?.kind === "file" && !isMarkdownPath(target.path)) {
    const isExpectedOmission =
      mention.isSample || isProgramOrImage(target.path) || isStandardDocumentName(getBaseName(target.path));
    return annotateProblem(
      createNotMarkdownFailure(target.path).problem,
      mention.form === "link" || !isExpectedOmission,
    );
  }
  if (target?.kind !== "absent") return null;
  const { path } = mention;
  const classification = classifyUnresolvedMention(mention, {
    isOutput: isOutputPath(path),
    hasTopDirectory: target.hasTopDirectory,
    skillRelativePath: target.skillRelativePath,
    from,
  });
  if (classification !== null)
    return annotateProblem(
      createInfo("mention", `${path} was not sent: it looks like ${classification}.`, path),
      false,
    );
  const isOtherFileType =
    target.problem.code === "missing" && mention.form !== "wikilink" && /\.(?!md$)\w+$/i.test(path);
  return annotateProblem(isOtherFileType ? createNotMarkdownFailure(path).problem : target.problem, true);
}

/** Keeps one problem per path: the first that is not `info`, or else the first. */
function dedupeProblems(problems: readonly Problem[]): Problem[] {
  const problemsByPath = new Map<string, Problem>();
  for (const problem of problems) {
    const key = problem.path ?? problem.message;
    if (
      (problemsByPath.get(key)?.severity ?? "info") === "info" &&
      problemsByPath.get(key)?.severity !== problem.severity
    ) {
      problemsByPath.set(key, problem);
    }
  }
  return [...problemsByPath.values()];
}

/**
 * Collects the Markdown files that `skill` refers to, at most two hops from its main file. Individually named files
 * consume the budget first, by hop and then in mention order. Directories and patterns follow, each whole or not at
 * all.
 */
export async function resolveReferences(skill: Skill, options: ReferenceOptions): Promise<ReferenceResolution> {
  const index = createFileIndex(skill.directory);
  const resolveTarget = createTargetResolver(skill, index);
  const [excluded, included] = [new Set(options.excluded), new Set(options.included)];
  const references: SkillReference[] = [];
  const omitted: OmittedReference[] = [];
  const problems: Problem[] = [];
  const visitedPaths = new Set([skill.file]);
  let remainingChars = options.budget;

  async function resolveMentions(
    files: readonly { path: string; text: string; hop: number }[],
  ): Promise<ResolvedMention[]> {
    const mentions: ResolvedMention[] = [];
    for (const { path: from, text, hop } of files) {
      for (const mention of findMentions(text)) {
        const target = await resolveTarget(mention, from);
        if (target) mentions.push({ mention, target, from, hop: hop + 1 });
      }
    }
    return mentions;
  }

  /** Reads the unvisited `paths`. Records unreadable and excluded files, and returns the others. */
  async function readUnvisitedFiles(paths: readonly string[], hop: 1 | 2): Promise<SkillReference[]> {
    const unvisitedPaths = paths.filter((path) => !visitedPaths.has(path));
    const entries = await Promise.all(
      unvisitedPaths.map(async (path) => ({ path, entry: await index.findEntry(path) })),
    );
    const realPaths = entries.map(({ path, entry }) => (entry?.kind === "file" ? entry.path : path));
    const newPaths = realPaths.filter((path) => !visitedPaths.has(path) && visitedPaths.add(path));
    const readResults = await mapConcurrently(newPaths, async (path) => ({
      path,
      result: await skill.directory.read(path),
    }));
    return readResults.flatMap(({ path, result }) => {
      if (!result.ok) {
        const code = result.problem.code === "too-large" ? "over-budget" : result.problem.code;
        problems.push(createWarning(code, result.problem.message, path));
        return [];
      }
      const { text, problems: commentProblems } = removeFileComments(normalizeFileText(result.value), path);
      problems.push(...commentProblems);
      if (!excluded.has(path)) return [{ path, hop, chars: text.length, text }];
      omitted.push({ path, chars: text.length, reason: "unticked" });
      return [];
    });
  }

  const getBudgetCost = ({ path, chars }: SkillReference) => (included.has(path) ? 0 : chars);
  const formatOverBudget = (subject: string, chars: number) =>
    `${subject} (${formatNumber(chars)} characters) did not fit: ${formatNumber(remainingChars)} of the budget of ${formatNumber(options.budget)} were left.`;
  const listMarkdownTargets = (mentions: readonly ResolvedMention[]) =>
    mentions.flatMap(({ target }) => (target?.kind === "file" && isMarkdownPath(target.path) ? [target.path] : []));

  function addReference(file: SkillReference): void {
    references.push(file);
    remainingChars -= getBudgetCost(file);
  }

  /** Adds the individually named files that fit the budget, and returns the mentions in them. */
  async function addNamedFiles(mentions: readonly ResolvedMention[], hop: 1 | 2): Promise<ResolvedMention[]> {
    const start = references.length;
    for (const file of await readUnvisitedFiles(listMarkdownTargets(mentions), hop)) {
      if (getBudgetCost(file) <= remainingChars) addReference(file);
      else {
        omitted.push({ path: file.path, chars: file.chars, reason: "over-budget" });
        problems.push(createWarning("over-budget", formatOverBudget(file.path, file.chars), file.path));
      }
    }
    return resolveMentions(references.slice(start));
  }

  async function addFileSets(mentions: readonly ResolvedMention[], hop: 1 | 2): Promise<ResolvedMention[]> {
    const start = references.length;
    const visitedTargets = new Set<MentionTarget>();
    for (const { mention, target } of mentions) {
      if (target?.kind !== "set" || visitedTargets.has(target)) continue;
      visitedTargets.add(target);
      const files = await readUnvisitedFiles(target.paths, hop);
      const chars = files.reduce((sum, file) => sum + getBudgetCost(file), 0);
      const fitsBudget = chars <= remainingChars;
      if (!fitsBudget) {
        const message = formatOverBudget(`The files of ${mention.path}`, chars);
        problems.push((mention.isSample ? createInfo : createWarning)("over-budget", message, mention.path));
      }
      for (const file of files) {
        if (fitsBudget || included.has(file.path)) addReference(file);
        else {
          omitted.push({ path: file.path, chars: file.chars, reason: "offered" });
          const message = `${file.path} was not sent: it is one of ${mention.path}, which did not fit as a whole.`;
          problems.push(createInfo("over-budget", message, file.path));
        }
      }
    }
    return resolveMentions(references.slice(start));
  }

  const firstHop = await resolveMentions([{ path: skill.file, text: skill.body, hop: 0 }]);
  const secondHop = await addNamedFiles(firstHop, 1);
  const thirdHop = await addNamedFiles(secondHop, 2);
  const secondHopFromSets = await addFileSets(firstHop, 1);
  const thirdHopFromSets = [
    await addNamedFiles(secondHopFromSets, 2),
    await addFileSets([...secondHop, ...secondHopFromSets], 2),
  ];
  const mentions = [firstHop, secondHop, secondHopFromSets, thirdHop, ...thirdHopFromSets].flat();

  const absentMentions = mentions.flatMap(({ mention, target }) => (target?.kind === "absent" ? mention : []));
  const isOutputPath = createOutputMatcher(absentMentions, skill.description);
  const reportedTargets = new Set<MentionTarget>();
  for (const resolvedMention of mentions) {
    const problem = getMentionProblem(resolvedMention, isOutputPath, skill.file);
    if (problem) problems.push(problem);
    const { target, from, mention } = resolvedMention;
    if (resolvedMention.hop <= 2 || reportedTargets.has(target)) continue;
    reportedTargets.add(target);
    const paths = target?.kind === "set" ? target.paths : listMarkdownTargets([resolvedMention]);
    for (const path of paths.filter((each) => !visitedPaths.has(each))) {
      const message = `${path} was not sent: it is more than two hops from the skill, through ${from}.`;
      problems.push(
        (target?.kind === "file" && !mention.isSample ? createWarning : createInfo)("too-deep", message, path),
      );
    }
  }
  return { references, omitted, problems: dedupeProblems([...problems, ...index.problems]) };
}
