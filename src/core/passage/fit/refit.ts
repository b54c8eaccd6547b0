import type { Passage } from "../passage.ts";
import { fitReply } from "./fit.ts";
import { toStandaloneText } from "./insert-below.ts";
import { indentTypedLines } from "./typed-lines.ts";

/**
 * Fits text that the user typed. The user sees neither the enclosing row or quote, nor the outer whitespace of
 * `referenceText`. In unquoted `blocks` context, that whitespace is restored and new lines are kept inside a list item.
 */
export function fitEditedText(passage: Passage, referenceText: string, typedText: string): string {
  if (typedText.trim() === "") return typedText;
  if (passage.blockContext !== "blocks" || passage.margin.includes(">")) return fitReply(passage, typedText);
  const start = referenceText.length - referenceText.trimStart().length;
  const before = (passage.before + referenceText.slice(0, start)).split("\n").at(-1) ?? "";
  return (
    referenceText.slice(0, start) +
    indentTypedLines({ ...passage, before }, referenceText, typedText.trim()) +
    referenceText.slice(Math.max(start, referenceText.trimEnd().length))
  );
}

/** Converts `fittedText` for use outside `passage`. Quote markers that were selected are kept. */
export const unfitText = (passage: Passage, fittedText: string): string =>
  toStandaloneText(passage, fittedText, passage.text.trimStart().startsWith(">"));

/** Fits `fittedText` again if the passage's block context or margin has changed, as when its block became a quote. */
export const refitText = (originalPassage: Passage, currentPassage: Passage, fittedText: string): string =>
  originalPassage.blockContext === currentPassage.blockContext && originalPassage.margin === currentPassage.margin
    ? fittedText
    : fitReply(currentPassage, unfitText(originalPassage, fittedText));
