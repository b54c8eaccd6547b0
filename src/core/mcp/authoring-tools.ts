import * as z from "zod/mini";
import { createProfileResolver } from "../authoring/compile/agent-prompt.ts";
import { emitPluginFiles } from "../authoring/compile/emit.ts";
import { listTreeNotes, type AgentTree } from "../authoring/compile/tree.ts";
import type { ExportPlan, ExportResult } from "../authoring/export/exporter.ts";
import { NOTE_KINDS } from "../authoring/notes/convention.ts";
import { isError, RELOAD_REMINDER } from "../authoring/report.ts";
import type { AuthoringService } from "../authoring/service.ts";
import type { AuthoringSettings } from "../authoring/settings.ts";
import { createFailure, createSuccess, type Problem, type Result } from "../base/problem.ts";
import { defineMcpTool, type McpTool, type McpToolOutput } from "./tool.ts";

type McpToolResult = Result<McpToolOutput>;

const createStringSchema = (description: string) => z.string().check(z.describe(description));

const mapResult = <T>(result: Result<T>, describeValue: (value: T) => McpToolOutput): McpToolResult =>
  result.ok ? createSuccess(describeValue(result.value)) : result;

const summarizeProblems = (problems: readonly Problem[]) => ({
  ok: !problems.some(isError),
  errors: problems.filter(isError),
  warnings: problems.filter((problem) => !isError(problem)),
});

const listTreeNodes = ({ agents }: AgentTree) =>
  agents.flatMap(({ note, parent, level, skills, children }) => [
    {
      name: note.name,
      kind: "agent",
      path: note.path || null,
      parent: parent?.note.name ?? null,
      level,
      skills: skills.map(({ name }) => name),
      children: children.map((child) => child.note.name),
      crosscutting: note.crosscutting,
    },
    ...skills.map(({ name, path }) => ({
      name,
      kind: "skill",
      path,
      parent: note.name,
      level: level + 1,
      skills: [],
      children: [],
      crosscutting: false,
    })),
  ]);

const listRemovedPaths = ({ files }: ExportPlan) =>
  files.filter(({ status }) => status === "removed").map(({ path }) => path);

function summarizeExport(result: ExportResult): McpToolOutput {
  const { completed, analysis, problems, outputDirectory: outputDir, conflicts } = result;
  if (!completed) {
    const remedy =
      conflicts.length > 0 ? "Only the user can confirm a conflict, in Obsidian." : "Fix the errors first.";
    return { ...summarizeProblems(problems), outputDir, note: `The export was not done. ${remedy}` };
  }
  const { skills, agents, commands } = analysis.counts;
  const exportCounts = {
    skills,
    agents,
    commands,
    assets: result.supportingFileCount,
    removed: listRemovedPaths(result).length,
  };
  return { ...summarizeProblems(problems), ...exportCounts, outputDir, note: RELOAD_REMINDER };
}

function listPolicyAssignments(tree: AgentTree) {
  const resolveProfile = createProfileResolver(tree);
  const agentsByPolicy = new Map(
    tree.agents.flatMap(({ policies }) => policies.map((policy) => [policy, [] as string[]])),
  );
  for (const agent of tree.agents) {
    for (const policy of resolveProfile(agent).policies) agentsByPolicy.get(policy)?.push(agent.note.name);
  }
  return [...agentsByPolicy].map(([{ path, hard }, agents]) => ({ path, hard, agents }));
}

function createExportPreview(
  plan: ExportPlan,
  settings: AuthoringSettings,
  { name, content }: { name?: string; content?: boolean },
): McpToolResult {
  const { tree, counts } = plan.analysis;
  const matchesName = (path: string) => name === undefined || [name, `${name}.md`].includes(path.split("/")[1] ?? "");
  const files = plan.files.filter(({ path }) => matchesName(path));
  const summary = summarizeProblems(plan.problems);
  if (summary.ok && files.length === 0) return createFailure("missing", `The export has nothing called "${name}".`);
  const textsByPath = new Map(content ? emitPluginFiles(tree, settings).map((file) => [file.path, file.text]) : []);
  return createSuccess({
    ...summary,
    counts,
    outputDir: plan.outputDirectory,
    files: files.map((file) => ({ ...file, content: textsByPath.get(file.path) })),
    removed: listRemovedPaths(plan),
    conflicts: plan.conflicts.map(({ code, path, message }) => ({ code, path, message })),
    policies: listPolicyAssignments(tree),
    embeds: listTreeNotes(tree).flatMap(({ path, embedded }) => (embedded.length > 0 ? { path, embedded } : [])),
  });
}

export const createAuthoringTools = (authoring: AuthoringService, getSettings: () => AuthoringSettings): McpTool[] => [
  defineMcpTool({
    name: "vault_skills_validate",
    description: "Checks the vault's skill, agent, policy and command notes. Any error blocks an export.",
    input: z.strictObject({}),
    writes: false,
    run: async () =>
      mapResult(await authoring.validateNotes(), ({ problems, counts }) => ({
        ...summarizeProblems(problems),
        counts,
      })),
  }),
  defineMcpTool({
    name: "vault_skills_tree",
    description:
      "Lists the agents and skills, with each one's note, parent and level. A note with an error is left out.",
    input: z.strictObject({}),
    writes: false,
    run: async () =>
      mapResult(await authoring.validateNotes(), ({ tree, counts, problems }) => ({
        counts,
        tree: listTreeNodes(tree),
        errors: problems.filter(isError),
      })),
  }),
  defineMcpTool({
    name: "vault_skills_preview",
    description: "Shows what an export would add, change and remove, and which agents get each policy. Writes nothing.",
    input: z.strictObject({
      name: z.optional(createStringSchema("Only the files of the skill, agent or command of this name.")),
      content: z.optional(z.boolean().check(z.describe("Include the text of each compiled file."))),
    }),
    writes: false,
    async run(args) {
      const plan = await authoring.planExport({ kind: "export" });
      return plan.ok ? createExportPreview(plan.value, getSettings(), args) : plan;
    },
  }),
  defineMcpTool({
    name: "vault_skills_export",
    description: "Compiles the notes into the Claude Code plugin. Writes nothing if there is an error or a conflict.",
    input: z.strictObject({}),
    writes: true,
    run: async () => mapResult(await authoring.exportNotes({ kind: "export" }), summarizeExport),
  }),
  defineMcpTool({
    name: "vault_skills_release",
    description: "Exports into the git checkout chosen in the settings, and stamps the version. Runs no git command.",
    input: z.strictObject({ version: createStringSchema("Three numbers, such as 1.2.0.") }),
    writes: true,
    run: async ({ version }) =>
      mapResult(await authoring.exportNotes({ kind: "release", version }), (result) => ({
        ...summarizeExport(result),
        version,
        previous: result.previousVersion,
      })),
  }),
  defineMcpTool({
    name: "vault_skills_mark",
    description: "Marks an existing note as a skill, agent, policy or command. Its other properties are kept.",
    input: z.strictObject({
      path: createStringSchema("The note's path in the vault, with .md."),
      type: z.enum(NOTE_KINDS),
      parent: z.optional(
        createStringSchema("An agent's note or name. Empty: the root. Left out: the parent stays as it is."),
      ),
      description: z.optional(createStringSchema("What it does, and when to use it.")),
    }),
    writes: true,
    run: async ({ path, type, ...rest }) =>
      mapResult(await authoring.markNote(path.normalize(), { kind: type, ...rest }), ({ parent, replaced }) => ({
        marked: path,
        type,
        parent: parent && `[[${parent}]]`,
        ...(replaced.length > 0 && { replaced }),
      })),
  }),
];
