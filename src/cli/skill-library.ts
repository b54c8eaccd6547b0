import { getAuthoringDirectory } from "../core/authoring/settings.ts";
import { createFailure, createSuccess, type Problem, type Result } from "../core/base/problem.ts";
import { findSkill, listSkills, type SkillListing } from "../core/skills/catalog.ts";
import type { ExpectedChange } from "../core/skills/expected-changes.ts";
import type { OutputKind } from "../core/skills/output/kind.ts";
import { resolveReferences, type ReferenceResolution } from "../core/skills/references/resolver.ts";
import {
  getExpectedChanges,
  getOutputKind,
  getSkillPreference,
  skillSettingsSchema,
  type SkillSettings,
  worksByBlock,
} from "../core/skills/settings.ts";
import type { Skill } from "../core/skills/skill.ts";
import { createBuiltInSource } from "../core/skills/sources/built-in.ts";
import { createDiskSources, loadSkillAtPath } from "../hosts/node/skill-sources.ts";
import type { CliArguments } from "./arguments.ts";
import type { Terminal } from "./terminal.ts";
import { isDirectory, loadVaultSettings } from "./vault.ts";

export interface OpenedSkill {
  readonly skill: Skill;
  readonly resolution: ReferenceResolution;
  /** From `--changes`, the vault's settings or the skill, in that order of precedence. */
  readonly expectedChanges: readonly ExpectedChange[];
  readonly worksByBlock: boolean;
  /** From `--output`, the vault's settings, the skill's declaration or the guess, in that order of precedence. */
  readonly outputKind: OutputKind;
  readonly problems: Problem[];
}

export interface SkillLibrary {
  /** Those of `--vault`, or the defaults. */
  readonly settings: SkillSettings;
  list(): Promise<SkillListing>;
  /** Loads a skill and resolves its references. `problems` contains the problems of both steps. */
  open(nameOrPath: string): Promise<Result<OpenedSkill>>;
}

export async function openSkillLibrary(
  terminal: Terminal,
  { values, numbers, expectedChanges, outputKind }: CliArguments,
): Promise<Result<SkillLibrary>> {
  const { node } = terminal;
  const configDir = values["config-dir"] ?? terminal.configDir;
  const vault = values.vault === undefined ? null : { path: values.vault, configDir };
  const stored = vault && (await loadVaultSettings(node, vault));
  if (stored && !stored.ok) return stored;
  const settings = stored?.value.skills ?? skillSettingsSchema.parse({});

  const isSourceEnabled = (source: string) => !values.skills && !settings.disabledSources.includes(source);

  /** Uses the plugin's order of precedence: the authored source follows the vault source. */
  async function loadListing(): Promise<SkillListing> {
    const isAuthoring =
      vault && stored?.ok && isSourceEnabled("authored") && getAuthoringDirectory(stored.value.authoring) !== null;
    const authored = isAuthoring
      ? await (await import("./commands/authoring.ts")).loadAuthoredSource(node, vault)
      : null;
    const isOwnExport = authored?.isOwnExport;
    const sources = await createDiskSources(node, { vault: values.vault, only: values.skills, settings, isOwnExport });
    if (authored) sources.splice(isSourceEnabled("vault") ? 1 : 0, 0, authored);
    return listSkills(
      isSourceEnabled("built-in") ? [...sources, createBuiltInSource(terminal.builtInSkills)] : sources,
    );
  }

  let listing: Promise<SkillListing> | undefined;
  const list = () => (listing ??= loadListing());

  async function findByNameOrPath(nameOrPath: string): Promise<Result<{ skill: Skill; problems: Problem[] }>> {
    if (/[\\/]|^\.\.?$/.test(nameOrPath)) return loadSkillAtPath(node, nameOrPath, values.vault);
    const { skills, problems } = await list();
    const skill = findSkill(skills, nameOrPath);
    if (skill) return createSuccess({ skill, problems: problems.filter((problem) => problem.path === skill.path) });
    if (await node.fs.stat(nameOrPath).catch(() => null)) return loadSkillAtPath(node, nameOrPath, values.vault);
    return createFailure(
      "no-skill",
      `There is no skill called "${nameOrPath}". Run "skill-runner list" to see the available skills.`,
    );
  }

  /** Detects a vault that `--vault` does not name. The location of a skill that is not on disk is relative. */
  const isVaultRoot = async (location: string) =>
    node.path.isAbsolute(location) && (await isDirectory(node, node.path.join(location, configDir)));

  return createSuccess({
    settings,
    list,
    async open(nameOrPath) {
      const found = await findByNameOrPath(nameOrPath);
      if (!found.ok) return found;
      const { skill, problems } = found.value;
      if (await isVaultRoot(skill.directory.location)) {
        const message = "A skill's folder cannot be the root of a vault. Move the skill to its own folder.";
        return createFailure("outside", message, skill.path);
      }
      const options = { ...getSkillPreference(settings, skill.name), budget: numbers.budget ?? settings.budget };
      const resolution = await resolveReferences(skill, options);
      return createSuccess({
        skill,
        resolution,
        expectedChanges: expectedChanges ?? getExpectedChanges(skill, settings),
        outputKind: getOutputKind(skill, settings, outputKind),
        worksByBlock: worksByBlock(skill, settings),
        problems: [...problems, ...resolution.problems],
      });
    },
  });
}
