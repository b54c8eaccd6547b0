import { getIndent } from "../../markdown/lines.ts";
import { parseMarkdown } from "../../markdown/parser.ts";
import { findSpanAt } from "../../markdown/spans.ts";
import { parseLineMarkers } from "../line-markers.ts";
import type { Passage } from "../passage.ts";

const TAB_WIDTH = 4;

const getIndentWidth = (line: string) =>
  [...getIndent(line)].reduce((width, char) => width + (char === "\t" ? TAB_WIDTH - (width % TAB_WIDTH) : 1), 0);
const isListItem = (line: string) => parseLineMarkers(line).listItem !== "";

/**
 * Indents each line of `text` that would leave the enclosing list item. A new item gets the indentation of the item
 * above it, and other text that of the item's content. Lines of `referenceText` are kept as they are.
 */
export function indentTypedLines({ before, margin }: Passage, referenceText: string, text: string): string {
  if (margin === "") return text;
  const referenceLines = new Set(referenceText.split("\n"));
  const codeBlocks = parseMarkdown(text).blocks.filter(({ kind }) => kind === "code");
  const [firstLine = "", ...laterLines] = text.split("\n");
  let itemLine = isListItem(before + firstLine) ? before + firstLine : margin;
  let lineEnd = firstLine.length;
  /** What was added to the first line of the current paragraph, list or code block. Its other lines get the same. */
  let addedIndent = "";
  const lines = laterLines.map((line) => {
    const isInCode = (findSpanAt(codeBlocks, lineEnd)?.to ?? 0) > lineEnd;
    lineEnd += line.length + 1;
    if (isInCode) return line && addedIndent + line;
    const startsItem = isListItem(line);
    const isKept = line.trim() === "" || referenceLines.has(line);
    const minWidth = Math.min(getIndentWidth(margin), startsItem ? getIndentWidth(itemLine) : Infinity);
    const isNestedInAddedItem = startsItem && addedIndent !== "" && getIndent(line) !== "";
    let indented = line;
    if (isKept) addedIndent = "";
    else if (isNestedInAddedItem) return addedIndent + line;
    else if (getIndentWidth(line) < minWidth) {
      addedIndent = startsItem ? getIndent(itemLine) : parseLineMarkers(itemLine).containers.replace(/\S/g, " ");
      indented = addedIndent + line.trimStart();
    } else addedIndent = "";
    if (startsItem) itemLine = indented;
    return indented;
  });
  return [firstLine, ...lines].join("\n");
}
