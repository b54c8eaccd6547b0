/** The steps before and after the requests of a block-by-block run. */
import type { Problem } from "../../base/problem.ts";
import { splitOuterWhitespace } from "../../markdown/lines.ts";
import { parseInNote, type MarkdownDocument } from "../../markdown/parser.ts";
import type { Span } from "../../markdown/spans.ts";
import { findPartitionPoint } from "../../base/binary-search.ts";
import { createPassage, getPassageSpan, type Passage } from "../../passage/passage.ts";
import { splitPassage } from "../../passage/split.ts";
import { getConcurrency } from "../../providers/concurrency.ts";
import { estimateTokens } from "../../providers/tokens.ts";
import { createPlaceholderRequest } from "../create-request.ts";
import { buildChatRequest } from "../prompt/chat-request.ts";
import type { RunRequest } from "../request.ts";
import { isUncertain, type PassagePart } from "../result.ts";
import type { ModelTarget } from "../target.ts";
import { groupSegments } from "./groups.ts";
import { getPartResult, locateParts } from "./join-parts.ts";
import { createPartRequestBuilder } from "./part-request.ts";
import type { PassedBlocks } from "./passed-blocks.ts";
import { listSegments, MAX_GROUP_TOKENS } from "./segments.ts";

export interface GroupedRun {
  readonly request: RunRequest;
  readonly document: MarkdownDocument;
  readonly target: ModelTarget;
}

const getBlockText = ({ text }: MarkdownDocument, { from, to }: Span) => splitOuterWhitespace(text.slice(from, to))[1];

/** What the requests of all groups share: the skill, its files, the sources and the instruction. */
export const createSharedRequest = (request: RunRequest): RunRequest =>
  createPlaceholderRequest({ ...request, noteContext: "", privateSpans: [] });

/** The request of the first group, if no block is skipped. `request` itself if its passage has no prose. */
export function createFirstGroupRequest(request: RunRequest): RunRequest {
  const { document, range } = parseInNote(request.passage);
  const segments = listSegments(document, range).filter(({ isProse }) => isProse);
  return createPartRequestBuilder(request, document, true)(groupSegments(document.text, segments, 0, 1)[0] ?? range);
}

/** All that the result for a block depends on, besides the block. */
function formatScope({ request, target: { model } }: GroupedRun): string {
  const { system, messages } = buildChatRequest(createSharedRequest(request));
  return JSON.stringify([model.id, request.expectedChanges, system, messages]);
}

/** Divides a paragraph of several groups' size between its sentences. A table stays whole. */
function splitLongGroup(document: MarkdownDocument, { from, to }: Span): string[] {
  const text = document.text.slice(from, to);
  if (estimateTokens(text) <= 2 * MAX_GROUP_TOKENS) return [text];
  const fitsGroup = (part: { text: string }) => estimateTokens(part.text) <= MAX_GROUP_TOKENS;
  const split = splitPassage(createPassage(document, from, to), fitsGroup, document);
  return split.ok ? split.value.map((part) => part.text) : [text];
}

/** The texts of the groups that `passage` is sent in, if no block is skipped. */
export function listGroupTexts(passage: Passage, concurrency: number): string[] {
  const { document, range } = parseInNote(passage);
  const segments = listSegments(document, range).filter(({ isProse }) => isProse);
  return groupSegments(document.text, segments, 0, concurrency).flatMap((group) => splitLongGroup(document, group));
}

/** Returns the parts of the passage. Blocks without prose, and those that `passedBlocks` has, are finished already. */
export async function planGroups(
  run: GroupedRun,
  passedBlocks: PassedBlocks | null,
  focusOffset: number,
): Promise<PassagePart[]> {
  const { request, document, target } = run;
  const range = getPassageSpan(request.passage);
  const segments = listSegments(document, range).filter(({ isProse }) => isProse);
  const blockTexts = segments.map((segment) => getBlockText(document, segment));
  const passedTexts = await passedBlocks?.find(formatScope(run), blockTexts);
  const selectSegments = (hasPassed: boolean) =>
    segments.filter((_, index) => hasPassed === (passedTexts?.has(blockTexts[index] ?? "") ?? false));
  const skippedSegments = selectSegments(true);
  const countSkippedBefore = (offset: number) => findPartitionPoint(skippedSegments, ({ from }) => from >= offset);
  function createUnsentParts(from: number, to: number): PassagePart[] {
    const text = document.text.slice(from, to);
    const skippedBlockCount = countSkippedBefore(to) - countSkippedBefore(from);
    return from < to ? [{ text, result: text, unsent: true, skippedBlockCount }] : [];
  }
  const concurrency = getConcurrency(target.endpoint.connection);
  const groups = groupSegments(document.text, selectSegments(false), focusOffset, concurrency);
  return [
    ...groups.flatMap((group, index) => [
      ...createUnsentParts(groups[index - 1]?.to ?? range.from, group.from),
      ...splitLongGroup(document, group).map((text) => ({ text, result: null })),
    ]),
    ...createUnsentParts(groups.at(-1)?.to ?? range.from, range.to),
  ];
}

/** The texts of the prose blocks of `document` that lie wholly in those of `locatedParts` that satisfy `isIncluded`. */
function listCoveredBlocks(
  document: MarkdownDocument,
  locatedParts: ReturnType<typeof locateParts>,
  isIncluded: (part: PassagePart) => boolean,
): string[] {
  const range = { from: locatedParts[0]?.from ?? 0, to: locatedParts.at(-1)?.to ?? 0 };
  const excludedParts = locatedParts.filter(({ part }) => !isIncluded(part));
  const isCovered = ({ from, to }: Span) =>
    (excludedParts[findPartitionPoint(excludedParts, (part) => part.to > from)]?.from ?? to) >= to;
  return listSegments(document, range)
    .filter((segment) => segment.isProse && isCovered(segment))
    .map((segment) => getBlockText(document, segment));
}

/** Stores the blocks of the results of `newParts`, and forgets the blocks that those replace. */
export function recordPassedBlocks(
  run: GroupedRun,
  passedBlocks: PassedBlocks,
  parts: readonly PassagePart[],
  newParts: ReadonlySet<PassagePart>,
): Promise<Problem | null> {
  const { passage } = run.request;
  const isCertain = (part: PassagePart) => newParts.has(part) && part.reply !== undefined && !isUncertain(part.reply);
  const { document, range } = parseInNote({ ...passage, text: parts.map(getPartResult).join("") });
  return passedBlocks.update(
    formatScope(run),
    listCoveredBlocks(document, locateParts(parts, range.from, getPartResult), isCertain),
    listCoveredBlocks(run.document, locateParts(parts, range.from), isCertain),
  );
}
