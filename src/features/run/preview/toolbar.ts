import type { Review } from "../../../core/runs/review.ts";
import { getSelectedAttempt, getUsableReview, isPending, type ReviewEvent } from "../../../core/runs/state.ts";
import { createButton, createRenderGuard, updateText } from "../../components/controls.ts";
import { KIND_VIEWS } from "../kinds/registry.ts";
import { formatSeconds, formatStreamingState } from "./labels.ts";
import { VIEW_LABELS, type PreviewState, type PreviewView } from "./state.ts";

interface ToolbarEvents {
  selectView(view: PreviewView): void;
  review(event: ReviewEvent): void;
}

/** Creates the view tabs and the status text: progress while streaming, then the output kind's summary. Returns its render function. */
export function createToolbar(
  root: HTMLElement,
  events: ToolbarEvents,
): (state: PreviewState, view: PreviewView) => void {
  const group = root.createDiv({ cls: "skill-runner-views", attr: { role: "group" } });
  const tabs = (Object.keys(VIEW_LABELS) as PreviewView[]).map((view) => {
    const el = createButton(group, VIEW_LABELS[view], () => events.selectView(view));
    el.dataset.view = view;
    return { view, el };
  });
  const progress = root.createDiv({ cls: "skill-runner-progress" });
  const status = progress.createSpan({ attr: { "aria-live": "polite" } });
  const elapsed = progress.createSpan({ attr: { role: "timer" } });

  let review: Review | null = null;
  const toggleAllButton = createButton(root, "Reject all", () => {
    const changes = review?.getChanges().map((_, index) => index) ?? [];
    events.review({ type: "choose", changes, accept: Boolean(review?.rejectedIndices.size) });
  });
  toggleAllButton.addClass("skill-runner-quiet");
  const renderIfChanged = createRenderGuard();

  return ({ run, questions }, view) => {
    const kindView = KIND_VIEWS[run.input.outputKind];
    const attempt = getSelectedAttempt(run);
    const usable = questions === null ? getUsableReview(run) : null;
    review = view === "edit" ? null : usable;
    for (const tab of tabs) {
      const availability = {
        diff: usable,
        sides: usable,
        result: attempt,
        edit: attempt && !isPending(attempt),
        context: true,
      };
      tab.el.toggle(kindView.views.includes(tab.view));
      tab.el.disabled = !availability[tab.view];
      tab.el.setAttr("aria-pressed", String(tab.view === view));
    }
    const streaming = attempt && isPending(attempt) ? attempt.streaming : null;
    progress.toggleClass("is-pending", streaming !== null);
    updateText(elapsed, streaming && attempt ? formatSeconds(Date.now() - attempt.startedAt) : "");
    renderIfChanged([review, streaming && formatStreamingState(streaming)], () => {
      const summary = review ? kindView.formatSummary(run, review) + (review.isEdited ? " · edited" : "") : "";
      updateText(status, streaming ? formatStreamingState(streaming) : summary);
    });
    const showsChanges = view === "diff" || view === "sides" || (view === "result" && kindView.listsChanges);
    // A kind without a diff has no other way to restore what a finding's Undo has removed.
    const hasHiddenRejections = view === "result" && !kindView.views.includes("diff") && review?.rejectedIndices.size;
    toggleAllButton.toggle(Boolean(hasHiddenRejections || (showsChanges && review?.getChanges().length)));
    updateText(toggleAllButton, review?.rejectedIndices.size ? "Accept all" : "Reject all");
  };
}
