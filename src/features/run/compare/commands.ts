/** The commands that make more of a run's attempts, for any presenter. */
import { getSelectedAttempt } from "../../../core/runs/state.ts";
import type { ActiveRun, RunHost } from "../active-run.ts";
import type { PreviewCommand } from "../preview/commands.ts";
import { listComparableAttempts, openCompareDialog } from "./compare-dialog.ts";
import { getModelChoice, PREFER_MODEL_LABEL, savePreferredModel } from "./preferred-model.ts";
import { canRunOnResult, pickNextSkill } from "./then-run.ts";

const createCompareCommand = (run: ActiveRun, host: RunHost): PreviewCommand => ({
  label: "Compare",
  icon: "columns-2",
  placement: "menu",
  isAvailable: (state) => listComparableAttempts(state).length > 1,
  execute: () => openCompareDialog(run, host),
});

const createThenRunCommand = (run: ActiveRun, host: RunHost): PreviewCommand => ({
  label: "Then run…",
  icon: "corner-down-right",
  placement: "menu",
  isAvailable: () => canRunOnResult(run),
  execute: (closeRun) => pickNextSkill(run, host, closeRun),
});

const createPreferModelCommand = ({ session }: ActiveRun, { store }: RunHost): PreviewCommand => ({
  label: PREFER_MODEL_LABEL,
  icon: "star",
  placement: "menu",
  isAvailable: (state) => getModelChoice(store.get(), state, getSelectedAttempt(state))?.isPreferred === false,
  execute: () => savePreferredModel(store, session.getState(), getSelectedAttempt(session.getState())),
});

export const ATTEMPT_COMMAND_FACTORIES = [createCompareCommand, createThenRunCommand, createPreferModelCommand];
