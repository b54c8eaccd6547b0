/** Finds a range again in a later version of its note, without a copy of the note. */
import * as z from "zod/mini";
import type { Span } from "../../markdown/spans.ts";
import { findUniqueOffset } from "../../passage/relocate.ts";

const ANCHOR_CONTEXT_CHARS = 48;
/** A shorter text is too likely to recur by chance to be identified without context. */
const MIN_DISTINCTIVE_CHARS = 24;
/** Marks the start and the end of a note, so that they count as context. */
const BOUNDARY = "\0";

/** The sides whose context a search includes, from the strongest evidence to the weakest. */
const SEARCH_MODES = [
  { name: "both", usesPrefix: true, usesSuffix: true },
  { name: "prefix", usesPrefix: true, usesSuffix: false },
  { name: "suffix", usesPrefix: false, usesSuffix: true },
  { name: "none", usesPrefix: false, usesSuffix: false },
] as const;

export const textAnchorSchema = z.object({
  prefix: z.string(),
  text: z.string(),
  suffix: z.string(),
  offset: z.number(),
  noteLength: z.number(),
  /** The names of the search modes that had exactly one match when the anchor was created. */
  uniqueModes: z.array(z.string()),
});

export type TextAnchor = Readonly<z.infer<typeof textAnchorSchema>>;

interface AnchorMatch extends Span {
  /** The number of sides whose context matches. */
  readonly strength: number;
}

const isWordJoint = (left = "", right = "") => /^[\p{L}\p{N}]{2}$/u.test(left.slice(-1) + right.slice(0, 1));

function listMatches(markedNote: string, { prefix, text, suffix }: Pick<TextAnchor, "prefix" | "text" | "suffix">) {
  return SEARCH_MODES.flatMap(({ name, usesPrefix, usesSuffix }) => {
    const strength = Number(usesPrefix) + Number(usesSuffix);
    if (strength === 0 && text.length < MIN_DISTINCTIVE_CHARS) return [];
    const head = usesPrefix ? prefix : "";
    const offset = findUniqueOffset(markedNote, head + text + (usesSuffix ? suffix : ""));
    if (offset === null) return [];
    const start = offset + head.length;
    // The text is no longer there if its first or last word has become part of a longer one.
    const isExtended =
      isWordJoint(markedNote[start - 1], text) !== isWordJoint(prefix, text) ||
      isWordJoint(text, markedNote[start + text.length]) !== isWordJoint(text, suffix);
    return isExtended ? [] : { name, strength, from: start - 1, to: start - 1 + text.length };
  });
}

const markNote = (note: string) => BOUNDARY + note + BOUNDARY;

export function createTextAnchor(note: string, { from, to }: Span): TextAnchor {
  const markedNote = markNote(note);
  const parts = {
    prefix: markedNote.slice(Math.max(0, from + 1 - ANCHOR_CONTEXT_CHARS), from + 1),
    text: note.slice(from, to),
    suffix: markedNote.slice(to + 1, to + 1 + ANCHOR_CONTEXT_CHARS),
  };
  const uniqueModes = listMatches(markedNote, parts).map(({ name }) => name);
  return { ...parts, offset: from, noteLength: note.length, uniqueModes };
}

function matchAnchor(markedNote: string, anchor: TextAnchor): AnchorMatch | undefined {
  const { prefix, text, suffix, offset, noteLength, uniqueModes } = anchor;
  if (markedNote.length === noteLength + 2 && markedNote.startsWith(prefix + text + suffix, offset + 1 - prefix.length))
    return { from: offset, to: offset + text.length, strength: 2 };
  return listMatches(markedNote, anchor).find(({ name }) => uniqueModes.includes(name));
}

/**
 * `anchors` are versions of one range, such as a result and its original, and one may contain another. Returns the
 * one that `note` has: the one with the most matching context, else the one that contains the other, else the first.
 * A match counts only if it is unique, and was unique in the anchor's own note. Null if there is none.
 */
export function findAnchoredRange(
  note: string,
  anchors: readonly TextAnchor[],
): (AnchorMatch & { index: number }) | null {
  const markedNote = markNote(note);
  let best: (AnchorMatch & { index: number }) | null = null;
  for (const [index, anchor] of anchors.entries()) {
    const match = matchAnchor(markedNote, anchor);
    if (!match) continue;
    const containsBest: boolean =
      best !== null && match.from <= best.from && best.to <= match.to && match.to - match.from > best.to - best.from;
    if (!best || match.strength > best.strength || (match.strength === best.strength && containsBest))
      best = { ...match, index };
  }
  return best;
}

/** The range between the anchor's prefix and its suffix, whatever text it has now. Null unless both are unique. */
export function findEnclosedRange(note: string, { prefix, suffix }: TextAnchor): Span | null {
  const markedNote = markNote(note);
  // A boundary occurs twice, so the prefix can only be the first and the suffix the last.
  const start = prefix === BOUNDARY ? 0 : findUniqueOffset(markedNote, prefix);
  const end = suffix === BOUNDARY ? note.length + 1 : findUniqueOffset(markedNote, suffix);
  if (start === null || end === null || start + prefix.length > end) return null;
  return { from: start + prefix.length - 1, to: end - 1 };
}
