/** Runs a passage as several requests: in groups of blocks, or in parts that fit the model's limits. */
import { createThrottle } from "../base/timers.ts";
import { parseInNote } from "../markdown/parser.ts";
import { splitAtGaps } from "../passage/gaps.ts";
import { createPassage, getPassageSpan, type Passage } from "../passage/passage.ts";
import { splitPassage } from "../passage/split.ts";
import { fitsModelLimits } from "../providers/limits.ts";
import type { CompletionOptions } from "../providers/types.ts";
import { rotateSpans } from "./blocks/groups.ts";
import { joinParagraphs, joinParts, listSentParts, locateParts, mergeLogs } from "./blocks/join-parts.ts";
import { createPartRequestBuilder } from "./blocks/part-request.ts";
import type { PassedBlocks } from "./blocks/passed-blocks.ts";
import { planGroups, recordPassedBlocks } from "./blocks/plan-groups.ts";
import { generateBoundedOutput } from "./blocks/run-on.ts";
import { hasOnlyComments } from "./comments/hide.ts";
import { createRunRequest } from "./create-request.ts";
import { generateOutput } from "./generate-output.ts";
import type { GenerationOptions, GenerationProgress } from "./generate.ts";
import { buildChatRequest } from "./prompt/chat-request.ts";
import type { RunRequest } from "./request.ts";
import {
  createEmptyResult,
  isContextExceeded,
  SET_ASIDE_CODE,
  type GenerationResult,
  type PassagePart,
} from "./result.ts";
import type { ModelTarget } from "./target.ts";

export interface PartsOptions extends GenerationOptions {
  /** Calls `send` when the server has capacity. It may abort `send` and call it again. */
  queuePart(options: CompletionOptions, send: (options: CompletionOptions) => Promise<void>): Promise<unknown>;
  /** Sends prose only, in small groups. Otherwise each part is as large as the model allows. */
  readonly isByBlock?: boolean;
  readonly passedBlocks?: PassedBlocks;
  /** Also sends the blocks that `passedBlocks` has. */
  readonly sendsAllBlocks?: boolean;
  /** The parts of an earlier result. Only the unfinished ones are sent. */
  readonly previousParts?: readonly PassagePart[];
  /** The index of the only one of `previousParts` to send. */
  readonly onlyPartIndex?: number;
  /** The offset in the passage at which sending starts. */
  readonly focusOffset?: number;
}

type LocatedPart = ReturnType<typeof locateParts>[number];

/** Some servers reveal their limit only by rejecting a request. A rejected part is split at this ratio of its length. */
const RESPLIT_RATIO = 0.6;
/** After this many consecutive requests have failed, the cause is the connection, and no further part is sent. */
const MAX_CONSECUTIVE_FAILURES = 3;
/** Longer text after a copy of the part may be the revision. */
const MAX_REMARK_CHARS = 200;
/** Each interim result is diffed and checked as a whole, so the interval between them grows with the passage. */
const CHARS_PER_INTERIM_INTERVAL = 50_000;
const INTERIM_INTERVAL_MS = 1000;

/**
 * The previous result is too long to send as a turn of each part, so it becomes the passage. Questions never do, and
 * neither does a text that lacks the gaps.
 */
function flattenFollowUps(request: RunRequest): RunRequest {
  const { passage, followUps } = request;
  if (followUps.length === 0) return request;
  const revision = followUps.filter(({ isAnswer, gaps }) => !isAnswer && (gaps || !request.gaps)).at(-1);
  const instructions = followUps
    .slice(revision ? followUps.indexOf(revision) : 0)
    .map(({ instruction }) => instruction);
  return createRunRequest({
    ...request,
    passage: revision ? { ...passage, text: revision.previousText } : passage,
    gaps: revision ? revision.gaps : request.gaps,
    instruction: joinParagraphs(request.instruction, ...instructions),
    followUps: [],
    privateSpans: revision ? undefined : request.privateSpans,
  });
}

/** Joins adjacent unfinished parts, so that they are split again for the limits of the current model. */
function mergeUnfinishedParts(parts: readonly PassagePart[]): PassagePart[] {
  const merged: PassagePart[] = [];
  for (const part of parts) {
    const previous = part.result === null && merged.at(-1)?.result === null ? merged.pop() : undefined;
    merged.push(previous ? { text: previous.text + part.text, result: null } : part);
  }
  return merged;
}

function applyResult({ text }: PassagePart, result: GenerationResult): PassagePart {
  if (result.status !== "ready") return { text, result: null, ...(result.problem && { problem: result.problem }) };
  const { modelTypographyText, uncutText, commentary } = result;
  // Models often remark on a short part that needs no change. With an exact copy beside it, the result is certain.
  const isExactCopy = result.text === text && result.rawText.trimStart().startsWith(text.trim());
  const isRemark = isExactCopy && commentary.length <= MAX_REMARK_CHARS;
  const warnings = result.warnings.filter(({ code }) => !isRemark || code !== SET_ASIDE_CODE);
  return { text, result: result.text, reply: { modelTypographyText, uncutText, commentary, warnings } };
}

/**
 * Sends the parts through `options.queuePart` and joins their results. An `interim` event carries the joined result
 * each time a part ends. A part that does not finish stays unchanged, and the others are kept.
 */
export async function generateInParts(
  wholeRequest: RunRequest,
  target: ModelTarget,
  options: PartsOptions,
): Promise<GenerationResult> {
  const { isByBlock = false, passedBlocks, previousParts = [], onlyPartIndex, signal, onProgress } = options;
  const { connection } = target.endpoint;
  const request = flattenFollowUps(wholeRequest);
  const { document, range } = parseInNote(request.passage);
  const run = { request, document, target };
  const focusOffset = range.from + (options.focusOffset ?? 0);
  const createPartRequest = createPartRequestBuilder(request, document, isByBlock);
  const mayRunOn = !isByBlock || request.expectedChanges.includes("longer") || connection.minOutputLimit;
  const generatePart = mayRunOn ? generateOutput : generateBoundedOutput;

  async function planParts(): Promise<readonly PassagePart[]> {
    if (previousParts.length > 0 && previousParts.map(({ text }) => text).join("") === request.passage.text)
      return isByBlock || onlyPartIndex !== undefined ? previousParts : mergeUnfinishedParts(previousParts);
    if (request.gaps) {
      const pieces = splitAtGaps(request.passage.text, request.gaps);
      return pieces.map(({ text, isGap }) => (isGap ? { text, result: text, unsent: true } : { text, result: null }));
    }
    if (!isByBlock) return [{ text: request.passage.text, result: null }];
    return planGroups(run, (!options.sendsAllBlocks && passedBlocks) || null, focusOffset);
  }

  const entries = locateParts(await planParts(), range.from);
  const newParts = new Set<PassagePart>();
  let logs = createEmptyResult(null);
  /** The result to return if no part has finished. */
  let firstFailure = null as GenerationResult | null;
  let failureCount = 0;
  /** The one part whose progress is shown, since the text of several streams cannot be joined. */
  let streamedEntry: LocatedPart | null = null;

  const listParts = () => entries.map(({ part }) => part);
  const hasReply = () => entries.some(({ part }) => part.reply);

  /** Replaces `entry` with parts that satisfy `fitsLimit`, and returns those that have text to send. */
  function splitEntry(entry: LocatedPart, fitsLimit: (passage: Passage) => boolean) {
    const split = splitPassage(createPassage(document, entry.from, entry.to), fitsLimit, document);
    if (!split.ok) return split;
    const subentries = split.value.map((passage): LocatedPart => {
      const [span, { text }] = [getPassageSpan(passage), passage];
      const isUnsent = hasOnlyComments(createPartRequest(span));
      return { ...span, part: isUnsent ? { text, result: text, unsent: true } : { text, result: null } };
    });
    entries.splice(entries.indexOf(entry), 1, ...subentries);
    return { ...split, value: subentries.filter(({ part }) => !part.unsent) };
  }

  function splitForModel(entry: LocatedPart): LocatedPart[] {
    const split = splitEntry(entry, (passage) =>
      fitsModelLimits(target.model, connection, buildChatRequest(createPartRequest(getPassageSpan(passage)))),
    );
    if (!split.ok) finishEntry(entry, createEmptyResult(split.problem));
    return split.ok ? split.value : [];
  }

  function finishEntry(entry: LocatedPart, result: GenerationResult): void {
    entry.part = applyResult(entry.part, result);
    newParts.add(entry.part);
    if (result.status !== "ready") firstFailure ??= result;
  }

  const interimIntervalMs = Math.floor(request.passage.text.length / CHARS_PER_INTERIM_INTERVAL) * INTERIM_INTERVAL_MS;
  const interimReporter = createThrottle(target.endpoint.timers, interimIntervalMs, () => {
    if (hasReply() && !signal.aborted) onProgress?.({ type: "interim", generation: joinParts(listParts(), logs) });
  });

  async function sendEntry(entry: LocatedPart, queued: CompletionOptions): Promise<GenerationResult> {
    streamedEntry ??= entry;
    const sentParts = listSentParts(listParts());
    const isStreamed = streamedEntry === entry;
    onProgress?.({ type: "part", index: sentParts.indexOf(entry.part), count: sentParts.length, isStreamed });
    function forwardProgress(progress: GenerationProgress): void {
      if (streamedEntry === entry || progress.type === "retry" || progress.type === "tool") onProgress?.(progress);
    }
    const result = await generatePart(createPartRequest(entry), target, { ...queued, onProgress: forwardProgress });
    if (streamedEntry === entry) streamedEntry = null;
    logs = mergeLogs(logs, result);
    return result;
  }

  /** Sends `pendingEntries` in order and removes each as it ends, so that a preempted call can be repeated. */
  async function sendEntries(pendingEntries: LocatedPart[], queued: CompletionOptions): Promise<void> {
    for (let entry = pendingEntries[0]; entry; entry = pendingEntries[0]) {
      if (queued.signal.aborted || failureCount >= MAX_CONSECUTIVE_FAILURES) return;
      const result = await sendEntry(entry, queued);
      if (result.status === "stopped") return;
      pendingEntries.shift();
      const maxChars = entry.part.text.length * RESPLIT_RATIO;
      const split = isContextExceeded(result) ? splitEntry(entry, ({ text }) => text.length <= maxChars) : null;
      if (split?.ok) {
        pendingEntries.unshift(...split.value);
        continue;
      }
      failureCount = result.status === "failed" && !result.usage ? failureCount + 1 : 0;
      finishEntry(entry, result);
      if (entries.some(({ part }) => !part.unsent && part.result === null && !newParts.has(part)))
        interimReporter.trigger();
    }
  }

  const requestedEntries = entries.filter(
    ({ part }, index) => part.result === null && index === (onlyPartIndex ?? index),
  );
  // A group nearly always fits the model, so it is measured only in its turn, and the first is sent at once.
  const queuedEntries = rotateSpans(
    isByBlock ? requestedEntries : requestedEntries.flatMap(splitForModel),
    focusOffset,
  );
  if (hasReply()) interimReporter.trigger();
  await Promise.all(
    queuedEntries.map((entry) => {
      let pendingEntries = isByBlock ? null : [entry];
      return options.queuePart({ signal, onProgress }, (queued) =>
        sendEntries((pendingEntries ??= splitForModel(entry)), queued),
      );
    }),
  );
  interimReporter.cancel();

  const result = joinParts(listParts(), logs);
  if (result.status !== "ready" && !hasReply())
    return firstFailure ? { ...logs, status: firstFailure.status, problem: firstFailure.problem } : logs;
  const storeProblem =
    isByBlock && passedBlocks && (await recordPassedBlocks(run, passedBlocks, result.parts, newParts));
  return storeProblem ? { ...result, warnings: [...result.warnings, storeProblem] } : result;
}
