import { setIcon } from "obsidian";
import type { AnchorStatus } from "../../../core/generation/outputs/feedback/follow-anchors.ts";
import type { FeedbackEntry } from "../../../core/generation/outputs/feedback/points.ts";
import type { Quotation } from "../../../core/generation/outputs/feedback/quotations.ts";
import type { Span } from "../../../core/markdown/spans.ts";
import { updateText } from "../../components/controls.ts";
import { renderMarkdown } from "../../components/markdown-view.ts";

/** More marks for one quotation would hide those of the other points. */
const MAX_MARKS_PER_QUOTATION = 10;

interface PointListEvents {
  getStatus(anchorIndex: number): AnchorStatus;
  onTick(): void;
  /** The current point changed to the one that has `anchorIndices`. */
  onActivate(anchorIndices: readonly number[]): void;
  reveal(anchorIndex: number): void;
}

export interface PointList {
  /** The ranges to mark, as offsets in the passage. An anchor's index refers to this array. */
  readonly anchorRanges: readonly Span[];
  renderStatuses(): void;
  /** Makes the point of an anchor the current one, and scrolls to it. */
  showPoint(anchorIndex: number): void;
}

function createQuotationRow(parent: HTMLElement, tag: "button" | "div", icon: string, { text }: Quotation) {
  const el = parent.createEl(tag, { cls: "skill-runner-quotation" });
  setIcon(el.createSpan({ cls: "skill-runner-sign", attr: { "aria-hidden": "true" } }), icon);
  el.createSpan({ cls: "skill-runner-quotation-text", text, attr: { dir: "auto" } });
  return { el, statusEl: el.createSpan({ cls: "skill-runner-quotation-status" }) };
}

function formatQuotationStatus(statuses: readonly AnchorStatus[], occurrenceCount: number): string {
  if (statuses.every((status) => status === "deleted")) return "Deleted";
  const count = statuses.length < occurrenceCount ? `First ${statuses.length} matches` : `${statuses.length} matches`;
  const isEdited = statuses.some((status) => status !== "intact");
  return [occurrenceCount > 1 && count, isEdited && "Edited"].filter(Boolean).join(" · ");
}

/** Renders every entry. The checkbox of a point adds its index in `entries` to `tickedIndices`, or removes it. */
export function createPointList(
  parent: HTMLElement,
  entries: readonly FeedbackEntry[],
  tickedIndices: Set<number>,
  events: PointListEvents,
): PointList {
  const anchors: { range: Span; pointEl: HTMLElement }[] = [];
  const statusRenderers: (() => void)[] = [];
  let pointCount = 0;
  let activeEl: HTMLElement | null = null;

  function activatePoint(pointEl: HTMLElement): void {
    if (activeEl === pointEl) return;
    activeEl?.removeClass("is-active");
    pointEl.addClass("is-active");
    activeEl = pointEl;
    events.onActivate(anchors.flatMap((anchor, index) => (anchor.pointEl === pointEl ? index : [])));
  }

  /** Each click goes to the next occurrence. */
  function renderAnchoredQuotation(parentEl: HTMLElement, pointEl: HTMLElement, quotation: Quotation): void {
    const indices = quotation.ranges
      .slice(0, MAX_MARKS_PER_QUOTATION)
      .map((range) => anchors.push({ range, pointEl }) - 1);
    const { el, statusEl } = createQuotationRow(parentEl, "button", "locate", quotation);
    let clickCount = 0;
    el.addEventListener("click", () => events.reveal(indices[clickCount++ % indices.length] ?? 0));
    statusRenderers.push(() => {
      const statuses = indices.map((index) => events.getStatus(index));
      updateText(statusEl, formatQuotationStatus(statuses, quotation.ranges.length));
    });
  }

  function renderPoint(point: FeedbackEntry, entryIndex: number): void {
    const label = `Point ${++pointCount}`;
    const pointEl = parent.createDiv({ cls: "skill-runner-point", attr: { role: "group" } });
    const checkbox = pointEl.createEl("label").createEl("input", { type: "checkbox", attr: { "aria-label": label } });
    checkbox.checked = tickedIndices.has(entryIndex);
    checkbox.addEventListener("change", () => {
      if (checkbox.checked) tickedIndices.add(entryIndex);
      else tickedIndices.delete(entryIndex);
      events.onTick();
    });
    const bodyEl = pointEl.createDiv();
    const textEl = renderMarkdown(bodyEl, point.markdown);
    textEl.id = `skill-runner-point-${pointCount}`;
    checkbox.setAttr("aria-describedby", textEl.id);
    const firstAnchorIndex = anchors.length;
    for (const quotation of new Map(point.quotations.map((each) => [each.text, each])).values()) {
      if (quotation.ranges.length > 0) renderAnchoredQuotation(bodyEl, pointEl, quotation);
      else if (quotation.isSuggestion)
        createQuotationRow(bodyEl, "div", "pencil", quotation).statusEl.setText("New wording");
      else createQuotationRow(bodyEl, "div", "search-x", quotation).statusEl.setText("Not found");
    }
    const hasAnchor = anchors.length > firstAnchorIndex;
    pointEl.toggleClass("is-anchored", hasAnchor);
    pointEl.addEventListener("focusin", () => activatePoint(pointEl));
    pointEl.addEventListener("pointerdown", () => activatePoint(pointEl));
    textEl.addEventListener("click", () => {
      // A drag selects text to copy.
      const selection = textEl.win.getSelection();
      const isSelecting = selection?.isCollapsed === false && textEl.contains(selection.anchorNode);
      if (hasAnchor && !isSelecting) events.reveal(firstAnchorIndex);
    });
  }

  for (const [index, entry] of entries.entries()) {
    if (entry.isPoint) renderPoint(entry, index);
    else renderMarkdown(parent, entry.markdown);
  }

  return {
    anchorRanges: anchors.map(({ range }) => range),
    renderStatuses: () => statusRenderers.forEach((renderStatus) => renderStatus()),
    showPoint(anchorIndex) {
      const pointEl = anchors[anchorIndex]?.pointEl;
      if (!pointEl) return;
      activatePoint(pointEl);
      pointEl.scrollIntoView({ block: "nearest" });
    },
  };
}
