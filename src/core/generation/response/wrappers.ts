import { measureWordOverlap } from "../../diff/words.ts";
import { FENCE, findLineEnd, matchPrefix, removeQuoteMarkers, TABLE_DELIMITER_ROW } from "../../markdown/lines.ts";
import type { Passage } from "../../passage/passage.ts";
import { findUnusedTag } from "../tags.ts";

/** A reply split into the remaining result text and the commentary before and after it. */
export interface ReplySplit {
  readonly before?: string;
  readonly text: string;
  readonly after?: string;
  /** Whether `before` and `after` are known to be no part of the result. */
  readonly isCertain?: boolean;
}

const WRAPPER_TAG =
  /^<((?:passage|result|text|output|answer|response|markdown|final|re(?:written|write|vised|vision)|edited|translation|summary)[\w-]*)>/i;

function unwrapTags(passage: string, text: string): ReplySplit | null {
  const [opening = "", name = /<\/(passage(?:-\d+)?)>$/.exec(text)?.[1]] = WRAPPER_TAG.exec(text) ?? [];
  if (!name || passage.includes(`<${name}>`) || passage.includes(`</${name}>`)) return null;
  if (passage.trimStart().startsWith("<") && !name.startsWith("passage")) return null;
  const closing = `</${name}>`;
  const end = text.indexOf(closing);
  if (end < 0) return /^passage/.test(name) ? { text: text.slice(opening.length) } : null;
  const [inner, rest] = [text.slice(opening.length, end), text.slice(end + closing.length)];
  // The model echoed the passage before the result.
  if (rest.trim() !== "" && inner.trim() === passage.trim()) return { before: inner, text: rest };
  return { text: inner, after: rest };
}

/** Splits the text before an echoed passage tag from the tagged text. */
function splitBeforePassageTag(passage: string, text: string): ReplySplit | null {
  const index = text.indexOf(`\n<${findUnusedTag("passage", passage)}>\n`);
  if (index < 0) return null;
  const before = text.slice(0, index);
  const isRemark = measureWordOverlap(passage, before).ratio < measureWordOverlap(passage, text.slice(index)).ratio;
  return isRemark ? { before, text: text.slice(index) } : null;
}

/** The prompt's passage tag, echoed on its own line in square brackets or inside a quote. */
const PASSAGE_LABEL = /^(?:[> ]*\[|>[> ]*<)\/?passage(?:-\d+)?[\]>] *(?:\n|$)/gim;

function removePassageLabel(passage: string, text: string): ReplySplit | null {
  const unlabelled = text.replace(PASSAGE_LABEL, "");
  return unlabelled !== text && !/[[<]\/?passage/i.test(passage) ? { text: unlabelled } : null;
}

const PROSE_LANGUAGE = /^(?:markdown|md|text|txt|plain(?:text)?|obsidian)?$/i;

const findFenceLines = (text: string) => [...text.matchAll(/^[ \t>]*(`{3,}|~{3,})(.*)$/gm)];

/** Whether the fence that starts `text` is a code block of `passage`, possibly without the preceding prose. */
function isPassageCodeBlock(passage: string, text: string, language: string): boolean {
  const [passageFences, replyFences] = [findFenceLines(passage), findFenceLines(text)];
  if (passageFences.length === 0 || replyFences.length >= passageFences.length + 2) return false;
  if (passageFences.some((line, index) => index % 2 === 0 && line[2]?.trim() === language)) return true;
  return (
    replyFences.length <= 2 &&
    measureWordOverlap(text, passage.slice(passageFences[0]?.index, passageFences.at(-1)?.index)).ratio > 0.5
  );
}

function unwrapFence({ text: passage, blockContext }: Passage, text: string, hasPreamble: boolean): ReplySplit | null {
  const fence = matchPrefix(FENCE, text);
  if (!fence) return null;
  const bodyStart = findLineEnd(text, 0) + 1;
  const language = text.slice(fence.length, bodyStart - 1).trim();
  const isInCode = blockContext === "verbatim" || blockContext === "value" || blockContext === "properties";
  if ((!isInCode && !PROSE_LANGUAGE.test(language)) || isPassageCodeBlock(passage, text, language)) return null;

  const [, ...fences] = findFenceLines(text);
  const closing = fences.at(-1);
  if (!closing) return language === "" && !isInCode ? null : { text: text.slice(bodyStart) };
  if (fences.length % 2 === 0 || closing[2]?.trim() !== "" || !closing[1]?.startsWith(fence)) return null;
  const hasConsecutiveBlocks = fences.length > 1 && language === "" && fences[0]?.[0].trim() === fence;
  if (hasConsecutiveBlocks && findFenceLines(passage).length === 0) return null;

  const body = text.slice(bodyStart, closing.index);
  const after = text.slice(closing.index + closing[0].length);
  const overlap = measureWordOverlap(passage, body).ratio;
  const isResult =
    overlap > measureWordOverlap(passage, after).ratio && (hasPreamble || language !== "" || overlap > 0.5);
  return after.trim() === "" || isResult ? { text: body, after } : null;
}

const QUOTE_PAIRS = ['"""', '""', "“”", "„“", "«»", "「」", "『』", "''", "‘’", "``"].map((pair) =>
  pair.length === 2 ? ([pair.charAt(0), pair.charAt(1)] as const) : ([pair, pair] as const),
);

function unwrapQuotes(passage: string, text: string): ReplySplit | null {
  const findEnclosingPair = (input: string) =>
    QUOTE_PAIRS.find(
      ([open, close]) => input.length > 2 * open.length && input.startsWith(open) && input.endsWith(close),
    );
  const pair = findEnclosingPair(text);
  if (!pair || FENCE.test(text)) return null;
  const inner = text.slice(pair[0].length, -pair[1].length);
  // Apostrophes are not counted. All quotation styles count together, because a model may convert between them.
  const quotePattern = pair[0] === "`" ? /`/g : /["“”„«»「」『』]/g;
  const countQuotes = (input: string) =>
    (input.match(quotePattern)?.length ?? 0) +
    (pair[0] === "`" ? 0 : 2 * (input.match(/(?:^|\s)['‘]\S/g)?.length ?? 0));
  // `"Yes," she said. "Now."` starts and ends with a quotation mark, but is not one quotation.
  const firstQuoteIndex = inner.search(quotePattern);
  if (
    firstQuoteIndex > 0 &&
    /[,.!?…，。！？]/.test(inner.charAt(firstQuoteIndex - 1)) &&
    !/\p{L}/u.test(inner.charAt(firstQuoteIndex + 1))
  )
    return null;
  const passageQuoteCount = countQuotes(passage);
  if (passageQuoteCount > 0) {
    const hasOuterQuote = /^["“„«「『'‘`]|["”“»」』'’`][.!?]?$/.test(passage.trim());
    return countQuotes(inner) === passageQuoteCount ||
      (countQuotes(inner) === 0 && !hasOuterQuote && measureWordOverlap(passage, inner).ratio > 0.6)
      ? { text: inner }
      : null;
  }
  return firstQuoteIndex < 0 || /\s/.test(inner.charAt(firstQuoteIndex - 1)) ? { text: inner } : null;
}

/** Group 1 is the result. Text between `---` lines that starts with a key is front matter, not a wrapper. */
const ENVELOPES = [/^<!\[CDATA\[([^]*)\]\]>$/, /^---\n(?![^\s:]+:)((?:(?!\n---)[^])*)\n---$/];
const JSON_RESULT = /^\{\s*"(?:result|text|output)":\s*("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")\s*\}$/u;

function unwrapEnvelope(passage: string, text: string): ReplySplit | null {
  if (passage.trimStart()[0] === text[0]) return null;
  const json = JSON_RESULT.exec(text)?.[1];
  const inner = json
    ? (JSON.parse(json) as string)
    : ENVELOPES.map((envelope) => envelope.exec(text)?.[1]).find(Boolean);
  return inner ? { text: inner } : null;
}

/** Models add a header when the passage is some rows of a table. */
function removeAddedTableHeader({ text: passage, blockContext }: Passage, text: string): ReplySplit | null {
  const [header = "", delimiterRow = "", ...rows] = text.split("\n");
  const isHeaderAdded =
    blockContext === "rows" &&
    rows.length > 0 &&
    TABLE_DELIMITER_ROW.test(delimiterRow) &&
    !TABLE_DELIMITER_ROW.test(passage);
  return isHeaderAdded && !passage.includes(header) ? { before: header, text: rows.join("\n") } : null;
}

/** Chat models format the result as a block quote after a preamble. A callout is never such a wrapper. */
function unwrapBlockQuote({ text: passage, margin }: Passage, text: string): ReplySplit | null {
  const lines = text.split("\n");
  const isQuoted = lines.every((line) => line.startsWith(">")) && !text.includes("[!");
  return isQuoted && !/^\s*>/.test(margin + passage)
    ? { text: lines.map((line) => removeQuoteMarkers(line, 1)).join("\n") }
    : null;
}

/** Removes one wrapper that `passage` does not have. `hasPreamble` is true if commentary preceded `reply`. */
export function unwrapReply(passage: Passage, reply: string, hasPreamble: boolean): ReplySplit | null {
  const text = reply.trim();
  return (
    removePassageLabel(passage.text, text) ??
    (text.startsWith("<") ? null : splitBeforePassageTag(passage.text, text)) ??
    unwrapTags(passage.text, text) ??
    unwrapFence(passage, text, hasPreamble) ??
    unwrapQuotes(passage.text, text) ??
    unwrapEnvelope(passage.text, text) ??
    removeAddedTableHeader(passage, text) ??
    (hasPreamble ? unwrapBlockQuote(passage, text) : null)
  );
}
