/** Finds the edited version of an anchor's text, where its context has been edited too. */
import { isRewrite } from "../../diff/changes.ts";
import { diffWords } from "../../diff/diff.ts";
import { followAnchors } from "../../generation/outputs/feedback/follow-anchors.ts";
import { moveSpan, type Span } from "../../markdown/spans.ts";
import { findUniqueOffset } from "../../passage/relocate.ts";
import type { TextAnchor } from "./text-anchor.ts";

const SAMPLE_CHARS = 16;
const MAX_SAMPLE_COUNT = 64;
const MIN_MATCH_COUNT = 2;
const MIN_MATCH_RATIO = 1 / 3;

/**
 * Returns the range of `note` that has enough samples of `anchor.text`, each exactly once, or null. The range is an
 * estimate, so nothing may replace it. Null also if the anchor's own note had a copy of the text.
 */
export function findSimilarRange(note: string, { prefix, text, suffix, uniqueModes }: TextAnchor): Span | null {
  if (!uniqueModes.includes("none")) return null;
  const sampleCount = Math.min(MAX_SAMPLE_COUNT, Math.floor(text.length / SAMPLE_CHARS));
  // The offset at which the text would start, according to each sample that is found.
  const starts = Array.from({ length: sampleCount }).flatMap((_, index) => {
    const textOffset = Math.floor((index * text.length) / sampleCount);
    const noteOffset = findUniqueOffset(note, text.slice(textOffset, textOffset + SAMPLE_CHARS));
    return noteOffset === null ? [] : noteOffset - textOffset;
  });
  if (starts.length < Math.max(MIN_MATCH_COUNT, sampleCount * MIN_MATCH_RATIO)) return null;
  const windowStart = Math.max(0, Math.min(...starts) - prefix.length);
  const windowText = note.slice(windowStart, Math.max(...starts) + text.length + suffix.length);
  const stored = {
    noteText: prefix + text + suffix,
    ranges: [{ from: prefix.length, to: prefix.length + text.length }],
  };
  const [range] = followAnchors(stored, stored, windowText, null).ranges;
  const isSimilar = range && isRewrite(text, diffWords(text, windowText.slice(range.from, range.to)));
  return isSimilar ? moveSpan(range, windowStart) : null;
}
