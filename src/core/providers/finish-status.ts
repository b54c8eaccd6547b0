import { createError } from "../base/problem.ts";
import type { FinishResult, ResolvedChatRequest } from "./clients/client.ts";
import { getProvider } from "./descriptors/registry.ts";
import { formatServerDetail } from "./http/error-messages.ts";
import { estimatePromptTokens } from "./tokens.ts";
import type { ChatReply, ChatRequest } from "./types.ts";

type FinishStatus = Pick<ChatReply, "status" | "problem">;

const createFinishStatus = (status: ChatReply["status"], code: string, message: string): FinishStatus => ({
  status,
  problem: createError(code, message),
});

/**
 * Detects a server that truncates the prompt without an error, as Ollama's compatible endpoints do: `reportedTokens` is
 * at or near a power of two (a context size, or half of one), and the estimated prompt is longer.
 */
function isPromptTruncated(request: ChatRequest, reportedTokens: number): boolean {
  const contextSize = 2 ** Math.round(Math.log2(reportedTokens));
  const distance = Math.abs(reportedTokens - contextSize);
  return (
    contextSize >= 2048 && distance <= 8 && estimatePromptTokens(request) > reportedTokens * (distance === 0 ? 1 : 1.6)
  );
}

/** If a model's chat template does not declare reasoning, the server leaves the `<think>` block in `text`. */
const isAllReasoning = (text: string) => /^\s*<think>/.test(text) && !/<\/think>\s*\S/.test(text);

/** The status is "finished" only if the server reported a normal stop and the reply has text or tool calls. */
export function classifyFinishStatus(
  finish: FinishResult,
  { text, reasoning }: Pick<ChatReply, "text" | "reasoning">,
  { connection, model: { id }, request, outputLimit, isVendorHost }: ResolvedChatRequest,
  key: string | null,
): FinishStatus {
  const serverDetail = formatServerDetail(finish.reason, key);
  const reportedTokens = finish.usage?.input ?? 0;
  if (getProvider(connection.kind).mayTruncatePrompt && !isVendorHost && isPromptTruncated(request, reportedTokens)) {
    const message = `${connection.name} read only ${reportedTokens} tokens of the request and dropped the rest. Raise the server's context length. If it is Ollama, use a connection of the Ollama kind, which does that by itself.`;
    return createFinishStatus("failed", "truncated", message);
  }
  switch (finish.kind) {
    case "refusal":
      return createFinishStatus(
        "refused",
        "refused",
        `${id} declined the request, or a filter stopped it.${serverDetail}`,
      );
    case "length": {
      if (isAllReasoning(text) || (!text.trim() && (reasoning || finish.usage?.output))) {
        const message = `${id} used all ${outputLimit} tokens on reasoning and wrote no result. Try again with a larger limit.`;
        return createFinishStatus("cut-off", "reasoning-used-limit", message);
      }
      const message = `The reply was cut off at the limit of ${outputLimit} tokens. Try again with a larger limit.`;
      return createFinishStatus("cut-off", "cut-off", message);
    }
    case "context": {
      const message = `The reply was cut off because the context of ${id} is full. Shorten the passage or leave out references.`;
      return createFinishStatus("cut-off", "context-full", message);
    }
    case "none": {
      const message = `The reply broke off before ${connection.name} marked it as finished. Try again.`;
      return createFinishStatus("cut-off", "unfinished", message);
    }
    case "other": {
      const message = `${id} ended without finishing its reply. Try again.${serverDetail}`;
      return createFinishStatus("failed", "unexpected-ending", message);
    }
    case "stop":
      if (finish.calls.length && !request.tools?.length) {
        const message = `${id} called a tool, but none was offered. Try again.`;
        return createFinishStatus("failed", "unexpected-ending", message);
      }
      if (text.trim() || finish.calls.length) return { status: "finished", problem: null };
      return createFinishStatus("failed", "empty", `${id} sent an empty reply. Try again, or choose another model.`);
  }
}
