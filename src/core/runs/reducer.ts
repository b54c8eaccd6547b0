import type { RunInput } from "../generation/request.ts";
import type { ReferenceResolution } from "../skills/references/resolver.ts";
import type { Skill } from "../skills/skill.ts";
import type { MeaningStatus } from "./meaning/status.ts";
import { switchOutputKind } from "./output/switch-kind.ts";
import {
  deriveReview,
  fixFinding,
  setChangedMeaningKeys,
  setChangesAccepted,
  undoFindings,
  type Review,
  type ReviewBase,
} from "./review.ts";
import { applyTypedText, carryOverReviews, initializeReview, toggleEdits, toggleVariant } from "./revisions.ts";
import {
  createAttemptResult,
  getReviewBase,
  getSelectedAttempt,
  isFinished,
  isPending,
  type Attempt,
  type AttemptOptions,
  type AttemptProgress,
  type AttemptResult,
  type ReviewEvent,
  type RunState,
  type StreamingState,
} from "./state.ts";

export type RunEvent =
  | ReviewEvent
  | { readonly type: "resolved"; readonly input: RunInput; readonly resolution: ReferenceResolution }
  | ({ readonly type: "switch-kind"; readonly skill: Skill | null } & Pick<RunInput, "outputKind" | "vaultProperties">)
  | { readonly type: "meaning"; readonly status: MeaningStatus; readonly changedKeys?: readonly string[] }
  | { readonly type: "start"; readonly options: AttemptOptions; readonly startedAt: number }
  | { readonly type: "progress"; readonly attempt: number; readonly progress: AttemptProgress }
  | { readonly type: "finish"; readonly attempt: number; readonly result: AttemptResult };

export const INITIAL_STREAMING_STATE: StreamingState = {
  phase: "waiting",
  text: "",
  calls: [],
  retry: null,
  part: null,
};

function applyProgress(state: RunState, attempt: Attempt, progress: AttemptProgress): Attempt {
  const { streaming } = attempt;
  const updateStreaming = (fields: Partial<StreamingState>) => ({
    ...attempt,
    streaming: { ...streaming, retry: null, ...fields },
  });
  switch (progress.type) {
    case "destination":
      return { ...attempt, destination: progress.destination };
    case "request":
      return { ...attempt, request: progress.request };
    case "part":
      return progress.isStreamed ? updateStreaming({ phase: "waiting", text: "", part: progress }) : attempt;
    case "interim": {
      const result = carryOverChoices(state, attempt, createAttemptResult(progress.generation, 0));
      return { ...attempt, result: { ...result, isInterim: true } };
    }
    case "phase":
      return updateStreaming({ phase: progress.phase });
    case "text":
      return updateStreaming({ phase: "writing", text: streaming.text + progress.delta });
    case "reasoning":
      return updateStreaming({ phase: "thinking" });
    case "retry":
      return updateStreaming({ phase: "waiting", text: "", retry: progress });
    case "tool":
      return updateStreaming({ phase: "waiting", text: "", calls: [...streaming.calls, progress.call] });
  }
}

const replaceAttempt = (state: RunState, index: number, attempt: Attempt): RunState => ({
  ...state,
  attempts: state.attempts.map((existing, existingIndex) => (existingIndex === index ? attempt : existing)),
});

function updatePendingAttempt(state: RunState, index: number, update: (attempt: Attempt) => Attempt): RunState {
  const attempt = state.attempts[index];
  return attempt && isPending(attempt) ? replaceAttempt(state, index, update(attempt)) : state;
}

function updateSelectedResult(
  state: RunState,
  update: (base: ReviewBase, result: AttemptResult) => AttemptResult,
): RunState {
  const attempt = getSelectedAttempt(state);
  if (!isFinished(attempt)) return state;
  const result = update(getReviewBase(state, attempt), attempt.result);
  return replaceAttempt(state, state.selectedIndex, { ...attempt, result });
}

const updateSelectedReview = (state: RunState, update: (review: Review) => Review): RunState =>
  updateSelectedResult(state, (base, result) => ({
    ...result,
    review: update(deriveReview(base, result.review)).state,
  }));

/** Adds the default rejections, and the user's choices in the interim result or the resumed attempt, to `result`. */
function carryOverChoices(state: RunState, attempt: Attempt, result: AttemptResult): AttemptResult {
  const previous = attempt.result ?? state.attempts[attempt.options.resumedIndex ?? -1]?.result;
  const base = getReviewBase(state, { ...attempt, result });
  return previous
    ? carryOverReviews(base, previous, result)
    : initializeReview(base, result, attempt.options.followUps.at(-1)?.previousText);
}

const finishAttempt = (state: RunState, attempt: Attempt, result: AttemptResult): Attempt => ({
  ...attempt,
  streaming: INITIAL_STREAMING_STATE,
  result: carryOverChoices(state, attempt, result),
});

/** Every transition of a run. A `progress` or `finish` event for an attempt that has ended returns `state` itself. */
export function reduceRun(state: RunState, event: RunEvent): RunState {
  switch (event.type) {
    case "resolved":
      return { ...state, input: event.input, resolution: event.resolution };
    case "switch-kind": {
      const { outputKind, skill, vaultProperties } = event;
      const input = { ...state.input, ...(vaultProperties && { vaultProperties }) };
      return switchOutputKind({ ...state, input }, outputKind, skill);
    }
    case "start": {
      const { options, startedAt } = event;
      const streaming = INITIAL_STREAMING_STATE;
      const attempt = { options, startedAt, destination: null, request: null, streaming, result: null };
      return { ...state, attempts: [...state.attempts, attempt], selectedIndex: state.attempts.length };
    }
    case "progress":
      return updatePendingAttempt(state, event.attempt, (attempt) => applyProgress(state, attempt, event.progress));
    case "finish":
      return updatePendingAttempt(state, event.attempt, (attempt) => finishAttempt(state, attempt, event.result));
    case "show":
      return state.attempts[event.attempt] ? { ...state, selectedIndex: event.attempt } : state;
    case "meaning": {
      const { status, changedKeys } = event;
      const judged = changedKeys
        ? updateSelectedReview(state, (review) => setChangedMeaningKeys(review, changedKeys))
        : state;
      return { ...judged, meaningStatus: status };
    }
    case "written":
      return { ...state, writes: [...(state.writes ?? []), event.edit] };
    case "note-review":
      return { ...state, noteReview: event.noteReview };
    case "draft":
      return { ...state, followUpDraft: event.text };
    case "edit":
      return updateSelectedResult(state, (base, result) => applyTypedText(base, result, event.text));
    case "choose":
      return updateSelectedReview(state, (review) => setChangesAccepted(review, event.changes, event.accept));
    case "tick":
      return updateSelectedResult(state, (_, result) => ({
        ...result,
        review: { ...result.review, tickedIndices: event.tickedIndices },
      }));
    case "undo":
      return updateSelectedReview(state, (review) => undoFindings(review, event.findings));
    case "fix":
      return updateSelectedReview(state, (review) => fixFinding(review, event.finding));
    case "revert":
      return updateSelectedResult(state, (_, result) => toggleEdits(result));
    case "toggle-variant":
      return updateSelectedResult(state, (base, result) => toggleVariant(base, result, event.variant));
  }
}
