import { Scope, type App } from "obsidian";
import type { SourceReader } from "../../../core/generation/sources/load-sources.ts";
import { suggestLinks, type LinkSuggestion } from "./link-suggestions.ts";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

/** An unclosed link before the caret. The group is its text so far. */
const OPEN_LINK = /\[\[([^[\]|\n]*)$/;
/** The rest of that link after the caret, if it is closed there. */
const LINK_REMAINDER = /^[^[\]\n]*\]\]/;
const MAX_LIST_HEIGHT_PX = 260;
const MIN_LIST_WIDTH_PX = 300;

let listCount = 0;

/**
 * Completes `[[` in `field`. Obsidian's `AbstractInputSuggest` does not support a textarea. Enter inserts the link and
 * closes it, and Tab leaves the caret inside, for a `#`. Returns a function that removes the list and the listeners.
 */
export function attachLinkCompletion(app: App, field: TextField, reader: SourceReader): () => void {
  const listEl = createDiv({
    cls: "skill-runner-link-list",
    attr: { id: `skill-runner-link-list-${++listCount}`, role: "listbox", "aria-label": "Links" },
  });
  const scope = new Scope();
  const listeners = new AbortController();
  /** A focused field that is removed fires no `blur` in every browser, and `scope` would keep the keyboard. */
  const removalObserver = new MutationObserver(() => field.isConnected || closeList());
  let suggestions: readonly LinkSuggestion[] = [];
  let selectedIndex = 0;
  let latestQueryId = 0;

  const getCaret = () => field.selectionStart ?? field.value.length;
  const getQuery = () => OPEN_LINK.exec(field.value.slice(0, getCaret()))?.[1];

  function closeList(): void {
    latestQueryId++;
    if (!listEl.isConnected) return;
    listEl.detach();
    removalObserver.disconnect();
    app.keymap.popScope(scope);
    for (const name of ["aria-controls", "aria-activedescendant"]) field.removeAttribute(name);
  }

  function selectRow(index: number): void {
    selectedIndex = (index + suggestions.length) % suggestions.length;
    for (const [rowIndex, row] of Array.from(listEl.children).entries()) {
      row.toggleClass("is-selected", rowIndex === selectedIndex);
      row.setAttr("aria-selected", String(rowIndex === selectedIndex));
    }
    listEl.children[selectedIndex]?.scrollIntoView({ block: "nearest" });
    field.setAttr("aria-activedescendant", `${listEl.id}-${selectedIndex}`);
  }

  function insertLink(index: number, caretPosition: "inside" | "after"): void {
    const [query, suggestion, caret] = [getQuery(), suggestions[index], getCaret()];
    if (query !== undefined && suggestion) {
      const end = caret + (LINK_REMAINDER.exec(field.value.slice(caret))?.[0].length ?? 0);
      field.setRangeText(`${suggestion.link}]]`, caret - query.length, end, "end");
      if (caretPosition === "inside") field.setSelectionRange(getCaret() - 2, getCaret() - 2);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    closeList();
  }

  /** Below the field, or above it if there is more space there. */
  function positionList(): void {
    const { left, top, bottom, width } = field.getBoundingClientRect();
    const spaceBelow = (field.win.visualViewport?.height ?? field.win.innerHeight) - bottom;
    const isBelow = spaceBelow >= Math.min(top, MAX_LIST_HEIGHT_PX);
    listEl.toggleClass("is-above", !isBelow);
    listEl.setCssStyles({
      left: `${left}px`,
      top: `${isBelow ? bottom : top}px`,
      width: `${Math.min(Math.max(width, MIN_LIST_WIDTH_PX), field.win.innerWidth - left - 8)}px`,
      maxHeight: `${Math.min(MAX_LIST_HEIGHT_PX, (isBelow ? spaceBelow : top) - 8)}px`,
    });
  }

  async function updateList(): Promise<void> {
    const [query, queryId] = [getQuery(), ++latestQueryId];
    const matches = query === undefined ? [] : await suggestLinks(app, reader, query);
    if (queryId !== latestQueryId) return;
    if (matches.length === 0 || field.doc.activeElement !== field) return closeList();
    suggestions = matches;
    listEl.empty();
    for (const [index, { title, detail }] of matches.entries()) {
      const row = listEl.createDiv({ attr: { id: `${listEl.id}-${index}`, role: "option" } });
      row.createDiv({ text: title, attr: { dir: "auto" } });
      if (detail) row.createDiv({ cls: "skill-runner-label", text: detail });
      row.addEventListener("click", () => insertLink(index, "after"));
    }
    if (!listEl.isConnected) {
      field.doc.body.append(listEl);
      field.setAttr("aria-controls", listEl.id);
      removalObserver.observe(field.doc.body, { childList: true, subtree: true });
      app.keymap.pushScope(scope);
    }
    positionList();
    selectRow(0);
  }

  const keyHandlers = {
    ArrowDown: () => selectRow(selectedIndex + 1),
    ArrowUp: () => selectRow(selectedIndex - 1),
    Enter: () => insertLink(selectedIndex, "after"),
    Tab: () => insertLink(selectedIndex, "inside"),
    Escape: closeList,
  };
  for (const [key, handleKey] of Object.entries(keyHandlers))
    scope.register([], key, (event) => event.isComposing || (handleKey(), false));
  listEl.addEventListener("mousedown", (event) => event.preventDefault());
  field.setAttr("aria-autocomplete", "list");
  field.addEventListener("input", () => void updateList(), { signal: listeners.signal });
  field.addEventListener("blur", closeList, { signal: listeners.signal });
  return () => {
    listeners.abort();
    closeList();
  };
}
