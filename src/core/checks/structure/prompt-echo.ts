import { splitWords } from "../../diff/words.ts";
import type { Check } from "../check.ts";
import { getExtent } from "../counterparts.ts";
import { findCausingChanges, quoteExcerpt } from "../unmatched-tokens.ts";
import { splitIntoRuns } from "./segment-findings.ts";

const NGRAM_WORDS = 4;
/** A sentence is an echo if this share of its word sequences are in the prompt and not in the passage. */
const MIN_ECHO_SHARE = 0.6;
/** Five words. Shorter sentences are common phrases. */
const MIN_ECHO_NGRAMS = 2;

function listNgrams(text: string): string[] {
  const words = splitWords(text.toLowerCase());
  return words.slice(NGRAM_WORDS - 1).map((_, index) => words.slice(index, index + NGRAM_WORDS).join(" "));
}

/** Reports sentences of the result that come from the prompt: its rules, the skill or the note around the passage. */
export const promptEchoCheck: Check = {
  run(input) {
    const { promptText, alignment, passage, edited } = input;
    // On an empty line, an instruction may dictate the text.
    if (promptText === "" || passage.text.trim() === "") return [];
    const candidates = alignment.sentences
      .filter((group) => !group.isLinkedByContent || group.result.length > 1 || alignment.sentences.length < 20)
      .flatMap((group) => group.result)
      .sort((a, b) => a.from - b.from);
    if (candidates.length === 0) return [];
    const promptNgrams = new Set(listNgrams(promptText));
    let passageNgrams: Set<string> | undefined;
    const echoes = candidates.filter(({ text }) => {
      const ngrams = listNgrams(text);
      const echoCount = ngrams.filter(
        (ngram) => promptNgrams.has(ngram) && !(passageNgrams ??= new Set(listNgrams(passage.text))).has(ngram),
      ).length;
      return echoCount >= Math.max(MIN_ECHO_NGRAMS, MIN_ECHO_SHARE * ngrams.length);
    });
    return splitIntoRuns(echoes, (a, b) => b.blockIndex - a.blockIndex <= 1).map((run) => ({
      code: "prompt-repeated",
      message: `The result repeats the prompt: ${quoteExcerpt(edited.result, getExtent(run))}.`,
      changes: findCausingChanges(input, "result", getExtent(run)),
    }));
  },
};
