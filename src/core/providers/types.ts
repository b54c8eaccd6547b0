/** Requests and replies, in the same terms for every provider. This is the lowest layer of `core/providers`. */
import type { Problem, Result } from "../base/problem.ts";

export interface ModelInfo {
  readonly id: string;
  /** Null if the server does not report it. */
  readonly contextTokens: number | null;
  /** Whether the model can call tools. Null if the server does not report it. */
  readonly tools: boolean | null;
  /** Whether text sent to the model stays on this machine. */
  readonly local: boolean;
  /** The values of the thinking parameter that the model accepts, if the server reports them. */
  readonly thinkingValues?: readonly (boolean | string)[];
}

/** A tool as it is declared to the model. */
export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** The JSON Schema of the arguments object. */
  readonly parameters: Record<string, unknown>;
}

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** The arguments as the model wrote them, which may be invalid JSON. */
  readonly args: string;
}

export interface ToolCallRecord {
  readonly name: string;
  readonly args: string;
  readonly outcome: Result<string>;
}

export type ChatMessage =
  | {
      readonly role: "user" | "assistant";
      readonly content: string;
      readonly calls?: readonly ToolCall[];
      /** The assistant's turn in the API's own format, for an API that requires it back unchanged. */
      readonly providerContent?: unknown;
    }
  | { readonly role: "tool"; readonly content: string; readonly call: ToolCall; readonly failed: boolean };

export interface ChatRequest {
  /** Empty: no system message is sent. */
  readonly system: string;
  readonly messages: readonly ChatMessage[];
  /** The approximate length of the reply. The output limit and the context size are derived from it. */
  readonly expectedTokens: number;
  readonly tools?: readonly ToolSpec[];
  /** Marks a warm-up for the given request: the model generates one token, at that request's context size. */
  readonly warmUpTarget?: ChatRequest;
  /** Asks for one token, with the log probabilities of this many candidates for it. A server may ignore the latter. */
  readonly topLogprobCount?: number;
}

export interface TokenLogprob {
  readonly token: string;
  readonly logprob: number;
}

export type ReplyPhase = "loading" | "reading" | "thinking" | "writing";

/** A "retry" or "tool" event invalidates the text that was streamed before it. `retryAt` is in epoch milliseconds. */
export type ChatProgress =
  | { readonly type: "phase"; readonly phase: ReplyPhase }
  | { readonly type: "text" | "reasoning"; readonly delta: string }
  | { readonly type: "retry"; readonly seconds: number; readonly retryAt?: number; readonly problem: Problem }
  | { readonly type: "tool"; readonly call: ToolCallRecord };

export interface CompletionOptions {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: ChatProgress) => void;
  /** Receives the delay before a retry and may extend it, so that the requests to one server back off together. */
  readonly shareBackOff?: (delay: Promise<void>) => Promise<void>;
}

export interface TokenUsage {
  /** Includes `cached`. */
  readonly input: number;
  readonly output: number;
  readonly cached: number;
}

export interface ChatReply {
  readonly status: "finished" | "cut-off" | "refused" | "failed" | "stopped";
  readonly text: string;
  readonly reasoning: string;
  readonly model: string;
  readonly usage: TokenUsage | null;
  /** Null if `status` is "finished" or "stopped". */
  readonly problem: Problem | null;
  /** The limit that was sent, so that a retry can raise it. */
  readonly outputLimit: number;
  /** One for each connection setting that the model rejected. */
  readonly warnings?: readonly Problem[];
  /** The candidates for the first token, if the request has `topLogprobCount` and the server reports them. */
  readonly topLogprobs?: readonly TokenLogprob[];
  /** The assistant's message, if it calls tools. */
  readonly turn?: ChatMessage & { readonly calls: readonly ToolCall[] };
}

/** `fraction` covers all files reported so far. It is null while no file is being transferred. */
export type DownloadProgressListener = (status: string, fraction: number | null) => void;
