import { findPartitionPoint } from "../../../core/base/binary-search.ts";
import type { Change } from "../../../core/diff/changes.ts";

/**
 * Records the focused change of the diff in `scroller`, or else the first visible one. The returned function puts the
 * same change of a new diff at the same height, and gives it the focus if it had it.
 */
export function saveDiffPosition(scroller: HTMLElement, changes: readonly Change[]) {
  const { scrollTop } = scroller;
  const getTop = (el: Element) => el.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  const elements = scroller.findAll("[data-change]");
  const focused = elements.find((el) => el === scroller.doc.activeElement);
  const anchor = focused ?? elements[findPartitionPoint(elements, (el) => getTop(el) >= 0)] ?? elements.at(-1);
  const [offset, top] = [changes[Number(anchor?.dataset.change)]?.from, anchor ? getTop(anchor) : 0];
  return (nextChanges: readonly Change[]): void => {
    const index = nextChanges.findIndex(({ from }) => from === offset);
    const el = scroller.querySelector<HTMLElement>(`[data-change="${index}"]`);
    scroller.scrollTop = scrollTop;
    if (el && (focused || scrollTop > 0)) scroller.scrollTop += getTop(el) - top;
    if (focused) el?.focus({ preventScroll: true });
  };
}
