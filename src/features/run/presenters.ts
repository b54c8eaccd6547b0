import type { RunState } from "../../core/runs/state.ts";
import type { Settings } from "../../core/settings/schema.ts";
import type { ActiveRun, PresenterId, RunHost, RunPresenter } from "./active-run.ts";
import { createDialogPresenter } from "./dialog-presenter.ts";
import { createFeedbackPresenter, isFeedbackReady } from "./feedback/presenter.ts";
import { createInlinePresenter } from "./inline/inline-presenter.ts";

export const PRESENTER_FACTORIES: Readonly<Record<PresenterId, (run: ActiveRun, host: RunHost) => RunPresenter>> = {
  dialog: createDialogPresenter,
  inline: createInlinePresenter,
  feedback: createFeedbackPresenter,
};

/** The default presenter of a run. Evaluated after each event: the run moves whenever the value changes. */
export function choosePresenter(state: RunState, settings: Settings): PresenterId {
  if (isFeedbackReady(state)) return "feedback";
  const isStartedRewrite = state.input.outputKind === "rewrite" && state.attempts.length > 0;
  return settings.reviewInNote && isStartedRewrite ? "inline" : "dialog";
}
