import { appendToGroup } from "../../base/collections.ts";
import { createError, createWarning, type Problem } from "../../base/problem.ts";
import { DEFAULT_ROOT_NAME } from "../notes/names.ts";
import type { AuthoredNote } from "../notes/note.ts";

/** The levels of subagents that Claude Code allows by default, and the maximum observed with its limit raised. */
const DEFAULT_DELEGATION_DEPTH = 3;
const MAX_DELEGATION_DEPTH = 5;
/** Each description lists its ancestors, so the output size is quadratic in the depth. */
const MAX_TREE_DEPTH = 32;

export interface AgentNode {
  /** `note.path` is empty for the default root, which is generated if no note has `root: true`. */
  readonly note: AuthoredNote;
  readonly parent: AgentNode | null;
  readonly level: number;
  readonly children: readonly AgentNode[];
  readonly skills: readonly AuthoredNote[];
  readonly policies: readonly AuthoredNote[];
}

export interface AgentTree {
  readonly root: AgentNode;
  /** The root and its descendants, in pre-order. */
  readonly agents: readonly AgentNode[];
  readonly commands: readonly AuthoredNote[];
}

const DEFAULT_ROOT_NOTE: AuthoredNote = {
  path: "",
  kind: "agent",
  name: DEFAULT_ROOT_NAME,
  label: "Vault",
  description:
    "The way in to the skills and agents written in an Obsidian vault. Hands each task to the one that fits.",
  body: "Work out which skill or agent below fits the task, and use it. If none fits, do the task yourself.",
  parents: [],
  root: true,
  crosscutting: false,
  slot: "",
  hard: false,
  tools: null,
  passthrough: {},
  embedded: [],
};

export const findDeclaredRoot = (notes: readonly AuthoredNote[]): AuthoredNote | undefined =>
  notes.find((note) => note.kind === "agent" && note.root);

/** Returns the agents from the root down to `agent`, inclusive. */
export const getAncestorChain = (agent: AgentNode): AgentNode[] =>
  agent.parent ? [...getAncestorChain(agent.parent), agent] : [agent];

/**
 * Builds the tree from `notes`, which must be sorted by path. The notes in `rejectedPaths` already have an error and
 * are excluded. So are their descendants, each with an "unreachable" error.
 */
export function buildAgentTree(
  notes: readonly AuthoredNote[],
  rejectedPaths: ReadonlySet<string | undefined>,
  resolveLink: (target: string, sourcePath: string) => string | null,
): { tree: AgentTree; problems: Problem[] } {
  const problems: Problem[] = [];
  const declaredRoot = findDeclaredRoot(notes);
  const rootNote = declaredRoot && !rejectedPaths.has(declaredRoot.path) ? declaredRoot : DEFAULT_ROOT_NOTE;
  const notesByPath = new Map(notes.map((note) => [note.path, note]));

  function resolveParent({ path, kind, root, parents }: AuthoredNote): AuthoredNote | Problem {
    if (root && kind !== "agent")
      return createError("root-not-agent", `Only an agent can be the root. This is a ${kind}.`, path);
    if (root)
      return createError("root-duplicate", `${declaredRoot?.path} is the root already, and there is only one.`, path);
    const [target, ...extraTargets] = parents;
    if (target === undefined || kind === "command") return rootNote;
    if (extraTargets.length > 0)
      return createError("parent-multiple", `It has ${parents.length} parents. Keep one.`, path);
    const parentPath = resolveLink(target, path);
    if (parentPath === null)
      return createError("parent-unresolved", `Its parent [[${target}]] is not in the vault.`, path);
    const parent = notesByPath.get(parentPath);
    if (!parent)
      return createError("parent-unmarked", `Its parent ${parentPath} is not an agent among the authored notes.`, path);
    if (parent.kind === "agent") return parent;
    return createError(
      "parent-not-agent",
      `Its parent ${parentPath} is a ${parent.kind}, and only an agent can be a parent.`,
      path,
    );
  }

  const unattachedParents = new Map<AuthoredNote, AuthoredNote>();
  const childNotesByParent = new Map<AuthoredNote, AuthoredNote[]>();
  const commands: AuthoredNote[] = [];
  for (const note of notes) {
    if (note === declaredRoot) continue;
    const parent = resolveParent(note);
    if ("code" in parent) problems.push(parent);
    else if (rejectedPaths.has(note.path)) continue;
    else if (note.kind === "command") commands.push(note);
    else {
      unattachedParents.set(note, parent);
      appendToGroup(childNotesByParent, parent, note);
    }
  }

  const agents: AgentNode[] = [];
  function attachAgent(note: AuthoredNote, parent: AgentNode | null): AgentNode {
    const childNotes = childNotesByParent.get(note) ?? [];
    const filterByKind = (kind: AuthoredNote["kind"]) => childNotes.filter((childNote) => childNote.kind === kind);
    const level = parent ? parent.level + 1 : 0;
    const children: AgentNode[] = [];
    const agent = { note, parent, level, children, skills: filterByKind("skill"), policies: filterByKind("policy") };
    agents.push(agent);
    problems.push(...validateDepth(agent));
    for (const childNote of childNotes) unattachedParents.delete(childNote);
    for (const child of filterByKind("agent")) {
      if (level < MAX_TREE_DEPTH) children.push(attachAgent(child, agent));
      else
        problems.push(
          createError("depth-limit", `It is more than ${MAX_TREE_DEPTH} levels below the root.`, child.path),
        );
    }
    return agent;
  }
  const root = attachAgent(rootNote, null);
  return { tree: { root, agents, commands }, problems: [...problems, ...diagnoseUnattachedNotes(unattachedParents)] };
}

function validateDepth({ level, note }: AgentNode): Problem[] {
  const levelText = `It is at level ${level}`;
  if (level >= MAX_DELEGATION_DEPTH) {
    const message = `${levelText}, past the cap of ${MAX_DELEGATION_DEPTH} levels (0 to 4), so delegation will not reach it. Move it up.`;
    return [createWarning("depth-cap", message, note.path)];
  }
  if (level < DEFAULT_DELEGATION_DEPTH) return [];
  const remedy = `Move it up, or set CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH to ${level + 1}.`;
  return [
    createWarning(
      "depth-default",
      `${levelText}, and by default Claude Code delegates down to level 2. ${remedy}`,
      note.path,
    ),
  ];
}

/** Returns an error for each note that is not attached to the root: "cycle" if it is on one, else "unreachable". */
function diagnoseUnattachedNotes(parents: ReadonlyMap<AuthoredNote, AuthoredNote>): Problem[] {
  const cycleMembers = new Set<AuthoredNote>();
  const traversalStarts = new Map<AuthoredNote, AuthoredNote>();
  for (const start of parents.keys()) {
    let note: AuthoredNote | undefined = start;
    for (; note && !traversalStarts.has(note); note = parents.get(note)) traversalStarts.set(note, start);
    if (!note || traversalStarts.get(note) !== start) continue;
    for (; note && !cycleMembers.has(note); note = parents.get(note)) cycleMembers.add(note);
  }
  return [...parents].map(([note, parent]) =>
    cycleMembers.has(note)
      ? createError("cycle", `It is its own ancestor, through its parent ${parent.path}.`, note.path)
      : createError(
          "unreachable",
          `It does not reach the root, because its parent ${parent.path} is left out.`,
          note.path,
        ),
  );
}

/** Returns every note in the tree except the default root. */
export const listTreeNotes = ({ agents, commands }: AgentTree): AuthoredNote[] =>
  [...agents.flatMap(({ note, skills, policies }) => [note, ...skills, ...policies]), ...commands].filter(
    (note) => note.path !== "",
  );
