/** Derives the suggestions of a review from the note's edits. No decision is stored here, so an undo needs no handling. */
import type { Text } from "@codemirror/state";
import { findPartitionPoint } from "../../../core/base/binary-search.ts";
import { createSuccess, type Result } from "../../../core/base/problem.ts";
import type { Finding } from "../../../core/checks/check.ts";
import { applyChanges, isRewrite, type Change } from "../../../core/diff/changes.ts";
import { splitFrontMatter } from "../../../core/markdown/front-matter.ts";
import { parseMarkdown } from "../../../core/markdown/parser.ts";
import { createReplacement, findReplacementProblem } from "../../../core/passage/fit/replacement.ts";
import { createPassage } from "../../../core/passage/passage.ts";
import { getMainAction } from "../../../core/runs/output/main-action.ts";
import { setChangesAccepted, type Review } from "../../../core/runs/review.ts";
import { getUsableReview, type RunState } from "../../../core/runs/state.ts";
import { diffAtOffset, type NoteEdits } from "./note-edits.ts";

/** A change against the passage that is drawn as one suggestion. The same object for as long as the review is. */
export interface ProposedChange extends Change {
  /** The indices in `Review.getChanges()` that it stands for. */
  readonly indices: readonly number[];
  /** Equal for the changes that are accepted and rejected together. */
  readonly groupId: number;
}

/** A change that awaits a decision. `from` and `to` are offsets in the current document. */
export interface Suggestion extends Change {
  readonly proposed: ProposedChange;
}

export interface SuggestionList {
  readonly pending: readonly Suggestion[];
  readonly acceptedCount: number;
  /** The changes whose text, or whose group's text, has been edited. */
  readonly dropped: readonly ProposedChange[];
}

/** Questions, and a reply that is no version of the passage, are shown only in the dialog. */
export const canReviewInNote = (state: RunState): boolean =>
  state.attempts.length > 0 && state.input.outputKind === "rewrite" && getMainAction(state)?.effect === "replace";

export const getDrawnReview = (state: RunState): Review | null =>
  canReviewInNote(state) ? getUsableReview(state) : null;

const proposedChangesByReview = new WeakMap<Review, readonly ProposedChange[]>();

function createProposedChanges(review: Review): ProposedChange[] {
  const { text } = review.passage;
  const changes = review.getChanges();
  // The word diff of a translation or a summary has only accidental matches. Parts arrive separately, and stay so.
  if (!review.base.parts?.length && !isRewrite(text, changes)) {
    const insert = review.getResult();
    return insert === text ? [] : [{ from: 0, to: text.length, insert, indices: [...changes.keys()], groupId: 0 }];
  }
  const groupIds = new Map(review.getChangeGroups().flatMap((group) => group.map((index) => [index, group[0]])));
  return changes.flatMap((change, index) =>
    review.rejectedIndices.has(index) ? [] : { ...change, indices: [index], groupId: groupIds.get(index) ?? index },
  );
}

/** The changes of `review` that are not rejected, ascending. */
export function listProposedChanges(review: Review | null): readonly ProposedChange[] {
  if (!review) return [];
  const changes = proposedChangesByReview.get(review) ?? createProposedChanges(review);
  proposedChangesByReview.set(review, changes);
  return changes;
}

/** A change is accepted if an edit equals it, and dropped if another edit overlaps or abuts it. Linear in both lists. */
export function listSuggestions(review: Review | null, { passage, ranges, doc }: NoteEdits): SuggestionList {
  const untouched: Suggestion[] = [];
  const dropped: ProposedChange[] = [];
  let [acceptedCount, rangeIndex, shift] = [0, 0, 0];
  for (const proposed of listProposedChanges(review)) {
    const { insert } = proposed;
    const from = passage.from + proposed.from;
    const to = passage.from + proposed.to;
    let range = ranges[rangeIndex];
    for (; range && range.to < from; range = ranges[++rangeIndex]) shift = range.current.to - range.to;
    if (!range || range.from > to) untouched.push({ from: from + shift, to: to + shift, insert, proposed });
    else if (range.from === from && range.to === to && doc.sliceString(range.current.from, range.current.to) === insert)
      acceptedCount++;
    else dropped.push(proposed);
  }
  if (dropped.length === 0) return { pending: untouched, acceptedCount, dropped };
  const droppedGroupIds = new Set(dropped.map(({ groupId }) => groupId));
  const pending: Suggestion[] = [];
  for (const suggestion of untouched) {
    if (droppedGroupIds.has(suggestion.proposed.groupId)) dropped.push(suggestion.proposed);
    else pending.push(suggestion);
  }
  return { pending, acceptedCount, dropped };
}

/** The suggestion at `offset`, or else the first after it, or else the first. */
export const findCurrentSuggestion = (pending: readonly Suggestion[], offset: number): Suggestion | undefined =>
  pending[findPartitionPoint(pending, ({ to }) => to >= offset)] ?? pending[0];

/** The nearest suggestion in `direction` that does not contain `offset`. Wraps around. */
export function findAdjacentSuggestion(
  pending: readonly Suggestion[],
  offset: number,
  direction: 1 | -1,
): Suggestion | undefined {
  if (direction === 1) return pending[findPartitionPoint(pending, ({ from }) => from > offset)] ?? pending[0];
  return pending.at(findPartitionPoint(pending, ({ to }) => to >= offset) - 1);
}

export const listGroupMembers = (pending: readonly Suggestion[], { groupId }: ProposedChange): Suggestion[] =>
  pending.filter(({ proposed }) => proposed.groupId === groupId);

export type FindingsByChange = ReadonlyMap<number, readonly Finding[]>;

/** Checks the result without the dropped changes: if one half of a moved link is dropped, the other half loses it. */
export function indexFindings(review: Review | null, { dropped }: SuggestionList): FindingsByChange {
  const droppedIndices = dropped.flatMap(({ indices }) => indices);
  const checked = review && droppedIndices.length > 0 ? setChangesAccepted(review, droppedIndices, false) : review;
  const findingsByChange = new Map<number, Finding[]>();
  for (const finding of checked?.getFindings() ?? [])
    for (const index of finding.changes) findingsByChange.set(index, [...(findingsByChange.get(index) ?? []), finding]);
  return findingsByChange;
}

export const listFindings = (findingsByChange: FindingsByChange, { indices }: ProposedChange): Finding[] => [
  ...new Set(indices.flatMap((index) => findingsByChange.get(index) ?? [])),
];

/** The suggestions that Accept all takes: those whose group has no finding. */
export function listCleanSuggestions(pending: readonly Suggestion[], findingsByChange: FindingsByChange): Suggestion[] {
  const flagged = pending.filter(({ proposed }) => proposed.indices.some((index) => findingsByChange.has(index)));
  const flaggedGroupIds = new Set(flagged.map(({ proposed }) => proposed.groupId));
  return pending.filter(({ proposed }) => !flaggedGroupIds.has(proposed.groupId));
}

/** The changes to `doc` that accept the ascending `suggestions`. A property's value is quoted if YAML requires it. */
export function planAcceptance(doc: Text, suggestions: readonly Change[]): Result<readonly Change[]> {
  const noteText = doc.toString();
  const [from, to] = [suggestions[0]?.from ?? Infinity, suggestions.at(-1)?.to ?? Infinity];
  if (from >= splitFrontMatter(noteText).head.length) return createSuccess(suggestions);
  const passage = createPassage(parseMarkdown(noteText), from, to);
  const text = applyChanges(noteText.slice(0, to), suggestions).slice(from);
  const problem = findReplacementProblem(passage, text);
  if (problem) return { ok: false, problem: { ...problem, message: `Nothing was written. ${problem.message}` } };
  const change = createReplacement(passage, text);
  if (change.from === from && change.to === to && change.insert === text) return createSuccess(suggestions);
  return createSuccess(diffAtOffset(noteText.slice(change.from, change.to), change.insert, change.from));
}
