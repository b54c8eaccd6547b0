/** The DOM of a suggestion. Model text is only ever a text node. */
import { WidgetType, type EditorView } from "@codemirror/view";
import type { Finding } from "../../../core/checks/check.ts";
import { getFindingKey } from "../../../core/runs/review.ts";
import { createButton } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";
import { renderEdit } from "../preview/diff-view.ts";
import type { ProposedChange } from "./suggestions.ts";

/** `changeIndex` is the first of `ProposedChange.indices`. */
export interface SuggestionEvents {
  decide(view: EditorView, changeIndex: number, isAccepted: boolean): void;
  select(view: EditorView, changeIndex: number): void;
  fixFinding(finding: Finding): void;
}

export interface SuggestionContent {
  readonly proposed: ProposedChange;
  readonly removedText: string;
  readonly findings: readonly Finding[];
  /** Whether the commands apply to it. */
  readonly isCurrent: boolean;
}

/** A suggestion that the editor hides, with the text before and after it on its line. */
export interface HiddenSuggestionContent extends SuggestionContent {
  readonly before: string;
  readonly after: string;
}

/** For a screen reader. */
export function describeChange(removedText: string, insert: string): string {
  const quoteText = (text: string) =>
    text.trim() ? `“${text.trim()}”` : text.includes("\n") ? "a line break" : "a space";
  if (removedText === "") return `insert ${quoteText(insert)}`;
  return insert === ""
    ? `delete ${quoteText(removedText)}`
    : `replace ${quoteText(removedText)} with ${quoteText(insert)}`;
}

const isSameContent = (a: SuggestionContent, b: SuggestionContent): boolean =>
  a.isCurrent === b.isCurrent &&
  a.proposed.indices[0] === b.proposed.indices[0] &&
  a.proposed.insert === b.proposed.insert &&
  a.removedText === b.removedText &&
  a.findings.map(getFindingKey).join() === b.findings.map(getFindingKey).join();

function createSuggestionElement(view: EditorView, content: SuggestionContent, events: SuggestionEvents): HTMLElement {
  const { proposed, removedText, findings, isCurrent } = content;
  const [changeIndex = 0] = proposed.indices;
  const attr = { role: "group", "aria-description": `Suggestion: ${describeChange(removedText, proposed.insert)}` };
  const el = createSpan({ cls: "skill-runner-suggestion", attr });
  el.toggleClass("is-current", isCurrent);
  renderEdit(el, "ins", proposed.insert);
  const buttonsEl = el.createSpan({ cls: "skill-runner-decision" });
  for (const isAccepted of [true, false]) {
    const button = createButton(buttonsEl, "", () => events.decide(view, changeIndex, isAccepted));
    button.addClass(isAccepted ? "is-accept" : "is-reject");
    button.setAttrs({ "aria-label": isAccepted ? "Accept change" : "Reject change", tabindex: -1 });
  }
  for (const finding of findings) {
    const row = renderMessage(el, "warning", finding.message);
    if (finding.fix) createButton(row, "Fix", () => events.fixFinding(finding));
  }
  // The editor keeps the focus, so that undo and typing continue to work.
  el.addEventListener("mousedown", (event) => event.preventDefault());
  el.addEventListener("click", ({ target }) => {
    if (!(target as Element).closest("button")) events.select(view, changeIndex);
  });
  return el;
}

/** Follows the text that a suggestion deletes. */
export class SuggestionWidget extends WidgetType {
  private readonly content: SuggestionContent;
  private readonly events: SuggestionEvents;

  constructor(content: SuggestionContent, events: SuggestionEvents) {
    super();
    this.content = content;
    this.events = events;
  }

  override get lineBreaks(): number {
    return this.content.proposed.insert.split("\n").length - 1;
  }

  override eq(other: SuggestionWidget): boolean {
    return other.events === this.events && isSameContent(other.content, this.content);
  }

  override toDOM(view: EditorView): HTMLElement {
    return createSuggestionElement(view, this.content, this.events);
  }
}

/** Precedes a block whose source is hidden, such as a table or a callout in Live Preview. */
export class HiddenSuggestionWidget extends WidgetType {
  private readonly content: HiddenSuggestionContent;
  private readonly events: SuggestionEvents;

  constructor(content: HiddenSuggestionContent, events: SuggestionEvents) {
    super();
    this.content = content;
    this.events = events;
  }

  override eq({ content, events }: HiddenSuggestionWidget): boolean {
    const { before, after } = this.content;
    return (
      events === this.events &&
      content.before === before &&
      content.after === after &&
      isSameContent(content, this.content)
    );
  }

  override toDOM(view: EditorView): HTMLElement {
    const { before, removedText, after } = this.content;
    const el = createDiv({ cls: "skill-runner-hidden-suggestion", text: before, attr: { dir: "auto" } });
    renderEdit(el, "del", removedText);
    el.append(createSuggestionElement(view, this.content, this.events), after);
    return el;
  }
}

/** A deleted line break has no glyph to strike through. */
export class DeletedBreakWidget extends WidgetType {
  override eq(): boolean {
    return true;
  }

  override toDOM(): HTMLElement {
    return createEl("del", { cls: "skill-runner-deletion", text: "↵" });
  }
}
