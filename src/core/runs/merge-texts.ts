import { applyChanges, type Change } from "../diff/changes.ts";
import { diffWords } from "../diff/diff.ts";

const isSameChange = (first: Change, second: Change) =>
  first.from === second.from && first.to === second.to && first.insert === second.insert;

/**
 * A three-way merge by words: applies the changes from `base` to `ours` and those from `base` to `theirs`. Where two
 * overlap, only that of `ours` is applied. Different insertions at one offset are both applied.
 */
export function mergeTexts(base: string, ours: string, theirs: string): string {
  if (ours === base) return theirs;
  if (theirs === base) return ours;
  const ourChanges = diffWords(base, ours);
  const mergedChanges: Change[] = [];
  let ourIndex = 0;
  for (const change of diffWords(base, theirs)) {
    let next = ourChanges[ourIndex];
    while (next && next.to <= change.from && change.to > 0 && !isSameChange(next, change)) {
      mergedChanges.push(next);
      next = ourChanges[++ourIndex];
    }
    if (!next || (next.from >= change.to && !isSameChange(next, change))) mergedChanges.push(change);
  }
  return applyChanges(base, [...mergedChanges, ...ourChanges.slice(ourIndex)]);
}
