/** Builds the result of a run from its parts. */
import { formatCount } from "../../base/format.ts";
import { createError, createInfo, type Problem } from "../../base/problem.ts";
import { addUsage } from "../../providers/tool-loop.ts";
import type { GenerationResult, PassagePart } from "../result.ts";

export const SKIPPED_BLOCKS_CODE = "blocks-skipped";

const MAX_LISTED_PARTS = 8;

export const joinParagraphs = (...paragraphs: string[]): string => paragraphs.filter(Boolean).join("\n\n");

/** The parts that go to the model. Messages number only these. */
export const listSentParts = (parts: readonly PassagePart[]): PassagePart[] => parts.filter(({ unsent }) => !unsent);

/** An unfinished part is unchanged. */
export const getPartResult = ({ result, text }: PassagePart): string => result ?? text;

/** Accumulates the logs and the usage. */
export const mergeLogs = (total: GenerationResult, next: GenerationResult): GenerationResult => ({
  ...total,
  rawText: joinParagraphs(total.rawText, next.rawText),
  reasoning: joinParagraphs(total.reasoning, next.reasoning),
  usage: addUsage(total.usage, next.usage),
  calls: [...total.calls, ...next.calls],
  outputLimit: Math.max(total.outputLimit, next.outputLimit),
});

function describeUnfinishedParts(sentParts: readonly PassagePart[]): Problem {
  const numbers = sentParts.flatMap(({ result }, index) => (result === null ? index + 1 : []));
  const list = new Intl.ListFormat("en-GB").format(numbers.map(String));
  const subject =
    numbers.length > MAX_LISTED_PARTS
      ? `${numbers.length} of ${sentParts.length} parts`
      : `${numbers.length > 1 ? "Parts" : "Part"} ${list} of ${sentParts.length}`;
  const causes = new Set(sentParts.flatMap(({ problem }) => problem?.message ?? []));
  const message = `${subject} did not finish, so the text is unchanged there.`;
  return createError("unfinished-parts", [message, ...causes].join(" "));
}

function describeUnsentParts(parts: readonly PassagePart[]): Problem[] {
  const skippedCount = parts.reduce((sum, { skippedBlockCount = 0 }) => sum + skippedBlockCount, 0);
  if (skippedCount > 0) {
    const message = `Skipped ${formatCount(skippedCount, "block")} that this skill has already passed.`;
    return [createInfo(SKIPPED_BLOCKS_CODE, message)];
  }
  const message = "Nothing was sent: the passage has only code, maths, embeds or comments.";
  return listSentParts(parts).length === 0 ? [createInfo("no-prose", message)] : [];
}

/** Joins the texts and the remarks of `parts`. `logs` has the logs and the usage of their requests. */
export function joinParts(parts: readonly PassagePart[], logs: GenerationResult): GenerationResult {
  const joinAlternative = (field: "modelTypographyText" | "uncutText") =>
    parts.some(({ reply }) => reply?.[field])
      ? parts.map((part) => part.reply?.[field] ?? getPartResult(part)).join("")
      : null;
  const warnings = [...describeUnsentParts(parts), ...parts.flatMap(({ reply }) => reply?.warnings ?? [])];
  const isComplete = parts.every(({ result }) => result !== null);
  const partProblemCode = parts.find(({ problem }) => problem)?.problem?.code;
  return {
    ...logs,
    parts,
    status: isComplete ? "ready" : "partial",
    problem: isComplete ? null : describeUnfinishedParts(listSentParts(parts)),
    ...(partProblemCode && { partProblemCode }),
    text: parts.map(getPartResult).join(""),
    modelTypographyText: joinAlternative("modelTypographyText"),
    uncutText: joinAlternative("uncutText"),
    commentary: joinParagraphs(...parts.map(({ reply }) => reply?.commentary ?? "")),
    warnings: [...new Map(warnings.map((warning) => [warning.message, warning])).values()],
  };
}

/** Adds to each part its range, where the first starts at `offset`. `getText` selects the side that is measured. */
export const locateParts = (
  parts: readonly PassagePart[],
  offset = 0,
  getText = ({ text }: PassagePart) => text,
): { part: PassagePart; from: number; to: number }[] =>
  parts.map((part) => ({ part, from: offset, to: (offset += getText(part).length) }));
