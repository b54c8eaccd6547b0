/**
 * Latency of a local model, on a real Ollama. The generated model has 14M parameters and runs on one thread, so only
 * the ratios are meaningful. Every trial has a unique skill, so that no trial hits another's cache.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { createMemoryDirectory } from "../../src/core/filesystem/sandboxed-directory.ts";
import { createRunRequest, NO_REFERENCES } from "../../src/core/generation/create-request.ts";
import { buildChatRequest } from "../../src/core/generation/prompt/chat-request.ts";
import { resolveTarget } from "../../src/core/generation/target.ts";
import { selectPassage } from "../../src/core/passage/passage.ts";
import { completeChat } from "../../src/core/providers/complete.ts";
import type { Endpoint } from "../../src/core/providers/connection.ts";
import type { ChatRequest } from "../../src/core/providers/types.ts";
import { createRequestScheduler } from "../../src/core/runs/scheduler.ts";
import { createRunSession } from "../../src/core/runs/session.ts";
import { createCacheWarmer } from "../../src/core/runs/warm-up.ts";
import { parseSkill, type Skill } from "../../src/core/skills/skill.ts";
import { createNodeEndpoint } from "../node-endpoint.ts";
import { generateVocabularyText } from "../ollama/generated-model.ts";
import { startOllama } from "../ollama/generated-server.ts";
import { computeMedian, formatMs, measureMedianMs, reportMeasurement } from "./measure.ts";

const ROUND_COUNT = 3;
const READING_MS = 5000;
const LONG_SKILL_CHARS = 16_000;
const SHORT_SKILL_CHARS = 400;
const PARAGRAPH = generateVocabularyText(600).trim();
const { passage } = selectPassage(PARAGRAPH, 0, PARAGRAPH.length);

let seed = 100;
function createUniqueSkill(chars: number): Skill {
  const [text, directory] = [generateVocabularyText(chars, seed++), createMemoryDirectory("bench", {})];
  return parseSkill({ text, directory, file: "SKILL.md", source: "bench", path: "bench", fallbackName: "bench" }).skill;
}

const createChatRequest = (skill: Skill, instruction = ""): ChatRequest =>
  buildChatRequest(createRunRequest({ skill, passage, instruction }));

/** Sends the request, and stops it at its first token. */
async function measureFirstToken(endpoint: Endpoint, request: ChatRequest): Promise<number> {
  const controller = new AbortController();
  const start = performance.now();
  const reply = await completeChat(endpoint, request, {
    signal: controller.signal,
    onProgress: ({ type }) => type === "text" && controller.abort(),
  });
  if (!reply.text) throw new Error(reply.problem?.message ?? "The reply has no text.");
  return performance.now() - start;
}

/** Interleaves the trials, so that a change in the machine's load affects all of them. */
async function measureMedians<Name extends string>(trials: Record<Name, () => Promise<number>>) {
  const entries = Object.entries<() => Promise<number>>(trials).map(([name, trial]) => ({ name, trial, times: [0] }));
  for (let round = 0; round < ROUND_COUNT; round++)
    for (const { times, trial } of entries) times[round] = await trial();
  return Object.fromEntries(entries.map(({ name, times }) => [name, computeMedian(times)])) as Record<Name, number>;
}

function reportRatio(label: string, baselineMs: number, productMs: number, atLeast?: number): void {
  reportMeasurement(
    `${label}, times faster`,
    baselineMs / productMs,
    `${formatMs(baselineMs)} against ${formatMs(productMs)}`,
    atLeast ? { atLeast } : undefined,
  );
}

async function benchmarkWarmUp(endpoint: Endpoint): Promise<void> {
  /** The writer types an instruction after the warm-up began, so the end of the prompt is always new. */
  async function measureSubmit(lead: number | "finished" | "none", otherSkillChars?: number): Promise<number> {
    const warmer = createCacheWarmer(globalThis);
    const warmed = createUniqueSkill(LONG_SKILL_CHARS);
    const request = createChatRequest(otherSkillChars ? createUniqueSkill(otherSkillChars) : warmed, "cut one");
    const warming = lead === "none" ? null : warmer.warmUp(endpoint, createChatRequest(warmed));
    await (typeof lead === "number" ? sleep(lead) : warming);
    warmer.finishWarmUp(request, endpoint);
    return measureFirstToken(endpoint, request);
  }
  await measureSubmit("none");
  const medianMs = await measureMedians({
    plain: () => measureSubmit("none"),
    finished: () => measureSubmit("finished"),
    noLead: () => measureSubmit(0),
    twoSeconds: () => measureSubmit(2000),
    wrong: () => measureSubmit(1000, LONG_SKILL_CHARS),
    plainShort: () => measureSubmit("none", SHORT_SKILL_CHARS),
    wrongShort: () => measureSubmit(1000, SHORT_SKILL_CHARS),
  });
  console.log(
    `Enter to first token with a ${LONG_SKILL_CHARS}-character skill. The model is loaded already on both sides.`,
  );
  reportRatio("after a finished warm-up", medianMs.plain, medianMs.finished, 10);
  reportRatio("with 0 s of lead", medianMs.plain, medianMs.noLead);
  reportRatio("with 2 s of lead", medianMs.plain, medianMs.twoSeconds);
  reportRatio("1 s into a warm-up of the wrong skill", medianMs.plain, medianMs.wrong);
  reportRatio(
    `the same, when the right skill has ${SHORT_SKILL_CHARS} characters`,
    medianMs.plainShort,
    medianMs.wrongShort,
  );
}

async function benchmarkPrefetch(endpoint: Endpoint): Promise<void> {
  const target = await resolveTarget(endpoint);
  /** Times the third attempt of a run: the skill is cached in both trials, and one retry has enabled the prefetch. */
  async function measureRetry(isPrefetchEnabled: boolean): Promise<number> {
    const session = createRunSession(
      { skill: createUniqueSkill(SHORT_SKILL_CHARS), passage },
      {
        scheduler: createRequestScheduler(globalThis),
        writer: null,
        timers: globalThis,
        resolveReferences: async () => NO_REFERENCES,
        resolveTarget: async () => target,
        isFilesOnDemandEnabled: () => false,
        isPrefetchEnabled: () => isPrefetchEnabled,
      },
    );
    async function runAttempt(): Promise<void> {
      const { generation } = await session.startAttempt();
      if (generation.status !== "ready") throw new Error(generation.problem?.message);
    }
    await runAttempt();
    await runAttempt();
    await sleep(READING_MS);
    const durationMs = await measureMedianMs(runAttempt, 1);
    session.dispose();
    return durationMs;
  }
  const medianMs = await measureMedians({ plain: () => measureRetry(false), prepared: () => measureRetry(true) });
  reportRatio(
    `a prepared reroll of a paragraph, after ${READING_MS / 1000} s of reading`,
    medianMs.plain,
    medianMs.prepared,
    20,
  );
}

async function benchmarkStop(endpoint: Endpoint): Promise<void> {
  const request = createChatRequest(createUniqueSkill(SHORT_SKILL_CHARS));
  // Like requestUrl, this leaves the request running until it reaches its output limit.
  const abandoning: Endpoint = { ...endpoint, fetch: (url, init) => endpoint.fetch(url, { ...init, signal: null }) };
  const measureNextRequest = async (first: Endpoint) => {
    await measureFirstToken(first, request);
    return measureFirstToken(endpoint, request);
  };
  const medianMs = await measureMedians({
    abandoned: () => measureNextRequest(abandoning),
    stopped: () => measureNextRequest(endpoint),
  });
  reportRatio("the next request after Stop on an endless reply", medianMs.abandoned, medianMs.stopped, 10);
}

export async function runBenchmark(): Promise<void> {
  await using server = await startOllama({ width: 512, layers: 4 });
  const createEndpoint = (model: string) => createNodeEndpoint({ kind: "ollama", baseUrl: server.url, model });
  await benchmarkWarmUp(createEndpoint("plain"));
  await benchmarkPrefetch(createEndpoint("paragraph"));
  await benchmarkStop(createEndpoint("endless"));
}
