import type { Span } from "../../markdown/spans.ts";

/** A letter, digit or mark, except of a script in which a word can adjoin the next word or a particle. */
const WORD_CHARACTER =
  /(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}])[\p{L}\p{N}\p{M}]/u;

/** Removes the differences that do not alter a term: in whitespace, apostrophes and Unicode normalisation. */
export const normalizeTerm = (text: string): string =>
  text.trim().normalize("NFC").replace(/\s+/g, " ").replaceAll("’", "'");

const formatPattern = (term: string) =>
  term
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replaceAll(" ", "\\s+")
    .replaceAll("'", "['’]");

function isInsideWord(text: string, offset: number): boolean {
  const previous = Array.from(text.slice(Math.max(0, offset - 2), offset)).at(-1) ?? "";
  const [next = ""] = text.slice(offset, offset + 2);
  return WORD_CHARACTER.test(previous) && WORD_CHARACTER.test(next);
}

/** The occurrences of `term` as whole words. A term in lower case matches in any case, and any other only as written. */
export function findTerm(text: string, term: string): Span[] {
  const composed = normalizeTerm(term);
  if (composed === "") return [];
  const source = [...new Set([composed, composed.normalize("NFD")])].map(formatPattern).join("|");
  const pattern = new RegExp(source, composed === composed.toLowerCase() ? "giu" : "gu");
  return Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({
    from: index,
    to: index + match.length,
  })).filter(({ from, to }) => !isInsideWord(text, from) && !isInsideWord(text, to));
}
