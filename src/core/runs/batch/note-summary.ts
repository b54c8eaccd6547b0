import { formatCount } from "../../base/format.ts";
import type { Problem } from "../../base/problem.ts";
import { countWords } from "../../diff/words.ts";
import { parseDocumentFile } from "../../generation/outputs/document/file.ts";
import { listFeedbackComments } from "../../generation/outputs/feedback/points.ts";
import { listPropertyRows } from "../../generation/outputs/properties/rows.ts";
import { listSourceProblems } from "../../generation/sources/load-sources.ts";
import { joinNote } from "../../passage/passage.ts";
import { listMeaningProblems } from "../meaning/status.ts";
import { listDefaultRejections } from "../default-rejections.ts";
import type { Review } from "../review.ts";
import type { RunSession } from "../session.ts";
import { getSelectedAttempt, getUsableReview, type RunState } from "../state.ts";
import { findReviewReason, type ReviewReason } from "./clean.ts";
import type { NoteSummary } from "./formats.ts";
import { isWithoutText } from "./run-note.ts";

const MAX_MESSAGE_COUNT = 3;
const MAX_MESSAGE_CHARS = 240;

const REASON_MESSAGES: Record<ReviewReason, readonly string[]> = {
  unfinished: ["The reply did not finish."],
  uncertain: ["It is uncertain which text of the reply is the result."],
  questions: ["The model asked questions."],
  shorter: ["The result is less than half as long as the note."],
  findings: [],
  unchecked: [],
};

/** Copies the characters, because a substring keeps the whole note that it was cut from in memory. */
function shortenMessage(message: string): string {
  const characters = Array.from(message.slice(0, MAX_MESSAGE_CHARS));
  return characters.join("") + (message.length > MAX_MESSAGE_CHARS ? "…" : "");
}

export const summarizeProblem = (problem: Problem): NoteSummary => ({
  status: isWithoutText(problem) ? "skipped" : "failed",
  canApply: false,
  isClean: false,
  label: "",
  findingCount: 0,
  messages: [isWithoutText(problem) ? "The note has no text to send." : shortenMessage(problem.message)],
});

/** `label` is empty if the result would change nothing. */
function describeOutput({ input }: RunState, review: Review): Pick<NoteSummary, "label" | "canApply"> {
  const text = review.getResult();
  const describeCount = (count: number, singular: string, plural?: string) => ({
    label: count > 0 ? formatCount(count, singular, plural) : "",
    canApply: count > 0,
  });
  switch (input.outputKind) {
    case "rewrite": {
      const { label, canApply } = describeCount(review.getChanges().length - review.rejectedIndices.size, "change");
      const rejectedCount = listDefaultRejections(review).flatMap(({ changes }) => changes).length;
      return { label: rejectedCount > 0 ? `${label || "No changes"}, ${rejectedCount} rejected` : label, canApply };
    }
    case "properties": {
      const rows = listPropertyRows(joinNote(input.passage), text).filter(({ isUnchanged }) => !isUnchanged);
      return describeCount(rows.length, "property", "properties");
    }
    case "feedback": {
      const { label } = describeCount(listFeedbackComments(input.passage, text).length, "comment");
      return { label: label || "Feedback", canApply: false };
    }
    case "document": {
      const { extension } = parseDocumentFile(text);
      return extension === "md"
        ? describeCount(countWords(text), "word")
        : { label: `A ${extension}`, canApply: false };
    }
  }
}

/** Summarises the selected attempt of `session`, once every check has finished. */
export async function summarizeSession(session: RunSession): Promise<NoteSummary> {
  const reason = await findReviewReason(session);
  const state = session.getState();
  const review = getUsableReview(state);
  const { problem, warnings = [] } = getSelectedAttempt(state)?.result?.generation ?? {};
  if (!review) return summarizeProblem(problem ?? { severity: "error", code: "stopped", message: "Stopped." });
  const findings = review.getFindings();
  const problems = [
    ...(problem ? [problem] : []),
    ...findings,
    ...listMeaningProblems(state.meaningStatus),
    ...listSourceProblems(state.input.sources),
    ...listDefaultRejections(review),
    ...warnings,
  ];
  const messages = [...(reason ? REASON_MESSAGES[reason] : []), ...problems.map(({ message }) => message)];
  const output = describeOutput(state, review);
  return {
    ...output,
    status: output.label === "" && reason === null ? "unchanged" : "ready",
    isClean: reason === null,
    findingCount: findings.length,
    messages: messages.slice(0, MAX_MESSAGE_COUNT).map(shortenMessage),
  };
}
