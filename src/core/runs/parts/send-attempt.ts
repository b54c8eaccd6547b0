import { isDivisible } from "../../generation/blocks/groups.ts";
import type { PassedBlocks } from "../../generation/blocks/passed-blocks.ts";
import { generateInParts } from "../../generation/generate-in-parts.ts";
import { generateOutput } from "../../generation/generate-output.ts";
import type { RunRequest } from "../../generation/request.ts";
import { createEmptyResult, type GenerationResult } from "../../generation/result.ts";
import type { ModelTarget } from "../../generation/target.ts";
import { worksByBlock } from "../../skills/settings.ts";
import type { Skill } from "../../skills/skill.ts";
import type { ScheduledContext } from "../scheduler.ts";
import type { AttemptOptions } from "../state.ts";

/** What a host provides for skills that work block by block. */
export interface BlockDependencies {
  /** By default, the skill's declaration. */
  readonly worksByBlock?: (skill: Skill | null) => boolean;
  /** Without it, no block is skipped. */
  readonly passedBlocks?: PassedBlocks;
  /** The offset in the passage that the writer is looking at. By default 0. */
  readonly getFocusOffset?: () => number;
}

/** Sends `request` through the scheduler's queue: as one request, or in parts. */
export async function sendAttempt(
  request: RunRequest,
  target: ModelTarget,
  context: ScheduledContext,
  options: AttemptOptions,
  dependencies: BlockDependencies,
): Promise<GenerationResult> {
  const { signal, onProgress } = context;
  const isByBlock = (dependencies.worksByBlock ?? worksByBlock)(request.skill) && isDivisible(request);
  if (isByBlock || ((options.parts || request.gaps) && request.outputKind === "rewrite")) {
    return generateInParts(request, target, {
      signal,
      onProgress,
      queuePart: (partOptions, send) => context.queuePart(target.endpoint, partOptions, send),
      isByBlock,
      passedBlocks: dependencies.passedBlocks,
      sendsAllBlocks: options.sendsAllBlocks,
      previousParts: options.parts ?? [],
      onlyPartIndex: options.onlyPartIndex,
      focusOffset: options.focusOffset ?? (isByBlock ? dependencies.getFocusOffset?.() : 0),
    });
  }
  const result = await context.queueRequest(target.endpoint, { signal, onProgress }, (queued) =>
    generateOutput(request, target, { ...queued, onProgress }),
  );
  return result ?? createEmptyResult(null);
}
