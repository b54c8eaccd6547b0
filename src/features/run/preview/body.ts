import { createSuccess } from "../../../core/base/problem.ts";
import { isRewrite } from "../../../core/diff/changes.ts";
import { removeDelimiterTags } from "../../../core/generation/response/streamed-line.ts";
import { listAnsweredTurns } from "../../../core/runs/output/conversation.ts";
import { isPassageVersion } from "../../../core/runs/output/passage-version.ts";
import type { Review } from "../../../core/runs/review.ts";
import {
  getReview,
  getSelectedAttempt,
  getUsableReview,
  isFinished,
  type Attempt,
  type AttemptResult,
  type RunState,
} from "../../../core/runs/state.ts";
import { createButton, createRenderGuard, updateText } from "../../components/controls.ts";
import { renderFinishedConversation, renderOpenConversation, renderQuestions } from "../kinds/conversation-view.ts";
import { KIND_VIEWS } from "../kinds/registry.ts";
import { renderContextPanel } from "./context-panel.ts";
import { renderDiff, type DiffView } from "./diff-view.ts";
import type { PreviewEvents, PreviewState, PreviewView } from "./state.ts";
import { createTextView, renderAside, type TextView } from "./text-view.ts";

/** Returns `selectedView` if it can display the selected attempt, and otherwise the default view for that attempt. */
export function resolveView({ run, questions }: PreviewState, selectedView: PreviewView | null): PreviewView {
  const attempt = getSelectedAttempt(run);
  if (!attempt || selectedView === "context") return "context";
  if (!attempt.result) return "result";
  // The text area would lose its caret each time a part ends.
  if (selectedView === "edit") return attempt.result.isInterim ? "diff" : selectedView;
  const review = getUsableReview(run);
  if (!review || questions !== null || !KIND_VIEWS[run.input.outputKind].views.includes("diff")) return "result";
  if (selectedView) return selectedView;
  return isRewrite(run.input.passage.text, review.getChanges()) && isPassageVersion(review) ? "diff" : "result";
}

export interface PreviewBody {
  readonly el: HTMLElement;
  render(state: PreviewState, view: PreviewView): void;
  getDiffView(): DiffView | null;
}

function renderAsides(parent: HTMLElement, { generation, usedVariants }: AttemptResult, events: PreviewEvents): void {
  const { status, commentary, uncutText } = generation;
  const isUncut = usedVariants.includes("uncutText");
  const replyAside =
    status === "refused"
      ? renderAside(parent, "The model's answer", uncutText ?? "", isUncut)
      : renderAside(
          parent,
          `The model's commentary (${isUncut ? "part of the result" : "never written"})`,
          commentary,
          true,
        );
  if (replyAside && uncutText !== null) {
    const row = replyAside.createDiv({ cls: "skill-runner-more" });
    createButton(row, isUncut ? "Set it aside" : "Use the whole reply", () =>
      events.dispatch({ type: "toggle-variant", variant: "uncutText" }),
    );
  }
  renderAside(parent, "The model's reasoning", generation.reasoning, false);
}

/** Creates the preview's content area, which renders one `PreviewView` at a time. `parent` is its scroll container. */
export function createBody(parent: HTMLElement, events: PreviewEvents): PreviewBody {
  const el = parent.createDiv({ cls: "skill-runner-body", attr: { tabindex: "0" } });
  const renderIfChanged = createRenderGuard();
  let diffView: DiffView | null = null;
  let stream: { view: TextView; length: number } | null = null;
  let revertButton: HTMLElement | null = null;
  let revertCount = 0;

  const replaceIfChanged = (dependencies: readonly unknown[], render: () => void) =>
    renderIfChanged(dependencies, () => {
      diffView = stream = null;
      el.empty();
      render();
    });

  function renderStream(run: RunState, { streaming, options, request }: Attempt): void {
    replaceIfChanged([options, request, streaming.calls, streaming.text === ""], () => {
      const replyEl = options.followUps.at(-1)?.isAnswer ? renderOpenConversation(el, listAnsweredTurns(run)) : el;
      stream = { view: createTextView(replyEl, removeDelimiterTags), length: 0 };
    });
    if (!stream || stream.length === streaming.text.length) return;
    const isScrolledToEnd = parent.scrollHeight - parent.scrollTop - parent.clientHeight < 40;
    stream.view.append(streaming.text.slice(stream.length));
    stream.length = streaming.text.length;
    if (isScrolledToEnd) parent.scrollTop = parent.scrollHeight;
  }

  function renderEditor(review: Review): void {
    const textArea = el.createEl("textarea", {
      cls: "skill-runner-editor",
      attr: { dir: "auto", title: "Edit the result" },
    });
    textArea.value = review.getResult();
    textArea.addEventListener("input", () => events.dispatch({ type: "edit", text: textArea.value }));
    textArea.focus();
    revertButton = createButton(el.createDiv({ cls: "skill-runner-more" }), "", () => {
      revertCount++;
      events.dispatch({ type: "revert" });
    });
  }

  function render({ run, plan, questions }: PreviewState, view: PreviewView): void {
    const attempt = getSelectedAttempt(run);
    el.dataset.view = view;
    if (view === "context" || !attempt) {
      const { request, destination } = attempt ?? {};
      const isPart = Boolean(attempt?.streaming.part ?? attempt?.result?.generation.parts.length);
      const sentRequest = request && destination ? { request, destination: createSuccess(destination), isPart } : null;
      const calls = attempt?.result?.generation.calls ?? attempt?.streaming.calls ?? [];
      const context = {
        task: run.input,
        resolution: run.resolution,
        plan: sentRequest ?? plan,
        sent: sentRequest !== null,
        isSentPromptDiscarded: !request && destination?.url === "",
        calls,
      };
      renderIfChanged([view, run.input, run.resolution, request ?? plan, calls.length], () =>
        renderContextPanel(el, context, events),
      );
      diffView = stream = null;
      return;
    }
    if (!isFinished(attempt)) return renderStream(run, attempt);

    const { result } = attempt;
    const { generation } = result;
    const review = getReview(run, attempt);
    // The text area owns its value while the user types: rendering it again would reset the caret.
    if (view === "edit") {
      replaceIfChanged([view, generation, result.usedVariants, revertCount], () => renderEditor(review));
      revertButton?.toggle(review.isEdited || result.discardedReview !== undefined);
      if (revertButton) updateText(revertButton, review.isEdited ? "Discard my edits" : "Restore my edits");
      return;
    }
    if (questions !== null) {
      return replaceIfChanged([questions, generation], () => {
        const useAsResult = getUsableReview(run) && (() => events.setAsking(false));
        renderQuestions(renderOpenConversation(el, listAnsweredTurns(run)), questions, useAsResult);
        renderAside(el, "The model's reasoning", generation.reasoning, false);
      });
    }
    const kindView = KIND_VIEWS[run.input.outputKind];
    replaceIfChanged([view, view === "result" && !kindView.listsChanges ? review : review.getChanges], () => {
      renderFinishedConversation(el, listAnsweredTurns(run));
      if (view !== "result") {
        const diffInput = {
          passage: run.input.passage.text,
          changes: review.getChanges(),
          sideBySide: view === "sides",
        };
        diffView = renderDiff(el, diffInput, (index, accept) =>
          events.dispatch({ type: "choose", changes: [index], accept }),
        );
      } else if (review.proposedText !== "") diffView = kindView.renderResult(el, run, review, events);
      renderAsides(el, result, events);
    });
    diffView?.setRejectedChanges(review.rejectedIndices);
  }

  return { el, render, getDiffView: () => diffView };
}
