import type { App } from "obsidian";
import { formatCount } from "../../../core/base/format.ts";
import { countWords } from "../../../core/diff/words.ts";
import { hideComments } from "../../../core/generation/comments/hide.ts";
import { createRunRequest } from "../../../core/generation/create-request.ts";
import { findBlocks, parseInNote, parseMarkdown } from "../../../core/markdown/parser.ts";
import { findDocumentSection } from "../../../core/markdown/sections.ts";
import { trimSpan } from "../../../core/markdown/spans.ts";
import type { Passage } from "../../../core/passage/passage.ts";
import type { Settings } from "../../../core/settings/schema.ts";
import { captureRange, type CapturedPassage } from "../../../hosts/obsidian/editor/capture.ts";
import { createButton } from "../../components/controls.ts";
import { notifyProblems } from "../../components/notices.ts";

type PassageScope = "initial" | "section" | "note";

/** The buttons that name the passage and widen it to its section or its note. */
export interface ScopeSwitch {
  readonly el: HTMLElement;
  getCapture(): CapturedPassage;
  /** Releases the captures of the other scopes, and returns the current one, which the caller then owns. */
  takeCapture(): CapturedPassage;
}

const BLOCK_LABELS = {
  "front-matter": "Property",
  paragraph: "Paragraph",
  heading: "Heading",
  code: "Code",
  table: "Cell",
  rule: "Rule",
  maths: "Maths",
  comment: "Comment",
};

function describeBlock(passage: Passage): string {
  const { document, range } = parseInNote(passage);
  const [block] = findBlocks(document, range);
  if (!block) return "Empty line";
  if (passage.blockContext === "cell") return BLOCK_LABELS.table;
  return block.kind === "paragraph" && block.containers.at(-1)?.kind === "item"
    ? "List item"
    : BLOCK_LABELS[block.kind];
}

export function createScopeSwitch(
  app: App,
  initialCapture: CapturedPassage,
  noteContext: Settings["noteContext"],
  onChange: () => void,
): ScopeSwitch {
  const el = createDiv({ cls: "skill-runner-scope", attr: { role: "group", "aria-label": "Scope" } });
  const { trackedPassage, isUnwritten, gaps } = initialCapture;
  const hasSelection = trackedPassage.locate().range?.view.state.selection.main.empty === false;
  const singleLabel = hasSelection ? "Selection" : describeBlock(initialCapture.passage);
  const labels = {
    initial: isUnwritten ? "Accepted text" : gaps ? formatCount(gaps.length + 1, "selection") : singleLabel,
    section: "Section",
    note: "Note",
  };
  const captures = new Map<PassageScope, CapturedPassage>([["initial", initialCapture]]);
  let currentScope: PassageScope = "initial";
  const getCapture = () => captures.get(currentScope) ?? initialCapture;

  function captureScope(scope: PassageScope): void {
    const { range } = trackedPassage.locate();
    if (!range) return;
    const document = parseMarkdown(range.view.state.doc.toString());
    const { text, bodyStart } = document;
    const bounds = scope === "note" ? { from: bodyStart, to: text.length } : findDocumentSection(document, range);
    const { from, to } = trimSpan(text, { from: Math.max(bodyStart, bounds.from), to: bounds.to });
    // The first line keeps its indentation.
    const lineStart = Math.max(bodyStart, range.view.state.doc.lineAt(from).from);
    const captured = captureRange(app, { ...range, from: lineStart, to }, noteContext);
    if (captured.ok) captures.set(scope, captured.value);
    else notifyProblems([captured.problem]);
  }

  function selectScope(scope: PassageScope): void {
    if (!captures.has(scope)) captureScope(scope);
    if (!captures.has(scope)) return;
    currentScope = scope;
    renderButtons();
    onChange();
  }

  // The editor of a cell, an embed or a card does not hold the note, and the note does not hold an unwritten passage.
  const scopes: PassageScope[] =
    trackedPassage.isPartialEditor || isUnwritten ? ["initial"] : ["initial", "section", "note"];
  const buttons = scopes.map((scope) => ({ scope, button: createButton(el, "", () => selectScope(scope)) }));
  el.addEventListener("mousedown", (event) => event.preventDefault());

  function renderButtons(): void {
    const { text } = hideComments(
      getCapture().passage,
      createRunRequest({ ...getCapture(), skill: null }).privateSpans,
    ).passage;
    const size = text.trim() === "" ? "" : `, ${formatCount(countWords(text), "word")}`;
    for (const { scope, button } of buttons) {
      button.setText(labels[scope] + (scope === currentScope ? size : ""));
      button.setAttr("aria-pressed", String(scope === currentScope));
    }
  }

  renderButtons();
  return {
    el,
    getCapture,
    takeCapture() {
      for (const [scope, capture] of captures) if (scope !== currentScope) capture.trackedPassage.release();
      return getCapture();
    },
  };
}
