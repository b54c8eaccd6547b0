import type { App, Editor, MarkdownFileInfo } from "obsidian";
import { formatCount } from "../../core/base/format.ts";
import { createListenerSet } from "../../core/base/listeners.ts";
import { createSuccess, type Result } from "../../core/base/problem.ts";
import { createPassedBlocks } from "../../core/generation/blocks/passed-blocks.ts";
import type { RunHistory } from "../../core/runs/history/run-history.ts";
import { createMeaningJudge } from "../../core/runs/meaning/judge.ts";
import { createRequestScheduler } from "../../core/runs/scheduler.ts";
import { hasPendingAttempt } from "../../core/runs/state.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import { findSkill } from "../../core/skills/catalog.ts";
import type { Skill } from "../../core/skills/skill.ts";
import { captureSelection, type CapturedPassage } from "../../hosts/obsidian/editor/capture.ts";
import { createIndexedDbStore } from "../../hosts/obsidian/indexed-db-store.ts";
import { loadRecentSkills, recordSkillUse } from "../../hosts/obsidian/recent-skills.ts";
import type { SkillCatalog } from "../../hosts/obsidian/skill-catalog.ts";
import { notifyProblems, showNotice } from "../components/notices.ts";
import type { ActiveRun, PickOptions, RunHost, RunLaunch } from "./active-run.ts";
import { createRun, type RunEnvironment } from "./create-run.ts";
import { createHistoryController } from "./history/controller.ts";
import { toggleNoteReview } from "./inline/inline-presenter.ts";
import { createMissingSkillProblem, pickSkill } from "./picker/pick-skill.ts";
import { RunPicker } from "./picker/run-picker.ts";
import type { SkillChoice } from "./picker/skill-picker.ts";
import { createTermOffer } from "./rejections/term-offer.ts";
import { showSkillContext } from "./skill-context.ts";

const MAX_RETAINED_RUNS = 10;

export interface RunControllerDependencies {
  readonly app: App;
  readonly store: SettingsStore;
  readonly catalog: SkillCatalog;
  openSettings(): void;
  /** The handler of a skill that sends no passage, such as an installed plugin's. Null for any other skill. */
  getSkillHandler(skill: Skill): ((instruction: string) => void) | null;
}

function describeRun(run: ActiveRun) {
  const state = run.session.getState();
  const status = hasPendingAttempt(state) ? "pending" : formatCount(state.attempts.length, "attempt");
  return {
    title: [run.title, run.capture.noteName, status].filter(Boolean).join(" · "),
    passage: state.input.passage.text || state.input.instruction,
    open: () => run.present(),
  };
}

const isEvictable = (run: ActiveRun) => !hasPendingAttempt(run.session.getState()) && !run.isOpen();

/** Implements the run commands: starts a run for each captured passage, and retains the runs. */
export function createRunController(dependencies: RunControllerDependencies, runHistory: RunHistory) {
  const { app, store, catalog } = dependencies;
  const scheduler = createRequestScheduler(window);
  const listeners = createListenerSet();
  /** Newest first. */
  let runs: ActiveRun[] = [];
  let picker: { close(): void } | null = null;

  const unsubscribeFromSettings = store.subscribe(() => runs.forEach(({ session }) => session.discardPrefetch()));

  const host: RunHost = {
    app,
    store,
    openSettings: () => dependencies.openSettings(),
    launchRun,
    pickSkill: pickSkillForCapture,
    listRuns: () => runs,
    subscribe: listeners.subscribe,
  };
  const history = createHistoryController(host, runHistory);

  const environment: RunEnvironment = {
    host,
    scheduler,
    meaningJudge: createMeaningJudge(scheduler),
    passedBlocks: createPassedBlocks(createIndexedDbStore(app)),
    termOffer: createTermOffer(store, createIndexedDbStore(app)),
    loadSkill,
    onPresenterChange: () => listeners.notify(),
    onDispose(run) {
      if (run.session.getState().attempts.length === 0) scheduler.cancelWarmUp();
      runs = runs.filter((otherRun) => otherRun !== run);
      listeners.notify();
    },
  };

  function capturePassage(editor: Editor, ctx: MarkdownFileInfo): CapturedPassage | null {
    const capture = captureSelection(app, editor, ctx, store.get().noteContext);
    if (!capture.ok) notifyProblems([capture.problem]);
    return capture.ok ? capture.value : null;
  }

  async function loadSkill(skillName: string | null): Promise<Result<Skill | null>> {
    if (skillName === null) return createSuccess(null);
    const skill = findSkill((await catalog.list()).skills, skillName);
    return skill ? createSuccess(skill) : { ok: false, problem: createMissingSkillProblem(skillName) };
  }

  function cancelLaunch(capture: CapturedPassage): null {
    scheduler.cancelWarmUp();
    capture.trackedPassage.release();
    return null;
  }

  /** A skill whose context was only previewed has not been used. */
  function recordFirstAttempt({ session }: ActiveRun): void {
    const unsubscribe = session.subscribe(() => {
      const { attempts, input, resolution } = session.getState();
      if (attempts.length === 0 || !resolution) return;
      unsubscribe();
      const typedLinks = input.sources.flatMap(({ link, origin }) => (origin === "typed" ? link : []));
      recordSkillUse(app, input.skill?.name ?? null, input.instruction, typedLinks);
    });
  }

  function startRun(launch: RunLaunch, skill: Skill | null): ActiveRun | null {
    const handler = skill && dependencies.getSkillHandler(skill);
    if (handler) {
      cancelLaunch(launch.capture);
      handler(launch.parameters?.instruction ?? "");
      return null;
    }
    const run = createRun(environment, launch, skill);
    if (run.session.getState().attempts.length === 0) {
      if (launch.isRepeatable !== false) recordFirstAttempt(run);
      if (launch.attempt !== null) void run.session.startAttempt(launch.attempt);
    }
    runs = [run, ...runs];
    // A run that only previews its context may be closed without an attempt, so it does not evict another run.
    const excessRuns = runs.slice(launch.attempt === null ? MAX_RETAINED_RUNS + 1 : MAX_RETAINED_RUNS);
    for (const excessRun of excessRuns.filter(isEvictable)) excessRun.dispose();
    run.present();
    return run;
  }

  async function launchRun(launch: RunLaunch): Promise<ActiveRun | null> {
    const skill = await loadSkill(launch.skillName);
    if (skill.ok || launch.restored) return startRun(launch, skill.ok ? skill.value : null);
    notifyProblems([skill.problem]);
    return cancelLaunch(launch.capture);
  }

  /** A null `skillName` runs the instruction alone. */
  async function runSkill(
    skillName: string | null,
    instruction: string,
    editor: Editor,
    ctx: MarkdownFileInfo,
    links: readonly string[] = [],
  ): Promise<void> {
    const capture = capturePassage(editor, ctx);
    const typedLinks = links.map((link) => ({ link, origin: "typed" as const }));
    if (capture) await launchRun({ capture, skillName, parameters: { instruction }, typedLinks });
  }

  /** `choice` is null if the user cancelled. */
  function startChosenRun(capture: CapturedPassage, choice: SkillChoice | null, options: PickOptions = {}): void {
    if (!choice) {
      cancelLaunch(capture);
      return options.onCancel?.();
    }
    const { presenterId } = options;
    const { skill, previewContext, ...parameters } = choice;
    startRun(
      { capture, skillName: skill?.name ?? null, parameters, presenterId, attempt: previewContext ? null : undefined },
      skill,
    );
  }

  function openPicker(editor: Editor, ctx: MarkdownFileInfo): void {
    const capture = capturePassage(editor, ctx);
    if (capture) pickSkillForCapture(capture);
  }

  function pickSkillForCapture(capture: CapturedPassage, options?: PickOptions): void {
    picker = pickSkill({
      app,
      store,
      capture,
      catalog,
      scheduler,
      sendsPassage: (skill) => dependencies.getSkillHandler(skill) === null,
      onClose(choice, chosenCapture) {
        picker = null;
        startChosenRun(chosenCapture, choice, options);
      },
    });
  }

  return {
    host,
    environment,
    history,
    openPicker,
    runSkill,
    toggleNoteReview: () => toggleNoteReview(host),
    hasPendingRequest: () => scheduler.hasUserRequest(),
    showContext: (skill: Skill) => showSkillContext(app, store, skill),

    async repeatLastSkill(editor: Editor, ctx: MarkdownFileInfo): Promise<void> {
      const { last } = loadRecentSkills(app);
      if (last) await runSkill(last.skill, last.instruction, editor, ctx, last.links);
      else openPicker(editor, ctx);
    },

    async reopenRun(): Promise<void> {
      const storedRuns = await history.listStoredRuns(MAX_RETAINED_RUNS - runs.length);
      const items = [...runs.map(describeRun), ...storedRuns];
      if (items.length > 1) new RunPicker(app, items).open();
      else if (items[0]) items[0].open();
      else showNotice("There is no run to reopen.");
    },

    dispose(): void {
      unsubscribeFromSettings();
      picker?.close();
      scheduler.cancelWarmUp();
      for (const run of runs) run.dispose();
    },
  };
}

export type RunController = ReturnType<typeof createRunController>;
