/** Converts between a `RunState` and its record. */
import { memoizeByObject } from "../../base/memoize.ts";
import { createRunRequest, extractRunInput } from "../../generation/create-request.ts";
import type { OutputKind, RunInput } from "../../generation/request.ts";
import { createEmptyResult, type GenerationResult } from "../../generation/result.ts";
import type { Passage } from "../../passage/passage.ts";
import { INITIAL_STREAMING_STATE } from "../reducer.ts";
import type { ReviewBase } from "../review.ts";
import {
  createAttemptResult,
  createRunState,
  DEFAULT_ATTEMPT_OPTIONS,
  getReview,
  getReviewBase,
  type Attempt,
  type AttemptResult,
  type FinishedAttempt,
  type RunState,
} from "../state.ts";
import type { RunRecord, StoredResult } from "./record-format.ts";
import { decodeReview, encodeReview } from "./stored-review.ts";

/** The note around a passage. */
type EnclosingText = Pick<Passage, "noteBefore" | "noteAfter">;

const NO_ENCLOSING_TEXT: EnclosingText = { noteBefore: "", noteAfter: "" };

/** Applies `convert` to the result of `attempt`, and to those of its earlier output kinds. */
function mapResults<From, To>(
  attempt: { result: From; otherResults?: Partial<Record<OutputKind, From>> },
  outputKind: OutputKind,
  convert: (result: From, outputKind: OutputKind) => To,
) {
  const entries = Object.entries(attempt.otherResults ?? {}) as [OutputKind, From][];
  const otherResults = Object.fromEntries(entries.map(([kind, result]) => [kind, convert(result, kind)]));
  return { result: convert(attempt.result, outputKind), ...(entries.length > 0 && { otherResults }) };
}

const mapReviews = <From, To>(
  { review, uneditedReview, discardedReview }: { review: From; uneditedReview?: From; discardedReview?: From },
  convert: (review: From) => To,
) => ({
  review: convert(review),
  ...(uneditedReview && { uneditedReview: convert(uneditedReview) }),
  ...(discardedReview && { discardedReview: convert(discardedReview) }),
});

/** Evaluated once for each reply, since an edit must not run the checks. */
const getRequestNeed = memoizeByObject<GenerationResult, { isNeeded?: boolean }>(() => ({}));

/** A request holds the skill's files and the sources. After it was sent, only one finding depends on it. */
function isRequestNeeded(state: RunState, attempt: FinishedAttempt): boolean {
  return (getRequestNeed(attempt.result.generation).isNeeded ??= getReview(state, attempt)
    .getFindings()
    .some(({ code }) => code === "prompt-repeated"));
}

function encodeAttempt(state: RunState, attempt: Attempt) {
  const { streaming, destination, ...fields } = attempt;
  // A restart ends a pending request, so it is stored as stopped.
  const stoppedResult = () => createAttemptResult({ ...createEmptyResult(null), calls: streaming.calls }, 0);
  const finished = { ...fields, result: attempt.result ?? stoppedResult() };
  return {
    ...fields,
    // A URL can carry a credential.
    destination: destination && { ...destination, url: "" },
    request: isRequestNeeded(state, finished) ? attempt.request : null,
    ...mapResults(finished, state.input.outputKind, (result, outputKind) => {
      const base = { ...getReviewBase(state, { ...finished, result }), outputKind };
      return { ...result, isInterim: undefined, ...mapReviews(result, (review) => encodeReview(base, review)) };
    }),
  };
}

/** Leaves out what is read again when the run resumes: the rest of the note, the sources and the skill's files. */
export function encodeRunState(state: RunState) {
  const { input, attempts } = state;
  return {
    ...state,
    input: {
      ...input,
      passage: { ...input.passage, ...NO_ENCLOSING_TEXT },
      noteContext: "",
      sources: input.sources.map((source) => ({ ...source, text: "" })),
      vaultProperties: undefined,
    },
    resolution: null,
    meaningStatus: undefined,
    attempts: attempts.map((attempt) => encodeAttempt(state, attempt)),
  };
}

function decodeResult(base: ReviewBase, stored: StoredResult): AttemptResult {
  const generation = { ...createEmptyResult(null), ...stored.generation } as GenerationResult;
  const result = { ...createAttemptResult(generation, stored.durationMs), ...(stored as object), generation };
  return { ...result, ...mapReviews(stored, (review) => decodeReview(base, review)) };
}

/** `current` is the note as it is now. A field that the record lacks has the value that a new run would have. */
export function decodeRunState(
  { state: stored }: Pick<RunRecord, "state">,
  current: EnclosingText & Pick<RunInput, "noteContext"> = { ...NO_ENCLOSING_TEXT, noteContext: "" },
): RunState {
  const { noteBefore, noteAfter, noteContext } = current;
  const passage = { ...(stored.input.passage as unknown as Passage), noteBefore, noteAfter };
  const defaultInput = extractRunInput(createRunRequest({ skill: null, passage, privateSpans: [] }));
  const input: RunInput = { ...defaultInput, ...stored.input, passage, noteContext };
  const attempts = stored.attempts.map((attempt): Attempt => ({
    destination: null,
    request: null,
    ...(attempt as Pick<Attempt, "startedAt">),
    options: { ...DEFAULT_ATTEMPT_OPTIONS, ...(attempt.options as object) },
    streaming: INITIAL_STREAMING_STATE,
    ...mapResults(attempt, input.outputKind, (result, outputKind) => decodeResult({ ...input, outputKind }, result)),
  }));
  return { ...createRunState(input), ...stored, input, attempts };
}
