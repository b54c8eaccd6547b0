/** GLEU (Napoles et al., 2016), the score of JFLEG: BLEU that also penalises a source n-gram which the reference changed. */

export interface GleuSentence {
  readonly source: readonly string[];
  readonly hypothesis: readonly string[];
  readonly references: readonly (readonly string[])[];
}

const sum = (values: Iterable<number>) => Iterator.from(values).reduce((total, value) => total + value, 0);

const ORDERS = [1, 2, 3, 4];
/** Each sample draws one reference for each sentence. */
const SAMPLE_COUNT = 500;

/** Splits as the Penn Treebank does, which JFLEG's tokens follow: at punctuation, and before "n't" and "'s". */
export const tokenizeSentence = (text: string): string[] =>
  text
    .replaceAll("’", "'")
    .replace(/\bcan(not)\b/gi, "can $1")
    .match(/\w+?(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|[\p{L}\d]+(?:[-/][\p{L}\d]+|[.,]\d+)*|\.{3}|\S/gu) ?? [];

function countNgrams(tokens: readonly string[], order: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (let index = 0; index + order <= tokens.length; index++) {
    const ngram = tokens.slice(index, index + order).join(" ");
    counts.set(ngram, (counts.get(ngram) ?? 0) + 1);
  }
  return counts;
}

function countMatches({ source, hypothesis }: GleuSentence, reference: readonly string[], order: number): number {
  const [sourceCounts, referenceCounts] = [countNgrams(source, order), countNgrams(reference, order)];
  const scores = countNgrams(hypothesis, order)
    .entries()
    .map(([ngram, count]) => {
      const referenceCount = referenceCounts.get(ngram);
      return referenceCount ? Math.min(count, referenceCount) : -Math.min(count, sourceCounts.get(ngram) ?? 0);
    });
  return Math.max(0, sum(scores));
}

/** From 0 to 100. The references are drawn from a fixed seed. */
export function computeGleu(sentences: readonly GleuSentence[]): number {
  const statistics = sentences.map((sentence) =>
    sentence.references.map((reference) => ({
      length: reference.length,
      matches: ORDERS.map((order) => countMatches(sentence, reference, order)),
    })),
  );
  const countPossible = (order: number) =>
    sum(sentences.map(({ hypothesis }) => Math.max(0, hypothesis.length + 1 - order)));
  const possibleCounts = ORDERS.map(countPossible);
  let seed = 1;
  const drawIndex = (count: number) => Math.floor(((seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647) * count);
  const samples = Array.from({ length: SAMPLE_COUNT }, () => {
    const drawn = statistics.flatMap((choices) => choices[drawIndex(choices.length)] ?? []);
    const logPrecisions = possibleCounts.map((count, index) =>
      Math.log(sum(drawn.map(({ matches }) => matches[index] ?? 0)) / count),
    );
    const logBrevityPenalty = Math.min(0, 1 - sum(drawn.map(({ length }) => length)) / countPossible(1));
    return Math.exp(logBrevityPenalty + sum(logPrecisions) / ORDERS.length);
  });
  return (100 * sum(samples)) / SAMPLE_COUNT;
}
