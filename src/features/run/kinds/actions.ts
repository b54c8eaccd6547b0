import type { OutputAction } from "../../../core/generation/outputs/output-handler.ts";
import { getOutputHandler } from "../../../core/generation/outputs/registry.ts";
import { createAnswerOptions } from "../../../core/runs/output/conversation.ts";
import { getMainAction } from "../../../core/runs/output/main-action.ts";
import { canApplyAction, getUsableReview, hasPendingAttempt } from "../../../core/runs/state.ts";
import type { ActionSet, DialogAction } from "../preview/actions.ts";
import { KEY_BINDINGS } from "../preview/key-bindings.ts";
import type { PreviewEvents, PreviewState } from "../preview/state.ts";
import { getDocumentFile } from "./document-view.ts";

const SECONDARY_KEY_BINDINGS: Partial<Record<OutputAction["id"], DialogAction["keyBinding"]>> = {
  copy: KEY_BINDINGS.copy,
  insertBelow: KEY_BINDINGS.secondaryAction,
};

/** The actions of the run's output kind. */
export function listOutputActions(state: PreviewState, events: PreviewEvents): DialogAction[] {
  const { run, passageStatus, canInsertBelow } = state;
  const review = getUsableReview(run);
  const isRewrite = run.input.outputKind === "rewrite";
  const hasRejectedAll = !isRewrite && review?.getResult().trim() === "";
  const isEffectPossible = { copy: true, insert: canInsertBelow, replace: passageStatus === "intact" };
  const actions = getOutputHandler(run.input.outputKind).actions.map((action) => ({
    id: action.id,
    label: action.label,
    keyBinding: SECONDARY_KEY_BINDINGS[action.id],
    isEnabled: isEffectPossible[action.effect] && canApplyAction(run, action) && !hasRejectedAll,
    execute: () => events.applyAction(action),
  }));
  if (run.input.outputKind !== "document") return actions;
  const isEnabled = review !== null && !hasRejectedAll && !getDocumentFile(review).problem;
  return [...actions, { id: "newNote", label: "New note…", isEnabled, execute: () => events.createNote() }];
}

/** A canvas or a base is saved as a file. Any other document gets the action that the user chose last for its skill. */
export function getMainActionId({ run, lastDocumentAction, canInsertBelow }: PreviewState): string | null {
  if (run.input.outputKind !== "document") return getMainAction(run)?.id ?? null;
  const review = getUsableReview(run);
  const isFile = review !== null && getDocumentFile(review).extension !== "md";
  return isFile || !canInsertBelow ? "newNote" : (lastDocumentAction ?? "insertBelow");
}

/** The actions that replace the output kind's while the model asks. `submit` sends the text of the answer box. */
export function createInterviewActions({ run }: PreviewState, submit: (isFinal: boolean) => void): ActionSet {
  const isIdle = !hasPendingAttempt(run);
  const hasAnswer = createAnswerOptions(run, run.followUpDraft) !== null;
  return {
    mainId: "answer",
    actions: [
      {
        id: "writeNow",
        label: "Write it now",
        keyBinding: KEY_BINDINGS.secondaryAction,
        isEnabled: isIdle,
        execute: () => submit(true),
      },
      { id: "answer", label: "Send answer", isEnabled: isIdle && hasAnswer, execute: () => submit(false) },
    ],
  };
}
