import { memoizeByObject } from "../../base/memoize.ts";
import type { Skill } from "../skill.ts";
import { getCues } from "./cues.ts";
import { guessOutputKind, splitDescription } from "./guess.ts";
import { computeRate, countProgramFiles, measureStructure } from "./structure.ts";

/** What a skill depends on comes first. Optional integrations and examples come later. */
const BODY_SAMPLE_CHARS = 4000;
/** A chat model is given the skill's text, so tools that read and edit files are no sign. */
const GENERAL_TOOL = /\b(?:Bash|Task|Agent|WebFetch|WebSearch)\b/;
/** Authors list the general tools by habit, but name a program or a server only if the skill calls it. */
const SPECIFIC_TOOL = /\bBash\(|\bmcp__/g;
/** The rates per 1,000 characters that a skill for a chat model reaches too. */
const BASE_RATES = { codeNames: 0.5, agentTerms: 1.5 };
const MIN_SCORE = 2.5;
/** A skill about prose often ships an optional linter, and works without it. */
const MIN_REWRITE_SCORE = 8;

const countMatches = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;
const countDistinctMatches = (pattern: RegExp, text: string): number =>
  new Set(Array.from(text.matchAll(pattern), ([match, cue]) => cue ?? match)).size;
const capEvidence = (maximum: number, value: number): number => Math.min(maximum, Math.max(0, value));

/** Each kind of evidence is capped. Rates weigh a short skill and a long one alike. */
const measureAgentEvidence = memoizeByObject((skill: Skill) => {
  const { agentTask, agentTool, rewrite, edit, prose, proseQuality } = getCues();
  const sample = skill.body.slice(0, BODY_SAMPLE_CHARS);
  const { commandCount, commandRate, codeNameRate, injectsCommand } = measureStructure(sample);
  const body = sample.toLowerCase();
  const measureRate = (cues: RegExp) => computeRate(countMatches(cues, body), body);
  const { task, triggers } = splitDescription(skill);
  const summary = `${skill.name.toLowerCase()} ${task}`;
  const tools = skill.allowedTools ?? "";
  const mentions = (cues: RegExp) => (summary + triggers).search(cues) >= 0;
  const evidence = [
    capEvidence(3, 0.4 * commandCount + commandRate),
    capEvidence(3, codeNameRate - BASE_RATES.codeNames),
    capEvidence(3, 1.5 * countMatches(SPECIFIC_TOOL, tools)),
    capEvidence(2, countProgramFiles(task + triggers)),
    injectsCommand ? 2 : 0,
    skill.unsupportedFeatures.includes("scripts") ? 1.5 : 0,
    GENERAL_TOOL.test(tools) ? 0.75 : 0,
    capEvidence(3.75, 1.25 * countDistinctMatches(agentTask, summary)),
    capEvidence(1, 0.35 * countDistinctMatches(agentTask, triggers)),
    capEvidence(2, 0.5 * countDistinctMatches(agentTool, body)),
    capEvidence(3, 0.6 * (measureRate(agentTask) - BASE_RATES.agentTerms)),
    -capEvidence(1.5, 0.3 * measureRate(prose)),
  ];
  return {
    score: evidence.reduce((sum, value) => sum + value),
    namesRewriting: mentions(rewrite) || mentions(proseQuality) || (mentions(edit) && mentions(prose)),
  };
});

/** Whether the skill depends on scripts, tools or a repository, which a chat model lacks. A declared kind denies it. */
export function needsAgent(skill: Skill): boolean {
  if (skill.declaredOutput) return false;
  const { score, namesRewriting } = measureAgentEvidence(skill);
  return score >= (namesRewriting && guessOutputKind(skill) === "rewrite" ? MIN_REWRITE_SCORE : MIN_SCORE);
}
