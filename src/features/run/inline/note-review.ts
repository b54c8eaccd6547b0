/** Keeps the overlays of one run up to date in every editor of its note. */
import type { EditorView, ViewUpdate } from "@codemirror/view";
import { Platform } from "obsidian";
import { LONG_PASSAGE_CHARS, type Review } from "../../../core/runs/review.ts";
import { hasPendingAttempt } from "../../../core/runs/state.ts";
import { getOverlay, setOverlay } from "../../../hosts/obsidian/editor/overlay-field.ts";
import { createRenderGuard } from "../../components/controls.ts";
import { showNotice } from "../../components/notices.ts";
import type { ActiveRun, RunHost } from "../active-run.ts";
import type { ReviewCommandId } from "./commands.ts";
import { updateHiddenAnchors } from "./hidden-ranges.ts";
import { createEditTracker, createNoteEdits } from "./note-edits.ts";
import type { PassageEditors } from "./passage-editors.ts";
import { createReviewActions } from "./review-actions.ts";
import { createReviewBar, type ReviewBar } from "./review-bar.ts";
import { ReviewOverlay, type OverlayContext, type OverlayInput } from "./review-overlay.ts";
import { storeEdits } from "./store-edits.ts";
import {
  getDrawnReview,
  indexFindings,
  listSuggestions,
  type FindingsByChange,
  type SuggestionList,
} from "./suggestions.ts";

/** The checks and the history take time in proportion to the passage, so they wait for a pause in typing. */
const TYPING_PAUSE_MS = 400;

export function createNoteReview(run: ActiveRun, host: RunHost, editors: PassageEditors) {
  const { session, capture } = run;
  const { workspace } = host.app;
  const { input, noteReview } = session.getState();
  let latestEdits = createNoteEdits(
    editors.origin.view.state.doc,
    editors.origin,
    input.passage.text,
    noteReview?.edits,
  );
  let findingsByChange: FindingsByChange = new Map();
  /** The review that `findingsByChange` was computed for. */
  let checkedReview: Review | null = null;
  let isFinished = false;
  let isDisposed = false;
  let pauseTimer: number | undefined;
  const bars = new Map<EditorView, ReviewBar>();
  const updateFindingsIfChanged = createRenderGuard();

  const context: OverlayContext = {
    tracker: createEditTracker(latestEdits),
    events: {
      decide(view, changeIndex, isAccepted) {
        actions.decideChange(view, changeIndex, isAccepted);
        // On a phone the focus would open the keyboard.
        if (!Platform.isMobile) view.focus();
      },
      select: (view, changeIndex) => actions.selectChange(view, changeIndex),
      fixFinding: (finding) => session.dispatch({ type: "fix", finding }),
    },
    panel(view) {
      const bar = createReviewBar(run, host, {
        executeCommand: (id) => executeCommand(view, id),
        focusEditor: () => view.focus(),
      });
      bars.set(view, bar);
      return {
        dom: bar.el,
        top: true,
        destroy() {
          bar.dispose();
          bars.delete(view);
        },
      };
    },
    onViewUpdate,
    executeCommand,
  };

  function getReviewOverlay(view: EditorView): ReviewOverlay | undefined {
    const overlay = getOverlay(view.state, context);
    return overlay instanceof ReviewOverlay ? overlay : undefined;
  }

  function drawOverlay(view: EditorView, overlayInput: OverlayInput | null): void {
    const overlay = overlayInput && new ReviewOverlay(context, overlayInput, view.state.selection.main.head);
    view.dispatch({ effects: setOverlay.of({ owner: context, overlay }) });
  }

  const actions = createReviewActions({
    session,
    editors,
    getOverlay: getReviewOverlay,
    onDecision(view) {
      isFinished = getReviewOverlay(view)?.suggestions.pending.length === 0 && !hasPendingAttempt(session.getState());
      if (isFinished && bars.get(view)?.el.matches(":focus-within")) view.focus();
      flushEdits();
    },
  });

  function executeCommand(view: EditorView, id: ReviewCommandId): void {
    const handlers: Record<ReviewCommandId, () => void> = {
      "accept-change": () => actions.decideCurrent(view, true),
      "reject-change": () => actions.decideCurrent(view, false),
      "next-change": () => actions.selectAdjacent(view, 1),
      "previous-change": () => actions.selectAdjacent(view, -1),
      "accept-all": () => actions.acceptAll(view),
      "reject-all": () => actions.rejectAll(view),
      "focus-review-bar": () => bars.get(view)?.focus(),
      "review-in-note": () => run.present("dialog"),
      "close-review"() {
        run.dismiss();
        view.focus();
      },
    };
    handlers[id]();
  }

  function onViewUpdate({ view, docChanged, transactions }: ViewUpdate): void {
    const overlay = getReviewOverlay(view);
    if (!overlay) return;
    if (isDisposed || !editors.includesView(view)) return drawOverlay(view, null);
    const { input: overlayInput, suggestions, decorations } = overlay;
    if (docChanged) {
      latestEdits = overlayInput.edits;
      scheduleFlush();
      // A finished review remains only so that an undo can bring its last suggestion back.
      if (suggestions.pending.length > 0) isFinished = false;
      else if (isFinished && transactions.some((transaction) => transaction.isUserEvent("input.type")))
        return run.dismiss();
    }
    bars.get(view)?.render(overlay);
    const hiddenAnchors = updateHiddenAnchors(view, suggestions.pending, overlayInput.hiddenAnchors, decorations);
    if (hiddenAnchors !== overlayInput.hiddenAnchors) drawOverlay(view, { ...overlayInput, hiddenAnchors });
  }

  function scheduleFlush(): void {
    window.clearTimeout(pauseTimer);
    pauseTimer = window.setTimeout(() => {
      checkedReview = null;
      flushEdits();
    }, TYPING_PAUSE_MS);
  }

  /** In a long passage, the checks that follow a rejection wait for a pause too. The indices of the changes stay valid. */
  function updateFindings(review: Review | null, suggestions: SuggestionList): void {
    const hasSameChanges = review !== checkedReview && review?.getChanges === checkedReview?.getChanges;
    if (hasSameChanges && input.passage.text.length >= LONG_PASSAGE_CHARS) return scheduleFlush();
    checkedReview = review;
    updateFindingsIfChanged([review, suggestions.dropped.map(({ from }) => from).join()], () => {
      findingsByChange = indexFindings(review, suggestions);
    });
  }

  function render(): void {
    if (isDisposed) return;
    const state = session.getState();
    const review = getDrawnReview(state);
    capture.trackedPassage.setHighlighted(!review && hasPendingAttempt(state));
    const views = editors.listViews();
    if (views.length > 0 && !views.some(getReviewOverlay))
      latestEdits = context.tracker.applyDocument(latestEdits, views[0]?.state.doc ?? latestEdits.doc);
    updateFindings(review, listSuggestions(review, latestEdits));
    for (const view of views) {
      const overlay = getReviewOverlay(view);
      const drawn = overlay?.input;
      if (
        overlay &&
        drawn?.review === review &&
        drawn.findingsByChange === findingsByChange &&
        drawn.isFinished === isFinished
      ) {
        bars.get(view)?.render(overlay);
        continue;
      }
      const edits = drawn?.edits ?? context.tracker.applyDocument(latestEdits, view.state.doc);
      drawOverlay(view, {
        review,
        findingsByChange,
        edits,
        isFinished,
        hiddenAnchors: drawn?.hiddenAnchors ?? new Map(),
      });
    }
  }

  function flushEdits(): void {
    window.clearTimeout(pauseTimer);
    storeEdits(run, latestEdits);
    render();
  }

  let wasPending = hasPendingAttempt(session.getState());
  const unsubscribe = session.subscribe(() => {
    const isPending = hasPendingAttempt(session.getState());
    const isOutOfSight = () => !editors.listViews().some(({ dom }) => dom.isShown());
    if (wasPending && !isPending && isOutOfSight())
      showNotice(`${run.title} has ended in “${capture.noteName}”.`, { label: "Review", onClick: () => run.present() });
    wasPending = isPending;
    render();
  });
  // An editor's state is discarded when its tab opens another note.
  const eventRefs = [workspace.on("file-open", render), workspace.on("layout-change", render)];
  render();

  return {
    isShown: () => !isFinished,
    /** Brings the note to the front, with the cursor at the first suggestion. */
    async focus(): Promise<void> {
      isFinished = false;
      const view = await editors.revealView();
      if (!view || isDisposed) return;
      render();
      capture.trackedPassage.collapseSelection();
      if (getReviewOverlay(view)?.current) actions.selectFirst(view);
      view.focus();
    },
    dispose(): void {
      isDisposed = true;
      unsubscribe();
      for (const eventRef of eventRefs) workspace.offref(eventRef);
      flushEdits();
      capture.trackedPassage.setHighlighted(false);
      for (const view of new Set([...editors.listViews(), ...bars.keys()])) drawOverlay(view, null);
    },
  };
}
