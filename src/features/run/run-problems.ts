import { formatCount } from "../../core/base/format.ts";
import { createInfo, createWarning, type Problem } from "../../core/base/problem.ts";
import { listSourceProblems } from "../../core/generation/sources/load-sources.ts";
import { partitionOmittedFiles } from "../../core/generation/sources/omitted-files.ts";
import { getSelectedAttempt, type RunState } from "../../core/runs/state.ts";
import type { CapturedPassage } from "../../hosts/obsidian/editor/capture.ts";

/** The problems that concern the whole run, not one attempt. */
export function collectRunProblems(run: RunState, capture: CapturedPassage): Problem[] {
  const { skill, sources } = run.input;
  const problems = [...capture.problems, ...listSourceProblems(sources)];
  if (skill?.unsupportedFeatures.length) {
    const features = skill.unsupportedFeatures.join(" and ");
    problems.push(createInfo("leans-on", `This skill leans on ${features}, which are never run here.`));
  }
  const omitted = run.resolution && partitionOmittedFiles(run.resolution, getSelectedAttempt(run)?.request ?? null);
  if (omitted?.problems.length) {
    const message = `Files of this skill that are not sent: ${omitted.problems.length}. Context lists them.`;
    problems.push(createWarning("left-out", message));
  }
  if (omitted?.onDemandCount) {
    const message = `The model can read ${formatCount(omitted.onDemandCount, "more file")} of this skill on demand.`;
    problems.push(createInfo("on-demand", message));
  }
  return problems;
}
