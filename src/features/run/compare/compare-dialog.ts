import { formatCount } from "../../../core/base/format.ts";
import {
  createComparison,
  getCombinedText,
  isTakenFromSide,
  listUntakenIndices,
  setChangesTaken,
  type Comparison,
  type SideIndex,
} from "../../../core/runs/compare/comparison.ts";
import type { Review } from "../../../core/runs/review.ts";
import type { RunSession } from "../../../core/runs/session.ts";
import { getUsableReview, isPending, type RunState } from "../../../core/runs/state.ts";
import { createButton, updateText } from "../../components/controls.ts";
import { renderMarkdown } from "../../components/markdown-view.ts";
import type { ActiveRun, RunHost } from "../active-run.ts";
import { renderDiff, type DiffView } from "../preview/diff-view.ts";
import { formatSeconds } from "../preview/labels.ts";
import { CONFIRM_KEY, createDiffDialog } from "./diff-dialog.ts";
import { getModelChoice, PREFER_MODEL_LABEL, savePreferredModel } from "./preferred-model.ts";

const SIDE_INDICES = [0, 1] as const;

interface ComparedAttempt {
  readonly index: number;
  readonly review: Review;
}

type AttemptPair = readonly [ComparedAttempt, ComparedAttempt];

export const listComparableAttempts = (state: RunState): ComparedAttempt[] =>
  state.attempts.flatMap((attempt, index) => {
    const review = isPending(attempt) ? null : getUsableReview(state, attempt);
    return review ? { index, review } : [];
  });

const formatAttemptLabel = ({ attempts }: RunState, { index, review }: ComparedAttempt) =>
  [`Attempt ${index + 1}`, attempts[index]?.destination?.model, review.isEdited && "edited"]
    .filter(Boolean)
    .join(" · ");

/** Selects the attempt that has all the taken changes. A mix of both becomes an edit of the one at `mainSide`. */
function applyComparison(session: RunSession, pair: AttemptPair, comparison: Comparison, mainSide: SideIndex): void {
  const onlySide = [mainSide, ...SIDE_INDICES].find((sideIndex) => isTakenFromSide(comparison, sideIndex));
  session.dispatch({ type: "show", attempt: pair[onlySide ?? mainSide].index });
  if (onlySide === undefined) return session.dispatch({ type: "edit", text: getCombinedText(comparison) });
  session.dispatch({ type: "choose", changes: listUntakenIndices(comparison[onlySide]), accept: false });
  session.dispatch({ type: "choose", changes: [...comparison[onlySide].takenIndices], accept: true });
}

/** Shows the selected attempt beside another one. The choices take effect in the run when the dialog closes. */
export function openCompareDialog({ session, title }: ActiveRun, { app, store }: RunHost): void {
  const state = session.getState();
  const candidates = listComparableAttempts(state);
  const mainAttempt = candidates.find(({ index }) => index === state.selectedIndex) ?? candidates.at(-1);
  const otherAttempt = candidates.filter((candidate) => candidate !== mainAttempt).at(-1);
  if (!mainAttempt || !otherAttempt) return;
  // Only the changes of a rewrite refer to the passage, and so to each other.
  const canCombine = state.input.outputKind === "rewrite";
  let mainSide: SideIndex = mainAttempt.index < otherAttempt.index ? 0 : 1;
  let pair: AttemptPair = mainSide === 0 ? [mainAttempt, otherAttempt] : [otherAttempt, mainAttempt];
  let comparison = createComparison(pair[0].review, pair[1].review, mainSide);
  let isChosen = false;
  let diffViews: (DiffView | null)[] = [];

  const getFocusedSide = (): SideIndex => (columns[1]?.body.contains(modal.contentEl.doc.activeElement) ? 1 : 0);
  const modal = createDiffDialog(
    app,
    `Compare attempts of ${title}`,
    () => diffViews[getFocusedSide()] ?? null,
    () => {
      if (isChosen && canCombine) applyComparison(session, pair, comparison, mainSide);
      else if (isChosen) session.dispatch({ type: "show", attempt: pair[mainSide].index });
    },
  );
  modal.modalEl.addClass("skill-runner-compare");
  const headers = modal.contentEl.createDiv({ cls: "skill-runner-compare-columns" });
  const scroller = modal.contentEl.createDiv({ cls: "skill-runner-scroller" });
  const bodies = scroller.createDiv({ cls: "skill-runner-compare-columns" });
  const footer = modal.contentEl.createDiv({ cls: "skill-runner-actions" });
  const status = footer.createDiv({ cls: "skill-runner-label", attr: { role: "status" } });
  createButton(footer, "Done", () => modal.close(), CONFIRM_KEY).addClass("mod-cta");

  function takeAttempt(sideIndex: SideIndex): void {
    [mainSide, isChosen] = [sideIndex, true];
    comparison = createComparison(pair[0].review, pair[1].review, sideIndex);
    renderChoices();
  }

  /** Choosing the attempt of the other column swaps the two. */
  function showAttempt(sideIndex: SideIndex, attempt = pair[sideIndex]): void {
    const otherSide = sideIndex === 0 ? 1 : 0;
    const other = pair[otherSide] === attempt ? pair[sideIndex] : pair[otherSide];
    pair = sideIndex === 0 ? [attempt, other] : [other, attempt];
    const keptSide = comparison.find(({ review }) => review === other.review);
    mainSide = otherSide;
    comparison = createComparison(pair[0].review, pair[1].review, otherSide);
    if (keptSide?.takenIndices.size && isChosen) {
      comparison = setChangesTaken(comparison, otherSide, listUntakenIndices(keptSide), false);
      comparison = setChangesTaken(comparison, otherSide, [...keptSide.takenIndices], true);
    }
    renderBodies();
  }

  const columns = SIDE_INDICES.map((sideIndex) => {
    const header = headers.createDiv({ cls: "skill-runner-compare-header" });
    const select = header.createEl("select", { cls: "dropdown" });
    select.setAttr("aria-label", sideIndex === 0 ? "First attempt" : "Second attempt");
    for (const candidate of candidates) select.createEl("option", { text: formatAttemptLabel(state, candidate) });
    select.addEventListener("change", () => showAttempt(sideIndex, candidates[select.selectedIndex]));
    const details = header.createDiv({ cls: "skill-runner-label" });
    const buttons = header.createDiv({ cls: "skill-runner-compare-buttons" });
    createButton(buttons, "Use this attempt", () => takeAttempt(sideIndex));
    const modelButton = createButton(buttons, PREFER_MODEL_LABEL, () => {
      savePreferredModel(store, state, state.attempts[pair[sideIndex].index]);
      renderChoices();
    });
    const body = bodies.createDiv({ cls: "skill-runner-body", attr: { role: "group", tabindex: 0 } });
    return { sideIndex, select, details, modelButton, body };
  });

  function renderChoices(): void {
    for (const { sideIndex, modelButton } of columns) {
      diffViews[sideIndex]?.setRejectedChanges(new Set(listUntakenIndices(comparison[sideIndex])));
      const choice = getModelChoice(store.get(), state, state.attempts[pair[sideIndex].index]);
      modelButton.toggle(choice !== null);
      modelButton.setAttr("aria-pressed", String(choice?.isPreferred ?? false));
    }
    const counts = SIDE_INDICES.map(
      (side) =>
        `${comparison[side].takenIndices.size} of ${formatCount(pair[side].review.getChanges().length, "change")} from attempt ${pair[side].index + 1}`,
    );
    updateText(
      status,
      canCombine
        ? `Select a change to take or drop it. Taken: ${counts.join(", ")}.`
        : `Attempt ${pair[mainSide].index + 1} is used.`,
    );
  }

  function renderBodies(): void {
    diffViews = columns.map(({ sideIndex, select, details, body }) => {
      const { index, review } = pair[sideIndex];
      const { destination, result } = state.attempts[index] ?? {};
      const findings = formatCount(review.getFindings().length, "finding");
      details.setText(
        [destination?.connection, destination?.model, result && formatSeconds(result.durationMs), findings]
          .filter(Boolean)
          .join(" · "),
      );
      select.selectedIndex = candidates.indexOf(pair[sideIndex]);
      body.empty();
      body.setAttr("aria-label", formatAttemptLabel(state, pair[sideIndex]));
      if (!canCombine) {
        renderMarkdown(body, review.getResult());
        return null;
      }
      const diff = { passage: review.passage.text, changes: review.getChanges(), sideBySide: false };
      return renderDiff(body, diff, (changeIndex, isTaken) => {
        isChosen = true;
        comparison = setChangesTaken(comparison, sideIndex, [changeIndex], isTaken);
        renderChoices();
      });
    });
    renderChoices();
  }

  modal.registerKey(CONFIRM_KEY, () => modal.close());
  for (const { sideIndex, body } of columns) {
    const key = sideIndex === 0 ? "ArrowLeft" : "ArrowRight";
    modal.registerKey({ modifiers: [], key }, () => !body.doc.activeElement?.matches("select") && body.focus());
  }
  renderBodies();
  modal.open();
  columns[mainSide]?.body.focus();
}
