import { formatProblem } from "../../../core/base/problem.ts";
import { SKIPPED_BLOCKS_CODE } from "../../../core/generation/blocks/join-parts.ts";
import { TYPOGRAPHY_RESTORED_CODE } from "../../../core/generation/result.ts";
import { createRetryOptions, getRecoveryAction } from "../../../core/runs/attempt-options.ts";
import {
  getSelectedAttempt,
  getUsableReview,
  getWarnings,
  type AttemptResult,
  type RunState,
} from "../../../core/runs/state.ts";
import { createButton, createRenderGuard } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";
import { renderToolCalls } from "./context-panel.ts";
import type { PreviewEvents, PreviewState } from "./state.ts";

function renderPassageStatus(
  parent: HTMLElement,
  { passageStatus, canInsertBelow, canRunAgain }: PreviewState,
  events: PreviewEvents,
): void {
  const renderWarning = (text: string) => renderMessage(parent, "warning", text);
  if (passageStatus === "changed") {
    const alternatives = canInsertBelow ? "insert the result below it or copy it" : "copy the result";
    const row = renderWarning(
      `The passage has been edited since this run began, so it will not be replaced. You can ${alternatives}.`,
    );
    if (canRunAgain) createButton(row, "Run on the current text", () => events.runOnCurrentText());
  }
  if (passageStatus === "away")
    createButton(renderWarning("The passage's note is no longer open for editing."), "Go back to the note", () =>
      events.revealNote(),
    );
  if (passageStatus === "lost")
    renderWarning("The note has changed, and the passage can no longer be found in it. You can copy the result.");
  if (passageStatus === "gone") renderWarning("The passage's editor is gone. You can copy the result.");
}

function renderFinishStatus(parent: HTMLElement, run: RunState, events: PreviewEvents, recover: () => void): void {
  const result = getSelectedAttempt(run)?.result;
  if (!result || result.isInterim) return;
  const { status, problem, text } = result.generation;
  if (status === "ready" || (text === "" && result.usedVariants.length > 0 && getUsableReview(run))) return;
  const advice = text && status !== "partial" ? " What came is unfinished: edit it before you use it." : "";
  const row = renderMessage(
    parent,
    status === "failed" ? "error" : "warning",
    (problem?.message ?? "Stopped.") + advice,
  );
  const recoveryAction = getRecoveryAction(run);
  if (recoveryAction) createButton(row, recoveryAction.label, recover);
  else if (status === "failed" && problem?.code !== "empty" && problem?.code !== "no-properties")
    createButton(row, "Open settings", () => events.openSettings());
}

function renderWarnings(parent: HTMLElement, run: RunState, result: AttemptResult, events: PreviewEvents): void {
  for (const problem of getWarnings(result)) {
    const row = renderMessage(parent, problem.severity, formatProblem(problem));
    if (problem.code === TYPOGRAPHY_RESTORED_CODE && result.generation.modelTypographyText !== null)
      createButton(row, "Use the model's", () => events.toggleModelTypography());
    if (problem.code === SKIPPED_BLOCKS_CODE)
      createButton(row, "Send all blocks", () => events.startAttempt(createRetryOptions(getSelectedAttempt(run))));
  }
  if (result.usedVariants.includes("modelTypographyText")) {
    const row = renderMessage(parent, "info", "The model's typography is used.");
    createButton(row, "Keep mine", () => events.toggleModelTypography());
  }
}

function renderKindSuggestion(parent: HTMLElement, events: PreviewEvents): void {
  const row = renderMessage(parent, "info", "This reply may not be meant to replace the passage.");
  for (const kind of ["feedback", "document"] as const)
    createButton(row, `Show as ${kind}`, () => events.setOutputKind(kind));
}

/** Creates the list of the passage's status, the selected attempt's finish status, warnings and tool calls. Returns its render function. */
export function createMessageList(
  parent: HTMLElement,
  events: PreviewEvents,
  recover: () => void,
): (state: PreviewState, isKindDoubtful: boolean) => void {
  const root = parent.createDiv({ cls: "skill-runner-messages", attr: { role: "status" } });
  const renderIfChanged = createRenderGuard();
  return (state, isKindDoubtful) => {
    const attempt = getSelectedAttempt(state.run);
    const generation = attempt?.result?.generation;
    const calls = generation?.calls ?? attempt?.streaming.calls;
    const isAsking = state.questions !== null;
    renderIfChanged(
      [
        isAsking,
        isKindDoubtful,
        state.passageStatus,
        state.runProblems,
        generation,
        attempt?.result?.usedVariants,
        calls,
      ],
      () => {
        root.empty();
        renderPassageStatus(root, state, events);
        if (!isAsking) renderFinishStatus(root, state.run, events, recover);
        if (isKindDoubtful) renderKindSuggestion(root, events);
        if (attempt?.result && !isAsking) renderWarnings(root, state.run, attempt.result, events);
        for (const problem of state.runProblems) renderMessage(root, problem.severity, formatProblem(problem));
        renderToolCalls(root, calls ?? []);
      },
    );
  };
}
