import { createSuccess, type Result } from "../../core/base/problem.ts";
import type { PassedBlocks } from "../../core/generation/blocks/passed-blocks.ts";
import { createRunRequest, extractRunInput } from "../../core/generation/create-request.ts";
import { createEmptyResult } from "../../core/generation/result.ts";
import { loadSources } from "../../core/generation/sources/load-sources.ts";
import { listDefaultLinks } from "../../core/generation/sources/source-links.ts";
import { observeWrites } from "../../core/runs/history/written-edit.ts";
import type { MeaningJudge } from "../../core/runs/meaning/judge.ts";
import { reduceRun } from "../../core/runs/reducer.ts";
import type { RequestScheduler } from "../../core/runs/scheduler.ts";
import { createRunSession, type RunSession, type SessionParameters } from "../../core/runs/session.ts";
import { createAttemptResult, createRunState, DEFAULT_ATTEMPT_OPTIONS, type RunState } from "../../core/runs/state.ts";
import { getProtectedTerms } from "../../core/skills/protected-terms.ts";
import { getExpectedChanges, getOutputKind, worksByBlock } from "../../core/skills/settings.ts";
import type { Skill } from "../../core/skills/skill.ts";
import { createEditorNoteWriter } from "../../hosts/obsidian/editor/editor-note-writer.ts";
import { getFirstVisibleOffset } from "../../hosts/obsidian/editor/visible-offset.ts";
import { listVaultProperties } from "../../hosts/obsidian/vault-properties.ts";
import type { ActiveRun, PresenterId, RunHost, RunLaunch, RunPresenter } from "./active-run.ts";
import { choosePresenter, PRESENTER_FACTORIES } from "./presenters.ts";
import type { TermOffer } from "./rejections/term-offer.ts";
import { createSkillSetup } from "./skill-setup.ts";
import { reportOmissions } from "./omission-notices.ts";
import { bindSourceOptions } from "./source-options.ts";

export interface RunEnvironment {
  readonly host: RunHost;
  readonly scheduler: RequestScheduler;
  readonly passedBlocks: PassedBlocks;
  readonly termOffer: TermOffer;
  readonly meaningJudge: MeaningJudge;
  /** Reads the skill as it is on disk now. A null `skillName` stands for no skill. */
  loadSkill(skillName: string | null): Promise<Result<Skill | null>>;
  onPresenterChange(): void;
  onDispose(run: ActiveRun): void;
}

/** The dependencies that every session of the plugin shares, with or without an editor. */
export const createSettingsDependencies = ({ host: { store }, passedBlocks, meaningJudge }: RunEnvironment) => ({
  timers: window,
  passedBlocks,
  meaning: { judge: meaningJudge, getMode: () => store.get().meaningCheck },
  isFilesOnDemandEnabled: () => store.get().filesOnDemand,
  worksByBlock: (skill: Skill | null) => worksByBlock(skill, store.get().skills),
});

function createReadyState(parameters: SessionParameters, text: string): RunState {
  const state = createRunState(extractRunInput(createRunRequest(parameters)));
  const result = createAttemptResult({ ...createEmptyResult(null), status: "ready", text, rawText: text }, 0);
  const started = reduceRun(state, { type: "start", options: DEFAULT_ATTEMPT_OPTIONS, startedAt: Date.now() });
  return reduceRun(started, { type: "finish", attempt: 0, result });
}

/** Joins a captured passage to a session and a presenter. It neither starts an attempt nor opens the presenter. */
export function createRun(environment: RunEnvironment, launch: RunLaunch, skill: Skill | null): ActiveRun {
  const { host, scheduler } = environment;
  const { app, store } = host;
  const { capture, skillName, restored, readyText } = launch;
  const { passage, noteContext, trackedPassage } = capture;
  const setup = createSkillSetup(app, store, skill);
  const getSkillParameters = (currentSkill: Skill | null) => ({
    skill: currentSkill,
    protectedTerms: launch.parameters?.protectedTerms ?? getProtectedTerms(store.get().skills, skillName),
    expectedChanges: launch.parameters?.expectedChanges ?? getExpectedChanges(currentSkill, store.get().skills),
  });
  const getSourceOptions = bindSourceOptions(app, store, capture);
  const defaultLinks = [...listDefaultLinks(skill, store.get().skills, passage), ...(launch.typedLinks ?? [])];
  const parameters: SessionParameters = {
    sourceLinks: launch.parameters?.sources ?? restored?.state.input.sources ?? defaultLinks,
    passage,
    gaps: capture.gaps,
    noteContext,
    outputKind: getOutputKind(skill, store.get().skills),
    ...getSkillParameters(skill),
    ...restored?.state.input,
    ...launch.parameters,
    skill,
  };
  let presenter: RunPresenter | null = null;
  let isDisposed = false;
  const session: RunSession = createRunSession(
    parameters,
    {
      ...createSettingsDependencies(environment),
      scheduler,
      writer: observeWrites(launch.writer ?? createEditorNoteWriter(app, trackedPassage), (edit) =>
        session.dispatch({ type: "written", edit }),
      ),
      async reloadSkill() {
        const current = await environment.loadSkill(skillName);
        return current.ok ? createSuccess(getSkillParameters(current.value)) : current;
      },
      resolveReferences: (currentSkill) => createSkillSetup(app, store, currentSkill).resolveReferences(),
      loadSources: (links) => loadSources(links, getSourceOptions()),
      listVaultProperties: () => listVaultProperties(app),
      resolveTarget: setup.resolveTarget,
      getFocusOffset: () => getFirstVisibleOffset(trackedPassage),
      isWarmUpEnabled: () => store.get().warmUp,
      isPrefetchEnabled: () => store.get().prepareNext && presenter?.isOpen() === true,
    },
    restored?.state ?? (readyText === undefined ? undefined : createReadyState(parameters, readyText)),
  );
  reportOmissions(session);
  environment.termOffer.observeSession(session);

  let defaultPresenterId = choosePresenter(session.getState(), store.get());
  let presenterId = launch.presenterId ?? defaultPresenterId;

  function setPresenter(nextId: PresenterId): RunPresenter {
    if (presenter && nextId === presenterId) return presenter;
    presenterId = nextId;
    presenter?.dispose();
    presenter = PRESENTER_FACTORIES[nextId](run, host);
    environment.onPresenterChange();
    return presenter;
  }

  const unsubscribe = session.subscribe(() => {
    const nextId = choosePresenter(session.getState(), store.get());
    if (nextId === defaultPresenterId) return;
    defaultPresenterId = nextId;
    if (!presenter) presenterId = launch.presenterId ?? nextId;
    else if (presenter.isOpen()) run.present(nextId);
    else setPresenter(nextId);
  });

  const run: ActiveRun = {
    id: restored?.id ?? `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`,
    title: skillName ?? "Instruction",
    capture,
    session,
    setup,
    getPresenterId: () => presenterId,
    present(nextId = presenterId) {
      if (isDisposed) return;
      setPresenter(nextId).open();
      session.meaningCheck?.resume();
    },
    isOpen: () => presenter?.isOpen() ?? false,
    dismiss() {
      if (!isDisposed) setPresenter("dialog");
      session.meaningCheck?.pause();
    },
    dispose() {
      if (isDisposed) return;
      isDisposed = true;
      unsubscribe();
      environment.onDispose(run);
      session.dispose();
      presenter?.dispose();
      trackedPassage.release();
    },
  };
  return run;
}
