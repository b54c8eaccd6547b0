/** The sources of a `run`: `--source`, and with `--vault` the skill's standing notes and the links of `--instruction`. */
import { getNameKey, getRelativePath, removeMarkdownExtension, toForwardSlashes } from "../../core/base/paths.ts";
import { createFailure, createInfo, createSuccess, type Problem, type Result } from "../../core/base/problem.ts";
import { MAX_FILE_BYTES, tryFileOperation } from "../../core/filesystem/file-system.ts";
import {
  createOversizeFailure,
  listSourceProblems,
  loadSources,
  type NoteSource,
  type SourceReader,
} from "../../core/generation/sources/load-sources.ts";
import {
  getSourceKey,
  listStandingLinks,
  parseTypedLinks,
  type SourceLink,
} from "../../core/generation/sources/source-links.ts";
import type { SkillSettings } from "../../core/skills/settings.ts";
import type { Skill } from "../../core/skills/skill.ts";
import type { NodeHost } from "../../hosts/node/host.ts";
import type { CliArguments } from "../arguments.ts";
import { readInput } from "../input.ts";
import type { Terminal } from "../terminal.ts";

/** Resolves links to absolute paths, as they resolve in the file at `notePath`. */
async function openVaultReader(node: NodeHost, vaultPath: string, notePath?: string): Promise<SourceReader> {
  const { loadDiskVault } = await import("../../hosts/node/disk-vault.ts");
  const root = await node.fs.realpath(vaultPath);
  const vault = await loadDiskVault(node, root);
  const toVaultPath = (path: string) => getRelativePath(toForwardSlashes(root), toForwardSlashes(path)) ?? "";
  const sourcePath = toVaultPath(notePath ? await node.fs.realpath(notePath).catch(() => "") : "");
  return {
    resolveLink(target) {
      const path = vault.resolveLink(target, sourcePath);
      return path ? node.path.join(root, path) : null;
    },
    async readNote(path) {
      const size = (await node.fs.stat(path).catch(() => null))?.size ?? 0;
      if (size > MAX_FILE_BYTES) return createOversizeFailure(path);
      const note = await vault.readNote(toVaultPath(path));
      if (!note.ok) return note;
      const { encodingProblem, rawFrontMatter } = note.value;
      return encodingProblem
        ? { ok: false, problem: encodingProblem }
        : createSuccess(rawFrontMatter + note.value.parse().body);
    },
  };
}

/** Reads `value` as a file's path, with an optional `#Heading` or `#^block`. Null if there is no such file. */
async function findSourceFile({ fs }: NodeHost, value: string): Promise<{ path: string; subpath: string } | null> {
  const isFile = async (path: string) => (await fs.stat(path).catch(() => null))?.isFile() === true;
  for (let end = value.length; end > 0; end = value.lastIndexOf("#", end - 1)) {
    const path = value.slice(0, end);
    if (await isFile(path)) return { path: await fs.realpath(path), subpath: value.slice(end) };
  }
  return null;
}

/** Fails if a `--source` cannot be read. Any other source that is left out is a warning in `problems`. */
export async function loadCliSources(
  terminal: Terminal,
  { values, operands }: CliArguments,
  skill: Skill,
  settings: SkillSettings,
): Promise<Result<{ sources: NoteSource[]; problems: Problem[] }>> {
  const { node } = terminal;
  const { vault, instruction = "", source: flagValues = [] } = values;
  const typedLinks = parseTypedLinks(instruction);
  const vaultLinks = vault === undefined ? [] : [...listStandingLinks(skill, settings), ...typedLinks];
  const files = await Promise.all(flagValues.map((value) => findSourceFile(node, value)));
  const namedLinks = flagValues.map(
    (value): SourceLink => parseTypedLinks(value)[0] ?? { link: value, origin: "typed" },
  );

  // The model gets a file's name, not its directory. Each name is distinct from every other link.
  const linkedNotes = [...vaultLinks, ...namedLinks.filter((_, index) => !files[index])];
  const usedNames = new Set(linkedNotes.map((link) => getSourceKey(link).replace(/#.*/, "")));
  const filePaths = new Map<string, string>();
  const flagLinks = namedLinks.map((namedLink, index): SourceLink => {
    const file = files[index];
    if (!file) return namedLink;
    const baseName = removeMarkdownExtension(node.path.basename(file.path)).replaceAll("#", " ");
    let name = baseName;
    for (let suffix = 2; usedNames.has(getNameKey(name)); suffix++) name = `${baseName} ${suffix}`;
    usedNames.add(getNameKey(name));
    filePaths.set(name, file.path);
    return { link: name + file.subpath, origin: "typed" };
  });

  const notePath = operands.length === 2 ? operands[1] : undefined;
  const vaultReader =
    vault !== undefined && linkedNotes.length > 0
      ? await tryFileOperation(openVaultReader(node, vault, notePath), vault)
      : createSuccess(null);
  if (!vaultReader.ok) return vaultReader;
  const isFlagFile = (path: string) => [...filePaths.values()].includes(path);
  const reader: SourceReader = {
    resolveLink: (target) => filePaths.get(target) ?? vaultReader.value?.resolveLink(target) ?? null,
    isTextFile: isFlagFile,
    readNote: (path) =>
      vaultReader.value && !isFlagFile(path)
        ? vaultReader.value.readNote(path)
        : readInput(terminal, path, MAX_FILE_BYTES),
  };
  const sources = await loadSources([...vaultLinks, ...flagLinks], { reader, budget: settings.sourceBudget });

  for (const [index, flagLink] of flagLinks.entries()) {
    const { path, problem } = sources.find((source) => getSourceKey(source) === getSourceKey(flagLink)) ?? {};
    if (!problem || ["source-over-budget", "source-empty"].includes(problem.code)) continue;
    const reason = path
      ? problem.message
      : `no such file${vault === undefined ? "" : `, and no such note in ${vault}`}.`;
    return createFailure(problem.code, `Cannot read --source "${flagValues[index]}": ${reason}`);
  }
  const unresolvedLinks = vault === undefined ? typedLinks.filter(({ link }) => !filePaths.has(link)) : [];
  const notices = unresolvedLinks.map(({ link }) =>
    createInfo("source-no-vault", `The note of [[${link}]] is not sent. Add --vault DIR, or pass it with --source.`),
  );
  return createSuccess({ sources, problems: [...listSourceProblems(sources), ...notices] });
}
