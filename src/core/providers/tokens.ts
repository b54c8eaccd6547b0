import type { ChatRequest } from "./types.ts";

/** The tokens that a chat template adds around one message. */
const TOKENS_PER_MESSAGE = 8;

export function estimatePromptTokens({ system, messages, tools }: ChatRequest): number {
  const texts = [system, ...messages.map(({ content }) => content), tools ? JSON.stringify(tools) : ""];
  return texts.reduce((sum, text) => sum + estimateTokens(text) + TOKENS_PER_MESSAGE, 0);
}

/**
 * An estimate that errs high and needs no tokenizer. Small models use one or more tokens for each digit, and for each
 * character of most non-Latin scripts, so those weigh more than ASCII letters.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) {
    const codeUnit = text.charCodeAt(index);
    if (codeUnit >= 0x800) tokens += 1.25;
    else if (codeUnit >= 0x80) tokens += 0.625;
    else tokens += codeUnit >= 0x30 && codeUnit <= 0x39 ? 1 : 0.28125;
  }
  return Math.ceil(tokens);
}

export const isSingleTokenRequest = ({ warmUpTarget, topLogprobCount }: ChatRequest): boolean =>
  Boolean(warmUpTarget ?? topLogprobCount);
