import { createError } from "../../base/problem.ts";
import { estimateTokens } from "../../providers/tokens.ts";
import { generateOutput } from "../generate-output.ts";
import type { GenerationOptions } from "../generate.ts";
import type { RunRequest } from "../request.ts";
import type { GenerationResult } from "../result.ts";
import type { ModelTarget } from "../target.ts";

export const RUN_ON_CODE = "run-on";

/** A translation can triple the characters or the tokens of a text, and not both. */
const MAX_LENGTH_RATIO = 2.5;
/** Allows for a preamble or a closing remark, which the clean-up removes. */
const SLACK_CHARS = 400;
const SLACK_TOKENS = 100;

/** Some servers stream the model's reasoning as text. */
const removeReasoning = (text: string) => text.replace(/^\s*<think>[^]*?(?:<\/think>|$)/, "");

/** `generateOutput`, stopped as soon as the reply is far longer than the passage in both characters and tokens. */
export async function generateBoundedOutput(
  request: RunRequest,
  target: ModelTarget,
  options: GenerationOptions,
): Promise<GenerationResult> {
  const maxChars = request.passage.text.length * MAX_LENGTH_RATIO + SLACK_CHARS;
  const maxTokens = estimateTokens(request.passage.text) * MAX_LENGTH_RATIO + SLACK_TOKENS;
  const isTooLong = (text: string) => text.length > maxChars && estimateTokens(text) > maxTokens;
  const controller = new AbortController();
  const abortRequest = () => controller.abort();
  options.signal.addEventListener("abort", abortRequest);
  let streamedText = "";
  const result = await generateOutput(request, target, {
    ...options,
    signal: controller.signal,
    onProgress(progress) {
      if (progress.type === "retry" || progress.type === "tool") streamedText = "";
      if (progress.type === "text") streamedText += progress.delta;
      if (streamedText.length > maxChars && isTooLong(removeReasoning(streamedText))) abortRequest();
      options.onProgress?.(progress);
    },
  });
  options.signal.removeEventListener("abort", abortRequest);
  if (!controller.signal.aborted || options.signal.aborted) return result;
  const problem = createError(RUN_ON_CODE, "The reply ran on far past the length of its text, and was stopped.");
  return { ...result, status: "cut-off", problem };
}
