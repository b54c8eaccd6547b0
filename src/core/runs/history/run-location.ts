/** Where a run's passage is in its note. */
import { createRunRequest } from "../../generation/create-request.ts";
import type { RunInput } from "../../generation/request.ts";
import type { Span } from "../../markdown/spans.ts";
import { getPassageSpan, joinNote } from "../../passage/passage.ts";
import { getNoteReviewTexts } from "../note-review/state.ts";
import type { RunState } from "../state.ts";
import type { RunRecord } from "./record-format.ts";
import { findSimilarRange } from "./similar-range.ts";
import { createTextAnchor, findAnchoredRange, findEnclosedRange } from "./text-anchor.ts";
import type { Replacement, WrittenRegion } from "./written-edit.ts";

export type RunLocation = RunRecord["location"];

/** `notePassage` is the text that the note has. It differs from `passage` in a run on another run's result. */
export function createRunLocation(
  { passage, gaps }: Pick<RunInput, "passage" | "gaps">,
  notePassage = passage,
): RunLocation {
  const { from, to } = getPassageSpan(passage);
  return {
    anchor: createTextAnchor(joinNote(notePassage), getPassageSpan(notePassage)),
    privateSpans: createRunRequest({ skill: null, passage, gaps })
      .privateSpans.filter((span) => span.from < to && span.to > from)
      .map((span) => ({ from: span.from - from, to: span.to - from })),
  };
}

/** `location` after an editor has shown that the run's passage is at `range` of `note`. */
export function updateRunLocation(location: RunLocation, state: RunState, note: string, range: Span): RunLocation {
  const { from, to } = range;
  const texts = getNoteReviewTexts(state);
  const anchorText = (text: string) =>
    createTextAnchor(note.slice(0, from) + text + note.slice(to), { from, to: from + text.length });
  return {
    ...location,
    latestAnchor: createTextAnchor(note, range),
    reviewReplacement: texts ? { original: anchorText(texts.originalText), result: anchorText(texts.text) } : undefined,
  };
}

const listWrittenReplacements = ({ writes = [] }: Pick<RunState, "writes">) =>
  writes.flatMap(({ replacement }) => replacement ?? []);

/** The run's successive replacements of its passage, oldest first. */
function listReplacements(state: Pick<RunState, "writes">, { reviewReplacement }: RunLocation): Replacement[] {
  const written = listWrittenReplacements(state);
  if (!reviewReplacement) return written;
  const isReviewFirst = written[0]?.original.text === reviewReplacement.result.text;
  return isReviewFirst ? [reviewReplacement, ...written] : [...written, reviewReplacement];
}

/** What Restore original reverts, in that order: each insertion from the newest to the oldest, then the passage. */
export function listWrittenRegions(state: Pick<RunState, "writes">, location: RunLocation): WrittenRegion[] {
  const insertions = (state.writes ?? []).flatMap(({ insertion }) => insertion ?? []).reverse();
  return [
    ...insertions.map((insertion) => ({ replacements: [insertion], isInsertion: true })),
    { replacements: listReplacements(state, location), isInsertion: false },
  ].filter(({ replacements }) => replacements.length > 0);
}

/**
 * The run's range in `note`, or null. It is intact if it has the text that the run read or wrote last, so that an
 * attempt may replace it.
 */
export function locateRun({ location, state }: RunRecord, note: string): (Span & { isIntact: boolean }) | null {
  const { anchor, latestAnchor = anchor, reviewReplacement } = location;
  // A review in the note that has none of the user's own edits.
  const reviewResult = reviewReplacement?.original.text === anchor.text ? [reviewReplacement.result] : [];
  const intactAnchors = [
    ...listWrittenReplacements(state)
      .slice(-1)
      .map(({ result }) => result),
    ...reviewResult,
    anchor,
  ];
  const anchors = [...intactAnchors, latestAnchor];
  const range =
    findAnchoredRange(note, anchors) ??
    findEnclosedRange(note, latestAnchor) ??
    findEnclosedRange(note, anchor) ??
    findSimilarRange(note, latestAnchor);
  if (!range) return null;
  const { from, to } = range;
  return { from, to, isIntact: intactAnchors.some(({ text }) => text === note.slice(from, to)) };
}
