/** A run in which the model asks before it writes. The turns are the `followUps` of an attempt that are answers. */
import { measureWordOverlap } from "../../diff/words.ts";
import { splitAnswer } from "../../generation/outputs/answer.ts";
import { listFeedbackComments } from "../../generation/outputs/feedback/points.ts";
import type { FollowUp } from "../../generation/request.ts";
import { isQuestionReply } from "../../generation/response/questions.ts";
import type { GenerationResult } from "../../generation/result.ts";
import type { Review } from "../review.ts";
import { getReview, getSelectedAttempt, isFinished, type AttemptOptions, type RunState } from "../state.ts";
import { isPassageVersion } from "./passage-version.ts";

const MIN_REWRITE_OVERLAP = 0.5;

/** The last line of the answer that ends an interview. */
export const WRITE_NOW_INSTRUCTION = "Ask no more questions. Write it now, with what you know.";

/** The model's answer as it wrote it, without reasoning. */
export const getReplyText = ({ input }: RunState, { rawText }: GenerationResult): string =>
  splitAnswer(input.passage.text, rawText).answer;

/** A version of a passage may ask too: if the passage does, or if it only gains a question mark. */
function isRewrittenPassage(review: Review, reply: string): boolean {
  const { passage, expectedChanges } = review.base;
  if (passage.text.trim() === "" || !isPassageVersion(review)) return false;
  return (
    expectedChanges.includes("language") ||
    isQuestionReply("", passage.text) ||
    measureWordOverlap(reply, passage.text).ratio >= MIN_REWRITE_OVERLAP
  );
}

/** The questions that the reply of `attempt` asks, or null if it is a result. */
export function getQuestions(state: RunState, attempt = getSelectedAttempt(state)): string | null {
  if (!isFinished(attempt) || attempt.result.review.isEdited) return null;
  const { generation } = attempt.result;
  const { passage, outputKind } = state.input;
  const isFinal = attempt.options.followUps.at(-1)?.instruction.endsWith(WRITE_NOW_INSTRUCTION);
  if (isFinal || generation.rawEnd?.status !== "finished" || generation.parts.length > 1) return null;
  const reply = getReplyText(state, generation);
  if (!isQuestionReply(passage.text, reply)) return null;
  const isResultByKind = {
    rewrite: () => isRewrittenPassage(getReview(state, attempt), reply),
    feedback: () => listFeedbackComments(passage, reply).length > 0,
    document: () => false,
    properties: () => true,
  };
  return generation.status === "ready" && isResultByKind[outputKind]() ? null : reply;
}

/** The answered turns before the selected attempt: `previousText` is the model's, and `instruction` the user's. */
export const listAnsweredTurns = (state: RunState): FollowUp[] =>
  getSelectedAttempt(state)?.options.followUps.filter(({ isAnswer }) => isAnswer) ?? [];

/** Sends `answer` as typed, in reply to the selected attempt. Null if it is blank, or the attempt has no reply. */
export function createAnswerOptions(state: RunState, answer: string): AttemptOptions | null {
  const attempt = getSelectedAttempt(state);
  const previousText = isFinished(attempt) ? getReplyText(state, attempt.result.generation) : "";
  if (!attempt || previousText === "" || answer.trim() === "") return null;
  const { overrides, followUps } = attempt.options;
  return { overrides, followUps: [...followUps, { previousText, instruction: answer, isAnswer: true }], parts: null };
}

/** Ends the interview. `answer` is what the user has typed so far, and may be empty. */
export const createWriteNowOptions = (state: RunState, answer = ""): AttemptOptions | null =>
  createAnswerOptions(state, answer.trim() === "" ? WRITE_NOW_INSTRUCTION : `${answer}\n\n${WRITE_NOW_INSTRUCTION}`);
