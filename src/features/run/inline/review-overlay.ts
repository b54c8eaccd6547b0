/** The state of one review in one editor, and its decorations. */
import type { Range, Text, Transaction } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  type PanelConstructor,
  type ViewUpdate,
} from "@codemirror/view";
import type { Review } from "../../../core/runs/review.ts";
import type { EditorOverlay } from "../../../hosts/obsidian/editor/overlay-field.ts";
import type { ReviewCommandId } from "./commands.ts";
import type { HiddenAnchors } from "./hidden-ranges.ts";
import type { EditTracker, NoteEdits } from "./note-edits.ts";
import {
  DeletedBreakWidget,
  HiddenSuggestionWidget,
  SuggestionWidget,
  type SuggestionEvents,
} from "./suggestion-widgets.ts";
import {
  findCurrentSuggestion,
  listFindings,
  listSuggestions,
  type FindingsByChange,
  type Suggestion,
  type SuggestionList,
} from "./suggestions.ts";

/** What the overlays of one review share. */
export interface OverlayContext {
  readonly tracker: EditTracker;
  readonly events: SuggestionEvents;
  readonly panel: PanelConstructor;
  onViewUpdate(update: ViewUpdate): void;
  executeCommand(view: EditorView, id: ReviewCommandId): void;
}

export interface OverlayInput {
  readonly review: Review | null;
  readonly findingsByChange: FindingsByChange;
  readonly edits: NoteEdits;
  readonly hiddenAnchors: HiddenAnchors;
  /** Whether the user has decided the last suggestion. The bar is hidden until an undo brings one back. */
  readonly isFinished: boolean;
}

const DELETION_MARK = Decoration.mark({ tagName: "del", class: "skill-runner-deletion" });
const DELETED_BREAK = Decoration.widget({ widget: new DeletedBreakWidget(), side: -1 });
const CONTEXT_CHARS = 40;

/** The text on either side of `suggestion` on its line, cut at a space. */
function readLineContext(doc: Text, { from, to }: Suggestion): { before: string; after: string } {
  const [start, end] = [doc.lineAt(from).from, doc.lineAt(to).to];
  const before = doc.sliceString(Math.max(start, from - CONTEXT_CHARS), from);
  const after = doc.sliceString(to, Math.min(end, to + CONTEXT_CHARS));
  return {
    before: from - start > CONTEXT_CHARS ? `…${before.slice(before.indexOf(" ") + 1)}` : before,
    after: end - to > CONTEXT_CHARS ? `${after.replace(/ \S*$/, "")}…` : after,
  };
}

export class ReviewOverlay implements EditorOverlay {
  readonly context: OverlayContext;
  readonly input: OverlayInput;
  readonly suggestions: SuggestionList;
  /** The suggestion that the commands apply to. */
  readonly current: Suggestion | undefined;
  readonly decorations: DecorationSet;
  readonly panel: PanelConstructor | null;

  /** If `origin` led from an overlay that draws the same, its decorations are mapped, which keeps typing fast. */
  constructor(
    context: OverlayContext,
    input: OverlayInput,
    cursorOffset: number,
    origin?: { overlay: ReviewOverlay; transaction: Transaction },
  ) {
    this.context = context;
    this.input = input;
    this.suggestions = listSuggestions(input.review, input.edits);
    this.current = findCurrentSuggestion(this.suggestions.pending, cursorOffset);
    this.panel = input.isFinished && this.suggestions.pending.length === 0 ? null : context.panel;
    this.decorations =
      origin && this.canMapDecorations(origin.overlay, origin.transaction)
        ? origin.overlay.decorations.map(origin.transaction.changes)
        : Decoration.set(
            this.suggestions.pending.flatMap((suggestion) => this.createDecorations(suggestion)),
            true,
          );
  }

  applyTransaction(transaction: Transaction): ReviewOverlay {
    const { docChanged, selection, changes, newSelection } = transaction;
    if (!docChanged && !selection) return this;
    const edits = this.context.tracker.applyTransaction(this.input.edits, transaction);
    const hiddenAnchors = new Map([...this.input.hiddenAnchors].map(([key, anchor]) => [key, changes.mapPos(anchor)]));
    const input = { ...this.input, edits, hiddenAnchors };
    return new ReviewOverlay(this.context, input, newSelection.main.head, { overlay: this, transaction });
  }

  onViewUpdate(update: ViewUpdate): void {
    this.context.onViewUpdate(update);
  }

  hasContentAt(offset: number): boolean {
    return this.current !== undefined && this.current.from <= offset && offset <= this.current.to;
  }

  executeCommand(view: EditorView, id: ReviewCommandId): void {
    this.context.executeCommand(view, id);
  }

  private canMapDecorations(previous: ReviewOverlay, transaction: Transaction): boolean {
    const [before, after] = [previous.suggestions.pending, this.suggestions.pending];
    // Any other transaction may replace unchanged text, which would delete its decorations.
    const isTyped = transaction.isUserEvent("input") || transaction.isUserEvent("delete");
    const isInHiddenLine = ({ proposed, from, to }: Suggestion) =>
      this.input.hiddenAnchors.has(proposed.from) &&
      transaction.changes.touchesRange(from - CONTEXT_CHARS, to + CONTEXT_CHARS) !== false;
    return (
      (isTyped || !transaction.docChanged) &&
      previous.current?.proposed === this.current?.proposed &&
      before.length === after.length &&
      before.every((suggestion, index) => suggestion.proposed === after[index]?.proposed) &&
      (this.input.hiddenAnchors.size === 0 || !before.some(isInHiddenLine))
    );
  }

  private createDecorations(suggestion: Suggestion): Range<Decoration>[] {
    const { from, to, proposed } = suggestion;
    const { review, edits, findingsByChange, hiddenAnchors } = this.input;
    const removedText = review?.passage.text.slice(proposed.from, proposed.to) ?? "";
    const findings = listFindings(findingsByChange, proposed);
    const content = { proposed, removedText, findings, isCurrent: suggestion === this.current };
    const deletion = from < to ? [DELETION_MARK.range(from, to)] : [];
    const anchor = hiddenAnchors.get(proposed.from);
    if (anchor !== undefined) {
      const hiddenContent = { ...content, ...readLineContext(edits.doc, suggestion) };
      const widget = new HiddenSuggestionWidget(hiddenContent, this.context.events);
      return [...deletion, Decoration.widget({ widget, block: true, side: -1 }).range(anchor)];
    }
    const widget = new SuggestionWidget(content, this.context.events);
    return [
      ...deletion,
      ...Array.from(removedText.matchAll(/\n/g), ({ index }) => DELETED_BREAK.range(from + index)),
      Decoration.widget({ widget, side: 1 }).range(to),
    ];
  }
}
