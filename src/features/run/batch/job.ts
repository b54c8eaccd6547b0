import { createFailure, createSuccess, type Result } from "../../../core/base/problem.ts";
import { loadSources, type SourceLoadOptions } from "../../../core/generation/sources/load-sources.ts";
import type { ModelTarget } from "../../../core/generation/target.ts";
import type { Passage } from "../../../core/passage/passage.ts";
import { getConcurrency } from "../../../core/providers/concurrency.ts";
import type { BatchJob } from "../../../core/runs/batch/formats.ts";
import type { PreparedJob } from "../../../core/runs/batch/stored-batch.ts";
import type { RequestScheduler } from "../../../core/runs/scheduler.ts";
import { createRunSession } from "../../../core/runs/session.ts";
import { getProtectedTerms } from "../../../core/skills/protected-terms.ts";
import { getExpectedChanges } from "../../../core/skills/settings.ts";
import type { Skill } from "../../../core/skills/skill.ts";
import { createSourceReader } from "../../../hosts/obsidian/source-reader.ts";
import { listVaultProperties } from "../../../hosts/obsidian/vault-properties.ts";
import { createSettingsDependencies, type RunEnvironment } from "../create-run.ts";
import { createSkillSetup } from "../skill-setup.ts";

export interface JobEnvironment extends RunEnvironment {
  listSkills(): Promise<readonly Skill[]>;
  /** False for a skill that runs a command, such as an installed plugin's. */
  sendsPassage(skill: Skill): boolean;
}

/** Links resolve from the vault's root, so that each note of a batch gets the sources that the user confirmed. */
export const getJobSourceOptions = ({ host }: RunEnvironment, passage: Passage): Required<SourceLoadOptions> => ({
  reader: createSourceReader(host.app, () => ""),
  passage,
  budget: host.store.get().skills.sourceBudget,
});

/** Reads the skill and resolves the model once, for any number of sessions. They have no writer and send nothing yet. */
export async function prepareJob(
  environment: JobEnvironment,
  job: BatchJob,
  scheduler: RequestScheduler = environment.scheduler.forBatch(),
): Promise<Result<PreparedJob & { readonly target: ModelTarget }>> {
  const { app, store } = environment.host;
  const loaded = await environment.loadSkill(job.skillName);
  if (!loaded.ok) return loaded;
  const skill = loaded.value;
  if (skill && !environment.sendsPassage(skill))
    return createFailure("no-skill", `“${skill.name}” runs a plugin's command, and takes no text.`);
  if (!skill && job.instruction.trim() === "") return createFailure("no-skill", "Give a skill or an instruction.");
  const setup = createSkillSetup(app, store, skill);
  const [target, resolution] = await Promise.all([setup.resolveTarget(job.overrides), setup.resolveReferences()]);
  if (!target.ok) return target;
  const parameters = {
    skill,
    instruction: job.instruction,
    outputKind: job.outputKind,
    expectedChanges: getExpectedChanges(skill, store.get().skills),
    protectedTerms: getProtectedTerms(store.get().skills, skill?.name),
    sourceLinks: job.sourceLinks.map((link) => ({ link, origin: "typed" as const })),
  };
  const vaultProperties = job.outputKind === "properties" ? listVaultProperties(app) : [];
  return createSuccess({
    target: target.value,
    concurrency: getConcurrency(target.value.endpoint.connection),
    createSession: ({ passage }) =>
      createRunSession(
        { ...parameters, passage },
        {
          ...createSettingsDependencies(environment),
          scheduler,
          writer: null,
          resolveReferences: () => Promise.resolve(resolution),
          resolveTarget: () => Promise.resolve(target),
          loadSources: (links) => loadSources(links, getJobSourceOptions(environment, passage)),
          listVaultProperties: () => vaultProperties,
          isPrefetchEnabled: () => false,
        },
      ),
  });
}
