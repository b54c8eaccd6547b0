/** What the commands and the buttons of a review do in one editor. */
import { EditorView } from "@codemirror/view";
import { formatCount } from "../../../core/base/format.ts";
import type { RunSession } from "../../../core/runs/session.ts";
import { writeNoteChanges } from "../../../hosts/obsidian/editor/write-changes.ts";
import { notifyProblems, showNotice } from "../../components/notices.ts";
import type { PassageEditors } from "./passage-editors.ts";
import type { ReviewOverlay } from "./review-overlay.ts";
import { describeChange } from "./suggestion-widgets.ts";
import {
  findAdjacentSuggestion,
  indexFindings,
  listCleanSuggestions,
  listFindings,
  listGroupMembers,
  planAcceptance,
  type Suggestion,
} from "./suggestions.ts";

interface ReviewActionDependencies {
  readonly session: RunSession;
  readonly editors: PassageEditors;
  getOverlay(view: EditorView): ReviewOverlay | undefined;
  onDecision(view: EditorView): void;
}

export function createReviewActions(dependencies: ReviewActionDependencies) {
  const { session, editors } = dependencies;
  const listPending = (view: EditorView) => dependencies.getOverlay(view)?.suggestions.pending ?? [];

  /** Moves the cursor to `suggestion`, and has a screen reader read `prefix`, the change and its findings. */
  function selectSuggestion(view: EditorView, suggestion: Suggestion | undefined, prefix = ""): void {
    const overlay = dependencies.getOverlay(view);
    if (!overlay || !suggestion) return view.dispatch({ effects: EditorView.announce.of(`${prefix}No changes left.`) });
    const { pending } = overlay.suggestions;
    const { from, to, insert, proposed } = suggestion;
    const position = `${pending.findIndex((other) => other.proposed === proposed) + 1} of ${pending.length}`;
    const findings = listFindings(overlay.input.findingsByChange, proposed).map(({ message }) => ` ${message}`);
    const text = `${prefix}Change ${position}: ${describeChange(view.state.sliceDoc(from, to), insert)}.${findings.join("")}`;
    view.dispatch({
      selection: { anchor: from },
      effects: [EditorView.scrollIntoView(from, { y: "nearest", yMargin: 80 }), EditorView.announce.of(text)],
    });
  }

  /** Returns false, after a notice, if the changes could not be written. */
  function decideSuggestions(view: EditorView, suggestions: readonly Suggestion[], isAccepted: boolean): boolean {
    if (suggestions.length === 0) return true;
    if (isAccepted) {
      const plan = planAcceptance(view.state.doc, suggestions);
      const result = plan.ok ? writeNoteChanges(view, editors.getOpenCellView(view), plan.value) : plan;
      if (!result.ok) notifyProblems([result.problem]);
      if (!result.ok) return false;
    } else {
      const changes = suggestions.flatMap(({ proposed }) => proposed.indices);
      session.dispatch({ type: "choose", changes, accept: false });
    }
    dependencies.onDecision(view);
    return true;
  }

  const findSuggestion = (view: EditorView, changeIndex: number) =>
    listPending(view).find(({ proposed }) => proposed.indices[0] === changeIndex);

  const decideGroup = (view: EditorView, { proposed }: Suggestion, isAccepted: boolean) =>
    decideSuggestions(view, listGroupMembers(listPending(view), proposed), isAccepted);

  return {
    selectFirst: (view: EditorView) => selectSuggestion(view, listPending(view)[0]),
    selectChange: (view: EditorView, changeIndex: number) => selectSuggestion(view, findSuggestion(view, changeIndex)),
    selectAdjacent: (view: EditorView, direction: 1 | -1) =>
      selectSuggestion(view, findAdjacentSuggestion(listPending(view), view.state.selection.main.head, direction)),

    /** For a click, which leaves the cursor where it is. */
    decideChange(view: EditorView, changeIndex: number, isAccepted: boolean): void {
      const suggestion = findSuggestion(view, changeIndex);
      if (suggestion) decideGroup(view, suggestion, isAccepted);
    },

    /** For a command, which continues with the next change. */
    decideCurrent(view: EditorView, isAccepted: boolean): void {
      const current = dependencies.getOverlay(view)?.current;
      if (!current || !decideGroup(view, current, isAccepted)) return;
      const pending = listPending(view);
      const next = pending.find(({ proposed }) => proposed.from > current.proposed.from) ?? pending[0];
      selectSuggestion(view, next, isAccepted ? "Accepted. " : "Rejected. ");
    },

    acceptAll(view: EditorView): void {
      const overlay = dependencies.getOverlay(view);
      if (!overlay) return;
      const { input, suggestions } = overlay;
      // The findings that are drawn are updated only after a pause in typing.
      const clean = listCleanSuggestions(suggestions.pending, indexFindings(input.review, suggestions));
      if (!decideSuggestions(view, clean, true)) return;
      const remainingCount = suggestions.pending.length - clean.length;
      if (remainingCount > 0)
        showNotice(`Left for you to check: ${formatCount(remainingCount, "change")} with findings.`);
      selectSuggestion(view, listPending(view)[0], `Accepted ${formatCount(clean.length, "change")}. `);
    },

    rejectAll(view: EditorView): void {
      session.stopAttempt();
      decideSuggestions(view, listPending(view), false);
      selectSuggestion(view, undefined, "Rejected. ");
    },
  };
}
