import type { Check } from "../check.ts";
import { reportMeaning } from "./report.ts";
import { getPairKey, listSentencePairs } from "./sentence-pairs.ts";

const DIFFERENCE = { code: "meaning-changed", summary: "The model reads another meaning" };

/** Reports the sentences in `input.changedMeaningKeys`, except those that have a finding already. */
export const modelVerdictsCheck: Check = {
  run(input, earlierFindings) {
    if (input.changedMeaningKeys.size === 0) return [];
    const reportedIndices = new Set(earlierFindings.flatMap(({ changes }) => changes));
    return listSentencePairs(input)
      .filter((pair) => input.changedMeaningKeys.has(getPairKey(input, pair)))
      .filter(({ changes }) => !changes.some(({ index }) => reportedIndices.has(index)))
      .map((pair) => reportMeaning(input, pair, DIFFERENCE));
  },
};
