/** Reads the replies of a run as another output kind, with no request. */
import { createRunRequest } from "../../generation/create-request.ts";
import { reparseGeneration } from "../../generation/generate-output.ts";
import type { OutputKind } from "../../generation/request.ts";
import type { Skill } from "../../skills/skill.ts";
import { initializeReview } from "../revisions.ts";
import {
  createAttemptResult,
  getReviewBase,
  type AttemptOptions,
  type AttemptResult,
  type RunState,
} from "../state.ts";

/** `result` as the output kind of `state`. */
export function convertResult(
  { input }: RunState,
  skill: Skill | null,
  { followUps }: AttemptOptions,
  result: AttemptResult,
): AttemptResult {
  const request = createRunRequest({ ...input, skill, followUps });
  return createAttemptResult(reparseGeneration(request, result.generation), result.durationMs);
}

/** Each attempt keeps its result for the previous kind, so that switching back restores the user's edits and choices. */
export function switchOutputKind(state: RunState, outputKind: OutputKind, skill: Skill | null): RunState {
  const previousKind = state.input.outputKind;
  if (outputKind === previousKind) return state;
  const switched = { ...state, input: { ...state.input, outputKind } };
  const attempts = state.attempts.map((attempt) => {
    if (!attempt.result) return attempt;
    const { [outputKind]: storedResult, ...otherResults } = attempt.otherResults ?? {};
    const converted = storedResult ?? convertResult(switched, skill, attempt.options, attempt.result);
    const result =
      storedResult ?? initializeReview(getReviewBase(switched, { ...attempt, result: converted }), converted);
    return { ...attempt, result, otherResults: { ...otherResults, [previousKind]: attempt.result } };
  });
  return { ...switched, attempts };
}
