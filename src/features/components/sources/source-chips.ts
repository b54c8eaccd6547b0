import { setIcon } from "obsidian";
import { formatCount } from "../../../core/base/format.ts";
import type { NoteSource } from "../../../core/generation/sources/load-sources.ts";
import { getLinkLabel, getSourceKey } from "../../../core/generation/sources/source-links.ts";

export interface SourceChip {
  readonly source: NoteSource;
  /** False for a source that is only offered. */
  readonly isIncluded: boolean;
}

const PROBLEM_LABELS: Record<string, string> = {
  "source-not-found": "not found",
  "source-not-note": "not a note",
  "source-empty": "empty",
  "source-over-budget": "over the budget",
};

/** The size of `source`, and why it is not sent. */
export const describeSourceSize = ({ chars, problem }: NoteSource): string =>
  [chars > 0 && formatCount(chars, "character"), problem && (PROBLEM_LABELS[problem.code] ?? "unreadable")]
    .filter(Boolean)
    .join(", ");

/** Replaces the content of `parent` with one button for each chip, and keeps the focus on the chip of the same link. */
export function renderSourceChips(
  parent: HTMLElement,
  chips: readonly SourceChip[],
  onToggle: (chip: SourceChip) => void,
): void {
  const { activeElement } = parent.doc;
  const focusedKey = parent.contains(activeElement) ? activeElement?.getAttribute("data-link") : null;
  parent.empty();
  for (const chip of chips) {
    const { source, isIncluded } = chip;
    const [key, label, size] = [getSourceKey(source), getLinkLabel(source), describeSourceSize(source)];
    const button = parent.createEl("button", {
      cls: "skill-runner-source",
      attr: { type: "button", "data-link": key, "aria-label": `${isIncluded ? "Remove" : "Send"} ${label} (${size})` },
    });
    button.toggleClass("is-included", isIncluded);
    button.toggleClass("is-warning", isIncluded && source.problem !== null);
    button.createSpan({ cls: "skill-runner-source-name", text: label, attr: { dir: "auto" } });
    button.createSpan({ cls: "skill-runner-source-size", text: size });
    setIcon(button.createSpan({ cls: "skill-runner-source-icon" }), isIncluded ? "x" : "plus");
    // A click leaves the focus in the text field, so that typing continues.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => onToggle(chip));
    if (key === focusedKey) button.focus();
  }
}
