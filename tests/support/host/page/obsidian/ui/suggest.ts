import { Scope } from "../keymap.ts";
import { prepareFuzzySearch, renderResults, sortSearchResults } from "../search.ts";
import { Modal } from "./modal.ts";

/** The suggestion list and its key bindings. `owner` implements `renderSuggestion` and `selectSuggestion`. */
class Chooser {
  values = [];
  selectedItem = 0;
  constructor(owner, containerEl, scope) {
    Object.assign(this, { owner, containerEl });
    const registerKey = (key, handleKey) =>
      scope.register([], key, (event) => {
        if (event.isComposing) return undefined;
        handleKey(event);
        return false;
      });
    registerKey("ArrowDown", () => this.setSelectedItem(this.selectedItem + 1));
    registerKey("ArrowUp", () => this.setSelectedItem(this.selectedItem - 1));
    registerKey("Enter", (event) => this.useSelectedItem(event));
    const highlightItem = (item) => this.setSelectedItem(containerEl.indexOf(item));
    containerEl.on("mousemove", ".suggestion-item", (_, item) => highlightItem(item));
    containerEl.on("click", ".suggestion-item", (event, item) => {
      highlightItem(item);
      this.useSelectedItem(event);
    });
  }
  setSuggestions(values) {
    this.values = values;
    this.containerEl.empty();
    for (const value of values) this.owner.renderSuggestion(value, this.containerEl.createDiv("suggestion-item"));
    this.setSelectedItem(0);
  }
  setSelectedItem(index) {
    if (this.values.length === 0) return;
    this.containerEl.find(".suggestion-item.is-selected")?.removeClass("is-selected");
    this.selectedItem = (index + this.values.length) % this.values.length;
    this.containerEl.children[this.selectedItem].addClass("is-selected");
    this.containerEl.children[this.selectedItem].scrollIntoView({ block: "nearest" });
  }
  useSelectedItem(event) {
    if (this.values.length > 0) this.owner.selectSuggestion(this.values[this.selectedItem], event);
  }
}

/** Shows an array synchronously. Out-of-order promises are not discarded, since a plugin cannot rely on that. */
function querySuggestions(owner, text, showSuggestions) {
  const showLimited = (values) => showSuggestions(owner.limit > 0 ? values.slice(0, owner.limit) : values);
  const suggestions = owner.getSuggestions(text);
  if (Array.isArray(suggestions)) showLimited(suggestions);
  else suggestions.then(showLimited);
}

export class SuggestModal extends Modal {
  limit = 100;
  emptyStateText = "No results found.";

  constructor(app) {
    super(app);
    this.modalEl.className = "prompt";
    this.modalEl.empty();
    this.inputEl = this.modalEl.createDiv("prompt-input-container").createEl("input", { cls: "prompt-input" });
    this.inputEl.type = "text";
    this.resultContainerEl = this.modalEl.createDiv("prompt-results");
    this.instructionsEl = createDiv("prompt-instructions");
    this.chooser = new Chooser(this, this.resultContainerEl, this.scope);
    this.inputEl.addEventListener("input", () => this.updateSuggestions());
  }
  onOpen() {
    this.inputEl.value = "";
    this.inputEl.focus();
    this.updateSuggestions();
  }
  updateSuggestions() {
    querySuggestions(this, this.inputEl.value, (values) => {
      this.chooser.setSuggestions(values);
      if (values.length === 0) this.onNoSuggestion();
    });
  }
  onNoSuggestion() {
    this.resultContainerEl.createDiv({ cls: "suggestion-empty", text: this.emptyStateText });
  }
  setPlaceholder(placeholder) {
    this.inputEl.placeholder = placeholder;
  }
  setInstructions(instructions) {
    this.instructionsEl.empty();
    for (const { command, purpose } of instructions) {
      const el = this.instructionsEl.createDiv("prompt-instruction");
      el.createSpan({ cls: "prompt-instruction-command", text: command });
      el.createSpan({ text: purpose });
    }
    this.modalEl.append(this.instructionsEl);
  }
  selectSuggestion(value, event) {
    this.close();
    this.onChooseSuggestion(value, event);
  }
  selectActiveSuggestion(event) {
    this.chooser.useSelectedItem(event);
  }
}

export class FuzzySuggestModal extends SuggestModal {
  getSuggestions(text) {
    const search = prepareFuzzySearch(text);
    const scoredItems = this.getItems().map((item) => ({ item, match: search(this.getItemText(item)) }));
    const results = scoredItems.filter(({ match }) => match);
    sortSearchResults(results);
    return results;
  }
  renderSuggestion({ item, match }, el) {
    renderResults(el, this.getItemText(item), match);
  }
  onChooseSuggestion({ item }, event) {
    this.onChooseItem(item, event);
  }
}

export class AbstractInputSuggest {
  limit = 100;
  suggestEl = createDiv("suggestion-container");
  #onSelect;

  constructor(app, textInputEl) {
    Object.assign(this, { app, textInputEl, scope: new Scope(app.scope) });
    this.suggestions = new Chooser(this, this.suggestEl.createDiv("suggestion"), this.scope);
    this.scope.register([], "Escape", () => {
      this.close();
      return false;
    });
    const refreshSuggestions = () =>
      querySuggestions(this, this.getValue(), (values) => {
        if (values.length === 0 || !textInputEl.isActiveElement()) return this.close();
        this.suggestions.setSuggestions(values);
        return this.open();
      });
    for (const type of ["input", "focus"]) textInputEl.addEventListener(type, refreshSuggestions);
    textInputEl.addEventListener("blur", () => this.close());
    this.suggestEl.addEventListener("mousedown", (event) => event.preventDefault());
  }
  open() {
    if (this.suggestEl.isConnected) return;
    const { left, bottom, width } = this.textInputEl.getBoundingClientRect();
    this.suggestEl.setCssStyles({ left: `${left}px`, top: `${bottom + 4}px`, minWidth: `${width}px` });
    this.textInputEl.doc.body.append(this.suggestEl);
    this.app.keymap.pushScope(this.scope);
  }
  close() {
    this.suggestEl.detach();
    this.app.keymap.popScope(this.scope);
  }
  getValue() {
    return this.textInputEl.value;
  }
  setValue(value) {
    this.textInputEl.value = value;
  }
  selectSuggestion(value, event) {
    this.#onSelect?.(value, event);
  }
  onSelect(callback) {
    this.#onSelect = callback;
    return this;
  }
}
