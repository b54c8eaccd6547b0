import { releaseResource, trackResource } from "../../leaks.ts";
import { Scope } from "../keymap.ts";
import { ButtonComponent } from "./controls.ts";
import { setIcon } from "./icons.ts";

const findTabStops = (el) =>
  el
    .findAll("a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]")
    .filter((candidate) => candidate.tabIndex >= 0 && !candidate.disabled && candidate.checkVisibility());

export class Modal {
  scope = new Scope();
  shouldRestoreSelection = true;
  containerEl = createDiv("modal-container mod-dim");
  bgEl = this.containerEl.createDiv("modal-bg");
  modalEl = this.containerEl.createDiv("modal");
  #closeEl = this.modalEl.createDiv("modal-close-button");
  headerEl = this.modalEl.createDiv("modal-header");
  titleEl = this.headerEl.createDiv("modal-title");
  contentEl = this.modalEl.createDiv("modal-content");
  #onClosed;

  constructor(app) {
    this.app = app;
    setIcon(this.#closeEl, "x");
    for (const el of [this.bgEl, this.#closeEl]) el.addEventListener("click", () => this.close());
    this.scope.register([], "Escape", () => {
      this.close();
      return false;
    });
    this.containerEl.addEventListener("keydown", (event) => this.#trapFocus(event));
  }
  #trapFocus(event) {
    if (event.key !== "Tab" || event.defaultPrevented) return;
    const stops = event.shiftKey ? findTabStops(this.modalEl).reverse() : findTabStops(this.modalEl);
    if (event.target !== stops.at(-1)) return;
    event.preventDefault();
    stops[0].focus();
  }
  open() {
    if (this.containerEl.isConnected) return;
    // Obsidian also sets `win` and `selection` on the modal, overwriting subclass fields with those names.
    this.win = activeWindow;
    this.selection = { focusEl: activeDocument.activeElement };
    this.selection.focusEl?.blur();
    trackResource(this, "open modal");
    this.app.keymap.pushScope(this.scope);
    activeDocument.body.append(this.containerEl);
    this.onOpen();
    if (!this.modalEl.contains(activeDocument.activeElement)) findTabStops(this.modalEl)[0]?.focus();
  }
  close() {
    if (!this.containerEl.isConnected) return;
    releaseResource(this);
    this.app.keymap.popScope(this.scope);
    this.containerEl.detach();
    const { focusEl } = this.selection;
    // Focusing through the EditorView also restores the editor's selection.
    const editor = this.app.workspace.activeEditor?.editor;
    if (this.shouldRestoreSelection) (editor?.cm.contentDOM === focusEl ? editor : focusEl)?.focus();
    this.onClose();
    this.#onClosed?.();
  }
  onOpen() {}
  onClose() {}
  onHistoryBack() {
    this.close();
  }
  setTitle(title) {
    this.titleEl.setText(title);
    return this;
  }
  setContent(content) {
    this.contentEl.setText(content);
    return this;
  }
  setCloseCallback(callback) {
    this.#onClosed = callback;
    return this;
  }
}

export class ConfirmationButton extends ButtonComponent {
  constructor(modal) {
    super(modal.buttonContainerEl);
    this.modal = modal;
    this.onClick(() => {});
  }
  /** The modal closes after the handler, unless that returns something truthy. */
  onClick(handler) {
    return super.onClick(async (event) => (await handler(event)) || this.modal.close());
  }
  setInitialFocus() {
    this.modal.initialFocus = this.buttonEl;
    return this;
  }
  setSecondary() {
    return this.setClass("mod-secondary");
  }
  setCancel() {
    return this.setClass("mod-cancel");
  }
}

export class ConfirmationModal extends Modal {
  buttonContainerEl = this.modalEl.createDiv("modal-button-container");
  open() {
    super.open();
    this.initialFocus?.focus();
  }
  addClass(name) {
    this.modalEl.addClass(name);
    return this;
  }
  addCheckbox(label, onChange) {
    const labelEl = this.buttonContainerEl.createEl("label", { cls: "mod-checkbox", text: label });
    const checkbox = labelEl.createEl("input", { type: "checkbox", prepend: true });
    checkbox.addEventListener("change", () => onChange(checkbox.checked));
    return this;
  }
  addButton(configure) {
    configure(new ConfirmationButton(this));
    return this;
  }
  addCancelButton(text = "Cancel") {
    return this.addButton((button) => button.setButtonText(text).setCancel());
  }
}
