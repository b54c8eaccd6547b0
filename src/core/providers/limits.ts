import { isVendorHost } from "./base-url.ts";
import type { Connection } from "./connection.ts";
import { getProvider } from "./descriptors/registry.ts";
import { estimatePromptTokens } from "./tokens.ts";
import type { ChatRequest, ModelInfo } from "./types.ts";

const THINKING_TOKENS = 4096;
/** The vendors' models reason by default, and only the tokens that they generate are billed. */
const MIN_VENDOR_OUTPUT_TOKENS = 16_000;
/** The largest output limit that all current hosted models accept. */
export const MAX_OUTPUT_TOKENS = 64_000;

type ThinkingTraits = Pick<ModelInfo, "id" | "thinkingValues">;

export const canDisableThinking = ({ kind }: Connection, { id, thinkingValues }: ThinkingTraits): boolean =>
  thinkingValues?.includes(false) ?? getProvider(kind).canDisableThinking(id);

/** `connection.outputLimit` if set. Otherwise twice `expectedTokens`, plus `THINKING_TOKENS` if the model may reason. */
function computeBaseOutputLimit(
  connection: Connection,
  { expectedTokens }: ChatRequest,
  model: ThinkingTraits,
): number {
  if (connection.outputLimit) return Math.max(1, Math.floor(connection.outputLimit));
  const mayThink = connection.thinking || !canDisableThinking(connection, model);
  const limit = Math.ceil(2 * expectedTokens) + 1024 + (mayThink ? THINKING_TOKENS : 0);
  return Math.min(MAX_OUTPUT_TOKENS, isVendorHost(connection) ? Math.max(MIN_VENDOR_OUTPUT_TOKENS, limit) : limit);
}

export const computeOutputLimit = (connection: Connection, request: ChatRequest, model: ThinkingTraits): number =>
  Math.max(connection.minOutputLimit ?? 0, computeBaseOutputLimit(connection, request, model));

/** An output limit that the user set is not checked: a reply that reaches it is reported as cut off. */
export const exceedsOutputLimit = (connection: Connection, request: ChatRequest): boolean =>
  !connection.outputLimit && request.expectedTokens > MAX_OUTPUT_TOKENS;

/** Whether the estimated prompt and a reply of `request.expectedTokens` fit the context and the output limit. */
export const fitsModelLimits = (model: ModelInfo, connection: Connection, request: ChatRequest): boolean =>
  !exceedsOutputLimit(connection, request) &&
  estimatePromptTokens(request) + request.expectedTokens <= (model.contextTokens ?? Infinity);
