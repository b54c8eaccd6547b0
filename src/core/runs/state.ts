/** The state of a run. It is plain data that survives a JSON round trip, and only `reduceRun` changes it. */
import type { Problem } from "../base/problem.ts";
import type { Finding } from "../checks/check.ts";
import type { GenerationProgress } from "../generation/generate.ts";
import type { OutputAction, ReviewedOutput } from "../generation/outputs/output-handler.ts";
import type { FollowUp, OutputKind, RunInput } from "../generation/request.ts";
import {
  SET_ASIDE_CODE,
  TYPOGRAPHY_RESTORED_CODE,
  type GenerationResult,
  type PassagePart,
} from "../generation/result.ts";
import type { RequestDestination } from "../generation/target.ts";
import type { ChatRequest, ReplyPhase, ToolCallRecord } from "../providers/types.ts";
import type { ReferenceResolution } from "../skills/references/resolver.ts";
import type { WrittenEdit } from "./history/written-edit.ts";
import type { MeaningStatus } from "./meaning/status.ts";
import type { NoteReviewState } from "./note-review/state.ts";
import { deriveReview, type Review, type ReviewBase, type ReviewState } from "./review.ts";

/** Settings for one attempt. An absent field has the value of the skill's preference or of the connection. */
export interface ModelOverrides {
  readonly connection?: string;
  readonly model?: string;
  readonly temperature?: number;
  readonly minOutputLimit?: number;
}

/** What distinguishes the attempts of a run. Equal options produce the same request. */
export interface AttemptOptions {
  readonly overrides: ModelOverrides;
  readonly followUps: readonly FollowUp[];
  /**
   * Empty to start a run in parts, or a previous attempt's parts to resume it. With null, only a long passage under a
   * skill that works block by block runs in parts.
   */
  readonly parts: readonly PassagePart[] | null;
  /** The index of the attempt that `parts` resumes. Its choices and edits carry over. */
  readonly resumedIndex?: number;
  /** The index of the only one of `parts` to send. */
  readonly onlyPartIndex?: number;
  /** The offset in the passage of the part to send first. */
  readonly focusOffset?: number;
  /** Also sends the blocks that the skill has already passed. */
  readonly sendsAllBlocks?: boolean;
}

/** The progress of a pending attempt. */
export interface StreamingState {
  readonly phase: ReplyPhase | "waiting";
  readonly text: string;
  readonly calls: readonly ToolCallRecord[];
  readonly retry: { readonly retryAt?: number; readonly problem: Problem } | null;
  readonly part: { readonly index: number; readonly count: number } | null;
}

/** Another version of a reply's text, which the user can choose in place of `GenerationResult.text`. */
export type ReplyVariant = "uncutText" | "modelTypographyText";

export interface AttemptResult {
  readonly generation: GenerationResult;
  readonly durationMs: number;
  /** The attempt is pending, and this is the result of the parts that have ended. */
  readonly isInterim?: boolean;
  readonly review: ReviewState;
  readonly usedVariants: readonly ReplyVariant[];
  /** The review before the first keystroke. Present exactly if `review.isEdited`. */
  readonly uneditedReview?: ReviewState;
  /** The edited review that the user discarded last. A `revert` event restores it. */
  readonly discardedReview?: ReviewState;
}

export interface Attempt {
  readonly options: AttemptOptions;
  /** In milliseconds since the epoch. */
  readonly startedAt: number;
  readonly destination: RequestDestination | null;
  /** The request that was sent. In a run in parts, that of the latest part. */
  readonly request: ChatRequest | null;
  readonly streaming: StreamingState;
  /** Null or interim while the attempt is pending. */
  readonly result: AttemptResult | null;
  /** The results of the output kinds that the run had before, with the user's edits and choices. */
  readonly otherResults?: Partial<Record<OutputKind, AttemptResult>>;
}

export interface FinishedAttempt extends Pick<Attempt, "request"> {
  readonly result: AttemptResult;
}

export interface RunState {
  readonly input: RunInput;
  /** The reference files that the next attempt sends. Null until they have been read. */
  readonly resolution: ReferenceResolution | null;
  /** Append-only, so an index identifies an attempt. */
  readonly attempts: readonly Attempt[];
  readonly selectedIndex: number;
  /** A follow-up instruction that the user has typed and not sent. */
  readonly followUpDraft: string;
  /** Absent until the passage changes during a review in the note. */
  readonly noteReview?: NoteReviewState;
  /** What the run's actions have written, oldest first. Absent until the first write. */
  readonly writes?: readonly WrittenEdit[];
  /** Absent unless the selected attempt is a finished rewrite. It is never stored. */
  readonly meaningStatus?: MeaningStatus;
}

export type AttemptProgress =
  GenerationProgress | { readonly type: "destination"; readonly destination: RequestDestination };

/** The events that a presenter dispatches. All but `show`, `written`, `note-review` and `draft` apply to the selected attempt. */
export type ReviewEvent =
  | { readonly type: "show"; readonly attempt: number }
  | { readonly type: "edit"; readonly text: string }
  | { readonly type: "choose"; readonly changes: readonly number[]; readonly accept: boolean }
  | { readonly type: "tick"; readonly tickedIndices: readonly number[] }
  | { readonly type: "undo"; readonly findings: readonly Finding[] }
  | { readonly type: "fix"; readonly finding: Finding }
  /** Merges `variant` into the text, or takes it out if it is in use. */
  | { readonly type: "toggle-variant"; readonly variant: ReplyVariant }
  /** Discards the user's edits. If there are none, restores the discarded ones. */
  | { readonly type: "revert" }
  | { readonly type: "written"; readonly edit: WrittenEdit }
  | { readonly type: "note-review"; readonly noteReview: NoteReviewState }
  | { readonly type: "draft"; readonly text: string };

const VARIANT_WARNING_CODES = { uncutText: SET_ASIDE_CODE, modelTypographyText: TYPOGRAPHY_RESTORED_CODE };

export const DEFAULT_ATTEMPT_OPTIONS: AttemptOptions = { overrides: {}, followUps: [], parts: null };

export const createRunState = (input: RunInput): RunState => ({
  input,
  resolution: null,
  attempts: [],
  selectedIndex: 0,
  followUpDraft: "",
});

/** A result with every change accepted. */
export const createAttemptResult = (generation: GenerationResult, durationMs: number): AttemptResult => ({
  generation,
  durationMs,
  review: { proposedText: generation.text, isEdited: false, rejectedIndices: [] },
  usedVariants: [],
});

export const getSelectedAttempt = (state: RunState): Attempt | null => state.attempts[state.selectedIndex] ?? null;

export const isPending = ({ result }: Attempt): boolean => !result || result.isInterim === true;

export const hasPendingAttempt = (state: RunState): boolean => state.attempts.some(isPending);

export const getReviewBase = ({ input }: RunState, { request, result }: FinishedAttempt): ReviewBase => ({
  ...input,
  request,
  parts: result.generation.parts,
});

export const getReview = (state: RunState, attempt: FinishedAttempt): Review =>
  deriveReview(getReviewBase(state, attempt), attempt.result.review);

/** Whether `attempt` has a result to review, which may be interim. */
export const isFinished = (attempt: Attempt | null | undefined): attempt is Attempt & FinishedAttempt =>
  Boolean(attempt?.result);

/** The review of `attempt` if its text may be written: it is not blank, and the reply finished or the user edited it. */
export function getUsableReview(state: RunState, attempt = getSelectedAttempt(state)): Review | null {
  if (!isFinished(attempt)) return null;
  const { generation, review, usedVariants } = attempt.result;
  const isWhollySetAside = generation.status === "refused" || generation.problem?.code === "empty";
  const isComplete = isWhollySetAside
    ? usedVariants.includes("uncutText")
    : generation.status === "ready" || generation.status === "partial";
  return (isComplete || review.isEdited) && review.proposedText.trim() !== "" ? getReview(state, attempt) : null;
}

/** The warnings of `result`, except those about a difference that the user has undone by choosing a variant. */
export function getWarnings({ generation, usedVariants }: AttemptResult): Problem[] {
  const resolvedCodes = usedVariants.map((variant) => VARIANT_WARNING_CODES[variant]);
  return generation.warnings.filter(({ code }) => !resolvedCodes.includes(code));
}

/** Whether the selected attempt has text for `action`. Unfinished text may be copied, and is never written. */
export function canApplyAction(state: RunState, action: OutputAction): boolean {
  const attempt = getSelectedAttempt(state);
  if (action.effect !== "copy") return getUsableReview(state) !== null;
  return Boolean(attempt?.result?.review.proposedText.trim());
}

/** The selected attempt's output, or null unless `canApplyAction` holds. */
export function getActionInput(state: RunState, action: OutputAction): ReviewedOutput | null {
  const attempt = getSelectedAttempt(state);
  if (!isFinished(attempt) || !canApplyAction(state, action)) return null;
  return {
    passage: state.input.passage,
    generation: attempt.result.generation,
    text: getReview(state, attempt).getResult(),
  };
}
