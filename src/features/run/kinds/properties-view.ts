import { listPropertyRows, type PropertyRow } from "../../../core/generation/outputs/properties/rows.ts";
import { isEmptyValue } from "../../../core/generation/outputs/properties/types.ts";
import { joinNote } from "../../../core/passage/passage.ts";
import type { Review } from "../../../core/runs/review.ts";
import type { RunState } from "../../../core/runs/state.ts";
import { createCheckbox } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";
import type { KindView } from "./kind-view.ts";

const listRows = ({ input }: RunState, { proposedText }: Review) =>
  listPropertyRows(joinNote(input.passage), proposedText);

const listItems = (value: unknown): string[] =>
  isEmptyValue(value) ? [] : [value].flat().map((item) => (typeof item === "string" ? item : JSON.stringify(item)));

/** Renders the items that the merge removes, keeps and adds. A value that is not a list is one item. */
function renderValues(parent: HTMLElement, { oldValue, newValue }: PropertyRow): void {
  const el = parent.createSpan({ cls: "skill-runner-property-values", attr: { dir: "auto" } });
  const [oldItems, newItems] = [new Set(listItems(oldValue)), new Set(listItems(newValue))];
  for (const text of oldItems) if (!newItems.has(text)) el.createEl("del", { text });
  for (const text of newItems) el.createEl(oldItems.has(text) ? "span" : "ins", { text });
}

export const PROPERTIES_VIEW: KindView = {
  views: ["result", "edit", "context"],
  listsChanges: true,
  renderResult(parent, run, review, events) {
    const root = parent.createDiv({ cls: "skill-runner-properties", attr: { role: "group" } });
    const rows = listRows(run, review);
    if (rows.length === 0) renderMessage(root, "warning", "The text has no properties. Write one as name: value.");
    const entries = rows.flatMap((row) => {
      const rowEl = root.createDiv({ cls: "skill-runner-property" });
      const checkbox = createCheckbox(rowEl, row.name, !row.isUnchanged);
      renderValues(rowEl, row);
      checkbox.disabled = row.isUnchanged;
      if (row.isUnchanged) rowEl.createSpan({ cls: "skill-runner-label", text: "unchanged" });
      checkbox.addEventListener("change", () =>
        events.dispatch({ type: "choose", changes: [row.index], accept: checkbox.checked }),
      );
      return row.isUnchanged ? [] : [{ index: row.index, checkbox, rowEl }];
    });
    return {
      setRejectedChanges(rejectedIndices) {
        for (const { index, checkbox, rowEl } of entries) {
          checkbox.checked = !rejectedIndices.has(index);
          rowEl.toggleClass("is-rejected", !checkbox.checked);
        }
      },
      focusChange: (changeIndex) => entries.find(({ index }) => index === changeIndex)?.checkbox.focus(),
      focusAdjacentChange(direction) {
        const position = entries.findIndex(({ checkbox }) => checkbox === root.doc.activeElement);
        entries.at((position < 0 ? Math.min(0, direction) : position + direction) % entries.length)?.checkbox.focus();
      },
      // A checkbox handles Space itself.
      toggleFocusedChange: () => false,
    };
  },
  formatSummary(run, review) {
    const rows = listRows(run, review).filter(({ isUnchanged }) => !isUnchanged);
    const selectedCount = rows.filter(({ index }) => !review.rejectedIndices.has(index)).length;
    return rows.length === 0 ? "no changes" : `${selectedCount} of ${rows.length} selected`;
  },
};
