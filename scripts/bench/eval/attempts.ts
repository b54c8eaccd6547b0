import { join } from "node:path";
import { createRunRequest } from "../../../src/core/generation/create-request.ts";
import { generateOutput } from "../../../src/core/generation/generate-output.ts";
import { buildChatRequest } from "../../../src/core/generation/prompt/chat-request.ts";
import type { RunRequest } from "../../../src/core/generation/request.ts";
import type { ModelTarget } from "../../../src/core/generation/target.ts";
import { selectPassage } from "../../../src/core/passage/passage.ts";
import { completeChat } from "../../../src/core/providers/complete.ts";
import { estimateTokens } from "../../../src/core/providers/tokens.ts";
import type { ChatRequest } from "../../../src/core/providers/types.ts";
import { applyDefaultRejections } from "../../../src/core/runs/default-rejections.ts";
import { createReview } from "../../../src/core/runs/review.ts";
import { resolveReferences } from "../../../src/core/skills/references/resolver.ts";
import { loadSkillAtPath } from "../../../src/hosts/node/skill-sources.ts";
import { createNodeHost } from "../../node-host.ts";
import { PUBLIC_SKILLS, type EvalCase } from "./case.ts";

export interface EvalAttempt {
  readonly finished: boolean;
  readonly text: string;
  readonly prompt: string;
}

/** Small enough that every skill fits a small model's context. */
const REFERENCE_BUDGET_CHARS = 2000;
const signal = new AbortController().signal;

/** Null for a public skill when there is no data directory. */
export async function createCaseRequest(
  { skill: name, text, instruction }: EvalCase,
  dataDirectory?: string,
): Promise<RunRequest | null> {
  const directory = PUBLIC_SKILLS[name];
  if (directory && !dataDirectory) return null;
  const path = directory
    ? join(dataDirectory ?? "", "skills", directory)
    : join(import.meta.dirname, "../../../skills", name);
  const loaded = await loadSkillAtPath(createNodeHost(""), path);
  if (!loaded.ok) throw new Error(loaded.problem.message);
  const { skill } = loaded.value;
  const resolution = await resolveReferences(skill, { budget: REFERENCE_BUDGET_CHARS });
  const { passage } = selectPassage(text, 0, text.length);
  return createRunRequest({ skill, passage, instruction, resolution });
}

const getPromptText = ({ system, messages }: ChatRequest) =>
  [system, ...messages.map(({ content }) => content)].join("\n");

/** The same skill and references under a plain prompt, with no parsing of the reply. */
export async function runBaseline(
  { skill, resolution, passage, instruction }: RunRequest,
  target: ModelTarget,
): Promise<EvalAttempt> {
  const request: ChatRequest = {
    system: [skill?.body, ...resolution.references.map(({ text }) => text)].join("\n\n"),
    messages: [
      {
        role: "user",
        content: [passage.text, instruction, "Return only the rewritten passage."].filter(Boolean).join("\n\n"),
      },
    ],
    expectedTokens: estimateTokens(passage.text),
  };
  const reply = await completeChat(target.endpoint, request, { signal });
  if (reply.status === "failed" && reply.problem?.code !== "empty") throw new Error(reply.problem?.message);
  return { finished: reply.status === "finished", text: reply.text, prompt: getPromptText(request) };
}

export async function runProduct(
  runRequest: RunRequest,
  target: ModelTarget,
): Promise<EvalAttempt & { readonly findingCodes: readonly string[] }> {
  const { status, text, problem } = await generateOutput(runRequest, target, { signal });
  if (status === "failed" && problem?.code !== "empty") throw new Error(problem?.message);
  const review = status === "ready" ? applyDefaultRejections(createReview(runRequest, text)) : null;
  const findings = review?.getFindings() ?? [];
  const prompt = getPromptText(buildChatRequest(runRequest));
  return {
    finished: status === "ready",
    text: review?.getResult() ?? text,
    prompt,
    findingCodes: findings.map(({ code }) => code),
  };
}
