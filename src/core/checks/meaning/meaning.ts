import { isKnownNonEnglish } from "../../base/language.ts";
import type { TextSide } from "../../diff/edited-text.ts";
import type { CheckInput } from "../check-input.ts";
import { excludeReported, type Check, type Finding } from "../check.ts";
import { getProse, measureOverlap } from "../structure/resemblance.ts";
import { reportMeaning } from "./report.ts";
import { findClaimDifferences } from "./rules/claims.ts";
import { findNameDifferences } from "./rules/names.ts";
import { findBareNegators, findNegationDifferences } from "./rules/negation.ts";
import { createPairFilter } from "./rules/prefilter.ts";
import { findOpposites, findScaleDifferences } from "./rules/scales.ts";
import { isCorrectedTypo } from "./rules/spelling.ts";
import { compareWords, listWords, mapSides, type ProseWord } from "./rules/words.ts";
import { listFreeSides, listSentencePairs } from "./sentence-pairs.ts";

/** How much of the note on each side of the passage is searched for a name. */
const NOTE_CONTEXT_CHARS = 5000;
/** In a skill that adds or drops content, a sentence that shares less than this is no version of its counterpart. */
const MIN_FREE_FORM_COVERAGE = 0.5;

/** Bounds the work for a very long sentence. Undoing these reveals the next. */
const MAX_PAIR_FINDINGS = 20;

/** The stems of each side are collected on first use, since most edits have no unmatched name. */
function createWordLookup({ edited, passage, promptText }: CheckInput) {
  const stems: Partial<Record<TextSide, Set<string>>> = {};
  return (side: TextSide, { stem }: ProseWord) => {
    if (!stems[side]) {
      const context = [
        passage.noteBefore.slice(-NOTE_CONTEXT_CHARS),
        passage.noteAfter.slice(0, NOTE_CONTEXT_CHARS),
        promptText,
      ];
      const chunks = [edited[side], ...(side === "passage" ? context : [])].join("\n").split(/\s+/);
      const text = [...new Set(chunks)].join("\n");
      stems[side] = new Set(listWords(text, [{ from: 0, to: text.length }]).map((word) => word.stem));
    }
    return stems[side].has(stem);
  };
}

/** Compares each changed sentence with its source by rules. A translation has no words to compare. */
export const meaningCheck: Check = {
  run(input, earlierFindings) {
    const { expectedChanges, syntax, range } = input;
    if (expectedChanges.has("language")) return [];
    const freeSides = listFreeSides(input);
    const changesTone = expectedChanges.has("tone");
    const hasWord = createWordLookup(input);
    const mayChangeMeaning = createPairFilter(input);
    let isEnglish: boolean | undefined;
    const findings = listSentencePairs(input).flatMap((pair): Finding[] => {
      if (!mayChangeMeaning(pair)) return [];
      const compared = compareWords(mapSides((side) => listWords(syntax[side].prose, pair[side])));
      if (compared.edits.length === 0) return [];
      const getCoverage = () => measureOverlap(mapSides((side) => getProse(input, side, pair[side]))).coverage;
      if (freeSides.length > 0 && Math.max(...Object.values(getCoverage())) < MIN_FREE_FORM_COVERAGE) return [];
      const differences = [
        ...findNegationDifferences(compared, freeSides),
        ...findScaleDifferences(compared, { isFreeForm: freeSides.length > 0, changesTone }),
        ...findOpposites(compared),
        ...findNameDifferences(compared, { freeSides, hasWord }),
        ...findClaimDifferences(compared, changesTone ? ["passage", "result"] : freeSides),
      ]
        .slice(0, MAX_PAIR_FINDINGS)
        .filter((difference) => !isCorrectedTypo(difference, syntax.result.prose, compared));
      // The language is identified only if it matters, since that takes longer than the rules.
      const appliesRules =
        differences.length > 0 && (isEnglish ??= !isKnownNonEnglish(getProse(input, "passage", [range.passage])));
      return (appliesRules ? differences : findBareNegators(compared)).map((each) => reportMeaning(input, pair, each));
    });
    // One change can alter a figure and a negation, but the words of a lost paragraph need no findings of their own.
    return excludeReported(
      findings,
      earlierFindings.filter(({ code }) => code !== "figure-changed"),
    );
  },
};
