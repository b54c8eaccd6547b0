import type { Problem } from "../base/problem.ts";
import type { ChatReply, TokenUsage, ToolCallRecord } from "../providers/types.ts";

/** What `generate` returns: the model's text, unmodified. */
export interface RawReply extends Pick<
  ChatReply,
  "status" | "text" | "reasoning" | "usage" | "problem" | "outputLimit"
> {
  readonly warnings: readonly Problem[];
  readonly calls: readonly ToolCallRecord[];
}

/** The code of the warning that uncertain text was cut from a reply. Such a result is never written unattended. */
export const SET_ASIDE_CODE = "text-set-aside";
/** The code of the warning that the result still has text that may be a refusal or a model's special token. */
export const UNCERTAIN_TEXT_CODE = "uncertain-text";
/** The code of the notice that accompanies `modelTypographyText`. */
export const TYPOGRAPHY_RESTORED_CODE = "typography-restored";

/** What an `OutputHandler` makes of a `RawReply`. */
export interface ParsedReply {
  /** `partial`: in a run in parts, only some parts finished. */
  readonly status: "ready" | "partial" | "cut-off" | "refused" | "failed" | "stopped";
  /** The text to review. Empty if the reply has none. */
  readonly text: string;
  /** The text before it lost a capital, a full stop or delimiters to fit into a sentence. Null if it lost none. */
  readonly standaloneText: string | null;
  /** `text` with the model's quotation marks, spaces and line breaks. Null if no typography was restored. */
  readonly modelTypographyText: string | null;
  /** `text` with `commentary` where the model wrote it, or the text of a refusal. Null if nothing was set aside. */
  readonly uncutText: string | null;
  readonly reasoning: string;
  /** The text that was set aside. If that was uncertain, `warnings` has a problem with the code `SET_ASIDE_CODE`. */
  readonly commentary: string;
  readonly problem: Problem | null;
  readonly warnings: readonly Problem[];
}

/** The parsed reply of an attempt, with its cost. Plain data. */
export interface GenerationResult extends ParsedReply {
  /** The reply before parsing. */
  readonly rawText: string;
  /** With `rawText`, what another handler needs to parse the reply. Absent if there was no single reply. */
  readonly rawEnd?: Pick<RawReply, "status" | "problem" | "warnings">;
  readonly usage: TokenUsage | null;
  readonly calls: readonly ToolCallRecord[];
  readonly outputLimit: number;
  /** Empty unless the passage was run in parts. */
  readonly parts: readonly PassagePart[];
  /** In a `partial` result, the code of the problem that ended the first unfinished part. */
  readonly partProblemCode?: string;
}

export interface PassagePart {
  /** The parts concatenate to the passage, or to the previous result in a follow-up. */
  readonly text: string;
  /** Null until a reply for this part has finished. */
  readonly result: string | null;
  /** The rest of the finished reply, which a resumed run still reports. */
  readonly reply?: Pick<ParsedReply, "modelTypographyText" | "uncutText" | "commentary" | "warnings">;
  /** Why the part did not finish. Absent if it was stopped or has not been sent. */
  readonly problem?: Problem;
  /** The part does not go to the model, and `result` is `text`. */
  readonly unsent?: boolean;
  /** In an unsent part, the number of blocks that the skill has already passed. */
  readonly skippedBlockCount?: number;
}

/** The result of an attempt that got no reply: `failed` with `problem`, or `stopped` if `problem` is null. */
export const createEmptyResult = (problem: Problem | null): GenerationResult => ({
  status: problem ? "failed" : "stopped",
  text: "",
  standaloneText: null,
  modelTypographyText: null,
  uncutText: null,
  rawText: "",
  reasoning: "",
  commentary: "",
  usage: null,
  problem,
  warnings: [],
  calls: [],
  outputLimit: 0,
  parts: [],
});

/** Whether it is uncertain which text of the reply is the result. */
export const isUncertain = ({ warnings }: Pick<ParsedReply, "warnings">): boolean =>
  warnings.some(({ code }) => code === SET_ASIDE_CODE || code === UNCERTAIN_TEXT_CODE);

/** Whether the request failed for its length, so that a shorter passage may succeed. */
export const isContextExceeded = ({ problem }: GenerationResult): boolean =>
  ["too-long", "context-full", "truncated"].includes(problem?.code ?? "");
