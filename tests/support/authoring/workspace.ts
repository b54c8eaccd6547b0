import { mkdtemp, readdir, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parse } from "yaml";
import { createNodeHost } from "../../../scripts/node-host.ts";
import type { ExportPolicy } from "../../../src/core/authoring/export/policies.ts";
import { createAuthoringService } from "../../../src/core/authoring/service.ts";
import { authoringSettingsSchema, type AuthoringSettings } from "../../../src/core/authoring/settings.ts";
import type { Problem, Result } from "../../../src/core/base/problem.ts";
import { splitFrontMatter } from "../../../src/core/markdown/front-matter.ts";
import { createDiskExporter } from "../../../src/hosts/node/disk-exporter.ts";
import { loadDiskVault } from "../../../src/hosts/node/disk-vault.ts";
import type { NodeHost } from "../../../src/hosts/node/host.ts";
import { writeFiles, type FileContents } from "../write-files.ts";

/** Returns the text of each file under `directory` by relative path, sorted. A missing directory has no files. */
export async function readFiles(directory: string): Promise<Record<string, string>> {
  const entries = await readdir(directory, { recursive: true, withFileTypes: true }).catch(() => []);
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const texts = await Promise.all(paths.sort().map((path) => readFile(path, "utf8")));
  return Object.fromEntries(paths.map((path, index) => [relative(directory, path), texts[index] ?? ""]));
}

/** Uses a different YAML parser from the one that wrote `text`. */
export const parseFrontMatterYaml = (text: string) => parse(splitFrontMatter(text).head.replace(/^---\n|---\n$/g, ""));

export const formatProblemCodes = ({ problems }: { problems: readonly Problem[] }) =>
  problems.map(({ severity, code, path }) => `${severity} ${code} ${path ?? ""}`.trim());

export function unwrapResult<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(result.problem.message);
  return result.value;
}

const temporaryRoots: string[] = [];

export const removeWorkspaces = () =>
  Promise.all(temporaryRoots.splice(0).map((root) => rm(root, { recursive: true, force: true })));

(globalThis as { afterEach?: (hook: () => Promise<unknown>) => void }).afterEach?.(removeWorkspaces);

/** Creates a vault and a home directory in a temporary directory, with authoring enabled for the whole vault. */
export async function createWorkspace(notes: FileContents, overrides: Partial<AuthoringSettings> = {}) {
  const root = await realpath(await mkdtemp(join(tmpdir(), "skill-runner-authoring-")));
  temporaryRoots.push(root);
  const [home, vault] = [join(root, "home"), join(root, "vault")];
  await Promise.all([writeFiles(home, {}), writeFiles(vault, notes)]);
  const state: { node: NodeHost; settings: AuthoringSettings } = {
    node: createNodeHost(home),
    settings: authoringSettingsSchema.parse({ scope: "vault", ...overrides }),
  };
  const authoring = createAuthoringService({
    getSettings: () => state.settings,
    openVault: async () => ({
      vault: await loadDiskVault(createNodeHost(home), vault),
      sourceDirectories: ["_skills"],
    }),
    loadExporter: async () => createDiskExporter(state.node, vault),
    editNote: async (path, edit) => writeFile(join(vault, path), edit(await readFile(join(vault, path), "utf8"))),
  });
  const outputDirectory = join(home, ".claude/skills/vault-skills");
  return {
    root,
    home,
    vault,
    outputDirectory,
    state,
    authoring,
    updateSettings: (change: Partial<AuthoringSettings>) => void (state.settings = { ...state.settings, ...change }),
    writeNotes: (files: FileContents) => writeFiles(vault, files),
    readOutput: () => readFiles(outputDirectory),
    analyzeNotes: async () => unwrapResult(await authoring.analyzeNotes()),
    planExport: async () => unwrapResult(await authoring.planExport({ kind: "export" })),
    exportNotes: async (policy?: ExportPolicy) => unwrapResult(await authoring.exportNotes({ kind: "export" }, policy)),
    exportRelease: async (version?: string) => unwrapResult(await authoring.exportNotes({ kind: "release", version })),
  };
}

export const confirmAllConflicts: ExportPolicy = () => [];
