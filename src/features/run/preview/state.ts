import type { Problem } from "../../../core/base/problem.ts";
import type { OutputAction } from "../../../core/generation/outputs/output-handler.ts";
import type { AttemptOptions, ReviewEvent, RunState } from "../../../core/runs/state.ts";
import type { OutputKind } from "../../../core/skills/output/kind.ts";
import type { PassageStatus } from "../../../hosts/obsidian/editor/tracked-passage.ts";
import type { ContextPanelEvents, PlannedRequest } from "./context-panel.ts";

export const VIEW_LABELS = { diff: "Diff", sides: "Side by side", result: "Result", edit: "Edit", context: "Context" };
export type PreviewView = keyof typeof VIEW_LABELS;

/** Everything that the preview renders. */
export interface PreviewState {
  readonly run: RunState;
  /** The selected attempt's reply, if it is shown as questions to answer. */
  readonly questions: string | null;
  /** The id of the action that the user last applied to a document of this skill, as of the dialog's opening. */
  readonly lastDocumentAction: string | null;
  readonly passageStatus: PassageStatus;
  readonly canInsertBelow: boolean;
  /** Whether the passage's current range is not empty. */
  readonly canRunAgain: boolean;
  /** Problems that concern the run, not one attempt. */
  readonly runProblems: readonly Problem[];
  readonly connections: readonly { readonly id: string; readonly name: string }[];
  /** The request that the next attempt would send. Null until it is known. */
  readonly plan: PlannedRequest | null;
}

/** The commands that the user can give in the preview. */
export interface PreviewEvents extends ContextPanelEvents {
  dispatch(event: ReviewEvent): void;
  startAttempt(options: AttemptOptions): void;
  stop(): void;
  applyAction(action: OutputAction): void;
  createNote(): void;
  setOutputKind(outputKind: OutputKind): void;
  /** Overrides whether the selected attempt's reply is shown as questions. */
  setAsking(isAsking: boolean): void;
  /** The selected attempt's text as it would replace the passage in the note as it is now. Null if it cannot. */
  getReplacementText(): string | null;
  /** Switches the selected attempt between the passage's typography and the model's, and stores that for the skill. */
  toggleModelTypography(): void;
  revealNote(): void;
  runOnCurrentText(): void;
  openSettings(): void;
  /** The models of `connectionId`, or of the run's default connection if that is empty. */
  listModelIds(connectionId: string): Promise<readonly string[]>;
  collapseSelection(): void;
  onClose(): void;
}
