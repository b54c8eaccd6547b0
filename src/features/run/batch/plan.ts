/** What a batch would send, and where. Planning sends no note. */
import type { App, TFile } from "obsidian";
import { createSuccess, type Problem, type Result } from "../../../core/base/problem.ts";
import { isDivisible } from "../../../core/generation/blocks/groups.ts";
import { listGroupTexts } from "../../../core/generation/blocks/plan-groups.ts";
import { buildChatRequest } from "../../../core/generation/prompt/chat-request.ts";
import { describeDestination } from "../../../core/generation/target.ts";
import { splitFrontMatter } from "../../../core/markdown/front-matter.ts";
import { MAX_PASSAGE_CHARS } from "../../../core/passage/passage.ts";
import { estimatePromptTokens, estimateTokens } from "../../../core/providers/tokens.ts";
import type { BatchJob } from "../../../core/runs/batch/formats.ts";
import { parseNoteFile } from "../../../core/runs/note-file.ts";
import { worksByBlock } from "../../../core/skills/settings.ts";
import { formatDestination } from "../preview/labels.ts";
import { prepareJob, type JobEnvironment } from "./job.ts";

const MAX_TASK_MS = 20;

export interface JobPlan {
  /** With the connection and the model that `destinationLabel` names. */
  readonly job: BatchJob;
  readonly destinationLabel: string;
  /** The connection's concurrency if long notes are sent in groups, or null. */
  readonly groupConcurrency: number | null;
  /** The tokens that accompany each request: the skill, its files and the sources. */
  readonly promptTokens: number;
  readonly problems: readonly Problem[];
}

export const PLACEHOLDER_NOTE = parseNoteFile("A note.");

export async function planJob(environment: JobEnvironment, job: BatchJob): Promise<Result<JobPlan>> {
  const prepared = await prepareJob(environment, job);
  if (!prepared.ok) return prepared;
  const { target } = prepared.value;
  const session = prepared.value.createSession(PLACEHOLDER_NOTE);
  const request = await session.createRequest();
  session.dispose();
  const isByBlock = job.outputKind === "rewrite" && worksByBlock(request.skill, environment.host.store.get().skills);
  return createSuccess({
    job: { ...job, overrides: { connection: target.endpoint.connection.id, model: target.model.id } },
    destinationLabel: formatDestination(describeDestination(target)),
    groupConcurrency: isByBlock ? prepared.value.concurrency : null,
    promptTokens: estimatePromptTokens(buildChatRequest(request)),
    problems: request.resolution.problems.filter(({ severity }) => severity !== "info"),
  });
}

/** What is sent of a note, without the prompt around each request. */
export interface NoteEstimate {
  readonly requestCount: number;
  readonly tokenCount: number;
}

function listSentTexts(source: string, groupConcurrency: number | null): string[] {
  const body = splitFrontMatter(source).body.trim();
  if (body === "" || body.length > MAX_PASSAGE_CHARS) return [];
  if (groupConcurrency === null) return [body];
  const { passage } = parseNoteFile(source);
  return isDivisible({ passage, outputKind: "rewrite", followUps: [] })
    ? listGroupTexts(passage, groupConcurrency)
    : [body];
}

/** In the order of `files`. A note that will fail or be skipped has no request. Blocks that have passed are counted. */
export async function estimateNotes(
  app: App,
  files: readonly TFile[],
  groupConcurrency: number | null,
  signal: AbortSignal,
): Promise<NoteEstimate[]> {
  const estimates: NoteEstimate[] = [];
  let taskStart = performance.now();
  for (const file of files) {
    if (signal.aborted) break;
    const source = file.stat.size > 4 * MAX_PASSAGE_CHARS ? "" : await app.vault.cachedRead(file).catch(() => "");
    const texts = listSentTexts(source, groupConcurrency);
    estimates.push({ requestCount: texts.length, tokenCount: estimateTokens(texts.join("")) });
    if (performance.now() - taskStart < MAX_TASK_MS) continue;
    await new Promise((resolve) => window.setTimeout(resolve));
    taskStart = performance.now();
  }
  return estimates;
}
