import { maskSpans } from "../../markdown/spans.ts";
import { findVerbatimTokens } from "../../markdown/syntax.ts";
import type { Passage } from "../../passage/passage.ts";

const BRACKETED_MATH = /\\\\|\\\(((?:(?!\\\()[^\n])+?)\\\)|\\\[((?:(?!\\\[)[^])+?)\\\]/g;

/**
 * Converts `\(x\)` and `\[x\]`, which Obsidian does not render, to `$x$` and `$$x$$`. Code is unchanged, and so is a
 * delimiter style that the passage uses.
 */
export function normalizeMathDelimiters({ text: passage, blockContext, above }: Passage, text: string): string {
  if (blockContext === "verbatim") return above.includes("$$") ? text.replace(/^\\\[([^]*)\\\]$/, "$1").trim() : text;
  if (!/\\[([]/.test(text)) return text;
  const removeWhitespace = (formula: string) => formula.replace(/\s/g, "");
  const formulas = new Set(findVerbatimTokens(passage).flatMap(({ kind, key }) => (kind === "maths" ? [key] : [])));
  const [passageHasInline, passageHasDisplay] = [passage.includes("\\("), passage.includes("\\[")];
  let restored = "";
  let offset = 0;
  for (const { 0: match, 1: inline, index } of maskSpans(text, findVerbatimTokens(text)).matchAll(BRACKETED_MATH)) {
    const formula = text.slice(index + 2, index + match.length - 2);
    // `\[1\]` and `\(see above\)` are escaped brackets.
    const hasMathSyntax = /[\\^_=+<>*/]/.test(formula) || (inline !== undefined && !/\p{L}{2}/u.test(formula));
    const isMaths =
      formulas.has(removeWhitespace(formula)) ||
      (hasMathSyntax &&
        !passage.includes(`(${formula})`) &&
        !(inline === undefined ? passageHasDisplay : passageHasInline));
    if (match.length === 2 || !isMaths) continue;
    restored += text.slice(offset, index) + (inline === undefined ? `$$${formula}$$` : `$${formula.trim()}$`);
    offset = index + match.length;
  }
  return restored + text.slice(offset);
}
