/** What all files of one `run` share, and the session of each file. */
import { createSuccess, type Problem, type Result } from "../../core/base/problem.ts";
import { createPassedBlocks } from "../../core/generation/blocks/passed-blocks.ts";
import type { OutputKind } from "../../core/generation/request.ts";
import { resolveTarget, type ModelTarget } from "../../core/generation/target.ts";
import type { Passage } from "../../core/passage/passage.ts";
import { createMeaningJudge } from "../../core/runs/meaning/judge.ts";
import type { NoteWriter } from "../../core/runs/note-writer.ts";
import { createRequestScheduler } from "../../core/runs/scheduler.ts";
import { createRunSession, type RunSession } from "../../core/runs/session.ts";
import { DEFAULT_ATTEMPT_OPTIONS, type AttemptOptions } from "../../core/runs/state.ts";
import { getProtectedTerms } from "../../core/skills/protected-terms.ts";
import type { Skill } from "../../core/skills/skill.ts";
import { createStateDirectoryStore } from "../../hosts/node/state-directory-store.ts";
import type { CliArguments } from "../arguments.ts";
import { createCliEndpoint } from "../endpoint.ts";
import { openSkillLibrary } from "../skill-library.ts";
import type { Terminal } from "../terminal.ts";
import { checkOutputFlags } from "./save-output.ts";
import { loadCliSources } from "./sources.ts";
import { loadVaultProperties } from "./vault-properties.ts";

export interface CliRunSetup {
  readonly skill: Skill;
  readonly outputKind: OutputKind;
  readonly target: ModelTarget;
  /** The problems of the skill, its references and the sources. */
  readonly problems: readonly Problem[];
  readonly attemptOptions: AttemptOptions;
  readonly interruptSignal: AbortSignal;
  createSession(passage: Passage, writer: NoteWriter | null): RunSession;
}

export async function openRunSetup(terminal: Terminal, args: CliArguments): Promise<Result<CliRunSetup>> {
  const { values, operands } = args;
  const library = await openSkillLibrary(terminal, args);
  if (!library.ok) return library;
  const openedSkill = await library.value.open(operands[0] ?? "");
  if (!openedSkill.ok) return openedSkill;
  const { outputKind } = openedSkill.value;
  const flagCheck = await checkOutputFlags(terminal.node, args, outputKind);
  if (!flagCheck.ok) return flagCheck;
  const sources = await loadCliSources(terminal, args, openedSkill.value.skill, library.value.settings);
  if (!sources.ok) return sources;
  const vaultProperties =
    outputKind === "properties" && values.vault !== undefined
      ? await loadVaultProperties(terminal.node, values.vault)
      : createSuccess(undefined);
  if (!vaultProperties.ok) return vaultProperties;
  const endpoint = createCliEndpoint(terminal.node, args);
  if (!endpoint.ok) return endpoint;
  const interruptSignal = terminal.createInterruptSignal();
  const target = await resolveTarget(endpoint.value, interruptSignal);
  if (!target.ok) return target;

  const { skill, resolution, expectedChanges, problems } = openedSkill.value;
  const { timers } = endpoint.value;
  const parameters = {
    skill,
    outputKind,
    sources: sources.value.sources,
    vaultProperties: vaultProperties.value,
    protectedTerms: getProtectedTerms(library.value.settings, skill.name),
    instruction: values.instruction ?? "",
    expectedChanges: values["allow-shorter"] ? ([...expectedChanges, "shorter"] as const) : expectedChanges,
  };
  // With one priority, the request of one file never preempts that of another.
  const scheduler = createRequestScheduler(timers).forBatch();
  const dependencies = {
    scheduler,
    meaning: values.meaning ? { judge: createMeaningJudge(scheduler), getMode: () => "always" as const } : undefined,
    timers,
    resolveReferences: () => Promise.resolve(resolution),
    resolveTarget: () => Promise.resolve(target),
    isFilesOnDemandEnabled: () => true,
    isPrefetchEnabled: () => false,
    worksByBlock: () => openedSkill.value.worksByBlock,
    passedBlocks: createPassedBlocks(createStateDirectoryStore(terminal.node)),
  };
  return createSuccess({
    skill,
    outputKind,
    target: target.value,
    problems: [...problems, ...sources.value.problems],
    attemptOptions: {
      ...DEFAULT_ATTEMPT_OPTIONS,
      parts: values.parts ? [] : null,
      sendsAllBlocks: values["all-blocks"],
    },
    interruptSignal,
    createSession: (passage, writer) => createRunSession({ ...parameters, passage }, { ...dependencies, writer }),
  });
}
