/** Removes what a model's chat template adds to a reply, which a server with the wrong template passes on. */
import { findSpanAt } from "../../markdown/spans.ts";
import { findVerbatimTokens } from "../../markdown/syntax.ts";

/** A token that is dropped, or the pair of tokens that encloses reasoning. Letter case is ignored. */
type ProtocolMarker = string | readonly [open: string, close: string];

const PROTOCOL_MARKERS: readonly ProtocolMarker[] = [
  ["<think>", "</think>"],
  ["<thinking>", "</thinking>"],
  ["<thought>", "</thought>"],
  ["<reasoning>", "</reasoning>"],
  ["<analysis>", "</analysis>"],
  ["<scratchpad>", "</scratchpad>"],
  ["<seed:think>", "</seed:think>"],
  ["[think]", "[/think]"],
  ["◁think▷", "◁/think▷"],
  ["<|begin_of_thought|>", "<|end_of_thought|>"],
  ["<|START_THINKING|>", "<|END_THINKING|>"],
  ["<|channel|>analysis<|message|>", "<|channel|>final<|message|>"],
  ["<|channel>thought", "<channel|>"],
  ["<unused94>thought", "<unused95>"],
  "<|start|>assistant",
  "<|im_start|>assistant",
  "<|begin_of_box|>",
  "<|end_of_box|>",
  "<|begin_of_solution|>",
  "<|end_of_solution|>",
  "<|START_RESPONSE|>",
  "<|END_RESPONSE|>",
  "<|im_end|>",
  "<|eot_id|>",
  "<|end|>",
  "<|endoftext|>",
  "<|return|>",
  "<｜end▁of▁sentence｜>",
  "<end_of_turn>",
  "<turn|>",
];

/** Channel names at the start of a reply whose server dropped the tokens around them. The groups are reasoning. */
const BARE_CHANNEL_NAMES = /^\s*(?:(?:analysis([^]*?))?assistantfinal|analysis(\p{Lu}[^]*)|thought\n)/u;

const SPECIAL_TOKEN = /<[|｜][\w▁]{1,40}[|｜]?>|<\w{1,40}\|>|<unused\d+>/g;

const escapePattern = (text: string) => text.replace(/[[\]|]/g, "\\$&");
const countMatches = (text: string, marker: string) => text.match(new RegExp(escapePattern(marker), "gi"))?.length ?? 0;

export interface ReplyChannels {
  readonly answer: string;
  readonly reasoning: string;
}

/** Extracts the reasoning between `open` and `close`. As many markers as `passage` contains are treated as text. */
function extractReasoning(passage: string, reply: string, [open, close]: readonly [string, string]): ReplyChannels {
  if (countMatches(reply, open) + countMatches(reply, close) === 0) return { answer: reply, reasoning: "" };
  const [opening, closing] = [escapePattern(open), escapePattern(close)];
  const leadingBlock = new RegExp(`^\\s*${opening}([^]*?)(?:${closing} *|$)`, "i");
  const passageCount = countMatches(passage, open);
  if (passageCount + countMatches(passage, close) > 0) {
    const isPassageText = leadingBlock.test(passage) && countMatches(reply, open) <= passageCount;
    const [block = "", reasoning = ""] = (isPassageText ? null : leadingBlock.exec(reply)) ?? [];
    return { answer: reply.slice(block.length), reasoning };
  }
  const codeSpans = findVerbatimTokens(reply);
  // A marker in code, or between the words of a sentence, is content.
  const isContent = (offset: number) =>
    findSpanAt(codeSpans, offset + 0.5) !== undefined ||
    /[\p{L}\d,] $/u.test(reply.slice(Math.max(0, offset - 2), offset));
  const blocks: string[] = [];
  let [answer, offset, isOpen] = ["", 0, false];
  for (const { 0: marker, 1: opener, index } of reply.matchAll(new RegExp(`(${opening})|${closing} *`, "gi"))) {
    // Some templates write the opening marker themselves, so that the reply starts inside the reasoning.
    if (isOpen ? opener : (!opener && offset > 0) || isContent(index)) continue;
    if (opener) answer += reply.slice(offset, index);
    else blocks.push(reply.slice(offset, index));
    [offset, isOpen] = [index + marker.length, Boolean(opener)];
  }
  if (isOpen) blocks.push(reply.slice(offset));
  else answer += reply.slice(offset);
  return { answer, reasoning: blocks.map((block) => block.trim()).join("\n\n") };
}

/** Whether the first line of `passage`, corrected or translated, could be a lower-case word on a line of its own. */
const canStartWithBareWord = (passage: string) => /^\s*(?:\S+[ \t]*\r?\n|\p{Ll}.*\r?\n.)/u.test(passage);

/** Splits a complete or partial `reply` into answer and reasoning. A marker that `passage` contains is text. */
export function removeProtocolMarkers(passage: string, reply: string): ReplyChannels {
  const [channelNames = "", closedReasoning, bareReasoning = closedReasoning ?? ""] =
    BARE_CHANNEL_NAMES.exec(reply) ?? [];
  const isText =
    /assistantfinal|^\s*analysis/.test(passage) || (channelNames.trim() === "thought" && canStartWithBareWord(passage));
  const blocks = isText ? [] : [bareReasoning];
  let answer = isText ? reply : reply.slice(channelNames.length);
  for (const marker of PROTOCOL_MARKERS.filter((entry) => typeof entry === "string"))
    if (!passage.includes(marker)) answer = answer.replaceAll(marker, "");
  for (const pair of PROTOCOL_MARKERS.filter((entry) => typeof entry !== "string")) {
    const channels = extractReasoning(passage, answer, pair);
    answer = channels.answer;
    blocks.push(channels.reasoning);
  }
  const reasoningBlocks = blocks.map((block) => block.trim()).filter(Boolean);
  return { answer, reasoning: reasoningBlocks.join("\n\n") };
}

/** Returns the first text in `answer` that has the form of a special token, and that `passage` lacks. */
export function findUnknownMarker(passage: string, answer: string): string | undefined {
  const passageTokens = new Set(passage.match(SPECIAL_TOKEN));
  return answer.match(SPECIAL_TOKEN)?.find((token) => !passageTokens.has(token));
}
