import { formatCount } from "../../../core/base/format.ts";
import { listSentParts } from "../../../core/generation/blocks/join-parts.ts";
import { isUncertain } from "../../../core/generation/result.ts";
import type { RequestDestination } from "../../../core/generation/target.ts";
import { getQuestions } from "../../../core/runs/output/conversation.ts";
import {
  getSelectedAttempt,
  getUsableReview,
  getWarnings,
  isPending,
  type Attempt,
  type RunState,
  type StreamingState,
} from "../../../core/runs/state.ts";

const joinLabels = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join(" · ");

export const formatSeconds = (ms: number): string => `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s`;

export const formatDestination = ({ connection, model, temperature, local }: RequestDestination): string =>
  joinLabels(
    connection,
    model,
    temperature !== null && `temperature ${temperature}`,
    local ? "stays on this machine" : "leaves this machine",
  );

/** Formats an attempt's destination, duration, token usage, part count and last follow-up. */
export function formatAttemptSummary({ destination, result, options }: Attempt): string {
  const partCount = listSentParts(result?.generation.parts ?? []).length;
  const usage = result?.generation.usage;
  const cached = usage?.cached ? ` (${usage.cached.toLocaleString("en")} cached)` : "";
  const followUp = options.followUps.at(-1);
  return joinLabels(
    destination && formatDestination(destination),
    result && !result.isInterim && formatSeconds(result.durationMs),
    usage && `${formatCount(usage.input, "token")} in${cached}, ${usage.output.toLocaleString("en")}\u00a0out`,
    partCount > 0 && formatCount(partCount, "part"),
    followUp && !followUp.isAnswer && `refined: “${followUp.instruction}”`,
  );
}

const PHASE_LABELS: Record<StreamingState["phase"], string> = {
  waiting: "Waiting for the model",
  loading: "Loading the model",
  reading: "Reading",
  thinking: "Thinking",
  writing: "Writing",
};

function formatRetryWait({ problem, retryAt = 0 }: NonNullable<StreamingState["retry"]>): string {
  const seconds = Math.ceil((retryAt - Date.now()) / 1000);
  return seconds > 0 ? `${problem.message} Trying again in ${seconds} s` : problem.message;
}

export const formatStreamingState = ({ phase, part, retry }: StreamingState): string =>
  joinLabels(
    part && `Part ${part.index + 1} of ${part.count}`,
    retry ? formatRetryWait(retry) : `${PHASE_LABELS[phase]}…`,
  );

const STATUS_LABELS = { "cut-off": "cut off", refused: "refused", stopped: "stopped", failed: "failed" };

/** Returns the status badge of `attempt` in the attempt switcher. */
export function getAttemptBadge(run: RunState, attempt: Attempt): { kind: string; icon: string; text: string } {
  if (!attempt.result || isPending(attempt)) return { kind: "pending", icon: "ellipsis", text: "pending" };
  if (getQuestions(run, attempt) !== null) return { kind: "questions", icon: "message-circle", text: "questions" };
  const { status } = attempt.result.generation;
  const findingCount = getUsableReview(run, attempt)?.getFindings().length;
  if (findingCount === undefined) {
    return {
      kind: "failed",
      icon: "x",
      text: status === "ready" || status === "partial" ? "empty" : STATUS_LABELS[status],
    };
  }
  if (findingCount > 0) return { kind: "findings", icon: "triangle-alert", text: formatCount(findingCount, "finding") };
  if (status === "partial") return { kind: "findings", icon: "triangle-alert", text: "unfinished" };
  if (isUncertain({ warnings: getWarnings(attempt.result) }))
    return { kind: "findings", icon: "triangle-alert", text: "uncertain" };
  const meaning = attempt === getSelectedAttempt(run) ? run.meaningStatus : undefined;
  if (meaning?.phase === "running") return { kind: "pending", icon: "ellipsis", text: "checking" };
  if (meaning?.phase === "failed" && meaning.isRequired)
    return { kind: "findings", icon: "triangle-alert", text: "unchecked" };
  return { kind: "clean", icon: "check", text: "clean" };
}
