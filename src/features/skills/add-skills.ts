import { Notice, type App } from "obsidian";
import { getBaseName, getDirectoryName, getNameKey, joinPath } from "../../core/base/paths.ts";
import {
  createError,
  createFailure,
  createSuccess,
  createWarning,
  getErrorMessage,
  type Problem,
  type Result,
} from "../../core/base/problem.ts";
import { toSkillDirectoryName } from "../../core/filesystem/file-names.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import { findSkill } from "../../core/skills/catalog.ts";
import { planImport } from "../../core/skills/import/import-plan.ts";
import { checkArchiveSize } from "../../core/skills/import/zip.ts";
import { parseVaultDirectory } from "../../core/skills/settings.ts";
import { renderStarterSkill } from "../../core/skills/starter.ts";
import type { SkillCatalog } from "../../hosts/obsidian/skill-catalog.ts";
import { notifyProblems } from "../components/notices.ts";
import { openImportModal, type ImportItem } from "./import-modal.ts";
import { openNewSkillModal } from "./new-skill-modal.ts";

interface AddSkillDependencies {
  readonly app: App;
  readonly store: SettingsStore;
  readonly catalog: SkillCatalog;
  /** Called after skills were written. */
  readonly onSkillsChanged: () => void;
}

function getSkillsDirectory(store: SettingsStore): Result<string> {
  const path = parseVaultDirectory(store.get().skills.vaultFolder);
  return path
    ? createSuccess(path)
    : createFailure("no-folder", "Choose a skills folder inside the vault first, in the settings.");
}

/**
 * Maps the name key of each entry of `directory` to its path. Most file systems treat `Tone` and `tone` as one name.
 */
async function listPathsByNameKey({ vault: { adapter } }: App, directory: string): Promise<Map<string, string>> {
  if (!(await adapter.exists(directory))) return new Map();
  const { files, folders } = await adapter.list(directory);
  return new Map([...files, ...folders].map((path) => [getNameKey(getBaseName(path)), path]));
}

async function writeImportedSkill(app: App, { skill, path, exists }: ImportItem): Promise<Problem | null> {
  const { adapter } = app.vault;
  let trashNote = "";
  try {
    const existingPath = (await listPathsByNameKey(app, getDirectoryName(path))).get(getNameKey(skill.directoryName));
    if (existingPath && !exists)
      return createError("exists", `${existingPath} appeared meanwhile, and was left as it is.`, path);
    if (existingPath) {
      // Trash the existing directory instead of writing into it: it may be a link to a directory outside the vault.
      await adapter.trashLocal(existingPath);
      trashNote = " The earlier folder is in the vault's .trash folder.";
    }
    for (const parentPath of new Set(skill.files.map((file) => getDirectoryName(joinPath(path, file.path)))))
      await adapter.mkdir(parentPath);
    for (const file of skill.files) await adapter.writeBinary(joinPath(path, file.path), file.bytes.slice().buffer);
    return null;
  } catch (error) {
    return createError("not-written", `${path} was not imported: ${getErrorMessage(error)}.${trashNote}`, path);
  }
}

async function previewImport(
  { app, store, catalog, onSkillsChanged }: AddSkillDependencies,
  file: File,
): Promise<Result<null>> {
  const directory = getSkillsDirectory(store);
  if (!directory.ok) return directory;
  const sizeCheck = checkArchiveSize(file.size);
  if (!sizeCheck.ok) return sizeCheck;
  const plan = planImport(file.name, new Uint8Array(await file.arrayBuffer()));
  if (!plan.ok) return plan;
  const [contents, { skills }] = await Promise.all([listPathsByNameKey(app, directory.value), catalog.list()]);
  const items = plan.value.skills.map((skill) => ({
    skill,
    path: joinPath(directory.value, skill.directoryName),
    exists: contents.has(getNameKey(skill.directoryName)),
    sameNamePath: findSkill(skills, skill.name)?.path,
  }));

  async function writeSelectedSkills(selectedItems: readonly ImportItem[]): Promise<void> {
    const [importedNames, problems]: [string[], Problem[]] = [[], []];
    for (const item of selectedItems) {
      const problem = await writeImportedSkill(app, item);
      if (problem) problems.push(problem);
      else importedNames.push(item.skill.name);
    }
    if (importedNames.length > 0)
      new Notice(`Imported ${importedNames.length > 3 ? `${importedNames.length} skills` : importedNames.join(", ")}.`);
    notifyProblems(problems, "Import");
    onSkillsChanged();
  }

  openImportModal(
    app,
    { fileName: file.name, items, problems: plan.value.problems },
    (items) => void writeSelectedSkills(items),
  );
  return createSuccess(null);
}

export async function importSkills(dependencies: AddSkillDependencies, file: File): Promise<void> {
  const preview = await previewImport(dependencies, file).catch((error) =>
    createFailure("unreadable", getErrorMessage(error), file.name),
  );
  if (!preview.ok) notifyProblems([preview.problem], "Nothing was imported");
}

export function openNewSkillDialog({ app, store, catalog, onSkillsChanged }: AddSkillDependencies): void {
  async function createSkill(inputName: string, purpose: string, isConfirmed: boolean): Promise<Problem | null> {
    const directory = getSkillsDirectory(store);
    if (!directory.ok) return directory.problem;
    const name = toSkillDirectoryName(inputName);
    if (name === "") return createError("bad-name", "Give the skill a name with a letter or a digit.");
    const contents = await listPathsByNameKey(app, directory.value);
    const existingPath = contents.get(name) ?? contents.get(`${name}.md`);
    if (existingPath) return createError("exists", `${existingPath} exists. Choose another name.`);
    const namesake = findSkill((await catalog.list()).skills, name);
    if (namesake?.source === "vault")
      return createError("exists", `${namesake.path} is already called "${name}". Choose another name.`);
    if (namesake && !isConfirmed)
      return createWarning(
        "shadowed",
        `${namesake.path} is also called "${name}". The new skill would be used instead.`,
      );
    const path = `${directory.value}/${name}/SKILL.md`;
    await app.vault.adapter.mkdir(getDirectoryName(path));
    await app.vault.create(path, renderStarterSkill(name, purpose));
    onSkillsChanged();
    // The Vault API has no files under a directory whose name starts with a dot.
    const file = app.vault.getFileByPath(path);
    if (file) await app.workspace.getLeaf("tab").openFile(file);
    else new Notice(`Created ${path}.`);
    return null;
  }
  openNewSkillModal(app, (name, purpose, isConfirmed) =>
    createSkill(name, purpose, isConfirmed).catch((error) =>
      createError("not-written", `The skill was not created: ${getErrorMessage(error)}`),
    ),
  );
}
