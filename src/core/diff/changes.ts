/** Replaces the UTF-16 range `from` to `to` of the passage. The changes in a list ascend and never overlap. */
export interface Change {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

export const getChangeKey = ({ from, to, insert }: Change): string => `${from} ${to} ${insert}`;

export function applyChanges(passage: string, changes: readonly Change[]): string {
  let text = "";
  let offset = 0;
  for (const { from, to, insert } of changes) {
    text += passage.slice(offset, from) + insert;
    offset = to;
  }
  return text + passage.slice(offset);
}

/** False if too little of `passage` is retained for a diff to be useful, as in a summary, critique or translation. */
export function isRewrite(passage: string, changes: readonly Change[]): boolean {
  if (changes.length === 0) return true;
  const countLetters = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, "").length;
  const passageLetterCount = countLetters(passage);
  const keptLetterCount = changes.reduce(
    (sum, { from, to }) => sum - countLetters(passage.slice(from, to)),
    passageLetterCount,
  );
  const resultLetterCount = changes.reduce((sum, { insert }) => sum + countLetters(insert), keptLetterCount);
  // A diff of a few words is readable however much of it changes.
  if (passageLetterCount > 0 && passageLetterCount + resultLetterCount <= 60) return true;
  return keptLetterCount > 0.2 * passageLetterCount && keptLetterCount > 0.1 * resultLetterCount;
}
