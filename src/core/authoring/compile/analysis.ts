import { createInfo, createWarning, type Problem } from "../../base/problem.ts";
import { collectNotes } from "../notes/collect.ts";
import type { NoteConvention, NoteKind } from "../notes/convention.ts";
import { validateNoteNames, validatePluginName } from "../notes/names.ts";
import { isManualOnly, type AuthoredNote } from "../notes/note.ts";
import type { VaultSnapshot } from "../notes/vault.ts";
import { isError, sortProblems, type NoteCounts } from "../report.ts";
import type { AuthoringScope } from "../settings.ts";
import { formatDescription } from "./emit.ts";
import { buildAgentTree, findDeclaredRoot, listTreeNotes, type AgentTree } from "./tree.ts";

export interface VaultAnalysis {
  /** Every marked note, including those that an error excludes from `tree`. */
  readonly notes: readonly AuthoredNote[];
  readonly tree: AgentTree;
  readonly counts: NoteCounts;
  /** Sorted by severity, errors first, and then by path. */
  readonly problems: readonly Problem[];
}

function createPreloadProblem({ path, parents }: AuthoredNote): Problem {
  const message = 'Claude Code does not preload a skill with "disable-model-invocation". It is only run by hand.';
  return (parents.length > 0 ? createWarning : createInfo)("cannot-preload", message, path);
}

/** The limit of the Agent Skills format. */
const MAX_DESCRIPTION_CHARS = 1024;

/** Measures each skill's description as it is exported, with the labels of its agents. */
const validateDescriptionLengths = ({ agents }: AgentTree): Problem[] =>
  agents.flatMap((agent) =>
    agent.skills.flatMap((skill) => {
      const charCount = [...formatDescription(skill, agent)].length;
      if (charCount <= MAX_DESCRIPTION_CHARS) return [];
      const message = `Its exported description has ${charCount} characters, and other skill runners refuse more than ${MAX_DESCRIPTION_CHARS}. Shorten it.`;
      return createWarning("description-too-long", message, skill.path);
    }),
  );

export async function analyzeVault(
  vault: VaultSnapshot,
  scope: AuthoringScope,
  settings: NoteConvention & { readonly pluginName: string },
): Promise<VaultAnalysis> {
  const { notes, problems: collectionProblems } = await collectNotes(vault, scope, settings);
  const filterByKind = (...kinds: NoteKind[]) => notes.filter((note) => kinds.includes(note.kind));
  const namespaces = [filterByKind("skill", "command"), filterByKind("agent")];
  const noteProblems = [
    ...collectionProblems,
    ...namespaces.flatMap((namespace) => validateNoteNames(namespace, findDeclaredRoot(notes) !== undefined)),
  ];
  const rejectedPaths = new Set(noteProblems.filter(isError).map(({ path }) => path));
  const { tree, problems: treeProblems } = buildAgentTree(notes, rejectedPaths, (target, sourcePath) =>
    vault.resolveLink(target, sourcePath),
  );

  const treeNotes = listTreeNotes(tree);
  const countNotes = (kind: NoteKind) => treeNotes.filter((note) => note.kind === kind).length;
  const manualSkills = treeNotes.filter((note) => note.kind === "skill" && isManualOnly(note));
  const pluginNameProblem = validatePluginName(settings.pluginName);
  return {
    notes,
    tree,
    counts: {
      skills: countNotes("skill"),
      agents: countNotes("agent"),
      policies: countNotes("policy"),
      commands: countNotes("command"),
    },
    problems: sortProblems([
      ...(pluginNameProblem ? [pluginNameProblem] : []),
      ...noteProblems,
      ...treeProblems,
      ...validateDescriptionLengths(tree),
      ...manualSkills.map(createPreloadProblem),
    ]),
  };
}
