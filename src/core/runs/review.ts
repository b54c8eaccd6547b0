import { runChecks, type Finding } from "../checks/check.ts";
import type { RejectionContext } from "../checks/rejections/rule.ts";
import { groupChanges } from "../diff/change-groups.ts";
import { applyChanges, type Change } from "../diff/changes.ts";
import { diffWords } from "../diff/diff.ts";
import { locateParts } from "../generation/blocks/join-parts.ts";
import { getOutputHandler } from "../generation/outputs/registry.ts";
import type { RunInput } from "../generation/request.ts";
import type { PassagePart } from "../generation/result.ts";
import type { Span } from "../markdown/spans.ts";
import { selectPassage, type Passage } from "../passage/passage.ts";
import type { ChatRequest } from "../providers/types.ts";
import { mergeTexts } from "./merge-texts.ts";

/** What a proposed text is compared with, and what its checks know about the attempt. Derived, and never stored. */
export interface ReviewBase extends RejectionContext, Pick<RunInput, "outputKind"> {
  readonly request?: ChatRequest | null;
  readonly parts?: readonly PassagePart[];
}

/** A proposed text and the user's decisions on it, as plain data. The passage is stored once, in `RunState.input`. */
export interface ReviewState {
  readonly proposedText: string;
  /** Whether `proposedText` was typed by the user. */
  readonly isEdited: boolean;
  /** Indices into the diff of `passage.text` and `proposedText`. */
  readonly rejectedIndices: readonly number[];
  /** See `CheckRequest.changedMeaningKeys`. */
  readonly changedMeaningKeys?: readonly string[];
  /** Feedback only: the indices of the ticked entries of `parseFeedback`. */
  readonly tickedIndices?: readonly number[];
}

/**
 * The values that are derived from a `ReviewState`. Each is computed on first use, because every keystroke in the Edit
 * view creates a new state and must not run a diff.
 */
export interface Review extends Pick<ReviewState, "proposedText" | "isEdited"> {
  readonly base: ReviewBase;
  readonly passage: Passage;
  readonly state: ReviewState;
  readonly rejectedIndices: ReadonlySet<number>;
  /** The same function for all reviews that differ only in `rejectedIndices`. */
  readonly getChanges: () => readonly Change[];
  /** The sets of changes that are accepted and rejected together. Shared in the same way as `getChanges`. */
  readonly getChangeGroups: () => readonly (readonly number[])[];
  readonly getFindings: () => readonly Finding[];
  /** The passage with the accepted changes applied. */
  readonly getResult: () => string;
}

/** From this length on, a diff or a check causes a noticeable delay. */
export const LONG_PASSAGE_CHARS = 10_000;

/** Each round checks the whole text. Real edits need two or three. */
const MAX_UNDO_ROUNDS = 8;

/** What a reply is compared with if it is not a rewrite. */
const EMPTY_PASSAGE = selectPassage("", 0, 0).passage;

/** Memoises `deriveReview`. A state is immutable, so an entry never becomes stale. */
const reviewsByState = new WeakMap<ReviewState, Review>();

function memoize<T>(compute: () => T): () => T {
  let cached: { value: T } | undefined;
  return () => (cached ??= { value: compute() }).value;
}

/** The model's own earlier replies are left out, since a follow-up is meant to repeat them. */
function getPromptText({ request }: ReviewBase): string {
  if (!request) return "";
  return [request.system, ...request.messages.flatMap(({ role, content }) => (role === "user" ? content : []))].join(
    "\n\n",
  );
}

/** The parts of a follow-up divide the previous result, so they have no offsets in the passage. */
function listPartSpans({ passage, parts = [] }: ReviewBase): Span[] {
  if (parts.map(({ text }) => text).join("") !== passage.text) return [];
  return locateParts(parts).filter(({ part }) => !part.unsent);
}

export const listAcceptedChanges = ({ getChanges, rejectedIndices }: Review): Change[] =>
  getChanges().filter((_, index) => !rejectedIndices.has(index));

function cacheReview(
  base: ReviewBase,
  state: ReviewState,
  { getChanges, getChangeGroups }: Pick<Review, "getChanges" | "getChangeGroups">,
): Review {
  const { passage, outputKind, expectedChanges } = base;
  const { proposedText, isEdited } = state;
  const rejectedIndices = new Set(state.rejectedIndices);
  const review: Review = {
    base,
    passage,
    state,
    proposedText,
    isEdited,
    rejectedIndices,
    getChanges,
    getChangeGroups,
    getFindings: memoize(() =>
      runChecks(getOutputHandler(outputKind).checks, {
        passage,
        changes: getChanges(),
        rejectedIndices,
        expectedChanges,
        promptText: getPromptText(base),
        partSpans: listPartSpans(base),
        changedMeaningKeys: state.changedMeaningKeys,
      }),
    ),
    getResult: memoize(() =>
      rejectedIndices.size === 0 ? proposedText : applyChanges(passage.text, listAcceptedChanges(review)),
    ),
  };
  reviewsByState.set(state, review);
  return review;
}

/** Returns the same object for the same `state`, so views may compare reviews by identity. */
export function deriveReview(base: ReviewBase, state: ReviewState): Review {
  const { splitText } = getOutputHandler(base.outputKind);
  const passage = splitText ? EMPTY_PASSAGE : base.passage;
  const getChanges = memoize(
    () =>
      splitText?.(state.proposedText).map((insert) => ({ from: 0, to: 0, insert })) ??
      diffWords(passage.text, state.proposedText),
  );
  const getChangeGroups = memoize(() =>
    splitText ? getChanges().map((_, index) => [index]) : groupChanges(passage, getChanges()),
  );
  return reviewsByState.get(state) ?? cacheReview({ ...base, passage }, state, { getChanges, getChangeGroups });
}

/** A review with every change accepted. */
export const createReview = (base: ReviewBase, proposedText: string, isEdited = false): Review =>
  deriveReview(base, { proposedText, isEdited, rejectedIndices: [] });

/** Accepts or rejects `changeIndices`, and every change that is in a group with one of them. */
export function setChangesAccepted(review: Review, changeIndices: readonly number[], isAccepted: boolean): Review {
  const rejectedIndices = new Set(review.rejectedIndices);
  const chosenIndices = new Set(changeIndices);
  const chosenGroups = review.getChangeGroups().filter((group) => group.some((index) => chosenIndices.has(index)));
  for (const index of [...changeIndices, ...chosenGroups.flat()]) {
    if (isAccepted) rejectedIndices.delete(index);
    else rejectedIndices.add(index);
  }
  return cacheReview(review.base, { ...review.state, rejectedIndices: [...rejectedIndices] }, review);
}

/** Returns `review` itself if it has these keys. */
export function setChangedMeaningKeys(review: Review, changedMeaningKeys: readonly string[]): Review {
  const isUnchanged = JSON.stringify(changedMeaningKeys) === JSON.stringify(review.state.changedMeaningKeys ?? []);
  return isUnchanged ? review : cacheReview(review.base, { ...review.state, changedMeaningKeys }, review);
}

/**
 * Returns a review whose result is `text`. The rejected changes of `review` remain in it as rejected changes. If the
 * new diff cannot express that, they are left out of the proposed text, so the result is `text` in either case.
 */
export function replaceResult(review: Review, text: string): Review {
  const { base, isEdited, rejectedIndices } = review;
  if (rejectedIndices.size === 0) return createReview(base, text, isEdited);
  const getRangeKey = ({ from, to }: Change) => `${from} ${to}`;
  const rejectedChanges = review.getChanges().filter((_, index) => rejectedIndices.has(index));
  const rejectedKeys = new Set(rejectedChanges.map(getRangeKey));
  const merged = createReview(base, mergeTexts(review.getResult(), text, review.proposedText), isEdited);
  const indices = merged.getChanges().flatMap((change, index) => (rejectedKeys.has(getRangeKey(change)) ? index : []));
  const candidate = setChangesAccepted(merged, indices, false);
  return candidate.getResult() === text ? candidate : createReview(base, text, isEdited);
}

/** Identifies a finding among the reviews that share their changes. */
export const getFindingKey = ({ message, changes }: Finding): string => `${changes.join()} ${message}`;

/** Applies the current fix of `finding`. The one that it carries may refer to an earlier result. */
export function fixFinding(review: Review, finding: Finding): Review {
  const fix = review.getFindings().find((current) => getFindingKey(current) === getFindingKey(finding))?.fix;
  return fix ? replaceResult(review, applyChanges(review.getResult(), [fix])) : review;
}

/**
 * Rejects the changes that cause `findings`, then those that cause any new finding. A moved link is a deletion and an
 * insertion, and rejecting only one of them would duplicate or lose the link.
 */
export function undoFindings(review: Review, findings: readonly Finding[]): Review {
  const undoneKeys = new Set(findings.map(getFindingKey));
  const keptMessages = new Set(
    review.getFindings().flatMap((finding) => (undoneKeys.has(getFindingKey(finding)) ? [] : [finding.message])),
  );
  let [current, remainingFindings] = [review, findings];
  for (let round = 0; round < MAX_UNDO_ROUNDS && remainingFindings.length > 0; round++) {
    const changeIndices = remainingFindings.flatMap(({ changes }) => changes);
    current = setChangesAccepted(current, changeIndices, false);
    remainingFindings = current.getFindings().filter(({ message }) => !keptMessages.has(message));
  }
  return current;
}
