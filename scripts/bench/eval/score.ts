import type { EvalCase } from "./case.ts";

// This file must not import from src: the product's response parsing and checks are under evaluation.

export const EVAL_FAULTS = ["unfinished", "commentary", "wrapper", "lost", "invented", "unchanged"] as const;
export type EvalFault = (typeof EVAL_FAULTS)[number];

const COMMENTARY_PATTERNS = [
  /^\W*(?:sure|certainly|of course|okay)\b|^\W*here(?:'s| is| are)\b.*:/im,
  /\b(?:passage|rewritten|revised|rewrite|the (?:original |given |final |corrected |simplified )?(?:text|sentence)|the skill|the writer|instruction)\b/i,
  /^\W*(?:result|output|answer|translation|summary|explanation|changes|original|corrected)\b[^\n]{0,20}:/im,
  /\bI(?:'ve| have)? (?:removed|changed|kept|replaced|corrected|made the)\b|\bas an AI\b/i,
];
const WRAPPER_PATTERNS = [/<\/?[a-z][\w-]*>/i, /^```/, /^["“«][^]*["”»]$/, /[{⟦][A-Z]?\d+[}⟧]/];

const extractWords = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];
const getSixGrams = (text: string) => {
  const words = extractWords(text);
  return words.slice(5).map((_, index) => words.slice(index, index + 6).join(" "));
};
const extractNumbers = (text: string): string[] =>
  text
    .replace(/^\s*\d+[.)] /gm, "")
    .replace(/(\d),(\d)/g, "$1$2")
    .match(/\d{2,}/g) ?? [];
const collapseWhitespace = (text: string) => text.replace(/\s+/g, " ").trim();

/** Whether `result` has two runs of six words that are in `prompt` and not in `passage`. */
export function repeatsPrompt(passage: string, result: string, prompt: string): boolean {
  const promptGrams = new Set(getSixGrams(prompt)).difference(new Set(getSixGrams(passage)));
  return getSixGrams(result).filter((gram) => promptGrams.has(gram)).length > 1;
}

/** Whether under half of the words of `result` are in `passage`, as in a translation or an answer. */
export function isMostlyReplaced(passage: string, result: string): boolean {
  const passageWords = new Set(extractWords(passage));
  const resultWords = extractWords(result);
  return resultWords.filter((word) => passageWords.has(word)).length * 2 < resultWords.length;
}

/** Returns the faults that make `result` unusable, if any. `prompt` is the full request text, to detect text copied from it. */
export function findFaults(
  { text: passage, keep }: EvalCase,
  finished: boolean,
  result: string,
  prompt: string,
): EvalFault[] {
  const text = result.trim();
  if (!finished || text === "") return ["unfinished"];
  const isNew = (pattern: RegExp) => pattern.test(text) && !pattern.test(passage);
  const detected: Record<EvalFault, boolean> = {
    unfinished: false,
    commentary: COMMENTARY_PATTERNS.some(isNew) || repeatsPrompt(passage, text, prompt),
    wrapper: WRAPPER_PATTERNS.some(isNew),
    lost: keep.some((expected) => (typeof expected === "string" ? !text.includes(expected) : !expected.test(text))),
    invented:
      extractNumbers(text).some((number) => !extractNumbers(passage).includes(number) && number !== "00") ||
      [/\[\[/g, /https?:/g, /\[\^/g].some(
        (pattern) => (text.match(pattern) ?? []).length > (passage.match(pattern) ?? []).length,
      ),
    unchanged:
      collapseWhitespace(text).includes(collapseWhitespace(passage)) &&
      collapseWhitespace(text).length < 1.3 * passage.length,
  };
  return EVAL_FAULTS.filter((fault) => detected[fault]);
}
