/** The contract between `completeChat` and the client of one API. */
import type { Problem } from "../../base/problem.ts";
import type { Timers } from "../../base/timers.ts";
import type { Connection, FetchFunction } from "../connection.ts";
import type { ChatRequest, ModelInfo, ReplyPhase, TokenLogprob, TokenUsage, ToolCall } from "../types.ts";

/** What a client receives for one operation. `fetch` adds the key, so no SDK ever sees it. */
export interface RequestContext {
  /** The normalised base URL. */
  readonly base: string;
  readonly fetch: FetchFunction;
  readonly timers: Timers;
  readonly canStream: boolean;
  /** Aborts when the operation ends, for any reason. */
  readonly signal: AbortSignal;
  readonly isVendorHost: boolean;
  /** Whether text for `modelId` stays on this machine, judged from the base URL and the id alone. */
  isLocalModel(modelId: string): boolean;
}

/** Fields of a request body that are dropped or replaced if the server rejects them. */
export type OptionalFields = Readonly<Record<string, unknown>>;

/** A chat request with its model and output limit resolved. */
export interface ResolvedChatRequest {
  readonly connection: Connection;
  readonly model: ModelInfo;
  readonly request: ChatRequest;
  readonly outputLimit: number;
  readonly isVendorHost: boolean;
  readonly canDisableThinking: boolean;
}

export interface ChatCall extends ResolvedChatRequest {
  /** The result of `createOptionalFields`, without the fields that the server has rejected. */
  readonly optionalFields: OptionalFields;
}

/** Receives a reply as it streams. */
export interface ReplySink {
  setPhase(phase: ReplyPhase): void;
  appendText(delta: string | null | undefined): void;
  appendReasoning(delta: string | null | undefined): void;
  /** Discards the text and reasoning received so far. `problem` tells the user why. */
  restart(problem: Problem): void;
}

/** How a reply ended, in the same terms for every API. */
export interface FinishResult {
  /** "none": the stream ended without a finish reason. */
  readonly kind: "stop" | "length" | "context" | "refusal" | "other" | "none";
  /** The API's own finish reason, or its explanation of a refusal. */
  readonly reason: string;
  readonly calls: readonly ToolCall[];
  readonly usage: TokenUsage | null;
  /** See `ChatMessage.providerContent`. */
  readonly providerContent?: unknown;
  /** See `ChatReply.topLogprobs`. */
  readonly topLogprobs?: readonly TokenLogprob[];
}

/** The client of one API. Its methods throw, and `executeRequest` converts the error to a Problem. */
export interface ProviderClient {
  createOptionalFields(resolved: ResolvedChatRequest): OptionalFields;
  sendChat(context: RequestContext, call: ChatCall, sink: ReplySink): Promise<FinishResult>;
  listModels(context: RequestContext): Promise<ModelInfo[]>;
}
