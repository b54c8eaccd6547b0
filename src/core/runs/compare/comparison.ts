/** Combines the changes of two reviews of one passage. */
import { applyChanges, getChangeKey, type Change } from "../../diff/changes.ts";
import type { Review } from "../review.ts";

/** One review, and the indices of the changes that are taken from it. */
export interface ComparedSide {
  readonly review: Review;
  readonly takenIndices: ReadonlySet<number>;
}

/** The taken changes of the two sides are either equal or do not touch. */
export type Comparison = readonly [ComparedSide, ComparedSide];

export type SideIndex = 0 | 1;

const listTakenChanges = ({ review, takenIndices }: ComparedSide) =>
  review.getChanges().filter((_, index) => takenIndices.has(index));

const listIndices = (review: Review) => review.getChanges().map((_, index) => index);

/** `indices`, and every change that is in a group with one of them. */
function expandToGroups(review: Review, indices: readonly number[]): Set<number> {
  const chosenIndices = new Set(indices);
  const groups = review.getChangeGroups().filter((group) => group.some((index) => chosenIndices.has(index)));
  return new Set([...indices, ...groups.flat()]);
}

/** The indices of the `changes` that overlap or abut one of `others`. Both lists ascend. */
function findTouchingIndices(changes: readonly Change[], others: readonly Change[]): number[] {
  let otherIndex = 0;
  return changes.flatMap(({ from, to }, index) => {
    while ((others[otherIndex]?.to ?? Infinity) < from) otherIndex++;
    return (others[otherIndex]?.from ?? Infinity) <= to ? index : [];
  });
}

/**
 * Takes or drops the changes at `indices` of one side, with their groups. The other side gets the same choice for its
 * equal changes, and loses the groups that conflict with a taken change.
 */
export function setChangesTaken(
  comparison: Comparison,
  sideIndex: SideIndex,
  indices: readonly number[],
  isTaken: boolean,
): Comparison {
  const [side, other] = sideIndex === 0 ? comparison : [comparison[1], comparison[0]];
  const chosenIndices = expandToGroups(side.review, indices);
  const chosenChanges = listTakenChanges({ ...side, takenIndices: chosenIndices });
  const chosenKeys = new Set(chosenChanges.map(getChangeKey));
  const otherChanges = other.review.getChanges();
  const isEqualToChosen = (index: number) => chosenKeys.has(getChangeKey(otherChanges[index] as Change));
  const touchingIndices = findTouchingIndices(otherChanges, chosenChanges);
  const droppedIndices = expandToGroups(
    other.review,
    touchingIndices.filter((index) => other.takenIndices.has(index) && isEqualToChosen(index) !== isTaken),
  );
  const droppedKeys = new Set(listTakenChanges({ ...other, takenIndices: droppedIndices }).map(getChangeKey));
  // A dropped change may also be taken on this side, where both attempts made it.
  const nextSide = {
    ...side,
    takenIndices: new Set(
      side.review.getChanges().flatMap((change, index) => {
        const wasTaken = side.takenIndices.has(index) && (isTaken || !droppedKeys.has(getChangeKey(change)));
        return (chosenIndices.has(index) ? isTaken : wasTaken) ? index : [];
      }),
    ),
  };
  const keptKeys = new Set(listTakenChanges(nextSide).map(getChangeKey));
  const nextOther = {
    ...other,
    takenIndices: new Set(
      otherChanges.flatMap((change, index) =>
        keptKeys.has(getChangeKey(change)) || (other.takenIndices.has(index) && !droppedIndices.has(index))
          ? index
          : [],
      ),
    ),
  };
  return sideIndex === 0 ? [nextSide, nextOther] : [nextOther, nextSide];
}

/** Takes the accepted changes of the review at `sideIndex`, and nothing else. */
export function createComparison(first: Review, second: Review, sideIndex: SideIndex): Comparison {
  const review = sideIndex === 0 ? first : second;
  const acceptedIndices = listIndices(review).filter((index) => !review.rejectedIndices.has(index));
  const createEmptySide = (sideReview: Review) => ({ review: sideReview, takenIndices: new Set<number>() });
  return setChangesTaken([createEmptySide(first), createEmptySide(second)], sideIndex, acceptedIndices, true);
}

export const listUntakenIndices = ({ review, takenIndices }: ComparedSide): number[] =>
  listIndices(review).filter((index) => !takenIndices.has(index));

function listCombinedChanges(comparison: Comparison): Change[] {
  const changesByKey = new Map(comparison.flatMap(listTakenChanges).map((change) => [getChangeKey(change), change]));
  return [...changesByKey.values()].sort((first, second) => first.from - second.from);
}

/** The passage with the taken changes of both sides. */
export const getCombinedText = (comparison: Comparison): string =>
  applyChanges(comparison[0].review.passage.text, listCombinedChanges(comparison));

/** Whether `getCombinedText` is a result of the review at `sideIndex`, with its untaken changes rejected. */
export function isTakenFromSide(comparison: Comparison, sideIndex: SideIndex): boolean {
  const { review, takenIndices } = comparison[sideIndex];
  const isGroupWhole = expandToGroups(review, [...takenIndices]).size === takenIndices.size;
  return isGroupWhole && takenIndices.size === listCombinedChanges(comparison).length;
}
