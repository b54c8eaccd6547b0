import type { Change } from "../../diff/changes.ts";

export const LINE_BOUNDARY = /\n/;
export const SENTENCE_BOUNDARY = /[.!?]\S*\s|[。！？\n]/;

/** Returns a number for each change. Neighbours get the same one unless the text between them matches `boundary`. */
export function listRunIndices(text: string, changes: readonly Change[], boundary: RegExp): number[] {
  let runIndex = 0;
  return changes.map(({ from }, index) =>
    boundary.test(text.slice(changes[index - 1]?.to ?? from, from)) ? ++runIndex : runIndex,
  );
}
