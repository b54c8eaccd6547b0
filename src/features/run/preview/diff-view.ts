import { formatCount } from "../../../core/base/format.ts";
import type { Change } from "../../../core/diff/changes.ts";
import { buildDiffRows, type DiffSegment } from "../../../core/diff/rows.ts";
import { countWords } from "../../../core/diff/words.ts";
import { createButton } from "../../components/controls.ts";

export interface DiffView {
  /** Updates only the elements of changes whose state differs from the previous call. */
  setRejectedChanges(rejected: ReadonlySet<number>): void;
  focusChange(index: number): void;
  focusAdjacentChange(direction: 1 | -1): void;
  /** Returns false if no change has the focus. */
  toggleFocusedChange(): boolean;
}

type DiffSide = "both" | "before" | "after";

/** Rows are grouped in blocks with `content-visibility: auto`, so the browser lays out only the visible ones. */
const ROWS_PER_BLOCK = 20;

export function renderEdit(parent: HTMLElement, tag: "del" | "ins", text: string): void {
  if (text === "") return;
  const el = parent.createEl(tag);
  // A line break has no glyph to strike through or underline, so it gets an element with a visible marker.
  text.split("\n").forEach((line, index) => {
    if (index > 0) el.createSpan({ cls: "skill-runner-break", text: "\n" });
    if (line) el.appendText(line);
  });
}

export function renderDiff(
  parent: HTMLElement,
  diff: { passage: string; changes: readonly Change[]; sideBySide: boolean },
  onChoose: (index: number, accept: boolean) => void,
): DiffView {
  const { passage, changes, sideBySide } = diff;
  const root = parent.createDiv({ cls: "skill-runner-diff", attr: { role: "group", "aria-roledescription": "diff" } });
  root.toggleClass("is-side-by-side", sideBySide);
  const elements = changes.map((): HTMLElement[] => []);
  let renderedRejected: ReadonlySet<number> = new Set();

  /** The `after` side holds exactly the text that will be written. A style sheet draws `data-rejected` beside it. */
  function renderChange(el: HTMLElement, { from, to, insert }: Change, isAccepted: boolean): void {
    const { side } = el.dataset;
    const isResultSide = side === "after";
    el.empty();
    el.setAttr("aria-checked", String(isAccepted));
    el.setAttr("data-rejected", isResultSide && !isAccepted && insert ? insert.replaceAll("\n", "↵") : null);
    el.toggle(!isResultSide || !isAccepted || insert !== "");
    if (!isResultSide || !isAccepted) renderEdit(el, "del", passage.slice(from, to));
    if (side === "both" || (isResultSide && isAccepted)) renderEdit(el, "ins", insert);
  }

  function renderSegments(row: HTMLElement, segments: readonly DiffSegment[], side: DiffSide): void {
    const cell = row.createDiv({ cls: "skill-runner-line", attr: { dir: "auto" } });
    for (const segment of segments) {
      if (typeof segment === "string") {
        cell.appendText(segment);
        continue;
      }
      const change = changes[segment];
      if (!change) continue;
      const { from, to } = change;
      if (side === "before" && from === to) continue;
      const attr = { role: "checkbox", tabindex: "-1", "data-change": segment, "data-side": side };
      const el = cell.createSpan({ cls: "skill-runner-change", attr });
      renderChange(el, change, true);
      elements[segment]?.push(el);
    }
  }

  function renderRow(block: HTMLElement, segments: readonly DiffSegment[]): void {
    if (!sideBySide) return renderSegments(block, segments, "both");
    const row = block.createDiv({ cls: "skill-runner-sides" });
    renderSegments(row, segments, "before");
    renderSegments(row, segments, "after");
  }

  function renderFold(block: HTMLElement, text: string): void {
    const fold = block.createDiv({ cls: "skill-runner-fold" });
    createButton(fold, `Show ${formatCount(countWords(text), "unchanged word")}`, () => {
      fold.empty();
      fold.removeClass("skill-runner-fold");
      for (const line of text.replace(/\n$/, "").split("\n")) renderRow(fold, [line]);
      parent.focus({ preventScroll: true });
    });
  }

  let block = root;
  buildDiffRows(passage, changes).forEach((row, index) => {
    if (index > 0 && index % ROWS_PER_BLOCK === 0) block = root.createDiv({ cls: "skill-runner-block" });
    if ("folded" in row) renderFold(block, row.folded);
    else renderRow(block, row.segments);
  });

  const getChangeIndex = (node: EventTarget | null): number | null => {
    const index = (node as Element | null)?.closest("[data-change]")?.getAttribute("data-change");
    return index ? Number(index) : null;
  };
  const toggleChange = (index: number | null) => {
    if (index !== null) onChoose(index, renderedRejected.has(index));
    return index !== null;
  };
  // A drag that selects text for copying also ends in a click.
  root.addEventListener("click", (event) => {
    const selection = root.win.getSelection();
    const isDragSelection =
      event.detail === 1 && selection?.isCollapsed === false && root.contains(selection.anchorNode);
    if (!isDragSelection) toggleChange(getChangeIndex(event.target));
  });

  function focusChange(index: number): void {
    const el = elements[index]?.[0];
    el?.focus({ preventScroll: true });
    el?.scrollIntoView({ block: "nearest" });
  }

  return {
    setRejectedChanges(rejected) {
      const setAccepted = (index: number, isAccepted: boolean) => {
        const change = changes[index];
        if (change) elements[index]?.forEach((el) => renderChange(el, change, isAccepted));
      };
      for (const index of rejected) if (!renderedRejected.has(index)) setAccepted(index, false);
      for (const index of renderedRejected) if (!rejected.has(index)) setAccepted(index, true);
      renderedRejected = rejected;
    },
    focusChange,
    focusAdjacentChange(direction) {
      const current = getChangeIndex(root.doc.activeElement) ?? (direction === 1 ? -1 : 0);
      focusChange((current + direction + changes.length) % changes.length);
    },
    toggleFocusedChange: () => toggleChange(getChangeIndex(root.doc.activeElement)),
  };
}
