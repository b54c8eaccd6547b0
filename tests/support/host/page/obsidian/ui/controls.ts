/** The controls of a setting. Only the toggle calls `onChange` from `setValue`, as in the app. */
import { setIcon, setTooltip } from "./icons.ts";

export class BaseComponent {
  disabled = false;
  then(callback) {
    callback(this);
    return this;
  }
  setDisabled(disabled) {
    this.disabled = disabled;
    if (this.el && "disabled" in this.el) this.el.disabled = disabled;
    else this.el?.toggleClass("is-disabled", disabled);
    return this;
  }
}

export class ValueComponent extends BaseComponent {
  onChange(callback) {
    this.changeCallback = callback;
    return this;
  }
  onChanged() {
    this.changeCallback?.(this.getValue());
  }
  getValue() {
    return this.el.value;
  }
  setValue(value) {
    this.el.value = value;
    return this;
  }
}

class ClickableComponent extends BaseComponent {
  constructor(el) {
    super();
    this.el = el;
    el.addEventListener("click", (event) => this.disabled || this.clickCallback?.(event));
  }
  onClick(callback) {
    this.clickCallback = callback;
    return this;
  }
  setIcon(icon) {
    setIcon(this.el, icon);
    return this;
  }
  setTooltip(tooltip) {
    setTooltip(this.el, tooltip);
    return this;
  }
}

export function enableKeyboardClick(el) {
  el.tabIndex = 0;
  el.addEventListener("keydown", (event) => {
    if (event.target !== el || (event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    el.click();
  });
}

export class ButtonComponent extends ClickableComponent {
  constructor(containerEl) {
    super(containerEl.createEl("button"));
    this.buttonEl = this.el;
  }
  #toggleClass(name, on) {
    this.el.toggleClass(name, on);
    return this;
  }
  setButtonText(text) {
    this.el.setText(text);
    return this;
  }
  setClass(name) {
    return this.#toggleClass(name, true);
  }
  setCta() {
    return this.#toggleClass("mod-cta", true);
  }
  removeCta() {
    return this.#toggleClass("mod-cta", false);
  }
  setWarning() {
    return this.#toggleClass("mod-warning", true);
  }
  setDestructive() {
    return this.#toggleClass("mod-destructive", true);
  }
  removeDestructive() {
    return this.#toggleClass("mod-destructive", false);
  }
}

export class ExtraButtonComponent extends ClickableComponent {
  constructor(containerEl) {
    super(containerEl.createDiv("clickable-icon extra-setting-button"));
    this.extraSettingsEl = this.el;
    enableKeyboardClick(this.el);
  }
}

export class AbstractTextComponent extends ValueComponent {
  constructor(inputEl) {
    super();
    this.el = this.inputEl = inputEl;
    inputEl.spellcheck = false;
    inputEl.addEventListener("input", () => this.onChanged());
  }
  setPlaceholder(placeholder) {
    this.el.placeholder = placeholder;
    return this;
  }
}

export class TextComponent extends AbstractTextComponent {
  constructor(containerEl) {
    super(containerEl.createEl("input", { type: "text" }));
  }
}

export class TextAreaComponent extends AbstractTextComponent {
  constructor(containerEl) {
    super(containerEl.createEl("textarea"));
  }
}

export class SearchComponent extends AbstractTextComponent {
  constructor(containerEl) {
    super(containerEl.createDiv("search-input-container").createEl("input", { type: "search" }));
    this.clearButtonEl = this.el.parentElement.createDiv("search-input-clear-button");
  }
}

export class DropdownComponent extends ValueComponent {
  constructor(containerEl) {
    super();
    this.el = this.selectEl = containerEl.createEl("select", "dropdown");
    this.el.addEventListener("change", () => this.onChanged());
  }
  addOption(value, text) {
    this.el.createEl("option", { value, text });
    return this;
  }
  addOptions(options) {
    for (const [value, text] of Object.entries(options)) this.addOption(value, text);
    return this;
  }
}

export class ToggleComponent extends ValueComponent {
  constructor(containerEl) {
    super();
    this.el = this.toggleEl = containerEl.createDiv("checkbox-container");
    this.el.addEventListener("click", () => this.onClick());
    enableKeyboardClick(this.el);
  }
  getValue() {
    return this.el.hasClass("is-enabled");
  }
  setValue(on) {
    if (on === this.getValue()) return this;
    this.el.toggleClass("is-enabled", on);
    this.onChanged();
    return this;
  }
  onClick() {
    if (!this.disabled) this.setValue(!this.getValue());
  }
  setTooltip(tooltip) {
    setTooltip(this.el, tooltip);
    return this;
  }
}

export class SliderComponent extends ValueComponent {
  constructor(containerEl) {
    super();
    this.el = this.sliderEl = containerEl.createEl("input", { type: "range", cls: "slider" });
    this.el.addEventListener("change", () => this.onChanged());
  }
  setLimits(min, max, step) {
    this.el.setAttrs({ min, max, step });
    return this;
  }
  getValue() {
    return this.el.valueAsNumber;
  }
}

export class ProgressBarComponent extends ValueComponent {
  #value = 0;
  constructor(containerEl) {
    super();
    this.el = containerEl.createDiv("setting-progress-bar").createDiv("setting-progress-bar-inner");
  }
  getValue() {
    return this.#value;
  }
  setValue(percent) {
    this.#value = percent;
    this.el.style.width = `${percent}%`;
    return this;
  }
}

export class DisplayValueComponent {
  constructor(containerEl) {
    this.valueEl = containerEl.createDiv("setting-item-value");
  }
  setValue(value) {
    this.valueEl.setText(value ?? "");
    return this;
  }
  setStatus(status) {
    this.valueEl.toggleClass("mod-warning", status === "warning");
    return this;
  }
}

/** Picks the name of a stored secret, or stores a new one. The app does both in a dialog. */
export class SecretComponent extends ValueComponent {
  #name = "";
  constructor(app, containerEl) {
    super();
    this.el = containerEl.createEl("button", { text: "Link…" });
    this.el.addEventListener("click", () => this.#openDialog(app, containerEl));
  }
  #openDialog(app, containerEl) {
    const form = containerEl.doc.body.createEl("form", "menu secret-dialog");
    const name = form.createEl("input", { type: "text", placeholder: "Secret name", value: this.#name });
    const secret = form.createEl("input", { type: "password", placeholder: "Secret value" });
    form.createEl("button", { text: "Save secret", cls: "mod-cta" });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (secret.value) app.secretStorage.setSecret(name.value, secret.value);
      form.detach();
      this.setValue(name.value).onChanged();
    });
  }
  getValue() {
    return this.#name || null;
  }
  setValue(name) {
    this.#name = name;
    this.el.setText(name || "Link…");
    return this;
  }
}
