import type { GenerationResult } from "../../../core/generation/result.ts";
import { getQuestions, getReplyText } from "../../../core/runs/output/conversation.ts";
import type { RunSession } from "../../../core/runs/session.ts";
import { getSelectedAttempt, getUsableReview } from "../../../core/runs/state.ts";
import type { PreviewCommand } from "../preview/commands.ts";

/** Decides whether the selected reply is shown as questions: by the user's choice for it, else by its text. */
export function createQuestionTracker(session: RunSession, onChange: () => void) {
  const choices = new WeakMap<GenerationResult, boolean>();
  const getResult = () => getSelectedAttempt(session.getState())?.result;

  function resolveQuestions(): string | null {
    const [run, result] = [session.getState(), getResult()];
    if (!result || result.review.isEdited) return null;
    const isAsking = choices.get(result.generation);
    if (isAsking === undefined) return getQuestions(run);
    return isAsking ? getReplyText(run, result.generation) : null;
  }

  function setAsking(isAsking: boolean): void {
    const result = getResult();
    if (result) choices.set(result.generation, isAsking);
    onChange();
  }

  const answerCommand: PreviewCommand = {
    label: "Answer the model",
    icon: "message-circle",
    placement: "menu",
    isAvailable: (run) =>
      getUsableReview(run)?.isEdited === false &&
      !getSelectedAttempt(run)?.options.parts &&
      resolveQuestions() === null,
    execute: () => setAsking(true),
  };
  return { getQuestions: resolveQuestions, setAsking, answerCommand };
}
