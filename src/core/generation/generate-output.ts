/** Joins `generate` to the request's `OutputHandler`. */
import { createError } from "../base/problem.ts";
import { mapGaps } from "../passage/gaps.ts";
import { hasOnlyComments, hideInVersion, hideRequestComments } from "./comments/hide.ts";
import { restoreComments } from "./comments/restore.ts";
import { generate, type GenerationOptions } from "./generate.ts";
import { getOutputHandler } from "./outputs/registry.ts";
import type { RunRequest } from "./request.ts";
import { createEmptyResult, type GenerationResult, type RawReply } from "./result.ts";
import type { ModelTarget } from "./target.ts";

export const ONLY_COMMENTS_CODE = "only-comments";
const ONLY_COMMENTS_MESSAGE =
  "The passage has only %%comments%%, which are private. Nothing was sent. To send a comment, select the text inside it.";

/** The parser does not see the passage's comments. Only a text that replaces the passage gets them back. */
function parseOutput(runRequest: RunRequest, reply: RawReply): GenerationResult {
  const { request, source } = hideRequestComments(runRequest);
  const handler = getOutputHandler(request.outputKind);
  const parsed = handler.parseReply(request, reply);
  const addComments = (text: string | null) => (text && !handler.splitText ? restoreComments(source, text) : text);
  const { text: rawText, usage, calls, outputLimit, status, problem, warnings } = reply;
  return {
    ...parsed,
    text: addComments(parsed.text) ?? "",
    standaloneText: addComments(parsed.standaloneText),
    modelTypographyText: addComments(parsed.modelTypographyText),
    uncutText: addComments(parsed.uncutText),
    rawText,
    rawEnd: { status, problem, warnings },
    usage,
    calls,
    outputLimit,
    parts: [],
  };
}

/** Sends one request and parses its reply. The model does not see the passage's comments. */
export async function generateOutput(
  request: RunRequest,
  target: ModelTarget,
  options: GenerationOptions,
): Promise<GenerationResult> {
  if (hasOnlyComments(request)) return createEmptyResult(createError(ONLY_COMMENTS_CODE, ONLY_COMMENTS_MESSAGE));
  return parseOutput(request, await generate(request, target, options));
}

/** Parses the reply of `generation` again, for the output kind of `request`. The reply of a run in parts is its text. */
export function reparseGeneration(request: RunRequest, generation: GenerationResult): GenerationResult {
  const { rawEnd, rawText, text, parts, status, reasoning } = generation;
  if (rawEnd && parts.length === 0)
    return { ...parseOutput(request, { ...generation, ...rawEnd, text: rawText }), reasoning };
  if (text === "") return generation;
  const gaps = request.gaps && parts.length > 0 ? mapGaps(request.passage.text, request.gaps, text) : undefined;
  const visibleText = hideInVersion(request.passage, text, gaps).passage.text;
  const reply = { ...generation, status: status === "ready" ? "finished" : "stopped", text: visibleText } as const;
  return parseOutput(request, reply);
}
