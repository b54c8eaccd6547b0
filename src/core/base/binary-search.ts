/**
 * Binary search. Returns the index of the first item for which `isPastPoint` is true, or `items.length`. The predicate
 * must also be true for every later item.
 */
export function findPartitionPoint<T>(items: readonly T[], isPastPoint: (item: T) => boolean): number {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (isPastPoint(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}
