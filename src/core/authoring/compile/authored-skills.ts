import type { Problem, Result } from "../../base/problem.ts";
import { createMemoryDirectory, type SandboxedDirectory } from "../../filesystem/sandboxed-directory.ts";
import type { LoadedSkills } from "../../skills/catalog.ts";
import { parseSkill } from "../../skills/skill.ts";
import type { AuthoredNote } from "../notes/note.ts";
import { isError } from "../report.ts";
import type { VaultAnalysis } from "./analysis.ts";
import { compileSkill } from "./emit.ts";

/** A skill's supporting files, keyed by their paths relative to its SKILL.md. */
export interface SupportingFileTexts {
  readonly files: Readonly<Record<string, string>>;
  /** The cause for each path that cannot be read at present. The empty path means the whole directory. */
  readonly unavailable: ReadonlyMap<string, Problem>;
}

/** Calls `loadTexts` on first access: supporting files can need a download, which must not delay listing the skills. */
function createLazyDirectory(
  location: string,
  text: string,
  loadTexts: () => Promise<SupportingFileTexts>,
): SandboxedDirectory {
  let loading: Promise<{ directory: SandboxedDirectory; unavailable: SupportingFileTexts["unavailable"] }> | undefined;
  async function runInDirectory<T>(
    path: string,
    operation: (directory: SandboxedDirectory) => Promise<Result<T>>,
  ): Promise<Result<T>> {
    const { directory, unavailable } = await (loading ??= loadTexts().then(({ files, unavailable }) => {
      const placeholders = Object.fromEntries([...unavailable.keys()].filter(Boolean).map((path) => [path, ""]));
      return {
        directory: createMemoryDirectory(location, { ...placeholders, ...files, "SKILL.md": text }),
        unavailable,
      };
    }));
    const problem = unavailable.get(path);
    return problem ? { ok: false, problem } : operation(directory);
  }
  return {
    location,
    list: (directoryPath) => runInDirectory(directoryPath, (directory) => directory.list(directoryPath)),
    read: (path) => runInDirectory(path, (directory) => directory.read(path)),
  };
}

/**
 * Returns a function that lists the authored skills. Each is parsed from the text that an export would write, and its
 * directory contains only the files that the exported directory would, so it cannot read the rest of the vault.
 */
export function createAuthoredSkillLister({
  tree,
  problems,
}: VaultAnalysis): (loadSupportingTexts: (skill: AuthoredNote) => Promise<SupportingFileTexts>) => LoadedSkills {
  const parsedSkills = tree.agents.flatMap((agent) =>
    agent.skills.map((note) => {
      const { text } = compileSkill(note, agent);
      const input = { text, file: "SKILL.md", source: "authored", path: note.path, fallbackName: note.name };
      return { note, text, skill: parseSkill({ ...input, directory: createMemoryDirectory(note.path, {}) }).skill };
    }),
  );
  return (loadSupportingTexts) => ({
    skills: parsedSkills.map(({ note, text, skill }) => ({
      ...skill,
      embedded: note.embedded,
      directory: createLazyDirectory(note.path, text, () => loadSupportingTexts(note)),
    })),
    problems: problems.filter((problem) => isError(problem) || problem.code.startsWith("embed-")),
  });
}
