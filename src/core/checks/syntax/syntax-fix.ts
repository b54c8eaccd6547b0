import type { Change } from "../../diff/changes.ts";
import { diffWords } from "../../diff/diff.ts";
import { findLineStart } from "../../markdown/lines.ts";
import type { Span } from "../../markdown/spans.ts";
import type { CheckInput } from "../check-input.ts";
import { createCounterpartFinder } from "../counterparts.ts";
import { restoreSyntax } from "./restore-syntax.ts";

/** Each block is parsed again. A result with more damaged blocks is better run again than repaired by hand. */
const MAX_REPAIRED_BLOCKS = 8;

/** Returns a function that finds the change to the result that puts a lost token back, within its aligned block. */
export function createSyntaxFixer({ edited, alignment, range }: CheckInput): (token: Span) => Change | undefined {
  const findCounterpart = createCounterpartFinder(alignment.blocks);
  const repairsByOffset = new Map<number, Change[]>();
  return (token) => {
    const blocks = findCounterpart(token);
    if (!blocks) return undefined;
    // The markers of a list or a quote are included, since a task box or a callout is none without them.
    const passageStart = Math.max(range.passage.from, findLineStart(edited.passage, blocks.passage.from));
    const start = Math.max(range.result.from, findLineStart(edited.result, blocks.result.from));
    if (!repairsByOffset.has(start) && repairsByOffset.size < MAX_REPAIRED_BLOCKS) {
      const text = edited.result.slice(start, blocks.result.to);
      const restored = restoreSyntax(edited.passage.slice(passageStart, blocks.passage.to), text);
      repairsByOffset.set(start, diffWords(text, restored.text));
    }
    const source = edited.passage.slice(token.from, token.to);
    const repair = repairsByOffset.get(start)?.find(({ insert }) => insert.includes(source));
    return repair && { ...repair, from: start + repair.from, to: start + repair.to };
  };
}
