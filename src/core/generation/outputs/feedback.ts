/** The output kind whose reply is a list of points about the passage. `feedback/points.ts` derives them from its text. */
import { ANSWER_HANDLER, ANSWER_PROMPT_RULES } from "./answer.ts";
import type { OutputHandler } from "./output-handler.ts";

/** The only demand on the reply's form. A paraphrase or a translated quotation cannot be anchored. */
const QUOTATION_RULE = "Where you refer to the passage, copy its words exactly, in quotation marks.";

export const FEEDBACK_HANDLER: OutputHandler = {
  ...ANSWER_HANDLER,
  promptRules: {
    ...ANSWER_PROMPT_RULES,
    describeTask: () => "Give your feedback on it as the skill says.",
    getConstraints: ({ passage }) => (passage.text.trim() === "" ? [] : [QUOTATION_RULE]),
  },
};
