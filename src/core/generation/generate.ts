/** Sends a `RunRequest` and returns the model's raw text. */
import { createError, createInfo, type Problem } from "../base/problem.ts";
import { exceedsOutputLimit, fitsModelLimits, MAX_OUTPUT_TOKENS } from "../providers/limits.ts";
import { estimatePromptTokens } from "../providers/tokens.ts";
import { attachTools, completeWithTools } from "../providers/tool-loop.ts";
import type { Tool } from "../providers/tool.ts";
import type { ChatProgress, ChatRequest, CompletionOptions } from "../providers/types.ts";
import { createReadTool } from "../skills/references/read-tool.ts";
import { buildChatRequest } from "./prompt/chat-request.ts";
import type { RunRequest } from "./request.ts";
import type { GenerationResult, RawReply } from "./result.ts";
import type { ModelTarget } from "./target.ts";

export type GenerationProgress =
  | ChatProgress
  | { readonly type: "request"; readonly request: ChatRequest }
  /** A part has started. `isStreamed`: the text that streams from here on is this part's. */
  | { readonly type: "part"; readonly index: number; readonly count: number; readonly isStreamed: boolean }
  /** The result of the parts that have ended, while others are pending. */
  | { readonly type: "interim"; readonly generation: GenerationResult };

export interface GenerationOptions extends CompletionOptions {
  readonly onProgress?: (progress: GenerationProgress) => void;
}

/** The bounds on how much of a skill's files a model may read through the tool. Below the minimum, it gets no tool. */
const MAX_ON_DEMAND_CHARS = 60_000;
const MIN_ON_DEMAND_CHARS = 2_000;

/** The exact request that `generate` sends. It has the read tool if the model supports tools and the context allows. */
export async function planChatRequest(
  request: RunRequest,
  { model, endpoint }: ModelTarget,
): Promise<{ chatRequest: ChatRequest; tools: Tool[] }> {
  const plainPlan = { chatRequest: buildChatRequest(request), tools: [] };
  if (!request.skill || !request.filesOnDemand || model.tools === false) return plainPlan;
  const usedTokens = estimatePromptTokens(plainPlan.chatRequest) + 2 * plainPlan.chatRequest.expectedTokens;
  // A character may cost one token, and half of the remaining context is reserved for the file list and the calls.
  const maxChars = Math.min(MAX_ON_DEMAND_CHARS, Math.floor(((model.contextTokens ?? Infinity) - usedTokens) / 2));
  if (maxChars < MIN_ON_DEMAND_CHARS) return plainPlan;
  const offer = await createReadTool(request.skill, request.resolution, maxChars);
  if (!offer) return plainPlan;
  const chatRequest = attachTools(buildChatRequest(request, [offer.note]), [offer.tool]);
  return fitsModelLimits(model, endpoint.connection, chatRequest) ? { chatRequest, tools: [offer.tool] } : plainPlan;
}

function createTooLongProblem(
  chatRequest: ChatRequest,
  { model: { id, contextTokens }, endpoint }: ModelTarget,
  isDivisible: boolean,
): Problem {
  if (exceedsOutputLimit(endpoint.connection, chatRequest)) {
    const [replyTokens, limit] = [chatRequest.expectedTokens, MAX_OUTPUT_TOKENS].map((count) =>
      count.toLocaleString("en"),
    );
    const message = `The reply needs about ${replyTokens} tokens, and one reply is limited to ${limit}. Nothing was sent. Run it in parts.`;
    return createError("too-long", message);
  }
  const requiredTokens = (estimatePromptTokens(chatRequest) + chatRequest.expectedTokens).toLocaleString("en");
  const limitClause = contextTokens === null ? "" : `, which holds ${contextTokens.toLocaleString("en")}`;
  return createError(
    "too-long",
    `The skill, the passage and the reply need about ${requiredTokens} tokens: too many for ${id}${limitClause}. ` +
      `Nothing was sent. ${isDivisible ? "Run it in parts" : "Select less text"}, send fewer files, or choose a model with a larger context.`,
  );
}

/** Sends nothing if the request exceeds the model's limits. If the server rejects tools, sends it again without them. */
export async function generate(
  request: RunRequest,
  target: ModelTarget,
  options: GenerationOptions,
): Promise<RawReply> {
  const { endpoint, model } = target;
  const { chatRequest, tools } = await planChatRequest(request, target);
  if (!fitsModelLimits(model, endpoint.connection, chatRequest)) {
    const problem = createTooLongProblem(chatRequest, target, request.outputKind === "rewrite");
    return { status: "failed", text: "", reasoning: "", usage: null, problem, outputLimit: 0, warnings: [], calls: [] };
  }
  options.onProgress?.({ type: "request", request: chatRequest });
  const reply = await completeWithTools(endpoint, chatRequest, tools, options);
  if (reply.problem?.code !== "no-tools" || tools.length === 0) return { ...reply, warnings: reply.warnings ?? [] };
  const plainReply = await generate({ ...request, filesOnDemand: false }, target, options);
  const message = `${model.id} cannot call tools, so it could not ask for the files that were left out.`;
  return { ...plainReply, warnings: [...plainReply.warnings, createInfo("no-tools", message)] };
}
