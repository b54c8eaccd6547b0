/** Answers the meaning check's requests as a model would that knows the calibration edits. */
import { CALIBRATION_EDITS, createTokenRequest, formatEdit } from "../../../src/core/checks/meaning/question.ts";
import type { ScriptedAnswer } from "./response-formats.ts";

const EXAMPLE_TEXT = createTokenRequest({ passage: "", result: "" }).messages[0]!.content;

interface ChatBody {
  messages?: { content: unknown }[];
  input?: { content: unknown }[];
  top_logprobs?: number;
}

/** The edit that `body` asks about, or null for any other request. */
export function findMeaningQuestion(body: ChatBody): string | null {
  const contents = (body.messages ?? body.input ?? []).map(({ content }) => String(content));
  return contents.some((content) => content.endsWith(EXAMPLE_TEXT)) ? contents.at(-1)! : null;
}

export const findCalibrationEdit = (question: string) =>
  CALIBRATION_EDITS.find((edit) => formatEdit(edit) === question);

/** `logOdds` is positive for a changed meaning. */
export function createMeaningAnswer(body: ChatBody, logOdds: number): ScriptedAnswer {
  if (JSON.stringify(body).includes("one JSON object"))
    return { text: JSON.stringify({ difference: "", same: logOdds < 0 }) };
  const topLogprobs = [
    { token: "Different", logprob: Math.min(0, logOdds) },
    { token: "Same", logprob: Math.min(0, -logOdds) },
  ];
  return { text: logOdds < 0 ? "Same" : "Different", finish: "length", ...(body.top_logprobs && { topLogprobs }) };
}

/** Is right about the calibration edits, and finds a changed meaning in any other that matches `changedPattern`. */
export const createMeaningScript =
  (changedPattern?: RegExp) =>
  (question: string, body: ChatBody): ScriptedAnswer =>
    createMeaningAnswer(body, (findCalibrationEdit(question)?.difference ?? changedPattern?.test(question)) ? 6 : -3);
