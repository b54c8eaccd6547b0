import type { Review } from "../../../core/runs/review.ts";
import type { RunState } from "../../../core/runs/state.ts";
import type { DiffView } from "../preview/diff-view.ts";
import type { PreviewEvents, PreviewView } from "../preview/state.ts";

/** What the dialog shows for one output kind. To add a kind, implement this and list it in `registry.ts`. */
export interface KindView {
  /** The tabs, in display order. */
  readonly views: readonly PreviewView[];
  /** Whether `renderResult` draws the changes. It is then not called again when one is accepted or rejected. */
  readonly listsChanges: boolean;
  /** Renders the Result tab. Returns the view of the changes if `listsChanges`, and otherwise null. */
  renderResult(parent: HTMLElement, run: RunState, review: Review, events: PreviewEvents): DiffView | null;
  /** The toolbar's status text. */
  formatSummary(run: RunState, review: Review): string;
}
